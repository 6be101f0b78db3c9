"""A file as a stream of logits, in constant memory."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...reference import InputError
from ...reference.linalg import dot
from .. import vectors
from ..encoding import Encoder, indicators
from ..report import place
from ..schema import Schema, Term, terms
from ..screening import Screening
from ..table import Batch, Coded, Table, Unusable
from . import libsvm
from .opening import gaps_in, offered_columns, open_data
from .reading import Reading
from .text import Text

SPARSE_BATCH = 1000  # rows
OVERFLOW = "has values so large that its logit overflows"


class Scores(NamedTuple):
    logits: list[float]
    carried: list[list[str]]  # the kept columns


class Scoring:
    """Iterate for scores. Afterwards, `dropped` counts the rows that were left out."""

    def __init__(
        self, schema: Schema, w: list[float], b: float, reading: Reading, keep: Sequence[str]
    ) -> None:
        self.schema = schema
        self.w = w
        self.b = b
        self.reading = reading.following(schema.source)
        self.keep = keep
        self.dropped = 0

    def scores(self, path: str) -> Iterator[Scores]:
        with open_data(path, self.reading, self.schema) as data:
            yield from self.of_table(data) if isinstance(data, Table) else self.of_libsvm(data)

    def of_libsvm(self, text: Text) -> Iterator[Scores]:
        base = self.schema.source.index_base
        if base is None:
            base = self.reading.index_base
        if base is None:
            raise InputError("the model was not fitted on a LIBSVM file: give --index-base 0 or 1")
        if set(self.keep) - {"label"}:
            raise InputError("from a LIBSVM file, --keep can carry only `label`")
        rows = libsvm.rows(text, base, len(self.w), self.reading)
        while batch := list(itertools.islice(rows, SPARSE_BATCH)):
            z = [dot([self.w[j - base] for j in row.indices], row.values) + self.b for row in batch]
            if (i := first_overflow(z)) is not None:
                raise InputError(f"{text.name}, line {batch[i].line} {OVERFLOW}")
            yield Scores(z, [[row.label for row in batch] for _ in self.keep])

    def of_table(self, table: Table) -> Iterator[Scores]:
        encoder = Encoder(self.schema, len(self.w), table, offered_columns(table, self.reading))
        weights = dict(zip(encoder.positions, terms(encoder.inputs, self.w)))
        kept = table.index.find_all(self.keep)
        for read in table.batches(encoder.numeric, list(dict.fromkeys([*encoder.text, *kept]))):
            gaps = gaps_in(table, self.reading, self.schema)
            screening = Screening(table, read, gaps, self.reading.drop_missing, is_training=False)
            encoder.check(screening)
            batch = screening.complete_rows()
            self.dropped += len(read.places) - len(batch.places)
            z = self.logits(encoder, weights, batch)
            if (i := first_overflow(z)) is not None:
                raise InputError(f"{table.name}, {place(table, batch, i)} {OVERFLOW}")
            yield Scores(z, [as_texts(batch.texts[j], table.names[j]) for j in kept])
        self.dropped += table.blank_rows

    def logits(self, encoder: Encoder, weights: dict[int, Term], batch: Batch) -> list[float]:
        w = [weight for weight in weights.values() if isinstance(weight, float)]
        z = products(w, encoder.numeric, batch)
        for j, levels in encoder.levels.items():
            of_level = weights[j]
            assert isinstance(of_level, list)
            # An indicator times its weight is the weight, so look that up.
            z = [zi + of_level[k] for zi, k in zip(z, indicators(levels, batch.texts[j]))]
        return [zi + self.b for zi in z]


def products(w: list[float], positions: list[int], batch: Batch) -> list[float]:
    """w times the numeric columns of each row."""
    if not w:
        return [0.0] * len(batch.places)
    if vectors.is_plain(batch.places):
        return [dot(w, list(x)) for x in zip(*(batch.numbers[j].values for j in positions))]
    import numpy as np

    z = np.zeros(len(batch.places))
    with np.errstate(all="ignore"):  # the caller names the row that overflows
        for weight, j in zip(w, positions):
            z += weight * np.asarray(batch.numbers[j].values)
    return list(z.tolist())


def first_overflow(z: list[float]) -> int | None:
    return next((i for i, zi in enumerate(z) if not math.isfinite(zi)), None)


def as_texts(column: Coded, name: str) -> list[str]:
    for cell in column.cells:
        if isinstance(cell, Unusable):
            raise InputError(f"column {name!r} cannot be kept: {cell.complaint}")
    texts = ["" if cell is None else str(cell) for cell in column.cells]
    return [texts[code] for code in column.codes]
