"""Gaps that a model fills: a number takes its column's mean, and an indicator marks the gap."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from . import vectors
from .columns import Column
from .table import Batch, Numbers

if TYPE_CHECKING:
    from .vectors import Floats, Vector


class Filled(NamedTuple):
    """Columns with no gaps, at these `positions` of the batch. Each indicator is one of them."""

    columns: list[Column]
    positions: list[int]
    batch: Batch


def gap_marks(batch: Batch, j: int) -> Floats:
    """1 for each row in which screened column j has a gap, and 0 for the others."""
    if j in batch.numbers:
        return vectors.nan_marks(batch.numbers[j].values)
    column = batch.texts[j]
    return vectors.as_floats(vectors.looked_up([c is None for c in column.cells], column.codes))


def with_fill(column: Column, batch: Batch, j: int, weights: Vector | None) -> Column:
    """The column, having learnt from the rows that count how to fill its gaps."""
    has_gaps = vectors.weighted_mean(gap_marks(batch, j), weights) > 0
    fill = vectors.weighted_mean(batch.numbers[j].values, weights) if j in batch.numbers else 0.0
    return column._replace(fills=True, fill=fill, marks_gaps=has_gaps)


def filled(columns: Sequence[Column], positions: Sequence[int], batch: Batch) -> Filled:
    if not any(column.fills for column in columns):
        return Filled(list(columns), list(positions), batch)
    numbers = dict(batch.numbers)
    plain, places = [], []
    for column, j in zip(columns, positions):
        plain.append(column._replace(marks_gaps=False))
        places.append(j)
        if column.fills and column.levels is None:
            numbers[j] = Numbers(vectors.without_nan(numbers[j].values, column.fill), {})
        if column.marks_gaps:
            plain.append(Column(column.features[-1]))
            places.append(~j)  # a negative position, which no column of the table has
            numbers[~j] = Numbers(gap_marks(batch, j), {})
    return Filled(plain, places, batch._replace(numbers=numbers, block=None))
