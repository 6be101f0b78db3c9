"""The outcome of a check, as text, JSON and JUnit XML."""

from __future__ import annotations

import json
import math
import textwrap
from collections import Counter
from typing import Any, NamedTuple
from xml.etree import ElementTree

from ..data.names import printable
from .cases import OPERATIONS, Result, correct_digits
from .mistakes import ADVICE


class Verdict(NamedTuple):
    """True if the candidate conforms. `unexplained` lists operations that fit no named mistake."""

    profile: str
    version: int
    results: list[Result]
    known: set[str]
    diagnoses: list[str]
    unexplained: list[str]

    @property
    def failures(self) -> list[Result]:
        """The failures that are not listed as known, the smallest case first."""
        new = [r for r in self.results if r.failed and r.case.id not in self.known]
        return sorted(new, key=lambda result: result.case.size)

    @property
    def stale(self) -> list[str]:
        """Entries of the known-failures file that did not fail."""
        return sorted(self.known - {r.case.id for r in self.results if r.failed})

    @property
    def counts(self) -> Counter[str]:
        return Counter(map(self.outcome, self.results))

    @property
    def conforms(self) -> bool:
        return self.counts["passed"] > 0 and not self.failures and not self.stale

    def __bool__(self) -> bool:
        return self.conforms

    def __repr__(self) -> str:
        return self.text()

    def outcome(self, result: Result) -> str:
        if not result.failed:
            return result.status
        return "known" if result.case.id in self.known else "failed"

    def text(self) -> str:
        counts = self.counts
        verdict = "CONFORMS" if self.conforms else "DOES NOT CONFORM"
        if counts["untested"] == len(self.results):
            verdict += ", as nothing was tested"
        lines = [f"{verdict} (profile {self.profile}, vectors version {self.version})", ""]
        for op in OPERATIONS:
            tally = Counter(self.outcome(r) for r in self.results if r.case.op == op)
            words = {"known": "failed as known"}
            lines.append(
                f"  {op:12} " + ", ".join(f"{n} {words.get(k, k)}" for k, n in tally.items())
            )
        if self.failures:
            first = self.failures[0]
            lines += ["", "Failures:"]
            lines += [f"  {r.case.id}: {summary(r)}" for r in self.results if r in self.failures]
            lines += ["", f"Smallest failing case: {first.case.id}", *details(first)]
        if self.stale:
            lines += ["", "Listed as known failures, but did not fail; remove them:"]
            lines += [f"  {printable(name)}" for name in self.stale]
        if self.diagnoses or self.unexplained:
            lines += ["", "Diagnosis:"]
        causes = [f"{name}: {ADVICE[name]}" for name in self.diagnoses]
        if self.unexplained:
            causes.append(f"unexplained: {', '.join(self.unexplained)} matches no named mistake.")
        lines += [
            textwrap.fill(c, 98, initial_indent="  ", subsequent_indent="    ") for c in causes
        ]
        return "\n".join(lines)

    def json(self) -> str:
        cases: list[dict[str, Any]] = [
            {
                "id": r.case.id,
                "outcome": self.outcome(r),
                "status": r.status,
                "detail": r.detail,
                "expected": r.case.expected,
                "got": r.got and [v if math.isfinite(v) else str(v) for v in r.got],
                "digits": r.got and correct_digits(r.case, r.got),
            }
            for r in self.results
        ]
        report = {
            "conforms": self.conforms,
            "diagnoses": self.diagnoses,
            "unexplained": self.unexplained,
            "profile": self.profile,
            "version": self.version,
            **{key: self.counts[key] for key in ("passed", "failed", "known", "untested")},
            "stale": self.stale,
            "cases": cases,
        }
        return json.dumps(report, indent=1)

    def junit(self) -> str:
        suite = ElementTree.Element("testsuite", name=f"logreg_ref.{self.profile}")

        def add(name: str, tag: str = "", message: str = "", body: str = "") -> None:
            test = ElementTree.SubElement(suite, "testcase", classname=self.profile, name=name)
            if tag:
                ElementTree.SubElement(test, tag, message=message).text = body

        causes = [f"{name}: {ADVICE[name]}" for name in self.diagnoses]
        for r in self.results:
            outcome = self.outcome(r)
            if outcome == "failed":
                add(r.case.id, "failure", summary(r), "\n".join([*details(r), *causes]))
            else:
                add(r.case.id, "" if outcome == "passed" else "skipped", outcome)
        for name in self.stale:
            add(f"known failure {printable(name)}", "failure", "listed, but did not fail")
        if not self.counts["passed"] and not self.failures:
            add("something passed", "failure", "no case passed")
        suite.set("tests", str(len(suite)))
        suite.set("failures", str(len(suite.findall("*/failure"))))
        suite.set("skipped", str(len(suite.findall("*/skipped"))))
        ElementTree.indent(suite)
        return ElementTree.tostring(suite, encoding="unicode")


def summary(result: Result) -> str:
    if result.got is None:
        return f"{result.status}: {printable(result.detail)}"
    return f"{correct_digits(result.case, result.got):g} correct digits"


def details(result: Result) -> list[str]:
    case = result.case
    order = "  (w, then b)" if case.op in ("fit", "gradient") else ""
    return [
        f"  catches   {case.catches}",
        f"  request   {json.dumps(case.request)}",
        f"  expected  {case.expected}{order}",
        f"  got       {result.got}, {summary(result)}" if result.got else f"  {summary(result)}",
    ]
