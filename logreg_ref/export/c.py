"""A scorer as a C99 header."""

from __future__ import annotations

import itertools
from array import array
from collections.abc import Mapping

from ..model import Model
from ..reference import InputError
from .inputs import Input, LevelInput, inputs_of, missing_numbers
from .scripts import listed

HEADER = """\
/* Logistic regression, exported by logreg_ref. A row holds MODEL_COLUMNS values, in the order of
   model_column. For a value that is not valid, results are NAN and the class is -1. */
#ifndef MODEL_H
#define MODEL_H

#include <float.h>
#include <math.h>
#include <string.h>

#define MODEL_COLUMNS {count}

static const {real} model_weights[] = {{
{weights}}};

static inline const char *model_column(int j) {{
    static const char *const names[] = {{
{names}    }};
    return names[j];
}}
{levels}
static inline {real} model_logit(const {real} *row) {{
    {real} z = 0;
    for (int j = 0; j < MODEL_COLUMNS; j++) {{
{term}
    }}
    z += {b};
    return isfinite(z) ? z : NAN;
}}

/* The probability of class 1. Just below z = 0, it stays below one half. */
static inline {real} model_probability(const {real} *row) {{
    const {real} z = model_logit(row), e = exp{f}(-fabs{f}(z)), p = e / (1 + e);
    if (z >= 0) return 1 / (1 + e);
    return p >= 0.5{f} ? 0.5{f} - {kind}_EPSILON / 4 : p;
}}

/* The class, 0 or 1. A tie goes to 1. */
static inline int model_predict(const {real} *row) {{
    const {real} z = model_logit(row);
    return isnan(z) ? -1 : z >= 0;
}}

/* The label of a class. */
static inline const char *model_label(int prediction) {{
    return prediction < 0 ? "" : prediction ? {positive} : {negative};
}}

#endif
"""

LEVELS = """
/* Column j has the weights from model_first[j] up to model_first[j + 1]. A text column has one for
   each spelling of a level, and a numeric column has the level NULL. */
static const long model_first[] = {{
{first}}};
static const char *const model_levels[] = {{
{levels}}};

/* The value to put in row[j] for a level of a text column. */
static inline {real} model_level(int j, const char *text) {{
    for (long k = model_first[j]; k < model_first[j + 1]; k++) {{
        if (model_levels[k] && !strcmp(model_levels[k], text)) return ({real})(k - model_first[j]);
    }}
    return NAN;
}}
"""

GAP = "        if ({}row[j] == {}) return NAN; /* this number stands for no value */\n"
PLAIN_TERM = "        z += model_weights[j] * row[j];"
MIXED_TERM = """\
        const long first = model_first[j], count = model_first[j + 1] - first;
        if (!model_levels[first]) z += model_weights[first] * row[j];
        else if (!(row[j] >= 0 && row[j] < count && row[j] == (long)row[j])) return NAN;
        else z += model_weights[first + (long)row[j]];"""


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


def to_c(model: Model, single: bool) -> str:
    def literal(value: float) -> str:
        if single and abs(value) > 3.4e38:
            raise InputError(f"the coefficient {value} is too large for a float")
        return f"{array('f', [value])[0]:.8e}f" if single else repr(value)

    real = "float" if single else "double"
    columns = inputs_of(model)
    tables = [weight_table(column) for column in columns]
    levels = ""
    if any(None not in table for table in tables):
        levels = LEVELS.format(
            first=listed(list(map(str, itertools.accumulate(map(len, tables), initial=0)))),
            levels=listed(["NULL" if k is None else string(k) for t in tables for k in t]),
            real=real,
        )
    is_number = "!model_levels[model_first[j]] && " if levels else ""
    gaps = "".join(GAP.format(is_number, literal(code)) for code in missing_numbers(model))
    return HEADER.format(
        count=len(columns),
        names=listed([string(column.name) for column in columns], " " * 8),
        weights=listed([literal(weight) for table in tables for weight in table.values()]),
        levels=levels,
        term=gaps + (MIXED_TERM if levels else PLAIN_TERM),
        b=literal(model.b),
        negative=string(model.labels[0]),
        positive=string(model.labels[1]),
        real=real,
        f="f" * single,
        kind="FLT" if single else "DBL",
    )
