"""logreg-ref certify"""

from __future__ import annotations

import json
import math
import textwrap
from argparse import Namespace
from typing import NamedTuple

from ..blame import with_names
from ..conformance.coefficients import Named, read_coefficients
from ..conformance.declarations import read_declarations
from ..conformance.mistakes import ADVICE
from ..conformance.own_data import OwnData, declared_variant
from ..conformance.terms import Terms
from ..conformance.variants import Variant
from ..data.dataset import Dataset
from ..data.files.reading import Reading
from ..data.files.training import Known, read_dataset
from ..data.names import listing
from ..evaluation import Penalty
from ..model import Model
from ..reference import ConvergenceError, InputError
from .common import print_columns, progress_line, reading, say_dropped

NEGLIGIBLE = 1e-6  # a relative error that needs no explaining
NEAR_ZERO = 1e-9  # added to ‖θ‖, as in the specification


class Subject(NamedTuple):
    """The coefficients to certify, in the order of the data's features."""

    theta: list[float]
    data: Dataset
    unused: list[str]  # columns that a table of coefficients does not name


class Comparison(NamedTuple):
    optimum: list[float]
    relative_error: float
    changed_rows: int
    diagnoses: list[str]


class Findings(NamedTuple):
    lam: float
    declared: list[str]
    bounds: list[float]
    digits: float
    certified: bool
    comparison: Comparison | ConvergenceError


def run(args: Namespace) -> int:
    coefficients = read_coefficients(args.model)
    penalty = penalty_of(coefficients, args)
    declared = read_declarations(args.declare)
    variant = declared_variant(declared, penalty)
    if coefficients.b is None and variant.intercept != "absent":
        raise InputError(
            f"{args.model} has no row named (Intercept), Intercept or const. "
            "Add one, or use --declare intercept-dropped"
        )
    with progress_line() as progress:
        subject = read_subject(coefficients, args.data, reading(args, progress), penalty.lam)
        own = OwnData(subject.data, penalty.lam, args.backend)
        progress("proving")
        bounds = own.bounds(variant, subject.theta)
        error = max(bounds) / (math.hypot(*subject.theta) + NEAR_ZERO)
        digits = abs(math.log10(min(max(error, 1e-16), 1.0)))
        certified = error < math.inf and digits >= args.digits
        progress("fitting, to compare")
        comparison = compare(own, variant, subject.theta, certified)
    digits = math.floor(10 * digits) / 10
    findings = Findings(
        penalty.lam, list(map(str, declared)), bounds, digits, certified, comparison
    )
    say_dropped(subject.data.dropped)
    if args.json:
        print(json.dumps(as_fields(subject, findings), indent=1))
    else:
        show(subject, findings)
    return 0 if certified else 1


def penalty_of(coefficients: Model | Named, args: Namespace) -> Penalty:
    """As the options say, or else as the model records."""
    recorded = Penalty()
    if isinstance(coefficients, Model):
        lam = recorded.lam if coefficients.lam is None else coefficients.lam
        recorded = Penalty(lam, coefficients.penalize_intercept, coefficients.standardize)
    return Penalty(
        recorded.lam if args.lam is None else args.lam,
        recorded.penalize_intercept and args.penalize_intercept,
        recorded.standardize or args.standardize,
    )


def read_subject(coefficients: Model | Named, path: str, options: Reading, lam: float) -> Subject:
    if isinstance(coefficients, Named):
        terms = Terms(coefficients.weights)
        data = read_dataset(path, options, Known(labels=coefficients.labels, choose=terms.choose))
        if data.schema.columns is None:
            raise InputError(f"{path} is a LIBSVM file, which has no names to match")
        data, w = terms.arrange(data)
        return Subject([*w, coefficients.b or 0.0], data, terms.unused)
    model = coefficients
    data = read_dataset(path, options, Known(model.schema, len(model.w), model.expected_labels))
    if model.columns is None:  # the coefficients came from elsewhere, and take the file's names
        data = data.for_penalty(lam)
    width = len(data.schema.feature_names(len(model.w)))
    if width != len(model.w):
        raise InputError(
            f"the model has {len(model.w)} weights, but {path} has {width} features. "
            "Pick them with --columns or --drop"
        )
    return Subject([*model.w, model.b], data, [])


