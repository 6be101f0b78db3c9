"""When a column counts as repeating others, and what to say of it. Both backends decide here."""

from ..errors import ConvergenceError, failure
from ..floats import BITS, EPS
from .precision import PROMISED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..linalg import Vector

# Subtracting other columns from one leaves this share of them behind, if the data was rounded.
# In single precision, real columns such as a GPS position have no more than that of their own. So
# there only exact dependence is `collinear`, and the rest is fitted or refused as `precision`.
ROUNDING_SHARE = 16 * EPS if BITS > 24 else EPS**1.5
# If a subtraction leaves less than this share of a column, much of it may be rounding error.
LITTLE_LEFT = 8 * EPS**0.5
# A share's tail is about EPS of it. One far smaller is the error of a share that needs none.
LEAST_TAIL = EPS**1.5
MAX_SUBTRACTIONS = 24  # each removes at least seven digits, and columns overflow at 1e150
MAX_NAMED = 10  # columns in one message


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
