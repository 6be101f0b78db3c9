"""Text columns: which levels they have, and the indicator columns that stand for them."""

from __future__ import annotations

import re
import unicodedata
from array import array
from collections import Counter
from collections.abc import Sequence
from typing import Any, Callable

from .columns import Column, folded, suggest
from .reference import InputError

MAX_LEVELS = 100_000
NUMBER = r"[-+]?(\d[\d.,]*|[.,]\d+)([eE][-+]?\d+)?"
MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DATE = rf"(?i)\d{{1,4}}([-/.])\d\d?\1\d|\d{{4}}[-/]\d\d$|\d\d?:\d\d|(\d\d?\W+)?{MONTH}\W+\d"
QUANTITY = rf"([^\w\s<>]|[A-Z]{{3}} )*\s*{NUMBER}(\s*[^\w\s+]+|\s+[^\W\d]+)?"  # $5, 12%, 3 kg


def spelling_key(text: str) -> str:
    """Equal for spellings of one level, as Yes and YES or 2 and 2.0; not for codes as Aa and aa."""
    if whole := re.fullmatch(r"\+?(-?\d+)([.,]00?)?", text):
        return whole[1]
    key = folded(text)
    return key if len(key) > 2 or key == "no" else unicodedata.normalize("NFC", text)


class TextCells:
    """One column's cells, each stored as the number of its spelling. `where` names a row."""

    def __init__(self, name: str, where: Callable[[int], str]) -> None:
        self.name, self.where = name, where
        self.spellings: dict[str, int] = {}
        self.codes = array("i")

    def extend(self, cells: Sequence[str]) -> None:
        for cell in dict.fromkeys(cells):
            self.spellings.setdefault(cell, len(self.spellings))
        if len(self.spellings) > MAX_LEVELS:
            raise InputError(
                f"column {self.name!r} has over {MAX_LEVELS} different values, which is the limit "
                "for a text column. If they are identifiers, drop it"
            )
        self.codes.extend(map(self.spellings.__getitem__, cells))

    def fault(self, text: str, complaint: str) -> InputError:
        place = self.where(self.codes.index(self.spellings[text]))
        return InputError(f"{place}, column {self.name!r}: {text!r:.60} {complaint}")

    def levels(self, key: Callable[[str], Any] = spelling_key) -> list[str]:
        """Each level in its commonest spelling, in order of appearance."""
        groups: dict[Any, list[str]] = {}
        for text in self.spellings:
            groups.setdefault(key(text), []).append(text)
        counts = Counter(self.codes if len(groups) < len(self.spellings) else ())
        return [max(g, key=lambda t: (counts[self.spellings[t]], t)) for g in groups.values()]

    def column(self, forced: bool, baseline: bool, advice: str) -> Column:
        """The column that these cells make. Unless `forced`, refuse what is not categories."""
        levels = self.levels()
        if not forced:
            self.check(levels, advice)
        levels.sort(key=lambda text: (text.casefold(), text))
        if baseline:
            return Column(self.name, tuple(levels[1:]), levels[0])
        return Column(self.name, tuple(levels))

    def check(self, levels: list[str], advice: str) -> None:
        numbers = {text for text in levels if re.fullmatch(NUMBER, text)}
        for word in [text for text in levels if text not in numbers][:1] if numbers else []:
            raise self.fault(word, f"is not a number, but other cells are. Correct it, or {advice}")
        for pattern, match, kind in [(DATE, re.match, "date"), (QUANTITY, re.fullmatch, "number")]:
            alike = [text for text in levels if match(pattern, text)]
            if 2 * len(alike) > len(levels):
                fix = "Turn the column into plain numbers"
                raise self.fault(alike[0], f"looks like a {kind}, but is text. {fix}, or {advice}")
        N, count = len(self.codes), len(levels)
        if (count >= 5 and count > 0.9 * N) or (count > 20 and count > N / 2):
            complaint = f"looks like an identifier: {count} different values in {N} rows"
            raise self.fault(levels[0], f"{complaint}. Either {advice}")
        seen: dict[str, str] = {}
        for text in levels:
            if (other := seen.setdefault(folded(text), text)) != text:
                raise self.fault(
                    text, f"differs from {other!r} only in case. Correct it, or {advice}"
                )

    def lookup(self, known: dict[str, Any]) -> list[Any]:
        """For each spelling, what `known` holds for its level."""
        loose: dict[str, Any] = {}
        if not self.spellings.keys() <= known.keys():
            loose = {spelling_key(level): value for level, value in known.items()}
        found = []
        for text in self.spellings:
            if text not in known and spelling_key(text) not in loose:
                hint = suggest(text, list(known))
                raise self.fault(text, f"is not a level that the model was fitted on. {hint}")
            found.append(known[text] if text in known else loose[spelling_key(text)])
        return found

    def positions(self, column: Column) -> list[int]:
        """For each spelling, which of the column's indicators it sets; -1 for the baseline."""
        known = {level: k for k, level in enumerate(column.levels or ())}
        return self.lookup(known if column.baseline is None else {**known, column.baseline: -1})


def design_lists(
    columns: list[Column], numbers: Sequence[float], texts: list[TextCells], N: int
) -> list[list[float]]:
    """Rows of features, from the numeric cells row by row and the text cells column by column."""
    K = len(columns) - len(texts)
    if not texts:
        return [list(numbers[i * K : (i + 1) * K]) for i in range(N)]
    rows: list[list[float]] = [[] for _ in range(N)]
    remaining, j = iter(texts), 0
    for column in columns:
        if column.levels is None:
            for row, value in zip(rows, numbers[j::K]):
                row.append(value)
            j += 1
            continue
        cells, zeros = next(remaining), [0.0] * len(column.levels)
        positions = cells.positions(column)
        for row, code in zip(rows, cells.codes):
            row += zeros
            if positions[code] >= 0:
                row[positions[code] - len(zeros)] = 1.0
    return rows


def design_array(columns: list[Column], numbers: Any, texts: list[TextCells], N: int) -> Any:
    """The same as an array, which is sparse if most of it is indicators that are zero."""
    import numpy as np
    from scipy import sparse

    numbers = np.asarray(numbers).reshape(N, len(columns) - len(texts))
    if not texts:
        return numbers
    values, places = np.empty((N, len(columns))), np.empty((N, len(columns)), np.int32)
    numeric, remaining, width = iter(numbers.T), iter(texts), 0
    for j, column in enumerate(columns):
        if column.levels is None:
            values[:, j], places[:, j] = next(numeric), width
        else:
            cells = next(remaining)
            positions = np.array(cells.positions(column), int)[np.asarray(cells.codes)]
            values[:, j], places[:, j] = (
                positions >= 0,
                np.where(positions < 0, 0, width + positions),
            )
        width += len(column.features)
    starts = np.arange(N + 1) * len(columns)
    X = sparse.csr_array((values.ravel(), places.ravel(), starts), shape=(N, max(width, 1)))
    X.eliminate_zeros()
    return X if width > 4 * len(columns) + 40 else X.toarray()[:, :width]
