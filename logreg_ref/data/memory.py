"""The arguments X, y and sample_weight of a call from Python, as a design matrix or a dataset."""

from __future__ import annotations

from collections.abc import Sequence
from types import ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple

from .. import backends
from ..reference import InputError
from ..reference.checks import check_length, check_weights
from .dataset import Dataset
from .design import design_matrix, wants_arrays
from .encoding import Encoder, data_columns
from .gaps import Gaps
from .labels import Expected, check_label
from .learning import Learner
from .rows import Rows
from .schema import Schema, Source
from .screening import Screening
from .table import Table
from .targets import classes_of

if TYPE_CHECKING:
    from .design import Matrix
    from .vectors import Vector

# What a user passes is known only by what it can do, since its library may not be installed.
Given = Any
FRAME_LIBRARIES = ("pandas", "polars", "pyarrow", "narwhals", "modin", "cudf")


class Answers(NamedTuple):
    y: Vector
    weights: Vector | None
    ranking: Sequence[object]


def learn_dataset(
    X: Given,
    y: Given,
    sample_weight: Given = None,
    positive: object = None,
    categorical: Sequence[str | int] = (),
    backend: str = "auto",
) -> Dataset:
    """Training data, with the schema that it shows."""
    table = as_table(X, needs_reading=len(categorical) > 0 or starts_with_text(X))
    answers = read_answers(table, y, sample_weight)
    chosen = None if positive is None else check_label(positive)
    classes, labels = classes_of(answers.y, Expected(chosen, ranking=answers.ranking))
    if table is None:
        return Dataset(Schema(), X, classes, answers.weights, labels)

    positions = data_columns(table)
    if not positions:
        raise InputError("X has no columns")
    source = Source(named=table.has_names)
    gaps = Gaps(source, is_text=False)
    learner = Learner(table, positions, gaps, find_categorical(table, categorical))
    (batch,) = table.batches(learner.numeric, learner.text)
    N = len(batch.places)
    check_length(len(classes), N, "y")
    weights = checked_weights(answers.weights, N)
    screening = Screening(table, batch, gaps, drop_missing=False, is_training=True)
    learner.check(screening, weights)
    batch = screening.complete_rows()
    columns = learner.columns(batch, weights)
    width = sum(column.width for column in columns)
    as_array = wants_arrays(N, width, backend, table.gives_arrays)
    X = design_matrix(columns, positions, batch, as_array)
    return Dataset(Schema(columns, source), X, classes, weights, labels)


def encode_dataset(
    schema: Schema, width: int, expected: Expected, X: Given, y: Given, sample_weight: Given
) -> Dataset:
    """Labelled data, as a model with this schema and `width` weights reads it."""
    table = table_for(schema, width, X)
    answers = read_answers(table, y, sample_weight)
    classes, labels = classes_of(answers.y, expected._replace(ranking=answers.ranking))
    features = X if table is None else encode_table(schema, width, table)
    return Dataset(schema, features, classes, answers.weights, labels)


def encode(schema: Schema, width: int, X: Given) -> Matrix:
    """The design matrix of X. A matrix that is its own design comes back unread."""
    table = table_for(schema, width, X)
    features: Matrix = X if table is None else encode_table(schema, width, table)
    return features


def table_for(schema: Schema, width: int, X: Given) -> Table | None:
    needs_reading = not schema.takes_matrices
    if schema.columns and not needs_reading:
        needs_reading = starts_with_text(X)  # truth values, if all is well
    return as_table(X, needs_reading, len(schema.columns or ()) or width)


def encode_table(schema: Schema, width: int, table: Table) -> Matrix:
    encoder = Encoder(schema, width, table, data_columns(table))
    (batch,) = table.batches(encoder.numeric, encoder.text)
    gaps = Gaps(schema.source, is_text=False)
    screening = Screening(table, batch, gaps, drop_missing=False, is_training=False)
    encoder.check(screening)
    batch = screening.complete_rows()
    return design_matrix(encoder.inputs, encoder.positions, batch, table.gives_arrays)


