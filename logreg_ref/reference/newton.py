"""Newton's step -H⁻¹g, equation (6), computed so that it survives badly scaled data.

The penalty (λ/2) θ_j² is the loss of one more row, which has 1 in column j and 0 elsewhere,
residual λθ_j and curvature λ. With those rows stacked under the data, g = Aᵀr and H = AᵀDA. The
step is then a weighted least-squares solution: hence IRLS, iteratively reweighted least squares.
"""

import math

from .linalg import add, backward, combine, dot, exact_dot, forward, norm, times
from .stopping import MIN_PIVOT, MIN_SHARE, dependent, failure

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .formulas import Problem
    from .linalg import Matrix, Vector

MAX_ROUNDS = 12


def newton_step(problem: "Problem", theta: "Vector", z: "Vector") -> "tuple[Vector, Vector]":
    """The step in θ, and the change that it makes to the logits."""
    B, L = cholesky(stack(problem), problem.curvatures(z) + problem.lam, any(problem.lam))
    r = problem.residuals(z)
    r += times(problem.lam, theta)
    u = backward(L, forward(L, [-dot(r, column) for column in B]))
    change = combine(u, B)
    return change[len(z) :], change[: len(z)]


def stack(problem: "Problem") -> "Matrix":
    """The columns of A: the data above the identity matrix."""
    M = len(problem.X[0]) + 1
    A = [problem.column(j) for j in range(M)]
    for j, column in enumerate(A):
        column += [float(k == j) for k in range(M)]
    return A


def cholesky(A: "Matrix", weights: "Vector", penalised: bool) -> "tuple[Matrix, Matrix]":
    """Columns B that span what A's do, and the triangle L with L Lᵀ = Bᵀ diag(weights) B.

    Usually B is A. But a column that nearly repeats earlier ones (a duplicate, or a timestamp
    beside the ones) leaves a pivot made of rounding error. We then keep only the column's own
    part, by subtracting the repeated part exactly. That is a change of variables, which leaves
    Newton's step as it was, and the identity rows record it.
    """
    B: Matrix = []
    L: Matrix = []
    for column in A[-1:] + A[:-1]:  # the ones first: subtracting them is centring
        floor = 0.0
        for attempt in range(MAX_ROUNDS):
            weighted = times(weights, column)
            diagonal = dot(weighted, column)
            if not math.isfinite(diagonal):
                raise failure("overflow")
            row = forward(L, [dot(weighted, earlier) for earlier in B])
            pivot = diagonal - dot(row, row)
            if not penalised:
                floor = max(floor, MIN_SHARE * diagonal)
            # The first subtraction is off by the rounding of its own factors, so a second follows.
            if pivot > max(MIN_PIVOT * diagonal, floor) and attempt != 1:
                break
            recipe = column[-len(A) :]
            for share, earlier, its_row in zip(backward(L, row), B, L):
                if abs(share) * norm(its_row) > MIN_PIVOT * math.sqrt(diagonal):  # not just noise
                    recipe = add(recipe, -share, earlier[-len(A) :])
            column = recompute(A, recipe)
        else:
            sizes = [math.sqrt(dot(times(weights, a), a)) for a in A]
            raise dependent(times(column[-len(A) :], sizes), len(B) - 1, penalised)
        B.append(column)
        L.append(row + [math.sqrt(pivot)])
    return B, L


def recompute(A: "Matrix", recipe: "Vector") -> "Vector":
    """Σ recipe_k A_k, from the original columns and with no cancellation."""
    used = [k for k, share in enumerate(recipe) if share]
    shares = [recipe[k] for k in used]
    return [exact_dot(shares, cells) for cells in zip(*[A[k] for k in used])]
