"""A whole file, as the arguments of a fit."""

from __future__ import annotations

from array import array
from typing import Any, NamedTuple

from .. import backends
from ..columns import Column, folded
from ..labels import Label, order
from ..levels import TextCells, design_array, design_lists
from ..model import Model, Source
from ..reference import InputError
from ..reference.checks import check_size
from . import libsvm, numbers
from .table import Table
from .text import Lines, Reading, open_lines

MAX_CELLS = 1_000_000_000  # 8 GB
ADVICE = "leave the column out with --drop, or keep its values as categories with --categorical"


class Dataset(NamedTuple):
    """y holds True for the second of `labels`, which is the positive one."""

    X: Any
    y: Any
    weights: Any
    labels: tuple[Label, Label]
    columns: list[Column] | None
    source: Source
    dropped: int = 0


def read_dataset(
    path: str, reading: Reading, baseline: bool = False, model: Model | None = None
) -> Dataset:
    """Given a `model`, read the file as that model's own training file was read."""
    if reading.backend == "numpy":
        backends.load_numpy()  # if it is missing, say so before a long read
    with open_lines(path, reading) as lines:
        if libsvm.is_libsvm(lines):
            return from_libsvm(lines, model)
        return from_table(lines, baseline, model)


def from_table(lines: Lines, baseline: bool, model: Model | None) -> Dataset:
    reading, known = lines.reading, model and model.columns
    table = Table(lines, [reading.target or "", *(column.name for column in known or [])])
    if reading.target is None:
        names = ", ".join(map(repr, [*filter(None, table.names)][:12]))
        raise InputError(f"name the column to predict with --target. {lines.name} has {names}")
    target = table.find(reading.target)
    weight = [table.find(reading.weight)] if reading.weight else []
    forced = set(table.find_all(reading.categorical))
    if known:
        features = table.find_all([column.name for column in known])
        text = [j for j, column in zip(features, known) if column.levels is not None]
    else:
        features = table.chosen(reading.target, reading.weight)
        text = [j for j in features if j in forced or not table.is_numeric(j)]
    if not features or weight == [target]:
        raise InputError(f"{lines.name} needs a target, and other columns for features and weights")
    worded = set(text)
    numeric = [j for j in features if j not in worded]

    places, values, weights = array("q"), array("d"), array("d")
    *texts, answers = (
        TextCells(table.names[j], lambda i: f"{lines.name}, line {places[i]}")
        for j in [*text, target]
    )
    # Judging by the first lines, and with a margin, the file has at least this many.
    head_size = len("".join(lines.head).encode(reading.encoding, "replace"))
    check_limits(lines.size * len(lines.head) // head_size * 3 // 4, len(features), reading)
    bulk = reading.backend != "reference" and backends.numpy_installed()
    for chunk in table.chunks(numeric + weight, [*text, target], bulk=bulk):
        if weight:
            own = slice(len(numeric), None, len(numeric) + 1)
            weights.extend(chunk.numbers[own])
            del chunk.numbers[own]
        places.extend(chunk.lines)
        values.extend(chunk.numbers)
        for cells, column in zip([*texts, answers], chunk.texts):
            cells.extend(column)
        check_two(answers)
        check_limits(len(places), len(features), reading)
    if not places:
        raise InputError(f"{lines.name} has no {'complete ' * bool(table.dropped)}rows of data")
    if weight and min(weights) < 0:
        line = places[weights.index(min(weights))]
        raise table.fault(weight[0], line, "a weight is a count, and cannot be negative")

    found = {j: c.column(j in forced, baseline, ADVICE) for j, c in zip(text, texts) if not known}
    columns = known or [found.get(j, Column(table.names[j])) for j in features]
    arrays = use_numpy(len(places), sum(len(column.features) for column in columns), reading)
    X = (design_array if arrays else design_lists)(columns, values, texts, len(places))
    y, labels = classes(answers, reading, model, arrays)
    source = Source(table.names[target], table.names[weight[0]] if weight else None)
    return Dataset(X, y, weights if weight else None, labels, columns, source, table.dropped)


def from_libsvm(lines: Lines, model: Model | None) -> Dataset:
    reading = lines.reading
    if reading.columns or reading.drop or reading.categorical or reading.weight:
        raise InputError(
            f"{lines.name} is a LIBSVM file, which has no named columns to choose from"
        )
    base, width = reading.index_base, len(model.w) if model else reading.width
    if width is not None and not 0 < width <= libsvm.MAX_WIDTH:
        raise InputError(f"--width is {width}, but must be from 1 to {libsvm.MAX_WIDTH}")
    cells, places, words = libsvm.Sparse(), [], []
    limit = (width or libsvm.MAX_WIDTH) + (base is None)
    for row in libsvm.rows(lines, base or 0, limit):
        if not row.label:
            raise InputError(f"{lines.name}, line {row.line} has no label")
        cells.add(row)
        places.append(row.line)
        words.append(row.label)
    if not cells.indices:
        raise InputError(f"{lines.name} has no index:value pairs")
    base = min(min(cells.indices), 1) if base is None else base
    needed = max(cells.indices) + 1 - base
    if needed > (width := width or needed):
        raise InputError(f"{lines.name} has {needed} columns, but {width} are expected")
    answers = TextCells("label", lambda i: f"{lines.name}, line {places[i]}")
    answers.extend(words)
    check_two(answers)
    arrays = use_numpy(len(places), width, reading)
    X = cells.matrix(base, width) if arrays else cells.lists(base, width)
    y, labels = classes(answers, reading, model, arrays)
    return Dataset(X, y, None, labels, None, Source(index_base=base))


def check_limits(N: int, K: int, reading: Reading) -> None:
    if reading.backend == "reference" or not backends.numpy_installed():
        try:
            check_size(N, K)
        except InputError as error:
            way = "--backend numpy" if backends.numpy_installed() else backends.INSTALL
            raise InputError(f"a table of at least {error}: {way}") from None
    if N * K > MAX_CELLS:
        raise InputError(
            f"the table has over {MAX_CELLS} cells, the limit for a file. "
            "Fit it from Python, as a numpy.memmap or a Dask array"
        )


def use_numpy(N: int, K: int, reading: Reading) -> bool:
    if reading.backend == "numpy" or (reading.backend == "auto" and backends.worth_numpy(N, K)):
        return True
    check_limits(N, K, reading)
    return False


def label_key(text: object) -> float | str:
    """Equal for the spellings of one label: Yes and YES, or 1, +1 and 1.0."""
    return min(numbers.readings(str(text)), default=folded(str(text)))


def check_two(answers: TextCells) -> None:
    if len(answers.spellings) > 2 and len(found := answers.levels(label_key)) > 2:
        complaint = f"is a third label, after {found[0]!r} and {found[1]!r}: there can be only two"
        raise answers.fault(found[2], complaint)


def classes(
    answers: TextCells, reading: Reading, model: Model | None, as_array: bool
) -> tuple[Any, tuple[Label, Label]]:
    """Whether each row is positive, and the labels (negative, positive)."""
    found = answers.levels(label_key)
    chosen = [] if reading.positive is None else [reading.positive]
    numeric = all(isinstance(label_key(text), float) for text in found + chosen)
    values: dict[Any, Any] = {label_key(text): text for text in chosen + found}
    if numeric:
        values = {key: int(key) if key == int(key) and abs(key) < 2**53 else key for key in values}
    positive = values[label_key(chosen[0])] if chosen else None
    if model and not chosen and set(values) <= set(map(label_key, model.labels)):
        labels = model.labels
    elif model and not chosen and model.labels != (0, 1):
        raise InputError(f"the model's labels are {model.labels}, but the file has {found}")
    else:
        labels = order([values[label_key(text)] for text in found], positive)
    is_positive = [label_key(text) == label_key(labels[1]) for text in answers.spellings]
    if not as_array:
        return [is_positive[code] for code in answers.codes], labels
    import numpy as np

    return np.array(is_positive)[np.asarray(answers.codes)], labels
