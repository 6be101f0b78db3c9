"""Data frames, as arrays with named columns."""

from __future__ import annotations

from typing import Any

from .columns import Column


def features(X: Any, columns: list[Column] | None = None) -> tuple[Any, list[Column] | None]:
    """X as rows of numbers, and its columns. Given a model's `columns`, match those by name."""
    if not hasattr(X, "columns"):
        return X, columns
    if columns is None:
        return X.to_numpy(), [Column(str(name)) for name in X.columns]
    return X[[column.name for column in columns]].to_numpy(), columns


def vector(values: Any) -> Any:
    """A series as an array, so that it is read by position. Anything else stays as it is."""
    return values.to_numpy() if hasattr(values, "to_numpy") else values
