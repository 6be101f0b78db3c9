"""Newton's method under watch: for collinear columns, for rounding and for separation."""

from ..errors import failure
from ..floats import INF
from ..linalg import NearlySingularError, norm
from ..solvers import descend
from ..stopping import largest_shift, relative_length
from .collinear import untangle
from .logits import check_same_logits
from .precision import Progress, StepSize, has_stalled, no_step_downhill
from .separation import check_not_running_off, check_some_row_wrong

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..checks import Options
    from ..formulas import Problem
    from ..linalg import Vector
    from ..results import Step


def guarded_newton(problem: "Problem", theta: "Vector", options: "Options") -> "Iterator[Step]":
    """Newton's steps, in new variables from each point at which H is nearly singular."""
    try:
        for step in watched_newton(problem, theta, options):
            theta = step.theta
            yield step
        return
    except NearlySingularError:
        pass
    # `untangle` ends with an H that can be solved, so every round takes a step.
    for _ in range(options.max_iter):
        untangled, start = untangle(problem, theta)
        try:
            for inner in watched_newton(untangled, start, options):
                step = inner.translated(untangled.coefficients, "untangled")
                theta = step.theta
                yield step
        except NearlySingularError:
            continue
        for block, changed in zip(problem.blocks, untangled.blocks):
            check_same_logits(block.X, theta, changed.logits(inner.theta), options.tol)
        return
    raise failure("max-iter", options.max_iter)


def watched_newton(problem: "Problem", theta: "Vector", options: "Options") -> "Iterator[Step]":
    """The plain loop's steps, until it ends or is seen to be getting nowhere."""
    least_weight = min(min(block.c) for block in problem.blocks)
    progress, last_slope = Progress(), -INF
    for step in descend(problem, theta, "newton", options.tol, options.max_iter):
        yield step
        if options.lam == 0:
            check_some_row_wrong(step.objective, least_weight)
        # Measuring a step takes a pass, so only a suspect one is measured.
        if step.t == 0 or has_stalled(step.objective, step.slope, last_slope):
            size = size_of(problem, theta, step.direction)
            if size.is_near_enough():
                return
            if options.lam == 0:
                check_not_running_off(step.objective, step.slope, size.shift)
            if step.t == 0:
                raise no_step_downhill()
            progress = progress.after(size)
            progress.check()
        theta, last_slope = step.theta, step.slope


def size_of(problem: "Problem", theta: "Vector", d: "Vector") -> StepSize:
    length = norm(problem.coefficients(d))
    return StepSize(length, relative_length(problem, theta, d), largest_shift(problem, theta, d))
