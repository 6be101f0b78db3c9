"""The levels of a text column: which there are, their names and their order."""

from __future__ import annotations

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from . import vectors
from .columns import Column, level_text, plainness, spelling_key
from .numbers import value_of
from .table import Cell, Coded, Unusable

if TYPE_CHECKING:
    from .vectors import Vector


def learn_levels(
    name: str, column: Coded, categories: Sequence[Cell] | None, weights: Vector | None
) -> Column:
    """`categories` is as in `Table.categories`. Declared ones are never merged."""
    counts = count_texts(column, weights)
    groups: dict[str, list[str]] = {}
    for text in counts:
        key = spelling_key(text) if categories is None else unicodedata.normalize("NFC", text)
        groups.setdefault(key, []).append(text)

    level_of: dict[str, str] = {}
    for texts in groups.values():
        commonest = max(texts, key=lambda text: (counts[text], plainness(text)))
        level = commonest.strip() if categories is None else commonest
        level_of.update(dict.fromkeys(texts, level))

    levels = in_order(set(level_of.values()), categories or ())
    spellings = sorted((text, level) for text, level in level_of.items() if text != level)
    return Column(name, tuple(levels), None, tuple(spellings))


def count_texts(column: Coded, weights: Vector | None) -> dict[str, float]:
    """What each text that is in some row counts for. That may be zero."""
    size = len(column.cells)
    rows = vectors.tally(column.codes, size)
    copies = rows if weights is None else vectors.tally(column.codes, size, weights)
    counts: dict[str, float] = defaultdict(float)
    for cell, is_used, count in zip(column.cells, rows, copies):
        if is_used and cell is not None and not isinstance(cell, Unusable):
            counts[level_text(cell)] += count
    return counts


def in_order(levels: set[str], categories: Sequence[Cell]) -> list[str]:
    """As they were declared; otherwise numbers by value, and text as in a dictionary."""
    ordered = sorted(levels, key=lambda text: (text.casefold(), text))
    if categories:
        texts = [level_text(cell) for cell in categories if isinstance(cell, (str, int, float))]
        rank = {text: k for k, text in enumerate(texts)}
        return sorted(ordered, key=lambda text: rank.get(text, len(rank)))
    if all(value_of(text) is not None for text in ordered):
        return sorted(ordered, key=lambda text: value_of(text) or 0.0)
    return ordered
