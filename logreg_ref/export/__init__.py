"""A model as source code that needs no library."""

from __future__ import annotations

from collections.abc import Sequence

from ..columns import Column, split_weights
from ..model import Model
from ..reference import InputError
from .c import to_c
from .scripts import to_js, to_python
from .sql import to_sql

__all__ = ["export"]


def export(
    model: Model, to: str, *, single: bool = False, table: str = "data", keep: Sequence[str] = ()
) -> str:
    """A scorer in python, js, c or sql. `single` is for C; `table` and `keep` are for SQL.

    Standardisation needs no code: a model's w and b are already in the original units.
    """
    if (single and to != "c") or (keep and to != "sql"):
        raise InputError("single precision is an option of C, and kept columns are one of SQL")
    columns = model.columns or [Column(name) for name in model.names]
    names, weights = [column.name for column in columns], split_weights(columns, model.w)
    if to == "python":
        return to_python(names, weights, model)
    if to == "js":
        return to_js(names, weights, model)
    if to == "c":
        return to_c(names, weights, model, single)
    if to == "sql":
        return to_sql(names, weights, model, table, keep)
    raise InputError(f"to is {to!r}, but must be python, js, c or sql")
