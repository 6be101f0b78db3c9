"""Prediction on arrays. Numbers in brackets are equations of docs/specification.md."""

from __future__ import annotations

import math
from typing import Any, Callable

import numpy as np

from ..reference import sigmoid
from ..reference.checks import check_logit
from . import threads
from .arrays import Array, as_matrix, check_cells, is_dask, is_sparse
from .rows import BLOCK_CELLS, cuts, floats

BELOW_ONE = np.nextafter(1.0, 0.0)


class Scorer:
    """A model's coefficients as an array. `source` tells the model whether they are current."""

    def __init__(self, w: list[float], b: float, labels: tuple[Any, Any]) -> None:
        self.source = (list(w), b, labels)
        self.w, self.b = np.array(w, dtype=float), b
        self.labels = np.array(labels, dtype=None if type(labels[0]) is type(labels[1]) else object)

    def logit(self, X: Any) -> Any:
        z = self.single(X)
        return self.apply(X, np.asarray, float) if z is None else np.array([z])

    def probability(self, X: Any) -> Any:
        z = self.single(X)
        return self.apply(X, probabilities, float) if z is None else np.array([sigmoid(z)])

    def predict(self, X: Any) -> Any:
        z = self.single(X)
        if z is None:
            return self.apply(X, self.classes, self.labels.dtype)
        return (self.labels[1:] if z >= 0 else self.labels[:1]).copy()

    def classes(self, z: Array) -> Any:
        return self.labels.take((z >= 0).view(np.int8))  # (7)

    def single(self, X: Any) -> float | None:
        """The logit of one sound row, for which a pass would be all overhead; otherwise None."""
        if type(X) is not np.ndarray or X.shape != (1, len(self.w)) or X.dtype.kind not in "fi":
            return None
        z = float(np.vdot(X, self.w)) + self.b  # vdot, unlike dot, does not warn of overflow
        return z if math.isfinite(z) else None

    def apply(self, X: Any, function: Callable[[Array], Any], dtype: Any, first: int = 0) -> Any:
        X = as_matrix(X, len(self.w))
        if is_dask(X):
            X = X.rechunk({1: -1})
            starts = np.cumsum([0, *X.chunks[0]])

            def chunk(rows: Any, block_id: tuple[int, ...]) -> Any:
                return self.apply(rows, function, dtype, starts[block_id[0]])

            return X.map_blocks(chunk, drop_axis=1, dtype=dtype, meta=np.empty(0, dtype))
        out = np.empty(X.shape[0], dtype)
        if not len(out):
            return out
        # Slicing a sparse matrix copies it, which costs more than the one product needed here.
        edges = [0, len(out)] if is_sparse(X) else cuts(X)

        def block(i: int) -> bool:
            rows = X if is_sparse(X) else floats(X[edges[i] : edges[i + 1]])
            z = rows @ self.w
            z += self.b
            out[edges[i] : edges[i + 1]] = function(z)
            return bool(np.isfinite(z).all())

        with threads.Team() if X.size > BLOCK_CELLS else np.errstate(all="ignore"):
            if not threads.fold(block, len(edges) - 1, min):
                for start, stop in zip(edges, edges[1:]):
                    self.find_fault(floats(X[start:stop]), first + start)
        return out

    def find_fault(self, rows: Any, first: int) -> None:
        check_cells(rows, first)
        z = rows @ self.w + self.b
        i = int(np.isfinite(z).argmin())
        check_logit(z[i], first + i)


def probabilities(z: Array) -> Array:
    """(2), as 1 / (1 + e) or e / (1 + e) with e = exp(-|z|). Below z = 0 it stays below 0.5."""
    e = np.exp(-np.abs(z))
    p: Array = np.maximum(np.minimum(e, BELOW_ONE), z >= 0)
    e += 1
    p /= e
    return p
