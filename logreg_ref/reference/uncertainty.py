"""Standard errors. Near the optimum, the coefficients' covariance is H⁻¹."""

from .checks import Options
from .errors import NearlySingularError
from .interface import problem_at
from .linalg import cholesky, diagonal_matrix, dot, forward, norm
from .safeguards.collinear import unchanged, untangle

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing_extensions import Unpack

    from .checks import Departures, Numbers, Rows
    from .linalg import Vector

    Combination = dict[int, float]  # of the coefficients: the share of each that has one


def standard_errors(
    w: "Numbers",
    b: float,
    X: "Rows",
    y: "Numbers",
    combinations: "list[Combination]",
    lam: float = 1.0,
    sample_weight: "Numbers | None" = None,
    **departures: "Unpack[Departures]",
) -> "Vector":
    """√(vᵀH⁻¹v) for each combination v. Takes the options of `objective`."""
    problem, theta, change = problem_at(w, b, X, y, sample_weight, Options(lam, **departures))
    M = len(theta)
    try:
        recipes, C = diagonal_matrix([1.0] * M), cholesky(problem.hessian(theta))
    except NearlySingularError:  # work in columns that are well apart, as the fit did
        untangled, theta = untangle(unchanged(problem), theta)
        recipes, C = untangled.recipes, cholesky(untangled.hessian(theta))
    if change:
        recipes = [change.leave(recipe) for recipe in recipes]
    errors = []
    for combination in combinations:
        v = [combination.get(j, 0.0) for j in range(M)]
        errors.append(norm(forward(C, [dot(recipe, v) for recipe in recipes])))
    return errors
