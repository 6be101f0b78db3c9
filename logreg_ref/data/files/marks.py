"""One decimal mark for a whole file, decided as soon as a cell shows it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping

from ..names import shown
from ..numbers import OTHER, parse, readings
from ..schema import Source
from ..table import Cell, Unusable

ENOUGH_VOTES = 20  # from one column: a few slips cannot outvote these


class Marks:
    """`separator` is None for a file of one column. `earlier` tells of a model's training file."""

    def __init__(self, stated: str | None, separator: str | None, earlier: Source) -> None:
        self.mark = stated
        self.is_stated = stated is not None
        self.separator = separator
        is_same_kind = separator is None or separator == earlier.separator
        self.remembered = earlier.decimal if is_same_kind else None
        # Semicolons are used where the mark is a comma, so there 1.250 may well be 1250.
        self.doubts_points = not self.remembered and (separator == ";" or earlier.decimal == ",")
        self.showing: set[int] = set()  # the columns that have shown the mark themselves

    def of(self, j: int) -> str | None:
        """The mark in column j, if it is known.

        Dates and version numbers have points too. So where a point is in doubt, one column does
        not settle it for another.
        """
        is_borrowed = not self.is_stated and j not in self.showing
        return None if self.mark == "." and self.doubts_points and is_borrowed else self.mark

    def observe(self, columns: Mapping[int, Iterable[Cell]]) -> None:
        """Learn what can be learnt from these cells of numeric columns."""
        marked = {
            j: [cell for cell in cells if isinstance(cell, str) and ("." in cell or "," in cell)]
            for j, cells in columns.items()
            if self.of(j) is None
        }
        votes = {j: count_votes(cells) for j, cells in marked.items()}
        total = sum(votes.values(), Counter())
        if self.mark is None and total:
            self.mark = max(OTHER, key=total.__getitem__)
        elif self.mark is None:
            self.mark = self.presume([c for cells in marked.values() for c in cells if readings(c)])
        self.showing.update(j for j in votes if self.mark and votes[j][self.mark])

    def presume(self, two_way: list[str]) -> str | None:
        """The mark to take when every cell that has one, such as 1.250, can be read in two ways."""
        if not two_way:
            return None
        if self.remembered:
            return self.remembered
        return "." if not self.doubts_points and any("." in cell for cell in two_way) else None

    def read(self, j: int, cell: str) -> float | Unusable | None:
        """The number that a cell of column j spells. None for a word."""
        mark, possible = self.of(j), readings(cell)
        if not possible:
            return None
        if self.mark and parse(cell, self.mark) is None:
            why = f"does not fit the file's decimal mark, {self.mark!r}"
        elif mark:
            return parse(cell, mark)
        elif len(possible) == 1:
            return possible.pop()
        else:
            why = "can be read in two ways, as " + " or ".join(
                f"{v:.15g}" for v in sorted(possible)
            )
        return Unusable(f"{shown(cell)} {why}. Use one mark, and name it with --decimal")


def count_votes(cells: list[str]) -> Counter[str]:
    """A cell votes for a mark if it is a number with that mark only."""
    votes: Counter[str] = Counter()
    for cell in cells:
        fitting = [mark for mark in OTHER if parse(cell, mark) is not None]
        if len(fitting) == 1:
            votes[fitting[0]] += 1
            if votes[fitting[0]] == ENOUGH_VOTES:
                break
    return votes
