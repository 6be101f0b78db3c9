"""The specification penalises the intercept. Say so where that visibly spoils a fit."""

from __future__ import annotations

import contextlib
import math

from .. import evaluation
from ..data.dataset import Dataset
from ..evaluation import Penalty
from ..fitting import Method, solve
from ..reference import ConvergenceError, Fit

# If the columns have cut the loss to this share already, the intercept cannot be costing much.
GOOD_ENOUGH = 0.2
VISIBLE_SHARE = 0.1  # of what the columns explain
VISIBLE_LOSS = 0.001  # for each row


def blind_loss(data: Dataset) -> float:
    """The least loss of a model with no columns."""
    counts = data.class_weights()
    return -sum(count * math.log(count / sum(counts)) for count in counts if count)


def intercept_notes(
    w: list[float], b: float, data: Dataset, penalty: Penalty, backend: str = "auto"
) -> list[str]:
    """For coefficients at the optimum: one note, or none."""
    if not penalty.lam or not penalty.penalize_intercept or penalty.standardize:
        return []
    total = sum(data.class_weights())
    blind = blind_loss(data) / total
    now = evaluation.loss(w, b, data, backend) / total
    if not blind or now <= GOOD_ENOUGH * blind:
        return []
    # One step towards the fit with a free intercept shows most of what there is to gain.
    steps: list[Fit] = []
    one_step = Method(backend, "newton", max_iter=1, start=(w, b), callback=steps.append)
    with contextlib.suppress(ConvergenceError):
        solve(data, penalty._replace(penalize_intercept=False), one_step)
    free = evaluation.loss(steps[0].w, steps[0].b, data, backend) / total if steps else now
    by_chance = 1 / total
    if now - free <= max(VISIBLE_SHARE * (blind - free), by_chance, VISIBLE_LOSS):
        return []
    return [
        f"The penalty on the intercept is costing fit: without it the log loss falls from "
        f"{now:.3f} to {free:.3f} or less. Columns far from zero, such as calendar years, cause "
        "this. Use --standardize or --no-penalize-intercept; in Python, standardize=True or "
        "penalize_intercept=False."
    ]
