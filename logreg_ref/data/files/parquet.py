"""A Parquet file as a table: a frame that Polars reads a slice at a time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import BinaryIO

import polars as pl

from ...reference import InputError
from ..frames import Frame
from ..table import PREVIEW, Batch
from .reading import Reading

SLICE_CELLS = 1 << 24  # 128 MB of numbers


class Parquet(Frame):
    is_file = True

    def __init__(self, name: str, file: BinaryIO, reading: Reading) -> None:
        self.name = name
        self.progress = reading.progress
        # The index of a Parquet file is at its end, so a pipe has to be read whole.
        self.file = pl.scan_parquet(file if file.seekable() else file.read())
        self.size: int = self.collect(self.file.select(pl.len())).item()
        self.head = self.collect(self.file.head(PREVIEW))
        super().__init__(self.head, name)

    def collect(self, query: pl.LazyFrame) -> pl.DataFrame:
        try:
            return query.collect()
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
            reason = str(error).partition("\n")[0]
            raise InputError(f"{self.name} cannot be read as Parquet: {reason}") from None

    def least_rows(self) -> int:
        return self.size

    def batches(self, numeric: Sequence[int], text: Sequence[int]) -> Iterator[Batch]:
        columns = [*map(pl.nth, numeric), *map(self.as_text, text)]
        query = self.file.select(column.alias(str(k)) for k, column in enumerate(columns))
        step = max(SLICE_CELLS // len(columns), 1)
        for start in range(0, self.size, step):
            frame = Frame(self.collect(query.slice(start, step)))
            part = frame.batch(range(len(numeric)), range(len(numeric), len(columns)), start + 1)
            self.progress(f"reading row {start + len(part.places):,}")
            yield part._replace(
                numbers=dict(zip(numeric, part.numbers.values())),
                texts=dict(zip(text, part.texts.values())),
            )

    def as_text(self, j: int) -> pl.Expr:
        """Dates and decimals can be carried along, or declared categorical, as in a text file."""
        dtype = self.head.dtypes[j]
        return pl.nth(j).cast(pl.String) if dtype.is_temporal() or dtype.is_decimal() else pl.nth(j)
