"""Rows in a Dask array: the same pass, run on each chunk where it lives."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING, Callable, NamedTuple

import dask
import numpy as np
from numpy.typing import NDArray

from ..arrays import Array, Indices, InMemory, as_matrix, as_signs, is_sparse
from ..tuning import Tuning
from .block import Block
from .exact import Change
from .rows import Result, Rows

if TYPE_CHECKING:
    from dask.array import Array as DaskArray


class Companion(NamedTuple):
    """What travels to a chunk of X, to make `Rows` of it."""

    first_row: int
    label_bits: NDArray[np.uint8]
    c: Array | None
    tuning: Tuning
    change: Change | None


class DaskRows(Rows):
    """Labels and weights stay with the caller, and travel with each task. X does not move."""

    X: DaskArray

    def cut(self) -> list[int]:
        self.X = self.X.rechunk({1: -1})
        self.chunks = self.X.to_delayed().ravel()
        return [0, *np.cumsum(self.X.chunks[0]).tolist()]

    def map(self, work: Callable[[Rows, int], Result]) -> tuple[Result, ...]:
        """work(rows, the number of their first) for every chunk that has any."""
        tasks = []
        for chunk, start, stop in zip(self.chunks, self.edges, self.edges[1:]):
            if stop > start:
                bits = np.packbits(self.signs[start:stop] > 0)
                c = None if self.c is None else self.c[start:stop]
                companion = Companion(start, bits, c, self.tuning, self.change)
                tasks.append(dask.delayed(functools.partial(on_chunk, work, companion))(chunk))
        return tuple(dask.compute(*tasks))

    def reduce(
        self, work: Callable[[Block], Result], combine: Callable[[Result, Result], Result]
    ) -> Result:
        return functools.reduce(combine, self.map(lambda rows, _: rows.reduce(work, combine)))

    def take(self, index: Indices) -> InMemory:
        def own(rows: Rows, first_row: int) -> InMemory:
            inside = (first_row <= index) & (index < first_row + rows.N)
            return rows.take(index[inside] - first_row)

        parts = self.map(own)
        if is_sparse(parts[0]):
            from scipy import sparse

            return sparse.vstack(parts, format="csr")
        return np.concatenate(parts)

    def check(self, first_row: int = 0) -> None:
        for error in self.map(first_error):
            if error:
                raise error


def on_chunk(work: Callable[[Rows, int], Result], companion: Companion, X: InMemory) -> Result:
    N = X.shape[0]
    signs = as_signs(np.unpackbits(companion.label_bits, count=N).view(bool), N)
    rows = Rows(as_matrix(X), signs, companion.c, companion.tuning, companion.change)
    with np.errstate(all="ignore"):
        return work(rows, companion.first_row)


def first_error(rows: Rows, first_row: int) -> ValueError | None:
    """Returned and not raised, so that the earliest row wins and not the quickest worker."""
    try:
        rows.check(first_row)
    except ValueError as error:
        return error
    return None
