"""Which way to the optimum is quickest. Nothing here affects the answer."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..checks import Options


class Tuning:
    """The thresholds. Tests lower them, so that small problems take every route."""

    def __init__(
        self,
        # A Hessian costs as much as K / 4 gradients, and Newton's method needs about eight. Past
        # this many columns, that is more than L-BFGS needs on well-scaled data.
        lbfgs_columns: int = 63,
        # L-BFGS gets a step for each column, which costs four Hessians, but never more than this.
        lbfgs_steps: int = 300,
        # Finding the row space costs a few Hessians of it, which twice the columns repays.
        row_space_ratio: float = 2,
        # With up to this many columns, finding the row space takes longer than it saves.
        row_space_columns: int = 20,
        # If this is set, even rows in memory are read as a stream, in blocks of so many.
        block_rows: int = 0,
    ) -> None:
        self.lbfgs_columns, self.lbfgs_steps = lbfgs_columns, lbfgs_steps
        self.row_space_ratio, self.row_space_columns = row_space_ratio, row_space_columns
        self.block_rows = block_rows


def suits_row_space(N: int, K: int, options: "Options", tuning: Tuning) -> bool:
    """Whether there are many more columns than rows. It is the penalty that confines w."""
    return options.lam > 0 and max(tuning.row_space_ratio * N, tuning.row_space_columns) < K


def lbfgs_steps_first(K: int, options: "Options", tuning: Tuning) -> int:
    """How many steps L-BFGS may try before Newton's method takes over, for `solver="auto"`.

    At λ = 0 it gets none, as only Hessians can show that there is an optimum to look for.
    """
    if options.lam == 0 or tuning.lbfgs_columns >= K:
        return 0
    return min(K + 1, tuning.lbfgs_steps)
