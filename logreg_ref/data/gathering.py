"""All of a table's batches as one, for a fit."""

from __future__ import annotations

from array import array
from collections.abc import Iterable
from typing import TYPE_CHECKING, Callable

from .. import backends
from . import vectors
from .suspects import MAX_LEVELS
from .table import Batch, Cell, Coded, Numbers, recoded

if TYPE_CHECKING:
    from .vectors import Floats, Integers


def gather(batches: Iterable[Batch], check_rows: Callable[[int], None]) -> Batch | None:
    """None if there are no rows. It stops early at a column that has too many levels to fit."""
    pile = Pile()
    for batch in batches:
        pile.add(batch)
        check_rows(pile.size)
        if any(len(cells) > MAX_LEVELS for cells in pile.different.values()):
            break
    return pile.whole() if pile.size else None


class Pile:
    """The numbers go row by row into one buffer that grows, so that they are never held twice."""

    def __init__(self) -> None:
        self.size = 0
        self.places: list[Integers] = []
        self.numbers = array("d")
        self.odd: dict[int, dict[Cell, list[int]]] = {}
        self.texts: dict[int, list[Coded]] = {}
        self.different: dict[int, set[Cell]] = {}

    def add(self, batch: Batch) -> None:
        self.places.append(batch.places)
        self.numbers.frombytes(row_by_row(batch))
        for j, numbers in batch.numbers.items():
            odd = self.odd.setdefault(j, {})
            for cell, rows in numbers.odd.items():
                odd.setdefault(cell, []).extend(self.size + row for row in rows)
        for j, column in batch.texts.items():
            self.texts.setdefault(j, []).append(column)
            self.different.setdefault(j, set()).update(column.cells)
        self.size += len(batch.places)

    def whole(self) -> Batch:
        places = vectors.joined(self.places, "q")
        texts = {j: join_texts(columns) for j, columns in self.texts.items()}
        K = len(self.odd)
        if not backends.worth_numpy(self.size, K):
            columns = (self.numbers[k::K] for k in range(K))
            return Batch(places, self.named(columns), texts)
        import numpy as np

        block = np.asarray(self.numbers).reshape(self.size, K)
        return Batch(places, self.named(block.T), texts, block)

    def named(self, columns: Iterable[Floats]) -> dict[int, Numbers]:
        return {j: Numbers(values, odd) for (j, odd), values in zip(self.odd.items(), columns)}


def row_by_row(batch: Batch) -> bytes:
    """The batch's numbers, as the bytes of floats."""
    if batch.block is not None:
        return batch.block.tobytes()
    K = len(batch.numbers)
    rows = array("d", [0.0]) * (K * len(batch.places))
    for k, column in enumerate(batch.numbers.values()):
        rows[k::K] = array("d", column.values.tobytes())
    return rows.tobytes()


def join_texts(columns: list[Coded]) -> Coded:
    cells: list[Cell] = []
    codes = []
    for column in columns:
        shifted = range(len(cells), len(cells) + len(column.cells))
        codes.append(vectors.looked_up(shifted, column.codes))
        cells += column.cells
    return recoded(cells, vectors.joined(codes, "i"))
