"""What must hold for any data, under any options."""

import itertools
import math
import random

import pytest
from helpers import BACKENDS, distance, points, problems, theta
from hypothesis import given
from hypothesis import strategies as st
from oracle import Exact

import logreg_ref as lr
from logreg_ref import reference


def rows_for(backend, X):
    if backend == "reference":
        return X
    import numpy as np

    return np.array(X)


@given(points())
def test_objective_is_the_exact_one(backend, point):
    w, b, problem = point
    exact = float(Exact(**problem).objective([*w, b]))
    assert lr.objective(w, b, **problem, backend=backend) == pytest.approx(exact, rel=1e-11)


@given(points())
def test_gradient_is_the_exact_one(backend, point):
    w, b, problem = point
    on_w, on_b = lr.gradient(w, b, **problem, backend=backend)
    exact = [float(g) for g in Exact(**problem).gradient([*w, b])]
    size = max(abs(x) for row in problem["X"] for x in row) + 1
    assert math.dist([*on_w, on_b], exact) <= 1e-11 * (math.hypot(*exact) + size)


@given(points(scales=[1.0]))
def test_gradient_matches_finite_differences(backend, point):
    w, b, problem = point
    on_w, on_b = lr.gradient(w, b, **problem, backend=backend)
    for j, slope in enumerate([*on_w, on_b]):
        moved = [[t + h * (k == j) for k, t in enumerate([*w, b])] for h in (1e-5, -1e-5)]
        up, down = (lr.objective(t[:-1], t[-1], **problem, backend=backend) for t in moved)
        assert (up - down) / 2e-5 == pytest.approx(slope, rel=1e-6, abs=1e-5)


@given(points())
def test_hessian_is_the_exact_one(point):
    w, b, problem = point
    H, exact = reference.hessian(w, b, **problem), Exact(**problem).hessian([*w, b])
    assert [list(column) for column in zip(*H)] == H
    for j, k in itertools.product(range(len(H)), repeat=2):
        size = math.sqrt(exact[j][j]) * math.sqrt(exact[k][k])
        assert H[j][k] == pytest.approx(float(exact[j][k]), abs=1e-9 * size + 1e-300)


@given(problems())
def test_every_backend_finds_the_exact_optimum(problem):
    models = [lr.fit(**problem, backend=backend) for backend in BACKENDS]
    exact = Exact(**problem)
    best = exact.optimum(theta(models[0]))
    for model in models:
        # Where the optimum is 0, a relative error means nothing.
        assert exact.error(theta(model), best) <= 1e-6 or math.dist(theta(model), best) < 1e-12
        assert model.report.objective == pytest.approx(float(exact.objective(best)), rel=1e-10)


@given(points())
def test_predictions_are_the_exact_ones(backend, point):
    w, b, problem = point
    model, X = lr.Model(w, b), rows_for(backend, problem["X"])
    results = zip(model.logit(X), model.probability(X), model.predict(X))
    for (z, p, label), exact in zip(results, Exact(**problem).logits([*w, b])):
        assert z == pytest.approx(float(exact), rel=1e-12, abs=1e-10)
        assert p == pytest.approx(float(1 / (1 + math.e**-exact)), rel=1e-9, abs=1e-300)
        assert label == (z >= 0) == (p >= 0.5)


def close(a, b):
    return distance(a, b) < 1e-6 or math.dist(theta(a), theta(b)) < 1e-12


@given(problems())
def test_flipping_labels_negates_the_optimum(backend, problem):
    flipped = lr.fit(**{**problem, "y": [1 - label for label in problem["y"]]}, backend=backend)
    assert close(lr.Model([-w for w in flipped.w], -flipped.b), lr.fit(**problem, backend=backend))


@given(problems(), st.integers(0, 99))
def test_row_order_does_not_matter(backend, problem, seed):
    order = random.Random(seed).sample(range(len(problem["y"])), len(problem["y"]))
    keys = [key for key in ("X", "y", "sample_weight") if problem[key]]
    shuffled = {**problem, **{key: [problem[key][i] for i in order] for key in keys}}
    assert close(lr.fit(**shuffled, backend=backend), lr.fit(**problem, backend=backend))


@given(problems(), st.data())
def test_weights_equal_repeated_rows(backend, problem, data):
    counts = [1, 2, *(data.draw(st.integers(0, 3)) for _ in problem["y"][2:])]
    copies = {k: [v for v, n in zip(problem[k], counts) for _ in range(n)] for k in ("X", "y")}
    weighted = lr.fit(**{**problem, "sample_weight": counts}, backend=backend)
    assert close(weighted, lr.fit(**{**problem, **copies, "sample_weight": None}, backend=backend))


@pytest.mark.parametrize("rows", [1, 3])
@pytest.mark.parametrize("z", [0.0, -0.0, 1e-17, -1e-17, -5e-324, -2e-16, -1e-15, -3e-15])
def test_a_tie_goes_to_class_1_and_probability_agrees(backend, z, rows):
    model, X = lr.Model([1.0], 0.0), rows_for(backend, [[z]] * rows)
    assert list(model.predict(X)) == [int(z >= 0)] * rows
    assert [p >= 0.5 for p in model.probability(X)] == [z >= 0] * rows


def test_tails_are_exact(backend):
    X = rows_for(backend, [[-1e4], [-700.0], [-40.0], [40.0], [1e4]])
    expected = [0.0, math.exp(-700), math.exp(-40), 1.0, 1.0]
    assert list(lr.Model([1.0], 0.0).probability(X)) == pytest.approx(expected, rel=1e-15, abs=0)
    assert lr.objective([1.0], 0, [[1e4], [-1e4]], [0, 1], 0, backend=backend) == 2e4
    assert lr.gradient([1.0], 0, [[1e4], [-1e4]], [0, 1], 0, backend=backend) == ([2e4], 0.0)
    tiny = lr.objective([1.0], 0, [[50.0], [-50.0]], [1, 0], 0, backend=backend)
    assert tiny == pytest.approx(2 * math.exp(-50), rel=1e-15, abs=0)
