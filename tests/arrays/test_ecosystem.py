"""Data frames, scikit-learn, the example adapters, and NumPy's way through a CSV file."""

import io
import pickle
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
import sklearn
import test_tables
from helpers import EXAMPLES, NEVER, distance, example
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn import linear_model
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import logreg_ref as lr
from logreg_ref.conformance import assert_conforms, check
from logreg_ref.estimator import LogisticRegression
from logreg_ref.explain import explain
from logreg_ref.tables import bulk, table
from logreg_ref.tables.text import Lines, Reading

PENGUINS = EXAMPLES / "penguins.csv"
READERS = {
    "pandas": lambda: pd.read_csv(PENGUINS).dropna(),
    "polars": lambda: pl.read_csv(PENGUINS, null_values="NA").drop_nulls(),
}


@pytest.mark.parametrize("library", READERS)
def test_a_frame_gives_the_files_model_and_is_matched_by_name(cli, library, backend):
    cli("fit", PENGUINS, "--target", "sex", "--drop-missing", "-o", "m.json")
    frame, expected = READERS[library](), lr.load("m.json")
    names = [name for name in frame.columns if name != "sex"]
    model = lr.fit(frame[names], frame["sex"], backend=backend)
    assert (model.columns, model.labels) == (expected.columns, expected.labels)
    assert distance(model, expected) < 1e-7
    assert (model.probability(frame[[*names[::-1], "sex"]]) == model.probability(frame)).all()
    with pytest.raises(lr.InputError, match="no column 'species'"):
        model.predict(frame[names[1:]])


@pytest.mark.parametrize("Frame", [pd.DataFrame, pl.DataFrame])
def test_bad_frames_name_the_column(Frame):
    for column, words in [
        ([1.0, None, 2.0, 3.0], "row 1, column 'b'"),
        (["u", "v", None, "u"], "row 2, column 'b'"),
        (["1", "2", "x", "4"], "row 2, column 'b': 'x' is not a number"),
        (np.arange(4).astype("datetime64[ms]"), "'b' holds dates"),
    ]:
        with pytest.raises(lr.InputError, match=words):
            lr.fit(Frame({"a": [1.0, 2, 3, 4] * np.ones(4), "b": column}), [0, 1, 0, 1])
    model = lr.fit(Frame({"a": [1.0, 2.0], "b": [5.0, 3.0]}), [0, 1])
    assert model.logit(Frame({"b": [3.0], "a": [2.0]})) == pytest.approx(model.logit([[2, 3]]))


def test_pandas_dtypes_and_indexes():
    columns = {7: pd.array([1, 2, 3, 5], "Int64"), "flag": [True, False] * 2}
    frame = pd.DataFrame(columns | {"zone": pd.Categorical([1, 2, 2, 1])}, index=[3, 2, 1, 0])
    model = lr.fit(frame, pd.Series([0, 0, 1, 1], index=[3, 2, 1, 0]))
    assert model.names == ["7", "flag", "zone=1", "zone=2"]
    rows = [[1, 1, 1, 0], [2, 0, 0, 1], [3, 1, 0, 1], [5, 0, 1, 0]]
    assert distance(model, lr.fit(rows, [0, 0, 1, 1])) < 1e-8
    assert "zone=2" in explain(frame, [0, 0, 1, 1]).html
    assert "<figure>" in explain(sparse.csr_array(np.array(rows)), np.array([0, 0, 1, 1])).html


@pytest.mark.parametrize(
    "options", [{}, {"penalize_intercept": False, "standardize": True}], ids=str
)
def test_check_estimator(options, monkeypatch):
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")
    if sklearn.__version__.startswith("1.6."):  # the last for Python 3.9
        # Its checks make labels binary by the first row's, which differs between the two fits that
        # they compare. Later versions use the smallest label.
        def binary(_, y):
            return np.where(y == y.min(), y, y.min() + 1) if y.size else y

        monkeypatch.setattr("sklearn.utils.estimator_checks._enforce_estimator_tags_y", binary)
    results = check_estimator(LogisticRegression(**options))
    assert {result["status"] for result in results} == {"passed"}


