"""The protocol through two files, for a program that cannot be kept running."""

from __future__ import annotations

import json
import os

from ..data.names import shown
from ..files import replacing
from ..reference import InputError
from .cases import Case, Fault, Result
from .judging import read_reply
from .process import parse_line

SAME_OPTIONS = "Give --replies the same options as --write-cases had"


def write_cases(path: str | os.PathLike[str], cases: list[Case]) -> None:
    with replacing(path) as file:
        for case in cases:
            file.write(json.dumps({"id": case.id, **case.request.message()}) + "\n")


def read_replies(path: str | os.PathLike[str], cases: list[Case]) -> list[Result]:
    """A line for each case, in order. If a reply repeats its request's id, that is checked."""
    results: list[Result] = []
    with open(path, encoding="utf-8-sig") as file:
        for line in filter(str.strip, file):
            if len(results) == len(cases):
                raise InputError(
                    f"{path} has more replies than the {len(cases)} cases. {SAME_OPTIONS}"
                )
            results.append(read_line(line, cases[len(results)], os.fspath(path)))
    ended = f"{path} ends after {len(results)} replies"
    return results + [Result(case, "crash", detail=ended) for case in cases[len(results) :]]


def read_line(line: str, case: Case, path: str) -> Result:
    try:
        reply = parse_line(line)
        if isinstance(reply, dict) and reply.get("id", case.id) != case.id:
            found = shown(reply["id"])
            raise InputError(f"{path} has a reply to {found} in place of {case.id}. {SAME_OPTIONS}")
        return read_reply(case, reply)
    except Fault as fault:
        return Result(case, fault.status, detail=str(fault))
