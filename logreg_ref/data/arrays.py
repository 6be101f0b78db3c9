"""A NumPy array of numbers as a table, for a model that has levels or that fills gaps."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from ..reference.checks import check_width
from .table import Batch, Cell, Coded, Numbers, Table, as_cell, recoded


class ArrayTable(Table):
    """The columns are called x0, x1 and so on."""

    has_names = False
    gives_arrays = True

    def __init__(self, X: NDArray[np.generic]) -> None:
        super().__init__("X", [f"x{j}" for j in range(check_width(X.shape[1], None))])
        self.X = X

    def preview(self, j: int) -> list[Cell]:
        return [0.0]

    def batches(self, numeric: Sequence[int], text: Sequence[int]) -> Iterator[Batch]:
        numbers = {j: numbers_in(self.X[:, j].astype(float)) for j in numeric}
        yield Batch(np.arange(len(self.X)), numbers, {j: self.coded(j) for j in text})

    def coded(self, j: int) -> Coded:
        values, codes = np.unique(self.X[:, j], return_inverse=True)
        return recoded([as_cell(value) for value in values], codes)


def numbers_in(values: NDArray[np.float64]) -> Numbers:
    odd: dict[Cell, list[int]] = {}
    for row in np.flatnonzero(~np.isfinite(values)).tolist():
        odd.setdefault(as_cell(values[row]), []).append(row)
    return Numbers(values, odd)
