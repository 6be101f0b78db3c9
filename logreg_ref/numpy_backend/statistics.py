"""Standard errors, and the sums that judge a model on labelled rows."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from scipy.linalg import solve_triangular

from ..reference.checks import Options
from ..reference.errors import InputError
from .arrays import Given, as_signs, as_weights, norm
from .curvature.cholesky import factorise
from .interface import point_at
from .passes import threads
from .scorer import probabilities
from .tuning import DEFAULT_TUNING

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ..reference.checks import Departures
    from ..reference.uncertainty import Combination


def standard_errors(
    w: Given,
    b: float,
    X: Given,
    y: Given,
    combinations: list[Combination],
    lam: float = 1.0,
    sample_weight: Given | None = None,
    **departures: Unpack[Departures],
) -> list[float]:
    """√(vᵀH⁻¹v) for each combination v."""
    with threads.Team():
        point = point_at(w, b, X, y, sample_weight, Options(lam, **departures))
        M = len(point.theta)
        if DEFAULT_TUNING.max_columns < M - 1:
            limit = DEFAULT_TUNING.max_columns
            raise InputError(f"standard errors need a Hessian, which is limited to {limit} columns")
        point, factor = factorise(point)
    root = solve_triangular(factor.C, np.eye(M), lower=True).T  # root rootᵀ = H⁻¹
    if change := point.problem.rows.change:  # H is in new columns, which these recipes make
        T = np.eye(M)
        T[:, change.columns] = change.recipes
        root = T @ root
    rows = (np.array(list(v.values())) @ root[list(v)] for v in combinations)
    return [norm(row) for row in rows]


def score_sums(
    logits: Given, y: Given, sample_weight: Given | None, threshold: float, edges: list[float]
) -> dict[str, object]:
    """The fields of `statistics.quality.Sums`."""
    z = np.asarray(logits)
    is_positive = as_signs(y, len(z)) > 0
    c = as_weights(sample_weight, len(z))
    c = np.ones(len(z)) if c is None else c
    p = probabilities(z)
    against = np.where(is_positive, -z, z)
    cells = 2 * is_positive + (p >= threshold)
    bins = np.searchsorted(edges, p)

    _, ranks = np.unique(z, return_inverse=True)
    positives, negatives = np.bincount(ranks, c * is_positive), np.bincount(ranks, c * ~is_positive)
    return {
        "loss": float(c @ np.logaddexp(0, against)),
        "squares": float(c @ probabilities(against) ** 2),
        "ordered_pairs": float(positives @ (np.cumsum(negatives) - negatives / 2)),
        "confusion": np.bincount(cells, c, 4).reshape(2, 2).tolist(),
        "bins": np.transpose(
            [np.bincount(bins, v, len(edges) + 1) for v in (c, c * p, c * is_positive)]
        ).tolist(),
    }
