"""Tell an optimiser that stopped early from one that converged to some other answer."""

from __future__ import annotations

import math

from ..reference import gradient, objective
from ..reference.linalg import add, dot
from .cases import Case

Fits = list[tuple[Case, list[float], list[float]]]  # the case, what was got, what was aimed at


def stopped_early(fits: Fits, aimed_right: bool) -> bool:
    """True only on evidence. `aimed_right` says that the aim was the specification's optimum."""
    errors = [math.dist(got, aim) / math.hypot(*aim) for _, got, aim in fits]
    missed = [fit for fit, error in zip(fits, errors) if not error <= fit[0].tolerance["rel"]]
    if not missed or not all(map(math.isfinite, errors)):
        return False
    case, got, aim = max(missed, key=lambda fit: len(fit[1]))
    if touched_up(got, aim) or (len(got) > 8 and is_other_optimum(case, got, aim)):
        return False
    if not aimed_right:  # to land this near a wrong variant on every problem is evidence enough
        return max(errors) < 0.02 or (symmetric(fits) and max(errors) > 10 * min(errors))
    if not symmetric(fits) or any(loss(c, t) >= loss(c, [0.0] * len(t)) for c, t, _ in missed):
        return False
    # A mistake costs about as much on every problem. An optimiser does better on the easy ones,
    # settles the steep directions before the flat ones, and sets out straight downhill.
    uneven = max(errors) > 10 * min(errors)
    return uneven or min(map(steepness, missed)) < 0.8 or is_barely_started(case, got, aim)


def is_barely_started(case: Case, got: list[float], aim: list[float]) -> bool:
    """Whether `got` points much more nearly down the first gradient than the optimum does."""
    on_w, on_b = gradient([0.0] * (len(got) - 1), 0.0, case.request["X"], case.request["y"])
    g = [*on_w, on_b]
    turns = [1 + dot(v, g) / math.hypot(*v) / math.hypot(*g) for v in (got, aim)]
    return turns[0] < turns[1] / 2


def loss(case: Case, theta: list[float]) -> float:
    request = case.request
    return objective(theta[:-1], theta[-1], request["X"], request["y"], request["lam"])


def steepness(fit: tuple[Case, list[float], list[float]]) -> float:
    """How much L minds the error, against an error of the same length towards the origin."""
    case, got, aim = fit
    share = math.dist(got, aim) / math.hypot(*aim)
    least = loss(case, aim)
    along = loss(case, [(1 - share) * t for t in aim]) - least
    return math.sqrt(max(loss(case, got) - least, 0) / along) if along > 0 else 1.0


def symmetric(fits: Fits) -> bool:
    """Stopping early keeps an optimiser's blindness to row order and to the labels' names."""
    found = {case.id.rpartition("/")[2]: add(got, -1.0, aim) for case, got, aim in fits}
    if not {"small", "small-reversed", "small-flipped"} <= set(found):
        return True
    error, size = found["small"], math.hypot(*found["small"])
    noise = 0.05 * size + fits[0][0].tolerance["rel"]
    flipped = min(math.hypot(*add(error, sign, found["small-flipped"])) for sign in (1.0, -1.0))
    return math.dist(error, found["small-reversed"]) <= noise and flipped <= noise


def touched_up(got: list[float], aim: list[float]) -> bool:
    """Whether `got` is the right answer, then rounded, rescaled or partly overwritten."""
    if all(abs(round(t, 5) - t) < 1e-12 for t in got):
        return True
    worst = max(abs(t / a - 1) for t, a in zip(got, aim) if a)
    ratios = sorted(t / a for t, a in zip(got, aim) if a)
    exact = [abs(ratio - 1) < 1e-6 * worst for ratio in ratios]
    alike = [high - low < 1e-4 * worst for low, high in zip(ratios, ratios[1:])]
    return any(exact) or 2 * sum(alike) >= len(alike)


def is_other_optimum(case: Case, theta: list[float], aim: list[float]) -> bool:
    """Whether the gradient vanishes here under some other penalty, class weights or centring."""
    X, y, zero = case.request["X"], case.request["y"], [0.0] * len(theta)

    def pull(at: list[float], rows: list[list[float]], labels: list[int]) -> list[float]:
        on_w, on_b = gradient(at[:-1], at[-1], rows, labels, 0.0)
        return [*on_w, on_b]

    positives = [x for x, label in zip(X, y) if label]
    forces = [
        theta,
        [*zero[1:], 1.0],
        [float((t > 0) - (t < 0)) for t in theta],
        pull(theta, positives, [1] * len(positives)),
        pull(zero, X, y),
        pull(zero, X, [0] * len(y)),
    ]
    g = pull(theta, X, y)
    unbalanced = math.dist(g, pull(aim, X, y))
    units: list[list[float]] = []
    for v in [*forces, g]:  # Gram-Schmidt: what is left of g, no mix of the forces can cancel
        for unit in units:
            v = add(v, -dot(unit, v), unit)
        left = math.hypot(*v)
        units.append([a / (left or 1.0) for a in v])
    return left < 1e-3 * unbalanced
