"""The right answer, or an error that says why."""

import json
import math
import pickle
from pathlib import Path

import awkward
import pytest
from helpers import ROUTES, X6, Y6, distance, example, noisy, theta
from oracle import Exact

import logreg_ref as lr
from logreg_ref import reference

HARD = json.loads((Path(__file__).parent / "data" / "hard.json").read_text())
SOLVERS = [*ROUTES, ("reference", "gd"), ("reference", "lbfgs")]
SOLVERS += [(backend, "newton") for backend, solver in ROUTES if solver == "auto"]


@pytest.mark.parametrize("route", ROUTES, ids="-".join)
@pytest.mark.parametrize("case", HARD, ids=lambda case: case["name"])
def test_hard_cases(case, route):
    data = {key: case.get(key) for key in ("X", "y", "lam", "sample_weight")}
    if case["expect"] == "no-optimum":
        with pytest.raises(lr.ConvergenceError, match=r"separation.*lam > 0"):
            lr.fit(**data, backend=route[0], solver=route[1])
        return
    model = lr.fit(**data, backend=route[0], solver=route[1])
    assert Exact(**data).error(theta(model), [*case["w"], case["b"]]) <= 1e-6
    assert model.report.objective == pytest.approx(case["objective"], rel=1e-9)


@pytest.mark.parametrize(
    "seed", [*range(1, 60), 64, 132, 592, 767, 780, 1733, 1822, 1896, 2699, 5221]
)
def test_mixtures_of_hard_kinds(seed):
    problem, _ = awkward.problem(seed)
    exact, best = Exact(**problem), None
    for backend, solver in ROUTES:
        try:
            found = theta(lr.fit(**problem, backend=backend, solver=solver))
        except lr.ConvergenceError as error:
            # Only where even the exact optimum, once rounded to floats, is not good enough.
            best = best or exact.optimum()
            assert error.cause == "precision"
            assert exact.error([float(t) for t in best], best) > 1e-7
        else:
            best = best or exact.optimum(found)
            assert exact.error(found, best) <= 1e-6


@pytest.mark.parametrize("route", SOLVERS, ids="-".join)
def test_iris_gives_the_published_objective(route):
    model = lr.fit(*example("iris"), positive="versicolor", backend=route[0], solver=route[1])
    assert round(model.report.objective, 6) == 31.685406
    assert model.report.backend == route[0]
    assert model.report.solver == route[1].replace("auto", "newton")


@pytest.mark.parametrize("tol", [1e-10, 1e-13, 1e-30])
@pytest.mark.parametrize("route", ROUTES, ids="-".join)
def test_a_tighter_tol_reaches_ten_digits(route, tol):
    X, y = noisy(60, 4)
    X = [[a * 100 + 300, b, c / 50, d] for a, b, c, d in X]
    found = theta(lr.fit(X, y, tol=tol, backend=route[0], solver=route[1]))
    assert Exact(X, y).error(found, Exact(X, y).optimum(found)) < 1e-10


@pytest.mark.parametrize("shape", [(5, 60), (150, 70)], ids=["row space", "lbfgs first"])
def test_many_columns(shape, backend):
    X, y = noisy(*shape)
    model = lr.fit(X, y, 0.5, backend=backend)
    on_w, on_b = reference.gradient(model.w, model.b, X, y, 0.5)
    assert math.hypot(*on_w, on_b) / 0.5 < 1e-6 * math.hypot(*theta(model))


@pytest.mark.parametrize("route", ROUTES, ids="-".join)
@pytest.mark.parametrize(
    ("extra", "words"),
    [
        (lambda a, b: a, "column [02] is a combination of column [02]"),
        (lambda a, b: 0.1 * a - 3 * b, "is a combination of column . ?, column"),
        (lambda a, b: 7.0, "column 2 is a combination of the intercept"),
        (lambda a, b: 0.0, "column 2 is zero"),
    ],
)
def test_collinear_columns_are_named(route, extra, words):
    X, y = noisy(40, 2)
    with pytest.raises(lr.ConvergenceError, match=f"not unique.*{words}"):
        lr.fit([[*x, extra(*x)] for x in X], y, 0, backend=route[0], solver=route[1])


