"""A whole file, as a dataset."""

from __future__ import annotations

import functools
import math
from typing import TYPE_CHECKING, Callable, NamedTuple

from ... import backends
from ...reference import InputError
from ...reference.checks import check_total_weight
from .. import vectors
from ..answers import Answers, complaint_about, counted_answers
from ..dataset import Dataset
from ..design import check_reference_size, design_matrix, wants_arrays
from ..encoding import Encoder
from ..gathering import gather
from ..labels import Expected
from ..learning import Learner, Wishes
from ..names import listing, shown
from ..schema import Schema, Source
from ..screening import Screening
from ..table import Batch, Table
from ..targets import check_target, classes_in
from .delimited import Delimited
from .libsvm import libsvm_dataset
from .opening import gaps_in, offered_columns, open_data
from .reading import Reading

if TYPE_CHECKING:
    from ..vectors import Vector

MAX_CELLS = 1_000_000_000  # 8 GB


class Choice(NamedTuple):
    """Some of a table's columns, and those of them that are categorical."""

    features: list[int]
    categorical: list[int]


class Known(NamedTuple):
    """What a model has to say about a file of labelled data. By default, there is no model."""

    schema: Schema = Schema()
    width: int | None = None
    labels: Expected = Expected()
    choose: Callable[[Table, list[int]], Choice] | None = None  # among the columns on offer
    by_order: bool = False  # if the schema has no columns, take the file's as numbers


class Roles(NamedTuple):
    features: list[int]
    target: int
    weight: int | None
    trials: int | None

    @property
    def numeric(self) -> list[int]:
        """Those apart from the features that hold numbers."""
        counts = [] if self.trials is None else [self.target, self.trials]
        return counts if self.weight is None else [self.weight, *counts]


def read_dataset(path: str, reading: Reading, known: Known | None = None) -> Dataset:
    if reading.backend == "numpy":
        backends.load_numpy()  # if it is missing, say so before a long read
    known = known or Known()
    reading = reading.following(known.schema.source)
    expected = known.labels._replace(positive=reading.positive)
    with open_data(path, reading, known.schema, [reading.target or ""]) as data:
        if isinstance(data, Table):
            return table_dataset(data, reading, known._replace(labels=expected))
        return libsvm_dataset(data, reading, known.width, expected)


def table_dataset(table: Table, reading: Reading, known: Known) -> Dataset:
    roles = find_roles(table, reading)
    reader = column_reader(table, reading, known, roles)
    batch = read_whole(table, reading, reader, roles)
    rows_read = len(batch.places) + table.blank_rows

    gaps = gaps_in(table, reading, known.schema)
    screening = Screening(table, batch, gaps, reading.drop_missing, isinstance(reader, Learner))
    if roles.weight is not None:
        check_weights(screening, roles.weight)
    if roles.trials is None:
        check_target(screening, roles.target)
    else:
        check_trials(screening, roles.target, roles.trials)
    reader.check(screening, counts_in(batch, roles))
    batch = screening.complete_rows()
    N = len(batch.places)
    if N == 0:
        raise InputError(f"{table.name} has no complete rows of data")

    answers = answers_in(table, batch, roles, known.labels)
    counts = answers.counts()
    if counts is not None:
        check_total_weight(vectors.total(counts))
    columns = reader.columns(batch, counts)
    width = sum(column.width for column in columns)
    as_array = wants_arrays(N, width, reading.backend, table.gives_arrays)
    X = design_matrix(columns, reader.positions, batch, as_array)
    data = answers.dataset(Schema(tuple(columns), source_of(table, reading, roles)), X)
    return data._replace(dropped=rows_read - N, unseen=len(screening.unseen - screening.incomplete))


def answers_in(table: Table, batch: Batch, roles: Roles, expected: Expected) -> Answers:
    weights = None if roles.weight is None else batch.numbers[roles.weight].values
    if roles.trials is not None:
        successes, trials = (batch.numbers[j].values.tolist() for j in (roles.target, roles.trials))
        return counted_answers(successes, trials, weights, expected)
    expected = expected._replace(ranking=table.ranking(roles.target))
    return Answers(
        *classes_in(batch.texts[roles.target], weights, expected, table.is_text), weights
    )


