"""Checked training data, and the problem that it poses."""

from .checks import check_labels, check_rows, check_weights
from .formulas import Block, Problem
from .linalg import norm, times

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator

    from .checks import Numbers, Options, Rows
    from .linalg import Matrix, Vector


class Passes:
    """Blocks that are not kept. `make` gives them afresh for each pass."""

    def __init__(self, make: "Callable[[], Iterator[Block]]") -> None:
        self.make = make

    def __iter__(self) -> "Iterator[Block]":
        return self.make()


def with_new_rows(
    blocks: "Iterable[Block]", new_rows: "Callable[[Block], Matrix]"
) -> "Iterable[Block]":
    """The same blocks in other variables. They are kept if the old ones are, and otherwise not."""

    def make() -> "Iterator[Block]":
        return (Block(new_rows(block), block.y, block.c, block) for block in blocks)

    return list(make()) if isinstance(blocks, list) else Passes(make)


class Census:
    """The number of rows and columns, and of rows in class 1, and the rows' total weight."""

    def __init__(self, blocks: "Iterable[Block]") -> None:
        self.N = self.K = self.positives = 0
        self.total = 0.0
        for block in blocks:
            self.N += len(block.y)
            self.K = len(block.X[0])
            self.positives += block.y.count(1)
            self.total += sum(block.c)


class Data:
    """Blocks of rows with K columns, labels of 0 and 1, and counts above zero.

    The penalty sees the intercept as `intercept_scale` times its size: see `safeguards.constants`.
    """

    def __init__(
        self, blocks: "Iterable[Block]", K: int, census: Census, intercept_scale: float = 1.0
    ) -> None:
        self.blocks, self.census = blocks, census
        self.N, self.K = census.N, K
        self.intercept_scale = intercept_scale

    def only_block(self) -> Block:
        """For data that is in memory as one block."""
        (block,) = self.blocks
        return block

    def with_rows(self, new_rows: "Callable[[Block], Matrix]", K: int) -> "Data":
        return Data(with_new_rows(self.blocks, new_rows), K, self.census, self.intercept_scale)

    def with_zeros(self, columns: "list[int]", intercept_scale: float) -> "Data":
        """These columns set to zero. They stay, so that every other column keeps its number."""
        kept = [0.0 if j in columns else 1.0 for j in range(self.K)]
        blocks = with_new_rows(self.blocks, lambda block: [times(kept, x) for x in block.X])
        return Data(blocks, self.K, self.census, intercept_scale)

    def constant_columns(self) -> "dict[int, float]":
        """Each column that has the same value in every row, and that value, unless it is zero."""
        values = None
        for block in self.blocks:
            if values is None:
                values = {j: first for j, first in enumerate(block.X[0]) if first}
            values = {j: v for j, v in values.items() if all(x == v for x in block.columns[j])}
        return values or {}

    def problem(self, options: "Options") -> Problem:
        """L for these rows as they stand."""
        on_intercept = options.lam * self.intercept_scale**2 if options.penalize_intercept else 0.0
        lam = [options.lam] * self.K + [on_intercept]
        return ScaledProblem(self.blocks, lam, self.intercept_scale)


class ScaledProblem(Problem):
    """A problem whose intercept stands for coefficients of `intercept_scale` times its size."""

    def __init__(self, blocks: "Iterable[Block]", lam: "Vector", intercept_scale: float) -> None:
        super().__init__(blocks, lam)
        self.intercept_scale = intercept_scale

    def length(self, theta: "Vector") -> float:
        return norm(theta[:-1] + [self.intercept_scale * theta[-1]])


def check_data(X: "Rows", y: "Numbers", sample_weight: "Numbers | None") -> Data:
    """The caller's data as one block, without the rows that count zero times."""
    rows = check_rows(X)
    labels, c = check_labels(y, len(rows)), check_weights(sample_weight, len(rows))
    if min(c) == 0:
        kept = [i for i, ci in enumerate(c) if ci > 0]
        rows, labels, c = [rows[i] for i in kept], [labels[i] for i in kept], [c[i] for i in kept]
    blocks = [Block(rows, labels, c)]
    return Data(blocks, len(rows[0]), Census(blocks))
