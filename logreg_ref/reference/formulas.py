"""The model and its objective. Numbers in brackets are equations of docs/specification.md."""

import math

from .linalg import EPS, dot, times

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .linalg import Matrix, Vector

BELOW_HALF = 0.5 - EPS / 4  # the largest float under 0.5


def sigmoid(a: float) -> float:
    """sig(a) = 1 / (1 + exp(-a)), equation (2). `exp` never sees a positive number.

    >>> sigmoid(0.0), sigmoid(1e4), sigmoid(-1e4), sigmoid(-1e-17) < 0.5
    (0.5, 1.0, 0.0, True)
    """
    if a >= 0:
        return 1 / (1 + math.exp(-a))
    e = math.exp(a)
    # Just below a = 0 the quotient rounds to 0.5, which would contradict the class (7).
    return e / (1 + e) if a < -4 * EPS else BELOW_HALF


def softplus(a: float) -> float:
    """log(1 + exp(a)), which is -log sig(-a).

    >>> softplus(1e4), softplus(-50.0) == math.exp(-50.0)
    (10000.0, True)
    """
    e = math.exp(-abs(a))
    u = 1 + e
    # Forming u drops digits of e, and e / (u - 1) puts them back. MicroPython has no log1p.
    tail = e if u == 1 else math.log(u) * (e / (u - 1))
    return a + tail if a > 0 else tail


class Problem:
    """The objective L for one data set, as a function of θ = (w, b).

    Row i is a_i = (x_i, 1), and counts c_i times. `lam` holds one λ for each entry of θ.
    Methods take the logits z beside θ, so that they are computed once.

    Labels are kept as signs s = 2y - 1. The probability of the wrong class is then sig(-s z)
    for both classes, and 1 - p, which loses every digit when p is near 1, is never formed.

    Each vector is finished by a simple step of its own. On MicroPython that packs its floats
    together, where they would otherwise lie scattered among temporaries and fragment the heap.
    """

    def __init__(self, X: "Matrix", y: "Vector", c: "Vector", lam: "Vector") -> None:
        self.X = X
        self.s = [1.0 if label else -1.0 for label in y]
        self.c = c
        self.lam = lam
        self.columns: Matrix = []  # kept only once a gradient has needed them

    def column(self, j: int) -> "Vector":
        """Column j of A: a feature, or after the last of them, the ones."""
        return [x[j] for x in self.X] if j < len(self.X[0]) else [1.0] * len(self.X)

    def logits(self, theta: "Vector") -> "Vector":
        """z_i = w·x_i + b, equation (1)."""
        w, b = theta[:-1], theta[-1]
        products = [dot(w, x) for x in self.X]
        return [product + b for product in products]

    def objective(self, theta: "Vector", z: "Vector") -> float:
        """L = Σ c_i log(1 + exp(-s_i z_i)) + (λ/2)‖θ‖², equation (3)."""
        loss = sum(c * softplus(-s * zi) for c, s, zi in zip(self.c, self.s, z))
        return loss + dot(times(self.lam, theta), theta) / 2

    def residuals(self, z: "Vector") -> "Vector":
        """r_i = c_i (p_i - y_i), the first derivative of row i's loss."""
        return times(self.c, [-s * sigmoid(-s * zi) for s, zi in zip(self.s, z)])

    def curvatures(self, z: "Vector") -> "Vector":
        """d_i = c_i p_i (1 - p_i), the second derivative of row i's loss."""
        tails = (math.exp(-abs(zi)) for zi in z)
        return times(self.c, [e / (1 + e) ** 2 for e in tails])

    def gradient(self, theta: "Vector", z: "Vector") -> "Vector":
        """g = Σ r_i a_i + λθ, equation (4)."""
        r = self.residuals(z)
        self.columns = self.columns or [self.column(j) for j in range(len(theta))]
        return [dot(r, a) + pull for a, pull in zip(self.columns, times(self.lam, theta))]
