"""The check that ends a hard fit: could rounding have moved its optimum?"""

import math

from ..floats import EPS
from ..linalg import add, combine, dot, magnitudes, solve, times
from ..stopping import NEAR_ZERO, largest_shift
from .precision import NOISE_PROBES
from .progress import ZERO_LENGTH, ZERO_SHIFT, StepSize

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..formulas import Problem
    from ..linalg import Vector
    from .collinear import Untangled


def size_of(problem: "Problem", theta: "Vector", d: "Vector") -> StepSize:
    length = problem.length(d)
    return size_from(problem, theta, length, largest_shift(problem, theta, d))


def size_from(problem: "Problem", theta: "Vector", length: float, shift: float) -> StepSize:
    own_length = problem.length(theta)
    from_zero = own_length <= ZERO_LENGTH and largest_shift(problem, theta, theta) <= ZERO_SHIFT
    return StepSize(length, length / (own_length + NEAR_ZERO), shift, from_zero)


def rounding_noise(problem: "Untangled", theta: "Vector") -> StepSize:
    """How far from θ rounding could hide the optimum: through errors in g, and in θ itself."""
    H, sizes = problem.hessian(theta), gradient_errors(problem, theta)
    steps = [solve(H, made_up_error(sizes, probe)) for probe in range(NOISE_PROBES)]
    moved = max([size_of(problem, theta, d) for d in steps], key=lambda size: size.error)
    last_digits = [EPS * abs(entry) for entry in theta]
    recipe_sizes = [magnitudes(recipe) for recipe in problem.recipes]
    in_coefficients = problem.original.length(combine(last_digits, recipe_sizes))
    in_logits = 0.0
    for block in problem.blocks:
        for x, z in zip(block.X, block.logits(theta)):
            in_logits = max(in_logits, dot(magnitudes(x) + [1.0], last_digits) / (1 + abs(z)))
    return size_from(problem, theta, moved.length + in_coefficients, moved.shift + in_logits)


def made_up_error(sizes: "Vector", probe: int) -> "Vector":
    """Errors of up to these sizes. The sines follow no pattern, yet are the same on every run."""
    return [size * math.sin((probe + 1) * (j + 1) ** 2) for j, size in enumerate(sizes)]


def gradient_errors(problem: "Untangled", theta: "Vector") -> "Vector":
    """The errors that rounding could leave in g, through its sums and the new columns."""
    of_old = of_new = [0.0] * len(theta)  # Σ |r_i a_ij| for each column
    for new in problem.blocks:
        old = new.origin()
        residuals = magnitudes(new.residuals(new.logits(theta)))
        of_old = add(of_old, 1.0, [dot(residuals, magnitudes(column)) for column in old.columns])
        of_new = add(of_new, 1.0, [dot(residuals, magnitudes(column)) for column in new.columns])
    pulls = magnitudes(times(problem.lam, problem.coefficients(theta)))
    errors = []
    for j, recipe in enumerate(problem.recipes):
        terms = of_new[j] + dot(magnitudes(recipe), pulls) + corrections(recipe, of_old)
        errors.append(EPS * terms)
    return errors


def corrections(recipe: "Vector", sizes: "Vector") -> float:
    """For a recipe on columns of these `sizes`, the errors that `exact_dot` collects.

    Their sum is rounded in its turn. None exceeds its own term, and a product with the ones or
    with a power of two makes none.
    """
    parts = magnitudes(times(recipe, sizes))
    largest_error = EPS * sum(parts)
    inexact = [part for part, share in zip(parts[:-1], recipe) if abs(math.frexp(share)[0]) != 0.5]
    return sum(min(part, largest_error) for part in inexact)
