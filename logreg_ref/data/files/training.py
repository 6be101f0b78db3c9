"""A whole file, as a dataset."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING, Callable, NamedTuple

from ... import backends
from ...reference import InputError
from ...reference.checks import check_total_weight
from .. import vectors
from ..dataset import Dataset
from ..design import check_reference_size, design_matrix, wants_arrays
from ..encoding import Encoder
from ..gathering import gather
from ..labels import Expected
from ..learning import Learner
from ..names import listing
from ..schema import Schema, Source
from ..screening import Screening
from ..table import Batch, Table
from ..targets import check_target, classes_in
from .delimited import Delimited
from .libsvm import libsvm_dataset
from .opening import gaps_in, offered_columns, open_data
from .reading import Reading

if TYPE_CHECKING:
    from ..vectors import Floats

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


class Roles(NamedTuple):
    features: list[int]
    target: int
    weight: int | None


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
    check_target(screening, roles.target)
    reader.check(screening, weights_in(batch, roles))
    batch = screening.complete_rows()
    N = len(batch.places)
    if N == 0:
        raise InputError(f"{table.name} has no complete rows of data")

    weights = weights_in(batch, roles)
    if weights is not None:
        check_total_weight(vectors.total(weights))
    columns = reader.columns(batch, weights)
    width = sum(column.width for column in columns)
    as_array = wants_arrays(N, width, reading.backend, table.gives_arrays)
    X = design_matrix(columns, reader.positions, batch, as_array)
    expected = known.labels._replace(ranking=table.ranking(roles.target))
    y, labels = classes_in(batch.texts[roles.target], weights, expected, table.is_text)
    schema = Schema(tuple(columns), source_of(table, reading, roles))
    return Dataset(schema, X, y, weights, labels, rows_read - N)


def find_roles(table: Table, reading: Reading) -> Roles:
    if reading.target is None:
        names = listing(filter(None, table.names))
        raise InputError(f"name the column to predict with --target. {table.name} has {names}")
    target = table.index.find(reading.target)
    weight = table.index.find(reading.weight) if reading.weight else None
    features = offered_columns(table, reading, [target] if weight is None else [target, weight])
    if not features or weight == target:
        raise InputError(f"{table.name} needs a target, and other columns for features and weights")
    return Roles(features, target, weight)


def column_reader(table: Table, reading: Reading, known: Known, roles: Roles) -> Learner | Encoder:
    if known.schema.columns and known.width:
        return Encoder(known.schema, known.width, table, roles.features)
    named = table.index.find_all(reading.columns)
    choice = known.choose(table, roles.features) if known.choose else Choice(roles.features, [])
    return Learner(
        table,
        choice.features,
        gaps_in(table, reading, known.schema),
        categorical={*choice.categorical, *table.index.find_all(reading.categorical)},
        vouched=set(choice.features if known.choose else named),
        mark_is_stated=reading.decimal is not None,
    )


def read_whole(table: Table, reading: Reading, reader: Learner | Encoder, roles: Roles) -> Batch:
    check_rows = functools.partial(check_limits, K=len(reader.positions), backend=reading.backend)
    check_rows(table.least_rows())
    numeric = reader.numeric if roles.weight is None else [*reader.numeric, roles.weight]
    batch = gather(table.batches(numeric, [*reader.text, roles.target]), check_rows)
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


def weights_in(batch: Batch, roles: Roles) -> Floats | None:
    return None if roles.weight is None else batch.numbers[roles.weight].values


def source_of(table: Table, reading: Reading, roles: Roles) -> Source:
    source = Source(
        target=table.names[roles.target],
        weight=None if roles.weight is None else table.names[roles.weight],
        missing=reading.missing,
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
