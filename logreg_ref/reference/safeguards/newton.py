"""Newton's method under watch: for collinear columns, for rounding and for separation."""

from ..errors import ConvergenceError, failure
from ..floats import INF, MIN_EIGENVALUE
from ..linalg import NearlySingularError
from ..solvers import descend
from .collinear import Untangled, unchanged, untangle
from .precision import (
    CAREFUL_EIGENVALUE,
    Progress,
    check_noise,
    has_stalled,
    no_step_downhill,
)
from .rounding import check_same_logits, rounding_noise, size_of
from .separation import check_not_running_off, check_some_row_wrong

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..checks import Options
    from ..formulas import Problem
    from ..linalg import Vector
    from ..results import Step


def guarded_newton(problem: "Problem", start: "Vector", options: "Options") -> "Iterator[Step]":
    """Newton's steps, and a more careful attempt if rounding defeats them."""
    theta = start
    try:
        for step in untangling_newton(problem, start, options):
            theta = step.theta
            yield step
    except ConvergenceError as error:
        if error.cause != "precision":
            raise
        got_closer = problem.evaluate(theta).objective < problem.evaluate(start).objective
        yield from in_new_variables(
            problem, theta if got_closer else start, options, CAREFUL_EIGENVALUE
        )


def untangling_newton(problem: "Problem", theta: "Vector", options: "Options") -> "Iterator[Step]":
    try:
        for step in watched_newton(problem, theta, options):
            theta = step.theta
            yield step
    except NearlySingularError:
        yield from in_new_variables(problem, theta, options, MIN_EIGENVALUE)


def in_new_variables(
    problem: "Problem", theta: "Vector", options: "Options", limit: float
) -> "Iterator[Step]":
    """Untangle the columns, and do so further at each point where H is nearly singular again."""
    untangled = unchanged(problem)
    for _ in range(options.max_iter):  # `untangle` leaves a sound H, so every round takes a step
        untangled, theta = untangle(untangled, theta, limit)
        try:
            for step in watched_newton(untangled, theta, options):
                theta = step.theta
                yield step.translated(untangled.coefficients, "untangled")
        except NearlySingularError:
            continue
        coefficients = untangled.coefficients(theta)
        for old, new in zip(problem.blocks, untangled.blocks):
            check_same_logits(old.X, coefficients, new.logits(theta), options.tol)
        return
    raise failure("max-iter", options.max_iter)


def watched_newton(problem: "Problem", theta: "Vector", options: "Options") -> "Iterator[Step]":
    """The plain loop's steps, until it ends or is seen to be getting nowhere."""
    least_weight = min(min(block.c) for block in problem.blocks)
    progress, last_slope = Progress(), -INF
    is_suspect = isinstance(problem, Untangled)
    for step in descend(problem, theta, "newton", options.tol, options.max_iter):
        yield step
        if options.lam == 0:
            check_some_row_wrong(step.objective, least_weight)
        # Measuring a step takes a pass, so a healthy one is not measured.
        if step.t == 0 or has_stalled(step.objective, step.slope, last_slope):
            is_suspect = True
            size = size_of(problem, theta, step.direction)
            if size.is_near_enough():
                break
            if options.lam == 0:
                check_not_running_off(step.objective, step.slope, size.shift)
            if step.t == 0:
                raise no_step_downhill()
            progress = progress.after(size)
            progress.check()
        theta, last_slope = step.theta, step.slope
    if is_suspect:
        untangled = problem if isinstance(problem, Untangled) else unchanged(problem)
        check_noise(rounding_noise(untangled, step.theta), options.tol)
