"""The design matrix: a column for each number, and an indicator for each level."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Union

from .. import backends
from ..reference import InputError
from ..reference.checks import check_size
from .columns import BASELINE, Column, Levels
from .encoding import indicators
from .filling import filled
from .table import Batch

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from ..numpy_backend.arrays import InMemory
    from ..numpy_backend.arrays import Matrix as ArrayMatrix

    Matrix = Union[list[list[float]], ArrayMatrix]


def wants_arrays(N: int, K: int, backend: str, has_arrays: bool = False) -> bool:
    """Whether to build an array for a fit. Lists that would be too large are refused here."""
    if backend == "numpy":
        return True
    if backend != "reference" and (has_arrays or backends.worth_numpy(N, K)):
        return True
    check_reference_size(N, K, backend)
    return False


def check_reference_size(N: int, K: int, backend: str) -> None:
    if backend != "reference" and backends.numpy_installed():
        return
    try:
        check_size(N, K)
    except InputError as error:
        way = "--backend numpy" if backends.numpy_installed() else backends.how_to_install("numpy")
        raise InputError(f"a table of at least {error}: {way}") from None


def design_matrix(
    columns: Sequence[Column], positions: list[int], batch: Batch, as_array: bool
) -> Matrix:
    """`positions` says where in the screened `batch` each of the `columns` is."""
    columns, positions, batch = filled(columns, positions, batch)
    if not as_array:
        return design_lists(columns, positions, batch)
    if all(column.levels is None for column in columns):
        return number_array(positions, batch)
    return indicator_array(columns, positions, batch)


def design_lists(
    columns: Sequence[Column], positions: list[int], batch: Batch
) -> list[list[float]]:
    rows: list[list[float]] = [[] for _ in batch.places]
    for column, j in zip(columns, positions):
        if column.levels is None:
            for row, value in zip(rows, batch.numbers[j].values.tolist()):
                row.append(value)
            continue
        zeros = [0.0] * column.width
        for row, position in zip(rows, indicators(Levels(column), batch.texts[j])):
            first = len(row)
            row += zeros
            if position != BASELINE:
                row[first + position] = 1.0
    return rows


def number_array(positions: list[int], batch: Batch) -> NDArray[np.float64]:
    import numpy as np

    K = len(positions)
    in_block = list(batch.numbers)
    is_whole = batch.block is not None and batch.block.shape[1] == len(in_block)
    if batch.block is not None and is_whole and in_block[:K] == positions:
        return batch.block[:, :K]  # with no copy
    columns = [batch.numbers[j].values for j in positions]
    return np.array(columns, float).reshape(K, len(batch.places)).T


def indicator_array(columns: Sequence[Column], positions: list[int], batch: Batch) -> InMemory:
    """Each row has one entry for each column: a number, a one, or a zero for a baseline."""
    import numpy as np
    from scipy import sparse

    N = len(batch.places)
    values = np.empty((N, len(columns)))
    places = np.empty((N, len(columns)), np.int32)
    width = 0
    for k, (column, j) in enumerate(zip(columns, positions)):
        if column.levels is None:
            values[:, k] = batch.numbers[j].values
            places[:, k] = width
        else:
            chosen = np.asarray(indicators(Levels(column), batch.texts[j]))
            values[:, k] = chosen != BASELINE
            places[:, k] = np.where(chosen == BASELINE, 0, width + chosen)
        width += column.width
    starts = np.arange(N + 1) * len(columns)
    X = sparse.csr_array((values.ravel(), places.ravel(), starts), shape=(N, width))
    X.eliminate_zeros()
    return X if is_mostly_zeros(width, len(columns)) else X.toarray()


def is_mostly_zeros(width: int, entries: int) -> bool:
    """A sparse product costs about four dense ones for each entry, and some more for each row."""
    return width > 4 * entries + 40
