// The npm package ml-logistic-regression, as shipped. It has no way to take λ.
//
//     logreg-ref check -- node examples/ml_logistic_regression.cjs

const { createInterface } = require("node:readline");
const LogisticRegression = require("ml-logistic-regression");
const { Matrix } = require("ml-matrix");

function fit({ X, y }) {
  const model = new LogisticRegression();
  model.train(new Matrix(X), Matrix.columnVector(y));
  // It trains one classifier for each class, against that class. So the first is for class 1.
  return { w: model.classifiers[0].weights.to1DArray(), b: 0 };
}

createInterface({ input: process.stdin }).on("line", (line) => {
  const request = JSON.parse(line);
  console.log(JSON.stringify(request.op === "fit" ? fit(request) : { unsupported: true }));
});
