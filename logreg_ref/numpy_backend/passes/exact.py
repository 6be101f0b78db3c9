"""A change of variables, computed without the cancellation that made it necessary."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple, Union

import numpy as np

from ..arrays import Array, Indices, InMemory

SPLITTER = 2.0**27 + 1  # multiplying by this shifts a float64 by half its digits

# Where in the result, and the two factors to add there.
Term = tuple[Union[Indices, tuple[slice, Indices]], Array, Array]


class Change(NamedTuple):
    """New `columns` in place of old: A becomes A T, where T is the identity but for `recipes`.

    There is a recipe, M shares long, for each new column. A share such as 1/3 needs more digits
    than a float has, and `tails` holds the rest. The column of ones never changes.
    """

    columns: Indices
    recipes: Array
    tails: Array

    def leave(self, theta: Array) -> Array:
        """T θ: the user's coefficients, for coefficients of the new columns."""
        unchanged = theta.copy()
        unchanged[self.columns] = 0
        return unchanged + self.recipes @ theta[self.columns]

    def leave_exactly(self, theta: Array) -> Array:
        """The same, with no cancellation. It is slower, so it is kept for results."""
        unchanged = theta.copy()
        unchanged[self.columns] = 0
        shares = np.append(theta[self.columns], 1.0)
        leading = exact_product(self.recipes, unchanged, shares[:, None])[:, 0]
        return np.asarray(leading + self.tails @ theta[self.columns])

    def apply(self, X: InMemory, last: Array | float = 1.0) -> InMemory:
        """The rows X in the new columns. `last` is their entry for the intercept."""
        new = exact_product(X, last, self.recipes)
        if self.tails.any():
            new += X @ self.tails[:-1] + np.multiply.outer(last, self.tails[-1])
        if isinstance(X, np.ndarray):
            changed = X.copy(order="K")
            changed[:, self.columns] = new
            return changed
        from scipy import sparse

        kept = np.setdiff1d(np.arange(X.shape[1]), self.columns)
        both = sparse.hstack([X[:, kept], sparse.csr_array(new)], format="csr")
        in_order = both[:, np.argsort(np.concatenate([kept, self.columns]))]
        in_order.sort_indices()  # SciPy would do so in place later, while other threads read it
        return in_order


def exact_product(X: InMemory, last: Array | float, T: Array) -> Array:
    """[X, last] T, as if computed in twice the precision and then rounded."""
    total, lost = product_and_error(X, last, T)
    return total + lost


def product_and_error(X: InMemory, last: Array | float, T: Array) -> tuple[Array, Array]:
    """[X, last] T in floats, and what that loses.

    The rounding error of a product (Dekker) or of a sum (Knuth) is itself a float, and can be
    computed. We collect those errors.
    """
    total = np.zeros((T.shape[1], X.shape[0]))
    lost = total.copy()
    for place, cells, shares in terms_of(X, last, T):
        product = cells * shares
        a_high, a_low = halves(cells)
        b_high, b_low = halves(shares)
        product_error = a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low
        before = total[place]
        after = before + product
        added = after - before
        sum_error = (before - (after - added)) + (product - added)
        lost[place] += product_error + sum_error
        total[place] = after
    return total.T, lost.T


def terms_of(X: InMemory, last: Array | float, T: Array) -> Iterator[Term]:
    """The terms of ([X, last] T)ᵀ that may not be zero, in batches that have one for each place."""
    needed = np.flatnonzero(T[:-1].any(axis=1))
    if isinstance(X, np.ndarray):
        for k in needed:
            used = np.flatnonzero(T[k])
            yield used, X[:, k], T[k, used, None]
    else:  # every row's first stored value, then every row's second, and so on
        some, shares = X[:, needed], T[needed].T
        lengths = np.diff(some.indptr)
        rows = np.arange(len(lengths))
        for position in range(lengths.max(initial=0)):
            rows = rows[lengths[rows] > position]
            stored = some.indptr[rows] + position
            yield (slice(None), rows), some.data[stored], shares[:, some.indices[stored]]
    used = np.flatnonzero(T[-1])
    yield used, np.asarray(last), T[-1, used, None]


def halves(a: Array) -> tuple[Array, Array]:
    """Split a into its leading and trailing digits, each short enough to multiply exactly."""
    shifted = a * SPLITTER
    high = shifted - (shifted - a)
    return high, a - high
