"""Write the conformance vectors: `python tests/make_vectors.py`. Every answer comes from mpmath."""

import json
import random
import struct
from pathlib import Path

import mpmath
from oracle import DIGITS, Exact, sig

TARGET = Path(__file__).parent.parent / "logreg_ref" / "conformance" / "vectors.json"
VERSION = 2


def table(seed, N, K, share, overlap=0.0):
    """Columns of unequal centre and spread, and about `share` noisy positives."""
    rng = random.Random(seed)
    X, scores = [], []
    for _ in range(N):
        common = 2 * rng.random() - 1
        u = [overlap * common + 2 * rng.random() - 1 for _ in range(K)]
        X.append([round((0.7 + 0.6 * (j % 3)) * u[j] + 0.5 - 0.3 * j % 1.1, 2) for j in range(K)])
        scores.append(sum(u[::2]) - sum(u[1::2]) + (2 + K) * rng.random())
    cut = sorted(scores)[round(N * (1 - share))]
    return X, [int(score >= cut) for score in scores]


LINE = [[0.1], [1.2], [1.9], [3.3], [4.1]], [0, 1, 0, 1, 1]
SMALL = table(6, 11, 2, 0.3)
CORRELATED = table(2, 30, 3, 0.7, overlap=2.5)
WIDE = table(5, 48, 10, 0.35)
# Orthogonal columns and a weak signal: about the easiest problem that there is.
EASY = [[1, 1], [1, -1], [-1, 1], [-1, -1]] * 5, [1] * 9 + [0] * 11
# As easy, but neither centred, scaled nor balanced, so that such departures cannot hide in it.
EASY_UNEVEN = (
    [
        [0.5, -0.1],
        [0.6, 0.3],
        [-0.2, 0.1],
        [0.9, 0],
        [0.1, -0.3],
        [0.4, 0.2],
        [0.6, 0.1],
        [0, -0.1],
    ],
    [1, 1, 0, 1, 0, 1, 0, 1],
)
Y6 = [0, 0, 1, 0, 1, 1]
DIGITS_OF_PI = [3, 1, 4, 1, 5, 2]


def flipped(X, y):
    return X, [1 - label for label in y]


def at(w, b, X, y=None, lam=None):
    return {"w": w, "b": b, "X": X} | ({} if y is None else {"y": y, "lam": lam})


def fit(X, y, lam):
    return {"X": X, "y": y, "lam": lam}


