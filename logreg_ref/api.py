"""The public functions: settle labels and column names, then hand over to a backend."""

from __future__ import annotations

from typing import Any, Callable

from . import backends, frames, labels
from .model import Model, Report
from .reference import Fit, certificate


def fit(
    X: Any,
    y: Any,
    lam: float = 1.0,
    *,
    backend: str = "auto",
    solver: str = "auto",
    tol: float | None = None,
    max_iter: int | None = None,
    sample_weight: Any = None,
    penalize_intercept: bool = True,
    standardize: bool = False,
    positive: Any = None,
    start: tuple[Any, float] | None = None,
    callback: Callable[[Fit], object] | None = None,
) -> Model:
    """The model that minimises the objective, or a `ConvergenceError` that says why not.

    `start` is a first guess (w, b). `callback` sees each iterate: w, b, objective, iterations.

    >>> model = fit([[0], [1], [2], [3], [4], [5]], ["no", "no", "yes", "no", "yes", "yes"])
    >>> model.predict([[0], [5]])
    ['no', 'yes']
    """
    X, columns = frames.features(X, baseline=lam == 0)
    name, module = backends.choose(backend, X, solver)
    X, y, sample_weight, pair = prepare(name, X, y, sample_weight, positive)
    departures: dict[str, Any] = {
        "penalize_intercept": penalize_intercept,
        "standardize": standardize,
    }
    result = module.fit(
        X,
        y,
        lam,
        sample_weight=sample_weight,
        solver=solver,
        tol=tol,
        max_iter=max_iter,
        start=start,
        callback=callback,
        **departures,
    )
    report = Report(result.objective, result.iterations, name, result.solver, result.route)
    return Model(
        result.w, result.b, labels=pair, lam=lam, columns=columns, report=report, **departures
    )


def objective(w: Any, b: float, X: Any, y: Any, lam: float = 1.0, **options: Any) -> float:
    """L(w, b), equation (3) of docs/specification.md.

    Takes `backend`, `sample_weight`, `penalize_intercept`, `standardize` and `positive`.
    """
    value: float = evaluate("objective", w, b, X, y, lam, **options)
    return value


def gradient(
    w: Any, b: float, X: Any, y: Any, lam: float = 1.0, **options: Any
) -> tuple[list[float], float]:
    """(∂L/∂w, ∂L/∂b), equation (4), with the options of `objective`."""
    g: tuple[list[float], float] = evaluate("gradient", w, b, X, y, lam, **options)
    return g


def certify(
    w: Any, b: float, X: Any, y: Any, lam: float = 1.0, **options: Any
) -> certificate.Certificate:
    """Proven bounds on each coefficient's distance from the optimum, with `objective`'s options."""
    proof: certificate.Certificate = evaluate("certify", w, b, X, y, lam, **options)
    return proof


def evaluate(
    function: str,
    w: Any,
    b: float,
    X: Any,
    y: Any,
    lam: float,
    *,
    backend: str = "auto",
    sample_weight: Any = None,
    penalize_intercept: bool = True,
    standardize: bool = False,
    positive: Any = None,
) -> Any:
    """Call the backend's `function` of given coefficients and data."""
    X, _ = frames.features(X, baseline=lam == 0)
    name, module = backends.choose(backend, X, "newton" if function == "certify" else None)
    X, y, sample_weight, _ = prepare(name, X, y, sample_weight, positive)
    module = certificate if (name, function) == ("reference", "certify") else module
    return getattr(module, function)(
        backends.as_lists(w),
        b,
        X,
        y,
        lam,
        sample_weight=sample_weight,
        penalize_intercept=penalize_intercept,
        standardize=standardize,
    )


def prepare(
    backend: str, X: Any, y: Any, sample_weight: Any, positive: Any
) -> tuple[Any, Any, Any, tuple[labels.Label, labels.Label]]:
    """The data as `backend` reads it, and the labels (negative, positive)."""
    y, pair = labels.encode(frames.vector(y), positive)
    data = [X, y, frames.vector(sample_weight)]
    X, y, sample_weight = map(backends.as_lists, data) if backend == "reference" else data
    return X, y, sample_weight, pair
