"""`fit_stream`, and the reference's own model file."""

import itertools
import json
import math
from array import array
from fractions import Fraction

import pytest
from helpers import X6, Y6, distance, noisy, problems
from hypothesis import given
from hypothesis import strategies as st

import logreg_ref as lr
from logreg_ref import reference
from logreg_ref.reference import integers, jsontext, stream
from logreg_ref.reference.safeguards.choice import Tuning


def outcome(fit, *args, **options):
    try:
        return fit(*args, **options)
    except (lr.ConvergenceError, lr.InputError) as error:
        return getattr(error, "cause", str(error))


@given(problems(), st.booleans())
def test_a_stream_gives_the_fit_of_its_rows(problem, with_start):
    X, y = problem.pop("X"), problem.pop("y")
    problem["start"] = ([0.1] * len(X[0]), 0.2) if with_start else None
    found = reference.fit_stream(lambda: zip(X, y), tuning=Tuning(block_rows=2), **problem)
    assert distance(found, reference.fit(X, y, **problem)) < 1e-6


@pytest.mark.parametrize(
    ("X", "y", "options"),
    [
        ([[0], [1]], [0, 1], {"lam": 0}),
        ([[x, 2 * x] for x, _ in X6], Y6, {"lam": 0}),
        (X6, [1] * 6, {"penalize_intercept": False}),
        ([[1e200], [-1e200]], [0, 1], {}),
        (X6, Y6, {"max_iter": 1}),
        ([[0], [math.nan]], [0, 1], {}),
        ([[0], [1, 2]], [0, 1], {}),
        ([[0], [1]], [0, 2], {}),
        ([], [], {}),
        (X6, Y6, {"sample_weight": [1]}),
        (X6, Y6, {"sample_weight": [1] * 7}),
        (X6, Y6, {"sample_weight": [0] * 6}),
        (X6, Y6, {"sample_weight": [1, -1] * 3}),
    ],
)
def test_a_stream_gives_the_same_errors(X, y, options):
    expected = outcome(reference.fit, X, y, **options)
    assert isinstance(expected, str)
    assert outcome(reference.fit_stream, lambda: zip(X, y), **options) == expected


def test_rows_may_carry_their_weights_and_share_one_buffer():
    def rows():
        buffer = array("d", [0, 0])
        for i, (x, label) in enumerate(zip(X6, Y6)):
            buffer[:] = array("d", x)
            yield buffer, label, i

    assert (
        distance(reference.fit_stream(rows), reference.fit(X6, Y6, sample_weight=range(6))) < 1e-9
    )


@pytest.mark.parametrize("change", ["cell", "label", "longer", "swapped", "used up"])
@pytest.mark.parametrize("when", [2, 5])
def test_a_source_that_changes_is_an_error(change, when):
    X, y = noisy(300, 2)
    rows = [([1.7e9 + 1000 * a, b], label) for (a, b), label in zip(X, y)]
    (stamp, b), label = rows[7]
    later = {
        "cell": [*rows[:7], ([stamp, b + 1e-9], label), *rows[8:]],
        "label": [*rows[:7], ([stamp, b], 1 - label), *rows[8:]],
        "longer": [*rows, rows[0]],
        "swapped": [rows[1], rows[0], *rows[2:]],
        "used up": [],
    }[change]
    passes = itertools.count(1)
    with pytest.raises(lr.InputError, match="changed between two passes"):
        reference.fit_stream(lambda: iter(rows if next(passes) < when else later))


def test_what_is_not_a_source_is_refused(monkeypatch):
    monkeypatch.setattr(stream, "MAX_ROWS", 100)
    for rows, words in [
        (zip(X6, Y6), "must be a function"),
        (lambda: [1.0, 2.0], "row 0 is neither"),
        (lambda: itertools.repeat(([1.0], 1)), "over 100 rows"),
    ]:
        with pytest.raises(lr.InputError, match=words):
            reference.fit_stream(rows)


def test_an_outlier_is_not_separation():
    X, y = [[x] for x in (0, 1, 2, 3, 4, 5, 1e30)], [*Y6, 1]
    assert reference.fit(X, y, 0).w == pytest.approx([1.2140276])


FLOATS = st.floats(allow_nan=False, allow_infinity=False, allow_subnormal=False)


@given(FLOATS)
def test_decimals_are_exact_both_ways(x):
    assert float(integers.to_decimal(x)) == integers.from_decimal(repr(x)) == x


@given(st.lists(st.tuples(st.floats(-1e9, 1e9).map(lambda x: round(x, 20)), st.integers(-99, 99))))
def test_a_dot_product_in_whole_numbers_is_exact(pairs):
    exact = sum(Fraction(a) * b for a, b in pairs)
    assert integers.whole_dot([a for a, _ in pairs], [float(b) for _, b in pairs]) == float(exact)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | FLOATS | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=5,
)


@given(JSON)
def test_our_json_agrees_with_pythons(value):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(jsontext, "DEEPEST", 100)
        assert jsontext.from_json(json.dumps([value], indent=1).encode()) == [value]
    assert json.loads(jsontext.to_json([value])) == [value]


def test_a_model_goes_both_ways_between_the_reference_and_the_library(fitted):
    content = "a,b,sold\n-999,1,no\n" + "".join(f"{a},{b},{'ny'[y]}\n" for (a, b), y in zip(X6, Y6))
    whole = fitted(content, "--missing=-999", "--drop-missing")
    small = reference.load("model.json")
    assert (small.probability(X6), small.predict(X6)) == (whole.probability(X6), whole.predict(X6))
    with pytest.raises(lr.InputError, match="missing"):
        small.predict([[-999, 1]])
    small.save("again.json")
    assert vars(lr.load("again.json")) == vars(lr.load("model.json"))

    reference.fit(X6, Y6, 2, standardize=True).save("fit.json")
    assert max(lr.load("fit.json").certify(X6, Y6).w_error) < 1e-9


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ('{"format": 1, "w": [1', "not whole"),
        ('{"format": 3, "w": [1], "b": 0}', "format"),
        ('{"format": 1, "w": [1e999], "b": 0}', "finite"),
        ('{"format": 1, "w": [1], "b": 0} x', "after its end"),
        ('{"format": 1, "w": [1], "b": 0, "columns": [{"name": "c", "levels": ["a"]}]}', "is text"),
        ("[" * 1000, "too deeply"),
        ("[]", "needs the keys"),
    ],
)
def test_the_reference_refuses_a_file_that_it_cannot_use(tmp_path, content, words):
    (tmp_path / "m").write_text(content)
    with pytest.raises(lr.InputError, match=words):
        reference.load(str(tmp_path / "m"))
