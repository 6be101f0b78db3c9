"""When rounding hides the optimum. These are decisions only, and both backends use them."""

import math

from ..checks import DEFAULT_TOL
from ..errors import ConvergenceError, failure
from ..floats import EPS, INF

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import TypeVar

    from ..checks import Options
    from ..linalg import Vector

    Yielded = TypeVar("Yielded")

PROMISED = 8 * DEFAULT_TOL  # just under 1e-6: six digits
# A row that Newton's step is pushing towards certainty moves by 1 or more, and exp(-z) vanishes
# at z = 746. So a step that shifts no logit by this share of 1 + |z| is pushing none.
PUSHING = 1e-3
# A vector this short, which moves no logit by more than this, cannot be told from zero.
ZERO_LENGTH, ZERO_SHIFT = EPS**0.75, 64 * EPS
TINY_LENGTH = 4 * EPS  # six digits allows an error of 1e-15 in θ, however small θ is
LAST_DIGITS = EPS**0.7  # a column whose spread is this share of its mean has five digits left
MAX_IDLE = 20  # steps in a row that gain nothing, where a healthy step doubles the digits
# Subtracting other columns from one leaves this share of them behind, if the data was rounded.
ROUNDING_SHARE = 16 * EPS
# If a subtraction leaves less than this share of a column, much of it may be rounding error.
LITTLE_LEFT = 8 * EPS**0.5
# A share's tail is about EPS of it. One far smaller is the error of a share that needs none.
LEAST_TAIL = EPS**1.5
MAX_SUBTRACTIONS = 24  # each removes at least seven digits, and columns overflow at 1e150
# If rounding defeats a fit, a second attempt keeps H's least eigenvalue above this. That changes
# many more columns, which is slow, but leaves three quarters of the digits.
CAREFUL_EIGENVALUE = EPS**0.25
MAX_ROW_SPACES = 5  # the second nearly always settles which columns to keep apart
MAX_NAMED = 10  # columns in one message


class StepSize:
    """A Newton step d, as equation (9) sees it.

    `length` is ‖d‖, `relative_length` is that over ‖θ‖, and `shift` is the largest
    |a_i·d| / (1 + |z_i|). `error`, the larger of the last two, is what `tol` bounds.
    `from_zero` says that θ itself is mere rounding error.
    """

    def __init__(
        self, length: float, relative_length: float, shift: float, from_zero: bool = False
    ) -> None:
        self.length, self.shift, self.from_zero = length, shift, from_zero
        self.error = max(relative_length, shift)

    def is_near_enough(self) -> bool:
        """Whether a fit that can get no nearer may end here.

        A `tol` below the default asks only for as many more digits as rounding allows. And where θ
        is tiny, a step of mere rounding error is large beside it.
        """
        allowed_length = ZERO_LENGTH if self.from_zero else TINY_LENGTH
        mere_rounding = self.shift <= ZERO_SHIFT and self.length <= allowed_length
        return self.error <= DEFAULT_TOL or mere_rounding


class Progress:
    """The error of the last step that gained, and how many steps since have not halved it."""

    def __init__(self, to_beat: float = INF, idle: int = 0) -> None:
        self.to_beat, self.idle = to_beat, idle

    def after(self, size: StepSize) -> "Progress":
        if size.error <= self.to_beat / 2 or size.shift > PUSHING:
            return Progress(size.error)
        return Progress(self.to_beat, self.idle + 1)

    def check(self) -> None:
        if self.idle > MAX_IDLE:
            raise failure("precision", "the steps have stopped shrinking")


def has_stalled(objective: float, slope: float, last_slope: float) -> bool:
    """Whether L is nearly level along Newton's step, and yet is no longer levelling out.

    The slope is about L times the square of a typical logit's change. A healthy step near the
    optimum squares that change, so it does far more than quarter the slope.
    """
    return -last_slope / 4 <= -slope <= PUSHING**2 * objective


