"""Tell separation from an outlier. Newton's step pushes either kind of row towards certainty."""

from ..errors import ConvergenceError, NearlySingularError
from ..linalg import add, cholesky
from .progress import PUSHING
from .separation import check_not_running_off

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..formulas import Problem
    from ..linalg import Vector
    from ..results import Step

CERTAIN = 1e4  # a logit at which a row has no curvature at all


def check_for_separation(problem: "Problem", theta: "Vector", step: "Step", shift: float) -> None:
    """At λ = 0, raise if the step from θ, which has this `shift`, leads to infinity."""
    try:
        check_not_running_off(step.objective, step.slope, shift)
    except ConvergenceError:
        if not others_hold_every_coefficient(problem, theta, step.direction):
            raise


def others_hold_every_coefficient(problem: "Problem", theta: "Vector", d: "Vector") -> bool:
    """Whether the rows that d leaves in place have a sound Hessian by themselves.

    If so, no direction leaves them all in place, and they will take over once the others are
    certain. An outlier needs to be pushed only that far.
    """
    H = problem.penalty_hessian()
    for block in problem.blocks:
        moves = zip(block.logits(theta), block.logits(d))
        z = [CERTAIN if abs(change) > PUSHING else logit for logit, change in moves]
        H = [add(row, 1.0, more) for row, more in zip(H, block.hessian(z))]
    try:
        cholesky(H)
    except NearlySingularError:
        return False
    return True
