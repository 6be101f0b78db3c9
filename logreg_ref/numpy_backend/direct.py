"""Newton's step from a Cholesky factor of the whole Hessian."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from scipy.linalg import lapack

from ..reference.stopping import MIN_PIVOT, MIN_SHARE, dependent, failure
from .arrays import Array
from .problem import Point

MAX_COLUMNS = 5000  # a Hessian of 200 MB
MAX_ROUNDS = 8


class Factor:
    """L Lᵀ = H, the Hessian at `theta`. One lent by a sample has no `theta`, and proves nothing."""

    def __init__(self, L: Array, theta: Array | None) -> None:
        self.L, self.theta = L, theta

    def whiten(self, g: Array) -> Array:
        """L⁻¹ g: a gradient, in the variables where the Hessian is the identity."""
        return np.asarray(lapack.dtrtrs(self.L, g, lower=1)[0])

    def colour(self, u: Array) -> Array:
        """L⁻ᵀ u: a step in those variables, as a step in θ."""
        return np.asarray(lapack.dtrtrs(self.L, u, lower=1, trans=1)[0])

    def step(self, at: Point, near: float = 0.0) -> Array:
        return np.asarray(lapack.dpotrs(self.L, -at.g, lower=1)[0])

    def confirm(self, at: Point, d: Array, tol: float) -> Array:
        return d


def factorise(at: Point, min_pivot: float = MIN_PIVOT) -> tuple[Point, Factor]:
    """The factor at this point, after a change of variables if columns nearly repeat others."""
    if at.problem.dtype is np.float32:
        at = at if at.H is not None else at.problem.evaluate(at.theta, hessian=True)
        if factor := coarse_factor(at):
            return at, factor
        at.problem.dtype, at = float, at._replace(H=None)
    sizes = None
    for attempt in range(MAX_ROUNDS):
        if at.H is None:
            at = at.problem.evaluate(at.theta, hessian=True)
        assert at.H is not None
        problem, diagonal = at.problem, at.H.diagonal()
        if not math.isfinite(diagonal.sum() + at.value):
            raise failure("overflow")
        L, failed = lapack.dpotrf(at.H, lower=1, clean=0)
        pivots = L.diagonal() ** 2
        fine = not failed and (pivots > min_pivot * diagonal).all()
        if fine and sizes is None:
            return at, Factor(L, at.theta)
        T = np.eye(problem.M) if problem.T is None else problem.T
        sizes = np.sqrt(diagonal) if sizes is None else sizes
        # Without a penalty, a column that is left with only rounding error had nothing of its own.
        floor = 0 if problem.penalty.lam else MIN_SHARE * sizes**2
        empty = (pivots if fine else diagonal) <= floor
        if empty.any():
            j = int(empty.argmax())
            break
        # The first subtraction is off by the rounding of its own factors. If what it leaves is so
        # small that this matters, a second follows.
        if fine and (attempt > 1 or (pivots > 1e-14 * sizes**2).all()):
            return at, Factor(L, at.theta)
        if not fine:
            kept, repeated = independent_columns(at.H, min_pivot)
        j, mix = repeated[0], repeated_parts(at.H, kept, repeated)
        at = problem.changed(T - T @ mix).evaluate(at.theta + mix @ at.theta, hessian=True)
    assert sizes is not None
    raise dependent((T[:, j] * sizes).tolist(), j, problem.penalty.lam > 0)


def coarse_factor(at: Point) -> Factor | None:
    """The factor of a float32 Hessian, if its conditioning makes seven digits enough."""
    assert at.H is not None
    diagonal = at.H.diagonal()
    L, failed = lapack.dpotrf(at.H, lower=1, clean=0)
    if failed or not (diagonal.min() > 1e-20 and diagonal.max() + at.value < 1e30):
        return None
    least = lapack.dpocon(L / np.sqrt(diagonal)[:, None], 1.0, uplo="L")[0]  # about the eigenvalue
    return Factor(L, at.theta) if least > 1e-5 else None


def independent_columns(H: Array, min_pivot: float) -> tuple[Any, Any]:
    """Columns that are well apart, and the rest, which nearly repeat them."""
    sizes = np.sqrt(H.diagonal())
    C = H / sizes / sizes[:, None]
    np.fill_diagonal(C, 1.0)
    C[-1, -1] += 1e-15  # the ones are not stored and cannot change, so they must be chosen first
    # Pivoting takes the most independent columns first. The margin catches borderline ones too.
    _, order, rank, _ = lapack.dpstrf(C, tol=min(100 * min_pivot, 0.5), lower=1)
    rank = min(rank, len(C) - 1)
    return order[:rank] - 1, order[rank:] - 1


def repeated_parts(H: Array, kept: Any, repeated: Any) -> Array:
    """Column j of the result: the mix of `kept` columns that is nearest to column j."""
    sizes = np.sqrt(H.diagonal())
    C = H / sizes / sizes[:, None]
    alpha = lapack.dposv(C[np.ix_(kept, kept)], C[np.ix_(kept, repeated)], lower=1)[1]
    alpha[np.abs(alpha) < 1e-9] = 0  # each term costs time on every pass, and these are noise
    mix = np.zeros_like(H)
    mix[np.ix_(kept, repeated)] = alpha * sizes[repeated] / sizes[kept, None]
    return mix
