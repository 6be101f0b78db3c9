"""SciPy's L-BFGS-B, in variables where the Hessian is near the identity."""

from __future__ import annotations

import math

import numpy as np

from .arrays import Array
from .newton import Metric
from .problem import Point
from .run import Run

HANDOVER = 1e-4  # the typical error in a logit from which Newton's steps finish sooner
MAX_STEPS = 100  # past this, the change of variables has stopped helping


def lbfgs(start: Point, metric: Metric, run: Run) -> Point:
    """A point near the optimum. SciPy's own verdict is not used: Newton's step gives that."""
    from scipy.optimize import minimize

    # SciPy's first trial step has length 1. In these units that is Newton's step.
    unit = float(np.linalg.norm(metric.whiten(start.g)))
    goal = HANDOVER * math.sqrt(start.value)
    best = start
    if not goal < unit < math.inf:
        return start

    def function(u: Array) -> tuple[float, Array]:
        nonlocal best
        at = start.problem.evaluate(start.theta + unit * metric.colour(u)) if u.any() else start
        best = at if at.value < best.value else best
        return (at.value - start.value) / unit / unit, metric.whiten(at.g) / unit

    M = len(start.theta)
    minimize(
        function,
        np.zeros(M),
        jac=True,
        method="L-BFGS-B",
        callback=lambda _: run.record(start.problem.original(best.theta), best.value),
        options={"maxiter": MAX_STEPS, "ftol": 0, "gtol": goal / unit * 3 / math.sqrt(M + 9)},
    )
    return best._replace(H=None)
