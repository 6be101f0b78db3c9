"""The way to the optimum. Each function wraps the next, and the innermost run the plain loop."""

from ..data import Data
from ..errors import ConvergenceError, failure
from ..floats import EPS, INF
from ..linalg import NearlySingularError, dot
from ..solvers import descend
from .choice import lbfgs_steps_first, suits_row_space
from .constants import Constants
from .newton import guarded_newton
from .precision import MAX_ROW_SPACES, check_spread, from_start_or_afresh, largest_mixable
from .rounding import check_same_logits, size_of
from .rowspace import RowSpace, columns_over
from .separation import check_classes, told_from_collinearity
from .standardize import Standardized

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..checks import Options
    from ..formulas import Problem
    from ..linalg import Vector
    from ..results import Step
    from .choice import Tuning


# Gradient descent and L-BFGS are not asked for more: the last Newton step doubles these digits.
TIGHTEST_TOL = EPS**0.625


def to_optimum(
    data: "Data", start: "Vector", options: "Options", tuning: "Tuning"
) -> "Iterator[Step]":
    """Every iterate after `start`, in the caller's variables. The last is the optimum."""

    def from_zero() -> "Iterator[Step]":
        return without_constants(data, [0.0] * len(start), options, tuning)

    check_classes(data.y.count(0), data.y.count(1), options)
    if any(start):
        yield from from_start_or_afresh(without_constants(data, start, options, tuning), from_zero)
    else:
        yield from from_zero()


def without_constants(
    data: "Data", start: "Vector", options: "Options", tuning: "Tuning"
) -> "Iterator[Step]":
    """With no penalty a constant column is collinear, and is left in to be named as such."""
    solve = in_standardized_columns if options.standardize else in_fewest_columns
    constants = Constants(data.constant_columns() if options.lam else {}, options)
    if not constants.values:
        yield from solve(data, start, options, tuning)
        return
    # They become zeros, so that an error still names every other column by its own number.
    rows = [[0.0 if j in constants.values else x for j, x in enumerate(row)] for row in data.X]
    others = Data(rows, data.y, data.c, constants.intercept_scale)
    for inner in solve(others, constants.enter(start), options, tuning):
        step = inner.translated(constants.leave, "constants")
        yield step
    check_change(data, step.theta, others, inner.theta, options)


def in_standardized_columns(
    data: "Data", start: "Vector", options: "Options", tuning: "Tuning"
) -> "Iterator[Step]":
    change = Standardized(data)
    if options.penalize_intercept:
        check_spread(change.mean, change.scale)
    for inner in in_fewest_columns(change.data, change.enter(start), options, tuning):
        step = inner.translated(change.leave, "standardized")
        yield step
    check_change(data, step.theta, change.data, inner.theta, options)


def in_fewest_columns(
    data: "Data", start: "Vector", options: "Options", tuning: "Tuning"
) -> "Iterator[Step]":
    """Wide data is solved in its row space: again, if some columns must be kept apart."""
    if not suits_row_space(data.N, data.K, options, tuning):
        yield from in_given_columns(data, start, options, tuning)
        return
    apart: list[int] = []
    for _ in range(MAX_ROW_SPACES):
        space = RowSpace(data, apart)
        try:
            for inner in in_given_columns(space.data, space.enter(start), options, tuning):
                step = inner.translated(space.leave, "row-space")
                yield step
        except ConvergenceError as error:
            if error.cause != "precision":
                raise
            too_large = columns_over(largest_mixable(sum(data.c), INF, data.K, options), data)
            if set(too_large) <= set(apart):
                raise
        else:
            too_large = columns_over(space.mixable_at(inner.theta, options), data)
            if set(too_large) <= set(apart):
                check_change(data, step.theta, space.data, inner.theta, options)
                return
        apart = sorted(set(apart + too_large))
    raise failure("precision", "the rows are nearly collinear")


def check_change(
    data: "Data", theta: "Vector", changed: "Data", changed_theta: "Vector", options: "Options"
) -> None:
    w, b = changed_theta[:-1], changed_theta[-1]
    check_same_logits(data.X, theta, [dot(w, x) + b for x in changed.X], options.tol)


def in_given_columns(
    data: "Data", start: "Vector", options: "Options", tuning: "Tuning"
) -> "Iterator[Step]":
    """The steps of the solver that the caller chose, or that suits the number of columns."""
    problem = data.problem(options, tuning.block_rows)
    if options.solver in ("gd", "lbfgs"):
        return first_order(problem, start, options.solver, options.max_iter, options)
    trial_steps = lbfgs_steps_first(data.K, options, tuning) if options.solver == "auto" else 0
    if trial_steps:
        return first_order(problem, start, "lbfgs", trial_steps, options)
    return told_from_collinearity(guarded_newton(problem, start, options))


def first_order(
    problem: "Problem", start: "Vector", solver: str, max_steps: int, options: "Options"
) -> "Iterator[Step]":
    """Gradient descent or L-BFGS. Newton's method finishes what they cannot, where it may."""

    def newton_from(theta: "Vector") -> "Iterator[Step]":
        return told_from_collinearity(guarded_newton(problem, theta, options))

    if options.lam == 0:  # they would never notice that there is no optimum, so find that out first
        for _ in newton_from(start):
            pass
    theta = start
    try:
        for step in descend(problem, start, solver, max(options.tol, TIGHTEST_TOL), max_steps):
            theta = step.theta
            yield step
        return
    except NearlySingularError:  # only Newton's method, in new variables, can prove the end
        pass
    except ConvergenceError as error:
        # A solver that the caller chose is not replaced, unless it is stuck having all but arrived.
        was_chosen = options.solver != "auto"
        if was_chosen and not (error.cause == "stuck" and has_arrived(problem, theta, options)):
            raise
    yield from from_start_or_afresh(newton_from(theta), lambda: newton_from(start))


def has_arrived(problem: "Problem", theta: "Vector", options: "Options") -> bool:
    try:
        step = next(guarded_newton(problem, theta, options))
    except ConvergenceError:
        return False
    return size_of(problem, theta, step.direction).is_near_enough()
