"""A scorer as a C99 header."""

from __future__ import annotations

import hashlib
import itertools
import re
import textwrap
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ..data.names import shown
from ..model import Model
from ..reference import InputError
from .inputs import Input, LevelInput, inputs_of, missing_numbers, of_new_level
from .scripts import listed
from .single import Centred, centred, to_single

HEADER = """\
/* Logistic regression, exported by logreg_ref. A row holds {NAME}_COLUMNS values, in the order of
   {name}_column. For a value that is not valid, results are NAN and the class is -1. */
{notes}#ifndef {NAME}_H_{digest}
#define {NAME}_H_{digest}
#ifdef {NAME}_H
#error "Another model has the name {name}. Export one of them with --name."
#endif
#define {NAME}_H

#include <float.h>
#include <math.h>
#include <string.h>

#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || \\
    (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "Fast math would score bad values as good ones. Add -fno-fast-math for this file."
#endif
{precision}
#define {NAME}_COLUMNS {count}

static const {real} {name}_weights[] = {{
{weights}}};
{centres}{fills}
static inline const char *{name}_column(int j) {{
    static const char *const names[] = {{
{names}    }};
    return names[j];
}}
{levels}
static inline {real} {name}_logit(const {real} *row) {{
    {real} z = 0;
    for (int j = 0; j < {NAME}_COLUMNS; j++) {{
{term}
    }}
    z += {b};
    return isfinite(z) ? z : NAN;
}}

/* The probability of class 1. Just below z = 0, it stays below one half. */
static inline {real} {name}_probability(const {real} *row) {{
    const {real} z = {name}_logit(row), e = exp{f}(-fabs{f}(z)), p = e / (1 + e);
    if (z >= 0) return 1 / (1 + e);
    return p >= 0.5{f} ? 0.5{f} - {kind}_EPSILON / 4 : p;
}}

/* The class, 0 or 1. A tie goes to 1. */
static inline int {name}_predict(const {real} *row) {{
    const {real} z = {name}_logit(row);
    return isnan(z) ? -1 : z >= 0;
}}

/* The label of a class. */
static inline const char *{name}_label(int prediction) {{
    return prediction < 0 ? "" : prediction ? {positive} : {negative};
}}

#endif
"""

NEEDS_DOUBLE = """\
#if DBL_MANT_DIG < 53
#error "Here a double has only 32 bits. Export the model with --float."
#endif
"""

CENTRES = """
/* Each column's mean. Subtracting it first keeps the digits of a column that is far from zero. */
static const float {name}_centres[] = {{
{centres}}};
"""

FILLS = """
/* What a gap adds to the logit in each column. Give a gap as NAN, or as NULL to {name}_level. */
static const {real} {name}_gaps[] = {{
{gaps}}};
"""

LEVELS = """
/* Column j has the weights from {name}_first[j] up to {name}_first[j + 1]. A text column has one
   for each spelling of a level, and a numeric column has the level NULL. */
static const long {name}_first[] = {{
{first}}};
static const char *const {name}_levels[] = {{
{levels}}};

/* The value to put in row[j] for a level of a text column. */
static inline {real} {name}_level(int j, const char *text) {{
    if (!text) return NAN;
    for (long k = {name}_first[j]; k < {name}_first[j + 1]; k++) {{
        if ({name}_levels[k] && !strcmp({name}_levels[k], text))
            return ({real})(k - {name}_first[j]);
    }}
    return {unseen};
}}
"""

REFUSE_GAP = "        if ({test}) return NAN; /* this number stands for no value */\n"
FILL_GAP = """\
        if ({test}) {{
            z += {name}_gaps[j];
            continue;
        }}
"""
NEW_LEVEL = (
    "        if ({name}_levels[{name}_first[j]] && row[j] == -1) continue; /* a new level */\n"
)
PLAIN_TERM = "        z += {name}_weights[j] * {value};"
MIXED_TERM = """\
        const long first = {name}_first[j], count = {name}_first[j + 1] - first;
        if (!{name}_levels[first]) z += {name}_weights[first] * {value};
        else if (!(row[j] >= 0 && row[j] < count && row[j] == (long)row[j])) return NAN;
        else z += {name}_weights[first + (long)row[j]];"""


def string(text: object) -> str:
    """Octal escapes, unlike hex ones, end after three digits. A ? could begin a trigraph."""
    data = str(text).encode()
    if 0 in data:
        raise InputError(f"{text!r} holds a NUL character, which would end a C string")
    plain = set(range(32, 127)) - set(b'"\\?')
    return '"' + "".join(chr(c) if c in plain else f"\\{c:03o}" for c in data) + '"'


