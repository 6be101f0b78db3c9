import json
import os
import shlex
import subprocess
from pathlib import Path

import pytest
from helpers import COMMAND, EXAMPLES, IRIS, NEVER, distance, example, noisy

import logreg_ref as lr
from logreg_ref.cli import common, parser

FIT = "fit", IRIS, "--target", "species"


def test_fit_prints_a_summary(cli):
    out = cli(*FIT).stdout
    for words in ["virginica", "petal_width", "31.685406", "97.00%", "0.219990", "reference"]:
        assert words in out
    assert "Note" not in out


def test_json_and_trace(cli):
    summary = json.loads(cli(*FIT, "--json", "--trace", "--solver", "lbfgs", "--lam", 2).stdout)
    assert distance([*summary["w"], summary["b"]], lr.fit(*example("iris"), 2)) < 1e-9
    assert len(summary["trace"]) == summary["iterations"]
    header, first = cli(*FIT, "--trace").stdout.splitlines()[:2]
    assert (header.split()[:2], first.split()[0]) == (["iteration", "objective"], "1")


def test_calendar_years_get_advice_that_works(cli, backend):
    X, y = noisy(200, 1, strength=2)
    Path("d.csv").write_text(
        "year,y\n" + "".join(f"{2010 + round(3 * x)},{v}\n" for (x,), v in zip(X, y))
    )
    fit = "fit", "d.csv", "--target", "y", "--backend", backend, "--json"
    plain = json.loads(cli(*fit).stdout)
    for option in ("--standardize", "--no-penalize-intercept"):
        better = json.loads(cli(*fit, option).stdout)
        assert option in plain["notes"][0]
        assert (better["notes"], better["log_loss"] < 0.8 * plain["log_loss"]) == ([], True)


def test_cross_validation_finds_the_least_held_out_loss(backend):
    X, y = noisy(60, 8)
    found = lr.cross_validate(X, y, [1e-3, 3, 1e4], folds=60, backend=backend)
    assert (found.lam, found.model.lam, found.lams) == (3, 3, [1e4, 3, 1e-3])
    models = [lr.fit(X[:i] + X[i + 1 :], y[:i] + y[i + 1 :], 3) for i in range(60)]
    held_out = [lr.objective(m.w, m.b, [x], [v], 0) for m, x, v in zip(models, X, y)]
    assert found.losses[1] == pytest.approx(sum(held_out) / 60)


def test_cross_validation_is_seeded_and_stratified(cli):
    from logreg_ref.crossval import assign

    classes = [i < 10 for i in range(100)]
    folds = assign(classes, [1] * 100, 5, 0)
    assert [folds[:10].count(k) for k in range(5)] == [2] * 5
    assert folds == assign(classes, [1] * 100, 5, 0) != assign(classes, [1] * 100, 5, 1)
    summary = json.loads(cli(*FIT, "--lam", "cv", "--json").stdout)
    assert summary["lam"] == lr.cross_validate(*example("iris")).lam
    with pytest.raises(lr.InputError, match="two rows of each class"):
        lr.cross_validate([[1.0]] * 6, [0] * 5 + [1])


@pytest.mark.parametrize(
    ("args", "status", "words"),
    [
        (("fit", "nowhere.csv", "--target", "y"), 2, "nowhere.csv: No such file"),
        (("fit", EXAMPLES, "--target", "y"), 2, "Is a directory"),
        (("fit", IRIS), 2, "--target"),
        (("fit", IRIS, "--target", "specis"), 2, "Did you mean 'species'"),
        ((*FIT, "--drop", "petal"), 2, "no column 'petal'"),
        ((*FIT, "--lam", "-1"), 2, "not a number from 0 up"),
        ((*FIT, "--encoding", "hex"), 2, "not a known text encoding"),
        ((*FIT, "--positive", "setosa"), 2, "positive is 'setosa'"),
        ((*FIT, "--max-iter", 1), 1, "no convergence"),
        (("predict", IRIS, IRIS), 2, "not a model file"),
        (("export", IRIS, "--to", "c"), 2, "not a model file"),
    ],
)
def test_a_failure_explains_itself_and_spares_the_output(cli, args, status, words):
    Path("out").write_text("precious")
    result = cli(*args, "-o", "out")
    assert (result.returncode, words in result.stderr) == (status, True)
    assert (Path("out").read_text(), os.listdir()) == ("precious", ["out"])


def test_an_input_is_never_overwritten(cli):
    Path("d.csv").write_bytes(IRIS.read_bytes())
    result = cli("fit", "d.csv", "--target", "species", "-o", "./d.csv")
    assert (result.returncode, Path("d.csv").read_bytes()) == (2, IRIS.read_bytes())


def test_predict_streams_from_a_pipe_into_one_that_closes(cli):
    cli(*FIT, "-o", "m.json")
    predict = shlex.join([*COMMAND, "predict", "m.json", "-"])
    endless = f"(head -1 {shlex.quote(str(IRIS))}; yes 5,3,5,2,x) | {predict} | head -2"
    result = subprocess.run(endless, shell=True, capture_output=True, text=True, timeout=NEVER)
    assert (result.stdout.split()[0], result.stderr) == ("probability,prediction", "")


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_shows_only_on_a_terminal(capsys, monkeypatch, terminal):
    monkeypatch.setattr(common.sys.stderr, "isatty", lambda: terminal)
    monkeypatch.setattr(common.time, "monotonic", iter(range(0, 100, 2)).__next__)
    with common.progress_line() as show:
        show("working")
    monkeypatch.undo()
    assert ("working" in capsys.readouterr().err) == terminal


@pytest.mark.parametrize("command", parser.EXAMPLES)
def test_help_has_examples_that_parse(cli, command):
    lines = [
        line
        for line in cli(command, "--help").stdout.splitlines()
        if line.startswith("  logreg-ref")
    ]
    assert lines
    for line in lines:
        assert parser.make_parser().parse_args(shlex.split(line.partition(">")[0])[1:]).command
