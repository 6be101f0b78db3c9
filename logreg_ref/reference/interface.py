"""What callers use: each function checks its input, then applies the formulas."""

from .checks import (
    Options,
    check_logit,
    check_number,
    check_rows,
    check_sequence,
    check_size,
    check_start,
    check_vector,
)
from .data import check_data
from .errors import ConvergenceError, failure
from .formulas import sigmoid
from .linalg import dot
from .results import Step, attach, follow
from .safeguards import routes
from .safeguards.choice import Tuning
from .safeguards.separation import check_classes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from typing_extensions import Unpack

    from .checks import Departures, Numbers, Rows, Settings
    from .data import Data
    from .formulas import Problem
    from .linalg import Matrix, Vector
    from .results import Fit
    from .safeguards.standardize import Standardized


def logit(w: "Numbers", b: float, X: "Rows") -> "Vector":
    """z = w·x + b for each row x, equation (1)."""
    w, b = check_vector(w, "w"), check_number(b, "b")
    return [check_logit(dot(w, x) + b, i) for i, x in enumerate(check_rows(X, len(w)))]


def probability(w: "Numbers", b: float, X: "Rows") -> "Vector":
    """Pr[y = 1 | x] for each row x, equation (2)."""
    return [sigmoid(z) for z in logit(w, b, X)]


def predict(w: "Numbers", b: float, X: "Rows") -> "list[int]":
    """The class of each row, equation (7): 1 if z ≥ 0, so that a tie goes to class 1."""
    return [int(z >= 0) for z in logit(w, b, X)]


def objective(
    w: "Numbers",
    b: float,
    X: "Rows",
    y: "Numbers",
    lam: float = 1.0,
    *,
    sample_weight: "Numbers | None" = None,
    **departures: "Unpack[Departures]",
) -> float:
    """L(w, b), equation (3). The departures are `penalize_intercept` and `standardize`.

    >>> round(objective([0.0], 0.0, [[1.0], [2.0]], [0, 1]), 6)  # 2 log 2
    1.386294
    """
    problem, theta, _ = problem_at(w, b, X, y, sample_weight, Options(lam, **departures))
    return problem.evaluate(theta).objective


def gradient(
    w: "Numbers",
    b: float,
    X: "Rows",
    y: "Numbers",
    lam: float = 1.0,
    *,
    sample_weight: "Numbers | None" = None,
    **departures: "Unpack[Departures]",
) -> "tuple[Vector, float]":
    """(∂L/∂w, ∂L/∂b), equation (4), with the options of `objective`.

    >>> gradient([0.0], 0.0, [[1.0], [2.0]], [0, 1])
    ([-0.5], 0.0)
    """
    problem, theta, change = problem_at(w, b, X, y, sample_weight, Options(lam, **departures))
    g = problem.evaluate(theta).gradient
    if change:
        g = change.original_gradient(g)
    return g[:-1], g[-1]


def hessian(
    w: "Numbers",
    b: float,
    X: "Rows",
    y: "Numbers",
    lam: float = 1.0,
    *,
    sample_weight: "Numbers | None" = None,
    **departures: "Unpack[Departures]",
) -> "Matrix":
    """H of equation (6) as a list of rows, the intercept last, with the options of `objective`.

    >>> hessian([0.0], 0.0, [[1.0], [2.0]], [0, 1])
    [[2.25, 0.75], [0.75, 1.5]]
    """
    problem, theta, change = problem_at(w, b, X, y, sample_weight, Options(lam, **departures))
    H = problem.hessian(theta)
    return change.original_hessian(H) if change else H


def fit(
    X: "Rows",
    y: "Numbers",
    lam: float = 1.0,
    *,
    sample_weight: "Numbers | None" = None,
    start: "tuple[Numbers, float] | None" = None,
    callback: "Callable[[Fit], object] | None" = None,
    tuning: "Tuning | None" = None,
    **settings: "Unpack[Settings]",
) -> "Fit":
    """The minimum of L for labels 0 and 1, equation (5). `settings` are those of `Options`.

    >>> fit([[0], [1], [2], [3], [4], [5]], [0, 0, 1, 0, 1, 1])
    Fit(w=[0.412375], b=-0.586975, objective=3.46340231, iterations=5, solver='newton')
    """
    options = Options(lam, **settings)
    if check_sequence(X, "X"):
        check_size(len(X), check_sequence(next(iter(X)), "X, row 0"))
    data = check_data(X, y, sample_weight)
    theta = check_start(start, data.K)
    iterates = routes.to_optimum(data, theta, options, tuning or Tuning())
    return follow(iterates, theta, options.max_iter, callback)


def steps(
    X: "Rows",
    y: "Numbers",
    lam: float = 1.0,
    *,
    sample_weight: "Numbers | None" = None,
    **settings: "Unpack[Settings]",
) -> "Iterator[Step]":
    """Watch a solver: the start at θ = 0, and then every iterate.

    With `standardize`, they are the coefficients of the standardised columns.

    >>> [round(step.objective, 3) for step in steps([[0], [1], [3]], [0, 1, 1])][:2]
    [2.079, 1.457]
    """
    options = Options(lam, **settings)
    data = check_data(X, y, sample_weight)
    return numbered_steps(standardized(data).data if options.standardize else data, options)


def numbered_steps(data: "Data", options: Options) -> "Iterator[Step]":
    zero = [0.0] * (data.K + 1)
    step = Step("start", zero, data.problem(options).evaluate(zero).objective, zero, 0.0, 0.0, [])
    try:
        check_classes(data.y.count(0), data.y.count(1), options)
        yield step
        for following in routes.in_given_columns(data, zero, options, Tuning()):
            if step.iteration == options.max_iter:
                raise failure("max-iter", options.max_iter)
            following.iteration = step.iteration + 1
            step = following
            yield step
    except ConvergenceError as error:
        attach(error, step.theta, step.iteration)
        raise


def standardized(data: "Data") -> "Standardized":
    from .safeguards.standardize import Standardized

    return Standardized(data)


def check_theta(w: "Numbers", b: float, X: "Rows") -> "Vector":
    logit(w, b, X)  # checks the coefficients against the rows
    return check_vector(w, "w") + [float(b)]


def problem_at(
    w: "Numbers",
    b: float,
    X: "Rows",
    y: "Numbers",
    sample_weight: "Numbers | None",
    options: Options,
) -> "tuple[Problem, Vector, Standardized | None]":
    """The problem and θ in the variables that are penalised, and the change that led there."""
    theta = check_theta(w, b, X)
    data = check_data(X, y, sample_weight)
    if not options.standardize:
        return data.problem(options), theta, None
    change = standardized(data)
    return change.data.problem(options), change.enter(theta), change
