"""Name the mistakes behind failures, by matching replies with what each wrong variant would say."""

from __future__ import annotations

import functools
import math
import re
import struct
from typing import Any

from ..reference import logit
from . import mistakes
from .cases import OPERATIONS, Case, Result, agrees
from .early import loss, stopped_early
from .mistakes import ADVICE, Variant

EXTREME = 36.0  # past this logit, p rounds to 1
NEAR = 0.05  # an unfinished fit can still be recognised from this relative distance
SINGLE = {"fit": 5e-3, "predict": 0.0}  # what float32 costs; 1e-4 for the other operations
OVERFLOW_WORDS = re.compile(r"overflow|range error|domain error|positive input", re.IGNORECASE)


def diagnose(results: list[Result]) -> tuple[list[str], list[str]]:
    """The names of the mistakes found, and the operations whose failures match none."""
    names: set[str] = set()
    unexplained = []
    single = is_single_precision(results)
    right = set()
    for op in OPERATIONS:
        tested = [r for r in results if r.case.op == op and r.status != "untested"]
        if not any(r.failed for r in tested):
            right |= {op} if tested else set()
            continue
        # The ordinary cases identify the mistake. The hard ones mostly repeat it, with more noise.
        ordinary = sorted((r for r in tested if r.case.profiles != ["hard"]), key=size_of)
        if not any(r.failed for r in ordinary):
            found = explain_hard(tested) if ordinary else None
        elif op == "fit":
            found = explain_fits(ordinary, single)
        else:
            found = explain_values(op, ordinary, single)
        if found and "gradient-missing-penalty" in found and "gradient" in right:
            found = None
        if found is None:
            unexplained.append(op)
        else:
            names.update(found, ["single-precision"] * single)
    return [name for name in ADVICE if name in names], unexplained


def size_of(result: Result) -> int:
    return result.case.size


def explain_values(op: str, results: list[Result], single: bool) -> tuple[str, ...] | None:
    for variant in mistakes.variants(op):
        if all(matches(variant, result, single) for result in results):
            return variant.names
    return None


def matches(variant: Variant, result: Result, single: bool) -> bool:
    case, got = result.case, result.got
    request = case.request
    reach = max(map(abs, logit(request["w"], request["b"], request["X"]))) * variant.gain
    broke = result.status in ("error", "crash") or not all(map(math.isfinite, got or []))
    if variant.tails == "overflow" and reach > EXTREME and broke:
        return True
    if got is None or broke:
        return False
    rel = SINGLE.get(case.op, 1e-4) if single else 0.0
    if variant.tails == "clipped":
        return is_clipped(variant, case, got, rel, reach)
    answers = [mistakes.evaluate(variant, request)]
    if single:  # inputs are rounded too, and probabilities underflow early
        answers.append(mistakes.evaluate(variant, {k: rounded(v) for k, v in request.items()}))
        case = case._replace(tolerance={"rel": 0.0, "abs": 1e-37})
    if case.op == "predict":
        answers = [[None if e is None else a for a, e in zip(v, case.expected)] for v in answers]  # type: ignore[misc]
    if case.op == "gradient":  # a slip in the logit may or may not reach the chain rule
        answers += [other_chain_rule(variant, case, answers[0])]
    return any(agrees(case, got, answer, rel) for answer in answers)


def other_chain_rule(variant: Variant, case: Case, answer: list[float]) -> list[float]:
    if variant.gain == 1:
        return answer
    from_loss = mistakes.evaluate(variant._replace(strength="none"), case.request)
    return [total + part for total, part in zip(answer, from_loss)]


def is_clipped(variant: Variant, case: Case, got: list[float], rel: float, reach: float) -> bool:
    exact = mistakes.evaluate(variant, case.request)
    if case.op == "probability":
        low, high = min(got), max(got)

        def at_a_limit(p: float, true: float) -> bool:
            raised, lowered = p == low and true < p < 0.011, p == high and true > p > 0.989
            return raised or lowered or (p == 0 and true < 1e-9)

        return all(agrees(case, [p], [t], rel) or at_a_limit(p, t) for p, t in zip(got, exact))
    if reach <= EXTREME:
        return agrees(case, got, exact, max(rel, 1e-5))  # log(p + ε) moves every term a little
    if case.op == "gradient":
        return agrees(case, got, exact, 0.011)
    least, most = (mistakes.evaluate(variant, case.request, floor)[0] for floor in (0.011, 1e-320))
    return least <= got[0] <= most


