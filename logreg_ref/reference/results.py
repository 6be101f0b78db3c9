"""What a solver yields, what a fit returns, and the count of iterations in between."""

from .errors import ConvergenceError, failure
from .model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Protocol

    from .linalg import Vector
    from .linesearch import Trials

    Route = tuple[str, ...]  # docs/api.md lists the names

    class Iterate(Protocol):
        """What a solver of either backend yields."""

        @property
        def objective(self) -> float: ...
        @property
        def solver(self) -> str: ...
        @property
        def route(self) -> Route: ...
        def coefficients(self) -> Vector: ...


SHOWN = 6  # entries of a vector that are printed


class Step:
    """One iterate θ with its objective, and how `solver` got there.

    It went the length `t` along `direction`, on which L had this `slope`. `trials` has each (t, L)
    of the line search. `route` names the safeguards in force. `steps` sets `iteration`.
    """

    def __init__(
        self,
        solver: str,
        theta: "Vector",
        objective: float,
        direction: "Vector",
        slope: float,
        t: float,
        trials: "Trials",
        route: "Route" = (),
    ) -> None:
        self.solver, self.theta, self.objective = solver, theta, objective
        self.direction, self.slope, self.t, self.trials = direction, slope, t, trials
        self.route = route
        self.iteration = 0

    def coefficients(self) -> "Vector":
        return self.theta

    def translated(self, leave: "Callable[[Vector], Vector]", safeguard: str) -> "Step":
        """This step outside a safeguard's change of variables, from which `leave` leads back."""
        theta, direction = leave(self.theta), leave(self.direction)
        route = (safeguard,) + self.route
        return Step(
            self.solver, theta, self.objective, direction, self.slope, self.t, self.trials, route
        )

    def __repr__(self) -> str:
        return (
            f"Step(iteration={self.iteration}, solver={self.solver!r}, t={self.t:.6g}, "
            f"objective={self.objective:.9g}, theta={abridged(self.theta)})"
        )


class Fit(Model):
    """Coefficients, and how they were reached."""

    def __init__(
        self, theta: "Vector", objective: float, iterations: int, solver: str, route: "Route"
    ) -> None:
        super().__init__(theta[:-1], theta[-1])
        self.objective, self.iterations = objective, iterations
        self.solver, self.route = solver, route

    def __repr__(self) -> str:
        return (
            f"Fit(w={abridged(self.w)}, b={self.b:.6g}, objective={self.objective:.9g}, "
            f"iterations={self.iterations}, solver={self.solver!r})"
        )


def abridged(v: "Vector") -> str:
    entries = [f"{entry:.6g}" for entry in v[:SHOWN]]
    if len(v) > SHOWN:
        entries.append(f"... {len(v) - SHOWN} more")
    return "[" + ", ".join(entries) + "]"


def follow(
    iterates: "Iterable[Iterate]",
    start: "Vector",
    max_iter: int,
    callback: "Callable[[Fit], object] | None",
) -> Fit:
    """Run a solver to its end: count its iterates, show each to `callback`, and return the last.

    The callback is told which solver took each step. The result names the one that took the first,
    since the last is always Newton's.
    """
    iterations, first_solver = 0, ""
    route: list[str] = []
    try:
        for iterate in iterates:
            if iterations == max_iter:
                raise failure("max-iter", max_iter)
            last, iterations = iterate, iterations + 1
            first_solver = first_solver or last.solver
            route += [name for name in last.route + (last.solver,) if name not in route]
            if callback:
                theta = last.coefficients()
                callback(Fit(theta, last.objective, iterations, last.solver, tuple(route)))
    except ConvergenceError as error:
        attach(error, last.coefficients() if iterations else start, iterations)
        raise
    return Fit(last.coefficients(), last.objective, iterations, first_solver, tuple(route))


def attach(error: ConvergenceError, theta: "Vector", iterations: int) -> None:
    """Tell the caller how far the fit got."""
    error.w, error.b, error.iterations = theta[:-1], theta[-1], iterations