def weight_table(column: Input) -> Mapping[str | None, float]:
    """A numeric column has one weight, under no level."""
    if isinstance(column, LevelInput):
        return dict(column.by_text.items())
    return {None: column.weight}


def shifted_gap(column: Input, centre: float | None) -> float:
    """What a gap adds, where the intercept has taken up the term of the column's centre."""
    weight = 0.0 if isinstance(column, LevelInput) else column.weight
    return (column.of_gap or 0.0) - weight * (centre or 0.0)


def comment(note: str) -> str:
    """A column's name must not end the comment, nor continue its line."""
    safe = ascii(note)[1:-1].replace("\\'", "'").replace("*", "_").replace("?", "_")
    return textwrap.fill(f"/* {safe} */", 100, subsequent_indent="   ").replace("\\\n", "\n") + "\n"


def notes_on(model: Model) -> list[str]:
    """What someone who exports it in single precision should know."""
    return centred(inputs_of(model), model.b).notes


class Style(NamedTuple):
    """The prefix of the header's names, and whether its numbers are floats."""

    name: str
    single: bool

    @property
    def real(self) -> str:
        return "float" if self.single else "double"

    def literal(self, value: float) -> str:
        return f"{to_single(value, 'a number in the model'):.8e}f" if self.single else repr(value)

    def literals(self, values: Iterable[float]) -> str:
        return listed([self.literal(value) for value in values])


def centres_part(centres: list[float], style: Style) -> str:
    if not style.single:
        return ""
    return CENTRES.format(name=style.name, centres=style.literals(centres))


def fills_part(model: Model, columns: list[Input], centres: list[float], style: Style) -> str:
    if not model.schema.fills:
        return ""
    gaps = itertools.starmap(shifted_gap, itertools.zip_longest(columns, centres))
    return FILLS.format(name=style.name, real=style.real, gaps=style.literals(gaps))


def levels_part(model: Model, tables: list[Mapping[str | None, float]], style: Style) -> str:
    if not model.schema.has_levels:
        return ""
    firsts = itertools.accumulate(map(len, tables), initial=0)
    levels = ["NULL" if level is None else string(level) for table in tables for level in table]
    return LEVELS.format(
        name=style.name,
        first=listed(list(map(str, firsts))),
        levels=listed(levels),
        real=style.real,
        unseen="-1" if model.schema.fills else "NAN",
    )


def guards(model: Model, columns: list[Input], style: Style) -> str:
    """The lines that deal with a gap or a new level, before column j's term is added."""
    name = style.name
    is_number = f"!{name}_levels[{name}_first[j]] && " if model.schema.has_levels else ""
    tests = [f"{is_number}row[j] == {style.literal(code)}" for code in missing_numbers(model)]
    if model.schema.fills:
        lines = [FILL_GAP.format(test=test, name=name) for test in ["isnan(row[j])", *tests]]
    else:
        lines = [REFUSE_GAP.format(test=test) for test in tests]
    if of_new_level(columns) is not None:
        lines.append(NEW_LEVEL.format(name=name))
    return "".join(lines)


def term(model: Model, style: Style) -> str:
    value = f"(row[j] - {style.name}_centres[j])" if style.single else "row[j]"
    template = MIXED_TERM if model.schema.has_levels else PLAIN_TERM
    return template.format(name=style.name, value=value)


def to_c(model: Model, single: bool, name: str) -> str:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name):
        raise InputError(f"name is {shown(name)}, but must be letters, digits and underscores")
    style = Style(name, single)
    columns = inputs_of(model)
    shift = centred(columns, model.b) if single else Centred([], model.b, [])
    tables = [weight_table(column) for column in columns]
    parts = {
        "name": name,
        "NAME": name.upper(),
        "notes": "".join(map(comment, shift.notes)),
        "precision": "" if single else NEEDS_DOUBLE,
        "count": len(columns),
        "names": listed([string(column.name) for column in columns], " " * 8),
        "weights": style.literals(weight for table in tables for weight in table.values()),
        "centres": centres_part(shift.centres, style),
        "fills": fills_part(model, columns, shift.centres, style),
        "levels": levels_part(model, tables, style),
        "term": guards(model, columns, style) + term(model, style),
        "b": style.literal(shift.b),
        "negative": string(model.labels[0]),
        "positive": string(model.labels[1]),
        "real": style.real,
        "f": "f" if single else "",
        "kind": "FLT" if single else "DBL",
    }
    # The same header may be included twice. Another model under its name has another guard.
    digest = hashlib.sha256(repr(parts).encode()).hexdigest()[:12].upper()
    return HEADER.format(digest=digest, **parts)
