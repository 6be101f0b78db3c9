"""The certificate's sums, on arrays. `reference/certificate.py` explains the proof."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.linalg import solve_triangular

from ..reference import ConvergenceError
from ..reference.certificate import FAR, Certificate, PenaltyRows, cheap_bound, radius, remainder
from ..reference.checks import Options
from ..reference.linalg import EPS
from . import threads
from .arrays import Array
from .block import Block
from .direct import MAX_COLUMNS, factorise
from .exact import exact_product, transform
from .interface import point_at
from .problem import Point, Problem

PIECE = 512  # rows in one sum: its rounding error grows with their number
MAX_WORK = 2e11  # multiplications for the Hessian, past which only the cheap bound is tried
MIN_PIVOT = 1e-5  # stricter than a fit's, since allowances grow with the condition number


def certify(
    w: Any, b: float, X: Any, y: Any, lam: float = 1.0, sample_weight: Any = None, **more: Any
) -> Certificate:
    options = Options(lam, **more)
    with threads.Team():
        at = point_at(w, b, X, y, lam, sample_weight, **more)
        problem, (_, scale, _) = at.problem, at.problem.penalty
        N, M = problem.N, problem.M
        gamma = (N + 3 * M + 16) * EPS
        m = np.zeros(M - 1) if problem.penalty.R is None else problem.penalty.R[0, :-1]
        penalty = PenaltyRows(at.theta.tolist(), options, m.tolist(), scale[:-1].tolist(), gamma)
        sums, (reach, z_error) = problem.rows.reduce(
            cheap_sums, at.theta, scale[:-1], sum_error(problem), by=(np.add, np.maximum)
        )
        proofs = [[math.inf] * M]
        if z_error < 0.1:
            proofs.append(cheap_bound(penalty, sums.tolist(), float(reach), float(z_error), gamma))
        if M <= MAX_COLUMNS and (M <= 500 or (N + M) * M * M <= MAX_WORK or not lam):
            with contextlib.suppress(ConvergenceError):
                proofs.append(hessian_bound(at, penalty, gamma).tolist())
    return Certificate(*proofs)


def sum_error(problem: Problem) -> float:
    """The relative rounding error of a sum over the rows that is taken in pieces."""
    return float(min(PIECE, problem.N) + problem.N // 128 + len(problem.rows.cuts) + 8) * EPS


def pieces(block: Block) -> Iterator[slice]:
    return (slice(i, i + PIECE) for i in range(0, len(block.signs), PIECE))


def row_terms(block: Block, theta: Array, exactly: bool) -> tuple[Array, Array, Array, float]:
    """Each row's residual, its error and its curvature, and the largest error in a logit."""
    X, M = block.raw, len(theta)
    dz = M * EPS * (abs(X) @ np.abs(theta[:-1]) + abs(theta[-1]))
    if exactly:
        z = exact_product(X, 1.0, theta[:, None])[:, 0]
        dz = EPS * np.abs(z) + M * EPS * dz
    else:
        z = X @ theta[:-1] + theta[-1]
    c = np.ones(len(z)) if block.c is None else block.c
    far = (np.abs(z) - dz > FAR) | (c == 0)
    e = np.exp(-np.abs(z))
    r = c * block.signs * np.where(block.signs * z > 0, 1, e) / (1 + e)
    d, dz = np.where(far, 0, c * e / (1 + e) ** 2), np.where(far, 0, dz)
    return r, 16 * EPS * np.abs(r) + 2 * d * dz + c * math.exp(-FAR), d, float(dz.max())


def cheap_sums(block: Block, theta: Array, s: Array, gamma: float) -> tuple[Array, Array]:
    r, r_error, d, z_error = row_terms(block, theta, False)
    weights = np.stack([r, r_error + gamma * np.abs(r), d, d])
    sums = np.zeros((4, len(theta)))
    for piece in pieces(block):
        X = block.X[piece]
        sums[::2, :-1] += weights[::2, piece] @ X
        sums[1::2, :-1] += weights[1::2, piece] @ abs(X)
        sums[:, -1] += weights[:, piece].sum(axis=1)
    squares = block.X.power(2) if block.sparse else block.X**2
    return sums, np.array([np.sqrt(np.max(squares @ s**-2)), z_error])