def ordinary(tail):
    """The core cases. `tail` is a logit whose probability is still a normal float."""
    w, b, X = [0.7, -1.1], 0.4, SMALL[0]
    yield "probability/one-row", "sig(w·x + b) itself", at([0.7], -0.3, [[1.1]])
    yield "probability/rows", "a dropped intercept, a doubled or negated logit", at(w, b, X)
    yield "probability/zero", "a logit of 0 gives one half", at([2.0], -1.0, [[0.5]])
    rows = [[-12.5], [-20.0], [-30.0], [-45.0], [-tail], [12.5], [30.0]]
    yield "probability/tails", "clipping, and 1 - p formed by subtraction", at([1.0], 0.0, rows)
    yield "probability/far-negative", "exp(-z) overflows", at([1.0], 0.0, [[-1e3], [-1e4]])
    yield "probability/far-positive", "exp(z) overflows", at([1.0], 0.0, [[1e3], [1e4]])
    wide = [0.9, -0.6, 0.35, -0.8, 0.55, 0.3, -0.45, 0.7, -0.25, 0.65], -0.4, WIDE[0]
    yield "probability/ten-columns", "columns lost or mixed up", at(*wide)
    yield "probability/three-columns", "a third column lost", at([0.7, -1.1, 0.3], b, CORRELATED[0])
    yield "predict/ten-columns", "columns lost or mixed up", at(*wide)
    yield "predict/three-columns", "a third column lost", at([0.7, -1.1, 0.9], b, CORRELATED[0])
    yield "predict/rows", "swapped classes, a wrong threshold", at(w, b, X)
    rows = [[0.25], [0.46], [0.54], [1.0], [-0.25]]
    yield "predict/intercept", "a dropped intercept, a shifted threshold", at([2.0], -1.0, rows)
    yield "predict/tie", "a logit of exactly 0 is class 1", at([2.0], -1.0, [[0.5], [0.0], [2.0]])
    yield "predict/all-zero", "a model of zeros predicts class 1", at([0.0], 0.0, [[1.0], [-3.0]])
    yield (
        "predict/near-tie",
        "either class is right within rounding",
        at([0.1], -0.3, [[3.0], [4.0]]),
    )
    yield "predict/far", "overflow on the way to a class", at([1.0], 0.0, [[-1e4], [1e4]])
    for op in ("objective", "gradient"):
        yield f"{op}/one-row", "the penalty's size and form", at([0.7], -0.4, [[1.1]], [1], 2.5)
        yield f"{op}/origin", "the loss alone: a sum, not a mean", at([0.0], 0.0, *LINE, 0.3)
        yield f"{op}/rows", "C for λ, an unpenalised intercept", at(w, b, *SMALL, 0.3)
        yield f"{op}/flipped", "the other label order", at(w, b, *flipped(*SMALL), 7.0)
        yield f"{op}/ten-columns", "columns lost or mixed up", at(*wide, WIDE[1], 1.7)
        yield (
            f"{op}/far-negative",
            "log(0) or clipping",
            at([1.0], 0.5, [[-1e4], [1.0]], [1, 0], 0.3),
        )
        yield (
            f"{op}/far-positive",
            "log(1 - 1) or overflow",
            at([1.0], 0.5, [[2e3], [1.0]], [0, 1], 0.3),
        )
    yield "fit/one-column", "the smallest fit: a wrong penalty shows here", fit(*LINE, 2.5)
    yield "fit/small", "imbalanced labels and λ below 1", fit(*SMALL, 0.3)
    yield "fit/small-flipped", "a sign that follows label order", fit(*flipped(*SMALL), 0.3)
    yield "fit/small-reversed", "dependence on row order", fit(SMALL[0][::-1], SMALL[1][::-1], 0.3)
    yield "fit/easy", "an error that no optimiser can be blamed for", fit(*EASY, 7.0)
    yield (
        "fit/easy-uneven",
        "the same, where scaling and class weights show",
        fit(*EASY_UNEVEN, 9.0),
    )
    yield "fit/weak-penalty", "a penalty that is too strong to show its form", fit(*SMALL, 0.05)
    yield "fit/correlated", "stopping early in a flat valley", fit(*CORRELATED, 0.6)
    yield "fit/ten-columns", "a penalty of another form, columns mixed up", fit(*WIDE, 1.7)


def core_only():
    X = [[2.0**24 + 1, 2.0**24]]
    yield "probability/precision", "inputs rounded to float32", at([1.0, -1.0], 0.25, X)


