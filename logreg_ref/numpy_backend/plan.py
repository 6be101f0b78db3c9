"""Choose the route to the optimum by the shape of the data."""

from __future__ import annotations

from ..reference import ConvergenceError, InputError
from ..reference.stopping import failure
from .arrays import Array, is_dask, is_sparse
from .cg import MAX_PRODUCTS, Iterative
from .direct import MAX_COLUMNS
from .lbfgs import lbfgs
from .newton import Metric, measure, newton
from .problem import Problem
from .run import Run
from .start import begin, intercept_only
from .wide import solve_wide

DIRECT_SPARSE = 150  # up to this many columns, a Hessian is quicker than conjugate gradients
DIRECT_DASK = 1500  # more, because every pass pays for scheduling
LBFGS_COLUMNS = 150  # from here on, dozens of passes are cheaper than one more Hessian
TRIAL_PRODUCTS = 80  # what conjugate gradients need on well-conditioned data


def solve(problem: Problem, start: Array | None, run: Run) -> None:
    """Leave the optimum in `run`, or raise."""
    X, N, K, lam = problem.rows.X, problem.N, problem.M - 1, run.options.lam
    if lam == 0 and K >= N:
        raise failure("collinear", f"{K} columns and an intercept, but only {N} rows")
    if lam == 0 and K > MAX_COLUMNS:
        raise InputError(
            f"X has {K} columns, but with lam = 0 the limit is {MAX_COLUMNS}, "
            "as only a whole Hessian can show that the optimum is unique. Use lam > 0"
        )
    dense = not is_sparse(X) and not is_dask(X)
    wide = dense and run.leave is None and max(1.5 * N, 20) < K and N <= MAX_COLUMNS
    if budget := product_budget(problem) if lam else 0:
        try:
            return descend(problem, start, run, Iterative(problem, budget))
        except ConvergenceError as error:
            if error.cause != "precision" or (K > MAX_COLUMNS and not wide):
                raise
            # A factor is slower, but it can untangle collinear columns.
            start = run.theta if run.iterations else start
    if wide:
        return solve_wide(problem.rows, lambda smaller: solve(smaller, None, run), run)
    return descend(problem, start, run)


def product_budget(problem: Problem) -> int:
    """How many products conjugate gradients may try before a factor takes over."""
    N, K = problem.N, problem.M - 1
    side = min(N, K)
    if is_sparse(problem.rows.X) or is_dask(problem.rows.X):
        affordable = DIRECT_SPARSE if is_sparse(problem.rows.X) else DIRECT_DASK
        return 0 if affordable >= K else MAX_PRODUCTS if K > MAX_COLUMNS else K
    if side > MAX_COLUMNS:
        return MAX_PRODUCTS
    if side < 300 or N > 40 * K or (N < 700 and 1.5 * N < K):  # a factor is cheap, or a sample's
        return 0
    return max(TRIAL_PRODUCTS, side // 8)


def descend(problem: Problem, start: Array | None, run: Run, metric: Metric | None = None) -> None:
    if start is None and metric is None:
        at, metric = begin(problem)
    else:
        at = problem.evaluate(intercept_only(problem)[0] if start is None else start, not metric)
    solver, lent = run.options.solver, metric is not None and metric.theta is None
    if solver == "lbfgs" or (solver == "auto" and lent and problem.M > LBFGS_COLUMNS):
        run.solver = "lbfgs"
        if metric is None or not lent:
            at, metric = measure(at, metric)
        at = lbfgs(at, metric, run)
        metric = metric if isinstance(metric, Iterative) else None
    newton(at, metric, run)
