"""The certificate's sums, on arrays. `reference/certificate.py` explains the proof."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy.linalg import solve_triangular

from ..reference.certificate import (
    FAR,
    MAX_LOGIT_ERROR,
    Certificate,
    PenaltyRows,
    cheap_bound,
    radius,
    remainder,
)
from ..reference.checks import Options
from ..reference.errors import ConvergenceError
from ..reference.floats import EPS
from .arrays import Array, Given, to_dense
from .curvature.cholesky import factorise
from .interface import point_at
from .passes import threads
from .passes.block import Block
from .passes.exact import exact_product
from .passes.rows import Rows
from .problem import Point

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ..reference.checks import Departures

PIECE = 512  # rows in one sum: its rounding error grows with their number
MAX_WORK = 2e11  # multiplications for the Hessian, past which only the cheap bound is tried
ALWAYS_HESSIAN = 500  # up to this many coefficients, a Hessian takes no longer than a fit did
# Stricter than a fit's, since the allowances grow with the condition number.
LEAST_EIGENVALUE = 1e-6


class RowTerms(NamedTuple):
    """Each row's residual r ± r_error and its curvature, and the largest error in any logit."""

    r: Array
    r_error: Array
    curvatures: Array
    z_error: float


class Sums(NamedTuple):
    """A block's results: those that add up over the blocks, and those whose largest counts."""

    totals: Array
    peaks: Array


def merged(first: Sums, second: Sums) -> Sums:
    return Sums(first.totals + second.totals, np.maximum(first.peaks, second.peaks))


def certify(
    w: Given,
    b: float,
    X: Given,
    y: Given,
    lam: float = 1.0,
    sample_weight: Given | None = None,
    **departures: Unpack[Departures],
) -> Certificate:
    options = Options(lam, **departures)
    with threads.Team():
        point = point_at(w, b, X, y, sample_weight, options)
        theta, rows = point.theta, point.problem.rows
        scale, R = point.problem.penalty.scale, point.problem.penalty.R
        N, M = rows.N, len(theta)
        gamma = (N + 3 * M + 16) * EPS
        m, s = R[0, :-1] if len(R) else np.zeros(rows.K), scale[:-1]
        penalty = PenaltyRows(theta.tolist(), options, m.tolist(), s.tolist(), gamma)
        error = sum_error(rows)
        sums = rows.reduce(lambda block: cheap_sums(block, theta, s, error), merged)
        reach, z_error = sums.peaks.tolist()
        proofs = [[math.inf] * M]
        if z_error < MAX_LOGIT_ERROR:
            proofs.append(cheap_bound(penalty, sums.totals.tolist(), reach, z_error, gamma))
        affordable = M <= ALWAYS_HESSIAN or (N + M) * M * M <= MAX_WORK or lam == 0
        if affordable and rows.tuning.max_columns >= M:
            with contextlib.suppress(ConvergenceError):
                proofs.append(hessian_bound(point, penalty, gamma).tolist())
    return Certificate(*proofs)


