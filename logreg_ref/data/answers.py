"""What goes with the features: labels, or successes out of trials as dose tables come."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from .. import backends
from ..reference import InputError
from ..reference.checks import check_length
from . import matrices
from .dataset import Binomial, Dataset
from .labels import Expected, Labels
from .schema import Schema

if TYPE_CHECKING:
    from .design import Matrix
    from .vectors import Vector


def complaint_about(successes: float, trials: float) -> str | None:
    """What is wrong with these counts, if anything is."""
    if not (successes.is_integer() and trials.is_integer()):
        return f"{successes:g} out of {trials:g} are not whole counts. Give counts, not proportions"
    if not 0 <= successes <= trials:
        return f"there cannot be {successes:g} successes in {trials:g} trials"
    return None


class Answers(NamedTuple):
    """y is true for the positive label. With `trials`, it counts the successes among those."""

    y: Vector
    labels: Labels
    weights: Vector | None
    trials: Sequence[float] | None = None

    def counts(self) -> Vector | None:
        """What each row counts for."""
        if self.trials is None or self.weights is None:
            return self.weights if self.trials is None else self.trials
        return [c * n for c, n in zip(self.weights, self.trials)]

    def dataset(self, schema: Schema, X: Matrix) -> Dataset:
        if self.trials is None:
            return Dataset(schema, X, self.y, self.weights, self.labels)
        # Each row goes in twice: for its successes, and then for its failures.
        N = len(self.trials)
        check_length(N, matrices.height(X), "y")
        c = [1.0] * N if self.weights is None else backends.as_lists(self.weights)
        rows = list(zip(c, self.y, self.trials))
        counts = [ci * s for ci, s, _ in rows] + [ci * (n - s) for ci, s, n in rows]
        binomial = Binomial(
            log_ways=math.fsum(ci * log_ways(s, n) for ci, s, n in rows),
            least_loss=math.fsum(ci * least_loss(s, n) for ci, s, n in rows),
        )
        y = [True] * N + [False] * N
        return Dataset(schema, matrices.stacked(X, X), y, counts, self.labels, binomial=binomial)


def counted_answers(
    successes: list[float], trials: list[float], weights: Vector | None, expected: Expected
) -> Answers:
    """A success is the positive label, whatever a model calls it."""
    if expected.positive is not None:
        raise InputError("with trials, the target counts successes, so no label can be `positive`")
    return Answers(successes, expected.known or (0, 1), weights, trials)


def log_ways(successes: float, trials: float) -> float:
    """The logarithm of the binomial coefficient."""
    return (
        math.lgamma(trials + 1) - math.lgamma(successes + 1) - math.lgamma(trials - successes + 1)
    )


def least_loss(successes: float, trials: float) -> float:
    """The loss of a row whose probability is its own share of successes."""
    return -sum(
        count * math.log(count / trials) for count in (successes, trials - successes) if count
    )
