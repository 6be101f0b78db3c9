"""Any two labels, as the classes 0 and 1."""

from __future__ import annotations

import math
from typing import Any, Union

from .backends import as_lists, is_array, load_numpy, numpy_installed
from .reference import InputError
from .reference.checks import check_sequence

Label = Union[bool, int, float, str]


def encode(y: Any, positive: Any = None) -> tuple[Any, tuple[Label, Label]]:
    """y as truth values, and the labels (negative, positive)."""
    if is_array(y) and numpy_installed():
        y, firsts = load_numpy().first_labels(y)
    else:
        y, firsts = as_lists(y), []
    if not is_array(y):
        check_sequence(y, "y")
        seen = set()
        for i, value in enumerate(y):
            label = value if type(value) in (int, str, bool) else check_label(value, i)
            if label not in seen:
                seen.add(label)
                firsts.append((i, label))
                if len(seen) > 2:
                    break
    found = [check_label(value, i) for i, value in firsts]
    if len(found) > 2:
        raise InputError(
            f"y, row {firsts[2][0]} is a third label, {found[2]!r}, "
            f"after {found[0]!r} and {found[1]!r}: there can be only two"
        )
    labels = order(found, None if positive is None else check_label(positive, None))
    return (y == labels[1] if is_array(y) else [value == labels[1] for value in y]), labels


def check_label(value: Any, row: int | None) -> Label:
    """`value` as a plain Python value that a model file can hold."""
    if getattr(value, "shape", None) == ():
        value = value.item()
    if isinstance(value, (str, int)) or (isinstance(value, float) and math.isfinite(value)):
        return value
    place = "a label" if row is None else f"y, row {row}"
    raise InputError(f"{place} is {value!r:.40}, but must be text, a bool or a finite number")


def order(found: list[Label], positive: Label | None) -> tuple[Label, Label]:
    """(negative, positive). Unless one is chosen, the positive is the one that sorts last."""
    if len(found) < 2:
        found = complete(found[0] if found else 0, positive)
    a, b = found
    if positive is None:
        if isinstance(a, str) != isinstance(b, str):
            raise InputError(f"the labels {a!r} and {b!r} have no order: choose `positive`")
        a, b = sorted(found, key=lambda v: (v.casefold(), v) if isinstance(v, str) else v)
        return a, b
    if positive not in found:
        raise InputError(f"positive is {positive!r}, but the labels are {a!r} and {b!r}")
    return (a, b) if positive == b else (b, a)


def complete(only: Label, positive: Label | None) -> list[Label]:
    """Both labels, for data with one class."""
    if positive is not None and positive != only:
        return [only, positive]
    if only in (0, 1, -1):
        return [only, type(only)(only != 1)]
    if positive is None:
        raise InputError(f"y has the one label {only!r}: use `positive` to say which class it is")
    return [only, f"not {only}" if isinstance(only, str) else type(only)(0)]
