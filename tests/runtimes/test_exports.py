"""Every export is run, and compared with the library."""

import contextlib
import functools
import math
import os
import random
import shutil
import socket
import sqlite3
import subprocess
import sys
import tempfile

import psycopg
import pytest
import scorers
from helpers import EXAMPLES

import logreg_ref as lr
from logreg_ref.columns import Column
from logreg_ref.export import export

NASTY = ["it's", 'a "b"', "*/ /* -- // #", "back\\slash\\", "select", "??/", "ünï 😀", "a\nb\u2028"]
NASTY += ["__proto__", "{x} %s ${y} :z", "</script>", "'; DROP TABLE t; --", "logit"]


@pytest.fixture(scope="module")
def postgres():
    """A server of our own, on loopback. It refuses to run as root."""
    user = "postgres" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder, socket.socket() as probe:
        if user:
            shutil.chown(folder, user)
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
        probe.close()
        run = functools.partial(subprocess.run, user=user, cwd=folder, check=True, timeout=120)
        run(
            ["initdb", "-D", "data", "-A", "trust", "-U", "test", "-E", "UTF8", "--no-locale", "-N"]
        )
        options = f"-h 127.0.0.1 -p {port} -k {folder} -F"
        run(["pg_ctl", "-D", "data", "-l", "log", "-o", options, "-w", "start"])
        try:
            with psycopg.connect(host="127.0.0.1", port=port, user="test", dbname="postgres") as db:
                yield db
        finally:
            run(["pg_ctl", "-D", "data", "-m", "immediate", "stop"])


@pytest.fixture(params=["python", "micropython", "js", "c", "sqlite", "postgres"])
def score(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if request.param == "postgres":
        return functools.partial(scorers.sql, connection=request.getfixturevalue("postgres"))
    return {
        "python": functools.partial(scorers.python, runtime=[sys.executable, "-B"]),
        "micropython": functools.partial(
            scorers.python, runtime=["micropython", "-X", "heapsize=8M"]
        ),
        "js": scorers.js,
        "c": scorers.c,
        "sqlite": scorers.sql,
    }[request.param]


def assert_same(model, rows, found, tolerance=1e-12):
    logits, probabilities, labels = map(list, zip(*found))
    assert logits == pytest.approx(model.logit(rows), rel=tolerance, abs=tolerance)
    assert probabilities == pytest.approx(model.probability(rows), rel=tolerance, abs=1e-320)
    assert labels == model.predict(rows)
    assert [p >= 0.5 for p in probabilities] == [label == model.positive for label in labels]


@pytest.mark.parametrize("seed", range(4))
def test_generated_models_with_any_text(score, seed):
    rng = random.Random(seed)
    columns = []
    for name in rng.sample(NASTY, len(NASTY)):
        *levels, baseline = rng.sample(NASTY, rng.randint(1, 5))
        columns.append(
            Column(name, tuple(levels), baseline) if rng.random() < seed / 3 else Column(name)
        )
    w = [rng.gauss(0, 1) for column in columns for _ in column.features]
    labels = [(-1, 1), (False, True), NASTY[:2], NASTY[2:4]][seed]
    model = lr.Model(w, rng.gauss(0, 1), labels=labels, columns=columns)
    rows = [
        [
            rng.gauss(0, 2) if c.levels is None else rng.choice([*c.levels, c.baseline])
            for c in columns
        ]
        for _ in range(20)
    ]
    assert_same(model, rows, score(model, rows))


def test_extreme_logits_and_ties(score):
    sizes = [0.0, 1e-300, 1e-17, 2e-16, 1e-15, 1e-14, 36.0, 41.0, 700.0, 744.0, 746.0, 1e4, 1e300]
    model, rows = lr.Model([1.0], 0.0), [[sign * z] for z in sizes for sign in (1, -1)]
    assert_same(model, rows, score(model, rows))
    assert score(lr.Model([2.0, -4.0], 1.0), [[1.5, 1.0]]) == [[0, 0.5, 1]]


def test_wide_models(score, request):
    K = {"sqlite": 2000, "postgres": 1600}.get(request.node.callspec.id, 10_000)
    rng = random.Random(0)
    model = lr.Model([rng.gauss(0, 0.02) for _ in range(K)], 0.1)
    rows = [[rng.randint(-8, 8) / 4 for _ in range(K)] for _ in range(3)]
    assert_same(model, rows, score(model, rows))


def test_a_standardised_model_from_a_file(score, cli):
    fit = "fit", EXAMPLES / "penguins.csv", "--target", "sex", "--drop-missing", "--standardize"
    cli(*fit, "-o", "m.json")
    model, rows = lr.load("m.json"), [["Gentoo", "Biscoe", 46.1, 13.2, 211.0, 4500.0, 2007.0]]
    assert_same(model, rows, score(model, rows))
    assert cli("export", "m.json", "--to", "js").stdout == export(model, "js")


def test_c_in_single_precision(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model, rows = (
        lr.Model([1.0, 0.3, 1e-60], 0.0),
        [[0.7, -1.1, 1.0], [-1e-9, 0.0, 0.0], [-1e4, 0.0, 0.0]],
    )
    assert_same(model, rows, scorers.c(model, rows, single=True), 1e-6)


MIXED = lr.Model([1.0, 2.0], 0.5, columns=[Column("x"), Column("c", ("a",))])


def test_sql_gives_null_for_what_it_cannot_score(postgres):
    rows = [[1.0, "a"], [None, "a"], [1.0, None], [1.0, "new"], [math.nan, "a"]]
    for connection, more in ((postgres, []), (None, [["", "a"], ["NA", "a"]])):
        first, *rest = scorers.sql(MIXED, rows + more, connection)
        assert first[0] == 3.5
        assert {value for row in rest for value in row[1:]} == {None}


def test_sql_keeps_columns_and_misses_none():
    with contextlib.closing(sqlite3.connect(":memory:")) as db:
        db.executescript(
            "CREATE TABLE data (x TEXT, c, logit); INSERT INTO data VALUES (1, 'a', 9)"
        )
        assert db.execute(export(MIXED, "sql", keep=["logit"])).fetchone()[:2] == (9, 3.5)
        with pytest.raises(sqlite3.OperationalError, match="no such column"):
            db.execute(export(lr.Model([1.0], 0), "sql"))


@pytest.mark.parametrize("row", [[1.0], [1.0, "new"]])
def test_scripts_refuse_a_bad_row(tmp_path, monkeypatch, row):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(AssertionError, match="ValueError"):
        scorers.python(MIXED, [row], ["micropython"])
    with pytest.raises(AssertionError, match="RangeError"):
        scorers.js(MIXED, [row])