def hard():
    def column(scale, offset=0.0):
        return [[offset + scale * i] for i in range(6)]

    def pair(scale, offset=0.0):
        return [[float(i), offset + scale * digit] for i, digit in enumerate(DIGITS_OF_PI)]

    sure = at([1.0], 0.0, [[40.0], [-45.0]], [1, 0], 1e-30)
    yield "objective/tiny", "log(1 + tiny) rounds to 0", sure
    yield "gradient/tiny", "p - 1 rounds to 0", sure
    yield "fit/salaries", "a column in the tens of thousands", fit(column(1e4), Y6, 0.3)
    yield "fit/huge-column", "a tolerance on the raw gradient", fit(column(1e15), Y6, 2.5)
    yield "fit/tiny-column", "a gradient that starts out small", fit(column(1e-5), Y6, 1e-12)
    yield "fit/mixed-scales", "columns nine orders apart", fit(pair(1e9), Y6, 0.3)
    yield "fit/years", "a large offset", fit(column(1.0, 2020.0), Y6, 0.3)
    yield "fit/timestamps", "a column all but collinear with the ones", fit(pair(1, 1.7e9), Y6, 2.5)
    yield "fit/duplicates", "a repeated column", fit([x * 2 for x in column(1.0)], Y6, 0.3)
    yield "fit/large-duplicates", "λ lost from H", fit([x * 2 for x in column(1e9)], Y6, 2.5)
    yield "fit/constant", "a constant column shares b's work", fit(pair(0, 7.0), Y6, 0.3)
    yield "fit/zero-column", "division by a column's spread", fit(pair(0), Y6, 2.5)
    yield "fit/outlier", "overflow in the line search", fit([*column(1.0), [5e3]], [*Y6, 1], 0.3)
    yield "fit/separable", "a tiny penalty alone holds w", fit([[-1.0], [1.5]], [0, 1], 1e-8)
    yield "fit/huge-penalty", "an absolute tolerance", fit(pair(1.0), Y6, 1e12)
    yield "fit/no-penalty", "λ = 0, where the optimum exists", fit(column(1.0), Y6, 0.0)
    yield "fit/one-class", "with λ > 0 the optimum exists", fit([[1.0], [2.0]], [1, 1], 0.3)
    yield "fit/one-row", "with λ > 0 the optimum exists", fit([[2.0, -1.0]], [0], 2.5)
    X = [[1.0, 4.0, -2.0, 0.0, 3.0], [2.0, -1.0, 0.0, 5.0, 1.0]]
    yield "fit/wide", "more columns than rows", fit(X, [0, 1], 0.1)


def single(value):
    if isinstance(value, list):
        return [single(item) for item in value]
    return struct.unpack("f", struct.pack("f", value))[0] if isinstance(value, float) else value


@mpmath.workdps(DIGITS)
def answer(op, request, eps):
    X = request["X"]
    exact = Exact(X, request.get("y", [0] * len(X)), request.get("lam", 0))
    if op == "fit":
        *w, b = [float(mpmath.chop(value, 1e-60)) for value in exact.optimum()]
        return {"w": w, "b": b}
    theta = [*request["w"], request["b"]]
    if op == "gradient":
        *w, b = map(float, exact.gradient(theta))
        return {"w": w, "b": b}
    if op == "objective":
        return {"value": float(exact.objective(theta))}
    logits = exact.logits(theta)
    if op == "probability":
        return {"value": [float(sig(z)) for z in logits]}
    noise = [8 * eps * sum(abs(x * t) for x, t in zip([*row, 1], theta)) for row in X]
    return {"value": [None if 0 < abs(z) <= n else int(z >= 0) for z, n in zip(logits, noise)]}


def case(name, note, request, profiles):
    op, small = name.split("/")[0], profiles == ["float32"]
    if small:
        name, request = f"float32/{name}", {key: single(value) for key, value in request.items()}
    tolerance = {"rel": 2e-5 if small else 1e-11, "abs": 1e-37 if small else 1e-300}
    if op == "predict":
        tolerance = {"rel": 0, "abs": 0}
    if op == "fit":
        tolerance = {"rel": 2e-3 if small else 1e-6, "abs": 1e-15}
        tolerance |= {"logit": 1e-6} if profiles == ["hard"] else {}
    return {
        "id": name,
        "profiles": profiles,
        "catches": note,
        "request": {"op": op, **request},
        "expect": answer(op, request, 2.0**-23 if small else 2.0**-52),
        "tolerance": tolerance,
    }


def text():
    cases = [case(*spec, ["core", "hard"]) for spec in [*ordinary(700.0), *core_only()]]
    cases += [case(*spec, ["hard"]) for spec in hard()]
    cases += [case(*spec, ["float32"]) for spec in ordinary(80.0)]
    lines = ",\n".join(json.dumps(entry) for entry in cases)
    return f'{{"version": {VERSION}, "cases": [\n{lines}\n]}}\n'


if __name__ == "__main__":
    TARGET.write_text(text(), encoding="utf-8")
