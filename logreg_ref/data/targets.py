"""The target, from a column of a table or from the argument y."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from .. import backends
from ..reference import InputError
from ..reference.checks import check_sequence
from . import vectors
from .labels import (
    Expected,
    Label,
    Labels,
    as_number,
    check_label,
    group_labels,
    match,
    settle,
    third_label,
)
from .screening import Screening
from .table import Coded

if TYPE_CHECKING:
    from .vectors import Vector


def classes_of(y: Vector, expected: Expected) -> tuple[Vector, Labels]:
    """Whether each label in the argument y is the positive one, and the labels."""
    if backends.is_array(y) and backends.numpy_installed():
        y, firsts = backends.load_numpy().first_labels(y)
        if not vectors.is_plain(y) and len(firsts) <= 2:
            found = [check_label(value, i) for i, value in firsts]
            labels, is_positive = settle(found, expected)
            if any(is_positive):
                return y == found[is_positive.index(True)], labels
            return y != y, labels  # false throughout
    return classes_of_list(backends.as_lists(y), expected)


def classes_of_list(values: Vector, expected: Expected) -> tuple[Vector, Labels]:
    check_sequence(values, "y")
    if not set(map(type, values)) <= {int, str, bool}:
        values = [check_label(value, i) for i, value in enumerate(values)]
    counts: dict[Label, float] = dict(Counter(values))
    # Two labels are taken as they are, however alike. More must be spellings of two.
    groups = [[label] for label in counts] if len(counts) <= 2 else group_labels(counts)
    found = [group[0] for group in groups]
    if len(groups) > 2:
        others = {label for group in groups[2:] for label in group}
        row = next(i for i, value in enumerate(values) if value in others)
        raise InputError(f"y, row {row}: {third_label(values[row], found)}")
    labels, is_positive = settle(found, expected)
    sides = {label: side for group, side in zip(groups, is_positive) for label in group}
    return [sides[value] for value in values], labels


def check_target(screening: Screening, j: int) -> None:
    """The two commonest labels are the labels, and any other is a fault."""
    column = screening.batch.texts[j]
    present = set(screening.check_texts(j, is_feature=False))
    counts = {label: n for label, n in count_labels(column).items() if label in present}
    groups = group_labels(counts)
    found = [group[0] for group in groups]
    rows = column.rows_of(label for group in groups[2:] for label in group)
    screening.add(j, rows, lambda row: third_label(check_label(column.at(row)), found))


def count_labels(column: Coded, weights: Vector | None = None) -> dict[Label, float]:
    """In the order of their first rows, so that a tie is settled alike by every reader."""
    size = len(column.cells)
    counts = vectors.tally(column.codes, size, weights)
    cells = ((column.cells[code], counts[code]) for code in vectors.distinct(column.codes))
    return {cell: count for cell, count in cells if isinstance(cell, (str, int, float))}


def classes_in(
    column: Coded, weights: Vector | None, expected: Expected, is_text: bool
) -> tuple[Vector, Labels]:
    """The same as `classes_of`, for a screened column. `expected.positive` is text here."""
    groups = group_labels(count_labels(column, weights))
    found = [group[0] for group in groups]
    chosen = [] if expected.positive is None else [expected.positive]
    if chosen and (side := match(chosen[0], found)) is not None:
        chosen = [found[side]]
    numbers = [n for label in [*found, *chosen] if (n := as_number(label)) is not None]
    are_spelled = is_text or not any(isinstance(label, str) for label in found)
    if are_spelled and len(numbers) == len(found) + len(chosen):
        found, chosen = [*numbers[: len(found)]], [*numbers[len(found) :]]
    positive = chosen[0] if chosen else None
    labels, is_positive = settle(found, expected._replace(positive=positive))
    sides = {label: side for group, side in zip(groups, is_positive) for label in group}
    by_code = [isinstance(c, (str, int, float)) and sides.get(c, False) for c in column.cells]
    return vectors.looked_up(by_code, column.codes), labels
