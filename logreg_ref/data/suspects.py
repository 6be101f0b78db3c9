"""Columns that would fit without complaint, and give a model that nobody meant."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from .columns import spelling_key
from .names import folded
from .numbers import NUMBER
from .table import Cell

MAX_LEVELS = 100_000
LONGEST_TESTED = 60  # characters: longer text is no date or amount, and would be slow to match
MONTH_NAME = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
MONTH_DOT_YEAR = r"(0?[1-9]|1[0-2])\.(19|20)\d\d"
DATE = "(?i)" + "|".join(
    [
        r"\d{1,4}([-/.])\d\d?\1\d",  # 2024-01-05, 5/1/24
        r"\d{4}[-/]\d\d$",  # 2024-01
        MONTH_DOT_YEAR + "$",  # 01.2024
        r"\d\d?:\d\d",  # 9:30
        rf"(\d\d?\W+)?{MONTH_NAME}\W+\d",  # 5 Jan 2024
    ]
)
QUANTITY = rf"([^\w\s<>]|[A-Z]{{3}} )*\s*{NUMBER}(\s*[^\w\s+]+|\s+[^\W\d]+)?"  # $5, 12%, 3 kg

# As pandas, R and readr head the row names that they write, also when they write them twice.
ROW_COUNTER = r"Unnamed: 0(\.\d+)*|rownames|row\.names|\.\.\.1"
THINGS = (
    "account|applicant|application|case|client|customer|employee|entry|invoice|item|loan|member|"
    "obs|observation|order|participant|passenger|patient|person|record|respondent|row|s|sample|"
    "serial|sl|sr|student|subject|transaction|user"
)
ID_NAME = "|".join(
    [
        r"(.* )?(id|uid|uuid|guid|identifier)( .*)?",
        rf"({THINGS}) ?(id|no|nr|num|number|key|code|#)",
        r"index|idx|row|#|level 0|unnamed \d+",
    ]
)


class Suspicion(NamedTuple):
    """Why the cells with these `texts` do not look like categories."""

    texts: list[str]
    complaint: str


def is_row_counter(name: str) -> bool:
    return bool(re.fullmatch(ROW_COUNTER, name))


def is_id_name(name: str) -> bool:
    """PassengerId, customer_no and ID are such names; `paid` and `atomic number` are not."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:LONGEST_TESTED])
    words = re.findall(r"[^\W_]+|#", spaced.casefold())
    return bool(re.fullmatch(ID_NAME, " ".join(words)))


def is_identifier(different: int, rows: int, copies: float) -> bool:
    """Whether so many different values in so many rows leave too few rows to learn from each.

    `copies` is what the rows count for: a table of counts has only a row or two for each level.
    """
    nearly_all_differ = different >= 5 and different > 0.9 * rows
    most_differ = different > 20 and different > max(rows, copies) / 2
    return nearly_all_differ or most_differ


def are_months(cells: Sequence[Cell]) -> bool:
    """01.2024 reads as a number, but a column of nothing else is one of dates."""
    return all(re.fullmatch(MONTH_DOT_YEAR, str(cell)) for cell in cells)


def identifier_complaint(different: int, rows: int) -> str:
    return f"looks like an identifier: {different} different values in {rows} rows"


def doubt_categories(texts: list[str], rows: int, copies: float) -> Suspicion | None:
    """`texts` are the different cells of a text column that nobody declared categorical."""
    short = [text for text in texts if len(text) <= LONGEST_TESTED]
    dates = [text for text in short if re.match(DATE, text.strip())]
    if 2 * len(dates) > len(texts):
        return Suspicion(dates, "looks like a date, which must be turned into plain numbers")
    if words := words_among_numbers(texts):
        return Suspicion(words, "is not a number, but other cells are")
    amounts = [text for text in short if re.fullmatch(QUANTITY, text.strip())]
    if 2 * len(amounts) > len(texts):
        return Suspicion(amounts, "looks like a number, but is text")
    different = len(set(map(spelling_key, texts)))
    if is_identifier(different, rows, copies):
        return Suspicion(texts, identifier_complaint(different, rows))
    return codes_alike_but_for_case(texts)


def words_among_numbers(texts: list[str]) -> list[str]:
    words = [text for text in texts if not re.fullmatch(NUMBER, text.strip())]
    return words if len(words) < len(texts) else []


def codes_alike_but_for_case(texts: list[str]) -> Suspicion | None:
    first_seen: dict[str, str] = {}
    for text in sorted(texts):
        other = first_seen.setdefault(folded(text), text)
        if spelling_key(other) != spelling_key(text):
            return Suspicion([text], f"differs from {other!r} only in case")
    return None
