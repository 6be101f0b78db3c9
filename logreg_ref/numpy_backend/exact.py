"""Columns of a change of variables, computed without the cancellation that made it necessary."""

from __future__ import annotations

from typing import Any

import numpy as np

from .arrays import Array, is_sparse


def changed_columns(T: Array) -> Any:
    return np.flatnonzero((np.eye(len(T)) != T).any(axis=0))


def exact_product(X: Any, last: Any, T: Array) -> Array:
    """[X, last] T in twice the precision: each product's and sum's rounding error is kept."""
    total = np.zeros((T.shape[1], X.shape[0]))
    lost = total.copy()
    for k in np.flatnonzero(T.any(axis=1)):
        used = np.flatnonzero(T[k])
        a = last if k == len(T) - 1 else X[:, [k]].toarray().T if is_sparse(X) else X[:, k]
        b = T[k, used, None]
        (a1, a2), (b1, b2) = halves(a), halves(b)
        product, before = a * b, total[used]
        after = before + product
        added = after - before
        error = a1 * b1 - product + a1 * b2 + a2 * b1 + a2 * b2
        lost[used] += error + ((before - (after - added)) + (product - added))
        total[used] = after
    return (total + lost).T


def halves(a: Any) -> tuple[Any, Any]:
    shifted = a * (2.0**27 + 1)
    leading = shifted - (shifted - a)
    return leading, a - leading


def transform(X: Any, last: Any, changed: Any, columns: Array) -> Any:
    """X with its `changed` columns replaced by [X, last] times `columns`."""
    new = exact_product(X, last, columns)
    if not is_sparse(X):
        X = X.copy(order="K")
        X[:, changed] = new
        return X
    from scipy import sparse

    kept = np.setdiff1d(np.arange(X.shape[1]), changed)
    both = sparse.hstack([X[:, kept], sparse.csr_array(new)], format="csr")
    return both[:, np.argsort(np.concatenate([kept, changed]))]
