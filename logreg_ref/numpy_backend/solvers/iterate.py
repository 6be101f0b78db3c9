"""What a solver holds between two steps, and what it yields."""

from __future__ import annotations

import math
from typing import Callable, NamedTuple

from ..arrays import Array
from ..curvature.protocol import Age, Curvature
from ..problem import Point


class Iterate(NamedTuple):
    """`theta` is in the solver's variables, and `leave` leads from them to the user's.

    That can cost as much as a step, so it is put off until someone asks.
    """

    theta: Array
    leave: Callable[[Array], Array]
    objective: float
    solver: str
    route: tuple[str, ...]

    def user_theta(self) -> Array:
        return self.leave(self.theta)

    def coefficients(self) -> list[float]:
        return list(self.user_theta().tolist())


class State(NamedTuple):
    """Where a solver is, the Hessian that it holds, and the slope of the step that led here."""

    point: Point
    curvature: Curvature
    age: Age
    last_slope: float = -math.inf
    start: tuple[str, ...] = ()  # how it began, as names in a fit's route

    def refreshed(self) -> State:
        point, curvature = self.curvature.renewed(self.point)
        return State(point, curvature, Age.FRESH, self.last_slope, self.start)

    def iterate(self, theta: Array, objective: float, solver: str) -> Iterate:
        problem = self.point.problem
        untangled = ("untangled",) if problem.rows.change else ()
        route = self.start + untangled + self.curvature.stages
        return Iterate(theta, problem.exact_coefficients, objective, solver, route)
