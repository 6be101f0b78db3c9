"""A scorer as one SELECT that SQLite and PostgreSQL both run."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..model import Model
from ..reference import InputError

GROUP = 50  # terms in one pair of brackets: SQLite refuses an expression 1,000 deep

# PostgreSQL's exp raises on underflow, hence the cut-offs. They also keep NaN, which it sorts above
# every number, from passing for a large logit.
QUERY = """\
SELECT{outer}
  logit,
  CASE
    WHEN logit > 1.7976931348623157e308 THEN NULL
    WHEN logit > 40 THEN 1.0
    WHEN logit >= 0 THEN 1 / (1 + exp(-logit))
    WHEN logit > -1e-15 THEN CAST(0.5 AS DOUBLE PRECISION) - 5.5511151231257827e-17
    WHEN logit > -745 THEN exp(logit) / (1 + exp(logit))
    WHEN logit <= -745 THEN 0.0
  END AS probability,
  CASE
    WHEN logit > 1.7976931348623157e308 THEN NULL
    WHEN logit >= 0 THEN {positive}
    WHEN logit < 0 THEN {negative}
  END AS prediction
FROM (
  SELECT{inner} CAST(
    {total}
  AS DOUBLE PRECISION) AS logit
  FROM {table} AS t
) AS scored;
"""


def quoted(text: str, quote: str) -> str:
    if "\0" in text or (not text and quote == '"'):
        raise InputError(f"SQL cannot hold the name or value {text!r}")
    return quote + text.replace(quote, quote * 2) + quote


def term(name: str, weight: Any) -> str:
    # Qualified, because SQLite takes an unknown bare "name" for a string.
    x = "t." + quoted(name, '"')
    if isinstance(weight, dict):
        cases = "".join(f"\n      WHEN {literal(level)} THEN {w!r}" for level, w in weight.items())
        return f"CASE CAST({x} AS TEXT){cases} END"
    # SQLite casts a word or an empty cell to 0. The comparison makes that NULL.
    number = f"CAST({x} AS DOUBLE PRECISION)"
    return f"CASE WHEN {x} = {number} THEN {weight!r} * {number} END"


def literal(value: Any) -> str:
    return quoted(value, "'") if isinstance(value, str) else str(value).upper()


def to_sql(
    names: list[str], weights: list[Any], model: Model, table: str, keep: Sequence[str]
) -> str:
    plus = "\n    + "
    terms = [term(name, weight) for name, weight in zip(names, weights)]
    while len(terms) > GROUP:
        terms = [f"({plus.join(terms[i : i + GROUP])})" for i in range(0, len(terms), GROUP)]
    kinds = {float if type(label) is int else type(label) for label in model.labels}
    labels = model.labels if len(kinds) == 1 else tuple(map(str, model.labels))
    kept = [quoted(name, '"') for name in keep]
    return QUERY.format(
        outer="".join(f"\n  kept{k} AS {name}," for k, name in enumerate(kept)),
        inner="".join(f" t.{name} AS kept{k}," for k, name in enumerate(kept)),
        total=plus.join([*terms, repr(model.b)]),
        table=quoted(table, '"'),
        negative=literal(labels[0]),
        positive=literal(labels[1]),
    )
