"""A model's columns, in the form that every scorer is written from."""

from __future__ import annotations

from typing import NamedTuple, Union

from ..data.columns import Levels
from ..data.schema import terms
from ..model import Model


class NumberInput(NamedTuple):
    name: str
    weight: float
    centre: float | None


class LevelInput(NamedTuple):
    """A level's weight goes by each spelling in training, and by the number that it spells."""

    name: str
    by_text: dict[str, float]
    by_value: dict[float, float]


Input = Union[NumberInput, LevelInput]


def inputs_of(model: Model) -> list[Input]:
    columns = model.schema.inputs(len(model.w))
    found: list[Input] = []
    first = 0
    for column, term in zip(columns, terms(columns, model.w)):
        if isinstance(term, list):
            levels = Levels(column)
            by_text = {text: term[k] for text, k in levels.by_text.items()}
            by_value = {value: term[k] for value, k in levels.by_value.items()}
            found.append(LevelInput(column.name, by_text, by_value))
        else:
            centre = None if model.centres is None else model.centres[first]
            found.append(NumberInput(column.name, term, centre))
        first += column.width
    return found


def missing_numbers(model: Model) -> list[float]:
    """The codes, such as -999, that a scorer must not take for values."""
    return sorted(model.schema.source.missing_numbers)
