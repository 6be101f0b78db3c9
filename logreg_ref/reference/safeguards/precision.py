"""When rounding hides the optimum. These are decisions only, and both backends use them."""

import math

from ..checks import DEFAULT_TOL
from ..errors import ConvergenceError, failure
from ..floats import EPS, INF, MIN_EIGENVALUE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import TypeVar

    from ..checks import Options
    from ..linalg import Vector
    from .progress import StepSize

    Yielded = TypeVar("Yielded")

PROMISED = 8 * DEFAULT_TOL  # just under 1e-6: six digits
LAST_DIGITS = EPS**0.7  # a column whose spread is this share of its mean has five digits left
# If rounding defeats a fit, a second attempt keeps H's least eigenvalue above this. That changes
# many more columns, which is slow, but leaves three quarters of the digits.
CAREFUL_EIGENVALUE = EPS**0.25
NOISE_PROBES = 3  # made-up errors to try: the parts of one can cancel by chance
MAX_ROW_SPACES = 5  # the second nearly always settles which columns to keep apart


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


def could_be_swamped(length: float, lam: float, objective: float) -> bool:
    """Whether θ, of this length, is so short that rounding could show even with a sound H.

    Along a direction that only the penalty holds, θ errs by up to ε √(L / (λ MIN_EIGENVALUE)).
    """
    return lam > 0 and DEFAULT_TOL * length < EPS * math.sqrt(objective / MIN_EIGENVALUE / lam)


def check_noise(noise: "StepSize", tol: float) -> None:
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
