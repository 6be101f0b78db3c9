"""Any two labels, as the classes 0 and 1."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from typing import NamedTuple, Union

from ..reference import InputError
from .columns import plainness
from .names import folded, listing, shown
from .numbers import EXACT_WHOLE, FALSE_WORDS, TRUE_WORDS, TRUTH, readings

Label = Union[bool, int, float, str]
Labels = tuple[Label, Label]  # negative, positive


class Expected(NamedTuple):
    """What is known of the labels before any is read."""

    positive: Label | None = None  # as the user chose it
    known: Labels | None = None  # a model's
    may_differ: bool = False  # the model's are only the default, 0 and 1
    ranking: Sequence[object] = ()  # from low to high, if the target is declared to be ordered


def check_label(value: object, row: int | None = None) -> Label:
    """`value` as a plain Python value that a model file can hold."""
    if hasattr(value, "item") and getattr(value, "shape", None) == ():
        value = value.item()
    if isinstance(value, (str, int)) or (isinstance(value, float) and math.isfinite(value)):
        return value
    place = "a label" if row is None else f"y, row {row}"
    raise InputError(f"{place} is {shown(value)}, but must be text, a bool or a finite number")


def as_number(label: Label) -> float | None:
    """The number that a label is or spells. A whole number is an int, with all of its digits."""
    if not isinstance(label, str):
        return label
    if re.fullmatch(r"[-+]?[0-9]{1,100}", label):
        return int(label)
    value = min(readings(label), default=None)
    is_whole = value is not None and value.is_integer() and abs(value) < EXACT_WHOLE
    return int(value) if value is not None and is_whole else value


def label_key(label: Label) -> float | str:
    """Equal for the spellings of one label: Yes and YES, or 1, +1, 1.0 and True."""
    number = as_number(label)
    if number is not None:
        return number
    text = folded(str(label)).removesuffix(".")
    return TRUTH.get(text, text)


def group_labels(counts: dict[Label, float]) -> list[list[Label]]:
    """The spellings of each label. The commonest comes first, in a group and among groups."""
    groups: dict[float | str, list[Label]] = {}
    for label in counts:
        groups.setdefault(label_key(label), []).append(label)
    for group in groups.values():
        group.sort(key=lambda label: (counts[label], plainness(str(label))), reverse=True)
    return sorted(groups.values(), key=lambda group: -sum(counts[label] for label in group))


def third_label(third: Label, found: list[Label]) -> str:
    """What is wrong with a target that has all of the labels `found`, as told of one of them."""
    numbers = [as_number(label) for label in found]
    if all(number is not None and 0 <= number <= 1 for number in numbers):
        return (
            f"the target holds proportions, not two labels: {listing(found)}. Give the number of "
            "successes as the target, and the number of trials with --trials or `trials`"
        )
    if len(found) == 3:
        others = " and ".join(
            shown(label) for label in found if label_key(label) != label_key(third)
        )
        return f"{shown(third)} is a third label, after {others}: there can be only two"
    return f"there can be only two labels, but the target has {len(found)}: {listing(found)}"


def settle(found: list[Label], expected: Expected) -> tuple[Labels, list[bool]]:
    """The labels, and whether each of the one or two that were `found` is the positive one."""
    if expected.known and expected.positive is None:
        matches = [match(label, expected.known) for label in found]
        if None not in matches:
            return expected.known, [side == 1 for side in matches]
        if not expected.may_differ:
            known = " and ".join(map(shown, expected.known))
            raise InputError(f"the model's labels are {known}, but the data has {listing(found)}")
    labels = order(found, expected)
    return labels, [label == labels[1] for label in found]


def match(label: Label, labels: Sequence[Label]) -> int | None:
    """Which of `labels` this is. Spelling matters only if it has to."""
    if label in labels:
        return labels.index(label)
    alike = [k for k, other in enumerate(labels) if label_key(other) == label_key(label)]
    return alike[0] if len(alike) == 1 else None


def order(found: list[Label], expected: Expected) -> Labels:
    """Unless one is chosen, the positive label is the one that ranks or else sorts last."""
    positive, ranking = expected.positive, expected.ranking
    if len(found) < 2:
        is_named = positive is None and len(ranking) == 2
        found = list(map(check_label, ranking)) if is_named else complete(found, positive)
    a, b = found
    if positive is not None:
        if positive not in found:
            labels = f"{shown(a)} and {shown(b)}"
            raise InputError(f"positive is {shown(positive)}, but the labels are {labels}")
        return (a, b) if positive == b else (b, a)
    if a in ranking and b in ranking:
        a, b = sorted(found, key=ranking.index)
    elif isinstance(a, str) == isinstance(b, str):
        a, b = sorted(found, key=lambda v: (v.casefold(), v) if isinstance(v, str) else v)
    else:
        raise InputError(f"the labels {shown(a)} and {shown(b)} have no order: choose `positive`")
    return a, b


def complete(found: list[Label], positive: Label | None) -> list[Label]:
    """Both labels, for data with one class."""
    only = found[0] if found else 0
    if positive is not None and positive != only:
        return [only, positive]
    if only in (0, 1, -1):
        return [only, type(only)(only != 1)]
    for pair in zip(FALSE_WORDS, TRUE_WORDS):
        if only in pair:
            return list(pair)
    if positive is None:
        raise InputError(
            f"y has the one label {shown(only)}: use `positive` to say which class it is"
        )
    return [only, f"not {only}" if isinstance(only, str) else type(only)(0)]
