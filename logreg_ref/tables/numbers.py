"""Numbers as spreadsheets spell them: 1234.5, 1,234.5, 1234,5, 1.234,5 and 1 234,5."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable

OTHER = {".": ",", ",": "."}
SPACES = r"[ \u00a0\u202f'’]"
GROUPED = {
    mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}((?:[{other}]|{SPACES})\d{{3}})+([{mark}]\d*)?")
    for mark, other in OTHER.items()
}


def parse(cell: str, mark: str) -> float | None:
    """The finite number that `cell` spells, where `mark` is the decimal mark."""
    cell = cell.replace("−", "-")
    if GROUPED[mark].fullmatch(cell):
        cell = re.sub(rf"[{OTHER[mark]}]|{SPACES}", "", cell)
    if OTHER[mark] in cell or "_" in cell:  # Python alone reads 1_0 as ten
        return None
    try:
        value = float(cell.replace(mark, "."))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def readings(cell: str) -> set[float]:
    """What `cell` could mean. 1,234 has two readings, and a word has none."""
    return {value for mark in OTHER if (value := parse(cell, mark)) is not None}


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark that most cells with only one reading use, if there are any."""
    votes = dict.fromkeys(OTHER, 0)
    for cell in cells:
        if "." in cell or "," in cell:
            fitting = [mark for mark in OTHER if parse(cell, mark) is not None]
            if len(fitting) == 1:
                votes[fitting[0]] += 1
                if votes[fitting[0]] >= 100:
                    break
    return max(votes, key=votes.__getitem__) if any(votes.values()) else None
