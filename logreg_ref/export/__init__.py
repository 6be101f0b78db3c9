"""A model as source code that needs no library."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol

from ..model import Model
from ..reference import InputError
from .c import to_c
from .scripts import to_js, to_python
from .sql import to_sql

__all__ = ["export"]


class Estimator(Protocol):
    def to_model(self) -> Model: ...


def export(
    model: Model | Estimator,
    to: str,
    *,
    single: bool = False,
    table: str = "data",
    keep: Sequence[str] = (),
    name: str = "model",
) -> str:
    """A scorer in python, js, c or sql. `single` and `name` are for C, and the others for SQL.

    Standardisation needs no code: a model's w and b are already in the original units.
    """
    if ((single or name != "model") and to != "c") or (keep and to != "sql"):
        raise InputError(
            "single precision and a name are options of C, and kept columns are one of SQL"
        )
    if not isinstance(model, Model):
        if not hasattr(model, "to_model"):
            kind = type(model).__name__
            raise InputError(f"a {kind} cannot be exported: it must be our Model or estimator")
        model = model.to_model()
    if to == "python":
        return to_python(model)
    if to == "js":
        return to_js(model)
    if to == "c":
        return to_c(model, single, name)
    if to == "sql":
        return to_sql(model, table, keep)
    raise InputError(f"to is {to!r}, but must be python, js, c or sql")
