"""New variables, for columns that nearly repeat others.

A duplicate, or a timestamp beside the column of ones, has little of its own, and rounding erases
that little from H. So we subtract the repeated part from the column itself, in twice the precision,
and fit what is left. This is an exact change of variables: the optimum stays where it was.
"""

import math

from ..errors import failure
from ..floats import MIN_EIGENVALUE
from ..formulas import Block, Problem
from ..linalg import (
    NearlySingularError,
    add,
    backward,
    cholesky,
    combine,
    diagonal_matrix,
    dot,
    forward,
    magnitudes,
    times,
)
from .exact import exact_dot
from .precision import LITTLE_LEFT, MAX_SUBTRACTIONS, ROUNDING_SHARE, dependent, weak_share

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..linalg import Matrix, Vector


class Untangled(Problem):
    """The `original` problem in new columns. Recipe j says how much of each old one is in new j."""

    def __init__(self, original: Problem, recipes: "Matrix") -> None:
        super().__init__([mix_block(block, recipes) for block in original.blocks], original.lam)
        self.recipes = recipes
        pulls = [times(self.lam, recipe) for recipe in recipes]
        self.constant_hessian = [[dot(pull, recipe) for recipe in recipes] for pull in pulls]

    def coefficients(self, theta: "Vector") -> "Vector":
        return combine(theta, self.recipes)

    def penalty(self, theta: "Vector") -> "tuple[float, Vector]":
        value, gradient = super().penalty(self.coefficients(theta))
        return value, [dot(recipe, gradient) for recipe in self.recipes]

    def penalty_hessian(self) -> "Matrix":
        return self.constant_hessian


def mix_block(block: Block, recipes: "Matrix") -> Block:
    columns = [mix_columns(block.columns, recipe) for recipe in recipes[:-1]]
    return Block([list(row) for row in zip(*columns)], block.y, block.c)


def mix_columns(columns: "Matrix", recipe: "Vector") -> "Vector":
    """Σ recipe_k columns_k, with no cancellation."""
    used = [k for k, share in enumerate(recipe) if share]
    shares = [recipe[k] for k in used]
    if shares == [1.0]:
        return columns[used[0]]
    return [exact_dot(shares, cells) for cells in zip(*[columns[k] for k in used])]


def untangle(original: Problem, theta: "Vector") -> "tuple[Untangled, Vector]":
    """The problem in columns that are well apart at θ, and θ in those columns.

    Raises if a column has nothing of its own, and no penalty gives it any.
    """
    penalised = any(original.lam)
    recipes = diagonal_matrix([1.0] * len(theta))
    H = original.hessian(theta)
    sizes = column_sizes(H)
    check_something_left(sizes, recipes, sizes, penalised)
    strong, weak = split_columns(H)
    for done in range(MAX_SUBTRACTIONS):
        recipes, theta = subtract_repeats(H, strong, weak, recipes, theta)
        problem = Untangled(original, recipes)
        H = problem.hessian(theta)
        left = column_sizes(H)
        check_something_left(left, recipes, sizes, penalised)
        if is_nearly_singular(H):
            strong, weak = split_columns(H)
        elif done > 0 or all(left[j] > LITTLE_LEFT * sizes[j] for j in weak):
            return problem, theta
        # Otherwise a second subtraction removes the rounding errors of the first.
    raise dependent(weak[0], times(recipes[weak[0]], sizes), penalised)


def column_sizes(H: "Matrix") -> "Vector":
    """√H_jj: each column's length, with the rows weighted by their curvature."""
    diagonal = [row[j] for j, row in enumerate(H)]
    if not math.isfinite(sum(diagonal)):
        raise failure("overflow")
    return [math.sqrt(entry) for entry in diagonal]


def is_nearly_singular(H: "Matrix") -> bool:
    try:
        cholesky(H)
    except NearlySingularError:
        return True
    return False


def check_something_left(
    sizes: "Vector", recipes: "Matrix", original_sizes: "Vector", penalised: bool
) -> None:
    """Raise for a new column that is zero or, with no penalty, is only rounding error."""
    for j, (size, recipe) in enumerate(zip(sizes, recipes)):
        parts = times(recipe, original_sizes)
        rounding = 0.0 if penalised else ROUNDING_SHARE * max(magnitudes(parts))
        if size <= rounding:
            raise dependent(j, parts, penalised)


def split_columns(H: "Matrix") -> "tuple[list[int], list[int]]":
    """The strong columns, which are well apart, and the weak ones, of which there is at least one.

    This is Cholesky's method with pivoting: next comes the column with most of its own left. The
    ones come first, so that subtracting them is centring, and they themselves never change.
    """
    sizes = column_sizes(H)
    weak = list(range(len(H)))
    rows: Matrix = [[] for _ in H]  # of the factor so far, for H scaled to a unit diagonal
    own = [1.0] * len(H)
    strong: list[int] = []
    best = weak[-1]
    while len(weak) > 1 and own[best] > weak_share(len(H)):
        weak.remove(best)
        strong.append(best)
        for j in weak:
            overlap = H[j][best] / sizes[j] / sizes[best] - dot(rows[j], rows[best])
            rows[j].append(overlap / math.sqrt(own[best]))
            own[j] -= rows[j][-1] ** 2
        best = max(weak, key=lambda j: own[j])
    return strong, weak


def subtract_repeats(
    H: "Matrix", strong: "list[int]", weak: "list[int]", recipes: "Matrix", theta: "Vector"
) -> "tuple[Matrix, Vector]":
    """From each weak column, subtract the nearest mix of strong ones. θ keeps the logits."""
    C = cholesky([[H[j][k] for k in strong] for j in strong], 0.0)
    sizes = column_sizes(H)
    recipes, theta = list(recipes), list(theta)
    for j in weak:
        shares = backward(C, forward(C, [H[j][k] for k in strong]))
        for k, share in zip(strong, shares):
            is_noise = abs(share) * sizes[k] < MIN_EIGENVALUE * sizes[j]
            if not is_noise:
                recipes[j] = add(recipes[j], -share, recipes[k])
                theta[k] += share * theta[j]
    return recipes, theta
