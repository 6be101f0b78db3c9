"""A block of delimited text as a batch, by the standard library. Its errors are worded here."""

from __future__ import annotations

import csv
import io
import math
import re
from array import array
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ...reference import InputError
from ..strays import TOTAL
from ..table import Batch, Cell, Numbers, coded, recoded
from .layout import SPACES, Layout, reader
from .quotes import swallows_rows
from .text import Block, Text

SWAP_MARKS = str.maketrans(".,", ",.")


class Records(NamedTuple):
    rows: list[list[str]]
    lines: list[int]  # on which they begin
    blank: int  # rows with nothing in any cell, which are not among `rows`
    broken: list[int]

    def batch(self, marks: Mapping[int, str | None], text: Sequence[int]) -> Batch:
        """`marks` has the decimal mark of each numeric column."""
        numbers = {j: plain_numbers(self.column(j), mark) for j, mark in marks.items()}
        texts = {}
        for j in text:
            cells, codes = coded(self.column(j))
            texts[j] = recoded([str(cell).strip() for cell in cells], codes)
        return Batch(self.lines, numbers, texts, broken=self.broken)

    def column(self, j: int) -> list[str]:
        return [row[j] for row in self.rows]


def read_records(
    block: Block, text: Text, layout: Layout, keeps_blank: bool = False, keeps_broken: bool = False
) -> Records:
    """A quoted cell may run on past the block, and its lines are then taken from `text`."""
    lines = io.StringIO(block.text).readlines()
    in_block = len(lines)
    done = 0  # lines before the record in hand

    def fault(complaint: str) -> InputError:
        return InputError(f"{text.name}, line {block.first_line + done}{complaint}")

    def feed() -> Iterator[str]:
        yield from lines[:in_block]
        while line := text.read_line():
            lines.append(line)
            yield line
        raise fault(": a quote is opened and never closed")

    source = reader(feed(), layout.separator)
    width, padding = len(layout.names), layout.padding()
    rows: list[list[str]] = []
    places, broken, blank = [], [], 0
    while (done := source.line_num) < in_block:
        try:
            row = next(source)
        except csv.Error as error:
            raise fault(f" is not CSV: {error}") from None
        if source.line_num > done + 1 and swallows_rows(lines[done : source.line_num], layout):
            end = block.first_line + source.line_num - 1
            raise fault(
                f": a quote is opened here that takes in the rows up to line {end}. "
                'A cell that holds a quote must be in quotes, with its own doubled: "15"" screen"'
            )
        if not "".join(row).strip():
            is_a_row = len(row) > 1 or width == 1  # otherwise it is only an empty line
            if not (is_a_row and keeps_blank):
                blank += is_a_row
                continue
            row = [""] * width
        if len(row) != width or padding:
            if not fits(row, layout.names, padding):
                if not keeps_broken:
                    raise fault(wrong_width(row, layout))
                broken.append(len(rows))
            row = (row + [""] * width)[:width]
        rows.append(row)
        places.append(block.first_line + done)
    return Records(rows, places, blank, broken)


def fits(row: list[str], names: list[str], padding: list[int]) -> bool:
    """Whether the row differs from the header only by empty cells that have no name."""
    unnamed = [*row[len(names) :], *(row[j] for j in padding if j < len(row))]
    return not "".join(unnamed).strip() and not any(names[len(row) :])


def wrong_width(row: list[str], layout: Layout) -> str:
    cells = "one cell" if len(row) == 1 else f"{len(row)} cells"
    expected = sum(map(bool, layout.names))
    if re.match(TOTAL, row[0]):
        cause = "It looks like a row of totals: delete it"
    elif len(row) < len(layout.names):
        cause = "Every row needs a cell for each column"
    else:
        holds = "a space" if layout.separator == SPACES else repr(layout.separator)
        cause = f"A cell that holds {holds} needs quotes"
    return f" has {cells}, but the table has {expected} columns. {cause}"


def plain_numbers(cells: list[str], mark: str | None) -> Numbers:
    """A cell is plain if it has only a sign, digits, the known mark and an exponent."""
    everything = "".join(cells)
    spelled = cells
    if mark == ",":
        spelled = [cell.translate(SWAP_MARKS) for cell in cells]
    elif mark is None and "." in everything:
        spelled = [cell.replace(".", ",") for cell in cells]
    try:
        values = array("d", map(float, spelled))
        if "_" not in everything and math.isfinite(sum(values)):
            return Numbers(values, {})
    except ValueError:
        pass
    values = array("d", map(plain_number, spelled))
    odd: dict[Cell, list[int]] = {}
    for row, value in enumerate(values):
        if math.isnan(value):
            odd.setdefault(cells[row].strip(), []).append(row)
    return Numbers(values, odd)


def plain_number(cell: str) -> float:
    """NaN for a cell that is not plain. Python alone reads 1_0 as ten."""
    try:
        value = float(cell)
    except ValueError:
        return math.nan
    return value if math.isfinite(value) and "_" not in cell else math.nan
