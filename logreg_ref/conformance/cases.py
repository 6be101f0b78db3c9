"""Requests, the cases that hold them, and their results."""

from __future__ import annotations

import json
from collections.abc import Sequence
from importlib import resources
from typing import Any, Literal, NamedTuple, Optional

PROFILES = ("core", "hard", "float32")
OPERATIONS = ("probability", "predict", "objective", "gradient", "fit")

Message = dict[str, Any]  # JSON, as the protocol carries it
Answer = Sequence[Optional[float]]  # a value for each row, or w and then b. None is either class.
# The first two are not failures. The last five are ways of giving no numbers to judge.
Status = Literal[
    "passed", "untested", "wrong", "unsupported", "error", "crash", "timeout", "garbled"
]


class Fault(Exception):
    """A request got no usable reply."""

    def __init__(self, status: Status, detail: str) -> None:
        super().__init__(detail)
        self.status = status


class Request(NamedTuple):
    op: str
    X: list[list[float]]
    w: Sequence[float] = ()
    b: float = 0.0
    y: Sequence[int] = ()
    lam: float = 0.0
    sample_weight: Sequence[float] | None = None

    def message(self) -> Message:
        """With only the keys that its operation has."""
        keys = ["op", *(["w", "b"] if self.op != "fit" else []), "X"]
        keys += ["y", "lam"] if self.y else []
        keys += ["sample_weight"] if self.sample_weight is not None else []
        return {key: getattr(self, key) for key in keys}


class Tolerance(NamedTuple):
    rel: float
    abs: float
    logit: float | None = None


class Case(NamedTuple):
    """An `ordinary` case is small and well scaled, so its reply is evidence for a diagnosis."""

    id: str
    catches: str
    request: Request
    expected: Answer
    tolerance: Tolerance
    ordinary: bool

    @property
    def op(self) -> str:
        return self.request.op

    @property
    def size(self) -> int:
        return len(self.request.X) * len(self.request.X[0])

    @property
    def is_hard(self) -> bool:
        """Whether it is a badly scaled fit."""
        return self.tolerance.logit is not None


class Result(NamedTuple):
    """`got` is flat, as an `Answer` is."""

    case: Case
    status: Status
    got: list[float] | None = None
    detail: str = ""

    @property
    def failed(self) -> bool:
        return self.status not in ("passed", "untested")


class Vectors(NamedTuple):
    version: int
    cases: list[Case]
    all_ids: set[str]  # of every profile


def load_vectors(profile: str) -> Vectors:
    file = json.loads((resources.files(__package__) / "vectors.json").read_bytes())
    cases = [
        Case(
            entry["id"],
            entry["catches"],
            Request(**entry["request"]),
            flatten(entry["expect"]),
            Tolerance(**entry["tolerance"]),
            ordinary=entry["profiles"] != ["hard"],
        )
        for entry in file["cases"]
        if profile in entry["profiles"]
    ]
    return Vectors(file["version"], cases, {entry["id"] for entry in file["cases"]})


def flatten(answer: Message) -> list[Any]:
    if "value" not in answer:
        return [*answer["w"], answer["b"]]
    return answer["value"] if isinstance(answer["value"], list) else [answer["value"]]
