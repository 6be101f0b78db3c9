"""Numbers as spreadsheets spell them: 1234.5, 1,234.5, 1234,5, 1.234,5 and 1 234,5."""

from __future__ import annotations

import math
import re

# Truth values, as JSON, Python and spreadsheets write them.
TRUE_WORDS = ("true", "True", "TRUE")
FALSE_WORDS = ("false", "False", "FALSE")
TRUTH = dict.fromkeys(TRUE_WORDS, 1.0) | dict.fromkeys(FALSE_WORDS, 0.0)
EXACT_WHOLE = 2**53  # from here on, different whole numbers can be the same float

NUMBER = r"[-+]?(\d[\d.,]*|[.,]\d+)([eE][-+]?\d+)?"
PLAIN_SIGNS = str.maketrans("−－＋．，", "--+.,")  # typeset, and full-width
OTHER = {".": ",", ",": "."}
SPACES = r"[ \u00a0\u202f'’]"
GROUPED = {
    mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}((?:[{other}]|{SPACES})\d{{3}})+([{mark}]\d*)?")
    for mark, other in OTHER.items()
}


def parse(cell: str, mark: str) -> float | None:
    """The finite number that `cell` spells, where `mark` is the decimal mark."""
    cell = cell if cell.isascii() else cell.translate(PLAIN_SIGNS)
    if GROUPED[mark].fullmatch(cell):
        cell = re.sub(rf"[{OTHER[mark]}]|{SPACES}", "", cell)
    if OTHER[mark] in cell or "_" in cell:  # Python alone reads 1_0 as ten
        return None
    try:
        value = float(cell.replace(mark, "."))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def readings(cell: str, likely_mark: str | None = None) -> set[float]:
    """What `cell` could mean. A word has no reading, and 1,234 has two unless a mark is likely."""
    found = {mark: value for mark in OTHER if (value := parse(cell, mark)) is not None}
    return {found[likely_mark]} if likely_mark in found else set(found.values())


def truth_of(cell: object) -> float | None:
    """1 or 0, if the cell is a word for true or false."""
    return TRUTH.get(cell.strip()) if isinstance(cell, str) else None


def value_of(text: str) -> float | None:
    """The one number that a word such as `2.50` or `TRUE` stands for, if there is one."""
    possible = readings(text)
    return possible.pop() if len(possible) == 1 else truth_of(text)
