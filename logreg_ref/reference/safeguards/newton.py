"""Newton's method under watch: for collinear columns, for rounding and for separation."""

from ..errors import ConvergenceError, NearlySingularError, failure
from ..floats import INF, MIN_EIGENVALUE
from ..heap import preload
from ..solvers import descend
from .precision import CAREFUL_EIGENVALUE, check_noise, could_be_swamped
from .progress import Progress, has_stalled, no_step_downhill
from .separation import check_some_row_wrong

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..checks import Options
    from ..formulas import Problem
    from ..linalg import Vector
    from ..results import Step

FOR_ROUNDING = [f"safeguards.{name}" for name in ("dependence", "exact", "collinear", "rounding")]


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
    """In the given columns for as long as H can be solved in them."""
    watch = Watch(problem, options)
    try:
        for step in watch.steps(theta):
            theta = step.theta
            yield step
    except NearlySingularError:
        yield from in_new_variables(problem, theta, options, MIN_EIGENVALUE)
        return
    if watch.ever_stalled or could_be_swamped(problem.length(theta), options.lam, step.objective):
        preload(*FOR_ROUNDING)
        from .collinear import unchanged
        from .rounding import rounding_noise

        check_noise(rounding_noise(unchanged(problem), theta), options.tol)


def in_new_variables(
    problem: "Problem", theta: "Vector", options: "Options", limit: float
) -> "Iterator[Step]":
    """Untangle the columns, and do so further at each point where H is nearly singular again."""
    preload(*FOR_ROUNDING)
    from .collinear import unchanged, untangle
    from .logits import check_same_logits
    from .rounding import rounding_noise

    untangled = unchanged(problem)
    for _ in range(options.max_iter):  # `untangle` leaves a sound H, so every round takes a step
        untangled, theta = untangle(untangled, theta, limit)
        try:
            for step in Watch(untangled, options).steps(theta):
                theta = step.theta
                yield step.translated(untangled.coefficients, "untangled")
        except NearlySingularError:
            continue
        check_noise(rounding_noise(untangled, theta), options.tol)
        check_same_logits(untangled.blocks, theta, untangled.coefficients(theta), options.tol)
        return
    raise failure("max-iter", options.max_iter)


class Watch:
    """Runs the plain loop, and notes whether its steps are getting anywhere."""

    def __init__(self, problem: "Problem", options: "Options") -> None:
        self.problem, self.options = problem, options
        self.progress = Progress()
        self.ever_stalled = False

    def steps(self, theta: "Vector") -> "Iterator[Step]":
        problem, options = self.problem, self.options
        least_weight = min(min(block.c) for block in problem.blocks) if options.lam == 0 else 0.0
        last_slope = -INF
        for step in descend(problem, theta, "newton", options.tol, options.max_iter):
            yield step
            if options.lam == 0:
                check_some_row_wrong(step.objective, least_weight)
            is_suspect = step.t == 0 or has_stalled(step.objective, step.slope, last_slope)
            if is_suspect and self.can_get_no_nearer(theta, step):
                return
            theta, last_slope = step.theta, step.slope

    def can_get_no_nearer(self, theta: "Vector", step: "Step") -> bool:
        """Measure a stalled step from θ, which takes a pass. Raise if the fit is hopeless."""
        from .rounding import size_of

        self.ever_stalled = True
        size = size_of(self.problem, theta, step.direction)
        if size.is_near_enough():
            return True
        if self.options.lam == 0:
            from .outliers import check_for_separation

            check_for_separation(self.problem, theta, step, size.shift)
        if step.t == 0:
            raise no_step_downhill()
        self.progress = self.progress.after(size)
        self.progress.check()
        return False
