"""CSV and its relatives, as a table."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ... import backends
from .. import vectors
from ..schema import Source
from ..table import Batch, Cell, Numbers, Table
from .layout import SPACES, Hints, find_layout
from .marks import Marks
from .reading import Reading
from .records import read_records
from .text import Block, Text

QUICK_FROM = 2 << 20  # characters: from here on, Polars repays its import and NumPy's
QUICK_WIDTH = 2000  # wider blocks have so few rows that Polars' cost for each column outweighs


class Delimited(Table):
    """`earlier` tells of a model's training file."""

    is_file = True
    is_text = True

    def __init__(self, text: Text, reading: Reading, hints: Hints, earlier: Source) -> None:
        self.text = text
        self.keeps_broken = reading.blank
        self.progress = reading.progress
        self.layout = find_layout(text, hints)
        super().__init__(text.name, self.layout.names)
        self.has_names = reading.header is not False
        separator = self.layout.separator if len(self.names) > 1 else None
        self.marks = Marks(reading.decimal, separator, earlier)
        self.is_quick = (
            len(text.first_block) >= QUICK_FROM
            and 1 < len(self.names) <= QUICK_WIDTH
            and self.layout.separator != SPACES
            and self.layout.separator.isascii()
            and reading.backend != "reference"
            and backends.extra_installed("files")
        )

    def preview(self, j: int) -> list[str]:
        return self.layout.column(j)

    def least_rows(self) -> int:
        return self.text.least_lines()

    def batches(self, numeric: Sequence[int], text: Sequence[int]) -> Iterator[Batch]:
        self.marks.observe({j: self.preview(j) for j in numeric})
        for block in self.text.blocks(self.layout.skip):
            batch = self.read(block, numeric, text)
            self.marks.observe({j: column.odd for j, column in batch.numbers.items()})
            for j, column in batch.numbers.items():
                self.spell_out(j, column)
            self.progress(f"reading line {self.text.lines_read:,}")
            if len(batch.places):
                yield batch

    def read(self, block: Block, numeric: Sequence[int], text: Sequence[int]) -> Batch:
        marks = {j: self.marks.of(j) for j in numeric}
        if self.is_quick:
            from .quick import read_batch

            if batch := read_batch(block, self.layout, marks, text):
                return batch
        records = read_records(
            block, self.text, self.layout, self.keeps_blank_rows, self.keeps_broken
        )
        self.blank_rows += records.blank
        return records.batch(marks, text)

    def spell_out(self, j: int, column: Numbers) -> None:
        """Fill in the odd cells that are numbers after all, such as 1,234.5."""
        cells: list[Cell] = list(column.odd)
        for cell in cells:
            meaning = self.marks.read(j, str(cell))
            if isinstance(meaning, float):
                vectors.fill(column.values, column.odd.pop(cell), meaning)
            elif meaning is not None:
                column.odd[meaning] = column.odd.pop(cell)
