"""The arithmetic on one block of rows. Numbers in brackets cite docs/specification.md."""

from __future__ import annotations

import operator
from typing import Any

import numpy as np

from .arrays import Array, is_sparse

LARGEST_EXPONENT = 700.0  # exp overflows past 709, and sig(700) is 1 to 300 digits
SHORT_ROW = 12


class Block:
    """Rows X, signs 1 - 2y, and weights c (None for ones). A is X beside ones that are not stored.

    Under a change of variables, X is computed from the user's rows, which stay in `raw`.
    """

    def __init__(self, X: Any, signs: Any, c: Array | None, raw: Any) -> None:
        self.X, self.XT, self.signs, self.c, self.raw = X, X.T, signs.astype(float), c, raw
        self.sparse = is_sparse(X)
        # `@` keeps other threads waiting when its result is short. `dot` never does, but copies
        # any array with gaps.
        self.dot: Any = np.dot if not self.sparse and X.flags.forc else operator.matmul
        self.theta: Array | None = None
        self.d: Array | None = None
        self.twin: Block | None = None

    def times(self, v: Array) -> Array:
        """A v, which for v = θ is the logits (1)."""
        z: Array = self.dot(self.X, v[:-1])
        z += v[-1]
        return z

    def transpose_times(self, r: Array) -> Array:
        """Aᵀ r"""
        out = np.empty(self.X.shape[1] + 1)
        out[:-1] = self.dot(self.XT, r)
        out[-1] = np.add.reduce(r)
        return out

    def loss(self, theta: Array) -> tuple[float, Array, Array]:
        """The loss (3) from one exp a row, then c·Pr[wrong class] and 1 / Pr[right class]."""
        u = self.times(theta)
        u *= self.signs
        beyond = None
        if np.maximum.reduce(u) > LARGEST_EXPONENT:  # the loss goes on as a straight line
            beyond = np.maximum(u - LARGEST_EXPONENT, 0)
            np.minimum(u, LARGEST_EXPONENT, out=u)
        odds = np.exp(u, out=u)
        losses = np.log1p(odds)
        if beyond is not None:
            losses += beyond
        loss = np.add.reduce(losses) if self.c is None else np.dot(losses, self.c)
        total = np.add(odds, 1, out=losses)
        wrong = np.divide(odds, total, out=odds)
        if self.c is not None:
            wrong *= self.c
        return float(loss), wrong, total

    def evaluate(self, theta: Array, hessian: Any) -> tuple[Any, ...]:
        """This block's share of the loss, the gradient (4) and, given a dtype, the Hessian (6)."""
        if theta is not self.theta:  # a Hessian is often wanted where a line search has just been
            loss, wrong, total = self.loss(theta)
            self.sums = loss, self.transpose_times(wrong * self.signs)
            self.theta, self.tails, self.d = theta, (wrong, total), None
        return (*self.sums, self.gram(self.curvatures(theta), hessian)) if hessian else self.sums

    def curvatures(self, theta: Array) -> Array:
        """c p (1 - p)"""
        self.evaluate(theta, None)
        self.d = np.divide(*self.tails) if self.d is None else self.d
        return self.d

    def gram(self, d: Array, dtype: Any = float) -> Array:
        """Aᵀ diag(d) A"""
        N, K = self.X.shape
        H = np.zeros((K + 1, K + 1))
        H[-1] = H[:, -1] = self.transpose_times(d)
        if self.sparse:
            H[:-1, :-1] = self.sparse_gram(d).toarray()
        elif K <= SHORT_ROW or (K <= 24 and dtype is float):
            # With short rows, NumPy is faster along columns, and BLAS on pieces this small.
            step = 900_000 // K**2
            for i in range(0, N, step):
                X = self.X[i : i + step]
                H[:-1, :-1] += self.dot(np.multiply(X.T, d[i : i + step], order="C"), X)
        else:
            scaled = self.X.astype(dtype)
            scaled *= np.sqrt(d.astype(dtype))[:, None]
            # NumPy sees the symmetry, and does half the work.
            H[:-1, :-1] = np.dot(scaled.T, scaled)
        return H

    def sparse_gram(self, d: Array) -> Any:
        scaled = self.X.copy()
        scaled.data *= np.repeat(d, np.diff(scaled.indptr))
        return self.XT.tocsr() @ scaled

    def in_type(self, dtype: Any) -> Block:
        """This block, or its float32 copy, which is read twice as fast."""
        if dtype is not np.float32:
            return self
        if self.twin is None:
            self.twin = Block(self.X.astype(dtype), self.signs, self.c, self.raw)
        return self.twin

    def hessian_times(self, theta: Array, v: Array) -> tuple[Array]:
        """In the precision of v."""
        block = self.in_type(v.dtype.type)
        z = block.times(v)
        z *= self.curvatures(theta)
        return (block.transpose_times(z),)

    def hessian_edges(self, theta: Array) -> tuple[Array, Array]:
        """The Hessian's diagonal over w, and its last row."""
        d = self.curvatures(theta)
        if self.sparse:
            return self.XT.power(2) @ d, self.transpose_times(d)
        return np.einsum("i,ij,ij->j", d, self.X, self.X), self.transpose_times(d)

    def sparse_hessian(self, theta: Array) -> tuple[Any, Array]:
        """The Hessian over w, and its last row."""
        d = self.curvatures(theta)
        return self.sparse_gram(d), self.transpose_times(d)

    def shifts(
        self, theta: Array, steps: list[Array | None], enough: list[float]
    ) -> tuple[Any, ...]:
        """Each step's largest |Δz| / (1 + |z|), or just |Δz| if that is small `enough`."""
        found = []
        for step, limit in zip(steps, enough):
            dz = np.zeros(1) if step is None else np.abs(self.times(step))
            if np.maximum.reduce(dz) > limit:
                dz /= 1 + np.abs(self.times(theta))
            found.append(float(np.maximum.reduce(dz)))
        return tuple(found)

    def shift_from_raw(self, theta: Array, original: Array) -> tuple[float]:
        """How far the user's rows and variables miss the logits of the changed ones."""
        z = self.times(theta)
        missed = self.raw @ original[:-1] + original[-1] - z
        return (float(np.max(np.abs(missed) / (1 + np.abs(z)))),)

    def moments(self, centre: Array) -> tuple[Array, ...]:
        """For each column, the weighted sums of x - centre, its size and its square."""
        c = np.ones(len(self.signs)) if self.c is None else self.c
        if not self.sparse:
            gaps = self.X - centre
            return c @ gaps, c @ np.abs(gaps), c @ gaps**2
        rows, columns = np.repeat(c, np.diff(self.X.indptr)), self.X.indices

        def sums(values: Any) -> Any:
            return np.bincount(columns, values, len(centre))

        # The weight of each column's unstored zeros, which must be exactly 0 if there are none.
        zeros = np.where(sums(rows > 0) < np.count_nonzero(c), c.sum() - sums(rows), 0)
        gaps = self.X.data - centre[columns]
        return tuple(
            sums(rows * f(gaps)) + zeros * f(-centre) for f in (np.positive, abs, np.square)
        )
