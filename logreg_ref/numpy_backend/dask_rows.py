"""Rows in a Dask array: the same pass, run on each chunk where it lives."""

from __future__ import annotations

import functools
import operator
from typing import Any, Callable

import dask
import numpy as np

from .arrays import as_matrix, is_sparse
from .rows import Parts, Rows, combiner


class DaskRows(Rows):
    """Labels and weights stay with the caller, and travel with each task. X does not move."""

    def split(self) -> list[int]:
        self.X = self.X.rechunk({1: -1})
        self.chunks = self.X.to_delayed().ravel()
        return [0, *np.cumsum(self.X.chunks[0]).tolist()]

    def map(self, work: Callable[[Rows, int], Any]) -> Any:
        """work(rows, the number of their first) for every chunk that has any."""
        tasks = []
        for chunk, start, stop in zip(self.chunks, self.cuts, self.cuts[1:]):
            bits = np.packbits(self.signs[start:stop] < 0)
            c = None if self.c is None else self.c[start:stop]
            task = functools.partial(on_chunk, work, start, bits, c, self.change)
            tasks += [dask.delayed(task)(chunk)] if stop > start else []
        return dask.compute(*tasks)

    def reduce(self, method: Callable[..., Parts], *args: Any, by: Any = operator.add) -> Parts:
        parts: list[Parts] = self.map(lambda rows, _: rows.reduce(method, *args, by=by))
        return functools.reduce(combiner(by), parts)

    def take(self, index: Any) -> Any:
        def own(rows: Rows, start: int) -> Any:
            return rows.take(index[(start <= index) & (index < start + len(rows.signs))] - start)

        parts = self.map(own)
        if is_sparse(parts[0]):
            from scipy import sparse

            return sparse.vstack(parts, format="csr")
        return np.concatenate(parts)

    def check(self, first_row: int = 0) -> None:
        for error in self.map(first_error):
            if error:
                raise error


def on_chunk(
    work: Callable[[Rows, int], Any], start: int, bits: Any, c: Any, change: Any, X: Any
) -> Any:
    signs = 1 - 2 * np.unpackbits(bits, count=X.shape[0]).astype(np.int8)
    with np.errstate(all="ignore"):
        return work(Rows(as_matrix(X), signs, c, change), start)


def first_error(rows: Rows, start: int) -> ValueError | None:
    """Returned and not raised, so that the earliest row wins and not the quickest worker."""
    try:
        rows.check(start)
    except ValueError as error:
        return error
    return None
