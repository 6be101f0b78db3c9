"""When there is no optimum. These are decisions only, and both backends use them.

If a boundary splits the classes, even in part, then moving further along it always lowers the
loss. Only a penalty stops that.
"""

from ..errors import ConvergenceError, failure
from ..floats import EPS
from .progress import PUSHING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..checks import Options
    from .precision import Yielded

LEAST_MISS = 0.69  # just under log 2, the least that a row on the wrong side can cost
FLAT = EPS**1.25  # a slope of this share of L is far below what rounding lets L show


def check_classes(negatives: float, positives: float, options: "Options") -> None:
    """With one class, only the penalty on the intercept keeps it finite."""
    both_classes = negatives > 0 and positives > 0
    intercept_is_held = options.lam > 0 and options.penalize_intercept
    if not both_classes and not intercept_is_held:
        raise failure("one-class")


def check_some_row_wrong(objective: float, least_weight: float) -> None:
    """At λ = 0, raise if L is so low that every row must be on its own side."""
    if objective < LEAST_MISS * least_weight:
        raise failure("separation")


def check_not_running_off(objective: float, slope: float, shift: float) -> None:
    """At λ = 0, raise if Newton's step, which has this `slope` and `shift`, leads to infinity.

    Logits can move without changing L only in rows that are certain already.
    """
    if -slope <= FLAT * objective and shift > PUSHING:
        raise failure("separation")


def told_from_collinearity(iterates: "Iterator[Yielded]") -> "Iterator[Yielded]":
    """The same iterates, but columns that become collinear on the way are called separation.

    They were independent at the start, so the rows that told them apart have run off.
    """
    moved = False
    try:
        for iterate in iterates:
            moved = True
            yield iterate
    except ConvergenceError as error:
        if error.cause == "collinear" and moved:
            raise failure("separation")
        raise
