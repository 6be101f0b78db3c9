"""A scikit-learn-style estimator as a candidate. It may be of any class, hence `Any`."""

from __future__ import annotations

import copy
import math
from typing import Any


class Estimator:
    """The protocol's functions, from a scikit-learn-style estimator or a function of λ to one."""

    def __init__(self, template: Any) -> None:
        self.template = template() if isinstance(template, type) else template

    def fitted(self, X: Any, y: Any, lam: float, **weights: Any) -> Any:
        if not hasattr(self.template, "fit"):
            estimator = self.template(lam)
            estimator.fit(X, y, **weights)
            return estimator
        estimator = copy.deepcopy(self.template)
        if hasattr(estimator, "to_model"):  # ours, which takes the strength under only one name
            estimator.set_params(lam=lam, alpha=None, C=None)
        elif hasattr(estimator, "lam"):
            estimator.lam = lam
        elif isinstance(getattr(estimator, "C", None), (int, float)):
            estimator.C = 1 / lam if lam else math.inf
        elif hasattr(estimator, "alpha"):  # scikit-learn's name for λ from version 1.10
            estimator.alpha = lam
        else:
            raise TypeError("it has no lam, C or alpha: pass a function from λ to an estimator")
        estimator.fit(X, y, **weights)
        return estimator

    def fit(self, X: Any, y: Any, lam: float, **weights: Any) -> tuple[Any, Any]:
        estimator = self.fitted(X, y, lam, **weights)
        return numbers(estimator.coef_), numbers(estimator.intercept_)[0]

    def holding(self, w: list[float], b: float) -> Any:
        """An estimator fitted to anything, and then given these coefficients."""
        estimator = self.fitted([[x] * len(w) for x in (0.0, 1.0, 2.0, 3.0)], [0, 1, 0, 1], 1.0)
        estimator.coef_ = shaped(estimator.coef_, w)
        estimator.intercept_ = shaped(estimator.intercept_, [b])
        return estimator

    def probability(self, w: list[float], b: float, X: Any) -> Any:
        estimator = self.holding(w, b)
        if not hasattr(estimator, "predict_proba"):
            raise NotImplementedError
        return [row[1] for row in estimator.predict_proba(X)]

    def predict(self, w: list[float], b: float, X: Any) -> Any:
        return self.holding(w, b).predict(X)


def shaped(like: Any, values: list[float]) -> Any:
    """`values` in the type and shape of `like`."""
    if getattr(like, "shape", ()):
        like = like.copy()
        like.flat = values
        return like
    if not isinstance(like, (list, tuple)):
        return values[0]
    return [list(values)] if isinstance(like[0], (list, tuple)) else values


def numbers(value: Any) -> list[float]:
    """Any nest of sequences and arrays, as a flat list."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, (list, tuple)):
        return [number for item in value for number in numbers(item)]
    return [float(value)]
