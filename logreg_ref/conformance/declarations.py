"""Departures that a candidate declares, and is then held to."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable
from typing import NamedTuple

from ..data.names import shown, suggest
from ..reference import InputError
from .aims import NoOptimum, Optima
from .cases import OPERATIONS, Case, Result
from .estimates import is_sensible, with_number
from .judging import relative_error
from .matching import has_numbers, keeping_near_ties
from .mistakes import BY_NAME, PENALISED, Form
from .variants import SPECIFICATION, Variant, evaluate


class Declaration(NamedTuple):
    """A name, in one of its forms. `is_stated` if the user gave the form's number."""

    name: str
    form: Form
    is_stated: bool = False

    def __str__(self) -> str:
        number = self.form.variant.number
        return self.name if number is None else f"{self.name}={number:g}"


Declared = tuple[Declaration, ...]


def as_list(items: str | Iterable[str]) -> list[str]:
    """From a list, or from one string with commas."""
    listed = items.split(",") if isinstance(items, str) else items
    return list(dict.fromkeys(item.strip() for item in listed if item.strip()))


def read_declarations(items: str | Iterable[str]) -> Declared:
    """Each in its usual form."""
    declared = tuple(map(read_declaration, as_list(items)))
    for first, second in itertools.combinations(declared, 2):
        if first.form.variant.merged(second.form.variant) is None:
            raise InputError(f"{first} and {second} cannot be declared together")
    return declared


def read_declaration(text: str) -> Declaration:
    name, is_stated, number = text.partition("=")
    if name not in BY_NAME:
        raise InputError(f"{shown(name)} is not a name to declare. {suggest(name, list(BY_NAME))}")
    if BY_NAME[name].instead:
        raise InputError(f"{name} cannot be declared: {BY_NAME[name].instead}")
    form = BY_NAME[name].forms[0]
    if not is_stated:
        return Declaration(name, form)
    try:
        is_valid = form.variant.number is not None and is_sensible(form.variant, float(number))
    except ValueError:
        is_valid = False
    if not is_valid:
        raise InputError(f"{name} cannot have the number {shown(number)}")
    return Declaration(
        name, form._replace(variant=form.variant._replace(number=float(number))), True
    )


def variant_for(declared: Declared, op: str) -> Variant:
    variant = SPECIFICATION
    for declaration in declared:
        if op in declaration.form.ops:
            variant = variant.merged(declaration.form.variant) or variant
    return variant


def expecting(case: Case, variant: Variant, optima: Optima) -> Case | None:
    """The case with the variant's answer; None if that is a fit with no proven optimum."""
    if case.expected and variant == SPECIFICATION:  # a vector, whose answer is exact
        return case
    if case.op != "fit":
        return case._replace(expected=keeping_near_ties(case, evaluate(variant, case.request)))
    theta = optima.of(variant, case)
    return None if isinstance(theta, NoOptimum) else case._replace(expected=theta)


def best_forms(declared: Declared, results: list[Result]) -> Declared:
    """A name such as `standardized` has several forms. Take those that suit the replies best.

    One form holds for every operation, so an objective cannot disagree with its own gradient.
    """
    evidence = [result for result in results if result.case.ordinary and has_numbers(result)]
    optima = Optima()

    def answers(choice: Declared) -> list[Case | None]:
        variants = {op: variant_for(choice, op) for op in OPERATIONS}
        return [
            expecting(r.case._replace(expected=()), variants[r.case.op], optima) for r in evidence
        ]

    def shortfall(choice: Declared) -> float:
        """How many digits the replies lack, in all, of the answers under this choice."""
        pairs = zip(answers(choice), evidence)
        return sum(digits_short(case, result.got or []) for case, result in pairs)

    undeclared = answers(())
    options = []
    for declaration in declared:
        forms = other_forms(declaration)
        # A form that changes nothing that was tested would let any right implementation pass.
        options.append([form for form in forms if answers((form,)) != undeclared] or forms)
    choices = (estimated(choice, evidence) for choice in itertools.product(*options))
    return min(choices, key=shortfall)


def digits_short(case: Case | None, got: list[float]) -> float:
    if case is None:
        return 0.0
    error = min(relative_error(case, got, case.expected), 1.0)
    return math.log10(max(error / (case.tolerance.rel or 0.1), 1.0))


def other_forms(declaration: Declaration) -> list[Declaration]:
    """Those that change all that the usual one does of the objective, the gradient and the fit."""
    if declaration.is_stated:
        return [declaration]
    needed = PENALISED.intersection(declaration.form.ops)
    forms = [form for form in BY_NAME[declaration.name].forms if needed <= set(form.ops)]
    if needed:  # a library may fit in its own way, and yet score given coefficients rightly
        forms += [form._replace(ops=needed) for form in forms if set(form.ops) != needed]
    return [declaration._replace(form=form) for form in forms]


def estimated(declared: Declared, evidence: list[Result]) -> Declared:
    """With any number that the user left out taken from the replies."""
    replies = [result for result in evidence if result.case.op in PENALISED]
    found = []
    for declaration in declared:
        form = declaration.form
        is_open = form.variant.number is not None and not declaration.is_stated
        if is_open and (best := with_number(variant_for(declared, "fit"), replies)):
            form = form._replace(variant=form.variant._replace(number=best.number))
        found.append(declaration._replace(form=form))
    return tuple(found)
