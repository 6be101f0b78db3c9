"""How far to go along a direction. Every solver uses this, so none has a learning rate.

The two tests are the strong Wolfe conditions (Nocedal and Wright, Numerical Optimization, ch. 3).
"""

from .floats import EPS, INF

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Trials = list[tuple[float, float]]  # each length t that was tried, and L there

ARMIJO = 1e-4  # L must fall by this share of what its slope promised: the customary value
MAX_TRIALS = 60  # enough to double or halve t through all the digits of a float
OBJECTIVE_NOISE = 256 * EPS  # rounding in a long sum can move L by this share
SLOPE_NOISE = EPS**1.75  # beside L, a slope this small is rounding error times rounding error


def line_search(
    along: "Callable[[float], tuple[float, float]]", objective: float, slope: float, flatness: float
) -> "tuple[float, Trials]":
    """A length t that meets (8), or failing that goes downhill, or else 0; and the trials made.

    along(t) gives L and its slope at length t. `objective` and `slope` are those at t = 0. A length
    is good if L has fallen enough, and the slope is down to the share `flatness` of what it was.
    """
    trials: Trials = []
    slope_noise = SLOPE_NOISE * objective
    if not slope < slope_noise:
        return 0.0, trials
    # L is convex, so the slope's sign tells whether t is short of the lowest point or past it.
    short, past = (0.0, slope), (INF, INF)
    t = 1.0
    for _ in range(MAX_TRIALS):
        new_objective, new_slope = along(t)
        trials.append((t, new_objective))
        fell = new_objective <= objective + ARMIJO * t * slope + OBJECTIVE_NOISE * objective
        flattened = abs(new_slope) <= flatness * -slope + slope_noise
        if fell and flattened:
            return t, trials
        if new_slope < 0:
            short = t, new_slope
        else:
            past = t, new_slope
        t = 2 * t if past[0] == INF else between(short, past, fell)
    return short[0], trials


def between(short: "tuple[float, float]", past: "tuple[float, float]", fell: bool) -> float:
    """The secant rule: from two lengths and their slopes, where a straight line says slope 0."""
    (short_t, short_slope), (past_t, past_slope) = short, past
    share = short_slope / (short_slope - past_slope) if short_slope < 0 < past_slope else 0.0
    # Keep off the ends, so that the gap shrinks, and well away from a length at which L rose.
    share = min(max(share, 0.1), 0.9 if fell else 0.3)
    return short_t + share * (past_t - short_t)
