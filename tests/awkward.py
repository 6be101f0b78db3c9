"""Seeded problems of the kinds in data/hard.json, in random mixtures."""

import math
import random

KINDS = ["plain", "scaled", "offset", "duplicate", "multiple", "sum", "constant", "zero"]
KINDS += ["rare", "outlier", "timestamp"]
MORE_KINDS = [*KINDS, "rare and large", "nanoseconds", "near copy", "difference"]
MILD_KINDS = ["plain", "plain", "plain", "rare", "rare and large", "outlier"]


def column(kind, rng, base, earlier):
    other, third = rng.choice(earlier or [base]), rng.choice(earlier or [base])
    size = 10.0 ** rng.randint(-8, 15)
    if kind == "scaled":
        return [x * size for x in base]
    if kind == "offset":
        offset = 10.0 ** rng.randint(2, 7)
        return [x + offset for x in base]
    if kind == "timestamp":
        spread = 10 ** rng.randint(1, 7)
        return [1.7e9 + round(x * spread) for x in base]
    if kind == "multiple":
        factor = rng.choice([3, -2, 12, 0.1, 1000])
        return [x * factor for x in other]
    if kind == "outlier":
        return [rng.choice([-1, 1]) * 10.0 ** rng.randint(3, 12), *base[1:]]
    if kind == "rare and large":
        amount = 10.0 ** rng.randint(3, 9)
        return [amount * (x > 1.3) for x in base]
    if kind == "nanoseconds":
        spread = 10 ** rng.randint(11, 16)
        return [1.7e18 + x * spread for x in base]
    if kind == "near copy":
        share = 10.0 ** rng.randint(-7, -2)
        return [a * (1 + share * x) for a, x in zip(other, base)]
    if kind == "difference":  # chains of these hide a tiny eigenvalue behind fair pivots
        last, before = [base, base, *earlier][-2:]
        return [1000 * (a - b) + x / 1000 for a, b, x in zip(last, before, base)]
    return {
        "plain": base,
        "duplicate": other,
        "sum": [a + b for a, b in zip(other, third)],
        "constant": [size] * len(base),
        "zero": [0.0] * len(base),
        "rare": [float(x > 1.3) for x in base],
    }[kind]


def problem(seed, kinds=KINDS):
    """The arguments of a fit whose optimum exists, and the kinds of its columns."""
    rng = random.Random(seed)
    N, K = rng.choice([2, 3, 6, 12, 30, 60]), rng.randint(1, 6)
    if seed % 8 == 0:
        N, K = rng.randint(2, 9), 22
    bases = [[rng.gauss(0, 1) for _ in range(N)] for _ in range(K)]
    kinds, columns = [rng.choice(kinds) for _ in range(K)], []
    for kind, base in zip(kinds, bases):
        columns.append(column(kind, rng, base, columns))
    strength = rng.choice([0, 1, 5])
    y = [int(rng.random() < 1 / (1 + math.exp(-strength * sum(row)))) for row in zip(*bases[:6])]
    y[:2] = rng.sample([0, 1], 2)
    weights = [rng.choice([1, 2, 0.5, 1000]) for _ in y] if rng.random() < 0.2 else None
    return {
        "X": [list(row) for row in zip(*columns)],
        "y": y,
        "lam": rng.choice([1.0, 1.0, 1.0, 1e-8, 1e-3, 30.0, 1e9]),
        "sample_weight": weights,
        "penalize_intercept": rng.random() < 0.8,
        "standardize": rng.random() < 0.15,
    }, kinds


def any_problem(seed):
    """The same with more kinds, factors, rows that count zero times, and sometimes no penalty."""
    rng = random.Random(f"any {seed}")
    found, kinds = problem(seed, rng.choice([MORE_KINDS, MORE_KINDS, MILD_KINDS, ["plain"]]))
    X, N = found["X"], len(found["X"])
    if rng.random() < 0.15:
        levels = rng.randint(2, 5)
        for row in X:
            level = rng.randrange(levels)
            row += [float(k == level) for k in range(levels)]
        kinds.append("one-hot")
    if rng.random() < 0.05:
        X[-1] = [x * 10.0 ** rng.randint(3, 6) for x in X[-1]]
        kinds.append("outlying row")
    if rng.random() < 0.1:
        weights = found["sample_weight"] or [1] * N
        found["sample_weight"] = weights[:2] + [c * (rng.random() < 0.8) for c in weights[2:]]
    if N >= 12 and rng.random() < 0.25:
        found["lam"] = 0.0
    return found, kinds
