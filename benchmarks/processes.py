"""Whole processes, from a CSV file to a model, and the reference on other interpreters."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd

from .measure import print_header, print_row, seconds
from .workloads import normal

ROOT = Path(__file__).parent.parent
CANCER = ROOT / "examples" / "breast_cancer.csv"

# The lighter way to read a small file, and the usual way to read a large one.
LOADTXT = """
import sys
class Absent:  # scikit-learn imports these if it can, and would start more slowly
    def find_spec(self, name, *_):
        if name in ("pandas", "polars", "pyarrow"):
            raise ModuleNotFoundError(name)
sys.meta_path.insert(0, Absent())
import numpy as np
cells = np.loadtxt(sys.argv[1], str, delimiter=",", skiprows=1)
X, y = cells[:, :-1].astype(float), cells[:, -1]
"""
PANDAS = """
import sys, numpy as np, pandas as pd
X = pd.read_csv(sys.argv[1])
y = X.pop("y")
"""
FIT = """
from sklearn.linear_model import LogisticRegression
A = np.column_stack([X, np.ones(len(y))])
LogisticRegression(solver="newton-cholesky", fit_intercept=False, tol=1e-7).fit(A, y)
"""
# A child's peak memory starts from its parent's, so a small process launches it.
PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024)
"""
REFERENCE = """
import csv, sys, timeit
from logreg_ref import reference
for path in sys.argv[1:]:
    rows = list(csv.reader(open(path)))[1:]
    X, y = [[float(x) for x in row[:-1]] for row in rows], [row[-1] == rows[0][-1] for row in rows]
    times = sorted(timeit.repeat(lambda: reference.fit(X, y), number=1, repeat=15))
    print(f"{times[7] * 1e3:.3g}")
"""


def run(*command):
    # As after an installation, let Python keep its compiled files.
    env = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
    return subprocess.run(command, cwd=ROOT, env=env, check=True, stdout=subprocess.PIPE).stdout


def compare(title, path, target, script):
    commands = [
        [sys.executable, "-c", script + FIT, path],
        [sys.executable, "-m", "logreg_ref", "fit", path, "--target", target],
    ]
    peaks = [int(run(sys.executable, "-c", PEAK, *command)) for command in commands]
    theirs, ours = (seconds(lambda command=command: run(*command), 4) for command in commands)
    print_row(
        title, f"{theirs:.2f}", f"{ours:.2f}", f"{theirs / ours:.1f}x", f"{peaks[1]} / {peaks[0]}"
    )


def files():
    print_header("File", "Script, s", "logreg-ref fit, s", "Ratio", "MB, ours / script")
    compare("breast cancer, 569 × 30", CANCER, "diagnosis", LOADTXT)
    X, y, _ = normal(1_000_000, 20)
    with tempfile.TemporaryDirectory() as folder:
        for title, spelling in (("six decimals", "%.6f"), ("every digit", None)):
            path = Path(folder) / "data.csv"
            pd.DataFrame(X).add_prefix("x").assign(y=y).to_csv(
                path, index=False, float_format=spelling
            )
            compare(f"1,000,000 × 20, {title}", path, "y", PANDAS)


def interpreters():
    print_header("Reference backend on", "iris, ms", "breast cancer, ms")
    for python in filter(shutil.which, ["python3.11", "python3.13", "pypy3"]):
        times = run(python, "-c", REFERENCE, CANCER.with_name("iris.csv"), CANCER)
        print_row(python, *times.decode().split())
