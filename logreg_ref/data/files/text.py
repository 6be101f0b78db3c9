"""A stream of text, as blocks of whole lines."""

from __future__ import annotations

import io
import itertools
from collections.abc import Iterator
from typing import Callable, NamedTuple, TextIO

from ...reference import InputError

BLOCK = 1 << 22  # characters read at once: enough for Polars to share among threads
MAX_LINE = 1 << 26
HEAD_LINES = 10_000  # room for a preview, after any titles and blank lines


class Block(NamedTuple):
    text: str
    first_line: int  # counted from 1


class Text:
    """`head` holds the first lines, to be looked at before the blocks are read."""

    def __init__(self, name: str, stream: TextIO, size: int) -> None:
        self.name = name
        self.stream = stream
        self.size = size  # in bytes; 0 if unknown
        self.lines_read = 0
        self.first_block = self.read_block().text.removeprefix("\ufeff")
        if not self.first_block:
            raise InputError(f"{name} is empty")
        self.head = list(itertools.islice(io.StringIO(self.first_block), HEAD_LINES))
        if any("\0" in line for line in self.head[:5]):
            raise self.undecodable(", as it holds a NUL character")

    def blocks(self, skip: int = 0) -> Iterator[Block]:
        """Everything after the first `skip` lines of the head."""
        start = sum(map(len, self.head[:skip]))
        if rest := self.first_block[start:]:
            yield Block(rest, skip + 1)
        while (block := self.read_block()).text:
            yield block

    def read_block(self) -> Block:
        first_line = self.lines_read + 1
        text = self.guarded(self.stream.read, BLOCK)
        self.lines_read += text.count("\n")
        return Block(text + self.read_line(), first_line)

    def read_line(self) -> str:
        """The next line after the last block; nothing at the end of the file."""
        line = self.guarded(self.stream.readline, MAX_LINE)
        if len(line) == MAX_LINE:
            raise InputError(f"{self.name} has a line of over {MAX_LINE} characters, the limit")
        self.lines_read += line.endswith("\n")
        return line

    def guarded(self, read: Callable[[int], str], size: int) -> str:
        try:
            return read(size)
        except UnicodeError:
            raise self.undecodable() from None
        except MemoryError:
            raise
        except Exception as error:  # gzip has three kinds of its own
            raise InputError(f"{self.name} cannot be read to its end: {error}") from None

    def undecodable(self, why: str = "") -> InputError:
        return InputError(
            f"{self.name} is not {self.stream.encoding} text{why}. Name its encoding, such as "
            "--encoding cp1252 for Excel's CSV or --encoding utf-16 for its Unicode text. "
            "A workbook must be saved as CSV first"
        )

    def least_lines(self) -> int:
        """Judging by the head, and with a margin, the file has at least this many."""
        head_size = len("".join(self.head).encode(self.stream.encoding, "replace"))
        return self.size * len(self.head) // head_size * 3 // 4
