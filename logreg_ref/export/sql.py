"""A scorer as one SELECT that SQLite and PostgreSQL both run."""

from __future__ import annotations

import string
from collections.abc import Sequence

from ..data.labels import Label
from ..data.names import shown
from ..model import Model
from ..reference import InputError
from .inputs import Input, LevelInput, gap_words, inputs_of, missing_numbers

GROUP = 50  # terms in one pair of brackets: SQLite refuses an expression 1,000 deep
LONGEST_NAME = 63  # bytes: PostgreSQL cuts a longer one short
LARGEST = "1.7976931348623157e308"
ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)

# PostgreSQL's exp raises on underflow, hence the cut-offs.
# WITH hides the system columns, such as oid and xmin, that would stand in for an absent one.
# OFFSET keeps the sum from being worked out again wherever `logit` is named.
QUERY = """\
SELECT{outer}
  CASE WHEN abs(logit) <= {largest} THEN logit END AS logit,
  CASE
    WHEN abs(logit) > {largest} THEN NULL
    WHEN logit > 40 THEN 1.0
    WHEN logit >= 0 THEN 1 / (1 + exp(-logit))
    WHEN logit > -1e-15 THEN CAST(0.5 AS DOUBLE PRECISION) - 5.5511151231257827e-17
    WHEN logit > -745 THEN exp(logit) / (1 + exp(logit))
    WHEN logit <= -745 THEN 0.0
  END AS probability,
  CASE
    WHEN abs(logit) > {largest} THEN NULL
    WHEN logit >= 0 THEN {positive}
    WHEN logit < 0 THEN {negative}
  END AS prediction
FROM (
  WITH {rows} AS (SELECT * FROM {table})
  SELECT{inner} CAST(
    {total}
  AS DOUBLE PRECISION) AS logit
  FROM {rows} AS t
  LIMIT 9223372036854775807 OFFSET 0
) AS scored;
"""

# A cell of any type as a number, or NULL. PostgreSQL raises on casting a word, and SQLite gives 0,
# so the cell's text is checked first, with the functions that the two have in common:
#   1. with its sign, digits and point taken away, at most an exponent's mark is left;
#   2. it has a digit before that mark, and 3. one after it;
#   4. it fits in a NAME.
# PostgreSQL cannot cast a boolean to a number, even in a branch that is never taken, but it casts
# anything to and from the text type NAME. To SQLite, which would keep only 15 digits as TEXT, that
# is an unknown type, and so it leaves a number as it is.
NUMBER = """\
CASE
      WHEN rtrim(ltrim(ltrim(ltrim(ltrim(replace(replace(replace(trim({text}),
          '+', '-'), '--', '?'), '..', '?'), '-'), '0123456789'), '.'), '0123456789'), '0123456789')
          IN ('', 'e', 'e-', 'E', 'E-')
        AND substr(ltrim({text}, ' +-.'), 1, 1) NOT IN ('', 'e', 'E')
        AND replace(replace(replace(lower({text}), ' ', ''), '+', ''), '-', '') NOT LIKE '%e'
        AND length({text}) <= 63
        THEN CAST(CAST({cell} AS NAME) AS DOUBLE PRECISION)
      ELSE CASE lower(trim({text})) WHEN 'true' THEN 1 WHEN 'false' THEN 0 END
    END"""


def quoted(text: str, quote: str) -> str:
    if "\0" in text or (not text and quote == '"'):
        raise InputError(f"SQL cannot hold the name or value {shown(text)}")
    return quote + text.replace(quote, quote * 2) + quote


def literal(value: Label) -> str:
    return quoted(value, "'") if isinstance(value, str) else str(value).upper()


def term(column: Input, missing: list[float], words: list[str]) -> str:
    # Qualified, because SQLite takes an unknown bare "name" for a string.
    cell = "t." + quoted(column.name, '"')
    text = f"CAST({cell} AS TEXT)"
    number = NUMBER.format(cell=cell, text=text)
    is_gap = f"{cell} IS NULL"
    if isinstance(column, LevelInput):
        value = level_term(column, text, number)
    else:
        if words:
            is_gap += f" OR trim({text}) IN ({', '.join(map(literal, words))})"
        is_gap += f" OR {text} = 'NaN'"
        for code in missing:
            is_gap += f" OR {number} = {code!r}"
        for code in missing if column.of_gap is None else ():
            number = f"NULLIF({number}, {code!r})"
        value = f"{column.weight!r} * {number}"
    if isinstance(column, LevelInput) and column.takes_new:
        value = f"COALESCE({value}, 0)"
    if column.of_gap is None:
        return value
    return f"CASE WHEN {is_gap} THEN {column.of_gap!r} ELSE {value} END"


def level_term(column: LevelInput, text: str, number: str) -> str:
    """By its text, or else by its value: 1 may be stored as 1.0, and True as 1."""
    if all(spelling == spelling.strip(" ") for spelling in column.by_text):
        text = f"trim({text})"  # as in a file
    cases = "".join(f"\n      WHEN {literal(t)} THEN {w!r}" for t, w in column.by_text.items())
    if column.by_value:
        values = "".join(f"\n      WHEN {v!r} THEN {w!r}" for v, w in column.by_value.items())
        cases += f"\n      ELSE CASE {number}{values} END"
    return f"CASE {text}{cases} END"


def check_distinct(names: Sequence[str]) -> None:
    """Refuse two names that either database would take for one."""
    seen: dict[str, str] = {}
    for name in names:
        stored = name.translate(ASCII_LOWER).encode()[:LONGEST_NAME].decode(errors="ignore")
        other = seen.setdefault(stored, name)
        if other != name:
            raise InputError(
                f"a database cannot tell the columns {shown(other)} and {shown(name)} apart, as "
                f"SQLite ignores case and PostgreSQL reads only {LONGEST_NAME} bytes: rename one"
            )


def to_sql(model: Model, table: str, keep: Sequence[str]) -> str:
    columns = inputs_of(model)
    check_distinct([column.name for column in columns])
    plus = "\n    + "
    missing, words = missing_numbers(model), gap_words(model)
    terms = [term(column, missing, words) for column in columns]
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
        rows="unscored" if table.lower() != "unscored" else "unscored_rows",
        largest=LARGEST,
        negative=literal(labels[0]),
        positive=literal(labels[1]),
    )
