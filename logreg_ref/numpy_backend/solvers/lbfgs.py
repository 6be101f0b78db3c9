"""SciPy's L-BFGS-B, in variables where the Hessian is near the identity."""

from __future__ import annotations

import math
from collections.abc import Generator

import numpy as np

from ..arrays import Array, norm
from ..curvature.protocol import Age
from ..problem import Point
from ..tuning import HANDOVER_DISTANCE, LBFGS_STEPS
from .iterate import Iterate, State


class Whitened:
    """L as SciPy should see it: a function of u, and the best point that SciPy has tried.

    SciPy's first trial step has length 1. In these units that is Newton's step.
    """

    def __init__(self, state: State, unit: float) -> None:
        self.start, self.curvature, self.unit = state.point, state.curvature, unit
        self.best = state.point

    def __call__(self, u: Array) -> tuple[float, Array]:
        start, unit = self.start, self.unit
        point = start
        if u.any():
            point = start.problem.evaluate(start.theta + unit * self.curvature.colour(u))
        if point.objective < self.best.objective:
            self.best = point
        rise = point.objective - start.objective
        return rise / unit / unit, self.curvature.whiten(point.g) / unit


def lbfgs(state: State, max_iter: int) -> Generator[Iterate, None, State]:
    """Iterates that end near the optimum, and then the state for Newton's method to finish from.

    SciPy's own verdict is not used. It cannot be paused, so its iterates come once it has stopped.
    """
    from scipy.optimize import minimize

    start, M = state.point, state.point.problem.M
    unit = norm(state.curvature.whiten(start.g))
    goal = HANDOVER_DISTANCE * math.sqrt(start.objective)
    if not goal < unit < math.inf:
        return state
    # SciPy tests the gradient's largest entry, which is about three times a typical one.
    largest_over_length = 3 / math.sqrt(M + 9)
    function = Whitened(state, unit)
    points: list[Point] = []
    minimize(
        function,
        np.zeros(M),
        jac=True,
        method="L-BFGS-B",
        callback=lambda _: points.append(function.best),
        options={
            "maxiter": min(LBFGS_STEPS, max_iter),
            "ftol": 0,
            "gtol": goal / unit * largest_over_length,
        },
    )
    for point in points:
        yield state.iterate(point.theta, point.objective, "lbfgs")
    return state._replace(point=function.best, age=Age.EXPIRED)
