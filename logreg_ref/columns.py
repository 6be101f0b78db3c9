"""A model's input columns, and how they map to its weights."""

from __future__ import annotations

import unicodedata
from collections import Counter
from typing import NamedTuple

from .reference import InputError


class Column(NamedTuple):
    """A numeric column has one weight. A text column has one for each of its `levels`.

    A `baseline` is one more known level, with no weight: without a penalty, an indicator for every
    level would be collinear with the intercept.
    """

    name: str
    levels: tuple[str, ...] | None = None
    baseline: str | None = None

    @property
    def features(self) -> list[str]:
        """A name for each of this column's weights."""
        if self.levels is None:
            return [self.name]
        return [f"{self.name}={level}" for level in self.levels]

    def checked(self) -> Column:
        """This column as read from a model file."""
        levels = self.levels if self.levels is None else tuple(self.levels)
        texts = [*(levels or ()), *([] if self.baseline is None else [self.baseline])]
        sound = all(isinstance(text, str) for text in [self.name, *texts])
        if not sound or len(set(texts)) < len(texts) or isinstance(self.levels, str):
            raise ValueError(f"a column is {self!r:.80}")
        return self._replace(levels=levels)


def weight_names(columns: list[Column] | None, count: int, first: int = 0) -> list[str]:
    """A name for each of `count` weights. Without columns they are numbered from `first`."""
    if columns is None:
        return [f"x{first + j}" for j in range(count)]
    return [name for column in columns for name in column.features]


def split_weights(columns: list[Column], w: list[float]) -> list[float | dict[str, float]]:
    """For each column its weight or, if it is text, the weight of each level."""
    weights = iter(w)
    return [
        next(weights)
        if column.levels is None
        else dict(
            zip(column.levels, weights), **dict.fromkeys(filter(None, [column.baseline]), 0.0)
        )
        for column in columns
    ]


def folded(text: str) -> str:
    """Without the differences of case, of spacing and of how accents are stored."""
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


def find(name: str, names: list[str], among: str) -> int:
    """The position of the column `name`. Case matters only if it has to."""
    for key in (str, folded):
        found = [j for j, other in enumerate(names) if key(other) == key(name)]
        if len(found) > 1:
            raise InputError(f"{among} has {len(found)} columns named {name!r}: rename them")
        if found:
            return found[0]
    raise InputError(f"{among} has no column {name!r}. {suggest(name, names)}")


def find_all(wanted: list[str], names: list[str], among: str) -> list[int]:
    """`find` for many names, without searching for each that is spelled exactly and once."""
    counts, places = Counter(names), {name: j for j, name in enumerate(names)}
    return [places[name] if counts[name] == 1 else find(name, names, among) for name in wanted]


def suggest(name: str, names: list[str]) -> str:
    import difflib

    for close in difflib.get_close_matches(name, names, 1):
        return f"Did you mean {close!r}?"
    return "It has " + ", ".join(map(repr, names[:12])) + (", …" if len(names) > 12 else "")


def printable(text: object) -> str:
    """Someone's text for a report, with line breaks and terminal control codes spelled out."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in str(text))
