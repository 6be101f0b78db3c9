"""A file as a stream of logits, in constant memory."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any

from .. import backends
from ..columns import Column, split_weights
from ..levels import TextCells
from ..model import Model
from ..reference import InputError
from ..reference.linalg import dot
from . import libsvm
from .table import BULK_BYTES, Chunk, Table
from .text import Lines

Batch = tuple[list[float], list[list[str]]]  # logits, and the carried columns beside them


class Scoring:
    """Iterate for batches. Afterwards `dropped` counts the incomplete rows that were left out."""

    def __init__(self, model: Model, lines: Lines, keep: Sequence[str]) -> None:
        self.model, self.lines, self.keep = model, lines, keep
        self.dropped = 0

    def __iter__(self) -> Iterator[Batch]:
        # A file of nothing but labels is LIBSVM too, if the model's was and no table is asked for.
        expected = self.model.source.index_base is not None and self.lines.reading.header
        return self.sparse() if libsvm.is_libsvm(self.lines, expected) else self.table()

    def sparse(self) -> Iterator[Batch]:
        w, base = self.model.w, self.model.source.index_base
        base = self.lines.reading.index_base if base is None else base
        if base is None:
            raise InputError("the model was not fitted on a LIBSVM file: give --index-base 0 or 1")
        if set(self.keep) - {"label"}:
            raise InputError("from a LIBSVM file, --keep can carry only `label`")
        rows = libsvm.rows(self.lines, base, len(w))
        while batch := list(itertools.islice(rows, 1000)):
            z = [
                dot([w[j - base] for j in row.indices], row.values) + self.model.b for row in batch
            ]
            carried = [[row.label for row in batch] for _ in self.keep]
            yield self.finite(z, [row.line for row in batch]), carried

    def table(self) -> Iterator[Batch]:
        model = self.model
        table = Table(self.lines, [column.name for column in model.columns or []])
        columns = model.columns or [Column(name) for name in model.names]
        positions = self.positions(table, columns)
        terms = list(zip(positions, split_weights(columns, model.w)))
        numeric = [(j, weight) for j, weight in terms if not isinstance(weight, dict)]
        text = [(j, weights) for j, weights in terms if isinstance(weights, dict)]
        w = [weight for _, weight in numeric]
        bulk = backends.numpy_installed()
        wanted = [j for j, _ in numeric], [j for j, _ in text], table.find_all(self.keep)
        for chunk in table.chunks(*wanted, bulk=bulk):
            z = self.products(chunk, w, bulk and self.lines.size > BULK_BYTES)
            # An indicator times its weight is the weight, so look that up.
            for (j, weights), column in zip(text, chunk.texts):
                cells = TextCells(table.names[j], self.namer(chunk.lines))
                cells.extend(column)
                found = cells.lookup(weights)
                z = [zi + found[code] for zi, code in zip(z, cells.codes)]
            yield self.finite([zi + model.b for zi in z], chunk.lines), chunk.texts[len(text) :]
        self.dropped = table.dropped

    def positions(self, table: Table, columns: list[Column]) -> list[int]:
        """By name. Where the model or the file has no names, by order."""
        names = [column.name for column in columns]
        reading = table.reading
        if self.model.columns and reading.header:
            return table.find_all(names)
        positions = table.chosen()
        if len(positions) == len(columns):
            return positions
        if self.model.columns and set(names) <= set(table.names):
            return table.find_all(names)
        raise InputError(
            f"{table.name} has {len(positions)} columns, but the model takes {len(columns)}. "
            "Without names on both sides they match by order: pick them with --columns or --drop"
        )

    def products(self, chunk: Chunk, w: list[float], with_numpy: bool) -> list[float]:
        N, K = len(chunk.lines), len(w)
        if not with_numpy:
            return [dot(w, chunk.numbers[i * K : (i + 1) * K]) for i in range(N)]
        import numpy as np

        return list(np.einsum("ij,j", np.asarray(chunk.numbers).reshape(N, K), w).tolist())

    def namer(self, lines: Sequence[int]) -> Any:
        return lambda i: f"{self.lines.name}, line {lines[i]}"

    def finite(self, z: list[float], lines: Sequence[int]) -> list[float]:
        for i in (i for i, zi in enumerate(z) if not math.isfinite(zi)):
            raise InputError(f"{self.namer(lines)(i)} has values so large that its logit overflows")
        return z
