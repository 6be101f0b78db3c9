"""A block of delimited text as a batch, by Polars. It decides nothing and reports nothing.

CSV readers agree on regular text, and each has its own way with the rest. So a block that is at all
irregular is left to `records`.
"""

from __future__ import annotations

import io
from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ..table import Batch, Cell, Coded, Numbers, recoded
from .layout import Layout
from .quotes import swallows_rows
from .text import Block

LINE_END, QUOTE = b'\n"'


def read_batch(
    block: Block, layout: Layout, marks: Mapping[int, str | None], text: Sequence[int]
) -> Batch | None:
    """What `Records.batch` would give, or None if the block is irregular."""
    data = block.text.encode()
    if not data.endswith(b"\n"):
        data += b"\n"
    if b"\0" in data or block.text.startswith("\ufeff"):
        return None
    lines = first_lines(data, layout)
    if lines is None:
        return None
    schema = {str(j): pl.String for j in range(len(layout.names))}
    frame = pl.read_csv(data, has_header=False, separator=layout.separator, schema=schema)
    if len(frame) != len(lines) or has_blank_row(frame):
        return None
    if not all(is_blank(frame.to_series(j)).all() for j in layout.padding()):
        return None
    has_spaces = b" " in data
    parsed = frame.select(as_floats(j, mark, has_spaces) for j, mark in marks.items())
    values = parsed.to_numpy(writable=True) if marks else np.empty((len(lines), 0))
    numbers = {j: as_numbers(column, frame.to_series(j)) for j, column in zip(marks, values.T)}
    texts = {j: as_coded(frame.to_series(j)) for j in text}
    return Batch(block.first_line + lines, numbers, texts, values)


def first_lines(data: bytes, layout: Layout) -> NDArray[np.intp] | None:
    """The line on which each record begins, from 0, if each has a cell for every column."""
    chars = np.frombuffer(data, np.uint8)
    is_separator = chars == ord(layout.separator)
    line_ends = np.flatnonzero(chars == LINE_END)
    last_lines = np.arange(len(line_ends))
    if b'"' in data:
        is_quote = chars == QUOTE
        if not are_regular(np.flatnonzero(is_quote), chars, layout.separator):
            return None
        is_quoted = np.logical_xor.accumulate(is_quote)
        is_separator &= ~is_quoted
        last_lines = np.flatnonzero(~is_quoted[line_ends])
    lines = np.append(0, last_lines[:-1] + 1)
    starts = np.append(0, line_ends[last_lines] + 1)
    separators = np.add.reduceat(is_separator.view(np.uint8), starts[:-1], dtype=np.uint32)
    if (separators != len(layout.names) - 1).any():
        return None
    for k in np.flatnonzero(last_lines > lines):
        record = data[starts[k] : starts[k + 1]].decode()
        if swallows_rows(io.StringIO(record).readlines(), layout):
            return None
    return lines


def are_regular(quotes: NDArray[np.intp], chars: NDArray[np.uint8], separator: str) -> bool:
    """Whether each quote begins a cell, ends one, or is one of a doubled pair inside one."""
    if len(quotes) % 2:
        return False
    is_border = np.zeros(256, bool)
    is_border[[ord(separator), LINE_END, QUOTE]] = True
    before = chars[quotes[::2] - 1]  # before the first character comes the last, a line end
    after = chars[quotes[1::2] + 1]
    return bool(is_border[before].all() and is_border[after].all())


def is_blank(cells: pl.Series) -> pl.Series:
    """Python also takes the control characters from 1C to 1F for spaces."""
    return cells.fill_null("").str.contains(r"^[\s\x1c-\x1f]*$")


def has_blank_row(frame: pl.DataFrame) -> bool:
    for name in frame.columns:
        frame = frame.filter(is_blank(frame[name]))
        if frame.is_empty():
            return False
    return True


def as_floats(j: int, mark: str | None, has_spaces: bool) -> pl.Expr:
    """Null for a cell that is not plain, in the sense of `records.plain_numbers`."""
    cells = pl.col(str(j))
    if has_spaces:
        cells = cells.str.strip_chars(" ")
    if mark != ".":
        cells = cells.str.replace(".", "?", literal=True)
    if mark == ",":
        cells = cells.str.replace(",", ".", literal=True)
    return cells.cast(pl.Float64, strict=False)


def as_numbers(values: NDArray[np.float64], cells: pl.Series) -> Numbers:
    is_plain = np.isfinite(values)
    if is_plain.all():
        return Numbers(values, {})
    rows = np.flatnonzero(~is_plain)
    odd: dict[Cell, list[int]] = {}
    for row, cell in zip(rows.tolist(), cells.gather(rows).fill_null("").to_list()):
        odd.setdefault(cell.strip(), []).append(row)
    values[rows] = np.nan  # in place of any infinity
    return Numbers(values, odd)


def as_coded(cells: pl.Series) -> Coded:
    cells = cells.fill_null("")
    different = cells.unique(maintain_order=True)
    codes = cells.cast(pl.Enum(different)).to_physical().to_numpy().astype(np.int32)
    return recoded([cell.strip() for cell in different.to_list()], codes)
