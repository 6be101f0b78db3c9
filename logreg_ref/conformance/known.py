"""Known failures. Each is pinned to its cause, so that a case cannot start failing in a new way."""

from __future__ import annotations

import os
import re
from fnmatch import fnmatchcase
from typing import NamedTuple

from ..data.names import shown, suggest
from ..reference import InputError
from .cases import Result
from .mistakes import ADVICE

STATUSES = ("wrong", "unsupported", "error", "crash", "timeout", "garbled")
UNEXPLAINED = "unexplained"


class Entry(NamedTuple):
    """`pattern` is a case's id, in which * stands for anything."""

    pattern: str
    causes: frozenset[str]

    def names(self, case_id: str) -> bool:
        return fnmatchcase(case_id, self.pattern)

    def covers(self, result: Result, cause: tuple[str, ...]) -> bool:
        """`cause` is the result's own, as `cause_of` gives it."""
        is_same = set(cause) <= self.causes or result.status in self.causes
        return result.failed and self.names(result.case.id) and is_same


def cause_of(result: Result, names: tuple[str, ...]) -> tuple[str, ...]:
    """Why a case failed: the `names` that explain it, or else how it failed."""
    return names or (UNEXPLAINED if result.status == "wrong" else result.status,)


def read_entries(path: str | os.PathLike[str]) -> list[Entry]:
    """One on each line: an id and then its causes. With none, it is `wrong`. # begins a comment."""
    entries = []
    allowed = [*ADVICE, *STATUSES, UNEXPLAINED]
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        for number, line in enumerate(file, 1):
            words = re.findall(r"[^\s,:]+", line.partition("#")[0])
            for cause in (word for word in words[1:] if word not in allowed):
                hint = suggest(cause, allowed)
                raise InputError(f"{path}, line {number}: {shown(cause)} is not a cause. {hint}")
            if words:
                entries.append(Entry(words[0], frozenset(words[1:] or ["wrong"])))
    return entries
