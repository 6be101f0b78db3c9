"""New variables, for columns that nearly repeat others.

A duplicate, or a timestamp beside the column of ones, has little of its own, and rounding erases
that little from H. So we subtract the repeated part from the column itself, in twice the precision,
and fit what is left. This is an exact change of variables: the optimum stays where it was.
"""

import math

from ..data import with_new_rows
from ..errors import NearlySingularError, failure
from ..floats import MIN_EIGENVALUE
from ..formulas import Block, Problem
from ..linalg import (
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
from .dependence import (
    LEAST_TAIL,
    LITTLE_LEFT,
    MAX_SUBTRACTIONS,
    dependent,
    least_remainder,
    weak_share,
)
from .exact import exact_combine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..linalg import Matrix, Vector


class Untangled(Problem):
    """The `original` problem in new columns. Recipe j says how much of each old one is in new j.

    A share such as 1/3 needs more digits than a float has. `tails` holds the rest of each.
    """

    def __init__(self, original: Problem, recipes: "Matrix", tails: "Matrix") -> None:
        blocks = with_new_rows(original.blocks, lambda block: mixed_rows(block, recipes, tails))
        super().__init__(blocks, original.lam)
        self.original, self.recipes, self.tails = original, recipes, tails

    def coefficients(self, theta: "Vector") -> "Vector":
        """The original problem's θ that this one stands for."""
        return add(exact_combine(theta, self.recipes), 1.0, combine(theta, self.tails))

    def length(self, theta: "Vector") -> float:
        return self.original.length(self.coefficients(theta))

    def penalty(self, theta: "Vector") -> "tuple[float, Vector]":
        value, gradient = super().penalty(self.coefficients(theta))
        return value, [dot(recipe, gradient) for recipe in self.recipes]

    def penalty_hessian(self) -> "Matrix":
        pulls = (times(self.lam, recipe) for recipe in self.recipes)
        return [[dot(pull, recipe) for recipe in self.recipes] for pull in pulls]

    def original_sizes(self, theta: "Vector") -> "Vector":
        """√H_jj for the original columns."""
        squares = self.lam
        for block in self.blocks:
            squares = add(squares, 1.0, block.origin().hessian_diagonal(block.logits(theta)))
        if not math.isfinite(sum(squares)):
            raise failure("overflow")
        return [math.sqrt(square) for square in squares]


def unchanged(original: Problem) -> Untangled:
    M = len(original.lam)
    return Untangled(original, diagonal_matrix([1.0] * M), diagonal_matrix([0.0] * M))


def mixed_rows(block: Block, recipes: "Matrix", tails: "Matrix") -> "Matrix":
    columns = []
    for recipe, tail in zip(recipes, tails):
        column = exact_combine(recipe, block.columns)
        columns.append(add(column, 1.0, block.logits(tail)) if any(tail) else column)
    return [list(row[:-1]) for row in zip(*columns)]  # the ones never change, and are not stored


def untangle(
    problem: Untangled, theta: "Vector", limit: float = MIN_EIGENVALUE
) -> "tuple[Untangled, Vector]":
    """The problem in columns where H at θ has no eigenvalue under `limit`, and θ in those columns.

    Raises if a column has nothing of its own, and no penalty gives it any.
    """
    sizes = problem.original_sizes(theta)
    H = problem.hessian(theta)
    check_something_left(problem, H, sizes)
    strong, weak = split_columns(H, limit)
    for _ in range(MAX_SUBTRACTIONS):
        before = column_sizes(H)
        problem, theta = subtract(problem, theta, weak, repeated_shares(H, strong, weak))
        H = problem.hessian(theta)
        check_something_left(problem, H, sizes)
        if any(math.sqrt(H[j][j]) < LITTLE_LEFT * before[j] for j in weak):
            continue  # the same subtraction again removes the rounding errors of this one
        if not is_nearly_singular(H, limit):
            return problem, theta
        strong, weak = split_columns(H, limit)
    raise dependent(weak[0], times(problem.recipes[weak[0]], sizes), any(problem.lam))


def subtract(
    problem: Untangled, theta: "Vector", weak: "list[int]", mixes: "Matrix"
) -> "tuple[Untangled, Vector]":
    """Take from each weak column its mix of the others, and give them its work in θ."""
    recipes, tails = list(problem.recipes), list(problem.tails)
    both = problem.recipes + problem.tails
    for j, mix in zip(weak, mixes):
        shares = [float(k == j) - share for k, share in enumerate(mix)]
        recipes[j] = exact_combine(shares + shares, both)
        cut = exact_combine(shares + shares + [-1.0], both + [recipes[j]])
        tails[j] = [a if abs(a) > LEAST_TAIL * abs(b) else 0.0 for a, b in zip(cut, recipes[j])]
        theta = add(theta, theta[j], mix)
    return Untangled(problem.original, recipes, tails), theta


def column_sizes(H: "Matrix") -> "Vector":
    """√H_jj: each column's length, with the rows weighted by their curvature."""
    return [math.sqrt(row[j]) for j, row in enumerate(H)]


def is_nearly_singular(H: "Matrix", limit: float) -> bool:
    try:
        cholesky(H, limit)
    except NearlySingularError:
        return True
    return False


def check_something_left(problem: Untangled, H: "Matrix", original_sizes: "Vector") -> None:
    """Raise for a new column that is zero or, with no penalty, is only rounding error."""
    penalised = any(problem.lam)
    for j, size in enumerate(column_sizes(H)):
        parts = times(problem.recipes[j], original_sizes)
        if size <= least_remainder(penalised) * max(magnitudes(parts)):
            raise dependent(j, parts, penalised)


def split_columns(H: "Matrix", limit: float) -> "tuple[list[int], list[int]]":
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
    while len(weak) > 1 and own[best] > weak_share(len(H), limit):
        weak.remove(best)
        strong.append(best)
        for j in weak:
            overlap = H[j][best] / sizes[j] / sizes[best] - dot(rows[j], rows[best])
            rows[j].append(overlap / math.sqrt(own[best]))
            own[j] -= rows[j][-1] ** 2
        best = max(weak, key=lambda j: own[j])
    return strong, weak


def repeated_shares(H: "Matrix", strong: "list[int]", weak: "list[int]") -> "Matrix":
    """For each weak column, the mix of strong ones that is nearest to it, as M shares."""
    C = cholesky([[H[j][k] for k in strong] for j in strong], 0.0)
    sizes = column_sizes(H)
    mixes = []
    for j in weak:
        shares = [0.0] * len(H)
        for k, share in zip(strong, backward(C, forward(C, [H[j][k] for k in strong]))):
            is_noise = abs(share) * sizes[k] < MIN_EIGENVALUE * sizes[j]
            shares[k] = 0.0 if is_noise else share
        mixes.append(shares)
    return mixes
