"""The checks that end a hard fit: could rounding have moved its optimum, or lost its logits?"""

from __future__ import annotations

import numpy as np

from ...reference.floats import EPS
from ...reference.safeguards.precision import (
    NOISE_PROBES,
    allowed_shift,
    check_logits_kept,
    check_noise,
    could_be_swamped,
)
from ...reference.safeguards.progress import StepSize
from ..arrays import Array, InMemory
from ..passes.block import Block
from ..passes.exact import exact_product
from ..passes.rows import Rows
from ..problem import Point
from .iterate import State


def check_result(state: State, d: Array, ever_stalled: bool, tol: float) -> None:
    """Each check takes passes, so a fit that has met no trouble is spared them."""
    point = state.point
    is_untangled = point.problem.rows.change is not None
    length, lam = point.problem.length(point.theta), point.problem.penalty.lam
    met_trouble = is_untangled or ever_stalled or state.curvature.may_hide_flat_directions
    if met_trouble or could_be_swamped(length, lam, point.objective):
        check_noise(rounding_noise(state, tol), tol)
    if is_untangled:
        theta = point.theta + d
        check_same_logits(point.problem.rows, theta, point.problem.exact_coefficients(theta), tol)


def rounding_noise(state: State, tol: float) -> StepSize:
    """How far from here rounding could hide the optimum: through errors in g, and in θ itself."""
    point = state.point
    theta, change = point.theta, point.problem.rows.change
    shares = np.random.default_rng(0).uniform(-1, 1, (NOISE_PROBES, len(theta)))
    made_up_errors = shares * gradient_errors(point)
    steps = [state.curvature.response(point, e, allowed_shift(tol) / 2) for e in made_up_errors]
    moved = max(steps, key=lambda size: size.error)
    last_digits = EPS * np.abs(theta)

    def in_logits(block: Block) -> float:
        terms = block.with_values(np.abs) @ last_digits[:-1] + last_digits[-1]
        return float(block.counted(terms / (1 + np.abs(block.times(theta)))).max())

    in_coefficients = last_digits
    if change:
        in_coefficients = change._replace(recipes=np.abs(change.recipes)).leave(last_digits)
    length = moved.length + (point.problem.origin or point.problem).length(in_coefficients)
    return point.size_from(length, moved.shift + point.problem.rows.largest(in_logits))


def gradient_errors(point: Point) -> Array:
    """The errors that rounding could leave in g, through its sums and any new columns."""
    theta, rows, change = point.theta, point.problem.rows, point.problem.rows.change
    terms = rows.sum(lambda block: block.size_sums(block.terms(theta).wrong))
    terms += point.problem.penalty.term_sizes(theta)
    if change:
        of_original = rows.sum(lambda block: block.unchanged().size_sums(block.terms(theta).wrong))
        terms[change.columns] += corrections(change.recipes, of_original)
    return EPS * terms


def corrections(recipes: Array, sizes: Array) -> Array:
    """For each recipe on columns of these `sizes`, the errors that `exact_product` collects.

    Their sum is rounded in its turn. None exceeds its own term, and a product with the ones or
    with a power of two makes none.
    """
    parts = np.abs(recipes) * sizes[:, None]
    errors = np.minimum(parts, EPS * parts.sum(axis=0))
    is_inexact = np.abs(np.frexp(recipes[:-1])[0]) != 0.5
    return np.asarray(errors[:-1].sum(axis=0, where=is_inexact))


def check_same_logits(rows: Rows, theta: Array, coefficients: Array, tol: float) -> None:
    """Raise unless the user's `coefficients` give the logits that θ gives in these columns."""

    def worst(block: Block) -> float:
        terms = abs(block.raw) @ np.abs(coefficients[:-1])
        missed = missed_logits(block.raw, coefficients, block.times(theta), terms, tol)
        return float(block.counted(missed).max())

    check_logits_kept(rows.largest(worst), tol)


def missed_logits(X: InMemory, theta: Array, z: Array, terms: Array | float, tol: float) -> Array:
    """By what share of 1 + |z| θ misses each row's logit z: in floats or exactly, if that is more.

    Where the terms of w·x + b are huge and cancel, either can be right by luck. `terms` is at least
    Σ_j |w_j x_j|, and tells which rows need the exact sum.
    """
    w, b = theta[:-1], theta[-1]
    missed = np.abs(X @ w + b - z)
    rounding = len(theta) * EPS * (terms + abs(b))
    doubtful = np.flatnonzero(missed + rounding > allowed_shift(tol) * (1 + np.abs(z)))
    if len(doubtful):
        exact = exact_product(X[doubtful], 1.0, theta[:, None])[:, 0]
        missed[doubtful] = np.maximum(missed[doubtful], np.abs(exact - z[doubtful]))
    return np.asarray(missed / (1 + np.abs(z)))
