// A complete conforming implementation, as a template for a port to another language.
//
//     logreg-ref check -- node examples/port.mjs

import { createInterface } from "node:readline";

const dot = (u, v) => u.reduce((sum, a, j) => sum + a * v[j], 0);
// exp sees only numbers up to 0, so it cannot overflow.
const sig = (z) => (z >= 0 ? 1 / (1 + Math.exp(-z)) : Math.exp(z) / (1 + Math.exp(z)));
const softplus = (u) => Math.max(u, 0) + Math.log1p(Math.exp(-Math.abs(u)));

// θ is w followed by b, each row of A is x followed by 1, and s is +1 or -1.
function objective(theta, A, s, lam) {
  const loss = A.reduce((sum, a, i) => sum + softplus(-s[i] * dot(a, theta)), 0);
  return loss + (lam / 2) * dot(theta, theta);
}

function gradient(theta, A, s, lam) {
  const r = A.map((a, i) => -s[i] * sig(-s[i] * dot(a, theta))); // p - y
  return theta.map((t, j) => A.reduce((sum, a, i) => sum + r[i] * a[j], lam * t));
}

function hessian(theta, A, lam) {
  const d = A.map((a) => sig(dot(a, theta)) * sig(-dot(a, theta)));
  const entry = (j, k) => A.reduce((sum, a, i) => sum + d[i] * a[j] * a[k], j === k ? lam : 0);
  return theta.map((_, j) => theta.map((_, k) => entry(j, k)));
}

// Gauss-Jordan elimination. H is positive definite, so it needs no pivoting.
function solve(H, g) {
  let rows = H.map((row, j) => [...row, g[j]]);
  for (let j = 0; j < g.length; j++) {
    const pivot = rows[j].map((a) => a / rows[j][j]);
    rows = rows.map((row, i) => (i === j ? pivot : row.map((a, k) => a - row[j] * pivot[k])));
  }
  return rows.map((row) => row.at(-1));
}

// Newton's method. A step that moves no logit by more than 1 always lowers the objective.
function fit(A, s, lam) {
  let theta = A[0].map(() => 0);
  for (let iteration = 0; iteration < 1000; iteration++) {
    const step = solve(hessian(theta, A, lam), gradient(theta, A, s, lam));
    const moved = Math.max(...A.map((a) => Math.abs(dot(a, step))));
    theta = theta.map((t, j) => t - step[j] / Math.max(moved, 1));
    if (moved < 1e-9) return theta;
  }
  throw new Error("no convergence");
}

function answer({ op, w = [], b, X, y = [], lam }) {
  const [theta, A, s] = [[...w, b], X.map((x) => [...x, 1]), y.map((label) => 2 * label - 1)];
  const split = (v) => ({ w: v.slice(0, -1), b: v.at(-1) });
  switch (op) {
    case "probability":
      return { value: A.map((a) => sig(dot(a, theta))) };
    case "predict":
      return { value: A.map((a) => (dot(a, theta) >= 0 ? 1 : 0)) };
    case "objective":
      return { value: objective(theta, A, s, lam) };
    case "gradient":
      return split(gradient(theta, A, s, lam));
    case "fit":
      return split(fit(A, s, lam));
    default:
      return { unsupported: true };
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  try {
    console.log(JSON.stringify(answer(JSON.parse(line))));
  } catch (error) {
    console.log(JSON.stringify({ error: error.message }));
  }
}
