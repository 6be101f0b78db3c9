"""Whether a reply at given coefficients is what a variant would give."""

from __future__ import annotations

import math
import re

from ..reference.linalg import add, dot
from .cases import Answer, Case, Result
from .noise import Noise, in_single
from .variants import Variant, evaluate

EXTREME = 36.0  # past this logit, p rounds to 1
WIDEST_CLIP = 0.011  # probabilities are kept at most about a hundredth from 0 and 1
NARROWEST_CLIP = 1e-320
ADDED_INSIDE_LOG = 1e-5  # the relative change that log(p + ε) makes to a term
OVERFLOW_WORDS = re.compile(r"overflow|range error|domain error|positive input", re.IGNORECASE)


def has_numbers(result: Result) -> bool:
    return result.got is not None and all(map(math.isfinite, result.got))


def reach(case: Case) -> float:
    """The size of its largest logit."""
    request = case.request
    return max(abs(dot(list(request.w), x) + request.b) for x in request.X)


def says_overflow(result: Result) -> bool:
    return result.got is None and bool(OVERFLOW_WORDS.search(result.detail))


def overflowed(result: Result, breaks_anyway: bool) -> bool:
    """`breaks_anyway` says that the candidate also fails where no logit is large."""
    if has_numbers(result) or result.case.op == "fit" or reach(result.case) <= EXTREME:
        return False
    is_bare_failure = result.status in ("error", "crash") and not breaks_anyway
    return result.got is not None or says_overflow(result) or is_bare_failure


def matches(variant: Variant, result: Result, noise: Noise) -> bool:
    """For a result that has numbers."""
    case, got = result.case, result.got or []
    if variant.clipped:
        return is_clipped(variant, case, got, noise)
    return any(noise.hides(case, got, answer) for answer in answers(variant, case, noise))


def answers(variant: Variant, case: Case, noise: Noise) -> list[Answer]:
    """Each that the variant could give."""
    requests = [case.request, in_single(case.request)] if noise.single else [case.request]
    found = [evaluate(variant, request) for request in requests]
    if case.op == "gradient" and variant.gain != 1:  # the slip may not reach the chain rule
        from_loss = evaluate(variant._replace(strength="none"), case.request)
        found.append(add(found[0], 1 / variant.gain - 1, from_loss))
    return [keeping_near_ties(case, answer) for answer in found]


def keeping_near_ties(case: Case, answer: list[float]) -> Answer:
    """Where either class is right for the specification, so it is for a variant."""
    if None not in case.expected:
        return answer
    return [None if expected is None else a for a, expected in zip(answer, case.expected)]


def is_clipped(variant: Variant, case: Case, got: list[float], noise: Noise) -> bool:
    exact = evaluate(variant, case.request)
    if case.op == "probability":
        low, high = min(got), max(got)

        def is_at_a_limit(p: float, true: float) -> bool:
            is_raised = p == low and true < p < WIDEST_CLIP
            is_lowered = p == high and true > p > 1 - WIDEST_CLIP
            return is_raised or is_lowered or (p == 0 and true < 1e-9)

        return all(noise.hides(case, [p], [t]) or is_at_a_limit(p, t) for p, t in zip(got, exact))
    if reach(case) * variant.gain <= EXTREME:
        return noise.hides(case, got, exact, ADDED_INSIDE_LOG)
    if case.op == "gradient":
        return noise.hides(case, got, exact, WIDEST_CLIP)
    ends = [evaluate(variant, case.request, floor)[0] for floor in (WIDEST_CLIP, NARROWEST_CLIP)]
    return min(ends) <= got[0] <= max(ends)
