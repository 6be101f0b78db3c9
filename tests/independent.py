"""A right implementation that shares no code with the library, for tests/mutants.py to break.

It is written as fast code often is: with indexes, a loop unrolled by four, and rows in blocks.
"""

import math

BLOCK = 64


def dot(u, v):
    n = len(u)
    s0 = s1 = s2 = s3 = 0.0
    for j in range(0, n - n % 4, 4):
        s0 += u[j] * v[j]
        s1 += u[j + 1] * v[j + 1]
        s2 += u[j + 2] * v[j + 2]
        s3 += u[j + 3] * v[j + 3]
    for j in range(n - n % 4, n):
        s0 += u[j] * v[j]
    return s0 + s1 + s2 + s3


def sigmoid(z):
    if z >= 0:
        return 1 / (1 + math.exp(-z))
    return math.exp(z) / (1 + math.exp(z))


def softplus(z):
    return max(z, 0) + math.log1p(math.exp(-abs(z)))


def logits(w, b, X):
    z = [0.0] * len(X)
    for start in range(0, len(X), BLOCK):
        for i in range(start, min(start + BLOCK, len(X))):
            z[i] = dot(w, X[i]) + b
    return z


def probability(w, b, X):
    return [sigmoid(z) for z in logits(w, b, X)]


def predict(w, b, X):
    return [1 if z >= 0 else 0 for z in logits(w, b, X)]


def counts(X, sample_weight):
    return [1.0] * len(X) if sample_weight is None else sample_weight


def objective(w, b, X, y, lam, sample_weight=None):
    z, c = logits(w, b, X), counts(X, sample_weight)
    loss = 0.0
    for i in range(len(X)):
        loss += c[i] * softplus(-z[i] if y[i] == 1 else z[i])
    return loss + lam / 2 * (dot(w, w) + b * b)


def spread(r, X, lam, v):
    """Aᵀr + λv, where A is X beside a column of ones."""
    K = len(X[0])
    total = [lam * v[j] for j in range(K + 1)]
    for i in range(len(X)):
        for j in range(K):
            total[j] += r[i] * X[i][j]
        total[K] += r[i]
    return total


def gradient(w, b, X, y, lam, sample_weight=None):
    z, c = logits(w, b, X), counts(X, sample_weight)
    r = [c[i] * (-sigmoid(-z[i]) if y[i] == 1 else sigmoid(z[i])) for i in range(len(X))]
    g = spread(r, X, lam, [*w, b])
    return g[:-1], g[-1]


def newton_step(theta, g, X, c, lam):
    """H⁻¹g, by conjugate gradients."""
    z = logits(theta[:-1], theta[-1], X)
    curvature = [c[i] * sigmoid(z[i]) * sigmoid(-z[i]) for i in range(len(X))]
    M = len(g)
    step, left, direction = [0.0] * M, list(g), list(g)
    for _ in range(2 * M):
        size = dot(left, left)
        if size <= 1e-6 * dot(g, g):
            break
        moved = logits(direction[:-1], direction[-1], X)
        product = spread([curvature[i] * moved[i] for i in range(len(X))], X, lam, direction)
        length = size / dot(direction, product)
        for j in range(M):
            step[j] += length * direction[j]
            left[j] -= length * product[j]
        turn = dot(left, left) / size
        direction = [left[j] + turn * direction[j] for j in range(M)]
    return step


def fit(X, y, lam, sample_weight=None):
    M = len(X[0]) + 1
    theta = [0.0] * M
    for _ in range(100):
        on_w, on_b = gradient(theta[:-1], theta[-1], X, y, lam, sample_weight)
        step = newton_step(theta, [*on_w, on_b], X, counts(X, sample_weight), lam)
        moved = max(abs(z) for z in logits(step[:-1], step[-1], X))
        for j in range(M):
            theta[j] -= step[j] / max(moved, 1)
        if moved < 1e-8:
            break
    return theta[:-1], theta[-1]
