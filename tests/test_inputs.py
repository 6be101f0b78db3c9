"""Bad input, labels and the choice of backend."""

import copy
import math
import subprocess
import sys
from fractions import Fraction

import pytest
from helpers import BACKENDS, ROOT, X6, Y6, distance, noisy, theta

import logreg_ref as lr


def with_cell(value):
    return [*X6[:3], [1.0, value], *X6[4:]]


BAD = [
    ({"X": with_cell(math.nan)}, "X, row 3, column 1 is nan"),
    ({"X": with_cell(-math.inf)}, "X, row 3, column 1 is -inf"),
    ({"X": with_cell(math.nan), "standardize": True}, "X, row 3, column 1 is nan"),
    ({"X": with_cell(math.inf), "sample_weight": [1, 1, 1, 0, 1, 1]}, "row 3, column 1 is inf"),
    ({"X": with_cell(None)}, "X, row 3, column 1 is None"),
    ({"X": with_cell("2.5")}, "X, row 3, column 1 is '2.5'"),
    ({"X": with_cell(1j)}, "X, row 3, column 1 is 1j"),
    ({"X": with_cell(10**400)}, "X, row 3, column 1 is 1000"),
    ({"X": with_cell([1.0])}, "X, row 3, column 1 is [1.0]"),
    ({"X": [*X6[:5], [1.0]]}, "X, row 5 has 1 columns, but 2 are expected"),
    ({"X": [[]] * 6}, "X, row 0 is empty"),
    ({"X": [1.0] * 6}, "X, row 0 must be a list, not 1.0"),
    ({"X": None}, "X must be a list"),
    ({"X": [], "y": []}, "X has no rows"),
    ({"y": Y6[:5]}, "X has 6 rows, but y has 5"),
    ({"y": [0, 1, 0, 1, 2, 3]}, "y, row 4: there can be only two labels, but the target has 4"),
    ({"y": [0, 1, math.nan, 1, 0, 0]}, "y, row 2 is nan"),
    ({"y": ["a", "b", None, "a", "a", "a"]}, "y, row 2 is None"),
    ({"y": ["a", 1] * 3}, "choose `positive`"),
    ({"y": ["a"] * 6}, "use `positive`"),
    ({"positive": 5}, "positive is 5, but the labels are 0 and 1"),
    ({"sample_weight": [1, 1, -2, 1, 1, 1]}, "sample_weight, row 2 is -2.0"),
    ({"sample_weight": [1, 1, math.inf, 1, 1, 1]}, "sample_weight, row 2 is inf"),
    ({"sample_weight": [1]}, "X has 6 rows, but sample_weight has 1"),
    ({"sample_weight": [0] * 6}, "sample_weight adds up to 0"),
    ({"lam": -1}, "lam is -1"),
    ({"lam": math.nan}, "lam is nan"),
    ({"lam": "1"}, "lam is '1'"),
    ({"solver": "sgd"}, "solver is 'sgd'"),
    ({"tol": 0}, "tol is 0"),
    ({"max_iter": 0.5}, "max_iter is 0.5"),
    ({"standardize": "no"}, "standardize is 'no'"),
    ({"start": ([1.0], 0.0)}, "start has 1 weights"),
]


@pytest.mark.parametrize(("change", "words"), BAD, ids=[words for _, words in BAD])
def test_both_backends_give_the_same_error(change, words):
    messages = set()
    for backend in BACKENDS:
        with pytest.raises(lr.InputError) as caught:
            lr.fit(**{"X": X6, "y": Y6, **change}, backend=backend)
        messages.add(str(caught.value))
    (message,) = messages
    assert words in message


@pytest.mark.parametrize("function", [lr.objective, lr.gradient, lr.certify])
@pytest.mark.parametrize(
    ("w", "X", "words"),
    [
        ([1.0], X6, "row 0 has 2 columns, but 1 are expected"),
        ([1.0, math.nan], X6, "w, column 1 is nan"),
        ([1.0, 0.0], with_cell(math.inf), "row 3, column 1 is inf"),
        ([1.0, 1e200], with_cell(1e200), "row 3 is so large that its logit overflows"),
    ],
)
def test_given_coefficients_are_checked(function, w, X, words, backend):
    with pytest.raises(lr.InputError, match=words):
        function(w, 0.0, X, Y6, backend=backend)


def test_input_is_left_alone_and_may_be_any_kind_of_number(backend):
    X = [(int(a), Fraction(int(b))) for a, b in X6]
    before = copy.deepcopy(X)
    model = lr.fit(X, Y6, backend=backend, standardize=True)
    assert before == X
    assert distance(model, lr.fit(X6, Y6, standardize=True)) < 1e-9
    assert {type(t) for t in theta(model)} == {float}


@pytest.mark.parametrize("pair", [(0, 1), (-1, 1), (False, True), ("no", "Yes"), (1.5, 2.5)])
def test_any_two_labels_in_any_order(pair, backend):
    y = [pair[k] for k in Y6]
    for rows in (slice(None), slice(None, None, -1)):
        model = lr.fit(X6[rows], y[rows], backend=backend)
        assert (model.labels, model.positive) == (pair, pair[1])
        assert distance(model, lr.fit(X6, Y6)) < 1e-9
    assert [type(v) for v in model.predict([[-9.0, 0.0], [9.0, 0.0]])] == list(map(type, pair))
    chosen = lr.fit(X6, y, positive=pair[0], backend=backend)
    assert distance([-t for t in theta(chosen)], model) < 1e-9
    assert chosen.predict(X6) == model.predict(X6)


@pytest.mark.parametrize(
    ("only", "positive", "labels"),
    [(0, None, (0, 1)), (1, None, (0, 1)), (-1, None, (-1, 1)), ("a", "b", ("a", "b"))],
)
def test_one_class(only, positive, labels):
    model = lr.fit(X6, [only] * 6, positive=positive)
    assert (model.labels, model.predict(X6)) == (labels, [only] * 6)


def test_auto_takes_numpy_for_lists_only_when_it_pays():
    assert lr.fit(X6, Y6).report.backend == "reference"
    assert lr.fit(*noisy(3000, 25)).report.backend == BACKENDS[-1]


def test_import_is_light_and_a_missing_backend_says_how_to_install_it():
    script = """if True:
        import sys, logreg_ref as lr
        lr.fit([[0.0], [1.0]], [0, 1]).predict([[2.0]])
        assert not {"numpy", "scipy"} & set(sys.modules)
        sys.modules["numpy"] = None
        lr.fit([[0.0], [1.0]], [0, 1], backend="numpy")
    """
    result = subprocess.run(
        [sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True
    )
    assert "InputError: the NumPy backend needs" in result.stderr
    assert 'pip install ".[numpy]"' in result.stderr


def test_the_reference_refuses_a_huge_job_at_once():
    with pytest.raises(lr.InputError, match=r"too large.*NumPy"):
        lr.fit([[0.0] * 3000] * 3000, [0, 1] * 1500, backend="reference")
