"""A first table: decide what each column is, and refuse those that are not what they seem."""

from __future__ import annotations

import math
from array import array
from collections.abc import Collection
from typing import TYPE_CHECKING

from . import suspects, vectors
from .columns import Column, level_text
from .gaps import Gaps
from .levels import learn_levels
from .names import shown
from .numbers import readings, truth_of
from .report import Remedy
from .screening import Screening
from .table import Batch, Cell, Coded, Numbers, Table

if TYPE_CHECKING:
    from .vectors import Vector


class Learner:
    """Learns the columns at `positions`.

    The user has said that some are `categorical`, and has `vouched` for some by naming them.
    """

    def __init__(
        self,
        table: Table,
        positions: list[int],
        gaps: Gaps,
        categorical: Collection[int] = (),
        vouched: Collection[int] = (),
        mark_is_stated: bool = False,
    ) -> None:
        table.index.find_all([table.names[j] for j in positions])  # no name may come twice
        self.table = table
        self.positions = positions
        self.gaps = gaps
        self.vouched = vouched
        self.mark_is_stated = mark_is_stated
        self.categories: dict[int, list[Cell]] = {}
        for j in positions:
            declared = table.categories(j)
            if declared is not None or j in categorical:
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
        if suspects.are_months(words) and not self.mark_is_stated:
            return False
        return any(map(readings, words))

    def check(self, screening: Screening, weights: Vector | None) -> None:
        batch = screening.batch
        copies = len(batch.places) if weights is None else vectors.total(weights)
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
        if j in self.vouched or not suspects.is_id_name(self.table.names[j]):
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
        suspicion = suspects.doubt_categories(list(map(level_text, present)), rows, copies)
        if suspicion:
            doubted, why = set(suspicion.texts), suspicion.complaint
            at_fault = column.rows_of(cell for cell in present if level_text(cell) in doubted)
            remedy = Remedy.NOT_CATEGORIES
            screening.add(j, at_fault, lambda row: f"{shown(column.at(row))} {why}", remedy)

    def columns(self, batch: Batch, weights: Vector | None) -> tuple[Column, ...]:
        """From the rows that passed screening."""
        return tuple(
            Column(self.table.names[j])
            if j in batch.numbers
            else learn_levels(self.table.names[j], batch.texts[j], self.categories.get(j), weights)
            for j in self.positions
        )


def as_text(column: Numbers) -> Coded:
    """A column whose every cell is odd."""
    codes = array("i", [0]) * len(column.values)
    for code, rows in enumerate(column.odd.values()):
        for row in rows:
            codes[row] = code
    return Coded(list(column.odd), codes)
