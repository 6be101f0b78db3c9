"""Scorers in Python, which MicroPython runs too, and in JavaScript."""

from __future__ import annotations

import json
from typing import Any

from ..model import Model

PYTHON = '''\
"""Logistic regression, exported by logreg_ref. A row holds the COLUMNS, in order."""

import math

COLUMNS = (
{names})
# A text column has a weight for each of its levels.
WEIGHTS = (
{weights})
INTERCEPT = {b}
LABELS = {labels}  # negative, positive


def logit(row):
    if len(row) != len(COLUMNS):
        raise ValueError("a row needs %d values, not %d" % (len(COLUMNS), len(row)))
    z = 0.0
    for name, weight, x in zip(COLUMNS, WEIGHTS, row):
        if not isinstance(weight, dict):
            z += weight * x
        elif x in weight:
            z += weight[x]
        else:
            raise ValueError("column %r has no level %r" % (name, x))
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
// A text column has a weight for each of its levels.
const WEIGHTS = [
{weights}];
const INTERCEPT = {b};
export const LABELS = {labels}; // negative, positive

export function logit(row) {{
  if (row.length !== COLUMNS.length) {{
    throw new RangeError(`a row needs ${{COLUMNS.length}} values, not ${{row.length}}`);
  }}
  let z = 0;
  WEIGHTS.forEach((weight, j) => {{
    const isText = weight instanceof Map;
    if (isText ? !weight.has(row[j]) : !Number.isFinite(row[j])) {{
      throw new RangeError(`column ${{COLUMNS[j]}} cannot be ${{row[j]}}`);
    }}
    z += isText ? weight.get(row[j]) : weight * row[j];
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


def to_python(names: list[str], weights: list[Any], model: Model) -> str:
    def literal(value: Any) -> str:
        if isinstance(value, dict):
            return "{" + ", ".join(f"{k!a}: {literal(v)}" for k, v in value.items()) + "}"
        if not isinstance(value, float):
            return ascii(value)
        text = f"{value:.17g}"  # MicroPython reads this back exactly, but not always `repr`
        return text + ".0" * text.lstrip("-").isdigit()

    return PYTHON.format(
        names=listed([literal(name) for name in names]),
        weights=listed([literal(weight) for weight in weights]),
        b=literal(model.b),
        labels="({}, {})".format(*map(literal, model.labels)),
    )


def to_js(names: list[str], weights: list[Any], model: Model) -> str:
    def literal(value: Any) -> str:
        if isinstance(value, dict):  # in an object, a level named __proto__ would be special
            return f"new Map({literal(list(value.items()))})"
        return json.dumps(value).replace("<", "\\u003c")  # safe inside a page's <script> too

    return JS.format(
        names=listed([literal(name) for name in names], "  "),
        weights=listed([literal(weight) for weight in weights], "  "),
        b=literal(model.b),
        labels=literal(model.labels),
    )
