"""A scikit-learn classifier. docs/scikit-learn.md lists where it differs from theirs."""

from __future__ import annotations

from typing import Any

try:
    import numpy as np
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils.class_weight import compute_class_weight
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    advice = 'run `pip install ".[sklearn]"` in a checkout of logreg_ref'
    raise ImportError(f"the estimator needs scikit-learn 1.6 or later: {advice}") from error

from . import api
from .model import Model
from .numpy_backend.arrays import as_weights
from .numpy_backend.scorer import probabilities
from .reference import InputError


class LogisticRegression(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Binary logistic regression, solved exactly. The parameters are those of `logreg_ref.fit`.

    `alpha` (the same as `lam`), `C` (its inverse) and `class_weight` are as in scikit-learn.
    Nothing here is random, so `random_state` has no effect.
    """

    def __init__(
        self,
        lam: float = 1.0,
        *,
        alpha: float | None = None,
        C: float | None = None,
        penalize_intercept: bool = True,
        standardize: bool = False,
        class_weight: Any = None,
        solver: str = "auto",
        tol: float | None = None,
        max_iter: int | None = None,
        random_state: Any = None,
    ) -> None:
        self.lam = lam
        self.alpha = alpha
        self.C = C
        self.penalize_intercept = penalize_intercept
        self.standardize = standardize
        self.class_weight = class_weight
        self.solver = solver
        self.tol = tol
        self.max_iter = max_iter
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> LogisticRegression:
        X, y = validate_data(self, X, y, accept_sparse="csr")
        check_classification_targets(y)
        classes = np.unique(y)
        if len(classes) != 2:
            found = "1 class" if len(classes) == 1 else f"{len(classes)} classes"
            raise InputError(f"Only binary classification is supported. y has {found}.")
        positive, c = y == classes[1], as_weights(sample_weight, len(y))
        if c is not None and not np.bincount(positive, c).all():
            raise InputError("sample_weight leaves only 1 class with any weight")
        if self.class_weight is not None:
            factors = compute_class_weight(self.class_weight, classes=classes, y=y)
            if self.class_weight == "balanced" and c is not None:  # weights count as rows
                factors = c.sum() / 2 / np.bincount(positive, c)
            c = factors[positive.astype(int)] * (1 if c is None else c)
        model = api.fit(
            X,
            positive,
            self._strength(),
            sample_weight=c,
            penalize_intercept=self.penalize_intercept,
            standardize=self.standardize,
            solver=self.solver,
            tol=self.tol,
            max_iter=self.max_iter,
        )
        assert model.report is not None
        self.classes_, self.n_iter_ = classes, np.array([model.report.iterations])
        self.coef_, self.intercept_ = np.array([model.w]), np.array([model.b])
        return self

    def _strength(self) -> float:
        if (self.lam != 1) + (self.alpha is not None) + (self.C is not None) > 1:
            raise InputError("lam, alpha and C all give the penalty's strength: set only one")
        if self.C is None:
            return self.lam if self.alpha is None else self.alpha
        if not self.C > 0:
            raise InputError(f"C is {self.C}, but must be above 0")
        return 1 / self.C

    def _checked(self, X: Any) -> tuple[Model, Any]:
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse="csr", reset=False)
        return Model(self.coef_[0], self.intercept_[0]), X

    def decision_function(self, X: Any) -> Any:
        model, X = self._checked(X)
        return model.logit(X)

    def predict(self, X: Any) -> Any:
        model, X = self._checked(X)
        return self.classes_[model.predict(X)]

    def predict_proba(self, X: Any) -> Any:
        z = self.decision_function(X)
        return np.column_stack([probabilities(-z), probabilities(z)])  # 1 - p would lose the tail

    def predict_log_proba(self, X: Any) -> Any:
        z = self.decision_function(X)
        return -np.logaddexp(0, np.column_stack([z, -z]))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.sparse = True
        return tags
