"""How well a model does on labelled rows. Every figure is weighted."""

from __future__ import annotations

import bisect
import itertools
from typing import TYPE_CHECKING, NamedTuple

from .. import backends
from ..data.dataset import Dataset
from ..data.labels import Labels
from ..reference import InputError
from ..reference.checks import check_length, check_number, check_weights
from ..reference.formulas import sigmoid, softplus
from .tables import Grid, Part, as_html, as_text, number

if TYPE_CHECKING:
    from ..data.vectors import Vector

EDGES = [k / 10 for k in range(1, 10)]  # a probability on an edge is in the tenth below it


def check_threshold(threshold: float) -> float:
    cut = check_number(threshold, "threshold")
    if not 0 <= cut <= 1:
        raise InputError(f"threshold is {threshold}, but must be a probability, from 0 to 1")
    return cut


class Sums(NamedTuple):
    loss: float
    squares: float
    ordered_pairs: float  # of a positive row above a negative one; a tie counts for half
    confusion: list[list[float]]
    bins: list[list[float]]  # for each tenth: its weight, and the sums of p and of y


class Tenth(NamedTuple):
    """The rows whose probability is from `low` to `high`."""

    low: float
    high: float
    weight: float
    predicted: float
    observed: float


class Quality:
    """`confusion` has a row for each true class and a column for each predicted, negative first.

    `auc` is None if there is only one class. `calibration` has the tenths that hold any row.
    """

    def __init__(self, sums: Sums, labels: Labels, threshold: float) -> None:
        negatives, positives = map(sum, sums.confusion)
        self.labels = labels
        self.threshold = threshold
        self.total_weight = negatives + positives
        self.log_loss = sums.loss / self.total_weight
        self.brier = sums.squares / self.total_weight
        self.auc = sums.ordered_pairs / negatives / positives if negatives and positives else None
        self.confusion = sums.confusion
        self.accuracy = (sums.confusion[0][0] + sums.confusion[1][1]) / self.total_weight
        self.calibration = [
            Tenth(k / 10, (k + 1) / 10, weight, predicted / weight, observed / weight)
            for k, (weight, predicted, observed) in enumerate(sums.bins)
            if weight
        ]

    def parts(self) -> list[Part]:
        facts = [
            ("Rows", number(self.total_weight, 12)),
            ("Log loss", number(self.log_loss)),
            ("AUC", "none, as there is one class" if self.auc is None else number(self.auc)),
            ("Brier score", number(self.brier)),
            ("Accuracy", f"{self.accuracy:.2%} at a threshold of {self.threshold:g}"),
        ]
        confusion = [["", *(f"predicted {label}" for label in self.labels)]]
        for label, row in zip(self.labels, self.confusion):
            confusion.append([f"is {label}", *(number(weight, 12) for weight in row)])
        calibration = [[f"Probability of {self.labels[1]}", "rows", "predicted", "observed"]]
        for low, high, weight, predicted, observed in self.calibration:
            shares = [f"{predicted:.3f}", f"{observed:.3f}"]
            calibration.append([f"{low:.1f} to {high:.1f}", number(weight, 12), *shares])
        return [Grid(facts), Grid(confusion, True), Grid(calibration, True)]

    def fields(self) -> dict[str, object]:
        """For JSON."""
        return vars(self) | {"calibration": [tenth._asdict() for tenth in self.calibration]}

    def __repr__(self) -> str:
        return as_text(self.parts())

    def _repr_html_(self) -> str:
        return as_html(self.parts())


def judge(logits: Vector, data: Dataset, threshold: float) -> Quality:
    cut = check_threshold(threshold)
    if backends.is_array(logits) and backends.numpy_installed():
        sums = Sums(**backends.load_numpy().score_sums(logits, data.y, data.weights, cut, EDGES))
    else:
        _, y, weights = data.arguments("reference")
        check_length(len(y), len(logits), "y")
        sums = list_sums(list(logits), list(y), check_weights(weights, len(y)), cut)
    return Quality(sums, data.labels, cut)


def list_sums(logits: list[float], y: list[bool], c: list[float], threshold: float) -> Sums:
    loss = squares = 0.0
    confusion = [[0.0, 0.0], [0.0, 0.0]]
    bins = [[0.0, 0.0, 0.0] for _ in range(len(EDGES) + 1)]
    for z, label, weight in zip(logits, y, c):
        p, against = sigmoid(z), -z if label else z
        loss += weight * softplus(against)
        squares += weight * sigmoid(against) ** 2
        confusion[bool(label)][p >= threshold] += weight
        tenth = bins[bisect.bisect_left(EDGES, p)]
        for k, value in enumerate((1, p, label)):
            tenth[k] += weight * value
    return Sums(loss, squares, ordered_pairs(logits, y, c), confusion, bins)


def ordered_pairs(logits: list[float], y: list[bool], c: list[float]) -> float:
    """Rows are ranked by their logits, which stay apart where probabilities round to 1."""
    pairs = negatives_below = 0.0
    for _, tied in itertools.groupby(sorted(zip(logits, y, c)), key=lambda row: row[0]):
        weights = [0.0, 0.0]
        for _, label, weight in tied:
            weights[bool(label)] += weight
        pairs += weights[1] * (negatives_below + weights[0] / 2)
        negatives_below += weights[0]
    return pairs
