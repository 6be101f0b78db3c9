"""The third witness: the specification in mpmath. It imports nothing from logreg_ref."""

import mpmath
from mpmath import exp, fdot, fsum, log1p, matrix, mpf

DIGITS = 120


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
    def optimum(self, start=None):
        """Newton's method, halving the step until L falls. A `start` only saves time."""
        columns = list(zip(*self.A))
        theta = matrix(start or [0] * len(columns))
        for _ in range(2000):
            d = [c * sig(z) * sig(-z) for c, z in zip(self.c, self.logits(theta))]
            scaled = [[di * a for di, a in zip(d, column)] for column in columns]
            H = matrix([[fdot(u, v) for v in columns] for u in scaled]) + self.P
            S = mpmath.diag([1 / mpmath.sqrt(H[j, j]) for j in range(H.rows)])
            step = S * mpmath.lu_solve(S * H * S, S * matrix(self.gradient(theta)))
            moved = max(abs(dz) for dz in self.logits(step))
            if moved < 1e-30 and mpmath.norm(step) <= 1e-30 * (mpmath.norm(theta) + 1e-20):
                return list(theta - step)
            value = self.objective(theta)
            # A step that moves no logit by more than 1 always lowers L.
            while moved > 1 and self.objective(theta - step) > value:
                step, moved = step / 2, moved / 2
            theta -= step
        raise AssertionError("the oracle did not converge")

    @mpmath.workdps(DIGITS)
    def error(self, theta, exact):
        """The worse of the relative errors in θ and in the logits. Six digits is 1e-6."""
        gap = mpmath.norm(matrix(theta) - matrix(exact)) / (mpmath.norm(matrix(exact)) + 1e-9)
        logits = zip(self.logits(theta), self.logits(exact), self.c)
        return float(max(gap, *(abs(z - true) / (1 + abs(true)) for z, true, c in logits if c)))
