"""logreg-ref fit"""

from __future__ import annotations

import json
import math
import operator
import textwrap
from argparse import Namespace
from typing import Any, Callable

from .. import backends, evaluation
from ..api import fit_dataset
from ..crossval import Search, cross_validate_dataset
from ..data.dataset import Dataset
from ..data.files.training import read_dataset
from ..evaluation import Penalty
from ..fitting import Method
from ..model import Model
from ..reference import Fit
from ..statistics.notes import intercept_notes
from ..statistics.summary import Summary, summarize
from ..statistics.tables import as_text
from .common import check_output, print_columns, progress_line, reading, say_dropped

MOST_SHOWN = 200
DEALT = {
    "copies": "counts were dealt into the folds as copies of their rows",
    "whole": "each row went into one fold whole, as its weight is not a count",
}


def run(args: Namespace) -> int:
    check_output(args.output, args.data)
    summary: dict[str, Any] = {}
    with progress_line(not args.trace) as progress:
        method = Method(args.backend, args.solver, args.tol, args.max_iter)
        data = read_dataset(args.data, reading(args, progress)._replace(backend=method.reads_for))
        data = data.for_penalty(args.lam) if args.lam == 0 else data
        model = fit(data, args, method, progress, summary)
        progress("summarising")
        summary = {**describe(model, data), **summary}
        table = (
            summarize(model.w, model.b, data, model.penalty, args.backend) if args.summary else None
        )
        summary["notes"] = notes(model, data, summary, table)
        if table:
            summary["summary"] = table.fields()
    source = data.schema.source
    summary |= {"decimal": source.decimal, "separator": source.separator}
    summary |= {"positive": model.positive, "negative": model.labels[0], "names": model.names}
    if args.output:
        model.save(args.output)
    say_dropped(data.dropped)
    if args.json:
        print(json.dumps(summary, indent=1))
    else:
        show(summary, table, args)
    return 0


def fit(
    data: Dataset,
    args: Namespace,
    method: Method,
    progress: Callable[[str], None],
    summary: dict[str, Any],
) -> Model:
    penalty = Penalty(args.lam, args.penalize_intercept, args.standardize)
    before = None
    if args.lam == "cv":
        search = Search(folds=args.folds, seed=args.seed, progress=progress)
        found = cross_validate_dataset(data, search, penalty, method)
        losses = [loss if loss < math.inf else None for loss in found.losses]
        summary["cv"] = {
            "folds": args.folds,
            "lams": found.lams,
            "log_losses": losses,
            "dealt": found.dealt,
        }
        if not args.trace:
            return found.model
        penalty = penalty._replace(lam=found.lam)

    def watch(step: Fit) -> None:
        nonlocal before
        progress(f"iteration {step.iterations}, objective {step.objective:.8g}")
        if not args.trace:
            return
        theta = [*step.w, step.b]
        moved = math.dist(theta, before or [0.0] * len(theta))
        before = theta
        row = {"iteration": step.iterations, "objective": step.objective, "step": moved}
        summary.setdefault("trace", []).append(row | {"solver": step.solver})
        if not args.json:  # as it happens, so that a fit that fails still shows its way
            if step.iterations == 1:
                print(f"{'iteration':>9}  {'objective':>20}  {'step':>9}  solver")
            print(f"{step.iterations:9}  {step.objective:20.13g}  {moved:9.2e}  {step.solver}")

    return fit_dataset(data, penalty, method._replace(callback=watch))


def describe(model: Model, data: Dataset) -> dict[str, Any]:
    assert model.report is not None
    classes = backends.as_lists(Model(model.w, model.b).predict(data.X))
    y = backends.as_lists(data.y)
    right = map(operator.eq, classes, y)
    weights = [1] * len(y) if data.weights is None else backends.as_lists(data.weights)
    return {
        "rows": len(y) // 2 if data.binomial else len(y),
        "total_weight": sum(weights),
        "positive_weight": sum(map(operator.mul, y, weights)),
        "dropped": data.dropped,
        "lam": model.lam,
        "penalize_intercept": model.penalize_intercept,
        "standardize": model.standardize,
        "w": model.w,
        "b": model.b,
        **model.report._asdict(),
        "log_loss": evaluation.loss(model.w, model.b, data, "auto") / sum(weights),
        "accuracy": sum(map(operator.mul, right, weights)) / sum(weights),
    }


def notes(model: Model, data: Dataset, summary: dict[str, Any], table: Summary | None) -> list[str]:
    found = []
    if "cv" in summary and model.lam in (summary["cv"]["lams"][0], summary["cv"]["lams"][-1]):
        found.append("The best λ is at the end of the range tried. Try --standardize.")
    if table:
        return found + table.notes
    return found + intercept_notes(model.w, model.b, data, model.penalty, summary["backend"])


def show_coefficients(summary: dict[str, Any]) -> None:
    terms = list(zip(summary["names"], summary["w"]))
    hidden = max(len(terms) - MOST_SHOWN, 0)
    if hidden:
        terms = sorted(terms, key=lambda term: -abs(term[1]))[:MOST_SHOWN]
    print("\nCoefficients" + f" (without the {hidden} smallest, which --json gives)" * bool(hidden))
    terms.append(("(intercept)", summary["b"]))
    print_columns([(f"  {name}", f"{value: .7g}") for name, value in terms])


def show(summary: dict[str, Any], table: Summary | None, args: Namespace) -> None:
    penalty = f"λ = {summary['lam']:.6g}"
    if "cv" in summary:
        best = min(filter(None, summary["cv"]["log_losses"]), default=0.0)
        penalty += (
            f", by {summary['cv']['folds']}-fold cross-validation (held-out log loss {best:.4f})"
        )
    penalty += ", on standardised columns" * summary["standardize"]
    penalty += ", not on the intercept" * (not summary["penalize_intercept"])
    if "trace" in summary:
        print()
    facts = [
        ("Positive class", f"{summary['positive']} (against {summary['negative']})"),
        ("Rows", summary["rows"]),
        ("Penalty", penalty),
    ]
    if dealt := DEALT.get(summary.get("cv", {}).get("dealt")):
        facts.append(("Weights", dealt))
    is_plain_csv = (summary["separator"], summary["decimal"]) == (",", ".")
    if summary["decimal"] and not args.decimal and not is_plain_csv:
        facts.append(("Decimal mark", f"{summary['decimal']!r}, inferred; --decimal sets it"))
    print_columns(facts)
    if table:
        print("\n" + as_text(table.parts()))
    else:
        show_coefficients(summary)
    print()
    print_columns(
        [
            ("Objective", f"{summary['objective']:.6f}"),
            ("Log loss", f"{summary['log_loss']:.6f} a row, on these rows"),
            ("Accuracy", f"{summary['accuracy']:.2%} on these rows"),
            ("Iterations", f"{summary['iterations']} ({summary['solver']})"),
            ("Backend", summary["backend"]),
            *([("Saved to", args.output)] if args.output else []),
        ]
    )
    for note in summary["notes"]:
        print("\n" + textwrap.fill(f"Note: {note}", 88, break_on_hyphens=False))
