"""Gradient descent, L-BFGS and Newton's method: three choices of direction, in one loop."""

from .linalg import add, dot, norm, times
from .linesearch import line_search
from .newton import newton_step
from .stopping import StoppingRule, check_separation, failure, step_error, stuck

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from .checks import Options
    from .formulas import Problem
    from .linalg import Vector

    History = list[tuple[Vector, Vector]]  # recent steps, each with the change it made to g

MEMORY = 20


class Step:
    """One iterate, with the direction and the line search's trials (t, L) that led to it."""

    def __init__(self, problem: "Problem", theta: "Vector", z: "Vector") -> None:
        self.theta, self.z = theta, z
        self.objective = problem.objective(theta, z)
        self.iteration, self.solver = 0, ""
        self.direction: Vector = []
        self.slope = self.t = 0.0
        self.trials: list[tuple[float, float]] = []


def gd_direction(g: "Vector", history: "History") -> "Vector":
    """Straight downhill, with a first guess at the length from the last step's curvature."""
    length = 1.0
    if history:
        s, change = history[-1]
        length = dot(s, s) / dot(s, change)
    return [-length * gj for gj in g]


def lbfgs_direction(g: "Vector", history: "History", scale: "Vector") -> "Vector":
    """Newton's direction for a guess at H⁻¹: the diagonal `scale`, corrected by recent steps."""
    d = [-gj for gj in g]
    alphas = []
    for s, change in reversed(history):
        alphas.append(dot(s, d) / dot(s, change))
        d = add(d, -alphas[-1], change)
    length = 1.0
    if history:
        s, change = history[-1]
        length = dot(s, change) / (dot(times(scale, change), change) or 1.0)
    d = [length * dj for dj in times(scale, d)]
    for (s, change), alpha in zip(history, reversed(alphas)):
        d = add(d, alpha - dot(change, d) / dot(s, change), s)
    return d


def inverse_diagonal(problem: "Problem", z: "Vector") -> "Vector":
    """1 / H_jj, which puts columns of any size on an equal footing."""
    d = problem.curvatures(z)
    diagonal = [dot(times(d, a), a) for a in map(problem.column, range(len(problem.lam)))]
    return [1 / (h + lam or 1.0) for h, lam in zip(diagonal, problem.lam)]


def slope_along(problem: "Problem", at: Step, d: "Vector", dz: "Vector") -> float:
    """g·d, from the logits' change dz: it costs one number a row, not one a cell."""
    return dot(problem.residuals(at.z), dz) + dot(times(problem.lam, at.theta), d)


def advance(problem: "Problem", at: Step, d: "Vector", dz: "Vector", solver: str) -> Step:
    """The next iterate along the direction d."""
    trials = []
    new = at

    def phi(t: float) -> "tuple[float, float]":
        nonlocal new
        new = Step(problem, add(at.theta, t, d), add(at.z, t, dz))
        trials.append((t, new.objective))
        return new.objective, slope_along(problem, new, d, dz)

    slope = slope_along(problem, at, d, dz)
    # A trial is cheap beside a Hessian, so Newton's direction earns a closer search.
    t = line_search(phi, at.objective, slope, 0.1 if solver == "newton" else 0.9)
    if not trials or trials[-1][0] != t:
        phi(t)
    new.iteration, new.solver = at.iteration + 1, solver
    new.direction, new.slope, new.t, new.trials = d, slope, t, trials
    return new


def relative_shift(dz: "Vector", z: "Vector") -> float:
    return max(abs(change) / (1 + abs(zi)) for change, zi in zip(dz, z))


def size_of(d: "Vector", dz: "Vector", at: Step) -> float:
    return step_error(norm(d), norm(at.theta), relative_shift(dz, at.z))


def choose_solver(solver: str, M: int, k: int, stalled: bool) -> str:
    """A Hessian costs as much as M/4 gradients, so with many columns L-BFGS gets the first try."""
    if solver != "auto":
        return solver
    return "lbfgs" if M > 64 and k < min(M, 300) and not stalled else "newton"


def iterate(problem: "Problem", options: "Options", theta: "Vector") -> "Iterator[Step]":
    """Yield the start θ and then every iterate, the last being the optimum; or raise."""
    at = Step(problem, theta, problem.logits(theta))
    yield at
    rule = StoppingRule(options.tol)
    history: History = []
    if choose_solver(options.solver, len(theta), 0, False) != "newton":
        g, scale = problem.gradient(theta, at.z), inverse_diagonal(problem, at.z)
    # Only Newton's step can tell how far off the optimum is. The other solvers pay for one now and
    # then: at λ = 0 to catch collinearity and separation, and else once their own steps are small.
    verify, next_check, stalled = options.lam == 0, 0.0, False
    for k in range(options.max_iter):
        solver = choose_solver(options.solver, len(theta), k, stalled)
        if verify or solver == "newton":
            d, dz = newton_step(problem, at.theta, at.z)
            if options.lam == 0:
                slope, shift = slope_along(problem, at, d, dz), relative_shift(dz, at.z)
                check_separation(at.objective, min(problem.c), slope, shift)
            if rule.met(size_of(d, dz, at)):
                # The step that proved us close is too good to waste: it doubles the digits.
                last = Step(problem, add(at.theta, 1.0, d), add(at.z, 1.0, dz))
                last.iteration, last.solver, last.direction, last.t = k + 1, solver, d, 1.0
                yield last
                return
            next_check = 1.2 * k + 1
        if stalled and solver == at.solver:
            raise stuck(solver)
        if solver != "newton":
            d = gd_direction(g, history) if solver == "gd" else lbfgs_direction(g, history, scale)
            dz = problem.logits(d)
        before, at = at, advance(problem, at, d, dz, solver)
        yield at
        stalled = at.t == 0
        if solver != "newton":
            g_before, g = g, problem.gradient(at.theta, at.z)
            s, change = add(at.theta, -1.0, before.theta), add(g, -1.0, g_before)
            if dot(s, change) > 0:  # true of any convex function, until rounding takes over
                history = history[1 - MEMORY :] + [(s, change)]
            small = size_of(d, dz, before) <= rule.tol
            verify = stalled or (k >= next_check and (small or options.lam == 0))
    raise failure("max-iter", options.max_iter)