def sum_error(rows: Rows) -> float:
    """The relative rounding error of a sum over the rows that is taken in pieces."""
    return float(min(PIECE, rows.N) + rows.N // 128 + len(rows.edges) + 8) * EPS


def pieces(block: Block) -> Iterator[slice]:
    return (slice(i, i + PIECE) for i in range(0, len(block.signs), PIECE))


def row_terms(block: Block, theta: Array, exactly: bool) -> RowTerms:
    X, M = block.raw, len(theta)
    z_errors = M * EPS * (abs(X) @ np.abs(theta[:-1]) + abs(theta[-1]))
    if exactly:
        z = exact_product(X, 1.0, theta[:, None])[:, 0]
        z_errors = EPS * np.abs(z) + M * EPS * z_errors
    else:
        z = X @ theta[:-1] + theta[-1]
    c = np.ones(len(z)) if block.c is None else block.c
    far = (np.abs(z) - z_errors > FAR) | (c == 0)
    e = np.exp(-np.abs(z))
    r = c * block.against * np.where(block.against * z > 0, 1, e) / (1 + e)
    curvatures = np.where(far, 0, c * e / (1 + e) ** 2)
    z_errors = np.where(far, 0, z_errors)
    r_error = 16 * EPS * np.abs(r) + 2 * curvatures * z_errors + c * math.exp(-FAR)
    return RowTerms(r, r_error, curvatures, float(z_errors.max()))


def cheap_sums(block: Block, theta: Array, s: Array, gamma: float) -> Sums:
    """The four sums that `cheap_bound` takes; and the largest ‖x / s‖ and error in a logit."""
    r, r_error, curvatures, z_error = row_terms(block, theta, False)
    weights = np.stack([r, r_error + gamma * np.abs(r), curvatures, curvatures])
    sums = np.zeros((4, len(theta)))
    for piece in pieces(block):
        X = block.X[piece]
        sums[::2, :-1] += weights[::2, piece] @ X
        sums[1::2, :-1] += weights[1::2, piece] @ abs(X)
        sums[:, -1] += weights[:, piece].sum(axis=1)
    reach = np.sqrt(np.max(block.with_values(np.square) @ s**-2))
    return Sums(sums, np.array([reach, z_error]))


def well_apart(point: Point) -> Rows:
    """The rows in columns B = A T that are well apart, for a T that floats hold exactly."""
    try:
        change = factorise(point, LEAST_EIGENVALUE)[0].problem.rows.change
    except ConvergenceError:
        change = factorise(point)[0].problem.rows.change
    rows = point.problem.rows
    return rows.changed(change._replace(tails=0 * change.tails)) if change else rows


def hessian_bound(point: Point, penalty: PenaltyRows, gamma: float) -> Array:
    """Equations (11) and (13)."""
    rows, theta = well_apart(point), point.theta
    M, change, exactly = len(theta), rows.change, rows.change is not None
    # The penalty's rows, in the new variables. Unlike the data's, they end in 0 or 1.
    P = np.diag([*penalty.s, 1.0])
    P[-1, :-1] = penalty.m
    largest_in_P = np.abs(P).max(axis=0)
    T = np.eye(M)
    if change:
        T[:, change.columns] = change.recipes
        P[:, :-1] = change.apply(P[:, :-1], P[:, -1])
    r, r_error, curvatures = np.array([penalty.r, penalty.r_error, penalty.curvatures])

    H = rows.sum(lambda block: block.gram(row_terms(block, theta, exactly).curvatures))
    H += (P.T * curvatures) @ P
    try:
        W = solve_triangular(np.linalg.cholesky(H), np.eye(M), lower=True).T  # W Wᵀ = H⁻¹
    except ValueError:  # not positive definite, or not finite
        return np.full(M, np.inf)
    units = np.linalg.norm(W, axis=1)
    totals, peaks = rows.reduce(lambda block: hessian_sums(block, theta, exactly, W), merged)
    g, g_size, (spread, r_total, curvature_total) = np.split(totals, [M, 2 * M])
    largest_in_data, (R, R_all, z_error) = np.split(peaks, [M])
    blur = 0.0  # what even `exact_product` can lose, in one row of B
    if change:
        terms = np.maximum(largest_in_P, largest_in_data) @ np.abs(change.recipes)
        blur = (M * EPS) ** 2 * terms @ units[change.columns]
    g_error = sum_error(rows) * g_size + (M + 2) * EPS * (np.abs(r) @ np.abs(P))
    noise = spread + r_error @ np.linalg.norm(P @ W, axis=1)
    noise += g_error @ units + blur * (r_total + np.abs(r).sum())
    condition = np.sqrt(H.diagonal()) @ units
    slack = 2 * z_error + penalty.slack + 4 * gamma * condition**2
    slack += 3 * blur * math.sqrt(curvature_total + curvatures.sum())
    whitened = (g + r @ P) @ W
    nu, u, sizes = float(np.linalg.norm(whitened)), W @ whitened, np.linalg.norm(T @ W, axis=1)
    reached = radius(nu + noise, R + blur, slack) if z_error < MAX_LOGIT_ERROR else math.inf
    beyond = remainder(nu, noise, reached * (R_all + blur), slack)
    steps = np.abs(T @ u) + gamma * (np.abs(T) @ (np.abs(W) @ np.abs(whitened)))
    bounds: Array = np.minimum(reached * sizes, steps + beyond * sizes)
    return bounds


def hessian_sums(block: Block, theta: Array, exactly: bool, W: Array) -> Sums:
    """Totals: g, its terms' sizes, and three scalars. Peaks: each column's, and three scalars."""
    r, r_error, curvatures, z_error = row_terms(block, theta, exactly)
    g, g_size, largest = np.zeros((3, len(theta)))
    leverage = np.empty(len(r))
    for piece in pieces(block):
        X = block.X[piece]
        g += np.append(r[piece] @ X, r[piece].sum())
        g_size += np.append(np.abs(r[piece]) @ abs(X), np.abs(r[piece]).sum())
        leverage[piece] = np.linalg.norm(X @ W[:-1] + W[-1], axis=1)
    if exactly:
        largest = np.append(to_dense(abs(block.raw).max(axis=0)), 1.0)
    totals = [r_error @ leverage, np.abs(r).sum(), curvatures.sum()]
    peaks = [leverage.max(where=curvatures > 0, initial=0), leverage.max(), z_error]
    return Sums(np.concatenate([g, g_size, totals]), np.concatenate([largest, peaks]))
