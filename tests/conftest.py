import csv
import io
import shutil
import subprocess
import sys

import pytest
from helpers import BACKENDS, ROOT, write
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


@pytest.fixture(params=BACKENDS, scope="session")
def backend(request):
    return request.param


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Run a command in a scratch folder. The result is like `subprocess.run`'s."""
    from logreg_ref.cli import main

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))

    def run(*args):
        try:
            status = main([str(arg) for arg in args])
        except SystemExit as stop:
            status = stop.code
        return subprocess.CompletedProcess([sys.executable, *args], status, *capsys.readouterr())

    return run


@pytest.fixture
def few_shapes(monkeypatch):
    """Leave out the checker's large cases, where size is not what a test is about."""
    from logreg_ref.conformance import generated

    monkeypatch.setattr(generated, "SHAPES", [(70, 3), (30, 4)])
    monkeypatch.setattr(generated, "FIT_SHAPES", [(70, 3), (60, 4)])


@pytest.fixture
def fitted(cli):
    """Fit a file with this content, and give the model that was saved."""
    import logreg_ref as lr

    def fit(content, *options, target="sold"):
        options += ("--target", target) if target else ()
        result = cli("fit", write(content), "-o", "model.json", *options)
        assert result.returncode == 0, result.stderr
        return lr.load("model.json")

    return fit


@pytest.fixture
def scored(cli):
    """Score a file with this content under that model, and give the rows of the result."""

    def predict(content, *options):
        result = cli("predict", "model.json", write(content, "new.csv"), *options)
        assert result.returncode == 0, result.stderr
        return list(csv.DictReader(io.StringIO(result.stdout)))

    return predict


@pytest.fixture
def refused(cli):
    """Run a command that must refuse its input, and give the message."""

    def run(*args):
        result = cli(*args)
        assert result.returncode == 2, result.stdout
        return result.stderr

    return run


@pytest.fixture
def project(tmp_path):
    """A folder with a copy of reference/ named `trainer`."""
    source = ROOT / "logreg_ref" / "reference"
    shutil.copytree(source, tmp_path / "trainer", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "tests" / "runtimes" / "serve_copy.py", tmp_path)
    return tmp_path
