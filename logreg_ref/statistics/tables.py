"""Tables of text, for a terminal and for a notebook."""

from __future__ import annotations

import html
import textwrap
from collections.abc import Sequence
from typing import NamedTuple, Union

from ..data.names import printable

LINE = 88


class Grid(NamedTuple):
    """With `is_numeric`, the first row is a heading, and all columns but the first are numbers."""

    rows: Sequence[Sequence[object]]
    is_numeric: bool = False


Part = Union[Grid, str]  # text is a paragraph


def aligned(grid: Grid) -> str:
    cells = [[printable(cell) for cell in row] for row in grid.rows]
    widths = [max(map(len, column)) for column in zip(*cells)]
    lines = []
    for first, *rest in cells:
        rest = [c.rjust(n) if grid.is_numeric else c.ljust(n) for c, n in zip(rest, widths[1:])]
        lines.append("  ".join([first.ljust(widths[0]), *rest]).rstrip())
    return "\n".join(lines)


def as_text(parts: Sequence[Part]) -> str:
    return "\n\n".join(aligned(part) if isinstance(part, Grid) else wrapped(part) for part in parts)


def wrapped(text: str) -> str:
    return textwrap.fill(printable(text), LINE, break_on_hyphens=False)


def as_html(parts: Sequence[Part]) -> str:
    return "\n".join(
        html_table(part) if isinstance(part, Grid) else f"<p>{html.escape(part)}</p>"
        for part in parts
    )


def html_table(grid: Grid) -> str:
    lines = []
    for i, row in enumerate(grid.rows):
        tags = ["th" if j == 0 or (i == 0 and grid.is_numeric) else "td" for j in range(len(row))]
        cells = (f"<{tag}>{html.escape(str(cell))}</{tag}>" for tag, cell in zip(tags, row))
        lines.append(f"<tr>{''.join(cells)}</tr>")
    return "<table>" + "\n".join(lines) + "</table>"


def number(value: float | None, digits: int = 6) -> str:
    return "" if value is None else f"{value:.{digits}g}"
