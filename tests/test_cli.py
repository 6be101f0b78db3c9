import json
import os
import shlex
import signal
import subprocess
import sys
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


def shell(line):
    command = line.replace("logreg-ref", shlex.join(COMMAND))
    return subprocess.run(command, shell=True, capture_output=True, text=True, timeout=NEVER)


@pytest.mark.parametrize(
    "redirection", ["/dev/stdout >> log", "/dev/fd/3 3>> log", "/dev/stderr 2>> log"]
)
def test_an_open_descriptor_is_written_where_it_stands(cli, redirection):
    cli(*FIT, "-o", "m.json")
    Path("log").write_text("earlier\n")
    assert shell(f"logreg-ref export m.json --to js -o {redirection}").returncode == 0
    assert Path("log").read_text() == "earlier\n" + cli("export", "m.json", "--to", "js").stdout


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("fit - --target species -o in.csv < in.csv", "is an input"),
        ("predict m.json in.csv >> in.csv", "is an input"),
        ("fit in.csv --target species -o ''", "name of the file to write is empty"),
        ("predict m.json in.csv >&-", "standard output is closed"),
        ("predict m.json - <&-", "standard input is closed"),
    ],
)
def test_a_bad_redirection_is_refused(cli, line, words):
    cli(*FIT, "-o", "m.json")
    Path("in.csv").write_bytes(IRIS.read_bytes())
    result = shell(f"logreg-ref {line}")
    assert (result.returncode, words in result.stderr) == (2, True)
    assert Path("in.csv").read_bytes() == IRIS.read_bytes()


def test_being_ended_while_saving_leaves_nothing_behind(cli):
    Path("m.json").write_text("precious")
    script = """if True:
        import os, signal, logreg_ref as lr
        os.fsync = lambda _: signal.raise_signal(signal.SIGTERM)
        lr.Model([1.0], 0.0).save("m.json")
    """
    assert subprocess.run([sys.executable, "-c", script]).returncode == -signal.SIGTERM
    assert (os.listdir(), Path("m.json").read_text()) == (["m.json"], "precious")
