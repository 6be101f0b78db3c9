"""What callers use. The functions take what their namesakes in `reference` take."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterator
from typing import Any, Callable

import numpy as np

from ..reference import ConvergenceError, Fit, InputError
from ..reference.checks import Options, check_number
from ..reference.interface import check_start
from ..reference.stopping import check_classes, check_spread, share_intercept, with_iterate
from . import threads
from .arrays import as_matrix, as_signs, as_vector, as_weights, is_dask, is_sparse
from .block import Block
from .plan import solve
from .problem import Point, Problem, make_penalty
from .rows import Rows, floats
from .run import Run
from .scorer import Scorer
from .start import class_weights


def fit(
    X: Any,
    y: Any,
    lam: float = 1.0,
    *,
    sample_weight: Any = None,
    start: tuple[Any, float] | None = None,
    callback: Callable[[Fit], object] | None = None,
    **settings: Any,
) -> Fit:
    options = Options(lam, **settings)
    if options.solver == "gd":
        raise InputError("solver='gd' is in the reference backend only")
    with threads.Team() as team:
        rows = make_rows(X, y, sample_weight)
        K = rows.X.shape[1]
        theta = None if start is None else np.array(check_start(start, K))
        run = Run(options, K + 1, callback and team.paused()(callback))
        try:
            with cells_first(rows):
                check_classes(*class_weights(rows), options)
                penalty = make_penalty(rows, options)
                if penalty.R is not None:
                    check_spread(penalty.R[0].tolist(), penalty.scale[:-1].tolist())
                solve(Problem(rows, penalty), theta, run)
        except ConvergenceError as error:
            last = run.result()
            raise with_iterate(error, [*last.w, last.b], last.iterations) from None
        result = run.result()
        # Finding constant columns takes a pass, and matters only when all of θ is tiny.
        if options.lam and math.hypot(*result.w, result.b) * min(options.lam, 1) < 1e-6:
            shared = share_intercept([*result.w, result.b], constant_columns(rows), options)
            return Fit(shared, result.objective, result.iterations, result.solver)
        return result


def constant_columns(rows: Rows) -> dict[int, float]:
    first = floats(rows.take(np.array([0 if rows.c is None else rows.c.argmax()])))
    first = (first.toarray() if is_sparse(first) else first)[0]
    _, size, _ = rows.reduce(Block.moments, first)
    return {j: float(first[j]) for j in np.flatnonzero(size == 0).tolist()}


def objective(w: Any, b: float, X: Any, y: Any, lam: float = 1.0, **more: Any) -> float:
    with threads.Team():
        return point_at(w, b, X, y, lam, **more).value


def gradient(
    w: Any, b: float, X: Any, y: Any, lam: float = 1.0, **more: Any
) -> tuple[list[float], float]:
    with threads.Team():
        g = point_at(w, b, X, y, lam, **more).g
    return g[:-1].tolist(), float(g[-1])


def point_at(
    w: Any, b: float, X: Any, y: Any, lam: float, sample_weight: Any = None, **more: Any
) -> Point:
    options = Options(lam, **more)
    theta = np.append(as_vector(w, "w", "column"), check_number(b, "b")).astype(float)
    rows = make_rows(X, y, sample_weight, len(theta) - 1)
    with cells_first(rows):
        at = Problem(rows, make_penalty(rows, options)).evaluate(theta)
    if not math.isfinite(at.value + at.g.sum()):
        rows.check()
        np.asarray(Scorer(theta[:-1].tolist(), b, (0, 1)).logit(rows.X))  # names the row
    return at


def make_rows(X: Any, y: Any, sample_weight: Any, width: int | None = None) -> Rows:
    X = as_matrix(X, width)
    signs, c = as_signs(y, X.shape[0]), as_weights(sample_weight, X.shape[0])
    if not is_dask(X):
        return Rows(X, signs, c)
    from .dask_rows import DaskRows

    return DaskRows(X, signs, c)


@contextlib.contextmanager
def cells_first(rows: Rows) -> Iterator[None]:
    """A NaN or infinity spreads through every sum and fails the fit, so look for one only then."""
    try:
        yield
    except ConvergenceError:
        rows.check()
        raise
