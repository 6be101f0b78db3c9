"""Constant columns in arrays. `reference/safeguards/constants.py` says why they matter."""

from __future__ import annotations

import numpy as np

from ..arrays import is_sparse, to_dense
from ..passes.rows import Rows, floats


def constant_columns(rows: Rows) -> dict[int, float]:
    """Each column that has the same value in every row, and that value, unless it is zero."""
    counted_row = 0 if rows.c is None else rows.c.argmax()
    first = to_dense(floats(rows.take(np.array([counted_row]))))[0]
    _, distances, _ = rows.sum(lambda block: block.moments(first))
    return {j: float(first[j]) for j in np.flatnonzero((distances == 0) & (first != 0)).tolist()}


def with_zeros(rows: Rows, columns: list[int]) -> Rows:
    """A copy of the rows in which these columns are zero."""
    keep = np.ones(rows.K, bool)
    keep[columns] = False
    X = rows.X.multiply(keep).tocsr() if is_sparse(rows.X) else rows.X * keep
    return type(rows)(X, rows.signs, rows.c, rows.tuning)
