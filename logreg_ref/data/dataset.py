"""Data that is ready to fit."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from .. import backends
from ..reference import InputError
from . import matrices, vectors
from .columns import Column
from .labels import Labels
from .names import shown
from .schema import Schema

if TYPE_CHECKING:
    from .design import Matrix
    from .vectors import Vector


class Binomial(NamedTuple):
    """For successes out of trials: two sums over the rows that no coefficient changes."""

    log_ways: float  # to choose the successes
    least_loss: float  # of a model that gives each row its own share of them


class Dataset(NamedTuple):
    """X is the design matrix. y is true for the second of `labels`, which is the positive one."""

    schema: Schema
    X: Matrix
    y: Vector
    weights: Vector | None
    labels: Labels
    dropped: int = 0  # rows of the source that are not here
    unseen: int = 0  # rows with a level that the model has not seen
    binomial: Binomial | None = None  # if so, each row of the source is here twice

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
        totals = iter(matrices.column_totals(self.X, self.counts()))
        chosen = {}
        for column in self.schema.columns or ():
            own = [next(totals) for _ in range(column.width)]
            if column.levels and lacks_a_baseline(column):
                chosen[column.name] = baseline_first(column, own)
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
                kept += [start + column.width - 1] * column.marks_gaps
                columns.append(with_baseline(column, chosen[column.name]))
            else:
                kept += range(start, start + column.width)
                columns.append(column)
            start += column.width
        if not kept:
            raise InputError("every column has only one level, which leaves nothing to fit")
        schema = self.schema._replace(columns=tuple(columns))
        return self._replace(schema=schema, X=matrices.only_columns(self.X, kept))

    def refilled(self, weights: Vector) -> Dataset:
        """With its numeric gaps filled by the means under other `weights`, such as a fold's."""
        columns = self.schema.columns or ()
        if not any(column.marks_gaps and column.levels is None for column in columns):
            return self
        totals, total = matrices.column_totals(self.X, weights), vectors.total(weights)
        additions = []
        start = 0
        for column in columns:
            if column.marks_gaps and column.levels is None:
                gaps = totals[start + 1]
                present = totals[start] - gaps * column.fill
                mean = present / (total - gaps) if gaps < total else 0.0
                additions.append(matrices.Addition(start, start + 1, mean - column.fill))
            start += column.width
        return self._replace(X=matrices.with_additions(self.X, additions))

    @property
    def copies(self) -> int:
        """How many times each row of the source is here."""
        return 2 if self.binomial else 1

    def counts(self) -> Vector:
        return [1.0] * len(self.y) if self.weights is None else self.weights

    def class_weights(self) -> list[float]:
        """What the negative rows count for, and the positive ones."""
        if vectors.is_plain(self.y):
            return vectors.tally(self.y, 2, backends.as_lists(self.weights))
        return vectors.tally(self.y.astype(int), 2, self.weights)


def baseline_first(column: Column, counts: list[float]) -> list[str]:
    """The levels that count for something, with the one that the user chose in front."""
    levels = [level for level, count in zip(column.levels or (), counts) if count]
    if not levels or column.reference not in (None, *levels):
        raise InputError(f"the baseline of {shown(column.name)} is in no row that has any weight")
    return sorted(levels, key=lambda level: level != column.reference)


def lacks_a_baseline(column: Column) -> bool:
    return column.levels is not None and column.baseline is None


def with_baseline(column: Column, levels: list[str]) -> Column:
    known = set(levels)
    spellings = tuple((text, level) for text, level in column.spellings if level in known)
    return column._replace(levels=tuple(levels[1:]), baseline=levels[0], spellings=spellings)