def explain_fits(results: list[Result], single: bool) -> tuple[str, ...] | None:
    overflowed = [r for r in results if r.got is None and OVERFLOW_WORDS.search(r.detail)]
    fits = [(r.case, r.got) for r in results if r.got and all(map(math.isfinite, r.got))]
    if len(fits) + len(overflowed) < len(results):
        return None
    extra = ("overflow",) * bool(overflowed)
    rel = SINGLE["fit"] if single else 0.0

    @functools.cache
    def aim(variant: Variant, i: int) -> list[float] | None:
        request = fits[i][0].request
        return mistakes.optimum(variant, request["X"], request["y"], request["lam"])

    def aims(variant: Variant, within: float) -> Any:
        """The variant's optima, unless one of them is far from what was got."""
        found = []
        for i, (case, got) in enumerate(fits):
            swapped = mistakes.is_swapped(variant, case.request["y"])
            theta = aim(variant._replace(names=(), swap=""), i)
            theta = theta and [-t if swapped else t for t in theta]
            if theta is None or not math.dist(got, theta) <= within * math.hypot(*theta):
                return None
            found.append((case, got, theta))
        return found

    nearest: tuple[float, Variant, Any] = (math.inf, Variant(), aims(Variant(), math.inf))
    for variant in mistakes.variants("fit"):
        if variant.l1:
            asked = [(got, case.request) for case, got in fits]
            if all(mistakes.is_l1_optimum(variant, t, r["X"], r["y"], r["lam"]) for t, r in asked):
                return variant.names + extra
        elif (near := aims(variant, NEAR)) is not None:
            slack = 3 if variant.names else 1
            if all(agrees(c, a, b, max(rel, slack * c.tolerance["rel"])) for c, a, b in near):
                return variant.names + extra
            distance = sum(math.dist(a, b) / math.hypot(*b) for _, a, b in near)
            if distance < nearest[0] / 2:  # a further mistake has to earn its place
                nearest = distance, variant, near
    _, variant, near = nearest
    if near and stopped_early(near, aimed_right=not variant.names):
        return (*variant.names, "stopped-early", *extra)
    return None


def explain_hard(results: list[Result]) -> tuple[str, ...] | None:
    """The ordinary fits prove the objective right. A hard one that went downhill fell short."""
    wrong = [(r.case, r.got) for r in results if r.failed and r.case.op == "fit" and r.got]
    sane = [(case, got) for case, got in wrong if all(abs(t) < 1e100 for t in got)]
    short = any(loss(case, got) <= loss(case, [0.0] * len(got)) for case, got in sane)
    return ("stopped-early",) if short else None


def is_single_precision(results: list[Result]) -> bool:
    """True if float32 lost an input's last digit, or if every number returned is a float32."""
    if any("float32" in result.case.profiles for result in results):
        return False
    for result in results:
        if result.case.id == "probability/precision" and result.got:
            request = {key: rounded(value) for key, value in result.case.request.items()}
            if agrees(result.case, result.got, mistakes.evaluate(Variant(), request), 1e-4):
                return True
    values = [v for r in results for v in r.got or [] if math.isfinite(v) and v != round(v, 7)]
    return (
        len(values) >= 3
        and all(v in spellings(rounded(v)) for v in values)
        and any(
            v != float(f"{v:.7g}")
            for v in values  # seven digits could be any rounded output
        )
    )


def spellings(value: float) -> list[float]:
    """A float32 as programs print it: exactly, in nine digits, or in the fewest that restore it."""
    printed = [float(f"{value:.{digits}g}") for digits in range(1, 10)]
    return [value, printed[-1], *[v for v in printed if rounded(v) == value][:1]]


def rounded(value: Any) -> Any:
    if isinstance(value, list):
        return [rounded(item) for item in value]
    if isinstance(value, float) and abs(value) < 3e38:
        return struct.unpack("f", struct.pack("f", value))[0]
    return value
