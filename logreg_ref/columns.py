"""A model's input columns, and how they map to its weights."""

from __future__ import annotations

from typing import NamedTuple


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
