"""32-bit interpreters with small floats and small heaps."""

import functools
import http.server
import itertools
import json
import math
import struct
import threading

import pytest
from boards import BOARDS, run, sensor_rows
from helpers import NEVER, ROOT, X6, Y6, distance, example
from oracle import Exact

import logreg_ref as lr
from logreg_ref.conformance import assert_conforms

each_board = pytest.mark.parametrize("board", BOARDS)
SETTINGS = [{}, {"standardize": True}, {"penalize_intercept": False}, {"lam": 0}]
# The rows come back too, since a board's own floats are what it fitted.
FIT = """
import trainer
from trainer.certificate import certify
from trainer.jsontext import from_json, to_json
for line in open("jobs", "rb"):
    X, y, options, proven = from_json(line)
    X = [[float(v) for v in x] for x in X]
    try:
        fit = trainer.fit(X, y, **options)
    except trainer.ConvergenceError as error:
        print(to_json([X, error.cause, None]))
        continue
    options = dict([item for item in options.items() if item[0] in proven])
    proof = certify(fit.w, fit.b, X, y, **options)
    bounds = [min(e, 1e30) for e in proof.w_error + [proof.b_error]]
    print(to_json([X, fit.w + [fit.b], bounds]))
"""
OF_THE_PROBLEM = ["lam", "standardize", "penalize_intercept"]


def fits(project, board, jobs):
    """For each (X, y, options): the board's X, its θ or its error's cause, and its bounds."""
    (project / "jobs").write_text(
        "".join(json.dumps([*job, OF_THE_PROBLEM]) + "\n" for job in jobs)
    )
    return [json.loads(line) for line in run(project, board, FIT).splitlines()]


@each_board
def test_it_passes_the_float32_profile(project, board):
    assert_conforms([board, project / "serve_copy.py"], "float32", weights=True, timeout=NEVER)


@each_board
def test_raw_sensor_data_is_fitted_rightly_or_refused_and_no_bound_is_false(project, board):
    kinds = ["adc", "pressure", "altitude", "timestamps", "gps"]
    jobs = [(*sensor_rows(k, 120, 0), options) for k, options in itertools.product(kinds, SETTINGS)]
    fitted = proven = 0
    for (_, y, options), (X, theta, bounds) in zip(jobs, fits(project, board, jobs)):
        if isinstance(theta, str):
            assert theta == "precision"
            continue
        exact = [float(t) for t in Exact(X, y, **options).optimum()]
        assert distance(theta, exact) < 2e-3
        assert all(abs(t - e) <= bound for t, e, bound in zip(theta, exact, bounds))
        fitted += 1
        proven += max(bounds) < 0.01 * math.hypot(*exact)
    assert (fitted >= 15, proven >= 10) == (True, True)


@each_board
def test_errors_have_their_true_causes(project, board):
    line = [[x] for x in range(6)]
    jobs = [
        ([*line, [2**32]], [*Y6, 1], {"lam": 0}),
        ([[0], [0], [1]], [0, 1, 1], {"lam": 0}),
        ([[x, 3 * x] for (x,) in line], Y6, {"lam": 0}),
        ([[48.137 + 2e-5 * x] for (x,) in line], Y6, {"lam": 0}),
    ]
    outlier, separated, repeated, gps = (theta for _, theta, _ in fits(project, board, jobs))
    assert outlier == "precision" or outlier[0] == pytest.approx(1.214, abs=2e-3)
    assert (separated, repeated, gps) == ("separation", "collinear", "precision")


@pytest.mark.parametrize("options", [{"solver": "lbfgs"}, {"tol": 1e-12}, {"standardize": True}])
def test_iris_converges_to_the_digits_available(project, options):
    X, y = example("iris")
    y = [label == "virginica" for label in y]
    ((X, theta, _),) = fits(project, BOARDS[0], [(X, y, options)])
    assert distance(theta, lr.fit(X, y, **options)) < 1e-4


