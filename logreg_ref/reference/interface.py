"""What callers use: each function checks its input, then applies the formulas."""

from .checks import (
    Options,
    check_labels,
    check_logit,
    check_number,
    check_rows,
    check_sequence,
    check_vector,
    check_weights,
)
from .errors import ConvergenceError, InputError
from .formulas import Problem, sigmoid
from .linalg import add, dot, norm, times
from .solvers import iterate, relative_shift
from .stopping import (
    check_classes,
    check_logits_kept,
    check_spread,
    share_intercept,
    too_large_to_mix,
    with_iterate,
)
from .variables import RowSpace, Standardized

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from .linalg import Matrix, Vector
    from .solvers import Step

MAX_CELLS = 10_000_000  # about a gigabyte as lists
MAX_WORK = 10_000_000_000  # minutes for each Hessian


class Fit:
    """Coefficients, and how they were reached."""

    def __init__(self, theta: "Vector", objective: float, iterations: int, solver: str) -> None:
        self.w, self.b = theta[:-1], theta[-1]
        self.objective, self.iterations, self.solver = objective, iterations, solver


def logit(w: "Any", b: float, X: "Any") -> "Vector":
    """w·x + b for each row x, equation (1)."""
    w, b = check_vector(w, "w"), check_number(b, "b")
    return [check_logit(dot(w, x) + b, i) for i, x in enumerate(check_rows(X, len(w)))]


def probability(w: "Any", b: float, X: "Any") -> "Vector":
    """Pr[y = 1 | x] for each row x, equation (2)."""
    return [sigmoid(z) for z in logit(w, b, X)]


def predict(w: "Any", b: float, X: "Any") -> "list[int]":
    """The class of each row, equation (7). A tie goes to class 1."""
    return [int(z >= 0) for z in logit(w, b, X)]


def objective(w: "Any", b: float, X: "Any", y: "Any", lam: float = 1.0, **more: "Any") -> float:
    """L(w, b), equation (3). Also takes `sample_weight`, `penalize_intercept`, `standardize`.

    >>> round(objective([0.0], 0.0, [[1.0], [2.0]], [0, 1]), 6)  # 2 log 2
    1.386294
    """
    problem, theta, _ = problem_at(w, b, X, y, lam, **more)
    return problem.objective(theta, problem.logits(theta))


def gradient(
    w: "Any", b: float, X: "Any", y: "Any", lam: float = 1.0, **more: "Any"
) -> "tuple[Vector, float]":
    """(∂L/∂w, ∂L/∂b), equation (4), with the options of `objective`.

    >>> gradient([0.0], 0.0, [[1.0], [2.0]], [0, 1])
    ([-0.5], 0.0)
    """
    problem, theta, change = problem_at(w, b, X, y, lam, **more)
    g = problem.gradient(theta, problem.logits(theta))
    if change:  # the chain rule, back to the original units
        return add(times(g, change.scale), g[-1], change.mean), g[-1]
    return g[:-1], g[-1]


def fit(
    X: "Any",
    y: "Any",
    lam: float = 1.0,
    *,
    sample_weight: "Any" = None,
    start: "tuple[Any, float] | None" = None,
    callback: "Callable[[Fit], object] | None" = None,
    **settings: "Any",
) -> Fit:
    """The minimum of L for labels 0 and 1, equation (5). `settings` are those of `Options`.

    >>> round(fit([[0], [1], [2], [3], [4], [5]], [0, 0, 1, 0, 1, 1]).b, 9)
    -0.586974609
    """
    options = Options(lam, **settings)
    if check_sequence(X, "X"):
        check_size(len(X), check_sequence(next(iter(X)), "X, row 0"))
    X, y, c = check_data(X, y, sample_weight)
    theta = check_start(start, len(X[0]))
    change = Standardized(X, c) if options.standardize else None
    result = Fit(theta, 0.0, 0, "")
    try:
        check_classes(y.count(0), y.count(1), options)
        if change and options.penalize_intercept:
            check_spread(change.mean, change.scale)
        rows, first = (change.X, change.enter(theta)) if change else (X, theta)
        for theta, step in descend(rows, y, c, options, first):
            theta = change.leave(theta) if change else theta
            result = Fit(theta, step.objective, result.iterations + 1, step.solver)
            if callback:
                callback(result)
        missed = [dot(result.w, x) + result.b - z for x, z in zip(X, step.z)]
        check_logits_kept(relative_shift(missed, step.z), options.tol)
    except ConvergenceError as error:
        raise with_iterate(error, theta, result.iterations)
    constants = {j: top for j, top in enumerate(X[0]) if all(x[j] == top for x in X)}
    theta = share_intercept(theta, constants, options)
    return Fit(theta, result.objective, result.iterations, result.solver)


