"""Name the mistakes behind failures, by matching replies with what each wrong variant would say.

For each operation, the ordinary cases pick the simplest mix of mistakes that gives all of their
replies. Each failed case is then put to that mix, and is unexplained unless it matches too.
"""

from __future__ import annotations

import abc
import math
from collections.abc import Collection, Iterator
from typing import NamedTuple

from .aims import NoOptimum, Optima
from .cases import OPERATIONS, Result
from .early import EASY, Attempt, stopped_early
from .estimates import with_number
from .judging import relative_error
from .matching import has_numbers, matches, overflowed, says_overflow
from .mistakes import ADVICE, MOST_MIXED, Mix, mixed, mixes, parts_for
from .noise import NO_NOISE, Noise, find_rounding, is_single_precision
from .variants import Variant

FEWEST_REPLIES = 3  # fewer could match a mistake by chance
FOR_ESTIMATES = 5  # the smallest replies are enough to show a departure's number
NEAR = 0.05  # an unfinished fit of an easy problem can still be recognised from this distance
NEAR_IF_HARDER = 0.3
VERY_NEAR = 0.002  # from this one, on every problem, the aim is certain whatever else is wrong
MOST_MISSED = 0.4  # the share of problems that a mistake may leave unexplained, and be named
SLACK = 3  # times the tolerance: a variant's own optimum is found no better than the right one

Names = tuple[str, ...]


class Diagnosis(NamedTuple):
    """`causes` has the names that explain each failed case; none for one that is unexplained."""

    names: list[str]
    causes: dict[str, Names]


def diagnose(results: list[Result], declared: dict[str, Variant], is_float32: bool) -> Diagnosis:
    """`declared` has, for each operation, the variant that its cases expect."""
    single = not is_float32 and is_single_precision(results)
    found: set[str] = set()
    causes: dict[str, Names] = {}
    for op in OPERATIONS:
        own = [result for result in results if result.case.op == op]
        failed = [result for result in own if result.failed]
        if not failed:
            continue
        evidence = [result for result in own if result.case.ordinary and has_numbers(result)]
        evidence.sort(key=lambda result: result.case.size)  # the cheapest rules out most mixes
        noise = Noise(single=True) if single else find_rounding(evidence)
        kind = FitExplainer if op == "fit" else ValueExplainer
        explainer = kind(own, declared[op], noise, found)
        explainer.study(evidence)
        causes |= {result.case.id: explainer.causes(result) for result in failed}
        found.update(explainer.certain, *(causes[result.case.id] for result in failed))
    return Diagnosis([name for name in ADVICE if name in found], causes)


class Explainer(abc.ABC):
    """Explains the `results` of one operation. `found` are the names that earlier ones showed."""

    def __init__(
        self, results: list[Result], base: Variant, noise: Noise, found: Collection[str]
    ) -> None:
        self.results = results
        self.base = base
        self.noise = noise
        self.found = found
        self.mix: Mix | None = None
        self.certain: Names = ()  # names that hold even if they explain no case in full
        self.optima = Optima()

    def study(self, evidence: list[Result]) -> None:
        """If weights are misapplied in some unknown way, the other cases can still be explained."""
        unweighted = [r for r in evidence if r.case.request.sample_weight is None]
        for replies in [evidence] if unweighted == evidence else [evidence, unweighted]:
            if self.mix is None and len(replies) >= FEWEST_REPLIES:
                self.search(replies)

    def candidates(self, replies: list[Result], count: int) -> Iterator[Mix]:
        """Mixes of `count` mistakes. Those with fewest names that are new come first."""
        parts = parts_for(replies[0].case.op, self.found)
        if all(result.case.request.sample_weight is None for result in replies):
            parts = [part for part in parts if not part.variant.weights]
        for mix in sorted(mixes(parts, count, self.base), key=self.novelty):
            if any(part.variant.number is not None for part in mix.parts):
                if variant := with_number(mix.variant, replies[:FOR_ESTIMATES]):
                    yield mix._replace(variant=variant)
            else:
                yield mix

    def novelty(self, mix: Mix) -> int:
        return sum(name not in self.found for name in mix.names)

    @abc.abstractmethod
    def search(self, replies: list[Result]) -> None:
        """Set `mix`, if one gives all of these replies."""

    @abc.abstractmethod
    def gives(self, variant: Variant, result: Result, noise: Noise) -> bool:
        """Whether the variant, seen through the noise, would give this reply."""

    def causes(self, result: Result) -> Names:
        """Those of the mix, and of the noise, that are needed to give this reply."""
        mix = self.mix
        if mix is None or not has_numbers(result):
            return ()
        if not self.gives(mix.variant, result, self.noise):
            return ()
        for part in mix.parts:
            smaller = self.without(mix, part.name)
            if self.gives(smaller.variant, result, self.noise):
                mix = smaller
        needs_noise = not self.gives(mix.variant, result, NO_NOISE)
        return mix.names + (self.noise.names if needs_noise else ())

    def without(self, mix: Mix, name: str) -> Mix:
        smaller = mixed(self.base, tuple(part for part in mix.parts if part.name != name))
        assert smaller is not None  # fewer parts cannot clash
        if smaller.variant.number is None:
            return smaller
        return smaller._replace(variant=smaller.variant._replace(number=mix.variant.number))


