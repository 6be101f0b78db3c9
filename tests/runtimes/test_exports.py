"""Every export is run, and compared with the library."""

import contextlib
import functools
import itertools
import math
import os
import random
import shutil
import socket
import sqlite3
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import psycopg
import pytest
import scorers
from generated import tables
from helpers import EXAMPLES
from hypothesis import given, settings

import logreg_ref as lr
from logreg_ref.data.columns import Column
from logreg_ref.data.files.records import plain_number
from logreg_ref.data.schema import Schema, Source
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
    model = lr.Model(w, rng.gauss(0, 1), labels=labels, schema=Schema(tuple(columns)))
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


MIXED = lr.Model([1.0, 2.0], 0.5, schema=Schema((Column("x"), Column("c", ("a",)))))


def test_sql_gives_null_for_what_it_cannot_score(postgres):
    rows = [[1.0, "a"], [None, "a"], [1.0, None], [1.0, "new"]]
    rows += [[x, "a"] for x in (math.nan, math.inf, -math.inf)]
    for connection, more in ((postgres, []), (None, [["", "a"], ["NA", "a"]])):
        first, *rest = scorers.sql(MIXED, rows + more, connection)
        assert first[0] == 3.5
        assert {value for row in rest for value in row} == {None}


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


@settings(max_examples=15)
@given(tables())
def test_an_export_agrees_with_the_library_on_its_training_rows(score, fitted, table):
    model = fitted(table.csv(), *table.options(), target=None)
    assert_same(model, table.rows, score(model, table.rows))


@pytest.fixture(params=["sqlite", "postgres"])
def query(request):
    connection = request.getfixturevalue("postgres") if request.param == "postgres" else None
    return functools.partial(scorers.sql, connection=connection)


def model_of(column, w, missing=None):
    return lr.Model(w, 0.0, schema=Schema((column,), Source(missing=missing)))


@pytest.mark.parametrize(
    ("levels", "kind", "cells"),
    [
        (("False", "True"), "BOOLEAN", [False, True]),
        (("FALSE", "TRUE"), "BOOLEAN", [False, True]),
        (("0", "1"), "BOOLEAN", [False, True]),
        (("1", "2"), "REAL", [1.0, 2.0]),
        (("1", "2"), "NUMERIC(5, 2)", [1, 2]),
        (("01", "2.50"), "DOUBLE PRECISION", [1.0, 2.5]),
        ((str(2**53), str(2**53 + 1)), "BIGINT", [2**53, 2**53 + 1]),
        (("250", "250.0"), "TEXT", ["250", "250.0"]),
        (("a", "b"), "CHAR(5)", ["a", " b"]),
    ],
)
def test_sql_finds_a_level_in_a_column_of_any_type(query, levels, kind, cells):
    found = query(model_of(Column("c", levels), [3.0, 4.0]), [[x] for x in cells], kinds=[kind])
    assert [row[0] for row in found] == [3, 4]


@pytest.mark.parametrize(
    ("kind", "cell", "value"),
    [
        ("BOOLEAN", True, 1),
        ("TEXT", "FALSE", 0),
        ("TEXT", " +1.5E-3 ", 0.0015),
        ("BIGINT", 2**53 + 1, 2.0**53),
        ("DOUBLE PRECISION", 1700000000.1234567, 1700000000.1234567),
        ("DOUBLE PRECISION", -2.5e-300, -2.5e-300),
        ("TEXT", "Infinity", None),
        ("TEXT", "2024-01-05", None),
    ],
)
def test_sql_reads_a_number_in_a_column_of_any_type(query, kind, cell, value):
    assert query(lr.Model([1.0], 0.0), [[cell]], kinds=[kind])[0][0] == value


def test_sql_takes_text_for_a_number_exactly_when_python_does(query):
    cells = ["".join(chars) for n in range(6) for chars in itertools.product("1.+-e ", repeat=n)]
    found = query(lr.Model([1.0], 0.0), [[cell] for cell in cells])
    logits = [math.nan if row[0] is None else row[0] for row in found]
    assert logits == pytest.approx(list(map(plain_number, cells)), nan_ok=True)


