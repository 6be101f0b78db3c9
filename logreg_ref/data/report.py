"""The faults of a table, as one message."""

from __future__ import annotations

import enum
import shlex
from collections.abc import Sequence
from typing import Callable, NamedTuple

from .names import printable, shown
from .table import Batch, Table

MOST_FAULTS = 200  # more would scroll out of a terminal's memory


class Remedy(enum.Enum):
    """What would let the run go on, as advice for the command line and for Python."""

    NONE = ("", "")
    DROP_ROWS = (
        "Fill it in, or leave out incomplete rows with --drop-missing",
        "Fill it in, or leave out incomplete rows",
    )
    FILL = (
        "Fill it in, or use --fill-missing, or leave out incomplete rows with --drop-missing",
        "Fill it in, or use missing='fill', or leave out incomplete rows",
    )
    SPARSE = (
        "Use --fill-missing, or leave the column out with --drop, or rows with --drop-missing",
        "Use missing='fill', or leave the column out",
    )
    DROP = ("Leave it out with --drop", "Leave it out")
    WORD = (
        "Correct it, list it in --missing, or use --drop or --categorical on the column",
        "Correct it, leave the column out, or name the column in `categorical`",
    )
    NOT_CATEGORIES = (
        "Leave the column out with --drop, or keep its values as categories with --categorical",
        "Leave the column out, or keep its values as categories with `categorical`",
    )
    ID = (
        "Leave the column out with --drop, or name it in --columns if it is a quantity",
        "Leave the column out, or rename it if it is a quantity",
    )


class Fault(NamedTuple):
    """Something wrong in some `rows` of a column. `complaint` words it for one of them."""

    column: int
    rows: Sequence[int]
    complaint: Callable[[int], str]
    remedy: Remedy = Remedy.NONE


def place(table: Table, batch: Batch, row: int) -> str:
    return f"{'line' if table.is_text else 'row'} {batch.places[row]}"


def describe(table: Table, batch: Batch, fault: Fault) -> str:
    row = fault.rows[0]
    for_file, for_python = fault.remedy.value
    sentences = [fault.complaint(row), for_file if table.is_file else for_python]
    name = shown(table.names[fault.column])
    return f"{place(table, batch, row)}, column {name}: " + ". ".join(filter(None, sentences))


def report(table: Table, batch: Batch, faults: list[Fault], stray_rows: list[str]) -> str:
    """`stray_rows` describes rows that are not data at all."""
    faults = sorted(faults, key=lambda fault: fault.column)
    lines = [*stray_rows, *(describe(table, batch, fault) for fault in faults[:MOST_FAULTS])]
    if len(lines) == 1:
        return f"{table.name}, {lines[0]}"
    heading = f"{table.name} has {len(stray_rows) + len(faults)} faults:"
    if len(faults) > MOST_FAULTS:
        lines.append("…")
    message = "\n  ".join([heading, *lines])
    options = way_round(table, faults) if table.is_file else ""
    return f"{message}\nTo leave out those columns and rows, add: {options}" if options else message


def way_round(table: Table, faults: list[Fault]) -> str:
    """The options that leave out whatever is at fault, where that can be left out."""
    gaps = (Remedy.DROP_ROWS, Remedy.FILL)
    dropped = dict.fromkeys(f.column for f in faults if f.remedy not in (Remedy.NONE, *gaps))
    options = []
    if dropped:
        names = ",".join(as_list_item(table.names[j]) for j in dropped)
        joint = "=" if names.startswith("-") else " "
        options.append(f"--drop{joint}{shlex.quote(printable(names))}")
    if any(f.remedy in gaps and f.column not in dropped for f in faults):
        options.append("--drop-missing")
    return " ".join(options)


def as_list_item(name: str) -> str:
    """The command line reads a list of names as a row of CSV."""
    return '"' + name.replace('"', '""') + '"' if "," in name or '"' in name else name
