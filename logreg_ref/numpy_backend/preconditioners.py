"""Cheap likenesses of the Hessian's factor, with `whiten` and `colour` as in `direct.Factor`."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from scipy.linalg import lapack

from ..reference.stopping import failure
from .arrays import Array, is_sparse
from .block import Block
from .direct import Factor
from .problem import Point, norm

MAX_REST = 3000  # columns in the dense part of an elimination


class Diagonal:
    """Columns centred and scaled, with the rows weighted by their curvature."""

    def __init__(self, at: Point) -> None:
        lam, scale, R = at.problem.penalty
        diagonal, edge = at.problem.rows.reduce(Block.hessian_edges, at.theta)
        if not math.isfinite(diagonal.sum()):
            raise failure("overflow")
        self.least = lam * scale[:-1] ** 2  # the curvature that the penalty alone guarantees
        self.spread = (diagonal / self.least).sum() if diagonal.max() < 1e20 else math.inf
        self.spread = self.spread if self.least.min() > 1e-20 else math.inf
        diagonal += self.least if R is None else self.least + lam * R[0, :-1] ** 2
        edge += at.problem.penalty.times(np.append(np.zeros(len(diagonal)), 1.0))
        self.centre = edge[:-1] / edge[-1]
        # Centring can cancel to nothing but rounding error.
        floor = np.maximum(self.least, 1e-14 * diagonal)
        centred = np.maximum(diagonal - self.centre * edge[:-1], floor)
        self.sizes = np.sqrt(np.append(centred, edge[-1]))

    def whiten(self, g: Array) -> Array:
        u = g.copy()
        u[:-1] -= g[-1] * self.centre
        u /= self.sizes
        return u

    def colour(self, u: Array) -> Array:
        v: Array = u / self.sizes
        v[-1] -= self.centre @ v[:-1]
        return v

    def bound(self, residual: Array) -> float:
        """The most that a step with this residual can be off, given the least curvature."""
        on_w = (residual[:-1] - residual[-1] * self.centre) / np.sqrt(self.least)
        on_b = abs(residual[-1]) / self.sizes[-1] ** 2
        return float(norm(on_w) / math.sqrt(self.least.min()) + on_b)


def exclusive_range(X: Any) -> tuple[int, ...]:
    """The longest run of columns of which no row has two, such as one factor's indicators.

    Empty unless that leaves few enough other columns for an `Elimination` to pay.
    """
    if not is_sparse(X) or not X.nnz:
        return ()
    K, lengths = X.shape[1], np.diff(X.indptr).astype(float)
    if lengths @ lengths > 40 * X.nnz:
        return ()
    indices = X.indices if X.has_sorted_indices else X.sorted_indices().indices
    together = np.ones(X.nnz + 1, bool)  # whether an entry is in the same row as the one before
    together[X.indptr] = False
    stop = np.full(K, K, indices.dtype)
    np.minimum.at(stop, indices[:-1], np.where(together[1:-1], indices[1:], stop[0]))
    stop = np.minimum.accumulate(stop[::-1])[::-1]
    start = int((stop - np.arange(K)).argmax())
    rest = K - int(stop[start] - start)
    return (start, int(stop[start])) if rest <= MAX_REST and rest**3 <= 3e4 * X.nnz else ()


class Elimination:
    """A Cholesky factor that begins with exclusive columns, whose block of the Hessian is diagonal.

    Crossed and nested factors have directions that only λ holds, which stall a `Diagonal`.
    """

    def __init__(self, first: slice, rest: Any, sizes: Array, C: Any, factor: Factor) -> None:
        self.first, self.rest, self.sizes, self.factor = first, rest, sizes, factor
        self.C, self.CT = C, C.T

    @staticmethod
    def at(at: Point, start: int, stop: int) -> Elimination | None:
        from scipy import sparse

        G, edge = at.problem.rows.reduce(Block.sparse_hessian, at.theta)
        penalty = at.problem.penalty.lam * at.problem.penalty.scale**2
        first, rest = slice(start, stop), np.r_[:start, stop : len(edge)]
        G = sparse.hstack([G, sparse.csr_array(edge[:-1, None])], format="csr")
        sizes = np.sqrt(G.diagonal()[first] + penalty[first])
        C = sparse.csr_array(G[first][:, rest])
        C.data /= np.repeat(sizes, np.diff(C.indptr))
        S = np.vstack([G[rest[:-1]][:, rest].toarray(), edge[rest]])
        S -= (C.T.tocsr() @ C).toarray()
        S.flat[:: len(S) + 1] += penalty[rest]
        L, failed = lapack.dpotrf(S.T, lower=1, clean=0, overwrite_a=1)
        return None if failed else Elimination(first, rest, sizes, C, Factor(L, at.theta))

    def whiten(self, g: Array) -> Array:
        u = np.empty(len(g))
        u[self.first] = g[self.first] / self.sizes
        u[self.rest] = self.factor.whiten(g[self.rest] - self.CT @ u[self.first])
        return u

    def colour(self, u: Array) -> Array:
        v = np.empty(len(u))
        v[self.rest] = self.factor.colour(u[self.rest])
        v[self.first] = (u[self.first] - self.C @ v[self.rest]) / self.sizes
        return v