@pytest.mark.parametrize("route", [*ROUTES, ("reference", "lbfgs")], ids="-".join)
@pytest.mark.parametrize("offset", [0.0, 3.0, 2020.0])
def test_separation_in_one_group_of_rows(route, offset):
    X, y = noisy(80, 2)
    X = [[*x, offset + (label and i < 12)] for i, (x, label) in enumerate(zip(X, y))]
    with pytest.raises(lr.ConvergenceError, match="separation"):
        lr.fit(X, y, 0, backend=route[0], solver=route[1])


def test_a_far_outlier_is_not_separation(backend):
    plain = lr.fit([x[:1] for x in X6], Y6, 0, backend=backend)
    with_outlier = lr.fit([*(x[:1] for x in X6), [1e12]], [*Y6, 1], 0, backend=backend)
    assert distance(with_outlier, plain) < 1e-7


@pytest.mark.parametrize("lam", [1.0, 1e-3, 1e-7])
@pytest.mark.parametrize("other", [0.0, 1e12])
def test_huge_constant_columns_share_the_intercepts_work(backend, lam, other):
    X, y = [[1e15, other * a, 3e14] for a, _ in X6], [0, 1, 1, 0, 1, 1]
    model = lr.fit(X, y, lam, backend=backend)
    assert Exact(X, y, lam).error(theta(model), Exact(X, y, lam).optimum(theta(model))) <= 1e-6
    assert model.report.iterations < 200


def test_a_column_that_varies_only_in_its_last_digits_cannot_be_standardised(backend):
    with pytest.raises(lr.ConvergenceError, match="column 1 varies only in its last digits"):
        lr.fit([[a, 1e12 + b] for a, b in X6], Y6, 1e9, standardize=True, backend=backend)


def test_one_class_needs_the_penalty_on_the_intercept(backend):
    with pytest.raises(lr.ConvergenceError, match="only one class"):
        lr.fit(X6, [1] * 6, penalize_intercept=False, backend=backend)


def test_overflow_is_an_error(backend):
    with pytest.raises(lr.ConvergenceError, match="overflow"):
        lr.fit([[-1e200], [1e200]], [0, 1], backend=backend)


def test_coefficients_that_floats_cannot_hold_are_refused(backend):
    X = [[1e15 + x] for x, _ in X6]
    with pytest.raises(lr.ConvergenceError, match="Centre"):
        lr.fit(X, Y6, penalize_intercept=False, backend=backend)


@pytest.mark.parametrize("route", SOLVERS, ids="-".join)
def test_running_out_of_iterations_carries_the_last_iterate(route):
    seen = []
    with pytest.raises(lr.ConvergenceError, match=r"max_iter = 2.*raise max_iter") as caught:
        lr.fit(X6, Y6, max_iter=2, backend=route[0], solver=route[1], callback=seen.append)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.cause, error.iterations) == ("max-iter", 2)
    assert theta(error) == theta(seen[-1])


def test_gradient_descent_fails_aloud_on_unscaled_data():
    with pytest.raises(lr.ConvergenceError, match="solver='auto'"):
        lr.fit([[x * 1e9, z] for x, z in X6], Y6, solver="gd", max_iter=500)


def test_a_warm_start_saves_iterations(backend):
    cold = lr.fit(X6, Y6, backend=backend)
    warm = lr.fit(X6, Y6, backend=backend, start=(cold.w, cold.b))
    assert warm.report.iterations == 1
    assert distance(warm, cold) < 1e-9
    assert distance(lr.fit(X6, Y6, backend=backend, start=([300, -500], 40)), cold) < 1e-7


