"""Tell an optimiser that stopped early from one that converged to some other answer.

The name is given only on strong evidence, since it sends people to tune what may not be at fault.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from ..reference import gradient
from ..reference.linalg import add, dot
from .cases import Case

CLOSE = 0.02  # every wrong penalty or weighting that we know of errs by more than this
UNEVEN = 10  # a mistake costs about as much on every problem; an optimiser does better on easy ones
EASY = ("easy", "easy-uneven")  # H is nearly a multiple of I, so any optimiser finishes these
ENOUGH_FORCES = 8  # with no more coefficients, the forces below could balance any gradient


class Attempt(NamedTuple):
    case: Case
    got: list[float]
    aim: list[float]

    @property
    def name(self) -> str:
        return self.case.id.rpartition("/")[2]

    @property
    def miss(self) -> list[float]:
        return add(self.got, -1.0, self.aim)

    @property
    def error(self) -> float:
        return math.hypot(*self.miss) / (math.hypot(*self.aim) or 1e-300)

    @property
    def missed(self) -> bool:
        return not self.error <= self.case.tolerance.rel


def stopped_early(attempts: list[Attempt]) -> bool:
    missed = [attempt for attempt in attempts if attempt.missed]
    if not missed or not is_symmetric(attempts):
        return False
    widest = max(missed, key=lambda attempt: len(attempt.got))
    if is_touched_up(widest) or is_other_optimum(widest):
        return False
    worst = max(attempt.error for attempt in attempts)
    if worst < CLOSE:
        return worst > UNEVEN * min(attempt.error for attempt in attempts)
    # Far from the aim, the only proof that it is the aim is to reach it where that is easy.
    easy = [attempt.error for attempt in attempts if attempt.name in EASY]
    reaches_easy = len(easy) == len(EASY) and max(easy) < min(CLOSE, worst / UNEVEN)
    misses_most = 2 * len(missed) > len(attempts)
    is_on_its_way = all(attempt.error < 1 for attempt in attempts)
    return reaches_easy and misses_most and is_on_its_way


def is_symmetric(attempts: list[Attempt]) -> bool:
    """Stopping early keeps an optimiser's blindness to row order and to the labels' names."""
    named = {attempt.name: attempt for attempt in attempts}
    if not {"small", "small-reversed", "small-flipped"} <= set(named):
        return False
    miss = named["small"].miss
    allowed = 0.05 * math.hypot(*miss) + named["small"].case.tolerance.rel
    others = (named["small-reversed"].miss, named["small-flipped"].miss)
    # Either may turn the sign, as some libraries take the first row's label for class 1.
    return all(min(math.dist(miss, v), math.hypot(*add(miss, 1.0, v))) <= allowed for v in others)


def is_touched_up(attempt: Attempt) -> bool:
    """Whether the reply is the right answer, then rescaled or partly overwritten."""
    ratios = sorted(t / a for t, a in zip(attempt.got, attempt.aim) if a)
    worst = max((abs(ratio - 1) for ratio in ratios), default=0.0)
    is_any_exact = any(abs(ratio - 1) < 1e-6 * worst for ratio in ratios)
    alike = [high - low < 1e-4 * worst for low, high in zip(ratios, ratios[1:])]
    return is_any_exact or 2 * sum(alike) >= len(alike)


def is_other_optimum(attempt: Attempt) -> bool:
    """Whether the gradient vanishes there under some other penalty, class weights or centring."""
    X, y, theta = attempt.case.request.X, list(attempt.case.request.y), attempt.got
    if len(theta) <= ENOUGH_FORCES:
        return False
    zero = [0.0] * len(theta)

    def pull(at: list[float], rows: list[list[float]], labels: list[int]) -> list[float]:
        on_w, on_b = gradient(at[:-1], at[-1], rows, labels, 0.0)
        return [*on_w, on_b]

    positives = [x for x, label in zip(X, y) if label]
    forces = [
        theta,  # of a square penalty
        [*zero[1:], 1.0],  # of another on the intercept
        [float((t > 0) - (t < 0)) for t in theta],  # of an absolute one
        pull(theta, positives, [1] * len(positives)),  # of class weights
        pull(zero, X, y),  # these two: of smoothed labels, and of centring
        pull(zero, X, [0] * len(y)),
    ]
    g = pull(theta, X, y)
    unbalanced = math.dist(g, pull(attempt.aim, X, y))
    return math.hypot(*left_of(g, forces)) < 1e-3 * unbalanced


def left_of(v: list[float], others: list[list[float]]) -> list[float]:
    """The part of v that no mix of the others can cancel, by Gram and Schmidt's method."""
    units: list[list[float]] = []
    for vector in [*others, v]:
        for unit in units:
            vector = add(vector, -dot(unit, vector), unit)
        size = math.hypot(*vector)
        units.append([a / (size or 1.0) for a in vector])
    return vector