def compare(
    own: OwnData, variant: Variant, theta: list[float], certified: bool
) -> Comparison | ConvergenceError:
    """Where the optimum is, and what mistake would lead to θ instead."""
    try:
        exact = own.optimum(variant)
    except ConvergenceError as error:
        return error
    off = math.dist(theta, exact) / (math.hypot(*exact) + NEAR_ZERO)
    needs_explaining = not certified and off > NEGLIGIBLE
    names = own.name_mistakes(variant, theta, exact) if needs_explaining else []
    return Comparison(exact, off, own.changed_rows(theta, exact), names)


def reason(subject: Subject, error: ConvergenceError) -> str:
    return with_names(str(error), subject.data.schema.feature_names(len(subject.theta) - 1))


def as_fields(subject: Subject, findings: Findings) -> dict[str, object]:
    *w_error, b_error = (bound if bound < math.inf else None for bound in findings.bounds)
    fields: dict[str, object] = {
        "certified": findings.certified,
        "digits": findings.digits,
        "lam": findings.lam,
        "declared": findings.declared,
        "names": subject.data.schema.feature_names(len(w_error)),
        "unused_columns": subject.unused,
        "w_error": w_error,
        "b_error": b_error,
    }
    comparison = findings.comparison
    if isinstance(comparison, ConvergenceError):
        return fields | {"diagnoses": [], "no_optimum": reason(subject, comparison)}
    *w, b = comparison.optimum
    return fields | comparison._asdict() | {"optimum": {"w": w, "b": b}}


def show(subject: Subject, findings: Findings) -> None:
    theta, comparison = subject.theta, findings.comparison
    # A bound is shown to two digits, so it is first raised by what rounding could take off.
    bounds = [f"{1.05 * e:.1e}" if e < math.inf else "unproven" for e in findings.bounds]
    columns = [
        ["", *subject.data.schema.feature_names(len(theta) - 1), "(intercept)"],
        ["given", *(f"{t:.9g}" for t in theta)],
        ["proven within", *bounds],
    ]
    if isinstance(comparison, Comparison) and (comparison.changed_rows or not findings.certified):
        columns.append(["optimum", *(f"{t:.9g}" for t in comparison.optimum)])
        columns.append(["off by", *(f"{t - e:.2g}" for t, e in zip(theta, comparison.optimum))])
    print_columns(list(zip(*columns)), numbers=True)
    print()
    for line in conclusions(subject, findings):
        print(textwrap.fill(line, 98, break_on_hyphens=False))


def conclusions(subject: Subject, findings: Findings) -> list[str]:
    verdict = "CERTIFIED" if findings.certified else "NOT CERTIFIED"
    proven = f"{findings.digits:g} digits are" if min(findings.bounds) < math.inf else "nothing is"
    lines = [f"{verdict}: {proven} proven at λ = {findings.lam:g}."]
    if findings.declared:
        lines.append(f"Declared departures from the specification: {', '.join(findings.declared)}.")
    if subject.unused:
        lines.append(f"Left out, as they have no coefficient: {listing(subject.unused)}.")
    comparison = findings.comparison
    if isinstance(comparison, ConvergenceError):
        return [*lines, f"There is no optimum to compare with: {reason(subject, comparison)}."]
    changed, rows = comparison.changed_rows, len(subject.data.y) // subject.data.copies
    lines.append(f"{changed} of the {rows} rows would change class at the optimum.")
    if not findings.certified:
        off = comparison.relative_error
        lines.append(f"The coefficients are off by {off:.2g} of the optimum's size.")
        lines += [f"{name}: {ADVICE[name]}" for name in comparison.diagnoses]
        if not comparison.diagnoses and off > NEGLIGIBLE:
            lines.append("No named mistake explains them. The optimiser may have stopped early.")
    return lines