@pytest.mark.parametrize("solver", ["gd", "lbfgs", "newton"])
def test_the_generator_shows_every_step_going_down(solver):
    steps = list(reference.steps(X6, Y6, solver=solver))
    assert [step.iteration for step in steps] == list(range(len(steps)))
    assert steps[0].objective == pytest.approx(6 * math.log(2))
    assert all(b.objective <= a.objective + 1e-13 for a, b in zip(steps, steps[1:]))
    assert steps[1].trials[-1] == (steps[1].t, steps[1].objective)
    assert steps[-1].theta == theta(reference.fit(X6, Y6, solver=solver))


@pytest.mark.parametrize("solver", ["gd", "lbfgs", "newton"])
def test_a_step_names_the_solver_that_took_it(solver):
    start, *own, last = reference.steps(X6, Y6, solver=solver)
    assert (start.solver, {step.solver for step in own}, last.solver) == (
        "start",
        {solver},
        "newton",
    )
    seen = []
    fit = reference.fit(X6, Y6, solver=solver, callback=seen.append)
    assert [each.solver for each in seen] == [step.solver for step in (*own, last)]
    assert fit.solver == solver


def test_fits_and_steps_print_readably():
    assert repr(next(reference.steps(X6, Y6))) == (
        "Step(iteration=0, solver='start', t=0, objective=4.15888308, theta=[0, 0, 0])"
    )
    assert "... 24 more], b=" in repr(reference.fit(*noisy(40, 30)))


@pytest.mark.parametrize("options", [{"penalize_intercept": False}, {"lam": 0}], ids=str)
@pytest.mark.parametrize("solver", ["auto", "gd", "lbfgs"])
def test_steps_names_one_class(solver, options):
    with pytest.raises(lr.ConvergenceError, match="only one class") as caught:
        list(reference.steps(X6, [1] * 6, solver=solver, **options))
    assert (caught.value.cause, caught.value.iterations) == ("one-class", 0)


@pytest.mark.parametrize("lam", [0, 1.0])
def test_a_start_at_which_every_row_is_certain_does_no_harm(backend, lam):
    X, y = noisy(40, 2)
    options = {"lam": lam, "penalize_intercept": False, "backend": backend}
    assert (
        distance(lr.fit(X, y, start=([1e6, -3e6], 1e8), **options), lr.fit(X, y, **options)) < 1e-7
    )


def test_an_optimum_at_zero_is_found(backend):
    X, y = [[0.001], [0.002], [0.003], [0.003], [0.001], [0.002]], [0, 0, 0, 1, 1, 1]
    assert theta(lr.fit(X, y, 0, backend=backend)) == pytest.approx([0, 0], abs=1e-12)


def test_a_tiny_eigenvalue_behind_fair_pivots(backend):
    """Each column is a thousandth of its own, and the rest is the last one's own part."""
    base, y = noisy(60, 6)
    X = [[row[0], *(a + b / 1000 for a, b in zip(row, row[1:]))][:4] for row in base]
    model = lr.fit(X, y, 0, backend=backend)
    assert "untangled" in model.report.route
    assert Exact(X, y, 0).error(theta(model), Exact(X, y, 0).optimum()) <= 1e-6


@pytest.mark.parametrize("size", [1e20, 1e60, 1e140])
def test_duplicates_of_any_size(backend, size):
    model = lr.fit([[size * a, size * a, b] for a, b in X6], Y6, backend=backend)
    same = lr.fit([[1e9 * a, 1e9 * a, b] for a, b in X6], Y6, backend=backend)
    assert model.logit([[size, size, 1]]) == pytest.approx(same.logit([[1e9, 1e9, 1]]), rel=1e-6)


@pytest.mark.parametrize("size", [1e30, 1e100])
def test_an_outlier_is_pushed_for_as_many_steps_as_it_takes(backend, size):
    X, y = [*([a, 0.0] for a, _ in X6), [0.0, size]], [*Y6, 1]
    w = lr.fit(X, y, backend=backend).w[1]
    z = w * size + lr.fit([x[:1] for x in X6], Y6).b
    assert math.log(w) == pytest.approx(math.log(size) - z, rel=1e-6)  # λw = size · exp(-z)
