"""Which cases a check asks, and what it expects of each."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from typing import NamedTuple, SupportsIndex

from ..data.names import shown
from ..reference import InputError
from .aims import Optima
from .cases import OPERATIONS, PROFILES, Case, Result, load_vectors
from .declarations import Declared, as_list, best_forms, expecting, read_declarations, variant_for
from .generated import generated_cases
from .judging import judge
from .variants import SPECIFICATION


class Settings(NamedTuple):
    profile: str
    declared: Declared
    only: tuple[str, ...] | None
    weights: bool
    seed: int
    fit_tol: float | None

    @property
    def operations(self) -> tuple[str, ...]:
        return self.only or OPERATIONS

    @property
    def required(self) -> tuple[str, ...]:
        """The operations that may not be unsupported."""
        return self.only or ("fit",)


def check_settings(
    profile: str = "core",
    declare: str | Iterable[str] = (),
    only: str | Iterable[str] | None = None,
    weights: bool = False,
    seed: SupportsIndex = 0,
    fit_tol: float | None = None,
) -> Settings:
    if profile not in PROFILES:
        raise InputError(f"profile is {shown(profile)}, but must be core, hard or float32")
    chosen = None if only is None else as_list(only)
    if chosen is not None and (not chosen or not set(chosen) <= set(OPERATIONS)):
        raise InputError(f"only is {shown(only)}, but must name some of {', '.join(OPERATIONS)}")
    if not isinstance(seed, SupportsIndex):
        raise InputError(f"seed is {shown(seed)}, but must be a whole number")
    # The expected fits are proven to 1e-8, so they cannot test a finer claim.
    if fit_tol is not None and not 1e-8 <= fit_tol < 1:
        raise InputError(f"fit_tol is {fit_tol}, but must be from 1e-8 and below 1")
    operations = None if chosen is None else tuple(op for op in OPERATIONS if op in chosen)
    declared = read_declarations(declare)
    return Settings(profile, declared, operations, bool(weights), operator.index(seed), fit_tol)


class Suite:
    """`left_out` has the ids of fits that have no proven optimum under the declared departures."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.optima = Optima(prove=True)
        vectors = load_vectors(settings.profile)
        self.version = vectors.version
        generated = generated_cases(settings.profile, settings.seed, settings.weights)
        self.blank = {
            case.id: self.with_tolerance(case)
            for op in settings.operations
            for case in [*vectors.cases, *generated]
            if case.op == op
        }
        self.vector_ids = vectors.all_ids
        self.left_out: list[str] = []
        self.cases = [case for name in self.blank if (case := self.answered(name))]

    def with_tolerance(self, case: Case) -> Case:
        claimed = self.settings.fit_tol
        if case.op != "fit" or claimed is None:
            return case
        logit = claimed if case.is_hard else None
        return case._replace(tolerance=case.tolerance._replace(rel=claimed, logit=logit))

    def answered(self, name: str) -> Case | None:
        blank = self.blank[name]
        variant = variant_for(self.settings.declared, blank.op)
        case = expecting(blank, variant, self.optima)
        if case is None:
            assert variant != SPECIFICATION, f"{name} has an optimum, which was not proven"
            self.left_out.append(name)
        return case

    def settle_forms(self, results: list[Result]) -> list[Result]:
        """The results as judged under those forms of the declarations that suit them best."""
        declared = self.settings.declared
        best = best_forms(declared, results) if declared else declared
        if best == declared:
            return results
        self.settings = self.settings._replace(declared=best)
        judged = []
        for result in results:
            if case := self.answered(result.case.id):
                judged.append(judge(case, result.got) if result.got else result._replace(case=case))
        return judged