@pytest.mark.parametrize("board", [*BOARDS, "micropython"])
def test_a_model_is_saved_and_loaded_with_every_digit(project, board):
    desktop = lr.fit([[1e5 + a, 1e-3 * b] for a, b in X6], ["nö 😀", "yes"] * 3, standardize=True)
    desktop.save(project / "desktop.json")
    script = f"""
import math, trainer
fit = trainer.fit({X6}, {Y6}, 2.5)
fit.save("fit.json")
assert trainer.load("fit.json").predict({X6}) == fit.predict({X6})
w = [math.sin(k) * 1.7 ** k for k in range(-120, 120)]
trainer.Model(w, -1 / 3).save("many.json")
assert (trainer.load("many.json").w, trainer.load("many.json").b) == (w, -1 / 3)
desktop = trainer.load("desktop.json")
desktop.save("again.json")
print(desktop.predict([[0, 0], [2e5, 0]]) == ["nö 😀", "yes"])
"""
    assert run(project, board, script).strip() == str(desktop.w[0] > 0)
    assert distance(lr.load(project / "fit.json"), lr.fit(X6, Y6, 2.5)) < 1e-5
    again = lr.load(project / "again.json")
    assert again.labels == desktop.labels
    if board in ("micropython", "micropython-float32"):
        code = "d" if board == "micropython" else "f"
        assert again.w == [struct.unpack(code, struct.pack(code, w))[0] for w in desktop.w]


STREAM = """
import trainer

def rows():
    with open("log.csv") as file:
        for line in file:
            cells = line.split(",")
            yield [float(cell) for cell in cells[:-1]], int(cells[-1])

trainer.fit_stream(rows, 1.0, standardize=True).save("m.json")
"""
HEAPS = [("micropython-float32", 96), ("micropython", 128)]


def log(project, N):
    X, y = sensor_rows("twelve", N, 0)
    lines = (",".join(f"{v:.9g}" for v in [*x, label]) + "\n" for x, label in zip(X, y))
    (project / "log.csv").write_text("".join(lines))
    return lr.fit(X, y, standardize=True).probability(X), X


@pytest.mark.parametrize(("board", "heap"), HEAPS)
def test_ten_thousand_rows_are_fitted_from_a_file_in_a_small_heap(project, board, heap):
    expected, X = log(project, 10_000)
    run(project, board, STREAM, f"{heap}K")
    assert lr.load(project / "m.json").probability(X) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("change", [-20, -10, 0, 10])
@pytest.mark.parametrize(("board", "heap"), HEAPS)
def test_rows_in_arrays_need_only_twice_their_size_more(project, board, heap, change):
    """At several sizes, as fragmentation can spare one by luck."""
    expected, X = log(project, 1000)
    script = """
import trainer
from array import array
X, y = [None] * 1000, bytearray(1000)
with open("log.csv") as file:
    for i, line in enumerate(file):
        cells = line.split(",")
        X[i] = array("f", [float(cell) for cell in cells[:-1]])
        y[i] = int(cells[-1])
trainer.fit(X, y, standardize=True).save("m.json")
"""
    row_size = 12 * 4 if board in BOARDS else 104  # on 64 bits, a row's overhead exceeds its cells
    run(project, board, script, f"{heap + change + 2 * 1000 * row_size // 1024}K")
    assert lr.load(project / "m.json").probability(X) == pytest.approx(expected, abs=1e-3)


def test_the_package_lists_every_file():
    package = json.loads((ROOT / "package.json").read_text())
    files = {str(p.relative_to(ROOT)) for p in (ROOT / "logreg_ref" / "reference").rglob("*.py")}
    assert {source for _, source in package["urls"]} == files
    assert package["version"] == lr.__version__


def test_mip_installs_it_from_a_server(tmp_path):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=ROOT)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        url = f"http://127.0.0.1:{server.server_port}/package.json"
        try:
            run(tmp_path, "micropython", f"import mip; mip.install('{url}', target='.')")
        finally:
            server.shutdown()
    script = f"import trainer; print(trainer.fit({X6}, {Y6}, 2.5, standardize=True).objective)"
    expected = lr.fit(X6, Y6, 2.5, standardize=True).report.objective
    assert float(run(tmp_path, BOARDS[0], script)) == pytest.approx(expected, rel=1e-5)