@pytest.mark.parametrize("class_weight", [None, "balanced", {"benign": 1, "malignant": 3}])
def test_it_matches_scikit_learn_with_a_free_intercept(class_weight):
    X, y = example("breast_cancer")
    options, c = {"C": 0.3, "class_weight": class_weight}, np.arange(len(y)) % 3 + 1
    ours = LogisticRegression(penalize_intercept=False, **options).fit(sparse.csr_array(X), y, c)
    if class_weight == "balanced":  # spelled out, as versions before 1.7 ignore sample weights here
        options["class_weight"] = {k: c.sum() / 2 / c[np.array(y) == k].sum() for k in set(y)}
    theirs = linear_model.LogisticRegression(solver="newton-cholesky", tol=1e-13, **options).fit(
        X, y, c
    )
    assert ours.coef_ == pytest.approx(theirs.coef_, rel=1e-6)
    assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X), abs=1e-7)


def test_the_strength_has_three_names():
    X, y = example("iris")
    fits = [
        LogisticRegression(**k).fit(X, y).coef_ for k in ({"lam": 4}, {"alpha": 4}, {"C": 0.25})
    ]
    assert [fit.tolist() for fit in fits] == [[lr.fit(np.array(X), y, 4).w]] * 3
    with pytest.raises(lr.InputError, match="set only one"):
        LogisticRegression(alpha=2, C=2).fit(X, y)


def test_pipeline_grid_search_and_pickle():
    X, y = example("iris")
    pipeline = make_pipeline(StandardScaler(), LogisticRegression())
    search = GridSearchCV(pipeline, {"logisticregression__lam": [0.3, 1e3]}, scoring="neg_log_loss")
    restored = pickle.loads(pickle.dumps(search.fit(X, y)))
    assert restored.best_params_ == {"logisticregression__lam": 0.3}
    assert (restored.predict(X) == y).mean() > 0.95


@pytest.mark.parametrize(
    ("make", "names"),
    [
        (
            lambda lam: linear_model.LogisticRegression(C=lam),
            {"c-for-lambda", "intercept-unpenalized"},
        ),
        (linear_model.LogisticRegression(fit_intercept=False), {"intercept-dropped"}),
    ],
)
def test_a_mistake_is_named_through_a_loose_tolerance(make, names):
    assert set(check(make).diagnoses) == names | {"stopped-early", "tie-to-zero"}


def test_our_estimator_conforms():
    assert_conforms(LogisticRegression())


@pytest.mark.parametrize(
    ("script", "conforms", "diagnoses"),
    [
        ("sklearn_as_shipped", False, ["intercept-unpenalized", "stopped-early", "tie-to-zero"]),
        ("sklearn_conforming", True, []),
        ("statsmodels_glm", False, ["stopped-early"]),
    ],
)
def test_the_adapters_get_the_documented_verdicts(script, conforms, diagnoses):
    verdict = check([sys.executable, EXAMPLES / f"{script}.py"], timeout=NEVER)
    assert (verdict.conforms, verdict.diagnoses, verdict.unexplained) == (conforms, diagnoses, [])


@pytest.mark.parametrize("kind", [*test_tables.SAME, *test_tables.REFUSED])
def test_the_quick_way_changes_no_result(cli, monkeypatch, kind):
    cli("fit", test_tables.write(test_tables.CLEAN), "--target", "sold", "-o", "m.json")
    name = test_tables.write(test_tables.SAME.get(kind) or test_tables.REFUSED[kind][0])
    commands = [("fit", name, "--target", "sold"), ("predict", "m.json", name, "--keep", "sold")]
    slow = [vars(cli(*command)) for command in commands]
    taken, convert = [], bulk.convert
    monkeypatch.setattr(bulk, "convert", lambda *args: taken.append(convert(*args)) or taken[-1])
    monkeypatch.setattr(table, "BULK_BYTES", 0)
    assert [vars(cli(*command)) for command in commands] == slow
    assert any(taken) or kind not in ("clean", "decimal commas", "tabs", "pandas index")


@settings(max_examples=1000)
@given(
    st.text('01.-+eE, "x', max_size=6) | st.floats().map(repr) | st.floats().map("{:.25E}".format)
)
def test_the_quick_way_reads_a_cell_as_the_slow_way_does_or_not_at_all(cell):
    text = f'a,b,c\n1.5,2.5,"u"\n{cell},3,v\n4,{cell},w\n5,6,{cell}'
    sheet = table.Table(Lines("file", io.StringIO(text), 0, Reading()), ["a", "b", "c"])
    sheet.plain, sheet.padding = True, []
    for line in sheet.lines.head[1:]:
        if quick := bulk.convert(sheet, [line], [0, 1], [2], 1):
            assert quick == sheet.parse([line], iter([]), 0, [0, 1], [2], [])[0][1:]
