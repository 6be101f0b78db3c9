"""More columns than rows: w is a mix of the rows, so N variables are enough."""

from __future__ import annotations

import contextlib
import operator
from typing import Any, Callable

import numpy as np
from scipy import linalg

from ..reference import ConvergenceError
from ..reference.stopping import check_logits_kept, failure, too_large_to_mix
from . import threads
from .arrays import Array
from .direct import MAX_COLUMNS
from .problem import Penalty, Problem, mean_and_scale, norm
from .rows import Rows, floats
from .run import Run

Reduction = tuple[Array, Callable[[Array], Array]]  # new rows, and the way from their weights to w


def solve_wide(rows: Rows, descend: Callable[[Problem], None], run: Run) -> None:
    """Try ever more careful reductions, until one is shown to have lost nothing."""
    options = run.options
    X, mean, scale = floats(rows.X), np.zeros(rows.X.shape[1]), np.ones(1)
    if options.standardize:
        mean, scale = mean_and_scale(rows)
        X = (X - mean) / scale

    def attempt(reduction: Reduction, largest: Any) -> tuple[Array, Array, Array, Any]:
        """w, the logits and the residuals at the optimum, and the columns that need more care."""
        reduced, to_w = reduction

        def leave(theta: Array) -> Array:
            w = to_w(theta[:-1]) / scale
            return np.append(w, theta[-1] - mean @ w)

        penalty = Penalty(options.lam, np.append(np.ones(reduced.shape[1]), 0.0))
        penalty.scale[-1] = options.penalize_intercept
        run.leave, run.theta = leave, np.zeros(len(penalty.scale))
        descend(Problem(Rows(reduced, rows.signs, rows.c), penalty))
        w, z = to_w(run.theta[:-1]), reduced @ run.theta[:-1] + run.theta[-1]
        r = rows.signs / (1 + np.exp(-rows.signs * z)) * (1 if rows.c is None else rows.c)
        pull = np.abs(r).sum() * largest
        return w, z, r, too_large_to_mix(pull, largest, norm(w), len(w), options)

    sound = False
    with contextlib.suppress(ConvergenceError):
        reduction = by_gram(X)
        longest = np.linalg.norm(reduction[0], axis=1).max()  # no cell exceeds its row's length
        w, z, r, large = attempt(reduction, longest)
        # ‖g‖ / λ bounds the error in w, whatever squaring lost.
        sound = not large.any() and norm(w + r @ X / options.lam) <= 8 * options.tol * norm(w)
    if not sound:
        largest = np.maximum(X.max(axis=0), -X.min(axis=0))
        _, z, _, large = attempt(by_qr(X, largest, np.zeros(len(largest), bool)), largest)
        if large.sum() > MAX_COLUMNS:
            raise failure("precision", "the rows are nearly collinear")
        if large.any():
            _, z, _, _ = attempt(by_qr(X, largest, large), largest)
    fit = run.result()
    missed = rows.X @ np.array(fit.w) + fit.b - z
    check_logits_kept(float(np.max(np.abs(missed) / (1 + np.abs(z)))), options.tol)


def by_gram(X: Array) -> Reduction:
    """X Xᵀ = L Lᵀ. Quick, but squaring can lose small columns beside large, so check the result."""
    N, K = X.shape
    count = 2 * (1 + K // 20_000) if X.size > 100_000 else 1
    parts = np.array_split(X, count, axis=1)
    G: Array = threads.fold(lambda i: parts[i] @ parts[i].T, count, operator.add)
    L, order, rank, _ = linalg.lapack.dpstrf(G, lower=1)
    L, order = np.tril(L)[:, : max(rank, 1)], order - 1

    def to_w(v: Array) -> Array:
        mix = np.zeros(N)
        mix[order[:rank]] = linalg.solve_triangular(
            L[:rank, :rank], v[:rank], lower=True, trans="T", check_finite=False
        )
        return mix @ X

    return L[np.argsort(order)], to_w


def by_qr(X: Array, largest: Array, kept: Any) -> Reduction:
    """Xᵀ = Q R, leaving out the `kept` columns. Taken largest first, each keeps its accuracy."""
    mixed = np.flatnonzero(~kept)
    if len(mixed) <= len(X):
        return X, np.asarray
    mixed = mixed[np.argsort(-largest[mixed], kind="stable")]
    Q, R, order = linalg.qr(X[:, mixed].T, mode="economic", pivoting=True, check_finite=False)

    def to_w(v: Array) -> Array:
        w = np.empty(len(kept))
        w[mixed], w[kept] = Q @ v[: len(R)], v[len(R) :]
        return w

    return np.hstack([R.T[np.argsort(order)], X[:, kept]]), to_w
