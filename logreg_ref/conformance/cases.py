"""The test vectors, and how a reply is compared with one."""

from __future__ import annotations

import json
import math
from importlib import resources
from typing import Any, NamedTuple

from ..reference.linalg import dot

PROFILES = ("core", "hard", "float32")
OPERATIONS = ("probability", "predict", "objective", "gradient", "fit")

Message = dict[str, Any]


class Fault(Exception):
    """A request got no usable reply. `kind` is error, crash, timeout or garbled."""

    def __init__(self, kind: str, detail: str) -> None:
        super().__init__(detail)
        self.kind = kind


class Case(NamedTuple):
    id: str
    profiles: list[str]
    catches: str
    request: Message
    expect: Message
    tolerance: dict[str, float]

    @property
    def op(self) -> str:
        return str(self.request["op"])

    @property
    def expected(self) -> list[Any]:
        """The answer as one list of numbers. None stands for either class."""
        return flatten(self.expect)

    @property
    def size(self) -> int:
        return len(self.request["X"]) * len(self.request["X"][0])


class Result(NamedTuple):
    """`status` is passed, untested, wrong or a kind of fault. `got` is flat, as `expected` is."""

    case: Case
    status: str
    got: list[float] | None = None
    detail: str = ""

    @property
    def failed(self) -> bool:
        return self.status not in ("passed", "untested")


def load_cases() -> tuple[int, list[Case]]:
    vectors = json.loads((resources.files(__package__) / "vectors.json").read_bytes())
    return vectors["version"], [Case(**case) for case in vectors["cases"]]


def flatten(answer: Message) -> list[Any]:
    if "value" not in answer:
        return [*answer["w"], answer["b"]]
    return answer["value"] if isinstance(answer["value"], list) else [answer["value"]]


def judge(case: Case, reply: Any) -> Result:
    if not isinstance(reply, dict):
        raise Fault("garbled", f"the reply is not a JSON object: {reply!r:.80}")
    if reply.get("unsupported") is True:
        return Result(case, "untested")
    if reply.get("error") is not None:
        return Result(case, "error", detail=f"{reply['error']!s:.300}")
    for key, wanted in case.expect.items():
        if key not in reply or shape(reply[key]) != shape(wanted):
            raise Fault("garbled", f'the reply needs "{key}", {shape(wanted)}: {reply!r:.80}')
    got = [number(value) for value in flatten({key: reply[key] for key in case.expect})]
    return Result(case, "passed" if agrees(case, got, case.expected) else "wrong", got)


def shape(value: Any) -> str:
    return f"a list of {len(value)}" if isinstance(value, list) else "a number"


def number(value: Any) -> float:
    """The protocol lets null or a string stand for a number that is not finite."""
    try:
        if value is None:
            return math.nan
        if not isinstance(value, str) or not math.isfinite(float(value)):
            return float(value)
    except ValueError:  # each language has its own spelling
        return math.nan
    except (TypeError, OverflowError):
        pass
    raise Fault("garbled", f"the reply has {value!r:.40} in place of a number")


def gaps(case: Case, got: list[float], wanted: list[Any]) -> list[tuple[float, float]]:
    """Each distance that is judged, and the size that it is judged against."""
    if case.op in ("fit", "gradient"):
        return [(math.dist(got, wanted), math.hypot(*wanted))]
    return [(abs(a - b), abs(b)) for a, b in zip(got, wanted) if b is not None]


def agrees(case: Case, got: list[float], wanted: list[Any], rel: float = 0.0) -> bool:
    """Whether `got` is within the case's tolerance of `wanted`, or within `rel` if that is more."""
    if case.op == "predict" and not set(got) <= {0, 1}:
        return False
    rel, slack = max(rel, case.tolerance["rel"]), case.tolerance["abs"]
    if not all(gap <= rel * size + slack for gap, size in gaps(case, got, wanted)):
        return False
    return "logit" not in case.tolerance or logit_error(case, got) <= case.tolerance["logit"]


def logit_error(case: Case, got: list[float]) -> float:
    logits = [(dot([*x, 1.0], got), dot([*x, 1.0], case.expected)) for x in case.request["X"]]
    return max(abs(z - exact) / (1 + abs(exact)) for z, exact in logits)


def correct_digits(case: Case, got: list[float]) -> float:
    if not all(map(math.isfinite, got)):
        return 0.0
    errors = [gap / (size or 1e-300) for gap, size in gaps(case, got, case.expected)]
    errors += [logit_error(case, got)] if "logit" in case.tolerance else []
    return round(abs(math.log10(min(max(*errors, 1e-16), 1.0))), 1)
