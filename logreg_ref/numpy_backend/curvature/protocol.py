"""What Newton's method needs from a Hessian, in whatever form it is held."""

from __future__ import annotations

import enum
from typing import NamedTuple, Protocol

from ...reference.safeguards.progress import StepSize
from ..arrays import Array
from ..problem import Point


class Age(enum.Enum):
    """How a Hessian stands to the point where the solver is."""

    FRESH = enum.auto()  # it was measured here
    STALE = enum.auto()  # it was measured at an earlier point, and may still serve
    LENT = enum.auto()  # it is a sample's: good for one step, and proof of nothing
    EXPIRED = enum.auto()  # it must be measured again before the next step


class Confirmed(NamedTuple):
    """A direction d, and a size that the true Newton step does not exceed."""

    d: Array
    size: StepSize


class Curvature(Protocol):
    """H, with a factor C that is exact or approximate: C Cᵀ ≈ H."""

    @property
    def stages(self) -> tuple[str, ...]:
        """Its names in a fit's route."""

    @property
    def is_worth_keeping(self) -> bool:
        """Whether it is dear enough to measure that it should serve more than one step."""

    @property
    def may_hide_flat_directions(self) -> bool:
        """Whether H could be nearly singular without our having noticed."""

    def whiten(self, g: Array) -> Array:
        """C⁻¹ g: a gradient, in the variables where H is about the identity."""

    def colour(self, u: Array) -> Array:
        """C⁻ᵀ u: a step in those variables, as a step in θ."""

    def direction(self, point: Point, goal: float) -> Array:
        """About -H⁻¹g. It need not leave logits typically nearer to the optimum than `goal`."""

    def confirm(self, point: Point, age: Age, d: Array, tol: float) -> Confirmed | None:
        """Measure d by equation (9), allowing for how it was approximated. None if it is too old.

        A size is a bound for the true Newton step whenever it is small enough to end the fit.
        """

    def response(self, point: Point, error: Array, tol: float) -> StepSize:
        """The size of H⁻¹ error, well enough to tell whether it is under `tol`."""

    def renewed(self, point: Point) -> tuple[Point, Curvature]:
        """The Hessian at this point, and the point again, in new variables if H needs them."""
