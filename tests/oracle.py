"""The third witness: the specification in mpmath. It imports nothing from logreg_ref."""

import math

import mpmath
from mpmath import exp, fdot, fsum, log1p, matrix, mpf

DIGITS = 120
SINGULAR = 1e-100  # a pivot this small, beside its diagonal entry, is the oracle's own rounding
NEGLIGIBLE = 1e-50  # of L: with cells up to 1e20, no finite optimum is approached this slowly


class NoOptimumError(Exception):
    """There is no optimum, or more than one."""


def solve(H, v):
    """Gaussian elimination, which needs no pivoting for a positive definite H."""
    rows = [[*row, target] for row, target in zip(H, v)]
    for j, pivot_row in enumerate(rows):
        if pivot_row[j] <= SINGULAR * H[j][j]:
            raise NoOptimumError
        for row in rows[j + 1 :]:
            share = row[j] / pivot_row[j]
            row[j:] = [a - share * b for a, b in zip(row[j:], pivot_row[j:])]
    x = []
    for j, row in reversed(list(enumerate(rows))):
        x.insert(0, (row[-1] - fdot(row[j + 1 : -1], x)) / row[j])
    return x


def sig(a):
    return 1 / (1 + exp(-a))


class Exact:
    """One problem. θ is w followed by b, and the penalty is θᵀPθ / 2."""

    @mpmath.workdps(DIGITS)
    def __init__(
        self, X, y, lam=1.0, sample_weight=None, penalize_intercept=True, standardize=False
    ):
        self.A = [[mpf(x) for x in row] + [mpf(1)] for row in X]
        self.y = [int(label) for label in y]
        self.c = [mpf(c) for c in sample_weight or [1] * len(X)]
        K = len(X[0])
        mean, variance = [0] * K, [1] * K
        if standardize:
            for j in range(K):
                column = [a[j] for a in self.A]
                counted = {x for x, c in zip(column, self.c) if c}
                mean[j] = fdot(self.c, column) / fsum(self.c)
                if len(counted) > 1:
                    variance[j] = fdot(self.c, [(x - mean[j]) ** 2 for x in column]) / fsum(self.c)
        intercept = matrix([*mean, 1]) * int(penalize_intercept)
        self.penalised = lam > 0
        self.P = mpf(lam) * (mpmath.diag([*variance, 0]) + intercept * intercept.T)

    @mpmath.workdps(DIGITS)
    def logits(self, theta):
        return [fdot(a, theta) for a in self.A]

    @mpmath.workdps(DIGITS)
    def objective(self, theta):
        losses = [log1p(exp(-z if y else z)) for z, y in zip(self.logits(theta), self.y)]
        return fdot(self.c, losses) + fdot(theta, self.P * matrix(theta)) / 2

    @mpmath.workdps(DIGITS)
    def gradient(self, theta):
        rows = zip(self.c, self.logits(theta), self.y)
        r = [c * (-sig(-z) if y else sig(z)) for c, z, y in rows]
        return list(matrix([fdot(r, a) for a in zip(*self.A)]) + self.P * matrix(theta))

    @mpmath.workdps(DIGITS)
    def hessian(self, theta):
        curvatures = [c * sig(z) * sig(-z) for c, z in zip(self.c, self.logits(theta))]
        columns, H = list(zip(*self.A)), self.P.tolist()
        for j, column in enumerate(columns):
            weighted = [curvature * a for curvature, a in zip(curvatures, column)]
            for k in range(j + 1):
                H[j][k] = H[k][j] = H[j][k] + fdot(weighted, columns[k])
        return H

    @mpmath.workdps(DIGITS)
    def optimum(self, start=None):
        """Newton's method. A `start` only saves time. Raises `NoOptimumError` if there is none."""
        theta = matrix(start or [0] * len(self.A[0]))
        for _ in range(2000):
            g = self.gradient(theta)
            step = matrix(solve(self.hessian(theta), g))
            moved = self.largest_move(step)
            if moved < 1e-30 and mpmath.norm(step) <= 1e-30 * (mpmath.norm(theta) + 1e-20):
                return list(theta - step)
            if not self.penalised and self.is_separated(theta, fdot(g, step), moved):
                raise NoOptimumError
            theta -= step * self.step_length(theta, step, moved)
        raise AssertionError("the oracle did not converge")

    @mpmath.workdps(DIGITS)
    def newton_shift(self, theta):
        """The largest |a·d| / (1 + |z|) of equation (9), for the true Newton step d at θ.

        θ is in floats, so the part of a·d that its last digits account for is left out.
        """
        step = solve(self.hessian(theta), self.gradient(theta))
        last_digits = [math.ulp(t) for t in theta]
        rounding = [2 * fdot(map(abs, a), last_digits) for a in self.A]
        rows = zip(self.logits(step), rounding, self.logits(theta), self.c)
        return float(max((abs(dz) - lost) / (1 + abs(z)) for dz, lost, z, c in rows if c))

    def largest_move(self, step):
        return max(abs(dz) for dz, c in zip(self.logits(step), self.c) if c)

    def is_separated(self, theta, fall, moved):
        """Every row is on its own side, or some still move though L has all but stopped falling."""
        rows = zip(self.logits(theta), self.y, self.c)
        all_right = all(z > 0 if y else z < 0 for z, y, c in rows if c)
        return all_right or (moved > 0.5 and fall < NEGLIGIBLE * self.objective(theta))

    def step_length(self, theta, step, moved):
        """Halved until L falls, or doubled while it does, but not into the flats far beyond."""
        if moved < 0.5:  # a step that moves no logit by more than 1 always lowers L
            return 1
        t, before, after = mpf(1), self.objective(theta), self.objective(theta - step)
        while t * moved > 1 and after > before:
            t /= 2
            after = self.objective(theta - t * step)
        while 1 <= t < 8 and (further := self.objective(theta - 2 * t * step)) < after:
            t, after = 2 * t, further
        return t

    @mpmath.workdps(DIGITS)
    def error(self, theta, exact):
        """The worse of the relative errors in θ and in the logits. Six digits is 1e-6."""
        gap = mpmath.norm(matrix(theta) - matrix(exact)) / (mpmath.norm(matrix(exact)) + 1e-9)
        logits = zip(self.logits(theta), self.logits(exact), self.c)
        return float(max(gap, *(abs(z - true) / (1 + abs(true)) for z, true, c in logits if c)))
