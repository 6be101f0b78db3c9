"""The check that ends every change of variables: do the user's coefficients keep the logits?"""

from __future__ import annotations

import numpy as np

from ...reference.floats import EPS
from ...reference.safeguards.precision import allowed_shift, check_logits_kept
from ..arrays import Array, InMemory
from ..passes.block import Block
from ..passes.exact import exact_product
from ..problem import Problem


def check_untangled_logits(problem: Problem, theta: Array, tol: float) -> None:
    coefficients = problem.coefficients(theta)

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
