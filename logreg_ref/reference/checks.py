"""Input checks. The NumPy backend finds its own bad values, and has them worded here."""

import math

from .errors import InputError
from .floats import EPS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection
    from typing import TypedDict

    from .linalg import Matrix, Vector

    # What callers should pass. The checks below also word the error for what they should not.
    Numbers = Collection[float]
    Rows = Collection[Numbers]

    class Departures(TypedDict, total=False):
        penalize_intercept: bool
        standardize: bool

    class Settings(Departures, total=False):
        solver: str
        tol: "float | None"
        max_iter: "int | None"


# 1.2e-7 in double precision: an eighth of the six digits that we promise. Newton's step, which is
# then taken, squares the error, and so brings it near to EPS.
DEFAULT_TOL = 8 * math.sqrt(EPS)
LOOSEST_TOL = EPS**0.25  # a looser test would take a slow divergence for rest
# Many times what each solver needs on data that suits it.
MAX_ITER = {"auto": 1000, "newton": 1000, "lbfgs": 5000, "gd": 50000}
MAX_CELLS = 10_000_000  # about a gigabyte as lists
MAX_WORK = 10_000_000_000  # minutes for each Hessian


class Options:
    """The settings of a fit, checked. docs/api.md says what each one means."""

    def __init__(
        self,
        lam: float = 1.0,
        solver: str = "auto",
        tol: "float | None" = None,
        max_iter: "int | None" = None,
        penalize_intercept: bool = True,
        standardize: bool = False,
    ) -> None:
        self.lam = check_number(lam, "lam")
        if self.lam < 0:
            raise InputError(f"lam is {lam}, but the penalty cannot be negative")
        if not isinstance(solver, str) or solver not in MAX_ITER:
            raise InputError(f"solver is {solver!r}, but must be auto, gd, lbfgs or newton")
        self.solver = solver
        wanted = DEFAULT_TOL if tol is None else check_number(tol, "tol")
        if not 0 < wanted < 1:
            raise InputError(f"tol is {tol}, but must be between 0 and 1")
        self.tol = min(wanted, LOOSEST_TOL)
        limit = MAX_ITER[solver] if max_iter is None else check_number(max_iter, "max_iter")
        if limit < 1 or limit != int(limit):
            raise InputError(f"max_iter is {max_iter}, but must be a whole number from 1 up")
        self.max_iter = int(limit)
        self.penalize_intercept = check_flag(penalize_intercept, "penalize_intercept")
        # Standardising changes only the penalty, so without one it changes nothing.
        self.standardize = check_flag(standardize, "standardize") and self.lam > 0


def check_flag(value: object, name: str) -> bool:
    if value not in (True, False):
        raise InputError(f"{name} is {value!r}, but must be True or False")
    return bool(value)


def check_number(value: float, place: str, index: "int | str" = "") -> float:
    """`value` as a finite float. Text is refused, even if it looks like a number."""
    try:
        # Some boards have no `complex` at all, so it is known by its name.
        is_other = isinstance(value, (str, bytes)) or "complex" in type(value).__name__
        number = None if is_other else float(value)
    except (TypeError, ValueError, OverflowError):
        number = None
    if number is None or not math.isfinite(number):
        shown = repr(value)[:40] if number is None else number
        raise InputError(f"{place}{index} is {shown}, but must be a finite number")
    return number


def check_sequence(values: "Collection[object]", name: str) -> int:
    """The length of a list, tuple or array."""
    if not isinstance(values, (str, bytes, dict, set)):
        try:
            return len(values)
        except TypeError:
            pass
    raise InputError(f"{name} must be a list, not {repr(values)[:40]}")


def are_floats(values: "Numbers") -> bool:
    """The usual case, which needs no copy and no message: both would litter a small heap."""
    if type(values).__name__ not in ("list", "tuple", "array"):
        return False
    for value in values:  # noqa: SIM110  a generator would be litter too
        if type(value) is not float or not math.isfinite(value):
            return False
    return True


def check_vector(values: "Numbers", name: str, unit: str = "column") -> "Vector":
    check_sequence(values, name)
    if are_floats(values):
        return list(values)
    place = f"{name}, {unit} "
    return [check_number(value, place, j) for j, value in enumerate(values)]


def check_width(found: int, width: "int | None", i: int = 0) -> int:
    if found == 0:
        raise InputError(f"X, row {i} is empty, but a row needs at least one column")
    if width is not None and found != width:
        raise InputError(f"X, row {i} has {found} columns, but {width} are expected")
    return found


def check_row(x: "Numbers", i: int) -> "Vector":
    """Row i as a new list of floats."""
    return list(x) if are_floats(x) else check_vector(x, f"X, row {i}")


def check_rows(X: "Rows", width: "int | None" = None) -> "Matrix":
    """X as rows of floats, all as long as `width` or else as the first."""
    check_sequence(X, "X")
    rows: Matrix = []
    for i, row in enumerate(X):
        if are_floats(row):
            rows.append(row)  # type: ignore[arg-type]  # a tuple or an array reads as a list does
        else:
            rows.append(check_vector(row, f"X, row {i}"))
        width = check_width(len(row), width, i)
    return rows


def check_length(found: int, N: int, name: str) -> None:
    if N == 0:
        raise InputError("X has no rows")
    if found != N:
        raise InputError(f"X has {N} rows, but {name} has {found}")


def check_label(label: float, i: int) -> float:
    number = label if type(label) in (int, bool) else check_number(label, "y, row ", i)
    if number not in (0, 1):
        raise InputError(f"y, row {i} is {check_number(number, 'y, row ', i)}, but must be 0 or 1")
    return 1.0 if number else 0.0  # two shared floats, not one for each row


def check_labels(y: "Numbers", N: int) -> "Vector":
    check_length(check_sequence(y, "y"), N, "y")
    return [check_label(label, i) for i, label in enumerate(y)]


def check_weight(weight: float, i: int) -> float:
    number = check_number(weight, "sample_weight, row ", i)
    if number < 0:
        raise InputError(f"sample_weight, row {i} is {number}, but a count cannot be negative")
    return number


def check_total_weight(total: float) -> None:
    if total == 0 or not math.isfinite(total):
        raise InputError(f"sample_weight adds up to {total}, but needs a finite sum above zero")


def check_weights(sample_weight: "Numbers | None", N: int) -> "Vector":
    if sample_weight is None:
        return [1.0] * N
    c = check_vector(sample_weight, "sample_weight", "row")
    check_length(len(c), N, "sample_weight")
    for i, weight in enumerate(c):
        check_weight(weight, i)
    check_total_weight(sum(c))
    return c


def check_logit(z: float, i: int) -> float:
    if not math.isfinite(z):
        raise InputError(f"X, row {i} is so large that its logit overflows")
    return z


def check_size(N: int, K: int) -> None:
    if N * K > MAX_CELLS or N * K * min(N, K) > MAX_WORK:
        raise InputError(
            f"{N} rows by {K} columns is too large for the reference backend, whose limits are "
            f"{MAX_CELLS} cells and {MAX_WORK} for the cells times the shorter side. "
            "Use the NumPy backend"
        )


def check_start(start: "tuple[Numbers, float] | None", K: int) -> "Vector":
    """A first guess (w, b) as θ, or zero if there is none."""
    if start is None:
        return [0.0] * (K + 1)
    w = check_vector(start[0], "start")
    if len(w) != K:
        raise InputError(f"start has {len(w)} weights, but X has {K} columns")
    return w + [check_number(start[1], "the intercept of start")]
