"""Say of the user's own columns and levels why a fit has no optimum."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from . import backends
from .data import matrices
from .data.columns import Column
from .data.dataset import Dataset
from .data.names import listing, shown
from .evaluation import Penalty
from .fitting import Method, solve
from .reference import ConvergenceError

# Finding which columns separate together takes a fit for each, so it is tried only on small data.
MOST_COLUMNS = 40
MOST_CELLS = {"reference": 20_000, "numpy": 2_000_000}


class Span(NamedTuple):
    """An input column, and which features are its own."""

    column: Column
    features: range


def explain(error: ConvergenceError, data: Dataset, backend: str) -> None:
    """Reword the error. The backends know columns only by their numbers in the design matrix."""
    width = len(error.w)
    message = str(error)
    if data.schema.columns is not None or data.schema.source.index_base is not None:
        message = with_names(message, data.schema.feature_names(width))
    if error.cause == "separation" and not hasattr(data.X, "compute"):
        message += separation_clue(data, width, backend)
    error.args = (message,)


def with_names(message: str, names: list[str]) -> str:
    return re.sub(r"\bcolumn (\d+)", lambda found: f"column {shown(names[int(found[1])])}", message)


def separation_clue(data: Dataset, width: int, backend: str) -> str:
    spans, start = [], 0
    for column in data.schema.inputs(width):
        spans.append(Span(column, range(start, start + column.width)))
        start += column.width
    if alone := list(separating_alone(data, spans)):
        each = "Each of these separates" if alone[1:] else "This separates"
        return f". {each} the classes by itself: {listing(alone)}"
    if len(spans) > MOST_COLUMNS or len(data.y) * width > MOST_CELLS[backend]:
        return ". No single column causes it"
    together = separating_together(data, spans, backend)
    return f". These separate the classes together: {listing(s.column.name for s in together)}"


class Side(NamedTuple):
    """The rows of one class that have weight: how many, and each feature's range and sum."""

    rows: int
    ranges: list[tuple[float, float]]
    totals: list[float]


def side_of(data: Dataset, label: int) -> Side:
    pairs = zip(backends.as_lists(data.y), backends.as_lists(data.counts()))
    marks = [float(yi == label and ci > 0) for yi, ci in pairs]
    rows = [i for i, mark in enumerate(marks) if mark]
    ranges = matrices.column_ranges(data.X, rows)
    return Side(len(rows), ranges, matrices.column_totals(data.X, marks))


def separating_alone(data: Dataset, spans: list[Span]) -> Iterator[str]:
    """The numbers at some value of which the classes part, and the levels that have one class."""
    negative, positive = side_of(data, 0), side_of(data, 1)
    for span in spans:
        if span.column.levels is not None:
            yield from one_class_levels(span, (negative, positive))
            continue
        for j, name in zip(span.features, span.column.features):
            if are_apart(negative.ranges[j], positive.ranges[j]):
                yield name


def one_class_levels(span: Span, sides: tuple[Side, Side]) -> Iterator[str]:
    column, features = span
    if column.baseline is not None:  # its rows are those that set no indicator
        counts = [side.rows - sum(side.totals[j] for j in features) for side in sides]
        if min(counts) == 0 < max(counts):
            yield f"{column.name}={column.baseline}"
    for j, name in zip(features, column.features):
        if min(side.totals[j] for side in sides) == 0:
            yield name


def are_apart(first: tuple[float, float], second: tuple[float, float]) -> bool:
    """Whether two ranges at most touch, and are not one and the same point."""
    is_constant = first == second and first[0] == first[1]
    return not is_constant and (first[1] <= second[0] or second[1] <= first[0])


def separating_together(data: Dataset, spans: list[Span], backend: str) -> list[Span]:
    """Leave out each column in turn, for good if the classes are still separated without it."""
    needed = list(spans)
    for span in reversed(spans):
        rest = [other for other in needed if other is not span]
        kept = [j for other in rest for j in other.features]
        try:
            if kept:
                fewer = data._replace(X=matrices.only_columns(data.X, kept))
                solve(fewer, Penalty(0.0), Method(backend))
        except ConvergenceError as error:
            needed = rest if error.cause == "separation" else needed
    return needed
