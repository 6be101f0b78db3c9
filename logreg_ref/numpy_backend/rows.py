"""A pass over the data: one function applied to every block of rows, and the results combined."""

from __future__ import annotations

import operator
from typing import Any, Callable

import numpy as np

from . import threads
from .arrays import Array, check_cells, is_sparse
from .block import Block
from .exact import transform

BLOCK_CELLS = 1 << 19  # 4 MB: still in cache for the second product of a pass
BLOCK_ROWS = 1 << 15  # long enough that threads seldom wait for each other's turn in Python
BLOCK_NONZEROS = 1 << 21
SHARED_CELLS = 1 << 18  # less work than this is not worth waking a thread for

Parts = tuple[Any, ...]
Change = tuple[Any, Array]  # the columns that a change of variables replaces, and their recipes


def cuts(X: Any) -> list[int]:
    """Where blocks begin and end. It depends on X alone, so results do not depend on threads."""
    N, K = X.shape
    if is_sparse(X):
        cells = X.nnz + 4 * N
        count = -(-cells // max(BLOCK_NONZEROS, 20 * K))  # each block returns K numbers
    else:
        cells = N * K
        count = -(-N // max(min(BLOCK_CELLS // K, BLOCK_ROWS), 256))
    if count > 1 or cells >= SHARED_CELLS:
        count += count % 2
    count = min(count, N)
    return [N * i // count for i in range(count + 1)]


def floats(X: Any) -> Any:
    """A block in float64, laid out as BLAS and SciPy's sparse products need. Often X itself."""
    if is_sparse(X):
        X = X.astype(float)  # a copy, so that tidying it leaves the user's matrix alone
        X.sum_duplicates()
        return X
    ready = X.dtype == np.float64 and 8 in X.strides and min(X.strides) > 0 and X.flags.aligned
    return X if ready else X.astype(float)


class Rows:
    """Rows in memory or in a memory map."""

    def __init__(self, X: Any, signs: Any, c: Array | None, change: Change | None = None) -> None:
        self.X, self.signs, self.c, self.change = X, signs, c, change
        self.cuts = self.split()
        self.kept: dict[int, Block] = {}

    def split(self) -> list[int]:
        return cuts(self.X)

    def block(self, i: int) -> Block:
        if i in self.kept:
            return self.kept[i]
        part = slice(self.cuts[i], self.cuts[i + 1])
        X = raw = floats(self.X[part])
        if self.change:
            X = transform(raw, 1.0, *self.change)
        block = Block(X, self.signs[part], None if self.c is None else self.c[part], raw)
        # A tall dense block is cheap to make again, and keeping them all could double the memory.
        if block.sparse or len(self.cuts) <= 3:
            self.kept[i] = block
        return block

    def reduce(
        self, method: Callable[..., Parts], *args: Any, by: Callable[..., Any] = operator.add
    ) -> Parts:
        """method(block, *args) over all blocks, with each of its results combined `by`."""
        if len(self.cuts) == 2:
            return method(self.block(0), *args)
        return threads.fold(
            lambda i: method(self.block(i), *args),
            len(self.cuts) - 1,
            lambda a, b: tuple(map(by, a, b)),
        )

    def take(self, index: Any) -> Any:
        """Some rows of X, in memory."""
        plain = isinstance(self.X, np.ndarray) and self.X.flags.c_contiguous
        return self.X.take(index, axis=0) if plain else self.X[index]

    def check(self, first_row: int = 0) -> None:
        """Raise for the first cell that is not finite. A fit looks only once it has failed."""
        for start, stop in zip(self.cuts, self.cuts[1:]):
            check_cells(floats(self.X[start:stop]), first_row + start)
