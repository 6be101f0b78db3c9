"""Which cells hold no value."""

from __future__ import annotations

from .numbers import readings
from .schema import Source
from .table import Cell, Unusable

USUAL_WORDS = ("NA", "N/A", "NaN", "NULL", "?", "#N/A", "<NA>", "\\N")


class Gaps:
    """A frame has nulls of its own, so the usual words stand for a gap only in a text file.

    A model that was fitted on one takes them so from any source.
    """

    def __init__(self, source: Source, is_text: bool) -> None:
        listed = source.missing
        self.listed = {word.casefold() for word in listed or ()}
        self.numbers = source.missing_numbers
        self.presumed: set[str] = set()
        if is_text or source.separator is not None:
            usual = USUAL_WORDS if listed is None else ()
            self.presumed = {"", *(word.casefold() for word in usual)}

    def holds(self, cell: Cell, is_level: bool = False) -> bool:
        """`is_level` says that the model knows this cell, as it may know NA for Namibia."""
        if cell is None:
            return True
        if isinstance(cell, Unusable):
            return False
        if not isinstance(cell, str):
            return cell in self.numbers
        word = cell.strip().casefold()
        if word in self.presumed:
            return not is_level
        return word in self.listed or bool(self.numbers and self.numbers & readings(word))
