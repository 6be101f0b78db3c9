"""Cholesky's factor of a symmetric matrix, if rounding leaves it worth having."""

from __future__ import annotations

import math

import numpy as np
from scipy.linalg import lapack

from ...reference.errors import failure
from ..arrays import Array


def sound_factor(H: Array, limit: float, least_curvatures: Array | float = 0.0) -> Array | None:
    """C with C Cᵀ = H, in the lower triangle. None if H is nearly singular.

    That is: if H, scaled to a unit diagonal, has an eigenvalue under `limit`. H must exceed the
    diagonal matrix of `least_curvatures`, which is often enough to rule that out at no cost.
    """
    C, failed = lapack.dpotrf(H, lower=1, clean=0)
    if failed:
        return None
    diagonal = H.diagonal()
    surely_sound = np.minimum.reduce(least_curvatures / diagonal) > limit
    return np.asarray(C) if surely_sound or least_eigenvalue(C, diagonal) > limit else None


def least_eigenvalue(C: Array, diagonal: Array) -> float:
    """An estimate for C Cᵀ scaled to a unit diagonal: LAPACK's, of 1 over its inverse's norm."""
    return float(lapack.dpocon(C / np.sqrt(diagonal)[:, None], 1.0, uplo="L")[0])


def column_sizes(H: Array) -> Array:
    """√H_jj: each column's length, with the rows weighted by their curvature."""
    if not math.isfinite(H.diagonal().sum()):
        raise failure("overflow")
    return np.sqrt(H.diagonal())
