"""About N variables in place of K > N.

At the optimum g = 0, so λw = -Σ r_i x_i for the residuals r: w is a mix of the rows. We therefore
look only there, in an orthonormal basis of the rows, which keeps ‖w‖ and with it the penalty.
"""

from ..formulas import Block
from ..linalg import add, combine, dot, magnitudes, norm
from .precision import mixing_allowance

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..checks import Options
    from ..data import Data
    from ..linalg import Matrix, Vector

MAX_SWEEPS = 4  # two are enough, unless the row lies in the basis and only rounding is left


class RowSpace:
    """`data` has the rows in that basis. Each column in `apart` is a basis vector by itself."""

    def __init__(self, original: "Data", apart: "list[int]") -> None:
        self.K = original.K
        self.basis = [[float(k == j) for k in range(self.K)] for j in apart]
        for x in original.X:
            self.basis += new_direction(x, self.basis)
        self.data = original.with_rows([[dot(x, q) for q in self.basis] for x in original.X])

    def enter(self, theta: "Vector") -> "Vector":
        w, b = theta[:-1], theta[-1]
        return [dot(w, q) for q in self.basis] + [b]

    def leave(self, theta: "Vector") -> "Vector":
        w = combine(theta[:-1], self.basis) if self.basis else [0.0] * self.K
        return w + theta[-1:]


def too_large_to_mix(data: "Data", theta: "Vector", options: "Options") -> "list[int]":
    """The columns whose rounding, as they were mixed with others, could have moved θ."""
    block = Block(data.X, data.y, data.c)
    residuals = magnitudes(block.residuals(block.logits(theta)))
    allowed, w_length = mixing_allowance(options.lam, options.tol, data.K), norm(theta[:-1])
    found = []
    for j, column in enumerate(block.columns[:-1]):
        sizes = magnitudes(column)
        pull = dot(residuals, sizes)
        moves_w = pull > allowed * w_length
        moves_a_logit = pull * max(sizes) > allowed
        if moves_w or moves_a_logit:
            found.append(j)
    return found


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
