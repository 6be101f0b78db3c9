"""logreg-ref fit"""

from __future__ import annotations

import contextlib
import json
import math
import operator
import textwrap
from argparse import Namespace
from typing import Any, Callable

from .. import api, backends
from ..crossval import cross_validate
from ..model import Model
from ..reference import ConvergenceError, Fit
from ..tables.dataset import Dataset, read_dataset
from .common import check_output, print_columns, progress_line, reading, say_dropped

MOST_SHOWN = 200


def run(args: Namespace) -> int:
    check_output(args.output, args.data)
    summary: dict[str, Any] = {}
    with progress_line(not args.trace) as progress:
        backend = "reference" if (args.backend, args.solver) == ("auto", "gd") else args.backend
        data = read_dataset(args.data, reading(args, progress, backend=backend), args.lam == 0)
        model = fit(data, args, progress, summary)
        progress("summarising")
        summary = {**describe(model, data), **summary}
        summary["notes"] = notes(model, data, summary)
    model.labels, model.columns, model.source = data.labels, data.columns, data.source
    summary |= {"positive": model.positive, "negative": model.labels[0], "names": model.names}
    if args.output:
        model.save(args.output)
    say_dropped(data.dropped)
    if args.json:
        print(json.dumps(summary, indent=1))
    else:
        show(summary, args.output)
    return 0


def fit(
    data: Dataset, args: Namespace, progress: Callable[[str], None], summary: dict[str, Any]
) -> Model:
    keys = ("backend", "solver", "tol", "max_iter", "penalize_intercept", "standardize")
    options = {key: getattr(args, key) for key in keys} | {"sample_weight": data.weights}
    lam, before = args.lam, None
    if lam == "cv":
        found = cross_validate(
            data.X, data.y, folds=args.folds, seed=args.seed, progress=progress, **options
        )
        losses = [loss if loss < math.inf else None for loss in found.losses]
        summary["cv"] = {"folds": args.folds, "lams": found.lams, "log_losses": losses}
        if not args.trace:
            return found.model
        lam = found.lam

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

    return api.fit(data.X, data.y, lam, callback=watch, **options)


def log_loss(w: list[float], b: float, data: Dataset) -> float:
    total = len(data.y) if data.weights is None else sum(data.weights)
    return api.objective(w, b, data.X, data.y, 0.0, sample_weight=data.weights) / total


def describe(model: Model, data: Dataset) -> dict[str, Any]:
    assert model.report is not None
    classes, y = backends.as_lists(model.predict(data.X)), backends.as_lists(data.y)
    right = map(operator.eq, classes, y)
    weights = [1] * len(y) if data.weights is None else data.weights
    return {
        "rows": len(y),
        "total_weight": sum(weights),
        "positive_weight": sum(map(operator.mul, y, weights)),
        "dropped": data.dropped,
        "lam": model.lam,
        "penalize_intercept": model.penalize_intercept,
        "standardize": model.standardize,
        "w": model.w,
        "b": model.b,
        **model.report._asdict(),
        "log_loss": log_loss(model.w, model.b, data),
        "accuracy": sum(map(operator.mul, right, weights)) / sum(weights),
    }


def notes(model: Model, data: Dataset, summary: dict[str, Any]) -> list[str]:
    found = []
    if "cv" in summary and model.lam in (summary["cv"]["lams"][0], summary["cv"]["lams"][-1]):
        found.append("The best λ is at the end of the range tried. Try --standardize.")
    now, total = summary["log_loss"], summary["total_weight"]
    share = summary["positive_weight"] / total
    blind = -sum(p * math.log(p) for p in (share, 1 - share) if p > 0)  # the loss with no columns
    if (
        not model.lam
        or not model.penalize_intercept
        or model.standardize
        or not 0 < blind < 5 * now
    ):
        return found
    # One step towards the fit with a free intercept shows most of what there is to gain.
    steps: list[Fit] = []
    with contextlib.suppress(ConvergenceError):
        api.fit(
            data.X,
            data.y,
            model.lam,
            sample_weight=data.weights,
            backend=summary["backend"],
            solver="newton",
            penalize_intercept=False,
            start=(model.w, model.b),
            max_iter=1,
            callback=steps.append,
        )
    free = log_loss(steps[0].w, steps[0].b, data) if steps else now
    # Visible means a tenth of what the columns explain, and more than chance would give.
    if now - free > max((blind - free) / 10, 1 / total, 0.001):
        found.append(
            f"The penalty on the intercept is costing fit: without it the log loss falls from "
            f"{now:.3f} to {free:.3f} or less. Columns far from zero, such as calendar years, "
            "cause this. Use --standardize or --no-penalize-intercept."
        )
    return found


def show(summary: dict[str, Any], saved: str | None) -> None:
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
    print_columns(
        [
            ("Positive class", f"{summary['positive']} (against {summary['negative']})"),
            ("Rows", summary["rows"]),
            ("Penalty", penalty),
        ]
    )
    terms = list(zip(summary["names"], summary["w"]))
    hidden = max(len(terms) - MOST_SHOWN, 0)
    if hidden:
        terms = sorted(terms, key=lambda term: -abs(term[1]))[:MOST_SHOWN]
    print("\nCoefficients" + f" (without the {hidden} smallest, which --json gives)" * bool(hidden))
    terms.append(("(intercept)", summary["b"]))
    print_columns([(f"  {name}", f"{value: .7g}") for name, value in terms])
    print()
    print_columns(
        [
            ("Objective", f"{summary['objective']:.6f}"),
            ("Log loss", f"{summary['log_loss']:.6f} a row, on these rows"),
            ("Accuracy", f"{summary['accuracy']:.2%} on these rows"),
            ("Iterations", f"{summary['iterations']} ({summary['solver']})"),
            ("Backend", summary["backend"]),
            *([("Saved to", saved)] if saved else []),
        ]
    )
    for note in summary["notes"]:
        print("\n" + textwrap.fill(f"Note: {note}", 88, break_on_hyphens=False))
