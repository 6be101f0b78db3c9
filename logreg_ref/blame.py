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


def separating_alone(data: Dataset, spans: list[Span]) -> Iterator[str]:
    """The numbers at some value of which the classes part, and the levels that have one class."""
    y = backends.as_lists(data.y)
    c = [1.0] * len(y) if data.weights is None else backends.as_lists(data.weights)
    by_class = [[ci * (label == k) for ci, label in zip(c, y)] for k in (0, 1)]
    rows = [[i for i, ci in enumerate(weights) if ci] for weights in by_class]
    negative, positive = (matrices.column_ranges(data.X, own) for own in rows)
    totals = [matrices.column_totals(data.X, [float(ci > 0) for ci in w]) for w in by_class]
    for column, features in spans:
        if column.baseline is not None:  # its rows are those that set no indicator
            counts = [len(own) - sum(t[j] for j in features) for own, t in zip(rows, totals)]
            if min(counts) == 0 < max(counts):
                yield f"{column.name}={column.baseline}"
        for j, name in zip(features, column.features):
            is_constant = negative[j] == positive[j] and negative[j][0] == negative[j][1]
            are_apart = negative[j][1] <= positive[j][0] or positive[j][1] <= negative[j][0]
            # A class that is all in one level makes its indicator part them, but blames the others.
            is_level = column.levels is not None
            if (min(t[j] for t in totals) == 0) if is_level else (are_apart and not is_constant):
                yield name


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
