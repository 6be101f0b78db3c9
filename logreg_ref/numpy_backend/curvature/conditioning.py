"""Cholesky's factor of a symmetric matrix, if rounding leaves it worth having."""

from __future__ import annotations

import math

import numpy as np
from scipy.linalg import lapack

from ...reference.errors import failure
from ...reference.floats import MIN_EIGENVALUE
from ..arrays import Array


def sound_factor(H: Array, limit: float = MIN_EIGENVALUE) -> Array | None:
    """C with C Cᵀ = H, in the lower triangle. None if H is nearly singular.

    That is: if H, scaled to a unit diagonal, has an eigenvalue under `limit`.
    """
    C, failed = lapack.dpotrf(H, lower=1, clean=0)
    if failed:
        return None
    diagonal = H.diagonal()
    # The eigenvalues of the scaled H add up to M, so all but the least multiply to under e. A large
    # determinant therefore settles the matter, and is cheaper than an estimate.
    determinant = np.multiply.reduce(C.diagonal() ** 2 / diagonal)
    if determinant > math.e * limit or least_eigenvalue(C, diagonal) > limit:
        return np.asarray(C)
    return None


def least_eigenvalue(C: Array, diagonal: Array) -> float:
    """An estimate for C Cᵀ scaled to a unit diagonal: LAPACK's, of 1 over its inverse's norm."""
    return float(lapack.dpocon(C / np.sqrt(diagonal)[:, None], 1.0, uplo="L")[0])


def column_sizes(H: Array) -> Array:
    """√H_jj: each column's length, with the rows weighted by their curvature."""
    if not math.isfinite(H.diagonal().sum()):
        raise failure("overflow")
    return np.sqrt(H.diagonal())
