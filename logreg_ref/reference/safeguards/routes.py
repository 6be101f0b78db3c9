"""The way to the optimum. Each function hands on to the next, and the last runs the plain loop."""

from ..errors import ConvergenceError, failure
from ..floats import INF
from ..heap import preload
from .choice import lbfgs_steps_first, suits_row_space
from .newton import guarded_newton
from .precision import MAX_ROW_SPACES, check_spread, from_start_or_afresh, largest_mixable
from .separation import check_classes, told_from_collinearity

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator, Iterator

    from ..checks import Options
    from ..data import Data
    from ..linalg import Vector
    from ..results import Step
    from .choice import Tuning


def to_optimum(
    data: "Data", start: "Vector", options: "Options", tuning: "Tuning"
) -> "Iterator[Step]":
    """Every iterate after `start`, in the caller's variables. The last is the optimum."""

    def from_zero() -> "Iterator[Step]":
        return without_constants(data, [0.0] * len(start), options, tuning)

    check_classes(data.N - data.census.positives, data.census.positives, options)
    if any(start):
        yield from from_start_or_afresh(without_constants(data, start, options, tuning), from_zero)
    else:
        yield from from_zero()


def without_constants(
    data: "Data", start: "Vector", options: "Options", tuning: "Tuning"
) -> "Iterator[Step]":
    """With no penalty a constant column is collinear, and is left in to be named as such."""
    values = data.constant_columns() if options.lam > 0 else {}
    if not values:
        return in_penalised_columns(data, start, options, tuning)
    from .constants import Constants

    constants = Constants(values, options)
    others = data.with_zeros(list(values), constants.intercept_scale)
    steps = in_penalised_columns(others, constants.enter(start), options, tuning)
    return led_back(steps, others, constants.leave, "constants", options)


def in_penalised_columns(
    data: "Data", start: "Vector", options: "Options", tuning: "Tuning"
) -> "Iterator[Step]":
    """The columns as given, or standardised if the penalty is."""
    if not options.standardize:
        return in_fewest_columns(data, start, options, tuning)
    preload("safeguards.standardize")
    from .standardize import Standardized

    change = Standardized(data)
    if options.penalize_intercept:
        check_spread(change.mean, change.scale)
    steps = in_fewest_columns(change.data, change.enter(start), options, tuning)
    return led_back(steps, change.data, change.leave, "standardized", options)


def in_fewest_columns(
    data: "Data", start: "Vector", options: "Options", tuning: "Tuning"
) -> "Iterator[Step]":
    if suits_row_space(data.N, data.K, options, tuning):
        return in_row_space(data, start, options, tuning)
    return in_given_columns(data, start, options, tuning)


def in_row_space(
    data: "Data", start: "Vector", options: "Options", tuning: "Tuning"
) -> "Iterator[Step]":
    """Solve, and solve again if that shows some columns to be too large to mix with the others."""
    preload("safeguards.rowspace")
    from .rowspace import RowSpace, columns_over

    apart: set[int] = set()
    for _ in range(MAX_ROW_SPACES):
        space = RowSpace(data, sorted(apart))
        steps = in_given_columns(space.data, space.enter(start), options, tuning)
        try:
            theta = yield from led_back(steps, space.data, space.leave, "row-space", options)
        except ConvergenceError as error:
            # With no solution to go by, assume the worst: no residual exceeds its row's count.
            too_large = columns_over(largest_mixable(data.census.total, INF, data.K, options), data)
            if error.cause != "precision" or too_large <= apart:
                raise
        else:
            too_large = columns_over(space.mixable_at(theta, options), data)
            if too_large <= apart:
                return
        apart |= too_large
    raise failure("precision", "the rows are nearly collinear")


def in_given_columns(
    data: "Data", start: "Vector", options: "Options", tuning: "Tuning"
) -> "Iterator[Step]":
    """The steps of the solver that the caller chose, or that suits the number of columns."""
    problem = data.problem(options)
    if options.solver == "auto":
        solver, max_steps = "lbfgs", lbfgs_steps_first(data.K, options, tuning)
    else:
        solver, max_steps = options.solver, options.max_iter
    if solver == "newton" or max_steps == 0:
        return told_from_collinearity(guarded_newton(problem, start, options))
    preload("safeguards.rounding", "safeguards.firstorder")
    from .firstorder import first_order

    return first_order(problem, start, solver, max_steps, options)


def led_back(
    steps: "Iterator[Step]",
    inner: "Data",
    leave: "Callable[[Vector], Vector]",
    safeguard: str,
    options: "Options",
) -> "Generator[Step, None, Vector]":
    """Steps on `inner` data, as steps on the data that a safeguard made it from.

    The last must keep its logits on the way. Its inner θ is returned.
    """
    preload("safeguards.logits")
    from .logits import check_same_logits

    for step in steps:
        yield step.translated(leave, safeguard)
    check_same_logits(inner.blocks, step.theta, leave(step.theta), options.tol)
    return step.theta