def is_matrix_of_numbers(X: Given) -> bool:
    return type(X).__name__ == "ndarray" and X.ndim == 2 and X.dtype.kind in "biuf"


def as_table(X: Given, needs_reading: bool, width: int = 1) -> Table | None:
    """None for a matrix of numbers, which the backends read for themselves."""
    if is_from_frame_library(X):
        frame: Table = load_frames().Frame(X)
        return frame
    is_array = backends.is_array(X)
    if is_array and X.dtype.kind in "Mm":
        raise InputError("X holds dates or times. Turn them into numbers")
    if is_array and len(X.shape) == 1 and not X.dtype.names and X.dtype.kind != "O":
        raise InputError(
            "X has one dimension, so it could be one column or one row. "
            "Call its .reshape(-1, 1) for a column, or .reshape(1, -1) for a row"
        )
    if not needs_reading:
        return None
    if is_array and not hasattr(X, "tolist"):
        raise InputError(
            "a sparse or Dask array cannot hold levels or missing codes. "
            "If X is a design matrix, score it with Model(model.w, model.b)"
        )
    return Rows(backends.as_lists(X), width, is_array and backends.numpy_installed())


def is_from_frame_library(value: object) -> bool:
    if value is None or type(value).__name__ in ("list", "ndarray"):
        return False
    libraries = (kind.__module__.partition(".")[0] for kind in type(value).__mro__)
    is_known = any(name in FRAME_LIBRARIES for name in libraries)
    return is_known or hasattr(value, "columns") or hasattr(value, "to_frame")


def load_frames() -> ModuleType:
    backends.require("numpy", "data frames and series need")
    from . import frames

    return frames


def starts_with_text(X: Given) -> bool:
    """Whether the first row holds text. In a later row alone, text is a fault in a number."""
    if backends.is_array(X):
        X = X[:1].tolist() if hasattr(X, "tolist") and X.dtype.kind in "OUTV" and X.shape else ()
    if not isinstance(X, (list, tuple)) or not X or not isinstance(X[0], (list, tuple)):
        return False
    return any(isinstance(cell, str) for cell in X[0])


def find_categorical(table: Table, categorical: Sequence[str | int]) -> set[int]:
    """A frame's columns go by name, and those of rows by position."""
    wanted = [categorical] if isinstance(categorical, str) else categorical
    prefix = "" if table.has_names else "x"
    names = [item if isinstance(item, str) else f"{prefix}{item}" for item in wanted]
    return set(table.index.find_all(names))


def read_answers(table: Table | None, y: Given, sample_weight: Given) -> Answers:
    given = {"y": y, "sample_weight": sample_weight}
    ranking: Sequence[object] = ()
    in_series = [name for name, value in given.items() if is_from_frame_library(value)]
    if in_series:
        frames = load_frames()
        series = {name: frames.as_series(given[name], name) for name in in_series}
        beside = {"X": table.frame} if isinstance(table, frames.Frame) else {}
        frames.check_aligned(beside | series)
        ranking = frames.ranking(series["y"]) if "y" in series else ()
        given |= {name: frames.as_vector(values, name) for name, values in series.items()}
    return Answers(flattened(given["y"]), flattened(given["sample_weight"]), ranking)


def flattened(values: Given) -> Given:
    """A column vector as a plain one."""
    is_column = backends.is_array(values) and values.shape[1:] == (1,)
    return values.ravel() if is_column and hasattr(values, "ravel") else values


def checked_weights(weights: Given, N: int) -> Vector | None:
    if weights is None:
        return None
    if backends.is_array(weights) and backends.numpy_installed():
        checked: Vector = backends.load_numpy().as_weights(weights, N)
        return checked
    return check_weights(backends.as_lists(weights), N)
