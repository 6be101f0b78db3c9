"""Two things that blur every reply: arithmetic in float32, and printing too few digits."""

from __future__ import annotations

import math
import struct
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from .cases import Answer, Case, Request, Result, Tolerance
from .judging import agrees
from .variants import SPECIFICATION, evaluate

SINGLE_COSTS = {"fit": 5e-3, "predict": 0.0}  # the relative error that float32 brings
SINGLE_COST = 1e-4  # in the other operations
SINGLE_LEAST = 1e-37  # probabilities underflow from here on
LARGEST_SINGLE = 3e38
MOST_DECIMALS = 10  # with more, or more digits than the next, rounding fails hardly a case
MOST_DIGITS = 10
FEWEST_VALUES = 3  # that must look rounded, or they may be so by chance


class Noise(NamedTuple):
    """`decimals` and `digits` are the most places, and significant digits, in any reply."""

    single: bool = False
    decimals: int | None = None
    digits: int | None = None

    @property
    def is_rounded(self) -> bool:
        return self.decimals is not None or self.digits is not None

    @property
    def names(self) -> tuple[str, ...]:
        if self.single:
            return ("single-precision",)
        return ("replies-rounded",) if self.is_rounded else ()

    def hides(self, case: Case, got: Sequence[float], wanted: Answer, rel: float = 0.0) -> bool:
        """Whether `got` could be `wanted`, seen through this noise."""
        if self.single:
            rel = max(rel, SINGLE_COSTS.get(case.op, SINGLE_COST))
            least = max(case.tolerance.abs, SINGLE_LEAST)
            case = case._replace(
                tolerance=Tolerance(case.tolerance.rel, least, case.tolerance.logit)
            )
        elif self.is_rounded:
            got = [a if b is None else self.unrounded(a, b) for a, b in zip(got, wanted)]
        return agrees(case, got, wanted, rel)

    def unrounded(self, value: float, wanted: float) -> float:
        """The number nearest to `wanted` that would be printed as `value`."""
        unit = 0.0 if self.decimals is None else 10.0**-self.decimals
        if self.digits is not None and value and math.isfinite(value):
            unit = max(unit, 10.0 ** (Decimal(repr(value)).adjusted() + 1 - self.digits))
        return min(max(wanted, value - unit / 2), value + unit / 2)


NO_NOISE = Noise()


def find_rounding(results: list[Result]) -> Noise:
    """From the replies to one operation."""
    values = {v for result in results for v in result.got or [] if math.isfinite(v)}
    printed = [Decimal(repr(v)).normalize() for v in values if 2 * v != round(2 * v)]
    if len(printed) < FEWEST_VALUES:
        return NO_NOISE
    digits = max(len(value.as_tuple().digits) for value in printed)
    # Tiny numbers are often printed with an exponent, and so to more places.
    places = [len(v.as_tuple().digits) - 1 - v.adjusted() for v in printed if abs(v) >= 0.01]
    decimals = max(places, default=MOST_DECIMALS + 1)
    return Noise(
        decimals=decimals if decimals <= MOST_DECIMALS else None,
        digits=digits if digits <= MOST_DIGITS else None,
    )


def is_single_precision(results: list[Result]) -> bool:
    """True if float32 lost an input's last digit, or if every number returned is a float32."""
    for result in results:
        if result.case.id == "probability/precision" and result.got:
            answer = evaluate(SPECIFICATION, in_single(result.case.request))
            if agrees(result.case, result.got, answer, SINGLE_COST):
                return True
    ordinary = (result.got or [] for result in results if result.case.ordinary)
    values = [v for got in ordinary for v in got if math.isfinite(v) and v != round(v, 7)]
    is_long = any(v != float(f"{v:.7g}") for v in values)  # seven digits could be any rounding
    return len(values) >= FEWEST_VALUES and is_long and all(v in spellings(v) for v in values)


def spellings(value: float) -> list[float]:
    """Its float32 as programs print it: exactly, in nine digits, or in the fewest that will do."""
    exact = single(value)
    printed = [float(f"{exact:.{digits}g}") for digits in range(1, 10)]
    return [exact, printed[-1], *[v for v in printed if single(v) == exact][:1]]


def single(value: float) -> float:
    if abs(value) >= LARGEST_SINGLE:
        return value
    return float(struct.unpack("f", struct.pack("f", value))[0])


def in_single(request: Request) -> Request:
    return request._replace(
        X=[list(map(single, row)) for row in request.X],
        w=list(map(single, request.w)),
        b=single(request.b),
        lam=single(request.lam),
    )
