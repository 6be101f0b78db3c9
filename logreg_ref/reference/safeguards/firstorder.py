"""Gradient descent and L-BFGS, with Newton's method to finish what they cannot."""

from ..checks import Options
from ..errors import ConvergenceError, NearlySingularError
from ..floats import EPS
from ..solvers import descend
from .newton import guarded_newton
from .precision import could_be_swamped, from_start_or_afresh
from .rounding import size_of
from .separation import told_from_collinearity

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..formulas import Problem
    from ..linalg import Vector
    from ..results import Step

TIGHTEST_TOL = EPS**0.625  # they are not asked for more: the last Newton step doubles these digits


def first_order(
    problem: "Problem", start: "Vector", solver: str, max_steps: int, options: "Options"
) -> "Iterator[Step]":
    """Up to `max_steps` of this solver's own, and then Newton's if they are needed and allowed."""

    def newton_from(theta: "Vector") -> "Iterator[Step]":
        return told_from_collinearity(guarded_newton(problem, theta, options))

    if options.lam == 0:  # they would never notice that there is no optimum, so find that out first
        for _ in told_from_collinearity(guarded_newton(problem, start, Options(lam=0))):
            pass
    theta = start
    try:
        for step in descend(problem, start, solver, max(options.tol, TIGHTEST_TOL), max_steps):
            theta = step.theta
            yield step
        if not could_be_swamped(problem.length(theta), options.lam, step.objective):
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
