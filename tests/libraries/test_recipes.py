"""The recipes of docs/libraries.md, and the files that real libraries write."""

import json
import subprocess
import sys

import pytest
from helpers import EXAMPLES, IRIS, NEVER, example, write

from logreg_ref.conformance import assert_conforms, check

OTHERS = [sys.executable, EXAMPLES / "other_libraries.py"]
LIBLINEAR = [sys.executable, EXAMPLES / "liblinear_train.py"]
GLMNET = ["Rscript", EXAMPLES / "glmnet.R"]
PATIENT = {"timeout": NEVER, "start_timeout": NEVER}
RECIPES = {
    "scikit-learn": [sys.executable, EXAMPLES / "sklearn_conforming.py"],
    "its liblinear": [*OTHERS, "sklearn_liblinear_recipe"],
    "LIBLINEAR": LIBLINEAR,
    "glum": [*OTHERS, "glum_recipe"],
    "skglm": [*OTHERS, "skglm_recipe"],
    "glmnet": GLMNET,
}


@pytest.mark.parametrize("library", RECIPES)
def test_a_recipe_conforms(library):
    assert_conforms(RECIPES[library], **PATIENT)


def test_the_statsmodels_recipe_conforms_to_three_digits():
    assert_conforms([sys.executable, EXAMPLES / "statsmodels_glm.py"], fit_tol=1e-3, **PATIENT)


@pytest.mark.parametrize(
    ("command", "names"),
    [
        ([*LIBLINEAR, "shipped"], ["intercept-dropped", "labels-swapped"]),
        ([*GLMNET, "shipped"], ["intercept-unpenalized", "mean-loss", "standardized"]),
        ([*OTHERS, "glum_shipped"], ["intercept-unpenalized", "mean-loss"]),
    ],
    ids=["LIBLINEAR", "glmnet", "glum"],
)
def test_a_library_as_shipped_gets_its_names_and_passes_once_they_are_declared(command, names):
    assert check(command, **PATIENT).diagnoses == [*names, "stopped-early"]
    declared = check(command, declare=names, fit_tol=0.05, **PATIENT)
    assert {result.case.id for result in declared.failures} <= {"fit/one-column"}


def certified(cli, *arguments):
    result = cli("certify", *arguments, "--json")
    assert result.returncode < 2, result.stderr
    return json.loads(result.stdout)["certified"]


@pytest.mark.parametrize(
    "writer",
    [
        'write.csv(coef(m), "c")',
        'write.csv2(summary(m)$coefficients, "c")',
        'write.table(coef(m), "c")',
    ],
)
def test_certify_reads_what_r_writes(cli, writer):
    script = f"""
        d <- na.omit(read.csv("{EXAMPLES / "penguins.csv"}"))
        m <- glm(sex == "male" ~ body_mass_g + factor(year) + species, binomial, d)
        {writer}
    """
    subprocess.run(["Rscript", "-e", script], check=True)
    data = EXAMPLES / "penguins.csv", "--target", "sex", "--drop-missing"
    assert certified(cli, "c", *data, "--lam", 0)
    assert not certified(cli, "c", *data, "--lam", 1)


@pytest.mark.parametrize("labels", [(0, 1), (1, 0), (-1, 1)])
def test_certify_reads_what_liblinear_writes(cli, labels):
    X, y = example("iris")
    pairs = [" ".join(f"{j + 1}:{v}" for j, v in enumerate(x)) for x in X]
    write("".join(f"{labels[v == 'virginica']} {row}\n" for v, row in zip(y, pairs)), "train")
    train = ["liblinear-train", "-q", "-s", "0", "-e", "1e-12", "-c", "0.5"]
    subprocess.run([*train, "-B", "1", "train", "model"], check=True)
    assert certified(cli, "model", "train", "--lam", 2)
    assert certified(cli, "model", IRIS, "--target", "species", "--lam", 2) == (labels[1] == 1)
    subprocess.run([*train, "train", "model"], check=True)
    assert not certified(cli, "model", "train", "--lam", 2)
    assert certified(cli, "model", "train", "--lam", 2, "--declare", "intercept-dropped")
