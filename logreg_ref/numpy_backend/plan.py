"""Choose the route to the optimum by the shape of the data."""

from __future__ import annotations

from ..reference import ConvergenceError, InputError
from ..reference.stopping import failure
from .arrays import Array, is_dask, is_sparse
from .direct import MAX_COLUMNS
from .lbfgs import lbfgs
from .newton import Metric, measure, newton
from .problem import Problem
from .run import Run
from .start import begin, intercept_only
from .wide import solve_wide

DIRECT_DENSE = 1500  # up to this many columns, a Hessian is quicker than conjugate gradients
DIRECT_SPARSE = 150
LBFGS_COLUMNS = 150  # from here on, dozens of passes are cheaper than one more Hessian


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
    if dense and max(1.5 * N, 20) < K and N <= DIRECT_DENSE:
        solve_wide(problem.rows, lambda smaller: descend(smaller, None, True, run), run)
    elif lam == 0 or K <= (DIRECT_SPARSE if is_sparse(X) else DIRECT_DENSE):
        descend(problem, start, True, run)
    else:
        try:
            descend(problem, start, False, run)
        except ConvergenceError as error:
            if K > MAX_COLUMNS or error.cause not in ("precision", "stuck"):
                raise
            descend(problem, None, True, run)  # slower, but it can untangle collinear columns


def descend(problem: Problem, start: Array | None, direct: bool, run: Run) -> None:
    metric: Metric | None = None
    if start is None and direct:
        at, metric = begin(problem)
    else:
        at = problem.evaluate(intercept_only(problem)[0] if start is None else start, direct)
    solver = run.options.solver
    if solver == "lbfgs" or (solver == "auto" and metric and problem.M > LBFGS_COLUMNS):
        run.solver = "lbfgs"
        if metric is None:
            at, metric = measure(at, direct)
        at, metric = lbfgs(at, metric, run), None
    newton(at, metric, direct, run)
