"""Match the names of someone's coefficients with a table's columns and levels.

Each library names a level in its own way: speciesGentoo, species[T.Gentoo], C(species)[Gentoo],
species_Gentoo. Without their wrappings and punctuation, all are the column's name and the level.
"""

from __future__ import annotations

import re

from ..data.columns import Column, Levels
from ..data.dataset import Dataset
from ..data.files.training import Choice
from ..data.names import Names, folded, listing, shown, suggest
from ..data.numbers import TRUE_WORDS, value_of
from ..data.table import Table
from ..reference import InputError

WRAPPED = r"(?:C|Q|factor|as\.factor)\(([^,()]*)[^()]*\)"  # C(x), Q("x"), factor(x)


def bare(text: str) -> str:
    """Its letters and digits."""
    return re.sub(r"[\W_]+", "", folded(text))


class Terms:
    """`weights` are by name. `choose` and then `arrange` are called as the data is read."""

    def __init__(self, weights: dict[str, float]) -> None:
        self.weights = weights
        self.levels: dict[str, dict[str, str]] = {}  # by column: each term, with what follows it
        self.unused: list[str] = []

    def choose(self, table: Table, offered: list[int]) -> Choice:
        """The columns that the terms name. Those named with a level are categorical."""
        names = [table.names[j] for j in offered]
        finder = Finder(names, table.name)
        for term in self.weights:
            name, rest = finder.split(term)
            self.levels.setdefault(name, {})[term] = rest
        self.unused = [name for name in names if name not in self.levels]
        used = [j for j in offered if table.names[j] in self.levels]
        coded = [j for j in used if any(map(is_code, self.levels[table.names[j]].values()))]
        return Choice(used, coded)

    def arrange(self, data: Dataset) -> tuple[Dataset, list[float]]:
        """The data with a baseline wherever a level has no term, and the weights in its order."""
        w: list[float] = []
        kept: dict[str, list[str]] = {}
        for column in data.schema.columns or ():
            terms = self.levels[column.name]
            if column.levels is None:
                w.append(self.weights[numeric_term(column, terms)])
                continue
            term_of = level_terms(column, terms)
            absent = [level for level in column.levels if level not in term_of]
            if len(absent) > 1:
                raise InputError(
                    f"only one level of {shown(column.name)} can be the baseline, but these have "
                    f"no coefficient: {listing(absent)}"
                )
            present = [level for level in column.levels if level in term_of]
            w += [self.weights[term_of[level]] for level in present]
            if absent:
                kept[column.name] = absent + present
        return data.with_baselines(kept), w


class Finder:
    def __init__(self, names: list[str], file: str) -> None:
        self.index = Names(names, file)
        self.by_bare: dict[str, list[str]] = {}
        for name in names:
            self.by_bare.setdefault(bare(name), []).append(name)

    def split(self, term: str) -> tuple[str, str]:
        """The column that a term begins with, the longest if several, and what follows it."""
        if self.index.matches(term):
            return self.index.names[self.index.find(term)], ""
        plain = re.sub(r"\[(?:T\.)?(.*)\]$", r"=\1", re.sub(WRAPPED, r"\1", term))
        for end in range(len(plain), 0, -1):
            found = self.by_bare.get(bare(plain[:end]), []) if plain[end - 1].isalnum() else []
            if len(found) > 1:
                raise InputError(f"the coefficient {shown(term)} could be for {listing(found)}")
            if found:
                return found[0], plain[end:]
        hint = suggest(term, self.index.names)
        raise InputError(f"{self.index.among} has no column for {shown(term)}. {hint}")


def level_in(rest: str) -> str:
    """What follows a column's name, without what joins the two."""
    return re.sub(r"""^[`"']?[=_]?""", "", rest)


def is_code(rest: str) -> bool:
    """Whether it is a level that would otherwise be read as a number."""
    return value_of(level_in(rest)) is not None and level_in(rest) not in TRUE_WORDS


def numeric_term(column: Column, terms: dict[str, str]) -> str:
    """R calls a bool's coefficient flagTRUE."""
    own = [term for term, rest in terms.items() if bare(rest) in ("", "true")]
    if len(own) != 1 or len(terms) != 1:
        name = shown(column.name)
        raise InputError(f"{name} is numeric, so it has one coefficient, not {listing(terms)}")
    return own[0]


def level_terms(column: Column, terms: dict[str, str]) -> dict[str, str]:
    """The term of each level that has one."""
    levels = column.levels or ()
    finder = Levels(column)
    term_of: dict[str, str] = {}
    for term, rest in terms.items():
        text = level_in(rest)
        value = value_of(text)
        k = finder.find(text)
        if k is None and value is not None:
            k = finder.find(value)
        alike = [levels[k]] if k is not None else [v for v in levels if bare(v) == bare(text)]
        if len(alike) != 1 or alike[0] in term_of:
            name = shown(column.name)
            raise InputError(f"{shown(term)} does not name one level of {name}: {listing(levels)}")
        term_of[alike[0]] = term
    return term_of
