"""Deal rows out into the folds of a cross-validation."""

from __future__ import annotations

import math
import operator
import random
from collections import Counter
from typing import Literal, NamedTuple, SupportsIndex

from .data.names import shown
from .reference import InputError

# Past this many, copies are dealt in packets. A million already makes each fold's sample of a row
# far less noisy than the differences between two values of λ.
MOST_COPIES = 1_000_000

Dealing = Literal["rows", "copies", "whole"]


class Folds(NamedTuple):
    """Each row's weight `c` is cut into equal `pieces`. `hands` has the row of each fold's."""

    hands: list[list[int]]
    pieces: list[int]
    c: list[float]
    dealing: Dealing

    def weights(self, fold: int) -> tuple[list[float], list[float]]:
        """How much of each row is for training, and how much is held out."""
        train, test = list(self.c), [0.0] * len(self.c)
        for row, held in Counter(self.hands[fold]).items():
            piece = self.c[row] / self.pieces[row]
            train[row] = piece * (self.pieces[row] - held)
            test[row] = piece * held
        return train, test


def how_to_deal(classes: list[bool], c: list[float]) -> Dealing:
    """Counts are dealt out as the copies that they stand for. Other weights stay whole.

    A row with a class weight of 10 is still one observation. Its copies in two folds would let
    the model see what it is tested on.
    """
    counted = {(bool(label), weight) for label, weight in zip(classes, c) if weight}
    weights = {weight for _, weight in counted}
    if weights == {1.0}:
        return "rows"
    is_one_for_each_class = len(counted) == len({label for label, _ in counted})
    are_counts = all(weight.is_integer() for weight in weights) and not is_one_for_each_class
    return "copies" if are_counts else "whole"


def deal(classes: list[bool], c: list[float], folds: SupportsIndex, seed: object) -> Folds:
    """The pieces of the rows are shuffled and then dealt out, one class after the other."""
    dealing = how_to_deal(classes, c)
    if dealing == "copies":
        packet = math.ceil(sum(c) / MOST_COPIES)
        pieces = [math.ceil(weight / packet) for weight in c]
    else:
        pieces = [int(weight > 0) for weight in c]
    deck = [row for row, count in enumerate(pieces) for _ in range(count)]
    count = check_folds(folds, len(deck))
    if not 2 <= sum(classes[row] for row in deck) <= len(deck) - 2:
        raise InputError("cross-validation needs at least two rows of each class")

    first_class = classes[deck[0]]
    shuffler(seed).shuffle(deck)
    deck.sort(key=lambda row: classes[row] == first_class)
    return Folds([deck[fold::count] for fold in range(count)], pieces, c, dealing)


def check_folds(folds: SupportsIndex, rows: int) -> int:
    if not isinstance(folds, SupportsIndex) or not 2 <= operator.index(folds) <= rows:
        raise InputError(
            f"folds is {shown(folds)}, but must be a whole number from 2 to the {rows} rows"
        )
    return operator.index(folds)


def shuffler(seed: object) -> random.Random:
    if isinstance(seed, SupportsIndex):
        return random.Random(operator.index(seed))
    if hasattr(seed, "bytes"):  # NumPy's Generator or RandomState
        return random.Random(seed.bytes(16))
    if seed is None or isinstance(seed, (float, str, bytes)):
        return random.Random(seed)
    raise InputError(f"seed is {shown(seed)}, but must be a whole number")
