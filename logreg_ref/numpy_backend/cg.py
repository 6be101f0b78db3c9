"""Newton's step by conjugate gradients, which need only products with the Hessian."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from ..reference.stopping import failure
from .arrays import Array
from .block import Block
from .preconditioners import Diagonal, Elimination, exclusive_range
from .problem import Point, Problem, norm

MAX_PRODUCTS = 50_000  # in one fit
SLOW = 15  # products in one solve, past which a better preconditioner is worth looking for


class Iterative:
    """Stands in for a factor of the Hessian at `theta`. It lasts a whole fit: see `move`."""

    def __init__(self, problem: Problem, budget: int) -> None:
        """The fit fails if it needs more than `budget` products."""
        self.problem, self.budget = problem, budget
        self.theta: Array = np.empty(0)
        self.value = math.inf
        self.better: Elimination | None = None
        self.exclusive: Any = None
        self.products = 0

    def move(self, at: Point) -> None:
        self.theta = at.theta
        if not math.isfinite(at.value + at.g.sum()):
            raise failure("overflow")
        if at.value < 0.25 * self.value or self.products > SLOW:  # curvature falls as L does
            self.diagonal, self.value = Diagonal(at), at.value
        if self.products > SLOW:
            if self.exclusive is None:
                self.exclusive = exclusive_range(self.problem.rows.X)
            self.better = Elimination.at(at, *self.exclusive) if self.exclusive else None
        # Float32 products err by 1e-7 of the largest curvature, which must not hide the least.
        single = self.problem.rows.keeps and self.diagonal.spread < 1e7
        self.dtype = np.float32 if single else np.float64

    def whiten(self, g: Array) -> Array:
        return (self.better or self.diagonal).whiten(g)

    def colour(self, u: Array) -> Array:
        return (self.better or self.diagonal).colour(u)

    def times(self, v: Array) -> Array:
        """H v"""
        self.products += 1
        self.budget -= 1
        if self.budget < 0:
            raise failure("precision", "conjugate gradients converge too slowly")
        size = np.abs(v).max() or 1.0  # keeps float32 in its range
        (Hv,) = self.problem.rows.reduce(
            Block.hessian_times, self.theta, (v / size).astype(self.dtype)
        )
        product: Array = size * Hv + self.problem.penalty.times(v)
        return product

    def solve(self, b: Array, accuracy: float, most: int = MAX_PRODUCTS) -> Array:
        from scipy.sparse.linalg import LinearOperator, cg

        M = len(b)
        H = LinearOperator((M, M), lambda u: self.whiten(self.times(self.colour(u))), dtype=float)
        return self.colour(cg(H, self.whiten(b), rtol=accuracy, maxiter=most)[0])

    def step(self, at: Point, near: float) -> Array:
        """No more exact than is useful: rough when far off, and enough to get `near` and stop."""
        distance = norm(self.whiten(at.g)) / math.sqrt(at.value)
        self.products = 0
        # Until we know whether there is a better preconditioner, do not toil with a poor one.
        most = SLOW + 1 if self.exclusive is None else MAX_PRODUCTS
        return self.solve(
            -at.g, min(0.3, max(distance**0.5, 0.01, near / 4 / (distance or near))), most
        )

    def confirm(self, at: Point, d: Array, tol: float) -> Array:
        """The step again, provably within `tol`: a rough one can miss a flat direction entirely."""
        for _ in range(10):
            residual = -at.g - self.times(d)
            error, allowed = self.diagonal.bound(residual), tol * norm(at.theta + d) + 1e-16
            if error <= allowed:
                return d
            d = d + self.solve(residual, max(min(allowed / error / 2, 0.3), 1e-4))
        raise failure("precision", "columns are nearly collinear")
