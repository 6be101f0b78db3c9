"""Input checks for arrays. Bad values are found here, and worded by the reference's checks."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..reference import InputError, checks

Array = NDArray[np.float64]
NUMERIC = "biuf"  # dtype kinds: bool, signed, unsigned, float


def is_sparse(X: Any) -> bool:
    return hasattr(X, "tocsr")


def is_dask(X: Any) -> bool:
    return hasattr(X, "to_delayed")


def as_matrix(X: Any, width: int | None = None) -> Any:
    """X as a dense, CSR or Dask matrix of numbers. Cells are checked later, as they are read."""
    if is_sparse(X) or is_dask(X):
        if X.ndim != 2 or X.dtype.kind not in NUMERIC:
            raise InputError(f"X must be a matrix of real numbers, not {X.ndim}-D of {X.dtype}")
        if is_sparse(X):
            X = X.tocsr()
        elif np.isnan(X.shape).any():
            X = X.copy().compute_chunk_sizes()
    else:
        array = as_numbers(X, 2)
        if array is None:
            rows = checks.check_rows(X.tolist() if isinstance(X, np.ndarray) else X, width)
            array = np.array(rows) if rows else np.empty((0, width or 0))
        X = array
    if X.shape[0]:
        checks.check_width(X.shape[1], width)
    return X


def as_numbers(values: Any, ndim: int) -> Any:
    """`values` as a numeric array, with no copy of one; None if it needs a look cell by cell."""
    if hasattr(values, "mask") and np.ma.is_masked(values):
        return None
    try:
        array = np.asarray(values)
    except ValueError:  # ragged
        return None
    return array if array.ndim == ndim and array.dtype.kind in NUMERIC else None


def as_vector(values: Any, name: str, unit: str = "row") -> Any:
    array = as_numbers(values, 1)
    if array is None or (array.dtype.kind == "f" and not np.isfinite(array).all()):
        listed = values.tolist() if isinstance(values, np.ndarray) else values
        return np.array(checks.check_vector(listed, name, unit))
    return array


def as_signs(y: Any, N: int) -> NDArray[np.int8]:
    """1 - 2y, a byte a row. Times the logit, it gives the log-odds of the wrong class."""
    y = as_vector(y, "y")
    checks.check_length(len(y), N, "y")
    if y.dtype != bool and not ((y == 0) | (y == 1)).all():
        checks.check_labels(y.tolist(), N)
    signs: NDArray[np.int8] = y.astype(np.int8)
    signs *= -2
    signs += 1
    return signs


def as_weights(sample_weight: Any, N: int) -> Array | None:
    if sample_weight is None:
        return None
    c: Array = as_vector(sample_weight, "sample_weight").astype(float, copy=False)
    checks.check_length(len(c), N, "sample_weight")
    if c.min() < 0:
        i = int(np.argmax(c < 0))
        checks.check_weight(float(c[i]), i)
    checks.check_total_weight(float(c.sum()))
    return c


def check_cells(X: Any, first_row: int = 0) -> None:
    """Raise for the first cell of a block that is not finite."""
    if is_sparse(X):
        cells = X.tocoo()
        bad = ~np.isfinite(cells.data)
        found = list(zip(cells.row[bad][:1], cells.col[bad], cells.data[bad]))
    else:
        found = [(i, j, X[i, j]) for i, j in np.argwhere(~np.isfinite(X))[:1]]
    for i, j, value in found:
        checks.check_number(value, f"X, row {first_row + i}, column ", j)


def first_labels(y: Any) -> tuple[Any, list[tuple[int, Any]]]:
    """y in memory, and the row and value where each of its first three labels appears."""
    y = y.compute() if is_dask(y) else y
    y = np.array(y.tolist(), dtype=object) if np.ma.is_masked(y) else np.asarray(y)
    if y.ndim != 1:
        raise InputError(f"y must have one label for each row, but its shape is {y.shape}")
    if y.dtype.kind not in NUMERIC + "U":
        return y.tolist(), []
    firsts: list[tuple[int, Any]] = []
    unseen = np.ones(len(y), bool)
    while len(firsts) < 3 and unseen.any():
        i = int(unseen.argmax())
        firsts.append((i, y[i]))
        unseen &= y != y[i]
    return y, firsts
