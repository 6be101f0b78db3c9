"""A pass over the data: one function applied to every block of rows, and the results combined."""

from __future__ import annotations

import operator
from typing import Any, Callable

import numpy as np

from . import threads
from .arrays import Array, check_cells, is_sparse
from .block import Block
from .exact import transform

BLOCK_CELLS = 1 << 18  # 2 MB: still in cache for the second product of a pass
BLOCK_ROWS = 1024  # at least, or adding up the blocks' Hessians would cost more than making them
BLOCK_NONZEROS = 1 << 21
SMALL_CELLS = 1 << 23  # up to 64 MB of data, a copy of it is of no concern

Parts = tuple[Any, ...]
Change = tuple[Any, Array]  # the columns that a change of variables replaces, and their recipes


def cuts(X: Any) -> list[int]:
    """Where blocks begin and end. It depends on X alone, so results do not depend on threads."""
    N, K = X.shape
    if is_sparse(X):
        cells = X.nnz + 4 * N
        count = -(-cells // max(BLOCK_NONZEROS, 20 * K))  # each block returns K numbers
    else:
        cells = N * max(K, 6)  # short rows cost little beside their exp and log
        count = -(-cells // max(BLOCK_CELLS, min(BLOCK_ROWS * K, 8 * BLOCK_CELLS)))
    if cells > BLOCK_CELLS:  # less is not worth waking a thread for
        count += count % 2
    count = min(count, N)
    return [N * i // count for i in range(count + 1)]


def floats(X: Any) -> Any:
    """A block in float64, laid out as BLAS and SciPy's sparse products need. Often X itself."""
    if is_sparse(X):
        X = X.astype(float, copy=False)
        if not X.has_canonical_format:
            X = X.copy()  # tidying must leave the user's matrix alone
            X.sum_duplicates()
        return X
    ready = X.dtype == np.float64 and 8 in X.strides and min(X.strides) > 0 and X.flags.aligned
    return X if ready else X.astype(float)


def combiner(by: Any) -> Callable[[Parts, Parts], Parts]:
    if callable(by):
        return lambda a, b: tuple(map(by, a, b))
    return lambda a, b: tuple(way(u, v) for way, u, v in zip(by, a, b))


class Rows:
    """Rows in memory or in a memory map."""

    def __init__(self, X: Any, signs: Any, c: Array | None, change: Change | None = None) -> None:
        self.X, self.signs, self.c, self.change = X, signs, c, change
        self.cuts = self.split()
        # A dense block is cheap to make again, and keeping them all could double the memory.
        small = isinstance(X, np.ndarray) and X.size <= SMALL_CELLS and len(X) <= BLOCK_CELLS
        self.keeps = small or is_sparse(X)
        self.kept: dict[int, Block] = {}

    def split(self) -> list[int]:
        return cuts(self.X)

    def block(self, i: int) -> Block:
        if i in self.kept:
            return self.kept[i]
        part = slice(self.cuts[i], self.cuts[i + 1])
        X = raw = floats(self.X[part])
        if not self.keeps and X.flags.c_contiguous and 32 <= X.shape[1] <= 1000:
            # BLAS reads rows of this length several at a time, which the processor fails to
            # foresee. Reading the block straight through first brings it into cache sooner.
            np.dot(X.ravel(), X.ravel())
        if self.change:
            X = transform(raw, 1.0, *self.change)
        block = Block(X, self.signs[part], None if self.c is None else self.c[part], raw)
        if self.keeps:
            self.kept[i] = block
        return block

    def reduce(self, method: Callable[..., Parts], *args: Any, by: Any = operator.add) -> Parts:
        """method(block, *args) over all blocks. `by` combines its results: one way, or one each."""
        if len(self.cuts) == 2:
            return method(self.block(0), *args)
        return threads.fold(
            lambda i: method(self.block(i), *args), len(self.cuts) - 1, combiner(by)
        )

    def take(self, index: Any) -> Any:
        """Some rows of X, in memory. `index` is in order."""
        plain = isinstance(self.X, np.ndarray) and self.X.flags.c_contiguous
        return self.X.take(index, axis=0) if plain else self.X[index]

    def check(self, first_row: int = 0) -> None:
        """Raise for the first cell that is not finite. A fit looks only once it has failed."""
        for start, stop in zip(self.cuts, self.cuts[1:]):
            check_cells(floats(self.X[start:stop]), first_row + start)
