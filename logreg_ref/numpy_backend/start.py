"""Where a fit begins. Tall data begins at the optimum of a sample of its rows."""

from __future__ import annotations

import math

import numpy as np

from ..reference import ConvergenceError
from .arrays import Array
from .direct import Factor, factorise
from .newton import advance
from .problem import Point, Problem
from .rows import Rows

THINNING = 12
MAX_SAMPLE = 200_000  # rows, so that data larger than memory can be sampled too


def class_weights(rows: Rows) -> tuple[float, float]:
    """The total weight of class 0 and of class 1."""
    positive = rows.signs < 0
    if rows.c is None:
        count = np.count_nonzero(positive)
        return float(len(positive) - count), float(count)
    return float(rows.c.sum(where=~positive)), float(rows.c.sum(where=positive))


def intercept_only(problem: Problem) -> tuple[Array, float]:
    """About the best θ with w = 0, and L there."""
    negatives, positives = class_weights(problem.rows)
    theta = np.zeros(problem.M)
    if negatives and positives:
        curvature = negatives * (positives / (negatives + positives))
        theta[-1] = 1
        shrink = curvature / (curvature + 2 * problem.penalty.value(theta))
        theta[-1] = shrink * (math.log(positives) - math.log(negatives))
    loss = negatives * np.logaddexp(0, theta[-1]) + positives * np.logaddexp(0, -theta[-1])
    return theta, loss + problem.penalty.value(theta)


def sample(problem: Problem) -> Problem | None:
    """A few rows, weighted to stand for all. A rare class keeps more than its share."""
    rows, N, M = problem.rows, problem.N, problem.M
    size = min(max(N // THINNING, 10 * M + 500), MAX_SAMPLE)
    if 4 * size > N or (N * (M + 8) < 400_000 and max(600 * M, 5000) > N):
        return None
    # One row from each stretch, at a seeded place: even if the rows are sorted, or periodic.
    jitter = np.random.default_rng(0).random(size)
    index = np.minimum((np.arange(size) + jitter) * (N / size), N - 1).astype(np.intp)
    c = np.full(size, N / size)
    rare = -1 if 2 * np.count_nonzero(rows.signs < 0) < N else 1
    if np.count_nonzero(rows.signs[index] == rare) < size // 16:
        members = np.flatnonzero(rows.signs == rare)
        chosen = members[:: 1 + 4 * len(members) // size]
        index = index[rows.signs[index] != rare]
        counts = [len(index), len(chosen)]
        c = np.repeat(np.array([N - len(members), len(members)]) / np.maximum(counts, 1), counts)
        index = np.concatenate([index, chosen])
        order = np.argsort(index)
        index, c = index[order], c[order]
    if rows.c is not None:
        c *= rows.c[index]
    return Problem(Rows(rows.take(index), rows.signs[index], c), problem.penalty)


def begin(problem: Problem) -> tuple[Point, Factor | None]:
    """A first point, with a sample's Hessian to take the first step by, or else with its own."""
    theta, value = intercept_only(problem)
    smaller = sample(problem)
    if smaller is not None:
        try:
            guess, factor = rough_optimum(smaller)
        except ConvergenceError:  # say, a column that is zero in the sample
            pass
        else:
            if factor is None or (smaller.dtype is float and smaller.N * problem.M**2 > 2e6):
                problem.dtype = float
            at = problem.evaluate(guess, hessian=factor is None)
            if at.value <= value:  # outliers that the sample missed can make it a poor start
                return at, factor
    return problem.evaluate(theta, hessian=True), None


def rough_optimum(problem: Problem) -> tuple[Array, Factor | None]:
    """Newton steps, until they are no larger than the error of sampling."""
    at, factor = begin(problem)
    for _ in range(12):
        if factor is None:
            at, factor = factorise(at)
        d = factor.step(at)
        slope = float(at.g @ d)
        if factor.theta is not None and -slope <= min(4 * problem.M / problem.N, 0.02) * at.value:
            unchanged = at.problem is problem
            lent = Factor(factor.L, None) if unchanged else None
            return at.problem.original(at.theta + d), lent
        at, factor = advance(at, d, slope, 0.1, hessian=False), None
    return at.problem.original(at.theta), None