def no_step_downhill() -> ConvergenceError:
    """The error when Newton's own direction fails. It has no weakness but rounding."""
    return failure("precision", "no step lowers the objective")


def from_start_or_afresh(
    from_start: "Iterator[Yielded]", afresh: "Callable[[], Iterator[Yielded]]"
) -> "Iterator[Yielded]":
    """Set out from a guess, and begin again without it if that fails.

    At a far guess every row is certain and has no curvature, which would pass for collinearity.
    """
    try:
        yield from from_start
    except ConvergenceError as error:
        if error.cause == "max-iter":
            raise
        yield from afresh()


def allowed_shift(tol: float) -> float:
    """How far the rounded coefficients may miss the optimum's logits, as a share of 1 + |z|."""
    return max(tol, PROMISED)


def check_logits_kept(shift: float, tol: float) -> None:
    """Raise if the coefficients, rounded to floats, miss the optimum's logits by this `shift`."""
    if not shift <= allowed_shift(tol):
        raise failure("precision", "the terms of w·x + b are huge and cancel")


def check_noise(noise: StepSize, tol: float) -> None:
    """Raise if rounding could visibly move the optimum, by a step of this size.

    Steps that are made of rounding errors are random, so one can pass the stopping test by luck.
    """
    check_logits_kept(noise.shift, tol)
    if not (noise.error <= allowed_shift(tol) or noise.is_near_enough()):
        raise failure("precision", "columns are nearly collinear")


def check_spread(mean: "Vector", scale: "Vector") -> None:
    """Name a column that floats could give no useful weight: its term in w·x + b would be huge."""
    for j, (m, s) in enumerate(zip(mean, scale)):
        is_constant = s == 1
        if not is_constant and s < LAST_DIGITS * abs(m):
            raise failure("precision", f"column {j} varies only in its last digits")


def largest_mixable(total_residual: float, w_length: float, K: int, options: "Options") -> float:
    """The largest cell that a column may have, if the row space is to mix it with others.

    Column j's weight is -Σ r_i x_ij / λ, for residuals r. So rounding the column moves the weight
    by up to ε Σ|r_i| max|x_ij| / λ, and a logit by max|x_ij| times that. K errors add up like √K.
    """
    if total_residual == 0:
        return INF
    allowed = max(options.tol, DEFAULT_TOL) / math.sqrt(K) * options.lam / (EPS * total_residual)
    to_keep_w, to_keep_logits = allowed * w_length, math.sqrt(allowed)
    return min(to_keep_w, to_keep_logits)


def least_remainder(penalised: bool) -> float:
    """The share of its terms that a new column must exceed, to have anything of its own.

    With no penalty, a column that differs from others only by rounding counts as collinear.
    """
    return 0.0 if penalised else ROUNDING_SHARE


def weak_share(M: int, limit: float) -> float:
    """A column with less than this share of its H_jj to itself is worth changing.

    A small eigenvalue that M columns share shows as a pivot about M times as large. The margin
    takes in borderline columns, which would otherwise cause trouble a few steps later.
    """
    return min(max(100, 4 * M) * limit, 0.5)


def dependent(j: int, parts: "Vector", penalised: bool) -> ConvergenceError:
    """The error for column j, which cancels against the others in the proportions `parts`."""
    visible = PROMISED * max(abs(part) for part in parts)
    intercept = len(parts) - 1
    others = [
        "the intercept" if k == intercept else f"column {k}"
        for k, part in enumerate(parts)
        if k != j and abs(part) > visible
    ]
    if j == intercept:
        detail = "every row is certain, so nothing holds the intercept"
    elif others:
        more = ", …" if len(others) > MAX_NAMED else ""
        detail = f"column {j} is a combination of " + ", ".join(others[:MAX_NAMED]) + more
    else:
        detail = f"column {j} is zero, or too near it"
    return failure("precision" if penalised else "collinear", detail)
