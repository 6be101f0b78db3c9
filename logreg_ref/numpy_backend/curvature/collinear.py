"""New variables, for columns that nearly repeat others.

`reference/safeguards/collinear.py` explains the idea. Here it can also be confined to a few
columns, for data that has too many for a whole Hessian.
"""

from __future__ import annotations

from typing import Callable

import numpy as np
from scipy.linalg import lapack

from ...reference.errors import ConvergenceError
from ...reference.floats import EPS, MIN_EIGENVALUE
from ...reference.safeguards.precision import (
    LITTLE_LEFT,
    MAX_SUBTRACTIONS,
    ROUNDING_SHARE,
    dependent,
    weak_share,
)
from ..arrays import Array, Indices
from ..passes.exact import Change
from ..problem import Point, Problem
from .conditioning import column_sizes, sound_factor


def untangle(
    point: Point,
    among: Indices,
    H: Array,
    hessian: Callable[[Problem, Array], Array],
    limit: float = MIN_EIGENVALUE,
) -> tuple[Point, Array]:
    """This point in variables where the columns `among` are well apart, and their Hessian there.

    H is their Hessian now, and hessian(problem, θ) computes it. The last of them is the ones.
    """
    original, theta = point.problem, point.theta.copy()
    if original.origin is not None:  # old recipes were made for other curvatures: begin again
        original, theta = original.origin, original.coefficients(theta)
        H = hessian(original, theta)
    sizes = column_sizes(H)
    T = np.eye(len(among))
    check_something_left(original, among, sizes, T, sizes)
    strong, weak = split_columns(H, limit)
    for done in range(MAX_SUBTRACTIONS):
        shares = repeated_shares(H, strong, weak)
        T[:, weak] -= T[:, strong] @ shares
        theta[among[strong]] += shares @ theta[among[weak]]
        problem = original.changed(as_change(T, among, original.M))
        H = hessian(problem, theta)
        left = column_sizes(H)
        check_something_left(original, among, left, T, sizes)
        if sound_factor(H, limit) is None:
            strong, weak = split_columns(H, limit)
        elif done > 0 or (left > LITTLE_LEFT * sizes).all():
            return problem.evaluate(theta), H
        # Otherwise a second subtraction removes the rounding errors of the first.
    raise dependent_column(original, among, weak[0], T[:, weak[0]] * sizes)


def as_change(T: Array, among: Indices, M: int) -> Change:
    changed = np.flatnonzero((np.eye(len(T)) != T).any(axis=0))
    recipes = np.zeros((M, len(changed)))
    recipes[among] = T[:, changed]
    return Change(among[changed], recipes)


def check_something_left(
    problem: Problem, among: Indices, sizes: Array, T: Array, original_sizes: Array
) -> None:
    """Raise for a new column that is zero or, with no penalty, is only rounding error."""
    parts = T * original_sizes[:, None]
    rounding = 0.0 if problem.penalty.lam else ROUNDING_SHARE * np.abs(parts).max(axis=0)
    for j in np.flatnonzero(sizes <= rounding).tolist():
        raise dependent_column(problem, among, j, parts[:, j])


def dependent_column(problem: Problem, among: Indices, j: int, parts: Array) -> ConvergenceError:
    of_all_columns = np.zeros(problem.M)
    of_all_columns[among] = parts
    return dependent(int(among[j]), of_all_columns.tolist(), problem.penalty.lam > 0)


def unit_diagonal(H: Array) -> Array:
    sizes = np.sqrt(H.diagonal())
    scaled: Array = H / sizes / sizes[:, None]
    np.fill_diagonal(scaled, 1.0)
    return scaled


def split_columns(H: Array, limit: float) -> tuple[Indices, Indices]:
    """The strong columns, which are well apart, and the weak ones, of which there is at least one.

    Cholesky's method with pivoting takes next the column that has most of its own left.
    """
    scaled = unit_diagonal(H)
    scaled[-1, -1] += 4 * EPS  # the ones are not stored and cannot change, so they must come first
    _, from_one, rank, _ = lapack.dpstrf(scaled, tol=weak_share(len(H), limit), lower=1)
    order, rank = from_one - 1, min(rank, len(H) - 1)
    return order[:rank], order[rank:]


def repeated_shares(H: Array, strong: Indices, weak: Indices) -> Array:
    """For each weak column, the mix of strong ones that is nearest to it."""
    scaled, sizes = unit_diagonal(H), np.sqrt(H.diagonal())
    shares = lapack.dposv(scaled[np.ix_(strong, strong)], scaled[np.ix_(strong, weak)], lower=1)[1]
    shares[np.abs(shares) < MIN_EIGENVALUE] = 0  # noise, and each term costs time on every pass
    return np.asarray(shares * sizes[weak] / sizes[strong, None])
