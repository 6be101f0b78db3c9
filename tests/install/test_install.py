"""Once installed, the package works outside the checkout, with nothing else installed."""

import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent.parent


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy(tmp_path, source):
    def run(*command):
        return subprocess.run(command, cwd=tmp_path, check=True, stdout=subprocess.PIPE).stdout

    run(sys.executable, "-m", "venv", "env")
    pip, command = tmp_path / "env/bin/pip", tmp_path / "env/bin/logreg-ref"
    if source == "wheel":
        run(pip, "wheel", "-q", ROOT)
    run(pip, "install", "-q", *(list(tmp_path.glob("*.whl")) or [f"git+{ROOT.as_uri()}"]))
    assert len(run(pip, "freeze").splitlines()) == 1
    assert list(tmp_path.glob("env/lib/*/site-packages/logreg_ref/py.typed"))
    data = ROOT / "examples" / "iris.csv", "--target", "species"
    assert b"31.685406" in run(command, "fit", *data)
    assert b"Wrote" in run(command, "explain", *data, "-o", "page.html")
    assert run(command, "check", "--", command, "serve").startswith(b"CONFORMS")
