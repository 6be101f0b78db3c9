"""logreg-ref certify"""

from __future__ import annotations

import json
import math
import textwrap
from argparse import Namespace
from typing import Any

from .. import evaluation
from ..api import Method, fit_dataset
from ..conformance.mistakes import ADVICE
from ..conformance.own_data import name_mistakes
from ..data.dataset import Dataset
from ..data.files.training import Known, read_dataset
from ..data.schema import Schema
from ..evaluation import Penalty
from ..model import load
from ..reference import ConvergenceError, InputError
from .common import print_columns, progress_line, reading, say_dropped


def run(args: Namespace) -> int:
    model = load(args.model)
    lam = next(value for value in (args.lam, model.lam, 1.0) if value is not None)
    penalty = Penalty(
        lam,
        model.penalize_intercept and args.penalize_intercept,
        model.standardize or args.standardize,
    )
    with progress_line() as progress:
        known = Known(model.schema, len(model.w), model.expected_labels)
        data = read_dataset(args.data, reading(args, progress), known)
        if model.columns is None:  # the coefficients came from elsewhere, and take the file's names
            data = data.for_penalty(lam)
        names = data.schema.feature_names(len(model.w))
        if len(names) != len(model.w):
            raise InputError(
                f"the model has {len(model.w)} weights, but {args.data} has {len(names)} "
                "features. Pick them with --columns or --drop"
            )
        data = data._replace(schema=Schema())  # compare on these features, at any λ
        progress("proving")
        proof = evaluation.certify(model.w, model.b, data, penalty, args.backend)
        theta, bounds = [*model.w, model.b], [*proof.w_error, proof.b_error]
        error = max(bounds) / (math.hypot(*theta) + 1e-9)
        digits = abs(math.log10(min(max(error, 1e-16), 1.0)))
        result: dict[str, Any] = {
            "certified": error < math.inf and digits >= args.digits,
            "digits": math.floor(10 * digits) / 10,
            "lam": lam,
            "w_error": [bound if bound < math.inf else None for bound in proof.w_error],
            "b_error": proof.b_error if proof.b_error < math.inf else None,
            "diagnoses": [],
        }
        if not result["certified"]:
            progress("fitting, to compare")
            result |= compare(theta, data, penalty, args.backend)
    say_dropped(data.dropped)
    if args.json:
        print(json.dumps(result, indent=1))
    else:
        show(names, theta, bounds, result)
    return 0 if result["certified"] else 1


def compare(theta: list[float], data: Dataset, penalty: Penalty, backend: str) -> dict[str, Any]:
    """Where the optimum is, and what mistake would lead to θ instead."""
    try:
        best = fit_dataset(data, penalty, Method(backend))
    except ConvergenceError as error:
        return {"no_optimum": str(error)}
    exact = [*best.w, best.b]
    off = math.dist(theta, exact) / (math.hypot(*exact) + 1e-9)
    names = []
    if off > 1e-6:
        names = name_mistakes(theta, exact, data.X, data.y, penalty.lam, data.weights)
    meant = {"intercept-unpenalized": not best.penalize_intercept, "standardized": best.standardize}
    names = [name for name in names if not meant.get(name)]
    return {"optimum": {"w": best.w, "b": best.b}, "relative_error": off, "diagnoses": names}


def show(names: list[str], theta: list[float], bounds: list[float], result: dict[str, Any]) -> None:
    columns = [
        ["", *names, "(intercept)"],
        ["given", *(f"{t:.9g}" for t in theta)],
        ["proven within", *(f"{1.05 * e:.1e}" if e < math.inf else "unproven" for e in bounds)],
    ]
    if "optimum" in result:
        exact = [*result["optimum"]["w"], result["optimum"]["b"]]
        columns.append(["optimum", *(f"{t:.9g}" for t in exact)])
        columns.append(["off by", *(f"{t - e:.2g}" for t, e in zip(theta, exact))])
    print_columns(list(zip(*columns)), numbers=True)
    proven = (
        f"{result['digits']:g} digits are proven" if min(bounds) < math.inf else "nothing is proven"
    )
    verdict = "CERTIFIED" if result["certified"] else "NOT CERTIFIED"
    lines = [f"{verdict}: {proven} at λ = {result['lam']:g}."]
    if "no_optimum" in result:
        lines.append(f"There is no optimum to compare with: {result['no_optimum']}.")
    if "optimum" in result:
        lines.append(
            f"The coefficients are off by {result['relative_error']:.2g} of the optimum's size."
        )
        lines += [f"{name}: {ADVICE[name]}" for name in result["diagnoses"]]
        if not result["diagnoses"] and result["relative_error"] > 1e-6:
            lines.append("No named mistake explains them. The optimiser may have stopped early.")
    print("", *(textwrap.fill(line, 98) for line in lines), sep="\n")
