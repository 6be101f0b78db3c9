"""Data that is ready to fit."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from .. import backends
from ..reference import InputError
from .columns import Column
from .labels import Labels
from .schema import Schema

if TYPE_CHECKING:
    from .design import Matrix
    from .vectors import Vector


class Dataset(NamedTuple):
    """X is the design matrix. y is true for the second of `labels`, which is the positive one."""

    schema: Schema
    X: Matrix
    y: Vector
    weights: Vector | None
    labels: Labels
    dropped: int = 0  # rows of the source that are not here

    def arguments(self, backend: str) -> tuple[Matrix, Vector, Vector | None]:
        """X, y and the weights, as that backend reads them."""
        if backend == "numpy":
            return self.X, self.y, self.weights
        return backends.as_lists(self.X), backends.as_lists(self.y), backends.as_lists(self.weights)

    def for_penalty(self, lam: float) -> Dataset:
        """Without a penalty, each text column's first level is a baseline, with no indicator.

        A level whose rows all have a weight of zero goes too, since nothing would fix its weight.
        """
        if lam != 0 or not any(map(lacks_a_baseline, self.schema.columns or ())):
            return self
        totals = iter(self.column_totals())
        chosen = {}
        for column in self.schema.columns or ():
            own = [next(totals) for _ in range(column.width)]
            if column.levels and lacks_a_baseline(column):
                chosen[column.name] = [level for level, n in zip(column.levels, own) if n]
        return self.with_baselines(chosen)

    def with_baselines(self, chosen: Mapping[str, list[str]]) -> Dataset:
        """`chosen` has, by column, the baseline and then the levels that keep their indicators."""
        if not chosen:
            return self
        columns: list[Column] = []
        kept: list[int] = []
        start = 0
        for column in self.schema.columns or ():
            if column.levels and column.name in chosen:
                place = {level: start + k for k, level in enumerate(column.levels)}
                kept += [place[level] for level in chosen[column.name][1:]]
                columns.append(with_baseline(column, chosen[column.name]))
            else:
                kept += range(start, start + column.width)
                columns.append(column)
            start += column.width
        if not kept:
            raise InputError("every column has only one level, which leaves nothing to fit")
        X = (
            [[row[k] for k in kept] for row in self.X]
            if isinstance(self.X, list)
            else self.X[:, kept]
        )
        return self._replace(schema=self.schema._replace(columns=tuple(columns)), X=X)

    def column_totals(self) -> list[float]:
        weights = [1.0] * len(self.y) if self.weights is None else self.weights
        if isinstance(self.X, list):
            return [sum(c * x for c, x in zip(weights, column)) for column in zip(*self.X)]
        return list(self.X.T @ backends.load_numpy().as_vector(weights, "sample_weight"))


def lacks_a_baseline(column: Column) -> bool:
    return column.levels is not None and column.baseline is None


def with_baseline(column: Column, levels: list[str]) -> Column:
    known = set(levels)
    spellings = tuple((text, level) for text, level in column.spellings if level in known)
    return Column(column.name, tuple(levels[1:]), levels[0], spellings)