def test_sql_refuses_names_that_a_database_would_confuse():
    for names in (
        ["a" * 63 + "x", "a" * 63 + "y"],
        ["Age", "age"],
        ["é" * 31 + "ü", "é" * 31 + "ж"],
    ):
        model = lr.Model([1.0, 2.0], 0.0, schema=Schema(tuple(map(Column, names))))
        with pytest.raises(lr.InputError, match="cannot tell the columns"):
            export(model, "sql")


@pytest.mark.parametrize("name", ["oid", "rowid", "xmin", "tableoid"])
def test_sql_never_takes_a_system_column_for_an_absent_one(postgres, name):
    source = export(model_of(Column(name), [1.0]), "sql", table="unscored")
    with contextlib.closing(sqlite3.connect(":memory:")) as sqlite:
        for database in (sqlite, postgres):
            database.execute("CREATE TABLE unscored (x REAL)")
            with pytest.raises(
                Exception, match=f"no such column: t.{name}|t.{name} does not exist"
            ):
                database.execute(source)
            database.rollback()


def test_an_empty_baseline_and_numpys_text(score):
    rows = [[level] for level in np.array(["", "", "a", "a", "a"])]
    model = lr.fit(rows, np.array(["no", "yes", "no", "yes", "yes"]), 0)
    plain = [[""], ["a"]]
    assert model.columns[0].baseline == ""
    assert_same(model, plain, score(model, plain))


def test_javascript_keeps_large_labels_apart(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("m.mjs").write_text(export(lr.Model([1.0], 0.0, labels=(2**53, 2**53 + 1)), "js"))
    script = 'import {predict} from "./m.mjs"; console.log(`${predict([-1])} ${predict([1])}`)'
    assert scorers.run("node", "--input-type=module", "-e", script) == f"{2**53} {2**53 + 1}\n"


def test_no_export_scores_a_missing_code(postgres, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model, rows = model_of(Column("x"), [1.0], ("NA", "-999")), [[-999.0]]
    assert scorers.sql(model, rows) == scorers.sql(model, rows, postgres) == [[None] * 3]
    assert math.isnan(scorers.c(model, rows)[0][0])
    with pytest.raises(AssertionError, match="is missing"):
        scorers.python(model, rows, ["micropython"])
    with pytest.raises(AssertionError, match="RangeError"):
        scorers.js(model, rows)


@settings(max_examples=10)
@given(tables(gaps=True))
def test_a_model_that_fills_gaps_scores_every_row_in_every_export(score, fitted, table):
    model = fitted(table.csv(), *table.options(), "--fill-missing", target=None)
    new = {"text": "unseen", "code": 7}
    unseen = [new.get(kind, cell) for kind, cell in zip(table.kinds, table.rows[0])]
    rows = [*table.rows, [None] * len(table.kinds), unseen]
    assert_same(model, rows, score(model, rows))


def test_missing_codes_and_words_are_gaps_in_every_export(score, fitted):
    content = "x,c,sold\n1,a,0\n-999,b,1\n3,?,1\n4,a,1\n2,b,0\n"
    model = fitted(content, "--fill-missing", "--missing=-999,?")
    rows = [[-999.0, "a"], [1.0, "?"], [None, None]]
    assert len(set(model.logit([*rows, [1.0, "new"]]))) == 4
    assert_same(model, rows, score(model, rows))


def test_without_a_penalty_an_export_takes_a_gap_but_no_new_level(query, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model = lr.fit([["a"], ["a"], ["b"], ["b"], ["b"]], [0, 1, 0, 1, 1], 0, missing="fill")
    rows = [["b"], [None], ["new"]]
    logits = [math.log(2), 0, None]
    assert [row[0] for row in query(model, rows)] == pytest.approx(logits, abs=1e-9)
    Path("model.h").write_text(export(model, "c"))
    Path("main.c").write_text("""#include "model.h"
        int main(void) { double x[1] = {model_level(0, "new")}; return model_predict(x) != -1; }""")
    scorers.run("gcc", "main.c", "-lm")
    scorers.run("./a.out")
    with pytest.raises(AssertionError, match="RangeError"):
        scorers.js(model, rows)
