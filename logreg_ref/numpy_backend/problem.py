"""The objective: passes over the rows, plus the penalty."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np

from ..reference.checks import Options
from ..reference.stopping import failure
from .arrays import Array, is_sparse
from .block import SHORT_ROW, Block
from .exact import changed_columns, transform
from .rows import Rows


class Penalty(NamedTuple):
    """(λ/2) (Σ (scale_j θ_j)² + ‖R θ‖²). R serves changes of variables, and is usually None."""

    lam: float
    scale: Array
    R: Array | None = None

    def times(self, v: Array) -> Array:
        """The penalty's Hessian times v, which for v = θ is its gradient."""
        product = self.scale * (self.scale * v)
        if self.R is not None:
            product += (self.R @ v) @ self.R
        return self.lam * product

    def value(self, theta: Array) -> float:
        if not self.lam:
            return 0.0
        u = self.scale * theta
        if self.R is not None:
            u = np.concatenate([u, self.R @ theta])
        return float(self.lam * u @ u) / 2

    def add_to(self, H: Array) -> Array:
        H.flat[:: len(H) + 1] += self.lam * self.scale**2
        if self.R is not None:
            H += self.lam * (self.R.T @ self.R)
        return H


def mean_and_scale(rows: Rows) -> tuple[Array, Array]:
    """Equation (10). The second pass corrects the rounding of the first."""
    total = len(rows.signs) if rows.c is None else rows.c.sum()
    mean = rows.reduce(Block.moments, np.zeros(rows.X.shape[1]))[0] / total
    gap, size, square = (part / total for part in rows.reduce(Block.moments, mean))
    if not np.isfinite(square).all():
        raise failure("overflow")
    if ((square < 1e-290) & (size > 0)).any():
        raise failure("precision", "a column's values are too small to square")
    variance = square - gap**2
    return mean + gap, np.where(variance > 1e-9 * square, np.sqrt(variance), 1.0)


def make_penalty(rows: Rows, options: Options) -> Penalty:
    scale = np.ones(rows.X.shape[1] + 1)
    if not options.standardize:
        scale[-1] = options.penalize_intercept
        return Penalty(options.lam, scale)
    # X stays as it is: in standardised columns the weights are s·w and the intercept b + m·w.
    mean, scale[:-1] = mean_and_scale(rows)
    scale[-1] = 0
    R = np.append(mean, 1.0)[None] if options.penalize_intercept else None
    return Penalty(options.lam, scale, R)


class Point(NamedTuple):
    problem: Problem
    theta: Array
    value: float
    g: Array
    H: Array | None


class Problem:
    """L as a function of θ. If T is set, the user's coefficients are T θ."""

    def __init__(self, rows: Rows, penalty: Penalty, T: Array | None = None) -> None:
        self.rows, self.penalty, self.T = rows, penalty, T
        self.origin: Problem | None = None
        self.N, self.M = rows.X.shape[0], rows.X.shape[1] + 1
        # A Hessian only steers, so float32 serves until `factorise` finds it too coarse.
        single = self.M > SHORT_ROW + 1 and self.N * self.M**2 > 2e6 and not is_sparse(rows.X)
        self.dtype: Any = np.float32 if single and T is None else float

    def evaluate(self, theta: Array, hessian: bool = False) -> Point:
        loss, g, *rest = self.rows.reduce(Block.evaluate, theta, hessian and self.dtype)
        H = self.penalty.add_to(rest[0]) if hessian else None
        g = g + self.penalty.times(theta)
        return Point(self, theta, loss + self.penalty.value(theta), g, H)

    def original(self, theta: Array) -> Array:
        return theta if self.T is None else self.T @ theta

    def changed(self, T: Array) -> Problem:
        """The user's problem in the variables T⁻¹θ. T leaves the column of ones alone."""
        origin = self.origin or self
        rows, (lam, scale, R) = origin.rows, origin.penalty
        changed = changed_columns(T)
        change = changed, T[:, changed]
        R = np.diag(scale) if R is None else np.vstack([np.diag(scale), R])
        R[:, :-1] = transform(R[:, :-1], R[:, -1], *change)
        penalty = Penalty(lam, np.zeros(self.M), R)
        problem = Problem(type(rows)(rows.X, rows.signs, rows.c, change), penalty, T)
        problem.origin = origin
        return problem


def norm(v: Any) -> float:
    """‖v‖, without the overflow and underflow of squaring."""
    largest = float(np.abs(v).max())
    return largest * math.sqrt((v / largest) @ (v / largest)) if largest else 0.0
