"""Scorers in Python, which MicroPython runs too, and in JavaScript."""

from __future__ import annotations

import json
from typing import Union

from ..data.labels import Label
from ..data.numbers import EXACT_WHOLE, TRUTH
from ..model import Model
from .inputs import Input, NumberInput, gap_words, inputs_of, missing_numbers, of_new_level

Value = Union[None, Label, dict[Label, float]]

PYTHON = '''\
"""Logistic regression, exported by logreg_ref. A row holds the COLUMNS, in order."""

import math

COLUMNS = (
{names})
# A text column has a weight for each spelling of each of its levels.
WEIGHTS = (
{weights})
INTERCEPT = {b}
LABELS = {labels}  # negative, positive
MISSING = {missing}  # what stands for no value, besides None and NaN
# What a gap adds to the logit in each column, or None where it cannot be scored.
GAPS = (
{gaps})
NEW_LEVEL = {new_level}  # the same for a level that training did not have
TRUTH = {truth}


def term(name, weight, gap, x):
    """One cell's share of the logit."""
    is_text = isinstance(weight, dict)
    if isinstance(x, str) and not (is_text and x in weight):
        x = x.strip()
    if is_text and x in weight:
        return weight[x]
    if x is None or x != x or x in MISSING:
        if gap is None:
            raise ValueError("column %r is missing (%r)" % (name, x))
        return gap
    if not is_text:
        return weight * TRUTH.get(x, x)
    if NEW_LEVEL is None:
        raise ValueError("column %r has no level %r" % (name, x))
    return NEW_LEVEL


def logit(row):
    if len(row) != len(COLUMNS):
        raise ValueError("a row needs %d values, not %d" % (len(COLUMNS), len(row)))
    z = 0.0
    for name, weight, gap, x in zip(COLUMNS, WEIGHTS, GAPS, row):
        z += term(name, weight, gap, x)
    z += INTERCEPT
    if not math.isfinite(z):
        raise ValueError("a value is not finite, or is too large")
    return z


def probability(row):
    """The probability of the positive label."""
    z = logit(row)
    e = math.exp(-abs(z))
    if z >= 0:
        return 1 / (1 + e)
    # Just below z = 0, stay below one half. The second bound is for 32-bit floats.
    p = min(e / (1 + e), 0.5 - 2.0**-54)
    return p if p < 0.5 else 0.5 - 2.0**-25


def predict(row):
    """The label. A tie goes to the positive one."""
    return LABELS[1 if logit(row) >= 0 else 0]
'''

JS = """\
// Logistic regression, exported by logreg_ref. A row is an array that holds the COLUMNS, in order.

export const COLUMNS = [
{names}];
// A text column has a weight for each spelling of each of its levels.
const WEIGHTS = [
{weights}];
const INTERCEPT = {b};
export const LABELS = {labels}; // negative, positive
const MISSING = {missing}; // what stands for no value, besides null, undefined and NaN
// What a gap adds to the logit in each column, or null where it cannot be scored.
const GAPS = [
{gaps}];
const NEW_LEVEL = {new_level}; // the same for a level that training did not have
const TRUTH = {truth};

// One cell's share of the logit, or null.
function term(weight, gap, cell) {{
  const isText = weight instanceof Map;
  let x = typeof cell === "boolean" ? Number(cell) : cell;
  if (typeof x === "bigint") x = isText ? String(x) : Number(x);
  if (typeof x === "string" && !(isText && weight.has(x))) x = x.trim();
  if (isText && weight.has(x)) return weight.get(x);
  if (x === null || x === undefined || Number.isNaN(x) || MISSING.includes(x)) return gap;
  if (isText) return NEW_LEVEL;
  x = TRUTH.get(x) ?? x;
  return Number.isFinite(x) ? weight * x : null;
}}

export function logit(row) {{
  if (row.length !== COLUMNS.length) {{
    throw new RangeError(`a row needs ${{COLUMNS.length}} values, not ${{row.length}}`);
  }}
  let z = 0;
  WEIGHTS.forEach((weight, j) => {{
    const share = term(weight, GAPS[j], row[j]);
    if (share === null) throw new RangeError(`column ${{COLUMNS[j]}} cannot be ${{row[j]}}`);
    z += share;
  }});
  z += INTERCEPT;
  if (!Number.isFinite(z)) throw new RangeError("a value is too large");
  return z;
}}

// The probability of the positive label. Just below z = 0, it stays below one half.
export function probability(row) {{
  const z = logit(row);
  const e = Math.exp(-Math.abs(z));
  return z >= 0 ? 1 / (1 + e) : Math.min(e / (1 + e), 0.5 - 2 ** -54);
}}

// The label. A tie goes to the positive one.
export function predict(row) {{
  return LABELS[logit(row) >= 0 ? 1 : 0];
}}
"""


def listed(items: list[str], indent: str = "    ") -> str:
    """Items with commas after them, as many to a line as fit."""
    lines = [indent[:-1]]
    for item in items:
        if len(lines[-1]) + len(item) > 96 and lines[-1].strip():
            lines.append(indent[:-1])
        lines[-1] += f" {item},"
    return "\n".join(lines) + "\n"


def weights_of(column: Input) -> Value:
    if isinstance(column, NumberInput):
        return column.weight
    return dict([*column.by_text.items(), *column.by_value.items()])


def missing_values(model: Model) -> list[Label]:
    return [*missing_numbers(model), *gap_words(model)]


def python_literal(value: Value) -> str:
    if isinstance(value, dict):
        pairs = (f"{python_literal(k)}: {python_literal(v)}" for k, v in value.items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, str):
        return ascii(str.__str__(value))  # a subclass, such as NumPy's, would name itself
    if not isinstance(value, float):
        return repr(value)
    text = f"{value:.17g}"  # MicroPython reads this back exactly, but not always `repr`
    return text + ".0" if text.lstrip("-").isdigit() else text


def to_python(model: Model) -> str:
    columns = inputs_of(model)
    return PYTHON.format(
        names=listed([python_literal(column.name) for column in columns]),
        weights=listed([python_literal(weights_of(column)) for column in columns]),
        b=python_literal(model.b),
        labels="({}, {})".format(*map(python_literal, model.labels)),
        missing="[" + ", ".join(map(python_literal, missing_values(model))) + "]",
        gaps=listed([python_literal(column.of_gap) for column in columns]),
        new_level=python_literal(of_new_level(columns)),
        truth=python_literal(dict(TRUTH.items())),
    )


def js_literal(value: Value) -> str:
    if isinstance(value, dict):  # in an object, a level named __proto__ would be special
        pairs = (f"[{js_literal(k)}, {js_literal(v)}]" for k, v in value.items())
        return f"new Map([{', '.join(pairs)}])"
    if isinstance(value, int) and abs(value) >= EXACT_WHOLE:
        return f"{value}n"  # a BigInt
    return json.dumps(value).replace("<", "\\u003c")  # safe inside a page's <script> too


def to_js(model: Model) -> str:
    columns = inputs_of(model)
    return JS.format(
        names=listed([js_literal(column.name) for column in columns], "  "),
        weights=listed([js_literal(weights_of(column)) for column in columns], "  "),
        b=js_literal(model.b),
        labels="[{}, {}]".format(*map(js_literal, model.labels)),
        missing="[" + ", ".join(map(js_literal, missing_values(model))) + "]",
        gaps=listed([js_literal(column.of_gap) for column in columns], "  "),
        new_level=js_literal(of_new_level(columns)),
        truth=js_literal(dict(TRUTH.items())),
    )
