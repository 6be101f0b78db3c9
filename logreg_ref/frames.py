"""pandas and Polars frames, and rows that hold text, as rows of numbers."""

from __future__ import annotations

from typing import Any

from .backends import numpy_installed
from .columns import Column, find_all
from .levels import TextCells, design_array, design_lists
from .reference import InputError
from .reference.checks import check_number, check_sequence, check_width

ADVICE = "drop the column, or give it a categorical dtype to keep its values as categories"


def features(
    X: Any, columns: list[Column] | None = None, baseline: bool = False
) -> tuple[Any, list[Column] | None]:
    """X as numbers, and its columns. Given a model's `columns`, match them by name."""
    if hasattr(X, "columns") and hasattr(X, "dtypes"):
        return from_frame(X, columns, baseline)
    worded = columns is not None and any(column.levels is not None for column in columns)
    first = X[0] if worded and check_sequence(X, "X") and check_sequence(X[0], "X, row 0") else []
    if columns and any(isinstance(cell, str) for cell in first):
        for i, row in enumerate(X):
            check_width(check_sequence(row, f"X, row {i}"), len(columns), i)
        return encode(list(zip(*X)), columns, [], False, False)
    return X, columns


def from_frame(X: Any, columns: list[Column] | None, baseline: bool) -> tuple[Any, list[Column]]:
    keys = list(X.columns)
    names = [str(key) for key in keys]
    wanted = names if columns is None else [column.name for column in columns]
    chosen = find_all(wanted, names, "the frame")
    check_width(len(chosen), None)
    dtypes = [str(dtype).lower() for dtype in X.dtypes]
    plain = [Column(name) for name in wanted]
    if (
        {dtypes[j] for j in chosen} == {"float64"}
        and columns in (None, plain)
        and numpy_installed()
    ):
        matrix = (
            X if chosen == list(range(len(keys))) else X[[keys[j] for j in chosen]]
        ).to_numpy()
        if all_finite(matrix):  # if not, go on to name the cell
            return matrix, plain
    cells = [vector(X[keys[j]]) for j in chosen]
    if columns is not None:
        return encode(cells, columns, [], False, numpy_installed())
    forced = [dtypes[j].startswith(("categor", "enum")) for j in chosen]
    for k, values in enumerate(cells):
        if dtypes[chosen[k]].startswith(("date", "time", "duration", "period")):
            raise InputError(f"column {wanted[k]!r} holds dates or times: turn them into numbers")
        if forced[k] or (not is_numeric(values) and any(isinstance(v, str) for v in values)):
            plain[k] = Column(wanted[k], ())
    return encode(cells, plain, forced, baseline, numpy_installed())


def encode(
    cells: list[Any], columns: list[Column], forced: list[bool], baseline: bool, as_array: bool
) -> tuple[Any, list[Column]]:
    """Features from each column's cells. With `forced` flags, text columns learn their levels."""
    numbers, texts, N = [], [], len(cells[0])
    columns = list(columns)
    for j, (values, column) in enumerate(zip(cells, columns)):
        if column.levels is None:
            numbers.append(numeric(values, column.name))
            continue
        texts.append(TextCells(column.name, "row {}".format))
        texts[-1].extend([level(value, i, column.name) for i, value in enumerate(values)])
        if forced and N:
            columns[j] = texts[-1].column(forced[j], baseline, ADVICE)
    if not as_array:
        return design_lists(columns, [x for row in zip(*numbers) for x in row], texts, N), columns
    import numpy as np

    return design_array(columns, np.array(numbers, float).T, texts, N), columns


def is_numeric(values: Any) -> bool:
    return hasattr(values, "dtype") and values.dtype.kind in "biuf"


def all_finite(values: Any) -> bool:
    import numpy as np

    return bool(np.isfinite(values).all())


def numeric(values: Any, name: str) -> Any:
    if is_numeric(values) and all_finite(values):
        return values
    return [
        check_number(value, f"X, row {i}, column ", repr(name)) for i, value in enumerate(values)
    ]


def level(value: Any, i: int, name: str) -> str:
    if isinstance(value, str):
        return value
    check_number(value, f"X, row {i}, column ", repr(name))  # refuses every kind of missing value
    return str(value).removesuffix(".0")


def vector(values: Any) -> Any:
    """A series as an array or list, which is read by position. Anything else stays as it is."""
    if not hasattr(values, "to_list"):
        return values
    return values.to_numpy() if numpy_installed() else values.to_list()
