"""How wrong an approximate Newton step can be, given its residual.

A step d with the residual ρ = -g - H d misses the true step by e = H⁻¹ρ. We know no H⁻¹, but we do
know a matrix P that H exceeds: after the leading columns are eliminated, what is left of H is at
least the penalty's diagonal. Write ‖v‖ᵦ for √(vᵀP⁻¹v). By Cauchy and Schwarz, for any v,

    |v·e| ≤ √(vᵀH⁻¹v) ‖ρ‖ᵦ ≤ ‖v‖ᵦ ‖ρ‖ᵦ

With v a row of A, that bounds the error in its logit. With v any unit vector, it bounds ‖e‖.
"""

from __future__ import annotations

import math

import numpy as np

from ...reference.safeguards.progress import StepSize
from ..arrays import Array, Indices, norm
from ..passes.block import Block
from ..problem import Point
from ..tuning import MODEST_REACH
from .scaling import Leading, Scaling


class StepError:
    """The bounds at one point, at which `leading` must have been measured."""

    def __init__(self, point: Point, leading: Leading) -> None:
        self.floor = Scaling(leading, point.problem.penalty.least_curvatures)  # the factor of P
        self.point = point
        theta, shrink = point.theta, self.floor.shrink
        # The most that eliminating the leading columns can lengthen a vector.
        spill = 1 + norm((leading.overlap * shrink).ravel())
        by_elimination = shrink.max() + spill * leading_reach(point, leading)
        users_penalty = (point.problem.origin or point.problem).penalty
        by_penalty = 1 / np.sqrt(users_penalty.least_curvatures.min())  # inf if b is free
        self.length_reach = min(by_elimination, by_penalty)

        def own_reach(block: Block) -> float:
            return logit_reach(block, theta, leading, shrink, spill)

        self.logit_reach = point.problem.rows.largest(own_reach)

    def widened(self, size: StepSize, residual: Array) -> StepSize:
        """A size that the true step cannot exceed, if ours has this `size` and `residual`."""
        error = norm(self.floor.whiten(residual))
        length = size.length + error * self.length_reach
        return self.point.size_from(length, size.shift + error * self.logit_reach)


def leading_reach(point: Point, leading: Leading) -> float:
    """A bound on ‖v‖ᵦ for unit vectors on the user's leading coefficients, before the spill."""
    unit_steps = np.zeros((len(leading.columns), point.problem.M))
    unit_steps[:, leading.columns] = leading.inverse
    return math.hypot(*(norm(point.problem.coefficients(step)) for step in unit_steps))


def logit_reach(block: Block, theta: Array, leading: Leading, shrink: Array, spill: float) -> float:
    """The largest √(aᵀH⁻¹a) / (1 + |z|) that any row of this block can have."""

    def by_penalty(rows: Indices) -> Array:
        first = block.columns_of_A(leading.columns)[rows] @ leading.inverse.T
        rest = np.sqrt(block.square_lengths(rows, shrink**2))
        return np.asarray(rest + spill * np.linalg.norm(first, axis=1))

    units = 1 + np.abs(block.times(theta))
    # H holds the row's own curvature times a aᵀ, which is the better bound for an uncertain row.
    reach = block.counted(1 / np.sqrt(block.curvatures(theta)) / units)
    certain = np.flatnonzero(reach > MODEST_REACH)
    if len(certain):
        reach[certain] = np.minimum(reach[certain], by_penalty(certain) / units[certain])
    return float(reach.max())
