"""The checks that end a hard fit: could rounding have moved its optimum, or lost its logits?"""

from __future__ import annotations

import numpy as np

from ...reference.floats import EPS
from ...reference.safeguards.precision import allowed_shift, check_logits_kept, check_noise
from ..arrays import Array, InMemory
from ..passes.block import Block
from ..passes.exact import exact_product
from ..problem import Point, Problem
from .iterate import State


def check_result(state: State, d: Array, ever_stalled: bool, tol: float) -> None:
    """Each check takes passes, so a fit that has met no trouble is spared them."""
    point = state.point
    is_untangled = point.problem.rows.change is not None
    if is_untangled or ever_stalled or state.curvature.may_hide_flat_directions:
        error = made_up_error(point)
        check_noise(state.curvature.response(point, error, allowed_shift(tol)), tol)
    if is_untangled:
        check_untangled_logits(point.problem, point.theta + d, tol)


def made_up_error(point: Point) -> Array:
    """An error in g, as large as rounding could leave."""
    theta = point.theta
    terms = point.problem.rows.sum(lambda block: block.size_sums(block.terms(theta).wrong))
    return EPS * terms * np.random.default_rng(0).uniform(-1, 1, len(terms))


def check_untangled_logits(problem: Problem, theta: Array, tol: float) -> None:
    coefficients = problem.exact_coefficients(theta)

    def worst(block: Block) -> float:
        missed = missed_logits(block.raw, coefficients, block.times(theta), tol)
        return float(block.counted(missed).max())

    check_logits_kept(problem.rows.largest(worst), tol)


def missed_logits(X: InMemory, theta: Array, z: Array, tol: float) -> Array:
    """By what share of 1 + |z| θ misses each row's logit z: in floats or exactly, if that is more.

    Where the terms of w·x + b are huge and cancel, either can be right by luck.
    """
    w, b = theta[:-1], theta[-1]
    missed = np.abs(X @ w + b - z)
    rounding = len(theta) * EPS * (abs(X) @ np.abs(w) + abs(b))
    doubtful = np.flatnonzero(missed + rounding > allowed_shift(tol) * (1 + np.abs(z)))
    if len(doubtful):
        exact = exact_product(X[doubtful], 1.0, theta[:, None])[:, 0]
        missed[doubtful] = np.maximum(missed[doubtful], np.abs(exact - z[doubtful]))
    return np.asarray(missed / (1 + np.abs(z)))
