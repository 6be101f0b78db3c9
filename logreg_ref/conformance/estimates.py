"""Some departures have a number: the λ that is fixed, or an elastic net's share of L1."""

from __future__ import annotations

from ..reference.linalg import add, dot
from .cases import Result
from .variants import Variant, evaluate

DIGITS = 3  # people choose round numbers, and a loose fit shows no more than this
ZERO = 1e-7  # a weight this small is taken to sit at the corner of an absolute value
# Nearer than this to either end, an elastic net is one of the plain penalties with some error.
LEAST_SHARE = 0.005
LEAST_STRENGTH = 1e-4


def with_number(variant: Variant, results: list[Result]) -> Variant | None:
    """The variant with the number that suits these replies best, if a sensible one does.

    What is left over of each reply is linear in the number, so this is least squares.
    """
    at_zero, at_one = (
        [left for result in results for left in left_over(variant._replace(number=n), result)]
        for n in (0.0, 1.0)
    )
    slope = add(at_one, -1.0, at_zero)
    if not dot(slope, slope) > 0:
        return None
    number = float(f"{-dot(at_zero, slope) / dot(slope, slope):.{DIGITS}g}")
    return variant._replace(number=number) if is_sensible(variant, number) else None


def is_sensible(variant: Variant, number: float) -> bool:
    if variant.shape == "elastic":
        return LEAST_SHARE <= number <= 1 - LEAST_SHARE
    return LEAST_STRENGTH <= number <= 1 / LEAST_STRENGTH


def left_over(variant: Variant, result: Result) -> list[float]:
    """What would be zero if the reply were the variant's. For a fit, that is its gradient."""
    request, got = result.case.request, result.got or []
    if request.op != "fit":
        return add(got, -1.0, evaluate(variant, request))
    *w, b = [*got[1:], got[0]] if variant.intercept_first else got
    at_reply = request._replace(op="gradient", w=w, b=b)
    *on_w, _ = evaluate(variant._replace(intercept_first=False), at_reply)
    return [slope for slope, wj in zip(on_w, w) if abs(wj) > ZERO]
