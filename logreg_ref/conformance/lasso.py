"""The optimum under a penalty with absolute values, for small and well-scaled problems only.

Each step minimises the quadratic model of the rest, one coefficient at a time.
"""

from __future__ import annotations

import math

from ..reference.formulas import Block, Problem
from ..reference.linalg import add, dot

MAX_COEFFICIENTS = 20  # a sweep takes their square, and diagnosis tries many penalties
MAX_STEPS = 60
MAX_SWEEPS = 200
BALANCED = 1e-12  # the force left on a coefficient at the optimum, for each unit of weight


def lasso_optimum(block: Block, ridge: list[float], lasso: list[float]) -> list[float] | None:
    """`ridge` and `lasso` have a strength for each coefficient. None if no optimum is found."""
    M = len(ridge)
    if min(MAX_COEFFICIENTS, len(block.X) - 1) < M:
        return None
    smooth = Problem([block], ridge)
    theta = [0.0] * M
    for _ in range(MAX_STEPS):
        g = smooth.evaluate(theta).gradient
        if max(map(unbalanced, theta, g, lasso)) <= BALANCED * sum(block.c):
            return theta
        H = smooth.hessian(theta)
        if not all(H[j][j] > 0 for j in range(M)):
            return None
        better = minimise_model(theta, g, H, lasso)
        step = add(better, -1.0, theta)
        moved = max(map(abs, block.logits(step)))
        # A step that moves no logit by more than 1 always lowers the objective.
        theta = better if moved <= 1 else add(theta, 1 / moved, step)
    return None


def unbalanced(t: float, slope: float, corner: float) -> float:
    """At zero the absolute value has a corner, which holds against any slope up to its own."""
    return abs(slope + math.copysign(corner, t)) if t else max(abs(slope) - corner, 0.0)


def minimise_model(
    theta: list[float], g: list[float], H: list[list[float]], lasso: list[float]
) -> list[float]:
    step = [0.0] * len(theta)
    for _ in range(MAX_SWEEPS):
        before = list(step)
        for j, t in enumerate(theta):
            free = t + step[j] - (g[j] + dot(H[j], step)) / H[j][j]
            step[j] = math.copysign(max(abs(free) - lasso[j] / H[j][j], 0.0), free) - t
        if math.dist(step, before) <= 1e-4 * math.hypot(*step):  # the next step mends the rest
            break
    return add(theta, 1.0, step)
