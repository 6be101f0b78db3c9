"""About N variables in place of K > N.

At the optimum g = 0, so λw = -Σ r_i x_i for the residuals r: w is a mix of the rows. We therefore
look only there, in an orthonormal basis of the rows, which keeps ‖w‖ and with it the penalty.
"""

from ..linalg import add, combine, dot, magnitudes, norm
from .precision import largest_mixable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..checks import Options
    from ..data import Data
    from ..formulas import Block
    from ..linalg import Matrix, Vector

MAX_SWEEPS = 4  # two are enough, unless the row lies in the basis and only rounding is left


class RowSpace:
    """`data` has the rows in that basis. Each column in `apart` is a basis vector by itself."""

    def __init__(self, original: "Data", apart: "list[int]") -> None:
        self.K = original.K
        self.basis = [[float(k == j) for k in range(self.K)] for j in apart]
        for block in original.blocks:
            for x in block.X:
                self.basis += new_direction(x, self.basis)
        self.data = original.with_rows(self.in_basis, len(self.basis))

    def in_basis(self, block: "Block") -> "Matrix":
        return [[dot(x, q) for q in self.basis] for x in block.X]

    def enter(self, theta: "Vector") -> "Vector":
        w, b = theta[:-1], theta[-1]
        return [dot(w, q) for q in self.basis] + [b]

    def leave(self, theta: "Vector") -> "Vector":
        w = combine(theta[:-1], self.basis) if self.basis else [0.0] * self.K
        return w + theta[-1:]

    def mixable_at(self, theta: "Vector", options: "Options") -> float:
        """The largest cell whose rounding, when mixed with others, leaves this optimum in place."""
        residuals = (block.residuals(block.logits(theta)) for block in self.data.blocks)
        total_residual = sum(sum(magnitudes(r)) for r in residuals)
        return largest_mixable(total_residual, norm(theta[:-1] + [0.0]), self.K, options)


def columns_over(limit: float, data: "Data") -> "set[int]":
    return {j for b in data.blocks for j in range(data.K) if max(magnitudes(b.columns[j])) > limit}


def new_direction(x: "Vector", basis: "Matrix") -> "Matrix":
    """What x adds to the basis, by Gram-Schmidt: one unit vector, or none."""
    for _ in range(MAX_SWEEPS):
        before = norm(x)
        for q in basis:
            x = add(x, -dot(q, x), q)
        length = norm(x)
        # A sweep that cancels most of x leaves its own rounding errors behind, so sweep again.
        if length > before / 2:
            return [[entry / length for entry in x]]
    return []
