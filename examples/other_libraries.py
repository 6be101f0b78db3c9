"""Adapters for Python libraries. Name one of the functions below.

logreg-ref check -- python examples/other_libraries.py glum_recipe
"""

import sys
from types import SimpleNamespace

import numpy as np

from logreg_ref.conformance import serve


def with_ones(X):
    return np.column_stack([X, np.ones(len(X))])  # as a column, the intercept is penalised


def split(theta):
    *w, b = np.ravel(theta)
    return w, b


def inverse(lam):
    return 1 / lam if lam else 1e15


def sklearn_liblinear_recipe(X, y, lam):
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(C=inverse(lam), solver="liblinear", intercept_scaling=1, tol=1e-12)
    return model.fit(X, y).coef_, model.intercept_


def statsmodels_shipped(X, y, lam):
    import statsmodels.api as sm

    model = sm.GLM(y, with_ones(X), family=sm.families.Binomial())
    return split(model.fit_regularized(alpha=lam, L1_wt=0).params)


def glum_shipped(X, y, lam):
    from glum import GeneralizedLinearRegressor

    model = GeneralizedLinearRegressor(family="binomial", alpha=lam)
    return model.fit(X, y).coef_, model.intercept_


def glum_recipe(X, y, lam):
    from glum import GeneralizedLinearRegressor

    options = {"l1_ratio": 0, "fit_intercept": False, "gradient_tol": 1e-12}
    model = GeneralizedLinearRegressor(family="binomial", alpha=lam / len(y), **options)
    return split(model.fit(with_ones(X), y).coef_)


def skglm_shipped(X, y, lam):
    from skglm import SparseLogisticRegression

    model = SparseLogisticRegression(alpha=lam, l1_ratio=0)
    return model.fit(X, y).coef_, model.intercept_


def skglm_recipe(X, y, lam):
    from skglm import SparseLogisticRegression

    options = {"l1_ratio": 0, "fit_intercept": False, "tol": 1e-12}
    model = SparseLogisticRegression(alpha=lam / len(y), **options)
    return split(model.fit(with_ones(X), y).coef_)


def mlpack_shipped(X, y, lam):
    import mlpack

    model = mlpack.logistic_regression_train(training=X, labels=y, lambda_=float(lam))[
        "output_model"
    ]
    (fields,) = model.get_cpp_params().values()
    b, *w = np.ravel(fields["parameters"])
    return w, b


def snapml_shipped(X, y, lam):
    from snapml import LogisticRegression

    model = LogisticRegression(regularizer=lam, fit_intercept=True)
    return model.fit(X, y).coef_, model.intercept_


serve(SimpleNamespace(fit=globals()[sys.argv[1]]), arrays=True)
