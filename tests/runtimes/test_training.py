"""A copy of reference/, under another name, on other runtimes."""

import shutil
from pathlib import Path

import pytest
from boards import run
from helpers import EXAMPLES, NEVER, example

from logreg_ref.conformance import assert_conforms

HERE = Path(__file__).parent


@pytest.mark.parametrize("profile", ["hard", "float32"])  # hard includes core
@pytest.mark.parametrize("runtime", ["micropython", "pypy3", "pyodide"])
def test_it_conforms(project, runtime, profile):
    command = [runtime, project / "serve_copy.py"]
    if runtime == "micropython":  # the largest cases can fragment its default heap of 2 MB
        command[1:1] = ["-X", "heapsize=8M"]
    if runtime == "pyodide":
        command = ["node", HERE / "pyodide.mjs", project]
    assert_conforms(command, profile, timeout=NEVER)


def test_iris_fits_in_192_kilobytes(project):
    shutil.copy(EXAMPLES / "iris.csv", project)
    script = (EXAMPLES / "train_on_micropython.py").read_text()
    assert "31.685406" in run(project, "micropython", script, "192K")


@pytest.mark.parametrize("row", ["list(r)", "tuple(r)", "array('d', r)"])
def test_iris_fits_in_192_kilobytes_with_no_help_from_gc(project, row):
    X, y = example("iris")
    script = f"""
from array import array
import trainer
print(trainer.fit([{row} for r in {X}], {[int(v == "virginica") for v in y]}).objective)
"""
    assert "31.685405" in run(project, "micropython", script, "192K")


def test_options_checks_and_errors_work_on_micropython(project):
    script = """
import trainer
from trainer.certificate import certify
X, y = ((0, 3), (1, 1), (2, 4), (3, 1), (4, 5), (5, 2)), (False, 0, 1, 0, 1, True)
for solver in ("gd", "lbfgs", "newton"):
    fit = trainer.fit(X, y, 2.5, solver=solver)
    print("%.9f" % fit.objective, certify(fit.w, fit.b, X, y, 2.5).b_error < 1e-6)
print(len(trainer.fit([list(range(30)), [1] * 30], [0, 1], standardize=True).w))
for rows, lam in (([[1], [float("nan")]], 1), ([[1], ["2"]], 1), ([[1], 2], 1), ([[-1], [1]], 0)):
    try:
        trainer.fit(rows, [0, 1], lam)
    except trainer.InputError as error:
        print(str(error)[:8])
    except trainer.ConvergenceError as error:
        print(error.cause, len(error.w))
"""
    expected = ["3.589135995 True"] * 3 + ["30"] + ["X, row 1"] * 3 + ["separation 1"]
    assert run(project, "micropython", script).splitlines() == expected


def test_the_javascript_template_conforms():
    assert_conforms(["node", EXAMPLES / "port.mjs"])
