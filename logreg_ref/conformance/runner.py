"""Put every case of a profile to a candidate."""

from __future__ import annotations

import os
import shlex
from typing import Any

from ..reference import InputError
from .cases import PROFILES, Case, Fault, Result, judge, load_cases
from .diagnosis import diagnose
from .objects import InProcess
from .process import Process
from .verdict import Verdict


def check(
    candidate: Any,
    profile: str = "core",
    *,
    known_failures: str | os.PathLike[str] | None = None,
    timeout: float = 10.0,
) -> Verdict:
    """The verdict on a command (a list of words, or one string), a module, object or estimator."""
    if profile not in PROFILES:
        raise InputError(f"profile is {profile!r}, but must be core, hard or float32")
    if not 0 < timeout <= 86_400:
        raise InputError(f"timeout is {timeout}, but must be above 0 and at most 86400 seconds")
    version, cases = load_cases()
    known = set() if known_failures is None else read_ids(known_failures)
    known -= {case.id for case in cases if profile not in case.profiles}
    if isinstance(candidate, str):
        candidate = shlex.split(candidate)
    channel = Process(candidate) if isinstance(candidate, (list, tuple)) else InProcess(candidate)
    try:
        results = run(channel, [case for case in cases if profile in case.profiles], timeout)
    finally:
        channel.close(patience=0.5)
    return Verdict(profile, version, results, known, *diagnose(results))


def assert_conforms(candidate: Any, profile: str = "core", **options: Any) -> None:
    """For a test suite: fail with the whole report unless `candidate` conforms."""
    __tracebackhide__ = True
    verdict = check(candidate, profile, **options)
    if not verdict.conforms:
        raise AssertionError(verdict.text())


def run(channel: Process | InProcess, cases: list[Case], timeout: float) -> list[Result]:
    results: list[Result] = []
    for case in cases:
        if kind := hopeless(results, case.op):
            results.append(Result(case, kind, detail=f"not asked, after a repeated {kind}"))
            continue
        try:
            results.append(judge(case, channel.ask(case.request, timeout)))
        except Fault as fault:
            results.append(Result(case, fault.kind, detail=str(fault)))
            channel.close()  # a late or stray line must not pass for the next reply
    return results


def hopeless(results: list[Result], op: str) -> str | None:
    """The fault that makes it not worth waiting for, or starting, the candidate again."""
    own = [result.status for result in results if result.case.op == op]
    if own.count("timeout") >= 2 or [r.status for r in results[:2]] == ["timeout"] * 2:
        return "timeout"
    return "crash" if own[:2] == ["crash"] * 2 else None


def read_ids(path: str | os.PathLike[str]) -> set[str]:
    """Case ids, one a line. A # begins a comment."""
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        return {line.partition("#")[0].strip() for line in file} - {""}
