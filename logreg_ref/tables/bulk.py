"""A quick way through chunks that hold nothing unusual. It decides nothing and reports nothing.

With its text blanked and a line end for each separator, a table is a Matrix Market file. SciPy
reads those exactly, and five times as fast as `numpy.loadtxt` reads a table.
"""

from __future__ import annotations

import io
from array import array
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.io import mmread

if TYPE_CHECKING:
    from .table import Table

END = ord("\n")
# What may come next in a number, digits aside: straight away, and after digits. ± is an exponent's.
NEXT = {
    "\n": ("\n-.", "\n.e"),
    "-": (".", "\n.e"),
    ".": ("\ne", "\ne"),
    "e": ("±", "\n"),
    "±": ("", "\n"),
}
ORDER = "?\n-.e±??"  # eight kinds of character, so that two and a flag fit in a byte
KINDS = bytes(max(ORDER.find({"E": "e", "+": "±"}.get(c, c)), 0) for c in map(chr, range(128)))
KINDS = KINDS.ljust(256, b"\0")
ALLOWED = bytes(
    b in NEXT.get(a, ("", ""))[digits] for digits in (0, 1) for a in ORDER for b in ORDER
)
ALLOWED = ALLOWED.ljust(256, b"\0")


def convert(
    table: Table, lines: list[str], numeric: list[int], text: list[int], required: int
) -> tuple[array[float], list[list[str]]] | None:
    """The numbers and texts that `Table.parse` would give, or None if it must look for itself."""
    N, width, separator = len(lines), len(table.names), table.delimiter.encode()
    data = unquoted(("\n" + "".join(lines).removesuffix("\n") + "\n").encode(), separator)
    chars = np.frombuffer(bytearray(data), np.uint8)
    edges = np.flatnonzero((chars == END) | (chars == separator[0]))
    if len(edges) != N * width + 1 or (chars[edges[::width]] != END).any() or not numeric:
        return None
    chars[edges] = END
    texts = {}
    for j in set(range(width)) - set(numeric) | set(text):
        starts, stops = edges[j:-1:width] + 1, edges[j + 1 :: width]
        if j in text:
            cells = [data[a:b] for a, b in zip(starts.tolist(), stops.tolist())]
            tidy = {cell: cell.decode().strip() for cell in set(cells)}
            if j in text[:required] and not table.missing.isdisjoint(
                map(str.casefold, tidy.values())
            ):
                return None
            texts[j] = list(map(tidy.__getitem__, cells))
        if j in table.padding and (stops > starts).any():
            return None
        if j not in numeric:
            sizes = stops - starts
            chars[np.repeat(stops - sizes.cumsum(), sizes) + np.arange(sizes.sum())] = END
    if not table.plain and (chars == ord(".")).any():
        return None
    if table.mark == ",":
        chars[chars == ord(",")] = ord(".")
    values = to_numbers(chars, N, len(numeric))
    if values is None:
        return None
    if numeric != sorted(numeric):
        values = values[:, np.searchsorted(sorted(numeric), numeric)]
    return array("d", values.tobytes()), [texts[j] for j in text]


def unquoted(data: bytes, separator: bytes) -> bytes:
    """Without quotes, or a space after each separator. Nothing if the quotes are needed."""
    if b" " in data:
        data = data.replace(separator + b" ", separator)
    if b'"' not in data:
        return data
    parts = data.split(b'"')
    inside, opened = b"".join(parts[1::2]), data.count(separator + b'"') + data.count(b'\n"')
    needed = len(parts) != 2 * opened + 1 or separator in inside or b"\n" in inside
    return b"" if needed else b"".join(parts)


def to_numbers(chars: Any, N: int, K: int) -> Any:
    """N rows of K numbers. SciPy overlooks whatever trails a number, so spellings are checked."""
    marks = np.flatnonzero(chars - np.uint8(ord("0")) > 9)
    kinds = np.frombuffer(bytearray(chars[marks]).translate(KINDS), np.uint8)
    kinds[1:][(kinds[1:] == KINDS[ord("-")]) & (kinds[:-1] == KINDS[ord("e")])] = KINDS[ord("+")]
    moves = (np.diff(marks) > 1) * np.uint8(64) + kinds[:-1] * np.uint8(8) + kinds[1:]
    if 0 in moves.tobytes().translate(ALLOWED):
        return None
    header = b"%%%%MatrixMarket matrix array real general\n%d 1" % (N * K)
    try:
        values = mmread(io.BytesIO(header + chars.tobytes()))
    except ValueError:  # such as too few, if a cell is empty
        return None
    return values.reshape(N, K) if np.isfinite(values).all() else None
