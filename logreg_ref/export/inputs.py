"""A model's columns, in the form that every scorer is written from."""

from __future__ import annotations

from typing import NamedTuple, Union

from ..data.columns import Column, Levels
from ..data.gaps import USUAL_WORDS
from ..data.schema import terms
from ..model import Model


class NumberInput(NamedTuple):
    """`of_gap` is what a gap adds to the logit; None if it cannot be scored."""

    name: str
    weight: float
    centre: float | None
    of_gap: float | None


class LevelInput(NamedTuple):
    """A level's weight goes by each spelling in training, and by the number that it spells."""

    name: str
    by_text: dict[str, float]
    by_value: dict[float, float]
    of_gap: float | None
    takes_new: bool  # levels, which add nothing


Input = Union[NumberInput, LevelInput]


def inputs_of(model: Model) -> list[Input]:
    columns = model.schema.inputs(len(model.w))
    found: list[Input] = []
    first = 0
    for column, term in zip(columns, terms(columns, model.w)):
        of_gap = term.weight * column.fill + term.of_gap if column.fills else None
        if term.of_levels is None:
            centre = None if model.centres is None else model.centres[first]
            found.append(NumberInput(column.name, term.weight, centre, of_gap))
        else:
            found.append(level_input(model, column, term.of_levels, of_gap))
        first += column.width
    return found


def level_input(
    model: Model, column: Column, weights: list[float], of_gap: float | None
) -> LevelInput:
    levels = Levels(column)
    by_text = {text: weights[k] for text, k in levels.by_text.items()}
    by_value = {value: weights[k] for value, k in levels.by_value.items()}
    if of_gap is not None:  # or they would pass for new levels
        by_text |= {word: of_gap for word in gap_words(model) if word not in by_text}
        by_value |= dict.fromkeys(missing_numbers(model), of_gap)
    return LevelInput(column.name, by_text, by_value, of_gap, column.takes_new_levels)


def gap_words(model: Model) -> list[str]:
    """The words that a model that fills gaps takes for one, in their usual cases."""
    source = model.schema.source
    if not model.schema.fills:
        return []
    words = list(source.missing or ())
    if source.separator is not None:
        words += ["", *(USUAL_WORDS if source.missing is None else ())]
    return list(dict.fromkeys(form for w in words for form in (w, w.lower(), w.upper())))


def missing_numbers(model: Model) -> list[float]:
    """The codes, such as -999, that a scorer must not take for values."""
    return sorted(model.schema.source.missing_numbers)


def of_new_level(columns: list[Input]) -> float | None:
    """What a level that training did not have adds to the logit; None if it cannot be scored."""
    texts = [column for column in columns if isinstance(column, LevelInput)]
    return 0.0 if texts and all(column.takes_new for column in texts) else None
