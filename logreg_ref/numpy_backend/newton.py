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
    stuck,
)
from .arrays import Array
from .block import Block
from .cg import Iterative
from .direct import Factor, factorise
from .problem import Point, norm
from .run import Run

Metric = Union[Factor, Iterative]

MAX_DRIFT = 0.05  # a Hessian still judges convergence after logits have moved by this share


def measure(at: Point, metric: Metric | None) -> tuple[Point, Metric]:
    """The Hessian at this point, in the form that the fit uses."""
    if not isinstance(metric, Iterative):
        return factorise(at)
    metric.move(at)
    return at, metric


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


def newton(at: Point, metric: Metric | None, run: Run) -> None:
    """Iterate to the optimum, which is left in `run`. A Hessian is reused while it serves well."""
    lam, c = run.options.lam, at.problem.rows.c
    lightest = 1.0 if lam or c is None else float(c[c > 0].min())
    rule = StoppingRule(run.options.tol)
    near = rule.tol / 6  # the typical Δz at which the largest is likely to meet the rule
    cost = 1 + at.problem.M / 20  # of a Hessian, in passes
    previous, renew = math.inf, False
    for _ in range(2 * run.options.max_iter + 1):  # at most one new Hessian between two steps
        if renew or metric is None or at.H is not None or isinstance(metric, Iterative):
            at, metric = measure(at, metric)
        problem, fresh = at.problem, metric.theta is at.theta
        d = metric.step(at, near)
        slope = float(at.g @ d)
        distance = math.sqrt(max(-slope, 0) / at.value) if at.value else 0.0  # a typical Δz
        rate = distance / previous if previous else 1.0
        # An old Hessian gains digits at a steady rate. Would they cost more than a new one?
        slow = distance * min(2 * rate, 1) ** (cost + 3) > near
        if renew := not fresh and (slow or distance > 0.2):
            continue

        shift, error = 0.0, math.inf
        if distance <= near or (fresh and distance <= 1e-6 and rate > 0.25):
            if renew := metric.theta is None:
                continue
            d = metric.confirm(at, d, 4 * rule.tol)
            slope = float(at.g @ d)
            moved = None if fresh else at.theta - metric.theta
            shift, drift = problem.rows.reduce(
                Block.shifts, at.theta, [d, moved], [rule.tol, MAX_DRIFT], by=max
            )
            error = step_error(norm(problem.original(d)), norm(problem.original(at.theta)), shift)
            if renew := not fresh and (drift > MAX_DRIFT or (rate > 0.5 and error > rule.tol)):
                continue
        if lam == 0:
            check_separation(at.value, lightest, slope, shift)
        if error < math.inf and (fresh or error <= rule.tol) and rule.met(error):
            finish(at, d, slope, run)
            return

        far = distance > 0.1
        renew = isinstance(metric, Factor) and (
            metric.theta is None or distance > min(cost**2 / 300, 0.2)
        )
        new = advance(at, d, slope, 0.1 if far else 0.3, renew and not far)
        if new is at and fresh:
            raise stuck("newton")
        at, previous, renew = new, distance, renew or new is at
        run.record(problem.original(at.theta), at.value)
    raise failure("max-iter", run.options.max_iter)


def finish(at: Point, d: Array, slope: float, run: Run) -> None:
    """Take the step that proved us close. Over so short a step L is quadratic: no pass needed."""
    problem, theta = at.problem, at.theta + d
    original = problem.original(theta)
    run.record(original, at.value + slope / 2)
    if problem.T is not None:
        (shift,) = problem.rows.reduce(Block.shift_from_raw, theta, original, by=np.maximum)
        check_logits_kept(shift, run.options.tol)
