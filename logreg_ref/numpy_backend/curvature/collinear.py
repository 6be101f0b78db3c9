"""New variables, for columns that nearly repeat others.

`reference/safeguards/collinear.py` explains the idea. Here it can also be confined to a few
columns, for data that has too many for a whole Hessian.
"""

from __future__ import annotations

from typing import Callable, NamedTuple

import numpy as np
from scipy.linalg import lapack

from ...reference.errors import ConvergenceError
from ...reference.floats import EPS, MIN_EIGENVALUE
from ...reference.safeguards.dependence import (
    LEAST_TAIL,
    LITTLE_LEFT,
    MAX_SUBTRACTIONS,
    dependent,
    least_remainder,
    weak_share,
)
from ..arrays import Array, Indices
from ..passes.block import Block
from ..passes.exact import Change, product_and_error
from ..problem import Point, Problem
from .conditioning import column_sizes, sound_factor


class Recipes(NamedTuple):
    """A `Change` as whole matrices, over the columns that may change. Column j is recipe j."""

    T: Array
    tails: Array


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
    problem, theta = point.problem, point.theta.copy()
    original = problem.origin or problem
    recipes = current_recipes(problem.rows.change, among)
    sizes = original_sizes(problem, theta)[among] if problem.origin else column_sizes(H)
    check_something_left(original, among, column_sizes(H), recipes.T, sizes)
    strong, weak = split_columns(H, limit)
    for _ in range(MAX_SUBTRACTIONS):
        before, shares = column_sizes(H), repeated_shares(H, strong, weak)
        recipes = subtract(recipes, strong, weak, shares)
        theta[among[strong]] += shares @ theta[among[weak]]  # the strong take over that work
        problem = original.changed(as_change(recipes, among, original.M))
        H = hessian(problem, theta)
        left = column_sizes(H)
        check_something_left(original, among, left, recipes.T, sizes)
        if (left < LITTLE_LEFT * before).any():
            continue  # the same subtraction again removes the rounding errors of this one
        if sound_factor(H, limit) is not None:
            return problem.evaluate(theta), H
        strong, weak = split_columns(H, limit)
    raise dependent_column(original, among, weak[0], recipes.T[:, weak[0]] * sizes)


def current_recipes(change: Change | None, among: Indices) -> Recipes:
    T, tails = np.eye(len(among)), np.zeros((len(among), len(among)))
    if change is not None:
        changed = np.searchsorted(among, change.columns)
        T[:, changed], tails[:, changed] = change.recipes[among], change.tails[among]
    return Recipes(T, tails)


def original_sizes(changed: Problem, theta: Array) -> Array:
    """√H_jj for the user's columns, at a point of the changed problem."""
    assert changed.origin is not None

    def squares(block: Block) -> Array:
        return block.unchanged().square_sums(block.curvatures(theta))

    return np.sqrt(changed.rows.sum(squares) + changed.origin.penalty.diagonal())


def subtract(recipes: Recipes, strong: Indices, weak: Indices, shares: Array) -> Recipes:
    """The recipes after each weak column has lost its `shares` of the strong ones."""
    T, tails = recipes.T.copy(), recipes.tails.copy()
    if np.count_nonzero(T) == len(T):  # T is still the identity, so nothing can cancel
        T[np.ix_(strong, weak)] = -shares
        return Recipes(T, tails)
    mix = np.zeros((len(T) + 1, len(weak)))  # with a last row, unused, for the ones of [X, last]
    mix[strong], mix[weak] = -shares, np.eye(len(weak))
    total, lost = product_and_error(T, 0.0, mix)
    lost += tails @ mix[:-1]
    T[:, weak] = total + lost
    tails[:, weak] = lost - (T[:, weak] - total)
    tails[np.abs(tails) <= LEAST_TAIL * np.abs(T)] = 0
    return Recipes(T, tails)


def as_change(recipes: Recipes, among: Indices, M: int) -> Change:
    T, tails = recipes
    changed = np.flatnonzero((np.eye(len(T)) != T).any(axis=0))
    change = Change(among[changed], np.zeros((M, len(changed))), np.zeros((M, len(changed))))
    change.recipes[among], change.tails[among] = T[:, changed], tails[:, changed]
    return change


def check_something_left(
    problem: Problem, among: Indices, sizes: Array, T: Array, original_sizes: Array
) -> None:
    """Raise for a new column that is zero or, with no penalty, is only rounding error."""
    parts = T * original_sizes[:, None]
    rounding = least_remainder(problem.penalty.lam > 0) * np.abs(parts).max(axis=0)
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
