"""Whether Newton's steps are still getting anywhere. Both backends decide here."""

from ..checks import DEFAULT_TOL
from ..errors import ConvergenceError, failure
from ..floats import EPS, INF

# A row that Newton's step is pushing towards certainty moves by 1 or more, and exp(-z) vanishes
# at z = 746. So a step that shifts no logit by this share of 1 + |z| is pushing none.
PUSHING = 1e-3
# A vector this short, which moves no logit by more than this, cannot be told from zero.
ZERO_LENGTH, ZERO_SHIFT = EPS**0.75, 64 * EPS
TINY_LENGTH = 4 * EPS  # six digits allows an error of 1e-15 in θ, however small θ is
MAX_IDLE = 30  # steps that gain nothing, where a healthy step doubles the digits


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
        is_a_number = relative_length >= 0 and shift >= 0  # `max` could pass over a NaN
        self.error = max(relative_length, shift) if is_a_number else INF

    def is_near_enough(self) -> bool:
        """Whether a fit that can get no nearer may end here.

        A `tol` below the default asks only for as many more digits as rounding allows. And where θ
        is tiny, a step of mere rounding error is large beside it.
        """
        allowed_length = ZERO_LENGTH if self.from_zero else TINY_LENGTH
        mere_rounding = self.shift <= ZERO_SHIFT and self.length <= allowed_length
        return self.error <= DEFAULT_TOL or mere_rounding


class Progress:
    """The error of the last step that gained, the idle steps since, and the last step's error."""

    def __init__(self, to_beat: float = INF, idle: int = 0, last: float = INF) -> None:
        self.to_beat, self.idle, self.last = to_beat, idle, last

    def after(self, size: StepSize) -> "Progress":
        if size.error <= self.to_beat / 2:
            return Progress(size.error, 0, size.error)
        # Pushing a row is slow but steady: the shift 1 / (1 + |z|) always falls. Noise does not.
        is_pushing = size.shift > PUSHING and size.error < self.last
        return Progress(self.to_beat, self.idle if is_pushing else self.idle + 1, size.error)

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
