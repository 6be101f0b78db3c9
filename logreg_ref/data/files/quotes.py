"""A stray quote makes one cell of all the rows up to the next one. Tell that from a real cell."""

from __future__ import annotations

import csv
import re

from ..gaps import USUAL_WORDS
from ..numbers import readings
from .layout import Layout, reader


def swallows_rows(lines: list[str], layout: Layout) -> bool:
    """`lines` are those of one record, with a quoted cell that runs over more than one."""
    tight = lines if layout.separator == " " else [re.sub(r'" +', '"', line) for line in lines]
    try:
        record = next(reader(tight, layout.separator, strict=True))
    except csv.Error:  # the closing quote is in the middle of a cell, as in: a 15" screen
        return True
    if not any(layout.separator in cell and "\n" in cell for cell in record):
        return False
    unquoted = (line.replace('"', "'") for line in lines if line.strip())
    rows = list(reader(unquoted, layout.separator))
    return all(len(row) == len(record) for row in rows) and are_data(rows, record, layout)


def are_data(rows: list[list[str]], record: list[str], layout: Layout) -> bool:
    """Lines of prose may have the right number of commas by chance, but not the right cells."""
    is_familiar = False
    for j, own in enumerate(record):
        if "\n" in own:
            continue
        cells = [row[j].strip() for row in rows]
        if readings(own.strip()):
            if not all(readings(cell) or cell in ("", *USUAL_WORDS) for cell in cells):
                return False
            is_familiar = True
        elif {own.strip(), *layout.column(j)}.issuperset(cells):
            is_familiar = True
    return is_familiar
