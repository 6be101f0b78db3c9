"""Newton's method (IRLS). Every fit ends here, because only Newton's step can prove it finished."""

from __future__ import annotations

import math
from typing import Union

import numpy as np

from ..reference.linesearch import line_search
from ..reference.stopping import (
    StoppingRule,
    check_logits_kept,
    check_separation,
    failure,
    step_error,
)
from .arrays import Array
from .block import Block
from .cg import Diagonal
from .direct import Factor, factorise
from .problem import Point, norm
from .run import Run

Metric = Union[Factor, Diagonal]

MAX_DRIFT = 0.05  # a Hessian still judges convergence after logits have moved by this share


def measure(at: Point, direct: bool) -> tuple[Point, Metric]:
    return factorise(at) if direct else (at, Diagonal(at))


def advance(at: Point, d: Array, slope: float, flat: float, hessian: bool) -> Point:
    """The next iterate along d. A `hessian` rides on the first trial, which usually succeeds."""
    new, last = at, 0.0

    def phi(t: float) -> tuple[float, float]:
        nonlocal new, last
        new, last = at.problem.evaluate(at.theta + t * d, hessian and not last), t
        return new.value, float(new.g @ d)

    t = line_search(phi, at.value, slope, flat)
    if t == 0:
        return at
    return new if t == last else at.problem.evaluate(at.theta + t * d)


def newton(at: Point, metric: Metric | None, direct: bool, run: Run) -> None:
    """Iterate to the optimum, which is left in `run`. A Hessian is reused while it serves well."""
    lam, c = run.options.lam, at.problem.rows.c
    lightest = 1.0 if lam or c is None else float(c[c > 0].min())
    rule = StoppingRule(run.options.tol)
    cost = 1 + at.problem.M / 12  # of a Hessian, in passes
    previous = math.inf
    for _ in range(2 * run.options.max_iter + 1):  # at most one new Hessian between two steps
        if metric is None or at.H is not None or not direct:
            at, metric = measure(at, direct)
        problem, fresh = at.problem, metric.theta is at.theta
        d = metric.step(at)
        slope = float(at.g @ d)
        distance = math.sqrt(max(-slope, 0) / at.value) if at.value else 0.0  # a typical Δz
        if not fresh and not distance <= previous * min(0.02 * cost, 0.4):
            metric = None
            continue

        shift, error = 0.0, math.inf
        if distance <= rule.tol / 2 or (fresh and distance <= 1e-6 and distance > previous / 4):
            d = metric.confirm(at, d, 4 * rule.tol)
            slope = float(at.g @ d)
            shift, drift = shifts(at, d, metric, rule.tol)
            if not drift <= MAX_DRIFT:
                metric = None
                continue
            error = step_error(norm(problem.original(d)), norm(problem.original(at.theta)), shift)
        if lam == 0:
            check_separation(at.value, lightest, slope, shift)
        if error < math.inf and (fresh or error <= rule.tol) and rule.met(error):
            finish(at, d, slope, run)
            return

        far = distance > 0.1
        refresh = direct and (metric.theta is None or distance > 0.004 * cost)
        new = advance(at, d, slope, 0.1 if far else 0.3, refresh and not (far and cost > 3))
        if new is at and fresh:
            raise failure("stuck", "newton")
        if refresh or new is at:
            metric = None
        at, previous = new, distance
        run.record(problem.original(at.theta), at.value)
    raise failure("max-iter", run.options.max_iter)


def shifts(at: Point, d: Array, metric: Metric, tol: float) -> tuple[float, float]:
    """How far the step moves the logits, and how far they have moved since the Hessian."""
    if metric.theta is None:
        return math.inf, math.inf
    steps = [d] if metric.theta is at.theta else [d, at.theta - metric.theta]
    found = at.problem.rows.reduce(Block.shifts, at.theta, steps, [tol, MAX_DRIFT], by=np.maximum)
    return found[0], max(found[1:], default=0.0)


def finish(at: Point, d: Array, slope: float, run: Run) -> None:
    """Take the step that proved us close. L is quadratic over so short a step, and needs no pass."""
    problem, theta = at.problem, at.theta + d
    original = problem.original(theta)
    run.record(original, at.value + slope / 2)
    if problem.T is not None:
        (shift,) = problem.rows.reduce(Block.shift_from_raw, theta, original, by=np.maximum)
        check_logits_kept(shift, run.options.tol)
