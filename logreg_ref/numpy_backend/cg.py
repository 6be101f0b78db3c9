"""Newton's step by conjugate gradients, for more columns than a Hessian can be formed for."""

from __future__ import annotations

import math
from typing import Any, Callable

import numpy as np

from ..reference.stopping import failure
from .arrays import Array
from .block import Block
from .problem import Point, norm

MAX_PRODUCTS = 5000


class Diagonal:
    """Stands in for a factor: columns centred and scaled by the Hessian at `theta`."""

    def __init__(self, at: Point) -> None:
        self.theta, self.problem = at.theta, at.problem
        lam, scale, R = at.problem.penalty
        diagonal, edge = at.problem.rows.reduce(Block.hessian_edges, at.theta)
        if not math.isfinite(diagonal.sum() + at.value):
            raise failure("overflow")
        self.least = lam * scale[:-1] ** 2  # the curvature that the penalty alone guarantees
        diagonal += self.least if R is None else self.least + lam * R[0, :-1] ** 2
        edge += at.problem.penalty.times(np.append(np.zeros(len(diagonal)), 1.0))
        self.centre = edge[:-1] / edge[-1]
        # Centring can cancel to nothing but rounding error.
        floor = np.maximum(self.least, 1e-14 * diagonal)
        centred = np.maximum(diagonal - self.centre * edge[:-1], floor)
        self.sizes = np.sqrt(np.append(centred, edge[-1]))

    def whiten(self, g: Array) -> Array:
        u = g.copy()
        u[:-1] -= g[-1] * self.centre
        u /= self.sizes
        return u

    def colour(self, u: Array) -> Array:
        v = u / self.sizes
        v[-1] -= self.centre @ v[:-1]
        return v

    def product(self, u: Array) -> Array:
        """The Hessian times u, in the whitened variables."""
        v = self.colour(u)
        (Hv,) = self.problem.rows.reduce(Block.hessian_times, self.theta, v)
        return self.whiten(Hv + self.problem.penalty.times(v))

    def step(self, at: Point) -> Array:
        """Rough while far from the optimum, where an exact step would be wasted."""
        b = self.whiten(-at.g)
        distance = math.sqrt(b @ b / at.value)
        self.u = solve(self.product, b, rtol=min(0.3, max(distance**0.5, 0.01)))[0]
        return self.colour(self.u)

    def confirm(self, at: Point, d: Array, tol: float) -> Array:
        """The step again, provably within `tol`: a rough one can miss a flat direction entirely.

        In variables where the penalty's Hessian is the identity, the error is at most the residual.
        """
        ratio = self.sizes / np.append(np.sqrt(self.least), self.sizes[-1])
        allowed = tol * (norm(at.theta) + norm(d)) * math.sqrt(self.least.min())
        u, failed = solve(
            lambda v: ratio * self.product(ratio * v),
            ratio * self.whiten(-at.g),
            x0=self.u / ratio,
            M=operator(lambda r: r / ratio**2, len(ratio)),
            rtol=0,
            atol=max(allowed, 1e-300),
        )
        if failed:
            raise failure("precision", "columns are nearly collinear")
        return self.colour(ratio * u)


def operator(product: Callable[[Array], Array], M: int) -> Any:
    from scipy.sparse.linalg import LinearOperator

    return LinearOperator((M, M), product, dtype=float)


def solve(product: Callable[[Array], Array], b: Array, **settings: Any) -> tuple[Array, int]:
    from scipy.sparse.linalg import cg

    u, failed = cg(operator(product, len(b)), b, maxiter=MAX_PRODUCTS, **settings)
    return u, failed
