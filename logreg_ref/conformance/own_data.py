"""Coefficients that someone fitted to their own data: a proof, and the mistake behind them."""

from __future__ import annotations

import math
from collections.abc import Iterator

from .. import backends, evaluation
from ..data.dataset import Dataset
from ..data.schema import Schema
from ..evaluation import Penalty
from ..fitting import Method, solve
from ..model import Model
from ..reference import ConvergenceError, InputError
from .aims import Aim, aim_of, as_reply, from_reply, mirrored
from .declarations import Declared, variant_for
from .estimates import ZERO
from .lasso import unbalanced
from .mistakes import Mix, mixes, parts_for
from .variants import Scaling, Variant, reported

NEAR = 0.01  # of a mistake's optimum, for coefficients to be put down to it
NEARER = 10  # times, than they are to the right optimum
RIVAL = 3  # a mistake that matches within this factor of the best is as good an explanation
BALANCED = 0.01  # the share of an absolute penalty's force that may be left over


def declared_variant(declared: Declared, penalty: Penalty) -> Variant:
    """What is declared, together with the departures in `penalty`."""
    for declaration in declared:
        if declaration.form.variant.shape:
            raise InputError(f"the certificate needs a smooth penalty, so not {declaration.name}")
        if declaration.form.variant.number is not None and not declaration.is_stated:
            raise InputError(f"give the λ that is used, as in {declaration.name}=1")
    variant = variant_for(declared, "fit")
    if not penalty.penalize_intercept and variant.intercept == "penalised":
        variant = variant._replace(intercept="free")
    if penalty.standardize:
        variant = variant._replace(scaling=Scaling())
    if variant.scaling and variant.intercept == "absent":
        raise InputError("standardised columns are centred, so they need an intercept")
    return variant


class OwnData:
    """A dataset and the λ that was asked for."""

    def __init__(self, data: Dataset, lam: float, backend: str) -> None:
        self.data = data._replace(schema=Schema())  # so that the features are the same at any λ
        self.lam = lam
        self.backend = backend
        self.y: list[int] = backends.as_lists(data.y)
        self.weights: list[float] | None = backends.as_lists(data.weights)

    def aim(self, variant: Variant) -> Aim:
        return aim_of(variant, self.y, self.weights, self.lam)

    def posed(self, aim: Aim) -> tuple[Dataset, Penalty]:
        X, y, c = self.data.X, self.y, list(aim.c)
        if not aim.has_intercept:
            X, y, c = mirrored(X, y, c)
        is_penalised = bool(aim.on_b.square) or not aim.has_intercept
        penalty = Penalty(aim.on_w.square, is_penalised, aim.scaling is not None)
        return self.data._replace(X=X, y=y, weights=c), penalty

    def bounds(self, variant: Variant, theta: list[float]) -> list[float]:
        """For each coefficient, a proven bound on its distance from the variant's optimum."""
        *w, b = from_reply(variant, self.y, theta)
        proof = evaluation.certify(w, b, *self.posed(self.aim(variant)), self.backend)
        return reported(variant, [e / variant.gain for e in (*proof.w_error, proof.b_error)])

    def optimum(self, variant: Variant) -> list[float]:
        aim = self.aim(variant)
        _, model = solve(*self.posed(aim), Method(self.backend))
        return as_reply(variant, self.y, [*model.w, model.b if aim.has_intercept else 0.0])

    def changed_rows(self, theta: list[float], other: list[float]) -> int:
        """How many rows the two put in different classes."""
        models = (Model(t[:-1], t[-1]) for t in (theta, other))
        first, second = (backends.as_lists(model.predict(self.data.X)) for model in models)
        return sum(a != b for a, b in zip(first, second)) // self.data.copies

    def name_mistakes(self, base: Variant, theta: list[float], exact: list[float]) -> list[str]:
        """The mistakes, on top of `base`, whose fit is θ. `exact` is the fit with none."""
        off = math.dist(theta, exact)
        near: list[tuple[float, tuple[str, ...]]] = []
        for mix in self.usual_mixes(base):
            if mix.variant.shape:
                if self.balances_lasso(mix.variant, theta):
                    return list(mix.names)
                continue
            try:
                aim = self.optimum(mix.variant)
            except ConvergenceError:
                continue
            distance, size = math.dist(theta, aim), math.hypot(*aim)
            if distance <= min(off / NEARER, NEAR * size):
                near.append((max(distance, 1e-8 * size), mix.names))
        # Among those that match about as well as any, one must be part of all the others.
        rivals = [names for distance, names in near if distance <= RIVAL * min(near)[0]]
        simplest = min(rivals, key=len, default=())
        return list(simplest) if all(set(simplest) <= set(names) for names in rivals) else []

    def usual_mixes(self, base: Variant) -> Iterator[Mix]:
        """On one data set a long search would match by chance, so keep to what libraries do."""
        parts = [
            part
            for part in parts_for("fit", ())
            if (part.is_usual or part.variant.shape) and part.variant.number is None
            if self.weights is not None or not part.variant.weights
        ]
        for mix in (mix for count in (1, 2, 3) for mix in mixes(parts, count, base)):
            others = set(mix.names) - {"intercept-unpenalized"}
            is_possible = not (mix.variant.scaling and mix.variant.intercept == "absent")
            if is_possible and (len(others) <= 1 or others == {"mean-loss", "standardized"}):
                yield mix

    def balances_lasso(self, variant: Variant, theta: list[float]) -> bool:
        """Whether the loss's gradient balances an absolute penalty's, as at that optimum."""
        aim = self.aim(variant)
        if variant.scaling or not aim.on_w.absolute:
            return False
        *w, b = theta = from_reply(variant, self.y, theta)
        data, _ = self.posed(aim)
        on_w, on_b = evaluation.gradient(w, b, data, Penalty(0.0), self.backend)
        shares = [aim.on_w] * len(w) + [aim.on_b]
        return all(
            unbalanced(t if abs(t) > ZERO else 0.0, slope + share.square * t, share.absolute)
            <= BALANCED * aim.on_w.absolute
            for t, slope, share in zip(theta, [*on_w, on_b], shares)
        )
