"""Train on iris.csv. Beside this file, put that file and a copy of reference/ named `trainer`."""

from array import array

import trainer

X, y = [], []
with open("iris.csv") as file:
    file.readline()
    for line in file:
        *cells, species = line.strip().split(",")
        X.append(array("d", map(float, cells)))
        y.append(species == "virginica")

fit = trainer.fit(X, y, 1.0)
print(f"objective {fit.objective:.6f} after {fit.iterations} iterations")
print(trainer.probability(fit.w, fit.b, [(6.3, 2.5, 5.0, 1.9)]))
