"""Choose λ by cross-validation."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, Callable, NamedTuple

from . import api, backends, frames, labels
from .model import Model
from .reference import ConvergenceError, InputError
from .reference.checks import check_vector, check_weights

GRID = [10 ** (k / 2) for k in range(10, -11, -1)]


class CrossValidation(NamedTuple):
    """The best λ, the model fitted to all rows with it, and each λ's held-out log loss per row."""

    lam: float
    model: Model
    lams: list[float]
    losses: list[float]


def cross_validate(
    X: Any,
    y: Any,
    lams: Sequence[float] | None = None,
    *,
    folds: int = 5,
    seed: int = 0,
    sample_weight: Any = None,
    positive: Any = None,
    backend: str = "auto",
    progress: Callable[[str], object] | None = None,
    **options: Any,
) -> CrossValidation:
    """The λ of `lams` with the least held-out log loss. `options` are those of `fit`."""
    path = sorted(set(GRID if lams is None else check_vector(lams, "lams", "item")), reverse=True)
    if not path:
        raise InputError("lams is empty")
    rows, _ = frames.features(X, baseline=path[-1] == 0)
    classes = backends.as_lists(labels.encode(frames.vector(y), positive)[0])
    c = check_weights(backends.as_lists(frames.vector(sample_weight)), len(classes))
    fold_of = assign(classes, c, folds, seed)
    backend, module = backends.choose(
        backend, rows, options.get("solver", "auto"), len(path) * folds
    )
    if backend == "numpy":  # convert once, not for every fit
        rows, classes = module.as_matrix(rows), module.as_vector(classes, "y")

    totals = [0.0] * len(path)
    for fold in range(folds):
        # A weight of zero leaves a row out, so X is never split or copied.
        train, test = ([ci * ((k == fold) == held) for ci, k in zip(c, fold_of)] for held in (0, 1))
        if backend == "numpy":
            train, test = module.as_vector(train, "c"), module.as_vector(test, "c")
        start = None
        for k, lam in enumerate(path):
            if progress:
                progress(f"fold {fold + 1} of {folds}, λ = {lam:.3g}")
            try:
                model = api.fit(
                    rows, classes, lam, sample_weight=train, start=start, backend=backend, **options
                )
            except ConvergenceError:
                if k == 0:
                    raise
                totals[k:] = [math.inf] * (len(path) - k)  # a weaker penalty would fare no better
                break
            start = model.w, model.b
            totals[k] += api.objective(
                *start, rows, classes, 0, sample_weight=test, backend=backend
            )
    best = path[totals.index(min(totals))]
    model = api.fit(
        X, y, best, sample_weight=sample_weight, positive=positive, backend=backend, **options
    )
    return CrossValidation(best, model, path, [total / sum(c) for total in totals])


def assign(classes: list[bool], c: list[float], folds: int, seed: int) -> list[int]:
    """Each row's fold. The rows are shuffled and then dealt out, one class after the other."""
    import random

    counted = [i for i, ci in enumerate(c) if ci]
    if not isinstance(folds, int) or not 2 <= folds <= len(counted):
        raise InputError(f"folds is {folds!r}, but must be from 2 to the {len(counted)} rows")
    if not 2 <= sum(classes[i] for i in counted) <= len(counted) - 2:
        raise InputError("cross-validation needs at least two rows of each class")
    random.Random(seed).shuffle(counted)
    counted.sort(key=lambda i: classes[i] == classes[0])
    fold_of = [0] * len(classes)
    for turn, i in enumerate(counted):
        fold_of[i] = turn % folds
    return fold_of
