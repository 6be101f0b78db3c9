"""From a table's first lines: its separator, its header and its column names."""

from __future__ import annotations

import csv
import itertools
import re
from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

from ..columns import folded
from ..reference import InputError
from .numbers import readings
from .text import MAX_LINE, Lines

DELIMITERS = "\t;,|"  # a tie goes to the first, since commas also occur inside numbers
SAMPLE = 200
ROW_NAMES = r"|Unnamed: 0|rownames|row\.names|\.\.\.1"  # as pandas, R and readr head them


class Record(NamedTuple):
    end: int  # the line on which it ends
    cells: list[str]


class Layout(NamedTuple):
    delimiter: str
    names: list[str]  # empty for row names and padding
    skip: int  # lines before the data
    sample: list[list[str]]


def reader(lines: Iterable[str], delimiter: str) -> Any:
    csv.field_size_limit(MAX_LINE)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def records(lines: list[str], delimiter: str) -> list[Record]:
    """The first few that are not blank."""
    rows = reader(lines, delimiter)
    stripped = (Record(rows.line_num, [cell.strip() for cell in row]) for row in rows)
    try:
        return list(itertools.islice((r for r in stripped if any(r.cells)), SAMPLE))
    except csv.Error as error:
        raise InputError(f"line {rows.line_num} is not CSV: {error}") from None


def usual_width(rows: list[Record]) -> int:
    counts = Counter(len(row.cells) for row in rows)
    return max(counts, key=lambda width: (counts[width], width))


def find_layout(lines: Lines, wanted: list[str]) -> Layout:
    """`wanted` are names that the header should hold, which helps to find it."""
    keys = set(map(folded, filter(None, wanted))) if lines.reading.header else set()

    def heading(rows: list[Record]) -> int | None:
        """The first row with most of the wanted names; a title may mention one too."""
        scores = [(len(keys & set(map(folded, row.cells))), filled(row) > 1) for row in rows]
        best = max(scores, default=(0, False))
        return scores.index(best) if best[0] else None

    def merit(rows: list[Record]) -> tuple[bool, float]:
        at = heading(rows)
        body = rows[at or 0 :]
        width = usual_width(body[1:] or body) if body else 0
        even = sum(len(row.cells) == width for row in body) / (len(body) or 1)
        return at is not None, even if width > 1 else 0

    options = {delimiter: records(lines.head, delimiter) for delimiter in DELIMITERS}
    delimiter = max(options, key=lambda delimiter: merit(options[delimiter]))
    rows = options[delimiter]
    if not rows:
        raise InputError(f"{lines.name} is empty")
    at = heading(rows)
    if at is not None and len(rows[at].cells) == 1:  # one column: any comma is part of a number
        delimiter, rows = ";", options[";"]
        at = heading(rows)
    if at is None:
        full = usual_width([Record(0, [cell for cell in row.cells if cell]) for row in rows])
        at = next(i for i, row in enumerate(rows) if filled(row) > min(full, 3) / 2)
    if not lines.reading.header:
        sample = [row.cells for row in rows]
        used = [any(column) for column in itertools.zip_longest(*sample)][: usual_width(rows)]
        return Layout(delimiter, [str(j + 1) * use for j, use in enumerate(used)], 0, sample)

    (skip, names), sample = rows[at], [row.cells for row in rows[at + 1 :]]
    if looks_like_data(names, sample) and not (keys and keys <= set(names) and len(keys) > 1):
        raise InputError(
            f"{lines.name}, line {skip} looks like data, not column names. "
            "Use --no-header, which names the columns 1, 2, 3 and so on"
        )
    if has_row_names(names, sample):
        names = ["", *names]
    return Layout(delimiter, named(names, sample, keys, lines.name), skip, sample)


def filled(row: Record) -> int:
    return sum(map(bool, row.cells))


def looks_like_data(names: list[str], sample: list[list[str]]) -> bool:
    if len(names) > 1 and [name for name in names if name] == [
        str(j) for j in range(sum(map(bool, names)))
    ]:  # pandas numbers unnamed columns from 0, but data can begin 0, 1 too
        return bool(sample) and len(names) == 2
    columns = list(itertools.zip_longest(*sample, fillvalue="")) or [()] * len(names)
    pairs = [(name, column) for name, column in zip(names, columns) if name]
    if all(readings(name) or name in column for name, column in pairs):
        return True
    # Numbers over every numeric column could be years, but not if they have fractions.
    over_numbers = [name for name, column in pairs if column and readings(column[0])]
    return all(map(readings, over_numbers)) and any(not n.isdigit() for n in over_numbers)


def has_row_names(names: list[str], sample: list[list[str]]) -> bool:
    """R's write.table heads every column but its first, which counts up or holds unique names."""
    longer = all(len(row) == len(names) + 1 for row in sample) and any(row[-1] for row in sample)
    first = [row[0] for row in sample]
    if all(cell.isdecimal() and len(cell) < 20 for cell in first):
        return longer and all(int(a) < int(b) for a, b in zip(first, first[1:]))
    return longer and len(set(first)) == len(first) and not any(map(readings, first))


def named(names: list[str], sample: list[list[str]], keys: set[str], file: str) -> list[str]:
    """Names for the columns that hold data."""
    names = list(names)
    used = [any(column) for column in itertools.zip_longest(*sample)] + [False] * len(names)
    first = next((j for j, name in enumerate(names) if name or used[j]), 0)
    for j in range(first, len(names)):  # a frame that was saved twice has two such columns
        if not re.fullmatch(ROW_NAMES, names[j]) or folded(names[j]) in keys:
            break
        if j > first and not names[j]:
            break
        names[j], used[j] = "", False
    for j, name in enumerate(names):
        if not name and used[j]:
            raise InputError(f"{file}: column {j + 1} holds data but has no name in the header")
    return names
