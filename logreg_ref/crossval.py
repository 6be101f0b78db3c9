"""Choose λ by cross-validation."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Callable, NamedTuple, SupportsIndex

from . import backends, evaluation
from .api import fit_dataset
from .data.dataset import Dataset
from .data.memory import Given, Labelled, Meaning, learn_dataset
from .evaluation import Penalty
from .fitting import Method, solve
from .model import Model
from .reference import ConvergenceError, Fit, InputError
from .reference.checks import check_vector, check_weights

if TYPE_CHECKING:
    from .data.vectors import Vector
    from .folds import Dealing

GRID = [10 ** (k / 2) for k in range(10, -11, -1)]


class CrossValidation(NamedTuple):
    """The best λ, the model fitted to all rows with it, and each λ's held-out log loss per row.

    `dealt` says what went into the folds: "rows", the "copies" that counts stand for, or rows with
    their weights "whole".
    """

    lam: float
    model: Model
    lams: list[float]
    losses: list[float]
    dealt: Dealing


class Search(NamedTuple):
    lams: Sequence[float] = GRID
    folds: SupportsIndex = 5
    seed: object = 0
    progress: Callable[[str], object] | None = None


def cross_validate(
    X: Given,
    y: Given,
    lams: Sequence[float] | None = None,
    *,
    folds: SupportsIndex = 5,
    seed: object = 0,
    progress: Callable[[str], object] | None = None,
    backend: str = "auto",
    solver: str = "auto",
    tol: float | None = None,
    max_iter: int | None = None,
    sample_weight: Given = None,
    penalize_intercept: bool = True,
    standardize: bool = False,
    positive: object = None,
    categorical: Sequence[str | int] = (),
    trials: Given = None,
    baseline: Mapping[str | int, object] | None = None,
    missing: str = "error",
    start: tuple[Given, float] | None = None,
    callback: Callable[[Fit], object] | None = None,
) -> CrossValidation:
    """The λ of `lams` with the least held-out log loss. From `backend` on, all is as in `fit`."""
    method = Method(backend, solver, tol, max_iter, start, callback)
    meaning = Meaning(positive, categorical, baseline, missing)
    data = learn_dataset(Labelled(X, y, sample_weight, trials), meaning, method.reads_for)
    search = Search(GRID if lams is None else lams, folds, seed, progress)
    penalty = Penalty(penalize_intercept=penalize_intercept, standardize=standardize)
    return cross_validate_dataset(data, search, penalty, method)


def cross_validate_dataset(
    data: Dataset, search: Search, penalty: Penalty, method: Method
) -> CrossValidation:
    """`penalty` gives the departures; its λ is not used."""
    from .blame import explain
    from .folds import deal

    path = sorted(set(check_vector(search.lams, "lams", "item")), reverse=True)
    if not path:
        raise InputError("lams is empty")
    classes = backends.as_lists(data.y)
    c = check_weights(backends.as_lists(data.weights), len(classes))
    folds = deal(classes, c, search.folds, search.seed)
    count = len(folds.hands)
    backend, _ = backends.choose(method.backend, data.X, method.solver, len(path) * count)
    method = method._replace(backend=backend)
    data = converted(data, backend)

    totals = [0.0] * len(path)
    for fold in range(count):
        # A weight of zero leaves a row out, so X is never split or copied.
        train, test = (as_weights(weights, backend) for weights in folds.weights(fold))
        start = method.start
        refilled = data.refilled(train)
        for k, lam in enumerate(path):
            rows = refilled.for_penalty(lam)  # as the final fit would be
            if search.progress:
                search.progress(f"fold {fold + 1} of {count}, λ = {lam:.3g}")
            guess = method._replace(start=start if k == 0 else start_for(rows, start))
            training = rows._replace(weights=train)
            try:
                _, found = solve(training, penalty._replace(lam=lam), guess)
            except ConvergenceError as error:
                if k == 0:
                    explain(error, training, backend)
                    raise
                totals[k:] = [math.inf] * (len(path) - k)  # a weaker penalty would fare no better
                break
            start = found.w, found.b
            held_out = rows._replace(weights=test)
            totals[k] += evaluation.loss(found.w, found.b, held_out, backend)

    best = totals.index(min(totals))
    data = data.for_penalty(path[best])
    final = method._replace(start=start_for(data, method.start))
    model = fit_dataset(data, penalty._replace(lam=path[best]), final)
    losses = [total / sum(c) for total in totals]
    return CrossValidation(path[best], model, path, losses, folds.dealing)


def converted(data: Dataset, backend: str) -> Dataset:
    """In the backend's own types, so that they are made once and not for every fit."""
    X, y, weights = data.arguments(backend)
    if backend == "numpy":
        arrays = backends.load_numpy()
        X, y = arrays.as_matrix(X), arrays.as_vector(y, "y")
    return data._replace(X=X, y=y, weights=weights)


def as_weights(weights: list[float], backend: str) -> Vector:
    return backends.load_numpy().as_vector(weights, "c") if backend == "numpy" else weights


def start_for(data: Dataset, start: tuple[Given, float] | None) -> tuple[Given, float] | None:
    """Baselines take weights away at λ = 0, so a guess from another λ does not fit there."""
    columns = data.schema.columns or ()
    return None if any(column.baseline is not None for column in columns) else start
