"""Routes are a function of the shape, and the default thresholds reach each of them."""

import numpy as np
import pytest
from routes import BLOCKS, NUMPY_ROUTES
from test_arrays import SHAPES, labels

import logreg_ref as lr
from logreg_ref.numpy_backend.passes.block import Block
from logreg_ref.numpy_backend.plan import Route, Shape, Storage, routes
from logreg_ref.numpy_backend.tuning import DEFAULT_TUNING

FACTOR = [Route.CHOLESKY, Route.CAREFUL_CHOLESKY]
PRODUCTS, ROW_SPACE = [Route.CONJUGATE_GRADIENTS], [Route.ROW_SPACE]
ALONE = [*PRODUCTS, Route.CAREFUL_CONJUGATE_GRADIENTS]


@pytest.mark.parametrize(
    ("N", "K", "storage", "expected"),
    [
        (100, 4, "DENSE", FACTOR),
        (40_000, 500, "DENSE", FACTOR),
        (5000, 1000, "DENSE", PRODUCTS + FACTOR),
        (400, 10_000, "DENSE", ROW_SPACE),
        (1000, 10_000, "DENSE", PRODUCTS + ROW_SPACE),
        (4000, 5500, "DENSE", ALONE),
        (300_000, 6000, "DENSE", ALONE),
        (10_000, 100, "SPARSE", FACTOR),
        (100, 4000, "SPARSE", PRODUCTS + FACTOR),
        (100, 50_000, "SPARSE", ALONE),
        (10**7, 1000, "DASK", FACTOR),
        (10**7, 2000, "DASK", PRODUCTS + FACTOR),
    ],
)
def test_routes_by_shape(N, K, storage, expected):
    assert routes(Shape(N, K, Storage[storage]), 1.0, DEFAULT_TUNING) == expected


def test_without_a_penalty_only_a_factor_will_do():
    assert routes(Shape(9000, 4000, Storage.SPARSE), 0.0, DEFAULT_TUNING) == FACTOR
    with pytest.raises(lr.InputError, match="the limit is 5000"):
        routes(Shape(9000, 5001, Storage.SPARSE), 0.0, DEFAULT_TUNING)


@pytest.mark.parametrize(
    ("shape", "taken", "not_taken"),
    [
        ("tall", "sample-start", "float32"),
        ("float32 Hessian", "float32", "lbfgs"),
        ("too ill for float32", "cholesky", "float32"),
        ("lbfgs", "lbfgs", "conjugate-gradients"),
        ("conjugate gradients", "conjugate-gradients", "cholesky"),
        ("too ill for them", "cholesky", "row-space"),
        ("wide", "row-space", "conjugate-gradients"),
        ("sparse, few columns", "cholesky", "conjugate-gradients"),
        ("sparse", "conjugate-gradients", "cholesky"),
    ],
)
def test_the_report_records_the_route(shape, taken, not_taken, tmp_path):
    X = SHAPES[shape]()
    model = lr.fit(X, labels(X))
    assert taken in model.report.route and not_taken not in model.report.route
    model.save(tmp_path / "model.json")
    assert lr.load(tmp_path / "model.json").report == model.report


@pytest.mark.parametrize(
    "name", [n for n, r in NUMPY_ROUTES.items() if BLOCKS.items() <= r.tuning.items()]
)
def test_the_routes_in_blocks_have_several(name, monkeypatch):
    heights, compute = set(), Block.compute_terms
    monkeypatch.setattr(
        Block,
        "compute_terms",
        lambda self, theta: heights.add(len(self.signs)) or compute(self, theta),
    )
    X = np.arange(16.0).reshape(8, 2)
    NUMPY_ROUTES[name].fit(X, [0, 1] * 4)
    assert max(heights) <= 4
