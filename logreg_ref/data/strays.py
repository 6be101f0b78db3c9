"""Rows of units and of totals, which spreadsheets keep among their data.

These tests only explain a row that is at fault already, so they need not be certain.
"""

from __future__ import annotations

import math
import re

from .table import Batch, Numbers

TOTAL = r"(?i)\W*(grand |sub-?)?(totals?|sum|mean|average)\b"
FEWEST_ADDED = 3  # with fewer, a row could equal the sum of the others by chance
ROUNDING = 1e-3  # a total is often shown with fewer digits than the cells that it adds


def is_units_row(batch: Batch) -> bool:
    """Whether the first row has words, and no number, over the numeric columns."""
    columns = batch.numbers.values()
    cells = [cell for c in columns for cell, rows in c.odd.items() if rows == [0]]
    has_words = any(isinstance(cell, str) and cell for cell in cells)
    return has_words and all(math.isnan(column.values[0]) for column in columns)


def is_totals_row(batch: Batch) -> bool:
    """Whether the last row says so, or adds up the others."""
    last = len(batch.places) - 1
    cells = [column.at(last) for column in batch.texts.values()]
    for column in batch.numbers.values():
        cells += [cell for cell, rows in column.odd.items() if rows[-1] == last]
    if any(isinstance(cell, str) and re.match(TOTAL, cell) for cell in cells):
        return True
    filled = [column for column in batch.numbers.values() if not math.isnan(column.values[last])]
    return last >= FEWEST_ADDED and bool(filled) and all(map(ends_in_its_sum, filled))


def ends_in_its_sum(column: Numbers) -> bool:
    *above, total = (float(value) for value in column.values if not math.isnan(value))
    return total != 0 and math.isclose(sum(above), total, rel_tol=ROUNDING)
