"""Checked training data, and the problem that it poses."""

from .checks import check_labels, check_rows, check_weights
from .formulas import Block, Problem
from .linalg import norm, times

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .checks import Numbers, Options, Rows
    from .linalg import Matrix, Vector


class Data:
    """Rows X, labels y of 0 and 1, and counts c above zero.

    The penalty sees the intercept as `intercept_scale` times its size: see `safeguards.constants`.
    """

    def __init__(self, X: "Matrix", y: "Vector", c: "Vector", intercept_scale: float = 1.0) -> None:
        self.X, self.y, self.c = X, y, c
        self.intercept_scale = intercept_scale
        self.N, self.K = len(X), len(X[0])

    def with_rows(self, X: "Matrix") -> "Data":
        return Data(X, self.y, self.c, self.intercept_scale)

    def with_zeros(self, columns: "list[int]", intercept_scale: float) -> "Data":
        """These columns set to zero. They stay, so that every other column keeps its number."""
        kept = [0.0 if j in columns else 1.0 for j in range(self.K)]
        return Data([times(kept, x) for x in self.X], self.y, self.c, intercept_scale)

    def constant_columns(self) -> "dict[int, float]":
        """Each column that has the same value in every row, and that value, unless it is zero."""
        firsts = enumerate(self.X[0])
        return {j: first for j, first in firsts if first and all(x[j] == first for x in self.X)}

    def problem(self, options: "Options", block_rows: "int | None" = None) -> Problem:
        """L for these rows as they stand, in one block unless `block_rows` cuts them up."""
        if block_rows is None:
            blocks = [Block(self.X, self.y, self.c)]
        else:
            cuts = [(i, i + block_rows) for i in range(0, self.N, block_rows)]
            blocks = [Block(self.X[i:j], self.y[i:j], self.c[i:j]) for i, j in cuts]
        on_intercept = options.lam * self.intercept_scale**2 if options.penalize_intercept else 0.0
        return ScaledProblem(blocks, [options.lam] * self.K + [on_intercept], self.intercept_scale)


class ScaledProblem(Problem):
    """A problem whose intercept stands for coefficients of `intercept_scale` times its size."""

    def __init__(self, blocks: "list[Block]", lam: "Vector", intercept_scale: float) -> None:
        super().__init__(blocks, lam)
        self.intercept_scale = intercept_scale

    def length(self, theta: "Vector") -> float:
        return norm(theta[:-1] + [self.intercept_scale * theta[-1]])


def check_data(X: "Rows", y: "Numbers", sample_weight: "Numbers | None") -> Data:
    """The caller's data, without the rows that count zero times."""
    rows = check_rows(X)
    labels, c = check_labels(y, len(rows)), check_weights(sample_weight, len(rows))
    if min(c) > 0:
        return Data(rows, labels, c)
    kept = [i for i, ci in enumerate(c) if ci > 0]
    return Data([rows[i] for i in kept], [labels[i] for i in kept], [c[i] for i in kept])
