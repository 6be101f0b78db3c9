"""The outcome of a check."""

from __future__ import annotations

from collections import Counter
from typing import Literal

from . import reports
from .cases import OPERATIONS, Result
from .diagnosis import Diagnosis
from .known import Entry, cause_of
from .suite import Suite

Outcome = Literal["passed", "untested", "known", "failed"]


class Verdict:
    """True if the candidate conforms."""

    def __init__(
        self, suite: Suite, results: list[Result], diagnosis: Diagnosis, known: list[Entry]
    ) -> None:
        self.settings = suite.settings
        self.profile = suite.settings.profile
        self.version = suite.version
        self.left_out = suite.left_out
        self.results = results
        self.diagnoses = diagnosis.names
        self.explanations = diagnosis.causes
        self.known = known

    def cause(self, result: Result) -> tuple[str, ...]:
        return cause_of(result, self.explanations[result.case.id]) if result.failed else ()

    def outcome(self, result: Result) -> Outcome:
        if not result.failed:
            return "passed" if result.status == "passed" else "untested"
        is_known = any(entry.covers(result, self.cause(result)) for entry in self.known)
        return "known" if is_known else "failed"

    @property
    def failures(self) -> list[Result]:
        """The failures that are not listed as known, the smallest case first."""
        new = [result for result in self.results if self.outcome(result) == "failed"]
        return sorted(new, key=lambda result: result.case.size)

    @property
    def unexplained_cases(self) -> list[str]:
        """The ids of the failed cases that no name explains."""
        return [name for name, names in self.explanations.items() if not names]

    @property
    def unexplained(self) -> list[str]:
        """The operations of those cases."""
        ids = set(self.unexplained_cases)
        ops = {result.case.op for result in self.results if result.case.id in ids}
        return [op for op in OPERATIONS if op in ops]

    @property
    def stale(self) -> list[str]:
        """Entries of the known-failures file that name no case that failed."""
        failed = [result.case.id for result in self.results if result.failed]
        return sorted({e.pattern for e in self.known if not any(map(e.names, failed))})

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

    def text(self) -> str:
        return reports.as_text(self)

    def json(self) -> str:
        return reports.as_json(self)

    def junit(self) -> str:
        return reports.as_junit(self)
