"""NumPy's parser for chunks that hold nothing unusual. It decides nothing and reports nothing."""

from __future__ import annotations

import warnings
from array import array
from typing import Any

import numpy as np
from numpy.lib.recfunctions import structured_to_unstructured

from .table import Chunk, Table

SWAP_MARKS = str.maketrans(".,", ",.")


def convert(
    table: Table, lines: list[str], done: int, numeric: list[int], text: list[int], required: int
) -> Chunk | None:
    """What `Table.parse` would give, or None if it must look for itself."""
    swapped = table.mark == "," and table.delimiter != ","
    if swapped:
        lines = [line.translate(SWAP_MARKS) for line in lines]
    elif not table.plain and any("." in line for line in lines):
        return None
    if set(numeric) & set(text) or lines[-1].count('"') % 2:
        return None
    kinds = dict.fromkeys(range(len(table.names)), "O") | dict.fromkeys(numeric, "f8")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            cells: Any = np.loadtxt(
                lines,
                [(str(j), kind) for j, kind in kinds.items()],
                delimiter=table.delimiter,
                comments=None,
                quotechar='"',
                ndmin=1,
            )
    except (ValueError, Warning):
        return None
    values = np.empty((len(cells), 0))
    if numeric:
        values = structured_to_unstructured(cells[[str(j) for j in numeric]])
    if len(cells) != len(lines) or not np.isfinite(values).all():
        return None
    if any(any(cells[str(j)]) for j in table.padding):
        return None
    texts = []
    for k, j in enumerate(text):
        column = cells[str(j)].tolist()
        tidy = {
            cell: (cell.translate(SWAP_MARKS) if swapped else cell).strip() for cell in set(column)
        }
        if any('"' in c or (k < required and c.casefold() in table.missing) for c in tidy.values()):
            return None
        texts.append(list(map(tidy.__getitem__, column)))
    return Chunk(range(done + 1, done + 1 + len(lines)), array("d", values.tobytes()), texts)
