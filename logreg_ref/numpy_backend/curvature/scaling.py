"""A cheap likeness of the Hessian's factor: a few columns eliminated exactly, and the rest scaled.

The *leading* columns are the ones, and any that are very large. Eliminating the ones is centring.
Eliminating a timestamp or an amount too leaves only columns of ordinary size, beside which the
penalty still counts for something.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from ...reference.floats import EPS, MIN_EIGENVALUE
from ..arrays import Array, Indices
from ..problem import Point, Problem
from ..tuning import MAX_LEADING, STANDING_OUT
from .collinear import untangle
from .conditioning import sound_factor


class Leading(NamedTuple):
    """The first steps of Cholesky's method, taken on the leading `columns`.

    `inverse` is C⁻¹ for their own block of H. `overlap` has a row for each of them: its column of
    the whole factor, but with zeros in the leading places.
    """

    columns: Indices
    inverse: Array
    overlap: Array


def leading_columns(problem: Problem, diagonal: Array) -> Indices:
    """The ones, and any columns that stand out, beside which the penalty is all but lost."""
    ratios = diagonal[:-1] / problem.penalty.least_curvatures[:-1]
    threshold = 1 / MIN_EIGENVALUE
    if np.count_nonzero(ratios > threshold) and len(ratios) > MAX_LEADING:
        largest_left = np.partition(ratios, -MAX_LEADING - 1)[-MAX_LEADING - 1]
        threshold = max(threshold, STANDING_OUT * largest_left)
    return np.append(np.flatnonzero(ratios > threshold), problem.M - 1)


def eliminate(
    point: Point, columns: Indices, limit: float = MIN_EIGENVALUE
) -> tuple[Point, Leading]:
    """Eliminate these columns at this point, in new variables if they nearly repeat each other."""

    def own_block(problem: Problem, theta: Array) -> Array:
        return problem.hessian_columns(theta, columns)[columns]

    some = point.problem.hessian_columns(point.theta, columns)
    if sound_factor(some[columns], limit) is None:
        point, _ = untangle(point, columns, some[columns], own_block, limit)
        some = point.problem.hessian_columns(point.theta, columns)
    inverse, _ = lapack.dtrtri(np.linalg.cholesky(some[columns]), lower=1)
    some[columns] = 0
    return point, Leading(columns, inverse, np.dot(inverse, some.T))


class Scaling:
    """The factor that H would have if, after the `leading` columns, `rest` were all of it."""

    def __init__(self, leading: Leading, rest: Array) -> None:
        self.leading = leading
        self.shrink = 1 / np.sqrt(rest)
        self.shrink[leading.columns] = 0

    def whiten(self, g: Array) -> Array:
        columns, inverse, overlap = self.leading
        first = np.dot(inverse, g[columns])
        u: Array = g - np.dot(first, overlap)
        u *= self.shrink
        u[columns] = first
        return u

    def colour(self, u: Array) -> Array:
        columns, inverse, overlap = self.leading
        v = u * self.shrink
        v[columns] = np.dot(u[columns] - np.dot(overlap, v), inverse)
        return v


def diagonal_scaling(problem: Problem, leading: Leading, diagonal: Array) -> Scaling:
    """A preconditioner: what is left of each column after the elimination has size 1."""
    left = diagonal - (leading.overlap**2).sum(axis=0)
    rounding = 64 * EPS * diagonal  # the subtraction can cancel to nothing but this
    return Scaling(
        leading, np.maximum(left, np.maximum(problem.penalty.least_curvatures, rounding))
    )
