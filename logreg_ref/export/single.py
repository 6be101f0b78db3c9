"""A model in 32-bit floats.

A column far from zero makes w·x and b huge, and they cancel. Subtracting the column's centre first
keeps every term small, and the intercept takes up the difference while it still has all its digits.
"""

from __future__ import annotations

import math
from array import array
from fractions import Fraction
from typing import NamedTuple

from ..data.names import listing, shown
from ..reference import InputError
from .inputs import Input, NumberInput

ROUNDING = 2.0**-24  # the largest relative error of one operation
LARGEST, SMALLEST = 3.4e38, 1.2e-38  # with all of a float's digits
ALLOWED = 4e-5  # in a logit, which moves a probability by at most 1e-5
LARGEST_TERM = ALLOWED / ROUNDING / 4  # a term suffers a few roundings on its way into the sum


class Centred(NamedTuple):
    """A centre for each column, which is 0 for text; the intercept for those; and any warnings."""

    centres: list[float]
    b: float
    notes: list[str]


def to_single(value: float, what: str) -> float:
    if abs(value) > LARGEST:
        raise InputError(f"{what} is {value:g}, which is too large for a float")
    return array("f", [value])[0]


def centred(columns: list[Input], b: float) -> Centred:
    numeric = [column for column in columns if isinstance(column, NumberInput)]
    unknown = [column.name for column in numeric if column.centre is None]
    if unknown and abs(b) > LARGEST_TERM:
        raise InputError(
            f"the intercept, {b:g}, shows that a column is far from zero, and a float would lose "
            f"its digits. The model has no centre for {listing(unknown)}: fit it again"
        )
    notes = [note for column in numeric if (note := check_column(column))]
    if unknown:
        notes.append(
            f"The model has no centre for {listing(unknown)}. If such a column is far from zero, "
            "a float will lose digits: fit the model again."
        )
    centres = [centre_of(column) for column in columns]
    pairs = zip(columns, centres)
    shift = sum(Fraction(c.weight) * Fraction(m) for c, m in pairs if isinstance(c, NumberInput))
    return Centred(centres, float(Fraction(b) + shift), notes)


def centre_of(column: Input) -> float:
    if not isinstance(column, NumberInput) or column.centre is None:
        return 0.0
    return to_single(column.centre, f"the mean of {shown(column.name)}")


def check_column(column: NumberInput) -> str | None:
    """Raise if a float cannot hold its weight. Give a note if one holds its values coarsely."""
    name, size = shown(column.name), abs(centre_of(column))
    to_single(column.weight, f"the weight of {name}")
    if abs(column.weight) < SMALLEST and abs(column.weight) * size > ALLOWED:
        raise InputError(f"the weight of {name} is {column.weight:g}, too small for a float")
    gap = math.ldexp(2 * ROUNDING, math.frexp(size)[1] - 1) if size else 0.0  # between floats there
    error = abs(column.weight) * gap / 2
    if error <= ALLOWED:
        return None
    return (
        f"A float holds {name} only in steps of {gap:.2g}. Rounding a value to those can move the "
        f"probability by {min(error / 4, 1):.1g}. To avoid that, subtract an offset before you fit."
    )
