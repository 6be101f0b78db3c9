"""Two changes of variables. Each gives new rows, and the way from θ to the new θ and back."""

import math

from .linalg import add, combine, dot, norm, times

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .linalg import Matrix, Vector


class Standardized:
    """Columns with weighted mean 0 and variance 1, equation (10). A constant one becomes 0."""

    def __init__(self, X: "Matrix", c: "Vector") -> None:
        total = sum(c)
        shares = [ci / total for ci in c]
        roots = [math.sqrt(share) for share in shares]
        self.mean: Vector = []
        self.scale: Vector = []
        for column in zip(*X):
            # A constant column must get its exact value, or rounding would pass for variance.
            mean = column[0] if min(column) == max(column) else dot(shares, column)
            mean += dot(shares, [x - mean for x in column])
            self.mean.append(mean)
            self.scale.append(norm(times(roots, [x - mean for x in column])) or 1.0)
        self.X = [[(x - m) / s for x, m, s in zip(row, self.mean, self.scale)] for row in X]

    def enter(self, theta: "Vector") -> "Vector":
        w = theta[:-1]
        return times(w, self.scale) + [theta[-1] + dot(w, self.mean)]

    def leave(self, theta: "Vector") -> "Vector":
        w = [wj / s for wj, s in zip(theta, self.scale)]
        return w + [theta[-1] - dot(w, self.mean)]


class RowSpace:
    """About N columns in place of K > N.

    At the optimum λw = -Σ r_i x_i, a mix of the rows. So we look only there, in an orthonormal
    basis Q of the rows (Gram-Schmidt), which keeps ‖w‖ and with it the penalty. The columns in
    `kept` are not mixed with the others: each gets a basis vector of its own.
    """

    def __init__(self, X: "Matrix", kept: "list[int]") -> None:
        self.K = len(X[0])
        self.Q = [[float(k == j) for k in range(self.K)] for j in kept]
        for v in X:
            # A sweep that cancels most of v leaves its rounding errors behind, so sweep again.
            for _ in range(4):
                before = norm(v)
                for q in self.Q:
                    v = add(v, -dot(q, v), q)
                size = norm(v)
                if size > before / 2:
                    self.Q.append([a / size for a in v])
                    break
        self.X = [[dot(x, q) for q in self.Q] for x in X]

    def enter(self, theta: "Vector") -> "Vector":
        return [dot(theta[:-1], q) for q in self.Q] + theta[-1:]

    def leave(self, theta: "Vector") -> "Vector":
        return combine(theta, self.Q or [[0.0] * self.K]) + theta[-1:]