class ValueExplainer(Explainer):
    """For the operations at given coefficients."""

    def search(self, replies: list[Result]) -> None:
        for count in range(MOST_MIXED):
            for mix in self.candidates(replies, count):
                if all(matches(mix.variant, result, self.noise) for result in replies):
                    self.mix = mix
                    return

    def gives(self, variant: Variant, result: Result, noise: Noise) -> bool:
        return matches(variant, result, noise)

    def causes(self, result: Result) -> Names:
        others = (r for r in self.results if r.failed and r.got is None)
        breaks_anyway = any(not overflowed(other, breaks_anyway=False) for other in others)
        return ("overflow",) if overflowed(result, breaks_anyway) else super().causes(result)


class FitExplainer(Explainer):
    worst_early: float | None = None  # if it stopped early, its largest error on ordinary cases

    def search(self, replies: list[Result]) -> None:
        nearest, least = None, math.inf
        for count in range(MOST_MIXED + 1):
            exact = []
            for mix in self.candidates(replies, count):
                attempts = self.attempts(mix.variant, replies, only_near=True)
                if attempts is None:
                    continue
                if all(self.gives(mix.variant, result, self.noise) for result in replies):
                    exact.append(mix)
                error = sum(attempt.error for attempt in attempts)
                if error < least / 2:  # a further mistake has to earn its place
                    nearest, least = mix, error
            if exact:
                rivals = {m.names for m in exact if self.novelty(m) == self.novelty(exact[0])}
                self.mix = exact[0] if len(rivals) == 1 else None
                return
        self.consider_stopping(nearest or Mix((), self.base), replies)
        if self.mix is None:
            self.consider_majority(replies)

    def consider_majority(self, replies: list[Result]) -> None:
        """To land on a variant's optimum in most problems is proof, whatever spoils the rest."""
        for count in range(MOST_MIXED):
            found = [m for m in self.candidates(replies, count) if self.gives_most(m, replies)]
            if found:
                self.mix = found[0] if len({mix.names for mix in found}) == 1 else None
                return

    def gives_most(self, mix: Mix, replies: list[Result]) -> bool:
        misses = 0
        for result in replies:
            aim = self.optima.of(mix.variant, result.case)
            is_telling = not isinstance(aim, NoOptimum) and any(aim[:-1])  # zeros match by chance
            misses += not (is_telling and self.gives(mix.variant, result, self.noise))
            if misses > MOST_MISSED * len(replies):
                return False
        return True

    def consider_stopping(self, mix: Mix, replies: list[Result]) -> None:
        attempts = self.attempts(mix.variant, replies, only_near=False)
        if not attempts:
            return
        worst = max(attempt.error for attempt in attempts)
        if stopped_early(attempts):
            self.mix, self.worst_early = mix, worst
        elif worst < VERY_NEAR:
            self.mix, self.certain = mix, mix.names

    def attempts(
        self, variant: Variant, replies: list[Result], only_near: bool
    ) -> list[Attempt] | None:
        """Each reply beside the variant's optimum, unless one is too far from it."""
        found: list[Attempt] = []
        for result in replies:
            aim = self.optima.of(variant, result.case)
            if isinstance(aim, NoOptimum):
                if aim.is_certain and found:  # it is then no evidence either way
                    continue
                return None
            found.append(Attempt(result.case, result.got or [], aim))
            is_near = found[-1].error <= (NEAR if found[-1].name in EASY else NEAR_IF_HARDER)
            if only_near and not is_near and not self.gives(variant, result, self.noise):
                return None
        return found if 2 * len(found) > len(replies) else None

    def gives(self, variant: Variant, result: Result, noise: Noise) -> bool:
        case = result.case
        aim = self.optima.of(variant, case)
        if isinstance(aim, NoOptimum):
            return aim.is_certain  # there is no optimum, so any reply is as good as another
        slack = 1 if variant == self.base else SLACK
        return noise.hides(case, result.got or [], aim, slack * case.tolerance.rel)

    def causes(self, result: Result) -> Names:
        if says_overflow(result):
            return ("overflow",)
        exact = super().causes(result)
        if exact or self.mix is None or self.worst_early is None or not has_numbers(result):
            return exact
        aim = self.optima.of(self.mix.variant, result.case)
        if isinstance(aim, NoOptimum):
            return ()
        # A reply that is much further off than the ordinary ones may have another cause.
        error = relative_error(result.case, result.got or [], aim)
        is_alike = error <= max(NEAR, 2 * self.worst_early) and error < 1
        return (*self.mix.names, "stopped-early") if is_alike else ()
