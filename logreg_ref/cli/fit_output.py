"""What `logreg-ref fit` reports, as text and as JSON."""

from __future__ import annotations

import math
import textwrap
from argparse import Namespace
from typing import NamedTuple

from .. import evaluation
from ..crossval import CrossValidation
from ..data import vectors
from ..data.dataset import Dataset
from ..model import Model
from ..statistics.summary import Summary
from ..statistics.tables import as_text
from .common import print_columns

MOST_SHOWN = 200  # coefficients: a few screens
DEALT = {
    "copies": "counts were dealt into the folds as copies of their rows",
    "whole": "each row went into one fold whole, as its weight is not a count",
}


class Step(NamedTuple):
    """A line of --trace. `step` is how far the coefficients moved."""

    iteration: int
    objective: float
    step: float
    solver: str


class Training(NamedTuple):
    """The rows that were fitted, and how the model does on them."""

    rows: int
    total_weight: float
    positive_weight: float
    dropped: int
    log_loss: float
    accuracy: float


class Outcome(NamedTuple):
    model: Model
    training: Training
    chosen: CrossValidation | None
    folds: int
    trace: list[Step]
    table: Summary | None
    notes: list[str]

    def fields(self) -> dict[str, object]:
        """For --json."""
        model = self.model
        assert model.report is not None
        found: dict[str, object] = {
            **self.training._asdict(),
            **model.penalty._asdict(),
            "w": model.w,
            "b": model.b,
            **model.report._asdict(),
        }
        if self.chosen:
            found["cv"] = {
                "folds": self.folds,
                "lams": self.chosen.lams,
                "log_losses": [loss if loss < math.inf else None for loss in self.chosen.losses],
                "dealt": self.chosen.dealt,
            }
        if self.trace:
            found["trace"] = [step._asdict() for step in self.trace]
        found["notes"] = self.notes
        if self.table:
            found["summary"] = self.table.fields()
        return found | {
            "decimal": model.schema.source.decimal,
            "separator": model.schema.source.separator,
            "positive": model.positive,
            "negative": model.labels[0],
            "names": model.names,
        }


def measure(model: Model, data: Dataset) -> Training:
    classes = Model(model.w, model.b).predict(data.X)
    negative, positive = data.class_weights()
    total = negative + positive
    return Training(
        rows=len(data.y) // data.copies,
        total_weight=total,
        positive_weight=positive,
        dropped=data.dropped,
        log_loss=evaluation.loss(model.w, model.b, data, "auto") / total,
        accuracy=vectors.agreement(classes, data.y, data.weights) / total,
    )


def show_step(step: Step) -> None:
    if step.iteration == 1:
        print(f"{'iteration':>9}  {'objective':>20}  {'step':>9}  solver")
    print(f"{step.iteration:9}  {step.objective:20.13g}  {step.step:9.2e}  {step.solver}")


def show(outcome: Outcome, args: Namespace) -> None:
    if outcome.trace:
        print()
    print_columns(setting(outcome, args))
    if outcome.table:
        print("\n" + as_text(outcome.table.parts()))
    else:
        show_coefficients(outcome.model)
    print()
    print_columns(results(outcome, args))
    for note in outcome.notes:
        print("\n" + textwrap.fill(f"Note: {note}", 88, break_on_hyphens=False))


def setting(outcome: Outcome, args: Namespace) -> list[tuple[str, object]]:
    model, source = outcome.model, outcome.model.schema.source
    facts: list[tuple[str, object]] = [
        ("Positive class", f"{model.positive} (against {model.labels[0]})"),
        ("Rows", outcome.training.rows),
        ("Penalty", penalty_in_words(outcome)),
    ]
    if outcome.chosen and outcome.chosen.dealt in DEALT:
        facts.append(("Weights", DEALT[outcome.chosen.dealt]))
    is_plain_csv = (source.separator, source.decimal) == (",", ".")
    if source.decimal and not args.decimal and not is_plain_csv:
        facts.append(("Decimal mark", f"{source.decimal!r}, inferred; --decimal sets it"))
    return facts


def penalty_in_words(outcome: Outcome) -> str:
    penalty = outcome.model.penalty
    parts = [f"λ = {penalty.lam:.6g}"]
    if outcome.chosen:
        best = min(outcome.chosen.losses)
        parts.append(f"by {outcome.folds}-fold cross-validation (held-out log loss {best:.4f})")
    if penalty.standardize:
        parts.append("on standardised columns")
    if not penalty.penalize_intercept:
        parts.append("not on the intercept")
    return ", ".join(parts)


def show_coefficients(model: Model) -> None:
    terms = list(zip(model.names or (), model.w))
    heading = "Coefficients"
    if len(terms) > MOST_SHOWN:
        heading += f" (without the {len(terms) - MOST_SHOWN} smallest, which --json gives)"
        terms = sorted(terms, key=lambda term: -abs(term[1]))[:MOST_SHOWN]
    print("\n" + heading)
    terms.append(("(intercept)", model.b))
    print_columns([(f"  {name}", f"{value: .7g}") for name, value in terms])


def results(outcome: Outcome, args: Namespace) -> list[tuple[str, object]]:
    report, training = outcome.model.report, outcome.training
    assert report is not None
    facts: list[tuple[str, object]] = [
        ("Objective", f"{report.objective:.6f}"),
        ("Log loss", f"{training.log_loss:.6f} a row, on these rows"),
        ("Accuracy", f"{training.accuracy:.2%} on these rows"),
        ("Iterations", f"{report.iterations} ({report.solver})"),
        ("Backend", report.backend),
    ]
    if args.output:
        facts.append(("Saved to", args.output))
    return facts
