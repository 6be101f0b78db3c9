"""How far to go along a direction. All solvers use this, so none has a learning rate."""

from .linalg import EPS, INF

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

ARMIJO = 1e-4
MAX_TRIALS = 60


def line_search(
    phi: "Callable[[float], tuple[float, float]]", value: float, slope: float, flat: float
) -> float:
    """A step t that meets Wolfe's conditions (8), or failing that goes downhill, or else 0.

    phi(t) gives L and its slope at step t; `value` and `slope` are those at t = 0. A step is good
    when L has fallen enough, and the slope is down to the fraction `flat` of what it was.
    """
    slope_noise = EPS**1.75 * value
    if not slope < slope_noise:
        return 0.0
    # L is convex, so the sign of the slope tells on which side of t the minimum lies.
    short, short_slope, long, long_slope = 0.0, slope, INF, INF
    t = 1.0
    for _ in range(MAX_TRIALS):
        new_value, new_slope = phi(t)
        # Near the optimum, changes in L drown in rounding, and only the slope can judge a step.
        fell = new_value <= value + ARMIJO * t * slope + 256 * EPS * value
        if fell and abs(new_slope) <= -flat * slope + slope_noise:
            return t
        if new_slope < 0:
            short, short_slope = t, new_slope
        else:
            long, long_slope = t, new_slope
        if long == INF:
            t *= 2
        else:
            # Aim where a straight line between the two slopes is zero, but keep off the ends,
            # and further off one where L has risen.
            part = short_slope / (short_slope - long_slope) if short_slope < 0 < long_slope else 0
            t = short + (long - short) * min(max(part, 0.1), 0.9 if fell else 0.3)
    return short
