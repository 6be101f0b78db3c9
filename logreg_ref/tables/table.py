"""A table's rows, a chunk at a time. Every rule about cells is here."""

from __future__ import annotations

import csv
import itertools
import math
from array import array
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..columns import find, find_all
from ..reference import InputError
from . import numbers
from .layout import find_layout, reader
from .text import Lines

BULK_BYTES = 3 << 20  # from here on, the quick way repays NumPy's import


class Chunk(NamedTuple):
    lines: Sequence[int]
    numbers: array[float]  # row by row
    texts: list[list[str]]  # column by column


class Table:
    def __init__(self, lines: Lines, wanted: list[str]) -> None:
        self.lines, self.name, self.reading = lines, lines.name, lines.reading
        self.delimiter, self.names, self.skip, self.sample = find_layout(lines, wanted)
        self.missing = {"", *(word.casefold() for word in self.reading.missing)}
        self.mark = self.reading.decimal
        self.dropped = 0

    def find(self, name: str) -> int:
        return find(name, self.names, self.name)

    def find_all(self, names: Sequence[str]) -> list[int]:
        return find_all(list(names), self.names, self.name)

    def chosen(self, *others: str | None) -> list[int]:
        """The columns that --columns and --drop leave, apart from those named in `others`."""
        reading = self.reading
        out = set(self.find_all([*reading.drop, *filter(None, others)]))
        rest = [name for j, name in enumerate(self.names) if name and j not in out]
        kept = self.find_all(reading.columns or rest)
        return [j for j in dict.fromkeys(kept) if j not in out]

    def cells(self, j: int) -> list[str]:
        """Column j in the first rows."""
        return [row[j] for row in self.sample if j < len(row)]

    def is_numeric(self, j: int) -> bool:
        """One number is enough: a word beside it is then an error, and never a category."""
        present = [cell for cell in self.cells(j) if cell.casefold() not in self.missing]
        return not present or any(map(numbers.readings, present))

    def chunks(
        self, numeric: list[int], text: list[int], carried: Sequence[int] = (), bulk: bool = False
    ) -> Iterator[Chunk]:
        """The cells of these columns. `carried` ones come after `text`, and may be missing."""
        self.mark = self.mark or numbers.decimal_mark(c for j in numeric for c in self.cells(j))
        # Whether whatever Python reads as a number means just that here.
        self.plain = self.mark == "." or (self.mark is None and self.delimiter != ";")
        if any(map(numbers.readings, self.missing)):  # such as -999
            self.plain = bulk = False
        self.padding = [j for j, n in enumerate(self.names) if not n and not any(self.cells(j))]
        source, done = self.lines.chunks(), 0
        for lines in source:
            if not done:
                lines, done = lines[self.skip :], self.skip
            cells = None
            if bulk and lines and max(self.lines.size, done * len(lines[0])) > BULK_BYTES:
                from .bulk import convert

                cells = convert(self, lines, numeric, [*text, *carried], len(text))
            if cells:
                chunk = Chunk(range(done + 1, done + 1 + len(lines)), *cells)
                done += len(lines)
            else:
                chunk, done = self.parse(lines, source, done, numeric, text, carried)
            self.reading.progress(f"reading line {done:,}")
            if chunk.lines:
                yield chunk

    def parse(
        self,
        lines: list[str],
        source: Iterator[list[str]],
        done: int,
        numeric: list[int],
        text: list[int],
        carried: Sequence[int],
    ) -> tuple[Chunk, int]:
        """The chunk in `lines`, and the last line read. A quoted cell may run on into `source`."""
        available = len(lines)

        def more() -> Iterator[str]:
            nonlocal available
            for lines in source:
                available += len(lines)
                yield from lines
            raise InputError(f"{self.name}, line {line}: a quote is opened and never closed")

        rows = reader(itertools.chain(lines, more()), self.delimiter)
        places: list[int] = []
        chunk = Chunk(places, array("d"), [[] for _ in [*text, *carried]])
        while rows.line_num < available:
            line = done + rows.line_num + 1
            try:
                row = [cell.strip() for cell in next(rows)]
            except csv.Error as error:
                raise InputError(f"{self.name}, line {line} is not CSV: {error}") from None
            if not any(row):
                continue
            if len(row) != len(self.names) or self.padding:
                row = self.fitted(row, line)
            values = self.convert(row, numeric, line)
            if values is None or any(self.is_missing(row, j, line) for j in text):
                self.dropped += 1
                continue
            places.append(line)
            chunk.numbers.extend(values)
            for cells, j in zip(chunk.texts, [*text, *carried]):
                cells.append(row[j])
        return chunk, done + available

    def fitted(self, row: list[str], line: int) -> list[str]:
        """The row at the header's width, if it differs only by empty cells without a name."""
        width = len(self.names)
        unnamed = [*row[width:], *(row[j] for j in self.padding if j < len(row))]
        if any(unnamed) or any(self.names[len(row) :]):
            found, expected = len(row), sum(map(bool, self.names))
            raise InputError(
                f"{self.name}, line {line} has {found} cells, which do not match the {expected} "
                f"columns. A cell that holds {self.delimiter!r} needs quotes"
            )
        return (row + [""] * width)[:width]

    def convert(self, row: list[str], numeric: list[int], line: int) -> list[float] | None:
        """The row's numbers, or None if it is to be dropped."""
        cells = [row[j] for j in numeric]
        if self.plain and "_" not in "".join(cells):
            try:
                values = list(map(float, cells))
                if math.isfinite(sum(values)):
                    return values
            except ValueError:
                pass
        if any(self.is_missing(row, j, line) for j in numeric):
            return None
        return [self.number(row[j], j, line) for j in numeric]

    def is_missing(self, row: list[str], j: int, line: int) -> bool:
        missing = row[j].casefold() in self.missing
        if missing and not self.reading.drop_missing:
            shown = f" ({row[j]})" if row[j] else ""
            fix = "Fill it in, or leave out incomplete rows with --drop-missing"
            raise self.fault(j, line, f"the value is missing{shown}. {fix}")
        return missing

    def number(self, cell: str, j: int, line: int) -> float:
        mark = self.mark or ("." if self.delimiter != ";" and "," not in cell else None)
        possible = numbers.readings(cell)
        value = numbers.parse(cell, mark) if mark else min(possible) if len(possible) == 1 else None
        if value is not None:
            return value
        if possible:
            why = f"does not fit the decimal mark {mark!r}" if mark else "can be read in two ways"
            raise self.fault(j, line, f"{cell!r} {why}. Use one mark, and name it with --decimal")
        fix = "Correct it, list it in --missing, or use --drop or --categorical on the column"
        raise self.fault(j, line, f"{cell!r:.60} is not a finite number. {fix}")

    def fault(self, j: int, line: int, complaint: str) -> InputError:
        return InputError(f"{self.name}, line {line}, column {self.names[j]!r}: {complaint}")
