"""The penalty on standardised columns, equation (10), as a change of variables."""

import math

from ..linalg import add, dot, norm, times

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..data import Data
    from ..formulas import Block
    from ..linalg import Matrix, Vector


class Standardized:
    """`data` has columns of weighted mean 0 and variance 1. A constant column becomes 0."""

    def __init__(self, original: "Data") -> None:
        self.original = original
        # The first mean is rounded, which for a timestamp can be much of its spread. So we subtract
        # that, and then the mean of what is left.
        self.rough = self.mean_less([0.0] * original.K)
        for j, value in original.constant_columns().items():
            self.rough[j] = value  # or rounding would pass for variance
        self.rest = self.mean_less(self.rough)
        self.mean = add(self.rough, 1.0, self.rest)
        self.scale = [deviation or 1.0 for deviation in self.deviations()]
        self.data = original.with_rows(self.standardized_rows, original.K)

    def shares(self, block: "Block") -> "Vector":
        return [ci / self.original.census.total for ci in block.c]

    def mean_less(self, centres: "Vector") -> "Vector":
        means = [0.0] * len(centres)
        for block in self.original.blocks:
            shares = self.shares(block)
            for j, centre in enumerate(centres):
                means[j] += dot(shares, [x - centre for x in block.columns[j]])
        return means

    def deviations(self) -> "Vector":
        sizes = [0.0] * self.original.K
        for block in self.original.blocks:
            roots = [math.sqrt(share) for share in self.shares(block)]
            for j, size in enumerate(sizes):
                centred = [x - self.rough[j] - self.rest[j] for x in block.columns[j]]
                sizes[j] = norm([size] + times(roots, centred))
        return sizes

    def standardized_rows(self, block: "Block") -> "Matrix":
        rough, rest, scale = self.rough, self.rest, self.scale
        return [[(x - rough[j] - rest[j]) / scale[j] for j, x in enumerate(row)] for row in block.X]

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