def descend(
    X: "Matrix", y: "Vector", c: "Vector", options: Options, theta: "Vector"
) -> "Iterator[tuple[Vector, Step]]":
    """Each iterate after the start, as θ for the columns of X. Wide data is solved in fewer."""
    K = len(X[0])
    kept: list[int] = []
    for _ in range(2):
        space = RowSpace(X, kept) if options.lam and max(2 * len(X), 20) < K else None
        problem = penalised(space.X if space else X, y, c, options)
        for step in iterate(problem, options, space.enter(theta) if space else theta):
            if step.iteration:
                yield space.leave(step.theta) if space else step.theta, step
        if space is None:
            return
        r, size = [abs(ri) for ri in problem.residuals(step.z)], norm(step.theta[:-1] + [0.0])
        columns = enumerate([abs(x) for x in column] for column in zip(*X))
        kept = [j for j, a in columns if too_large_to_mix(dot(r, a), max(a), size, K, options)]
        if not kept:
            return


def steps(X: "Any", y: "Any", lam: float = 1.0, **settings: "Any") -> "Iterator[Step]":
    """Watch a solver: every iterate from θ = 0 on, with no change of variables in between.

    >>> [round(step.objective, 3) for step in steps([[0], [1], [3]], [0, 1, 1])][:2]
    [2.079, 1.457]
    """
    X, y, c = check_data(X, y, settings.pop("sample_weight", None))
    options = Options(lam, **settings)
    problem = penalised(Standardized(X, c).X if options.standardize else X, y, c, options)
    return iterate(problem, options, [0.0] * len(problem.lam))


def check_size(N: int, K: int) -> None:
    if N * K > MAX_CELLS or N * K * min(N, K) > MAX_WORK:
        raise InputError(
            f"{N} rows by {K} columns is too large for the reference backend, whose limits are "
            f"{MAX_CELLS} cells and {MAX_WORK} for the cells times the shorter side. "
            "Use the NumPy backend"
        )


def check_data(X: "Any", y: "Any", sample_weight: "Any") -> "tuple[Matrix, Vector, Vector]":
    """Rows, labels and weights, without the rows that count zero times."""
    X = check_rows(X)
    y, c = check_labels(y, len(X)), check_weights(sample_weight, len(X))
    if min(c) > 0:
        return X, y, c
    kept = [i for i, ci in enumerate(c) if ci > 0]
    return [X[i] for i in kept], [y[i] for i in kept], [c[i] for i in kept]


def check_theta(w: "Any", b: float, X: "Any") -> "Vector":
    logit(w, b, X)  # checks the coefficients against the rows
    return check_vector(w, "w") + [float(b)]


def check_start(start: "tuple[Any, float] | None", K: int) -> "Vector":
    if start is None:
        return [0.0] * (K + 1)
    w = check_vector(start[0], "start")
    if len(w) != K:
        raise InputError(f"start has {len(w)} weights, but X has {K} columns")
    return w + [check_number(start[1], "the intercept of start")]


def penalised(X: "Matrix", y: "Vector", c: "Vector", options: Options) -> Problem:
    on_b = options.lam if options.penalize_intercept else 0.0
    return Problem(X, y, c, [options.lam] * len(X[0]) + [on_b])


def problem_at(
    w: "Any", b: float, X: "Any", y: "Any", lam: float, sample_weight: "Any" = None, **more: "Any"
) -> "tuple[Problem, Vector, Standardized | None]":
    """The problem and θ in the variables that are penalised, and the change that led there."""
    options = Options(lam, **more)
    theta = check_theta(w, b, X)
    X, y, c = check_data(X, y, sample_weight)
    if not options.standardize:
        return penalised(X, y, c, options), theta, None
    change = Standardized(X, c)
    return penalised(change.X, y, c, options), change.enter(theta), change
