"""Open a file, a gzipped file or standard input, as the kind of data that it holds."""

from __future__ import annotations

import codecs
import contextlib
import gzip
import io
import os
import sys
from collections.abc import Collection, Iterator
from typing import BinaryIO

from ... import backends
from ...reference import InputError
from ..encoding import data_columns
from ..gaps import Gaps
from ..schema import Schema, Source
from ..table import Table
from . import libsvm
from .delimited import Delimited
from .layout import Hints
from .reading import Reading
from .text import Text

GZIP, PARQUET = b"\x1f\x8b", b"PAR1\x15"  # how such files begin


@contextlib.contextmanager
def open_data(
    path: str, reading: Reading, schema: Schema, wanted: Collection[str] = ()
) -> Iterator[Table | Text]:
    """A table, or the text of a LIBSVM file. `wanted` are names besides those in the schema."""
    check_encoding(reading.encoding)
    name = "standard input" if path == "-" else path
    if path == "-" and sys.stdin is None:
        raise InputError("standard input is closed")
    with open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-") as file:
        start = file.peek(len(PARQUET))
        if reading.format == "parquet" or start.startswith(PARQUET):
            yield open_parquet(name, file, reading)
            return
        with io.TextIOWrapper(unzipped(file, start), reading.encoding) as stream:
            text = Text(name, stream, os.fstat(file.fileno()).st_size)
            # A file of nothing but labels is LIBSVM if the model's was, and no table is asked for.
            is_expected = schema.source.index_base is not None and reading.header is None
            if reading.format == "libsvm" or (
                reading.format is None and libsvm.is_libsvm(text, is_expected)
            ):
                yield text
            else:
                yield Delimited(text, reading, hints(reading, schema, wanted), schema.source)


def check_encoding(encoding: str) -> None:
    try:
        codecs.lookup(encoding).name.encode(encoding)
    except LookupError:
        raise InputError(f"--encoding {encoding} is not a known text encoding") from None


def unzipped(file: io.BufferedReader, start: bytes) -> io.BufferedReader | gzip.GzipFile:
    return gzip.GzipFile(fileobj=file) if start.startswith(GZIP) else file


def open_parquet(name: str, file: BinaryIO, reading: Reading) -> Table:
    backends.require("files", f"{name} is Parquet, which needs")
    from .parquet import Parquet

    return Parquet(name, file, reading)


def hints(reading: Reading, schema: Schema, wanted: Collection[str]) -> Hints:
    columns = schema.columns or ()
    names = [column.name for column in columns if schema.has_names]
    levels = {level for c in columns for level in (*(c.levels or ()), c.baseline) if level}
    gaps = Gaps(Source(missing=reading.missing), is_text=True)
    return Hints(reading.header, [*wanted, *names], gaps, levels)


def gaps_in(table: Table, reading: Reading, schema: Schema) -> Gaps:
    decimal = reading.decimal or schema.source.decimal
    if isinstance(table, Delimited):
        decimal = table.marks.mark or decimal
    return Gaps(schema.source._replace(missing=reading.missing, decimal=decimal), table.is_text)


def offered_columns(table: Table, reading: Reading, others: Collection[int] = ()) -> list[int]:
    """The columns that --columns and --drop leave, apart from `others`."""
    left_out = {*table.index.find_all(reading.drop), *others}
    chosen = table.index.find_all(reading.columns) or data_columns(table)
    return [j for j in dict.fromkeys(chosen) if j not in left_out]
