"""Vectors as lists, and matrices as lists of lists."""

import math

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    Vector = list[float]
    Matrix = list[Vector]

# Measured, because many microcontrollers have 24 bits of precision where a PC has 53.
BITS = next(n for n in range(1, 200) if 1.0 + 0.5**n == 1.0)
EPS = 0.5 ** (BITS - 1)
INF = float("inf")


def plain_dot(u: "Sequence[float]", v: "Sequence[float]") -> float:
    total = 0.0
    for a, b in zip(u, v):
        total += a * b
    return total


# Python 3.12 has the same loop in C.
dot: "Callable[[Sequence[float], Sequence[float]], float]" = getattr(math, "sumprod", plain_dot)


def exact_dot(u: "Sequence[float]", v: "Sequence[float]") -> float:
    """u·v as if in twice the precision, for sums whose terms nearly cancel.

    The rounding error of a product (Dekker) or of a sum (Knuth) is itself a float, and can be
    computed. We collect those errors and add them back at the end.
    """
    total = lost = 0.0
    for a, b in zip(u, v):
        (a1, a2), (b1, b2) = halves(a), halves(b)
        product = a * b
        lost += a1 * b1 - product + a1 * b2 + a2 * b1 + a2 * b2
        before, total = total, total + product
        added = total - before
        lost += (before - (total - added)) + (product - added)
    return total + lost


def halves(a: float) -> "tuple[float, float]":
    """Split a into its leading and trailing digits, each short enough to multiply exactly."""
    shifted = a * ((1 << (BITS + 1) // 2) + 1)
    leading = shifted - (shifted - a)
    return leading, a - leading


def add(u: "Vector", t: float, v: "Vector") -> "Vector":
    """u + t v"""
    return [a + t * b for a, b in zip(u, v)]


def combine(shares: "Vector", vectors: "Matrix") -> "Vector":
    """Σ shares_k vectors_k"""
    total = [0.0] * len(vectors[0])
    for share, v in zip(shares, vectors):
        total = add(total, share, v)
    return total


def times(u: "Vector", v: "Vector") -> "Vector":
    """The product, element by element."""
    return [a * b for a, b in zip(u, v)]


def norm(v: "Vector") -> float:
    """‖v‖, scaled first so that the squares neither overflow nor vanish."""
    largest = max(abs(a) for a in v)
    return largest * math.sqrt(sum((a / largest) ** 2 for a in v)) if largest else 0.0


def forward(L: "Matrix", v: "Vector") -> "Vector":
    """Solve L x = v, where row j of the lower triangle L has j + 1 entries."""
    x: Vector = []
    for row, target in zip(L, v):
        x.append((target - dot(row[:-1], x)) / row[-1])
    return x


def backward(L: "Matrix", v: "Vector") -> "Vector":
    """Solve Lᵀ x = v."""
    x = []
    for row in reversed(L):
        x.append(v[-1] / row[-1])
        v = add(v[:-1], -x[-1], row)
    return x[::-1]
