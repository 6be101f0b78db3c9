"""Standard errors, intervals and the likelihood, for coefficients at the optimum."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

from .. import evaluation
from ..data.dataset import Binomial, Dataset
from ..data.schema import Schema
from ..evaluation import Penalty
from ..fitting import Method, solve
from ..reference import ConvergenceError, InputError
from .notes import blind_loss, intercept_notes
from .tables import Grid, Part, as_html, as_text, number

if TYPE_CHECKING:
    from ..reference.uncertainty import Combination

Z_95 = 1.959963984540054  # the normal distribution has 95% within this many standard deviations
AT_THE_OPTIMUM = 1e-3  # standard errors: no figure in the table could show so small a distance
LARGEST_EXPONENT = 709.0
INTERCEPT = "(intercept)"
NOT_OPTIMAL = (
    "the model is not the optimum on this data, so standard errors would mean nothing: {}. "
    "Give the rows and weights that it was fitted on; to judge it on others, use `evaluate`"
)


class Term(NamedTuple):
    """A row of the table. A baseline has only its name. With a penalty there is no p-value."""

    name: str
    estimate: float | None = None
    se: float | None = None
    z: float | None = None
    p: float | None = None
    low: float | None = None
    high: float | None = None
    odds_ratio: float | None = None


def make_term(name: str, estimate: float, se: float, is_penalised: bool) -> Term:
    z = estimate / se
    p = None if is_penalised else math.erfc(abs(z) / math.sqrt(2))
    odds_ratio = math.exp(estimate) if estimate < LARGEST_EXPONENT else math.inf
    return Term(name, estimate, se, z, p, estimate - Z_95 * se, estimate + Z_95 * se, odds_ratio)


class Likelihood(NamedTuple):
    """With a penalty there is no AIC, since the coefficients are not free."""

    log_likelihood: float
    deviance: float
    null_deviance: float
    aic: float | None


class Summary:
    """`se`, `z`, `p`, `low`, `high` and `odds_ratio` go with `names`: the weights, then b.

    `terms` is the table that it shows, where a text column is contrasts with its baseline.
    """

    def __init__(
        self,
        coefficients: list[Term],
        terms: list[Term],
        likelihood: Likelihood,
        lam: float,
        notes: list[str],
    ) -> None:
        self.names, self.estimate, self.se, self.z, p, self.low, self.high, self.odds_ratio = (
            list(column) for column in zip(*coefficients)
        )
        self.p = None if lam else p
        self.terms = terms
        self.log_likelihood, self.deviance, self.null_deviance, self.aic = likelihood
        self.lam = lam
        self.notes = notes

    def parts(self) -> list[Part]:
        facts = [
            ("Log-likelihood", number(self.log_likelihood)),
            ("Deviance", number(self.deviance)),
            ("Null deviance", number(self.null_deviance)),
        ]
        if self.aic is not None:
            facts.append(("AIC", number(self.aic)))
        parts: list[Part] = [
            Grid([self.headings(), *map(self.cells, self.terms)], True),
            Grid(facts),
        ]
        if self.lam:
            parts.append(
                f"The penalty, λ = {self.lam:g}, acts as a Gaussian prior. These are the standard "
                "deviations and intervals of the posterior that it implies, by the normal "
                "approximation at its mode. There is therefore no p-value, and no AIC."
            )
        return parts

    def with_notes(self) -> list[Part]:
        return [*self.parts(), *(f"Note: {note}" for note in self.notes)]

    def headings(self) -> list[str]:
        spread = ["posterior sd"] if self.lam else ["std. error", "z", "p"]
        return ["", "estimate", *spread, "2.5%", "97.5%", "odds ratio"]

    def cells(self, term: Term) -> list[str]:
        if term.estimate is None:
            return [term.name, "baseline", *[""] * (len(self.headings()) - 2)]
        tests = [] if self.lam else [number(term.z, 3), number(term.p, 3)]
        odds = "" if term.name == INTERCEPT else number(term.odds_ratio, 4)
        interval = [number(term.low, 4), number(term.high, 4)]
        return [term.name, number(term.estimate), number(term.se), *tests, *interval, odds]

    def fields(self) -> dict[str, object]:
        """For JSON, which has no infinity."""

        def finite(value: object) -> object:
            return None if value == math.inf else value

        found = {key: value for key, value in vars(self).items() if key not in ("lam", "notes")}
        found["odds_ratio"] = list(map(finite, self.odds_ratio))
        found["terms"] = [dict(zip(Term._fields, map(finite, term))) for term in self.terms]
        return found

    def __repr__(self) -> str:
        return as_text(self.with_notes())

    def _repr_html_(self) -> str:
        return as_html(self.with_notes())


def summarize(
    w: list[float], b: float, data: Dataset, penalty: Penalty, backend: str = "auto"
) -> Summary:
    theta = [*w, b]
    names = [*data.schema.feature_names(len(w)), INTERCEPT]
    shown = contrasts(data.schema, len(w))
    own: list[Combination] = [{j: 1.0} for j in range(len(theta))]
    combinations = own + [combination for _, combination in shown if combination]
    try:
        _, best = solve(data, penalty, Method(backend, start=(w, b)))
        errors = evaluation.standard_errors(best.w, best.b, data, penalty, backend, combinations)
    except ConvergenceError as error:
        raise InputError(NOT_OPTIMAL.format(f"there is none ({error.cause})")) from None
    off = max(abs(t - e) / se for t, e, se in zip(theta, [*best.w, best.b], errors))
    if not off <= AT_THE_OPTIMUM:
        raise InputError(NOT_OPTIMAL.format(f"it is {off:.2g} of them away"))

    remaining = iter(errors)

    def term(name: str, combination: Combination) -> Term:
        if not combination:
            return Term(name)
        estimate = math.fsum(share * theta[j] for j, share in combination.items())
        return make_term(name, estimate, next(remaining), penalty.lam > 0)

    coefficients = [term(name, combination) for name, combination in zip(names, own)]
    terms = [term(name, combination) for name, combination in shown]
    likelihood = likelihood_of(evaluation.loss(w, b, data, backend), data, len(theta), penalty)
    notes = intercept_notes(w, b, data, penalty, backend)
    return Summary(coefficients, terms, likelihood, penalty.lam, notes)


def contrasts(schema: Schema, width: int) -> list[tuple[str, Combination]]:
    """Each row of the table, as a combination of the coefficients. A baseline's is empty.

    With a penalty every level has a weight, but only their differences say what the column does.
    The intercept is then shown with the baselines' weights added, so that the rows still add up.
    """
    rows: list[tuple[str, Combination]] = []
    intercept = {width: 1.0}
    start = 0
    for column in schema.inputs(width):
        less_baseline: Combination = {}
        places = dict(enumerate(column.features, start))
        if column.baseline is not None:
            rows.append((f"{column.name}={column.baseline}", {}))
        elif column.levels:
            base = start + column.levels.index(
                column.levels[0] if column.reference is None else column.reference
            )
            rows.append((places.pop(base), {}))
            less_baseline, intercept[base] = {base: -1.0}, 1.0
        rows += [(name, {j: 1.0, **less_baseline}) for j, name in places.items()]
        start += column.width
    return [*rows, (INTERCEPT, intercept)]


def likelihood_of(loss: float, data: Dataset, M: int, penalty: Penalty) -> Likelihood:
    """A deviance is measured from a model that gives each row its own share of successes."""
    binomial = data.binomial or Binomial(0.0, 0.0)
    log_likelihood = binomial.log_ways - loss
    return Likelihood(
        log_likelihood,
        deviance=2 * (loss - binomial.least_loss),
        null_deviance=2 * (blind_loss(data) - binomial.least_loss),
        aic=None if penalty.lam else 2 * (M - log_likelihood),
    )
