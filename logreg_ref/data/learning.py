"""A first table: decide what each column is, and refuse those that are not what they seem."""

from __future__ import annotations

import math
from array import array
from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, NamedTuple

from ..reference import InputError
from . import suspects, vectors
from .columns import Column, Levels, level_text
from .filling import with_fill
from .gaps import Gaps
from .levels import learn_levels
from .names import shown, suggest
from .numbers import readings, truth_of
from .report import Remedy
from .screening import Screening
from .table import Batch, Cell, Coded, Numbers, Table

if TYPE_CHECKING:
    from .vectors import Vector


class Wishes(NamedTuple):
    """What the user has said of a table's columns, each by its position."""

    categorical: Collection[int] = ()
    vouched: Collection[int] = ()  # by naming them, so they are not ids
    baselines: Mapping[int, str | float] = {}
    fills: bool = False
    mark_is_stated: bool = False
    rows_are_groups: bool = False  # of trials, so a level may well have only one


class Learner:
    """Learns the columns at `positions`."""

    def __init__(self, table: Table, positions: list[int], gaps: Gaps, wishes: Wishes) -> None:
        table.index.find_all([table.names[j] for j in positions])  # no name may come twice
        self.table = table
        self.positions = positions
        self.gaps = gaps
        self.wishes = wishes
        for j in set(wishes.baselines) - set(positions):
            raise InputError(f"{shown(table.names[j])} is not a feature, so it has no baseline")
        self.categories: dict[int, list[Cell]] = {}
        for j in positions:
            declared = table.categories(j)
            if declared is not None or j in wishes.categorical:
                self.categories[j] = declared or []
        is_text = {j: j in self.categories or not self.starts_as_numbers(j) for j in positions}
        self.numeric = [j for j in positions if not is_text[j]]
        self.text = [j for j in positions if is_text[j]]

    def starts_as_numbers(self, j: int) -> bool:
        """One number is enough: a word beside it is then an error, and never a category."""
        present = [cell for cell in self.table.preview(j) if not self.gaps.holds(cell)]
        words = [cell for cell in present if isinstance(cell, str)]
        if len(words) < len(present) or None not in map(truth_of, words):
            return True
        if not self.table.is_text:
            return False
        if suspects.are_months(words) and not self.wishes.mark_is_stated:
            return False
        return any(map(readings, words))

    def check(self, screening: Screening, weights: Vector | None) -> None:
        batch = screening.batch
        copies = len(batch.places) if weights is None else vectors.total(weights)
        if self.wishes.fills:
            screening.filled.update(self.positions)
        for j in self.positions:
            if j in batch.numbers and self.turned_out_as_text(batch.numbers[j]):
                batch.texts[j] = as_text(batch.numbers.pop(j))
            if j in batch.numbers:
                screening.check_numbers(j)
                self.check_not_an_id(screening, j)
            else:
                self.check_categories(screening, j, copies)

    def turned_out_as_text(self, column: Numbers) -> bool:
        """A column's first rows may show nothing but gaps and truth values."""
        has_no_number = sum(map(len, column.odd.values())) == len(column.values)
        words = (cell for cell in column.odd if isinstance(cell, str) and truth_of(cell) is None)
        return has_no_number and any(not self.gaps.holds(word) for word in words)

    def check_not_an_id(self, screening: Screening, j: int) -> None:
        if j in self.wishes.vouched or not suspects.is_id_name(self.table.names[j]):
            return
        values = screening.batch.numbers[j].values
        present = [value for value in values.tolist() if not math.isnan(value)]
        different = set(present)
        if not all(value.is_integer() for value in different):
            return
        if suspects.is_identifier(len(different), len(present), len(present)):
            complaint = suspects.identifier_complaint(len(different), len(present))
            rows = vectors.rows_among(values, different)
            screening.add(j, rows, lambda row: f"{values[row]:.0f} {complaint}", Remedy.ID)

    def check_categories(self, screening: Screening, j: int, copies: float) -> None:
        column = screening.batch.texts[j]
        present = screening.check_texts(j)
        if j in self.categories or not present:
            return
        counts = dict(zip(column.cells, vectors.tally(column.codes, len(column.cells))))
        rows = int(sum(counts[cell] for cell in present))
        if self.wishes.rows_are_groups:
            rows = max(rows, int(copies))
        suspicion = suspects.doubt_categories(list(map(level_text, present)), rows, copies)
        if suspicion:
            doubted, why = set(suspicion.texts), suspicion.complaint
            at_fault = column.rows_of(cell for cell in present if level_text(cell) in doubted)
            remedy = Remedy.NOT_CATEGORIES
            screening.add(j, at_fault, lambda row: f"{shown(column.at(row))} {why}", remedy)

    def columns(self, batch: Batch, weights: Vector | None) -> tuple[Column, ...]:
        """From the rows that passed screening."""
        return tuple(self.column(batch, j, weights) for j in self.positions)

    def column(self, batch: Batch, j: int, weights: Vector | None) -> Column:
        column = Column(self.table.names[j])
        if j not in batch.numbers:
            column = learn_levels(column.name, batch.texts[j], self.categories.get(j), weights)
        if j in self.wishes.baselines:
            column = column._replace(reference=named_level(column, self.wishes.baselines[j]))
        return with_fill(column, batch, j, weights) if self.wishes.fills else column


def named_level(column: Column, wanted: str | float) -> str:
    name = shown(column.name)
    if column.levels is None:
        raise InputError(f"{name} is numeric, so it has no baseline. Declare it categorical")
    position = Levels(column).find(wanted)
    if position is None:
        hint = suggest(level_text(wanted), column.levels)
        raise InputError(f"{name} has no level {shown(wanted)} to be its baseline. {hint}")
    return column.levels[position]


def as_text(column: Numbers) -> Coded:
    """A column whose every cell is odd."""
    codes = array("i", [0]) * len(column.values)
    for code, rows in enumerate(column.odd.values()):
        for row in rows:
            codes[row] = code
    return Coded(list(column.odd), codes)
