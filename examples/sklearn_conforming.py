"""The recipe that makes scikit-learn solve the specified problem.

logreg-ref check -- python examples/sklearn_conforming.py
"""

import numpy as np
from sklearn.linear_model import LogisticRegression

from logreg_ref.conformance import serve


def with_ones(X):
    return np.column_stack([X, np.ones(len(X))])  # as a column, the intercept is penalised


def holding(w, b):
    model = LogisticRegression()
    model.classes_, model.coef_, model.intercept_ = np.array([0, 1]), np.array([w]), np.array([b])
    return model


class Recipe:
    def fit(self, X, y, lam):
        model = LogisticRegression(fit_intercept=False, solver="newton-cholesky", tol=1e-12)
        if hasattr(model, "alpha"):  # from version 1.10
            model.alpha = lam
        else:
            model.C = 1 / lam if lam else np.inf
        *w, b = model.fit(with_ones(X), y).coef_[0]
        return w, b

    def probability(self, w, b, X):
        return holding(w, b).predict_proba(X)[:, 1]

    def predict(self, w, b, X):
        return holding(w, b).decision_function(X) >= 0  # its own `predict` gives a tie to class 0


serve(Recipe())
