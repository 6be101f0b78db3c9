"""Sums of products in twice the precision, for terms that nearly cancel."""

from ..floats import BITS, EPS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from ..linalg import Matrix, Vector

SPLITTER = (1 << (BITS + 1) // 2) + 1  # multiplying by this shifts a float by half its digits


def dekker_dot(u: "Sequence[float]", v: "Sequence[float]") -> float:
    """u·v, as if computed in twice the precision and then rounded.

    The rounding error of a product (Dekker) or of a sum (Knuth) is itself a float, and can be
    computed. We collect those errors and add them back at the end.

    >>> dekker_dot([1e20, 1.0, -1e20], [1.0, 1.0, 1.0])
    1.0
    """
    total = lost = 0.0
    for a, b in zip(u, v):
        product = a * b
        a_high, a_low = halves(a)
        b_high, b_low = halves(b)
        lost += a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low
        before, total = total, total + product
        added = total - before
        lost += (before - (total - added)) + (product - added)
    return total + lost


def exact_combine(shares: "Vector", vectors: "Matrix") -> "Vector":
    """Σ shares_k vectors_k, in the same way."""
    used = [k for k, share in enumerate(shares) if share] or [0]
    factors = [shares[k] for k in used]
    if factors == [1.0]:
        return vectors[used[0]]
    return [exact_dot(factors, entries) for entries in zip(*[vectors[k] for k in used])]


def halves(a: float) -> "tuple[float, float]":
    """Split a into its leading and trailing digits, each short enough to multiply exactly."""
    shifted = a * SPLITTER
    high = shifted - (shifted - a)
    return high, a - high


def is_dekker_exact() -> bool:
    """Dekker's and Knuth's steps assume rounding to nearest, which floats of 30 bits do not do."""
    rounds_to_nearest = 1.0 + 0.75 * EPS == 1.0 + EPS and 1.0 + 0.25 * EPS == 1.0
    return rounds_to_nearest and dekker_dot([1.0 + EPS, -1.0], [1.0 - EPS, 1.0]) == -EPS * EPS


exact_dot: "Callable[[Sequence[float], Sequence[float]], float]" = dekker_dot
if not is_dekker_exact():
    from ..integers import whole_dot

    exact_dot = whole_dot
