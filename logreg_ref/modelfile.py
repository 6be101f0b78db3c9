"""The model file's JSON, to and from plain fields. docs/api.md describes the format.

Format 2 only adds keys to format 1, and each has a default that reads as format 1 did.
"""

from __future__ import annotations

import json
from typing import Any, NamedTuple

from .data.columns import Column
from .data.names import shown
from .data.schema import Schema, Source
from .reference.checks import check_number
from .reference.modelfile import FORMAT

Fields = dict[str, Any]  # JSON, whose types are not known until they are checked


__all__ = ["FORMAT", "NewerFormatError", "Report", "from_json", "to_json"]


class Report(NamedTuple):
    objective: float
    iterations: int
    backend: str
    solver: str
    route: tuple[str, ...] = ()


class NewerFormatError(Exception):
    """Its argument is the file's format."""


def to_json(fields: Fields, schema: Schema, report: Report | None) -> str:
    columns = [column._asdict() for column in schema.columns or ()]
    document = {
        "format": FORMAT,
        **fields,
        "columns": columns or None,
        "source": schema.source._asdict(),
        "report": report and report._asdict(),
    }
    return json.dumps(document, indent=1, allow_nan=False) + "\n"


def from_json(data: bytes) -> Fields:
    """The arguments of `Model`. A damaged file raises ValueError, TypeError or RecursionError."""
    fields = json.loads(data)
    if not isinstance(fields, dict) or not {"format", "w", "b"} <= set(fields):
        raise ValueError("it needs the keys format, w and b")
    version = fields.pop("format")
    if type(version) is not int or version < 1:
        raise ValueError(f"its format is {shown(version)}")
    if version > FORMAT:
        raise NewerFormatError(version)
    if "schema" in fields:
        raise ValueError("it has the unknown key 'schema'")
    listed = fields.pop("columns", None)
    columns = None if listed is None else tuple(map(read_column, listed))
    fields["schema"] = Schema(columns, read_source(fields.pop("source", {})))
    if fields.get("report") is not None:
        report = Report(**fields["report"])
        fields["report"] = report._replace(route=tuple(report.route))  # JSON has only lists
    return fields


def read_column(fields: Fields) -> Column:
    column = Column(**fields)
    levels = None if column.levels is None else read_texts(column.levels)
    known = read_texts([*(levels or ()), *([] if column.baseline is None else [column.baseline])])
    pairs = [read_texts(pair) for pair in column.spellings]
    spellings = tuple((text, level) for text, level in pairs)
    texts = [*known, *(text for text, _ in spellings)]
    is_sound = (
        isinstance(column.name, str)
        and len(set(texts)) == len(texts)
        and {level for _, level in spellings} <= set(known)
        and column.reference in (None, *known)
        and isinstance(column.fills, bool)
        and column.marks_gaps in (False, column.fills)
    )
    if not is_sound:
        raise ValueError(f"its column {shown(column.name)} has a bad name, level, spelling or fill")
    return column._replace(
        levels=levels, spellings=spellings, fill=check_number(column.fill, "a fill")
    )


def read_source(fields: Fields) -> Source:
    source = Source(**fields)
    texts = (source.target, source.weight, source.separator, source.trials)
    is_sound = (
        all(text is None or isinstance(text, str) for text in texts)
        and source.index_base in (None, 0, 1)
        and isinstance(source.named, bool)
        and source.header in (None, True, False)
        and (source.width is None or type(source.width) is int)
        and source.decimal in (None, ".", ",")
    )
    if not is_sound:
        raise ValueError(f"its source is {shown(fields)}")
    return source._replace(missing=None if source.missing is None else read_texts(source.missing))


def read_texts(values: object) -> tuple[str, ...]:
    if not isinstance(values, (list, tuple)) or not all(isinstance(v, str) for v in values):
        raise ValueError(f"it has {shown(values)} in place of a list of text")
    return tuple(values)
