"""Rows that are read afresh for each pass, a small block at a time."""

import math

from .checks import (
    check_label,
    check_length,
    check_row,
    check_sequence,
    check_size,
    check_total_weight,
    check_weight,
    check_width,
)
from .data import Census, Data, Passes
from .errors import InputError
from .floats import BITS
from .formulas import Block
from .heap import IS_BOARD
from .linalg import dot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Union

    from .checks import Numbers
    from .linalg import Matrix, Vector

    Row = Union[tuple[Numbers, float], tuple[Numbers, float, float]]  # x, y and perhaps a weight
    Source = Callable[[], Iterable[Row]]

# Each takes about 50 bytes, and a few blocks are alive at once. Larger blocks are quicker.
BLOCK_CELLS = 48 if IS_BOARD else 1024
FEWEST_BLOCK_ROWS = 4  # with fewer, adding up the blocks' Hessians takes longer than making them
MAX_ROWS = 10_000_000  # a source that goes on for longer is taken to be endless
PRIME = 16_777_213  # just under 2²⁴, so that the fingerprint's sums stay small integers


class Stream:
    """Checks every row on every pass, and that each pass gives what the first did."""

    def __init__(
        self, rows: "Source", sample_weight: "Numbers | None", block_rows: int = 0
    ) -> None:
        if not callable(rows):
            raise InputError("rows must be a function that opens the rows afresh for each pass")
        self.rows, self.sample_weight = rows, sample_weight
        self.block_rows = block_rows
        self.width: int | None = None
        self.fingerprint: int | None = None

    def data(self) -> Data:
        blocks = Passes(self.blocks)
        census = Census(blocks)
        check_total_weight(census.total)
        check_size(min(census.N, census.K), census.K)  # for the Hessian, or the row space
        return Data(blocks, census.K, census)

    def blocks(self) -> "Iterator[Block]":
        fingerprint = 0
        for block in self.unchecked_blocks():
            fingerprint = stamp(fingerprint, block)
            yield block
        if self.fingerprint not in (None, fingerprint):
            raise InputError(
                "the rows changed between two passes. "
                "rows() must start afresh each time, and give the same rows in the same order"
            )
        self.fingerprint = fingerprint

    def unchecked_blocks(self) -> "Iterator[Block]":
        X: Matrix = []
        y: Vector = []
        c: Vector = []
        for x, label, weight in self.counted_rows():
            X.append(x)
            y.append(label)
            c.append(weight)
            if len(X) >= (self.block_rows or max(BLOCK_CELLS // len(x), FEWEST_BLOCK_ROWS)):
                yield Block(X, y, c)
                X, y, c = [], [], []
        if X:
            yield Block(X, y, c)

    def counted_rows(self) -> "Iterator[tuple[Vector, float, float]]":
        """Those whose weight is above zero. Each x is a copy, as a source may reuse its own."""
        listed = self.sample_weight
        count = 0 if listed is None else check_sequence(listed, "sample_weight")
        weights = iter(() if listed is None else listed)
        N = 0
        for row in self.rows():
            if N == MAX_ROWS:
                raise InputError(f"rows() gives over {MAX_ROWS} rows, which is the limit")
            if not isinstance(row, (tuple, list)) or len(row) not in (2, 3):
                raise InputError(
                    f"rows() must give (x, y) or (x, y, weight), but row {N} is neither"
                )
            if len(row) == 3 and listed is not None:
                raise InputError(f"row {N} has a weight of its own, beside sample_weight")
            x = check_row(row[0], N)
            self.width = check_width(len(x), self.width, N)
            label = check_label(row[1], N)
            weight = 1.0
            if len(row) == 3 or count > N:
                weight = check_weight(row[2] if len(row) == 3 else next(weights), N)
            N += 1
            if weight:
                yield x, label, weight
        if self.fingerprint is None:
            check_length(N if listed is None else count, N, "sample_weight")


def stamp(fingerprint: int, block: Block) -> int:
    """Mix in the digits of a sum for each column, in which each row has a different share."""
    n = len(block.y)
    shares = [1 / (n + i + 1) for i in range(n)]  # they add up to under 1, so nothing overflows
    for column in block.columns + [block.y, block.c]:
        digits, exponent = math.frexp(dot(shares, column))
        fingerprint = (31 * fingerprint + int(math.ldexp(digits, BITS)) + exponent) % PRIME
    return fingerprint
