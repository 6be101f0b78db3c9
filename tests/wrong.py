"""An implementation with switchable mistakes. It shares no code with the library."""

import math
import statistics
import struct
from types import SimpleNamespace


def f32(x):
    return struct.unpack("f", struct.pack("f", x))[0]


def solve(H, g):
    rows = [[*row, value] for row, value in zip(H, g)]
    for j in range(len(g)):
        pivot = [a / rows[j][j] for a in rows[j]]
        rows = [[a - row[j] * p for a, p in zip(row, pivot)] for row in rows]
        rows[j] = pivot
    return [row[-1] for row in rows]


class Implementation:
    def __init__(self, *faults):
        self.faults = faults
        self.round = f32 if "single-precision" in faults else float

    def has(self, fault):
        return fault in self.faults

    def sig(self, z):
        if self.has("overflow"):
            return 1 / (1 + math.exp(-z))
        if self.has("probit"):
            return math.erfc(-z / math.sqrt(2)) / 2
        p = 1 / (1 + math.exp(-z)) if z >= 0 else math.exp(z) / (1 + math.exp(z))
        return min(max(p, 1e-12), 1 - 1e-12) if self.has("probability-clipped") else p

    def logit(self, theta, x):
        z = sum(self.round(t) * self.round(a) for t, a in zip(theta, x))
        z += 0 if self.has("intercept-dropped") else theta[-1]
        return self.round(z * (2 if self.has("logit-doubled") else 1))

    def probability(self, w, b, X):
        return [self.round(self.sig(self.logit([*w, b], x))) for x in X]

    def predict(self, w, b, X):
        cut = 0.2 if self.has("threshold") else 0
        z = [self.logit([*w, b], x) for x in X]
        return [int(zi > cut if self.has("tie-to-zero") else zi >= cut) for zi in z]

    def terms(self, theta, X, y, lam):
        """The loss, its gradient and Hessian, and each coefficient's λ."""
        factors = {"lambda-doubled": 2, "lambda-halved": 0.5, "tripled": 3, "a-little-off": 1.001}
        lam = 1 / lam if self.has("c-for-lambda") else lam
        lams = [lam * math.prod(factors.get(fault, 1) for fault in self.faults)] * len(theta)
        lams[-1] *= not self.has("intercept-unpenalized")
        if self.has("last-row-lost") and len(y) > 1:
            X, y = X[:-1], y[:-1]
        loss, g, H = 0.0, [0.0] * len(theta), [[0.0] * len(theta) for _ in theta]
        for x, label in zip(X, y):
            label = 1 - label if self.has("labels-swapped") else label
            c = 1 / len(y) if self.has("mean-loss") else 1
            c *= 1.5 if label and self.has("class-weights") else 1
            z, a = self.logit(theta, x), [*x, 0 if self.has("intercept-dropped") else 1]
            p, u = self.sig(z), -z if label else z
            if self.has("overflow") or self.has("probability-clipped"):
                loss -= c * math.log(p if label else 1 - p)
            else:
                loss += c * (max(u, 0) + math.log1p(math.exp(-abs(u))))
            gain = 2 if self.has("logit-doubled") else 1
            for j, aj in enumerate(a):
                g[j] += c * gain * (p - label) * aj
                H[j] = [h + c * gain**2 * p * (1 - p) * aj * ak for h, ak in zip(H[j], a)]
        return loss, g, H, lams

    def objective(self, w, b, X, y, lam):
        loss, _, _, lams = self.terms([*w, b], X, y, lam)
        size = abs if self.has("l1-penalty") else lambda t: t * t / 2
        return self.round(loss + sum(k * size(t) for k, t in zip(lams, [*w, b])))

    def gradient(self, w, b, X, y, lam):
        _, g, _, lams = self.terms([*w, b], X, y, lam)
        if not self.has("gradient-missing-penalty"):
            slope = (lambda t: (t > 0) - (t < 0)) if self.has("l1-penalty") else float
            g = [gj + k * slope(t) for gj, k, t in zip(g, lams, [*w, b])]
        return [self.round(gj) for gj in g[:-1]], self.round(g[-1])

    def fit(self, X, y, lam):
        m, s = [0] * len(X[0]), [1] * len(X[0])
        if self.has("standardized") or self.has("centred"):
            m = [statistics.fmean(column) for column in zip(*X)]
            s = [statistics.stdev(column) for column in zip(*X)] if self.has("standardized") else s
        X = [[(a - mj) / sj for a, mj, sj in zip(x, m, s)] for x in X]
        theta = [0.0] * (len(m) + 1)
        for _ in range(2 if self.has("stopped-early") else 12):
            _, g, H, lams = self.terms(theta, X, y, lam)
            theta = self.step(theta, g, H, lams, lambda t: self.gradient(t[:-1], t[-1], X, y, lam))
        w = [t / sj for t, sj in zip(theta, s)]
        theta = [*w, theta[-1] - sum(wj * mj for wj, mj in zip(w, m))]
        theta = [t * 1.02 for t in theta] if self.has("rescaled") else theta
        theta = [round(t, 3) for t in theta] if self.has("rounded") else theta
        theta[-1] += 0.01 * self.has("shifted")
        return SimpleNamespace(w=[self.round(t) for t in theta[:-1]], b=self.round(theta[-1]))

    def step(self, theta, g, H, lams, gradient):
        if self.has("l1-penalty"):  # coordinate descent on the quadratic model
            new = list(theta)
            for j in list(range(len(new))) * 60:
                slope = g[j] + sum(h * (a - b) for h, a, b in zip(H[j], new, theta))
                free = new[j] - slope / H[j][j]
                new[j] = math.copysign(max(abs(free) - lams[j] / H[j][j], 0), free)
            return new
        if self.has("slow-descent"):
            for _ in range(4):
                on_w, on_b = gradient(theta)
                theta = [t - 0.02 * gj for t, gj in zip(theta, [*on_w, on_b])]
            return theta
        for j, k in enumerate(lams):
            H[j][j] += 0 if self.has("gradient-missing-penalty") else k
        on_w, on_b = gradient(theta)
        return [t - d for t, d in zip(theta, solve(H, [*on_w, on_b]))]
