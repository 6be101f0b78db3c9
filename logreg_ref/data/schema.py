"""What a model knows about its input. Whatever reads data for a model asks this."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from .columns import Column
from .numbers import readings


class Source(NamedTuple):
    """How the training data was read, so that later data is read in the same way."""

    target: str | None = None
    weight: str | None = None
    index_base: int | None = None  # of a LIBSVM file
    named: bool = True  # if not, the columns' names are made up, and columns match by order
    header: bool | None = None  # whether a file had one
    width: int | None = None  # how many columns a file with no header had
    missing: tuple[str, ...] | None = None  # the words for a gap, if the user listed them
    decimal: str | None = None  # the decimal mark, and the separator that it came with
    separator: str | None = None
    trials: str | None = None

    @property
    def missing_numbers(self) -> set[float]:
        """The numbers, such as -999, that stand for a gap however they are spelled."""
        return {value for word in self.missing or () for value in readings(word, self.decimal)}


class Schema(NamedTuple):
    """`columns` is None for a model of a bare matrix, where every column is a number."""

    columns: tuple[Column, ...] | None = None
    source: Source = Source()

    @property
    def has_names(self) -> bool:
        return self.columns is not None and self.source.named

    @property
    def has_levels(self) -> bool:
        return any(column.levels is not None for column in self.columns or ())

    @property
    def fills(self) -> bool:
        return any(column.fills for column in self.columns or ())

    @property
    def takes_matrices(self) -> bool:
        """Whether a matrix of numbers is its own design matrix."""
        return not self.has_levels and not self.fills and not self.source.missing_numbers

    def inputs(self, width: int) -> Sequence[Column]:
        """The columns of a model with `width` weights, made up if it has none."""
        return self.columns or [Column(name) for name in self.feature_names(width)]

    def feature_names(self, width: int) -> list[str]:
        """A name for each of `width` weights."""
        if self.columns is None:
            first = self.source.index_base or 0
            return [f"x{first + j}" for j in range(width)]
        return [name for column in self.columns for name in column.features]


class Term(NamedTuple):
    """A column's weights. `Levels` positions index `of_levels`, which is None for a number."""

    weight: float
    of_levels: list[float] | None
    of_gap: float  # that of its indicator, if it has one


def terms(columns: Sequence[Column], w: Sequence[float]) -> list[Term]:
    found = []
    start = 0
    for column in columns:
        own = list(w[start : start + column.width])
        of_gap = own.pop() if column.marks_gaps else 0.0
        if column.levels is None:
            found.append(Term(own[0], None, of_gap))
        else:
            found.append(Term(0.0, [*own, 0.0], of_gap))  # the last is at `BASELINE`
        start += column.width
    return found
