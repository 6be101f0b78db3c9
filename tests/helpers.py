"""Data and strategies that several test files use."""

import csv
import importlib.util
import math
import random
import sys
from pathlib import Path

from hypothesis import strategies as st

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
IRIS = EXAMPLES / "iris.csv"
COMMAND = [sys.executable, "-m", "logreg_ref"]
NEVER = 600  # seconds: a wait this long is a hang, not a busy machine
BACKENDS = ["reference"] + ["numpy"] * bool(importlib.util.find_spec("scipy"))
ROUTES = [("reference", "auto")] + [("numpy", s) for s in ("auto", "lbfgs") if "numpy" in BACKENDS]

X6, Y6 = (
    [[0.0, 3.0], [1.0, 1.0], [2.0, 4.0], [3.0, 1.0], [4.0, 5.0], [5.0, 2.0]],
    [0, 0, 1, 0, 1, 1],
)


def example(name):
    with open(EXAMPLES / f"{name}.csv", newline="") as file:
        _, *rows = csv.reader(file)
    return [[float(cell) for cell in row[:-1]] for row in rows], [row[-1] for row in rows]


def noisy(N, K, seed=0, strength=1.0):
    rng = random.Random(seed)
    X = [[rng.gauss(0, 1) for _ in range(K)] for _ in range(N)]
    return X, [int(rng.random() < 1 / (1 + math.exp(-strength * sum(x[:3])))) for x in X]


def theta(model):
    return [*model.w, model.b]


def distance(a, b):
    """Relative to the second. Each is a model or a list."""
    a, b = (theta(v) if hasattr(v, "w") else v for v in (a, b))
    return math.dist(a, b) / (math.hypot(*b) + 1e-9)


def numbers(limit):
    return st.integers(-1000, 1000).map(lambda k: k * limit / 1000)


@st.composite
def problems(draw, scales=(1.0, 1.0, 1e-3, 1e4)):
    """The keywords of a fit, under any options, whose optimum exists."""
    N, K = draw(st.integers(2, 12)), draw(st.integers(1, 4))
    sizes = [draw(st.sampled_from(scales)) for _ in range(K)]
    weights = st.lists(st.sampled_from([0, 0.5, 1, 3]), min_size=N - 2, max_size=N - 2)
    return {
        "X": [[draw(numbers(3 * size)) for size in sizes] for _ in range(N)],
        "y": [0, 1, *(draw(st.integers(0, 1)) for _ in range(N - 2))],
        "lam": draw(st.sampled_from([0.01, 0.3, 1.0, 50.0])),
        "sample_weight": draw(st.none() | weights.map(lambda c: [1, 2, *c])),
        "penalize_intercept": draw(st.booleans()),
        "standardize": draw(st.booleans()),
    }


@st.composite
def points(draw, **more):
    """A problem, and coefficients at which to evaluate it."""
    problem = draw(problems(**more))
    return [draw(numbers(2)) for _ in problem["X"][0]], draw(numbers(2)), problem


def write(content, name="data.csv"):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def probabilities(rows):
    """From the rows that `predict` wrote."""
    return [float(row["probability"]) for row in rows]
