"""Vectors as lists, matrices as lists of rows, and the solution of H x = v."""

import math

from .errors import nearly_singular
from .floats import MIN_EIGENVALUE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    Vector = list[float]
    Matrix = list[Vector]


def plain_dot(u: "Sequence[float]", v: "Sequence[float]") -> float:
    total = 0.0
    for a, b in zip(u, v):
        total += a * b
    return total


# Python 3.12 has the same loop in C.
dot: "Callable[[Sequence[float], Sequence[float]], float]" = getattr(math, "sumprod", plain_dot)


def add(u: "Vector", t: float, v: "Vector") -> "Vector":
    """u + t v"""
    return [a + t * b for a, b in zip(u, v)]


def scaled(t: float, v: "Vector") -> "Vector":
    """t v"""
    return [t * a for a in v]


def times(u: "Vector", v: "Vector") -> "Vector":
    """The product, element by element."""
    return [a * b for a, b in zip(u, v)]


def magnitudes(v: "Sequence[float]") -> "Vector":
    return [abs(a) for a in v]


def combine(shares: "Vector", vectors: "Matrix") -> "Vector":
    """Σ shares_k vectors_k"""
    total = [0.0] * len(vectors[0])
    for share, v in zip(shares, vectors):
        if share:
            total = add(total, share, v)
    return total


def norm(v: "Vector") -> float:
    """‖v‖, scaled first so that the squares neither overflow nor vanish."""
    largest = max(magnitudes(v))
    if largest == 0:
        return 0.0
    shrunk = [a / largest for a in v]
    return largest * math.sqrt(dot(shrunk, shrunk))


def diagonal_matrix(entries: "Vector") -> "Matrix":
    matrix = [[0.0] * len(entries) for _ in entries]
    for j, entry in enumerate(entries):
        matrix[j][j] = entry
    return matrix


def solve(H: "Matrix", v: "Vector") -> "Vector":
    """x with H x = v, for a symmetric and positive definite H.

    >>> solve([[4.0, 2.0], [2.0, 10.0]], [8.0, 22.0])
    [1.0, 2.0]
    """
    C = cholesky(H)
    return backward(C, forward(C, v))


def cholesky(H: "Matrix", limit: float = MIN_EIGENVALUE) -> "Matrix":
    """Cholesky's factor: the lower triangle C with C Cᵀ = H. Row j has j + 1 entries.

    Raises `NearlySingularError` unless H's least eigenvalue, at a unit diagonal, is above `limit`.
    """
    C: Matrix = []
    for j, H_row in enumerate(H):
        row = forward(C, H_row)
        pivot = H_row[j] - dot(row, row)
        if not pivot > limit * H_row[j]:
            raise nearly_singular()
        C.append(row + [math.sqrt(pivot)])
    if not least_eigenvalue(H, C) > limit:
        raise nearly_singular()
    return C


def forward(C: "Matrix", v: "Vector") -> "Vector":
    """Solve C x = v, from the first row down."""
    x: Vector = []
    for row, target in zip(C, v):
        x.append((target - dot(row[:-1], x)) / row[-1])
    return x


def backward(C: "Matrix", v: "Vector") -> "Vector":
    """Solve Cᵀ x = v, from the last row up."""
    x = []
    for row in reversed(C):
        x.append(v[-1] / row[-1])
        v = add(v[:-1], -x[-1], row)
    return x[::-1]


def least_eigenvalue(H: "Matrix", C: "Matrix") -> float:
    """An estimate of the least eigenvalue that H would have with ones on its diagonal.

    Large pivots do not rule out a small eigenvalue. So, as LINPACK does, we solve for a right-hand
    side of ±1 whose signs are chosen to make the solution grow, and see how far it has grown.
    """
    sizes = [math.sqrt(row[j]) for j, row in enumerate(H)]
    halfway: Vector = []
    for row, size in zip(C, sizes):
        so_far = dot(row[:-1], halfway)
        target = -size if so_far > 0 else size
        halfway.append((target - so_far) / row[-1])
    solution = times(sizes, backward(C, halfway))
    return dot(halfway, halfway) / dot(solution, solution)