def hessian_bound(at: Point, penalty: PenaltyRows, gamma: float) -> Array:
    """Equation (11), in the well-conditioned columns B = A T of `factorise`."""
    at.problem.dtype = float
    problem = factorise(at, MIN_PIVOT)[0].problem
    M, rows, theta = problem.M, problem.rows, at.theta
    T = np.eye(M) if problem.T is None else problem.T
    # The penalty's rows, in the new variables. Unlike the data's, they end in 0 or 1.
    P = np.diag([*penalty.s, 1.0])
    P[-1, :-1] = penalty.m
    largest = np.abs(P).max(axis=0)
    if rows.change:
        P[:, :-1] = transform(P[:, :-1], P[:, -1], *rows.change)
    r, r_error, d = np.array([penalty.r, penalty.r_error, penalty.d])

    (H,) = rows.reduce(curvature_sum, theta, rows.change is not None)
    H += (P.T * d) @ P
    try:
        W = solve_triangular(np.linalg.cholesky(H), np.eye(M), lower=True).T  # W Wᵀ = H⁻¹
    except ValueError:  # not positive definite, or not finite
        return np.full(M, np.inf)
    units = np.linalg.norm(W, axis=1)
    g, g_size, totals, peaks, in_data = rows.reduce(
        hessian_sums, theta, rows.change is not None, W, by=(np.add,) * 3 + (np.maximum,) * 2
    )
    (spread, r_total, d_total), (R, R_all, z_error) = totals, peaks
    blur = 0.0  # what even `exact_product` can lose, in one row of B
    if rows.change:
        changed, columns = rows.change
        blur = (M * EPS) ** 2 * (np.maximum(largest, in_data) @ np.abs(columns)) @ units[changed]
    g_error = sum_error(problem) * g_size + (M + 2) * EPS * (np.abs(r) @ np.abs(P))
    noise = spread + r_error @ np.linalg.norm(P @ W, axis=1)
    noise += g_error @ units + blur * (r_total + np.abs(r).sum())
    condition = np.sqrt(H.diagonal()) @ units
    slack = 2 * z_error + penalty.slack + 4 * gamma * condition**2
    slack += 3 * blur * math.sqrt(d_total + d.sum())
    whitened = (g + r @ P) @ W
    nu, u, sizes = float(np.linalg.norm(whitened)), W @ whitened, np.linalg.norm(T @ W, axis=1)
    reached = radius(nu + noise, R + blur, slack) if z_error < 0.1 else math.inf
    beyond = remainder(nu, noise, reached * (R_all + blur), slack)
    steps = np.abs(T @ u) + gamma * (np.abs(T) @ (np.abs(W) @ np.abs(whitened)))
    bounds: Array = np.minimum(reached * sizes, steps + beyond * sizes)
    return bounds


def curvature_sum(block: Block, theta: Array, exactly: bool) -> tuple[Array]:
    return (block.gram(row_terms(block, theta, exactly)[2]),)


def hessian_sums(block: Block, theta: Array, exactly: bool, W: Array) -> tuple[Array, ...]:
    r, r_error, d, z_error = row_terms(block, theta, exactly)
    g, g_size, largest = np.zeros((3, len(theta)))
    leverage = np.empty(len(r))
    for piece in pieces(block):
        X = block.X[piece]
        g += np.append(r[piece] @ X, r[piece].sum())
        g_size += np.append(np.abs(r[piece]) @ abs(X), np.abs(r[piece]).sum())
        leverage[piece] = np.linalg.norm(X @ W[:-1] + W[-1], axis=1)
    if exactly:
        peaks = abs(block.raw).max(axis=0)
        largest = np.append(peaks.toarray() if block.sparse else peaks, 1.0)
    totals = np.array([r_error @ leverage, np.abs(r).sum(), d.sum()])
    return (
        g,
        g_size,
        totals,
        np.array([leverage.max(where=d > 0, initial=0), leverage.max(), z_error]),
        largest,
    )
