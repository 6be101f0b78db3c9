"""The model, the objective L and its derivatives g and H.

Numbers in brackets are equations of docs/specification.md. The coefficients are θ = (w, b), and
row i is a_i = (x_i, 1), so that its logit is z_i = a_i·θ. It counts c_i times.
"""

import math

from .floats import EPS
from .linalg import add, diagonal_matrix, dot, norm, times

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from .linalg import Matrix, Vector

BELOW_HALF = 0.5 - EPS / 4  # the largest float under 0.5
NEAR_TIE = -4 * EPS  # from this logit up to 0, the sigmoid may round to 0.5


def sigmoid(z: float) -> float:
    """sig(z) = 1 / (1 + exp(-z)), equation (2), or for z < 0 the equal exp(z) / (1 + exp(z)).

    >>> sigmoid(0.0), sigmoid(1e4), sigmoid(-1e4), sigmoid(-1e-17) < 0.5
    (0.5, 1.0, 0.0, True)
    """
    if z >= 0:
        return 1 / (1 + math.exp(-z))
    if z >= NEAR_TIE:
        return BELOW_HALF  # 0.5 would contradict the predicted class (7)
    odds = math.exp(z)
    return odds / (1 + odds)


def softplus(z: float) -> float:
    """log(1 + exp(z)), which is -log sig(-z). `exp` never sees a positive number.

    >>> softplus(1e4), softplus(-50.0) == math.exp(-50.0)
    (10000.0, True)
    """
    odds = math.exp(-abs(z))
    total = 1 + odds
    # Adding 1 drops digits of the odds, and the quotient puts them back. MicroPython has no log1p.
    tail = odds if total == 1 else math.log(total) * (odds / (total - 1))
    return z + tail if z > 0 else tail


class Block:
    """Some rows, and their share of L, g and H, given their logits z.

    Each label y is kept as a sign, 2y - 1. The probability of the wrong class is then
    sig(-sign z) for both classes, and we never form 1 - p, which has no digits left near p = 1.

    Each list is finished by a simple step of its own. On MicroPython that packs its floats
    together, where they would otherwise lie among temporaries and fragment the heap.
    """

    def __init__(
        self, X: "Matrix", y: "Vector", c: "Vector", made_from: "Block | None" = None
    ) -> None:
        self.X, self.y, self.c, self.made_from = X, y, c, made_from
        self.signs = [1.0 if label else -1.0 for label in y]
        self.columns = [[x[j] for x in X] for j in range(len(X[0]))]
        self.columns.append([1.0] * len(X))

    def origin(self) -> "Block":
        """The same rows before a safeguard changed their variables."""
        return self.made_from or self

    def logits(self, theta: "Vector") -> "Vector":
        """z_i = w·x_i + b, equation (1)."""
        w, b = theta[:-1], theta[-1]
        products = [dot(w, x) for x in self.X]
        return [product + b for product in products]

    def loss(self, z: "Vector") -> float:
        """Σ c_i log(1 + exp(-sign_i z_i)), the sum in equation (3)."""
        return sum(ci * softplus(-sign * zi) for ci, sign, zi in zip(self.c, self.signs, z))

    def residuals(self, z: "Vector") -> "Vector":
        """c_i (p_i - y_i), the first derivative of row i's loss."""
        return times(self.c, [-sign * sigmoid(-sign * zi) for sign, zi in zip(self.signs, z)])

    def curvatures(self, z: "Vector") -> "Vector":
        """c_i p_i (1 - p_i), the second derivative of row i's loss."""
        odds = (math.exp(-abs(zi)) for zi in z)
        return times(self.c, [e / (1 + e) ** 2 for e in odds])

    def gradient(self, z: "Vector") -> "Vector":
        """Σ c_i (p_i - y_i) a_i, the sum in equation (4)."""
        residuals = self.residuals(z)
        return [dot(residuals, column) for column in self.columns]

    def hessian(self, z: "Vector") -> "Matrix":
        """Σ c_i p_i (1 - p_i) a_i a_iᵀ, the sum in equation (6). It is symmetric."""
        curvatures = self.curvatures(z)
        H = [[0.0] * len(self.columns) for _ in self.columns]
        for j, column in enumerate(self.columns):
            weighted = times(curvatures, column)
            for k in range(j + 1):
                H[j][k] = H[k][j] = dot(weighted, self.columns[k])
        return H

    def hessian_diagonal(self, z: "Vector") -> "Vector":
        """The diagonal alone, at the cost of a gradient."""
        curvatures = self.curvatures(z)
        return [dot(times(curvatures, column), column) for column in self.columns]


class Point:
    """θ, with L and g there."""

    def __init__(self, theta: "Vector", objective: float, gradient: "Vector") -> None:
        self.theta, self.objective, self.gradient = theta, objective, gradient


class Problem:
    """L as a function of θ: the penalty, plus a sum over blocks. `lam` has a λ for each entry of θ.

    Nothing is kept for each row between two passes, so the blocks need not all be in memory.
    """

    def __init__(self, blocks: "Iterable[Block]", lam: "Vector") -> None:
        self.blocks, self.lam = blocks, lam

    def penalty(self, theta: "Vector") -> "tuple[float, Vector]":
        """(λ/2)‖θ‖², and its gradient λθ."""
        gradient = times(self.lam, theta)
        return dot(gradient, theta) / 2, gradient

    def penalty_hessian(self) -> "Matrix":
        """λI"""
        return diagonal_matrix(self.lam)

    def evaluate(self, theta: "Vector") -> Point:
        """L (3) and g (4), from one pass over the rows."""
        objective, gradient = self.penalty(theta)
        for block in self.blocks:
            z = block.logits(theta)
            objective += block.loss(z)
            gradient = add(gradient, 1.0, block.gradient(z))
        return Point(theta, objective, gradient)

    def hessian(self, theta: "Vector") -> "Matrix":
        """H (6), as a list of rows."""
        H = self.penalty_hessian()
        for block in self.blocks:
            for j, share in enumerate(block.hessian(block.logits(theta))):
                H[j] = add(H[j], 1.0, share)
        return H

    def length(self, theta: "Vector") -> float:
        """‖θ‖. A safeguard that changes the variables measures it in the user's instead."""
        return norm(theta)
