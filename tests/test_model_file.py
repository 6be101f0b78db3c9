import functools
import json
import math
import os
import pickle
from pathlib import Path

import pytest
from helpers import ROOT, X6, write

import logreg_ref as lr
from logreg_ref.data.columns import Column
from logreg_ref.data.schema import Schema, Source

# Models that the first release saved, and in scores.json what it made of them.
FORMAT_1 = ROOT / "tests" / "data" / "format-1"
SCORES = json.loads((FORMAT_1 / "scores.json").read_text())


def test_a_saved_model_is_restored_whole(tmp_path):
    report = lr.fit(X6, [0, 1] * 3).report
    columns = (Column("a"), Column("b", ("x",), "y", (("Y ", "y"),)))
    schema = Schema(columns, Source("t", "n", None, False, False, 4, ("-9",), ",", ";"))
    options = {"lam": 0.1, "standardize": True, "penalize_intercept": False}
    model = lr.Model([5e-324, 0.1], 2.0, labels=("é", "ü"), schema=schema, report=report, **options)
    model.save(tmp_path / "model.json")
    assert vars(lr.load(tmp_path / "model.json")) == vars(model)
    assert vars(pickle.loads(pickle.dumps(model))) == vars(model)
    assert os.listdir(tmp_path) == ["model.json"]


@pytest.mark.parametrize("name", SCORES)
def test_format_1_opens_whole_and_scores_as_it_did(cli, name):
    path, then = FORMAT_1 / f"{name}.json", SCORES[name]
    lr.load(path).save("again.json")
    again = json.loads(Path("again.json").read_text())
    assert holds(again, json.loads(path.read_text()) | {"format": 2})
    # Only `exp` and `sum` may round differently, from one Python or processor to another.
    same = functools.partial(pytest.approx, rel=1e-14, abs=0)
    for file in (path, "again.json"):
        model = lr.load(file)
        assert (model.names, model.predict(then["rows"])) == (then["names"], then["predict"])
        assert model.probability(then["rows"]) == same(then["probability"])
        out = cli("predict", file, write(then["file"]), *then["options"]).stdout
        now, before = ([line.split(",") for line in t.split()[1:]] for t in (out, then["output"]))
        assert [label for _, label in now] == [label for _, label in before]
        assert [float(p) for p, _ in now] == same([float(p) for p, _ in before])


def holds(new, old):
    """Whether the JSON `new` has all that `old` has."""
    if isinstance(old, dict):
        return all(holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"format": 3}, "format 3, which is newer"),
        ({"format": "1"}, "damaged"),
        ({"w": [1, None]}, "damaged.*w, column 1 is None"),
        ({"w": []}, "damaged"),
        ({"b": math.inf}, "damaged.*b is inf"),
        ({"labels": "ab"}, "damaged.*labels"),
        ({"columns": [{"name": "a"}]}, "damaged.*columns need 1"),
        ({"columns": [{"name": 1}, {"name": 2}]}, "damaged"),
        ({"source": {"index_base": 7}}, "damaged"),
        ({"source": {"missing": "NA"}}, "damaged"),
        ({"columns": [{"name": "a", "levels": ["x", "y"], "spellings": [["Z", "z"]]}]}, "damaged"),
        ({"lambda": 1}, "damaged.*lambda"),
    ],
)
def test_a_damaged_or_newer_file_is_refused(tmp_path, change, words):
    (tmp_path / "m").write_text(json.dumps({"format": 1, "w": [1, 2], "b": 0, **change}))
    with pytest.raises(lr.InputError, match=words):
        lr.load(tmp_path / "m")


@pytest.mark.parametrize(
    "data", [b"", b'{"format": 1, "w": [1', b"[]", b"\xff\x00", b"[" * 10**6], ids=len
)
def test_other_files_are_refused(tmp_path, data):
    (tmp_path / "m").write_bytes(data)
    with pytest.raises(lr.InputError, match="not a model file"):
        lr.load(tmp_path / "m")


def test_saving_keeps_permissions_and_links_and_survives_failure(tmp_path, monkeypatch):
    real, link = tmp_path / "real", tmp_path / "link"
    real.write_text("old")
    real.chmod(0o600)
    link.symlink_to(real)
    lr.Model([1.0], 2.0).save(link)
    assert (link.is_symlink(), real.stat().st_mode & 0o777) == (True, 0o600)

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        lr.Model([3.0], 4.0).save(link)
    assert (lr.load(real).b, len(os.listdir(tmp_path))) == (2.0, 2)
