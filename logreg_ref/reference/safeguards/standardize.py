"""The penalty on standardised columns, equation (10), as a change of variables."""

import math

from ..linalg import add, dot, norm, times

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..data import Data
    from ..linalg import Matrix, Vector


class Standardized:
    """`data` has columns of weighted mean 0 and variance 1. A constant column becomes 0."""

    def __init__(self, original: "Data") -> None:
        total = sum(original.c)
        shares = [ci / total for ci in original.c]
        roots = [math.sqrt(share) for share in shares]
        self.mean: Vector = []
        self.scale: Vector = []
        columns = []
        for column in zip(*original.X):
            mean, centred = centre(column, shares)
            scale = norm(times(roots, centred)) or 1.0
            self.mean.append(mean)
            self.scale.append(scale)
            columns.append([x / scale for x in centred])
        self.data = original.with_rows([list(row) for row in zip(*columns)])

    def enter(self, theta: "Vector") -> "Vector":
        """The coefficients of the standardised columns that give the same logits as θ."""
        w, b = theta[:-1], theta[-1]
        return times(w, self.scale) + [b + dot(w, self.mean)]

    def leave(self, theta: "Vector") -> "Vector":
        """The inverse of `enter`."""
        w = [weight / s for weight, s in zip(theta, self.scale)]
        return w + [theta[-1] - dot(w, self.mean)]

    def original_gradient(self, g: "Vector") -> "Vector":
        """The chain rule: a gradient in the standardised coefficients, in the original ones."""
        on_w, on_b = g[:-1], g[-1]
        return add(times(on_w, self.scale), on_b, self.mean) + [on_b]

    def original_hessian(self, H: "Matrix") -> "Matrix":
        """The chain rule twice: along each row, and then along each column."""
        half_way = [self.original_gradient(row) for row in H]
        full = [self.original_gradient(list(column)) for column in zip(*half_way)]
        # The two triangles differ by rounding, and callers expect exact symmetry.
        return [[full[max(j, k)][min(j, k)] for k in range(len(H))] for j in range(len(H))]


def centre(column: "Sequence[float]", shares: "Vector") -> "tuple[float, Vector]":
    """A column's mean, and the column less its mean.

    The first mean is rounded, which for a timestamp can be much of its spread. So we subtract that,
    and then the mean of what is left.
    """
    is_constant = min(column) == max(column)  # then rounding must not pass for variance
    rough = column[0] if is_constant else dot(shares, column)
    gaps = [x - rough for x in column]
    rest = dot(shares, gaps)
    return rough + rest, [gap - rest for gap in gaps]
