"""Read a reply, and compare it with what its case expects."""

from __future__ import annotations

import math
from collections.abc import Sequence

from ..data.names import shown
from ..reference.linalg import dot
from .cases import Answer, Case, Fault, Request, Result, flatten

MOST_DIGITS = 16


def read_reply(case: Case, reply: object) -> Result:
    if not isinstance(reply, dict):
        raise Fault("garbled", f"the reply is not a JSON object: {shown(reply)}")
    if reply.get("unsupported") is True:
        return Result(case, "untested")
    if reply.get("error") is not None:
        return Result(case, "error", detail=f"{reply['error']!s:.300}")
    shapes = reply_shapes(case.request)
    for key, length in shapes.items():
        found = len(reply[key]) if isinstance(reply.get(key), list) else None
        if key not in reply or found != length:
            wanted = "a number" if length is None else f"a list of {length}"
            raise Fault("garbled", f'the reply needs "{key}", {wanted}: {shown(reply)}')
    return judge(case, [number(value) for value in flatten({key: reply[key] for key in shapes})])


def reply_shapes(request: Request) -> dict[str, int | None]:
    """Each key of a reply, with the length of its list; None for a single number."""
    if request.op in ("fit", "gradient"):
        return {"w": len(request.X[0]), "b": None}
    return {"value": None if request.op == "objective" else len(request.X)}


def number(value: object) -> float:
    """The protocol lets null or a string stand for a number that is not finite."""
    try:
        if value is None:
            return math.nan
        if isinstance(value, (int, float)):
            return float(value)
        if isinstance(value, str) and not math.isfinite(float(value)):
            return float(value)
    except ValueError:  # each language has its own spelling
        return math.nan
    except OverflowError:
        pass
    raise Fault("garbled", f"the reply has {shown(value)} in place of a number")


def judge(case: Case, got: list[float]) -> Result:
    return Result(case, "passed" if agrees(case, got, case.expected) else "wrong", got)


def definite(answer: Answer) -> list[float]:
    """An answer to anything but `predict`, which therefore has no None."""
    return [value for value in answer if value is not None]


def gaps(case: Case, got: Sequence[float], wanted: Answer) -> list[tuple[float, float]]:
    """Each distance that is judged, and the size that it is judged against."""
    if case.op in ("fit", "gradient"):
        return [(math.dist(got, definite(wanted)), math.hypot(*definite(wanted)))]
    return [(abs(a - b), abs(b)) for a, b in zip(got, wanted) if b is not None]


def agrees(case: Case, got: Sequence[float], wanted: Answer, rel: float = 0.0) -> bool:
    """Whether `got` is within the case's tolerance of `wanted`, or within `rel` if that is more."""
    if case.op == "predict" and not set(got) <= {0, 1}:
        return False
    tolerance = case.tolerance
    share = max(rel, tolerance.rel)
    if not all(gap <= share * size + tolerance.abs for gap, size in gaps(case, got, wanted)):
        return False
    return tolerance.logit is None or logit_error(case, got, wanted) <= max(rel, tolerance.logit)


def logit_error(case: Case, got: Sequence[float], wanted: Answer) -> float:
    rows = ([*x, 1.0] for x in case.request.X)
    logits = [(dot(a, list(got)), dot(a, definite(wanted))) for a in rows]
    return max(abs(z - exact) / (1 + abs(exact)) for z, exact in logits)


def relative_error(case: Case, got: Sequence[float], wanted: Answer) -> float:
    """The largest that is judged."""
    if not all(map(math.isfinite, got)):
        return math.inf
    errors = [gap / (size or 1e-300) for gap, size in gaps(case, got, wanted)]
    if case.is_hard:
        errors.append(logit_error(case, got, wanted))
    return max(errors, default=0.0)


def correct_digits(case: Case, got: Sequence[float]) -> float:
    error = relative_error(case, got, case.expected)
    return round(abs(math.log10(max(error, 10.0**-MOST_DIGITS))), 1) if error < 1 else 0.0
