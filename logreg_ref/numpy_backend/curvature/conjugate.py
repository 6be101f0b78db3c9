"""Newton's step by conjugate gradients, which need only products with the Hessian."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ...reference.errors import failure
from ...reference.floats import MIN_EIGENVALUE
from ...reference.safeguards.progress import StepSize
from .. import tuning
from ..arrays import Array, Dense, Indices, Precision, norm
from ..problem import Point
from .bounds import StepError
from .elimination import Elimination, eliminate_exclusive, exclusive_columns
from .protocol import Age, Confirmed
from .scaling import (
    Scaling,
    diagonal_scaling,
    eliminate,
    leading_columns,
)

# Products in float32 err by 1e-7 of the largest curvature, which must not hide the least.
FLOAT32_SPREAD = 1e7
FLOAT32_RANGE = 1e-20, 1e20  # of curvatures: well inside 1e±38
FINEST_SOLVE = 1e-4  # more digits than this come from solving again, for a residual in float64
MAX_REFINEMENTS = 10  # at four digits each, more than a float has
# If `tol` leaves no room for a step's error, it may be this share of the step.
LEAST_ERROR_SHARE = 1 / 8


class Scaled(NamedTuple):
    """The scaling of the columns, and what was learnt in measuring it."""

    scaling: Scaling
    objective: float  # where it was measured
    spread: float  # the other columns' total curvature over their least: a bound on its condition
    precision: Precision  # that products need
    limit: float  # the least eigenvalue that the leading columns' own Hessian may have


class Preconditioning(NamedTuple):
    """What one point hands on to the next."""

    scaled: Scaled
    has_searched: bool = False  # for exclusive columns
    exclusive: range = range(0)
    elimination: Elimination | None = None


class ConjugateGradients:
    """Stands in for a factor of the Hessian at one point. It counts its products with H, and gives
    up once there have been more than `budget`."""

    is_worth_keeping = False  # products always use the curvature at the point itself

    def __init__(self, point: Point, preconditioning: Preconditioning, budget: int) -> None:
        self.point, self.preconditioning, self.budget = point, preconditioning, budget
        self.products = 0
        scaled, _, _, elimination = preconditioning
        self.likeness = scaled.scaling if elimination is None else elimination
        self.may_hide_flat_directions = scaled.spread > 1 / MIN_EIGENVALUE
        self.stages = ("conjugate-gradients",) + ("elimination",) * (elimination is not None)

    @staticmethod
    def start(point: Point, budget: int, limit: float) -> tuple[Point, ConjugateGradients]:
        point.check_finite()
        diagonal = point.problem.hessian_diagonal(point.theta)
        point, scaled = scale(point, leading_columns(point.problem, diagonal), diagonal, limit)
        return point, ConjugateGradients(point, Preconditioning(scaled), budget)

    def renewed(self, point: Point) -> tuple[Point, ConjugateGradients]:
        point.check_finite()
        scaled, has_searched, exclusive, elimination = self.preconditioning
        columns = scaled.scaling.leading.columns
        was_slow = self.products > point.problem.rows.tuning.slow_products
        has_fallen = point.objective < tuning.RESCALE_FALL * scaled.objective
        has_large_columns = len(columns) > 1  # their curvature can collapse in a single step
        if was_slow or has_fallen or has_large_columns:
            diagonal = point.problem.hessian_diagonal(point.theta)
            point, scaled = scale(point, columns, diagonal, scaled.limit)
        if was_slow and not has_searched:
            has_searched, exclusive = True, exclusive_columns(point.problem.rows.X)
        if exclusive and (was_slow or has_large_columns):
            elimination = eliminate_exclusive(point, exclusive)
        preconditioning = Preconditioning(scaled, has_searched, exclusive, elimination)
        return point, ConjugateGradients(point, preconditioning, self.budget - self.products)

    def whiten(self, g: Array) -> Array:
        return self.likeness.whiten(g)

    def colour(self, u: Array) -> Array:
        return self.likeness.colour(u)

    def times(self, v: Array, precision: Precision) -> Array:
        """H v"""
        self.products += 1
        if self.products > self.budget:
            raise failure("precision", "conjugate gradients converge too slowly")
        problem, theta = self.point.problem, self.point.theta
        size = np.abs(v).max() or 1.0  # keeps float32 in its range
        unit: Dense = (v / size).astype(precision, copy=False)
        product = problem.rows.sum(lambda block: block.hessian_times(theta, unit))
        return np.asarray(size * product + problem.penalty.times(v))

    def solve(self, target: Array, accuracy: float, most: int = tuning.MAX_PRODUCTS) -> Array:
        """About H⁻¹ target: the whitened residual is down to the share `accuracy`."""
        from scipy.sparse.linalg import LinearOperator, cg

        def whitened_product(u: Array) -> Array:
            return self.whiten(self.times(self.colour(u), self.preconditioning.scaled.precision))

        whitened = self.whiten(target)
        size = norm(whitened) or 1.0  # SciPy squares it, which could underflow
        H = LinearOperator((len(target),) * 2, whitened_product, dtype=float)
        return size * self.colour(cg(H, whitened / size, rtol=accuracy, maxiter=most)[0])

    def direction(self, point: Point, goal: float) -> Array:
        """No more exact than is useful: rough when far off, and enough to reach `goal` and stop."""
        distance = norm(self.whiten(point.g)) / math.sqrt(point.objective)
        to_keep_pace = max(math.sqrt(distance), tuning.FINEST_STEP)  # with Newton's convergence
        to_reach_goal = tuning.GOAL_MARGIN * goal / (distance or goal)
        accuracy = min(tuning.ROUGHEST_SOLVE, max(to_keep_pace, to_reach_goal))
        if self.preconditioning.has_searched:
            return self.solve(-point.g, accuracy)
        # Until we know whether there is a better preconditioner, do not toil with a poor one.
        return self.solve(-point.g, accuracy, point.problem.rows.tuning.slow_products + 1)

    def confirm(self, point: Point, age: Age, d: Array, tol: float) -> Confirmed:
        """A rough step can miss a flat direction entirely, so a small one needs a proof."""
        size = point.measure(d, LEAST_ERROR_SHARE * tol)
        if not could_end_fit(size, tol):
            return Confirmed(d, size)
        return self.refine(-point.g, d, size, tol)

    def response(self, point: Point, error: Array, tol: float) -> StepSize:
        return self.refine(error, np.zeros(len(error)), StepSize(0.0, 0.0, 0.0), tol).size

    def refine(self, target: Array, d: Array, size: StepSize, tol: float) -> Confirmed:
        """Improve a small solution of H d = target, until it is proven small or has grown."""
        _, leading = eliminate(self.point, self.preconditioning.scaled.scaling.leading.columns)
        error = StepError(self.point, leading)
        for _ in range(MAX_REFINEMENTS):
            residual = target - self.times(d, np.float64)
            proven = error.widened(size, residual)
            doubt = proven.error - size.error
            room = max(tol - size.error, LEAST_ERROR_SHARE * size.error)
            if doubt <= room:
                break
            accuracy = min(max(room / doubt / 2, FINEST_SOLVE), tuning.ROUGHEST_SOLVE)
            d = d + self.solve(residual, accuracy)
            size = self.point.measure(d, LEAST_ERROR_SHARE * tol)
            if not could_end_fit(size, tol):
                return Confirmed(d, size)
        return Confirmed(d, proven)


def could_end_fit(size: StepSize, tol: float) -> bool:
    return size.error <= tol or size.is_near_enough()


def scale(given: Point, columns: Indices, diagonal: Array, limit: float) -> tuple[Point, Scaled]:
    """The scaling at a point where H has this `diagonal`, with these leading `columns`."""
    if not math.isfinite(diagonal.sum()):
        raise failure("overflow")
    point, leading = eliminate(given, columns, limit)
    problem = point.problem
    if problem.rows.change:  # the columns may be new
        diagonal = problem.hessian_diagonal(point.theta)
    least = problem.penalty.least_curvatures.copy()
    least[leading.columns] = math.inf
    spread = float((diagonal / least).sum())
    lowest, highest = FLOAT32_RANGE
    float32_will_do = (
        problem.rows.keeps_blocks  # or converting the rows would cost more than it saves
        and len(leading.columns) == 1
        and spread < FLOAT32_SPREAD
        and lowest < least.min()
        and diagonal.max() < highest
    )
    precision = np.float32 if float32_will_do else np.float64
    scaling = diagonal_scaling(problem, leading, diagonal)
    return point, Scaled(scaling, point.objective, spread, precision, limit)
