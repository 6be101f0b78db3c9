"""Every route to the optimum, with thresholds that send even a tiny problem down it."""

import math
from typing import NamedTuple

from helpers import BACKENDS

from logreg_ref import reference
from logreg_ref.reference.safeguards import choice


class Route(NamedTuple):
    """`stage` is what the report's route must name. `storage` is lists, dense, sparse or dask."""

    storage: str
    stage: str
    tuning: dict
    solver: str = "auto"
    needs_penalty: bool = False

    def fit(self, X, y, **options):
        if self.storage == "lists":
            tuning = choice.Tuning(**self.tuning)
            return reference.fit(X, y, solver=self.solver, tuning=tuning, **options)
        from logreg_ref.numpy_backend import fit
        from logreg_ref.numpy_backend.tuning import Tuning

        X = stored(X, self.storage)
        return fit(X, y, solver=self.solver, tuning=Tuning(**self.tuning), **options)


def stored(X, storage):
    import numpy as np
    from scipy import sparse

    if storage == "dask":
        import dask.array as da

        return da.from_array(np.array(X), (len(X) // 2 + 1, -1))
    return sparse.csr_array(np.array(X)) if storage == "sparse" else np.array(X)


NEVER_WIDE = {"wide_columns": math.inf}
ALWAYS_WIDE = {"wide_ratio": 0, "wide_columns": 0}
PRODUCTS = {"direct_dense": 0, "direct_tall": math.inf, "direct_wide": 0, "direct_sparse": 0}
PRODUCTS |= {"trial_products": 5000}
SAMPLE = {"least_sample": 1, "sample_per_column": 0, "thinning": 4, "sample_cells": 0}
BLOCKS = {"block_cells": 8, "block_rows": 1, "block_nonzeros": 8}
FLOAT32 = {"float32_columns": 0, "float32_work": 0}
CG = "conjugate-gradients"

REFERENCE_ROUTES = {
    "reference": Route("lists", "newton", {}),
    "reference, blocks": Route("lists", "newton", {"block_rows": 3}),
    "reference, row space": Route(
        "lists", "row-space", {"row_space_ratio": 0, "row_space_columns": 0}, needs_penalty=True
    ),
    "reference, L-BFGS first": Route("lists", "lbfgs", {"lbfgs_columns": 0}, needs_penalty=True),
    "reference, L-BFGS": Route("lists", "lbfgs", {}, "lbfgs"),
    "reference, gradient descent": Route("lists", "gd", {}, "gd"),
}
NUMPY_ROUTES = {
    "numpy": Route("dense", "cholesky", {}),
    "numpy, sparse": Route("sparse", "cholesky", {}),
    "numpy, blocks": Route("dense", "cholesky", BLOCKS | NEVER_WIDE),
    "numpy, float32": Route("dense", "float32", FLOAT32 | NEVER_WIDE),
    "numpy, L-BFGS": Route("dense", "lbfgs", {}, "lbfgs"),
    "numpy, sample": Route("dense", "sample-start", SAMPLE | NEVER_WIDE),
    "numpy, sample and L-BFGS": Route("dense", "lbfgs", SAMPLE | FLOAT32 | {"lbfgs_columns": 0}),
    "numpy, row space": Route("dense", "row-space", ALWAYS_WIDE, needs_penalty=True),
    "numpy, products": Route("dense", CG, PRODUCTS, needs_penalty=True),
    "numpy, products alone": Route(
        "sparse", CG, PRODUCTS | BLOCKS | {"max_columns": 0}, needs_penalty=True
    ),
    "numpy, products and L-BFGS": Route("sparse", CG, PRODUCTS, "lbfgs", needs_penalty=True),
    "numpy, elimination": Route(
        "sparse", "elimination", PRODUCTS | {"slow_products": 0}, needs_penalty=True
    ),
}
ALL_ROUTES = REFERENCE_ROUTES | (NUMPY_ROUTES if "numpy" in BACKENDS else {})
