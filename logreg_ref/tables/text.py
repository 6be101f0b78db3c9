"""A file, a gzipped file or standard input, as lines of text."""

from __future__ import annotations

import codecs
import contextlib
import io
import os
import sys
from collections.abc import Iterator
from typing import Any, Callable, NamedTuple

from ..reference import InputError

CHUNK = 1 << 20  # characters read at once
MAX_LINE = 1 << 26
MISSING = ("NA", "N/A", "NaN", "NULL", "?", "#N/A", "<NA>", "\\N")


class Reading(NamedTuple):
    """The user's choices about a file. The command line has an option for each."""

    format: str | None = None
    encoding: str = "utf-8"
    header: bool = True
    decimal: str | None = None
    missing: tuple[str, ...] = MISSING
    drop_missing: bool = False
    target: str | None = None
    weight: str | None = None
    columns: tuple[str, ...] = ()
    drop: tuple[str, ...] = ()
    categorical: tuple[str, ...] = ()
    positive: str | None = None
    index_base: int | None = None
    width: int | None = None
    backend: str = "auto"
    progress: Callable[[str], object] = len  # any function of the message: by default, no display


class Lines:
    """Lines in chunks, the first of which can be looked at beforehand in `head`."""

    def __init__(self, name: str, stream: Any, size: int, reading: Reading) -> None:
        self.name, self.stream, self.reading = name, stream, reading
        self.size = size  # in bytes; 0 if unknown
        self.head = self.read()
        if not self.head:
            raise InputError(f"{name} is empty")
        self.head[0] = self.head[0].removeprefix("\ufeff")
        if any("\0" in line for line in self.head[:5]):
            raise self.undecodable()

    def read(self) -> list[str]:
        try:
            text: str = self.stream.read(CHUNK)
            rest: str = self.stream.readline(MAX_LINE)
        except UnicodeError:
            raise self.undecodable() from None
        except Exception as error:  # gzip has three kinds of its own
            raise InputError(f"{self.name} cannot be read to its end: {error}") from None
        if len(rest) == MAX_LINE:
            raise InputError(f"{self.name} has a line of over {MAX_LINE} characters, the limit")
        return io.StringIO(text + rest).readlines()

    def undecodable(self) -> InputError:
        return InputError(
            f"{self.name} is not {self.reading.encoding} text. Name its encoding, such as "
            "--encoding cp1252 for Excel's CSV or --encoding utf-16 for its Unicode text. "
            "A workbook must be saved as CSV first"
        )

    def chunks(self) -> Iterator[list[str]]:
        yield self.head
        yield from iter(self.read, [])


@contextlib.contextmanager
def open_lines(path: str, reading: Reading) -> Iterator[Lines]:
    try:
        codecs.lookup(reading.encoding).name.encode(reading.encoding)
    except LookupError:
        raise InputError(f"--encoding {reading.encoding} is not a known text encoding") from None
    with open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-") as file:
        raw: Any = file
        size = os.fstat(file.fileno()).st_size
        if file.peek(2).startswith(b"\x1f\x8b"):
            import gzip

            raw = gzip.open(file)  # noqa: SIM115  it closes with the wrapper
        with io.TextIOWrapper(raw, reading.encoding) as stream:
            yield Lines("standard input" if path == "-" else path, stream, size, reading)
