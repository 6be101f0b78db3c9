"""`summary` against statsmodels, and `evaluate` against scikit-learn."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.api as sm
from helpers import EXAMPLES, distance
from scipy import sparse
from sklearn import calibration, metrics

import logreg_ref as lr

RNG = np.random.default_rng(0)
X = RNG.normal(size=(300, 3)) * [1, 1e4, 1e-3] + [0, 3e5, 0]
Y = (RNG.random(300) < 1 / (1 + np.exp(-X[:, 0]))).astype(int)
COUNTS = RNG.integers(1, 5, 300)
KINDS = {"lists": np.ndarray.tolist, "array": np.asarray, "sparse": sparse.csr_array}


def assert_agrees(summary, theirs):
    found = [summary.se, summary.z, summary.p, summary.low, summary.high]
    expected = [theirs.bse, theirs.tvalues, theirs.pvalues, *theirs.conf_int().T]
    assert np.array(found) == pytest.approx(np.array(expected), rel=1e-6, abs=0)
    facts = summary.log_likelihood, summary.deviance, summary.null_deviance, summary.aic
    assert facts == pytest.approx((theirs.llf, theirs.deviance, theirs.null_deviance, theirs.aic))


def glm(y, **weights):
    A = np.column_stack([X, np.ones(len(X))])
    return sm.GLM(y, A, family=sm.families.Binomial(), **weights).fit(tol=1e-13)


@pytest.mark.parametrize("kind", KINDS)
def test_a_summary_matches_statsmodels(kind):
    rows = KINDS[kind](X)
    model = lr.fit(rows, Y, 0, sample_weight=COUNTS)
    assert_agrees(model.summary(rows, Y, COUNTS), glm(Y, freq_weights=COUNTS))
    successes = np.minimum(Y + (COUNTS > 2), COUNTS)
    model = lr.fit(rows, successes, 0, trials=COUNTS)
    theirs = glm(np.column_stack([successes, COUNTS - successes]))
    assert_agrees(model.summary(rows, successes, trials=COUNTS), theirs)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "c", [None, COUNTS / 3 * (np.arange(300) % 7 > 0)], ids=["plain", "weighted"]
)
def test_evaluate_matches_scikit_learn(kind, c):
    tied = np.round(X[:, :1], 1)
    model = lr.fit(tied, Y)
    p, quality = model.probability(tied), model.evaluate(KINDS[kind](tied), Y, 0.3, c)
    scores = metrics.log_loss, metrics.roc_auc_score, metrics.brier_score_loss
    expected = [score(Y, p, sample_weight=c) for score in scores]
    assert [quality.log_loss, quality.auc, quality.brier] == pytest.approx(expected, rel=1e-12)
    confusion = metrics.confusion_matrix(Y, p >= 0.3, sample_weight=c)
    assert np.array(quality.confusion) == pytest.approx(confusion)
    assert (model.predict(tied, threshold=0.3) == (p >= 0.3)).all()
    if c is None:
        found = [(tenth.observed, tenth.predicted) for tenth in quality.calibration]
        assert np.transpose(found) == pytest.approx(
            np.array(calibration.calibration_curve(Y, p, n_bins=10, strategy="uniform"))
        )


def test_frames_and_arrays_fill_gaps_as_files_do_and_are_left_alone(fitted):
    text = (EXAMPLES / "penguins.csv").read_text().replace("Chinstrap", "Gentoo")
    expected = fitted(text, "--fill-missing", "--standardize", target="species")
    for frame in (pd.read_csv("data.csv"), pl.read_csv("data.csv", null_values="NA")):
        features = frame[list(frame.columns)[1:]]
        model = lr.fit(features, frame["species"], missing="fill", standardize=True)
        assert (model.names, distance(model, expected) < 1e-7) == (expected.names, True)
        assert len(model.summary(frame, frame["species"]).se) == len(model.w) + 1

    holed = np.where(np.arange(900).reshape(300, 3) % 7 == 0, np.nan, X)
    before = holed.copy()
    model = lr.fit(holed, Y, missing="fill")
    assert model.probability(holed) == pytest.approx(model.probability(holed.tolist()))
    assert np.array_equal(holed, before, equal_nan=True)


def test_cross_validation_refills_a_sparse_design():
    frame = pd.DataFrame({"x": np.where(COUNTS == 1, np.nan, X[:, 0] + 9)})
    frame["g"] = pd.Categorical(np.arange(300) % 70)
    quick, plain = (
        lr.cross_validate(frame, Y, [1], folds=2, missing="fill", backend=backend)
        for backend in ("numpy", "reference")
    )
    assert sparse.issparse(quick.model.features(frame))
    assert quick.losses == pytest.approx(plain.losses)