def find_roles(table: Table, reading: Reading) -> Roles:
    if reading.target is None:
        names = listing(filter(None, table.names))
        raise InputError(f"name the column to predict with --target. {table.name} has {names}")
    target = table.index.find(reading.target)
    weight = table.index.find(reading.weight) if reading.weight else None
    trials = table.index.find(reading.trials) if reading.trials else None
    others = [j for j in (target, weight, trials) if j is not None]
    features = offered_columns(table, reading, others)
    if not features or len(set(others)) < len(others):
        raise InputError(f"{table.name} needs a target, and other columns for features and weights")
    return Roles(features, target, weight, trials)


def column_reader(table: Table, reading: Reading, known: Known, roles: Roles) -> Learner | Encoder:
    if known.width and (known.schema.columns or known.by_order):
        return Encoder(known.schema, known.width, table, roles.features)
    named = table.index.find_all(reading.columns)
    choice = known.choose(table, roles.features) if known.choose else Choice(roles.features, [])
    wishes = Wishes(
        categorical={*choice.categorical, *table.index.find_all(reading.categorical)},
        vouched=set(choice.features if known.choose else named),
        baselines=dict(find_baseline(table, text) for text in reading.baseline),
        fills=reading.fill_missing,
        mark_is_stated=reading.decimal is not None,
        rows_are_groups=roles.trials is not None,
    )
    return Learner(table, choice.features, gaps_in(table, reading, known.schema), wishes)


def find_baseline(table: Table, text: str) -> tuple[int, str]:
    """From COLUMN=LEVEL, where either may hold an equals sign of its own."""
    splits = [(text[:k], text[k + 1 :]) for k, letter in enumerate(text) if letter == "="]
    if not splits:
        raise InputError(f"--baseline is {shown(text)}, but must be COLUMN=LEVEL")
    name, level = next((split for split in splits if table.index.matches(split[0])), splits[0])
    return table.index.find(name), level


def read_whole(table: Table, reading: Reading, reader: Learner | Encoder, roles: Roles) -> Batch:
    check_rows = functools.partial(check_limits, K=len(reader.positions), backend=reading.backend)
    check_rows(table.least_rows())
    text = [*reader.text, roles.target] if roles.trials is None else reader.text
    batch = gather(table.batches([*reader.numeric, *roles.numeric], text), check_rows)
    if batch is None:
        raise InputError(f"{table.name} has no rows of data")
    return batch


def check_limits(N: int, K: int, backend: str) -> None:
    check_reference_size(N, K, backend)
    if N * K > MAX_CELLS:
        raise InputError(
            f"the table has over {MAX_CELLS} cells, the limit for a file. "
            "Fit it from Python, as a numpy.memmap or a Dask array"
        )


def check_weights(screening: Screening, j: int) -> None:
    screening.check_numbers(j, is_feature=False)
    values = screening.batch.numbers[j].values.tolist()
    codes = screening.gaps.numbers
    negative = [row for row, value in enumerate(values) if value < 0 and value not in codes]
    screening.add(j, negative, lambda _: "a weight is a count, and cannot be negative")


def check_trials(screening: Screening, target: int, trials: int) -> None:
    for j in (target, trials):
        screening.check_numbers(j, is_feature=False)
    pairs = list(zip(*(screening.batch.numbers[j].values.tolist() for j in (target, trials))))
    codes = screening.gaps.numbers
    complete = (
        i for i, pair in enumerate(pairs) if not math.isnan(sum(pair)) and codes.isdisjoint(pair)
    )
    rows = [i for i in complete if complaint_about(*pairs[i])]
    screening.add(target, rows, lambda row: complaint_about(*pairs[row]) or "")


def counts_in(batch: Batch, roles: Roles) -> Vector | None:
    """What each row counts for, before the rows are screened."""
    columns = [batch.numbers[j].values for j in (roles.weight, roles.trials) if j is not None]
    if len(columns) == 2:
        return [c * n for c, n in zip(*columns)]
    return columns[0] if columns else None


def source_of(table: Table, reading: Reading, roles: Roles) -> Source:
    source = Source(
        target=table.names[roles.target],
        weight=None if roles.weight is None else table.names[roles.weight],
        missing=reading.missing,
        trials=None if roles.trials is None else table.names[roles.trials],
    )
    if not isinstance(table, Delimited):
        return source
    return source._replace(
        named=table.has_names,
        header=table.has_names,
        width=None if table.has_names else len(table.names),
        decimal=table.marks.mark,
        separator=table.layout.separator,
    )
