"""NumPy's parser for chunks that hold nothing unusual. It decides nothing and reports nothing."""

from __future__ import annotations

import warnings
from array import array
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from .table import Table

SWAP_MARKS = str.maketrans(".,", ",.")


def convert(
    table: Table, lines: list[str], numeric: list[int], text: list[int], required: int
) -> tuple[array[float], list[list[str]]] | None:
    """The numbers and texts that `Table.parse` would give, or None if it must look for itself."""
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
    values = np.array([cells[str(j)] for j in numeric]).T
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
    return array("d", values.tobytes()), texts
