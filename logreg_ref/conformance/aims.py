"""Where a variant's fit ends: the problem that it really solves, and how it reports the answer."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from .. import reference
from ..data.matrices import negated, stacked
from ..reference import ConvergenceError
from ..reference.certificate import certify
from ..reference.formulas import Block
from ..reference.linalg import dot
from .cases import Case, Request
from .lasso import lasso_optimum
from .variants import (
    Scaling,
    Shares,
    Variant,
    is_swapped,
    penalty_shares,
    reported,
    row_weights,
    scaled,
    strength,
)

if TYPE_CHECKING:
    from ..reference.checks import Departures

Rows = TypeVar("Rows")
PROVEN_TO = 1e-8  # of the optimum's size: a hundredth of what a fit is allowed
PROVEN_NEAR_ZERO = 1e-14  # for an optimum of almost no size, where rounding in b is what remains


class Aim(NamedTuple):
    """A problem, apart from its rows. Many variants have the same one."""

    on_w: Shares  # with λ multiplied in
    on_b: Shares
    has_intercept: bool
    scaling: Scaling | None
    c: tuple[float, ...]

    @property
    def is_built_in(self) -> bool:
        """Whether its scaling is the specification's own `standardize`, which is exact."""
        return self.scaling == Scaling() and self.has_intercept and not self.on_w.absolute


class NoOptimum(NamedTuple):
    """`is_certain` if there is none. Otherwise it could not be found, or not proven."""

    is_certain: bool


def aim_of(variant: Variant, y: Sequence[int], given: Sequence[float] | None, lam: float) -> Aim:
    c = row_weights(variant, y, given)
    lam = strength(variant, lam, c)
    gain = variant.gain
    on_w, on_b = (
        Shares(lam * shares.absolute / gain, lam * shares.square / gain**2)
        for shares in penalty_shares(variant)
    )
    has_intercept = variant.intercept in ("penalised", "free", "unreported")
    return Aim(on_w, on_b, has_intercept, variant.scaling, tuple(c))


def as_reply(variant: Variant, y: Sequence[int], theta: list[float]) -> list[float]:
    """The optimum of the variant's aim, as the variant gives it."""
    factor = (-1 if is_swapped(variant, y) else 1) / variant.gain
    *w, b = (factor * t for t in theta)
    return reported(variant, [*w, 0.0 if variant.intercept == "unreported" else b])


def from_reply(variant: Variant, y: Sequence[int], theta: list[float]) -> list[float]:
    """The inverse of `as_reply`."""
    factor = (-1 if is_swapped(variant, y) else 1) * variant.gain
    in_order = [*theta[1:], theta[0]] if variant.intercept_first else theta
    return [factor * t for t in in_order]


def mirrored(X: Rows, y: Sequence[int], c: list[float]) -> tuple[Rows, list[int], list[float]]:
    """Each row at half its weight, and again with its sign and its label flipped.

    At b = 0 the loss is what it was, and it is now even in b. So this is the fit with no intercept.
    """
    labels = [*y, *(1 - label for label in y)]
    return stacked(X, negated(X)), labels, [ci / 2 for ci in c] * 2


def solve(aim: Aim, request: Request, prove: bool) -> list[float] | NoOptimum:
    c = list(aim.c)
    X, centre, spread = scaled(None if aim.is_built_in else aim.scaling, request.X, c)
    y = list(request.y)
    if not aim.has_intercept:
        X, y, c = mirrored(X, y, c)
    if aim.on_w.absolute:
        shares = [aim.on_w] * len(X[0]) + [aim.on_b]
        ridge, lasso = [s.square for s in shares], [s.absolute for s in shares]
        theta = lasso_optimum(Block(X, list(y), c), ridge, lasso) or NoOptimum(False)
    else:
        theta = ridge_optimum(aim, X, y, c, prove)
    if isinstance(theta, NoOptimum):
        return theta
    *w, b = theta
    if aim.scaling and aim.scaling.original_units:
        w = [wj / s for wj, s in zip(w, spread)]
        b -= dot(w, centre)
    return [*w, b if aim.has_intercept else 0.0]


def ridge_optimum(
    aim: Aim, X: list[list[float]], y: list[int], c: list[float], prove: bool
) -> list[float] | NoOptimum:
    lam = aim.on_w.square
    departures: Departures = {
        "penalize_intercept": bool(aim.on_b.square) or not aim.has_intercept,
        "standardize": aim.is_built_in,
    }
    try:
        fit = reference.fit(X, y, lam, sample_weight=c, **departures)
    except ConvergenceError as error:
        return NoOptimum(error.cause in ("separation", "one-class", "collinear"))
    theta = [*fit.w, fit.b]
    if prove:
        enough = (PROVEN_TO * math.hypot(*theta) + PROVEN_NEAR_ZERO) / math.sqrt(len(theta))
        proof = certify(fit.w, fit.b, X, y, lam, c, enough=enough, **departures)
        if not max(*proof.w_error, proof.b_error) <= enough:
            return NoOptimum(False)
    return theta


class Optima:
    """The fits of variants, each solved once. With `prove`, each is proven by the certificate."""

    def __init__(self, prove: bool = False) -> None:
        self.prove = prove
        self.solved: dict[tuple[str, Aim], list[float] | NoOptimum] = {}

    def of(self, variant: Variant, case: Case) -> list[float] | NoOptimum:
        request = case.request
        aim = aim_of(variant, request.y, request.sample_weight, request.lam)
        if aim.on_w.absolute and case.is_hard:
            return NoOptimum(False)
        if (case.id, aim) not in self.solved:
            self.solved[case.id, aim] = solve(aim, request, self.prove)
        theta = self.solved[case.id, aim]
        return theta if isinstance(theta, NoOptimum) else as_reply(variant, request.y, theta)
