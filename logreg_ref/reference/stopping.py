"""When to stop: equation (9).

Newton's step d estimates θ* - θ, the error that is left, whatever the columns' units. So we stop
when it is small beside θ and moves no logit. The second test catches an error in the tiny weight
of a huge column, which the first would miss.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .formulas import Problem
    from .linalg import Vector

NEAR_ZERO = 1e-9  # an optimum at θ = 0 has no relative error, so this is added to ‖θ‖


def is_small(problem: "Problem", theta: "Vector", d: "Vector", tol: float) -> bool:
    """Whether the step d from θ passes both tests."""
    is_short = problem.length(d) <= tol * (problem.length(theta) + NEAR_ZERO)
    return is_short and largest_shift(problem, theta, d) <= tol


def largest_shift(problem: "Problem", theta: "Vector", d: "Vector") -> float:
    """The largest |a_i·d| / (1 + |z_i|) of any row."""
    largest = 0.0
    for block in problem.blocks:
        for change, z in zip(block.logits(d), block.logits(theta)):
            largest = max(largest, abs(change) / (1 + abs(z)))
    return largest
