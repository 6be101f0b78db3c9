"""A proof of how far given coefficients are from the optimum: equations (11) to (13).

Each computed quantity comes with a bound on its rounding error, which the proof then allows for.
"""

import math

from .checks import Options
from .errors import ConvergenceError
from .formulas import Problem
from .interface import check_data, check_theta
from .linalg import BITS, EPS, INF, add, backward, dot, exact_dot, forward, norm, times
from .newton import cholesky, stack
from .variables import Standardized

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from .linalg import Matrix, Vector

FAR = 600 if BITS > 24 else 70  # beyond this logit a row's curvature is counted as zero
MAX_WORK = 300_000_000  # multiplications for the Hessian, past which only the cheap bound is tried


class Certificate:
    """|w_j - w*_j| ≤ w_error[j] and |b - b*| ≤ b_error. Where nothing is proven they are inf."""

    def __init__(self, *proofs: "Vector") -> None:
        errors = [min([INF] + [e for e in bounds if e >= 0]) for bounds in zip(*proofs)]  # not NaN
        self.w_error, self.b_error = errors[:-1], errors[-1]

    def __repr__(self) -> str:
        return f"Certificate(w_error={self.w_error}, b_error={self.b_error})"


class PenaltyRows:
    """The penalty as rows s_j e_j and (m, 1), with curvatures d and residuals r ± r_error.

    Unless columns are standardised, s is 1 and m is 0. Otherwise both are rounded: γ is the
    relative error of a long sum, and `slack` is the relative error that they leave in H.
    """

    def __init__(
        self, theta: "Vector", options: Options, m: "Vector", s: "Vector", gamma: float
    ) -> None:
        self.lam, self.m, self.s = options.lam, m, s
        self.d = [self.lam] * len(s) + [self.lam if options.penalize_intercept else 0.0]
        w = theta[:-1]
        self.r = times(self.d, times(s, w) + [exact_dot(m + [1.0], theta)])
        # How far each mean may be off, in standard deviations. A constant column's is exact.
        off = [EPS * abs(mj) / sj + gamma if options.standardize else 0.0 for mj, sj in zip(m, s)]
        self.slack = 4 * EPS + 4 * norm(off)
        self.r_error = [
            (4 * EPS + 4 * share) * abs(r) + share * abs(self.r[-1])
            for r, share in zip(self.r, off)
        ]
        self.r_error.append(4 * EPS * abs(self.r[-1]) + 2 * dot(off, magnitudes(self.r[:-1])))


def radius(nu: float, R: float, slack: float) -> float:
    """-log(1 - Rν) / R of (11), for a Hessian that may be too large by the share `slack`."""
    if not slack < 0.5:
        return INF
    widen = (1 + 64 * EPS) / (1 - slack)  # each H⁻¹-norm may be short by the root of this
    x = R * nu * widen
    if not x < 1:
        return INF
    return widen * nu * (1 + x if x < 0.1 else -math.log(1 - x) / x)


def remainder(nu: float, noise: float, shift: float, slack: float) -> float:
    """How far the optimum can be from where Newton's step lands, in the H-norm: equation (13).

    On the way there no logit moves by more than `shift`, so H changes by about that share.
    """
    change = 2 * (shift + slack)
    return (change * nu + noise) / (1 - change) if change < 0.4 else INF


def cheap_bound(
    penalty: PenaltyRows,
    sums: "Matrix",
    reach: float,
    z_error: float,
    gamma: float,
) -> "Vector":
    """Equation (12), which needs no Hessian: the curvature that is there for certain will do.

    `sums` holds Aᵀr, its error, Aᵀd and |A|ᵀd over the data. `reach` is the largest ‖x_i / s‖.
    """
    g, g_error, edge, edge_size = sums
    s, root = penalty.s, math.sqrt(penalty.lam)
    # H is at least λ‖s v_w‖² + h (v_b + μ·v_w)². If the intercept has no penalty, the data gives h.
    h, mu, R, slack = penalty.d[-1], penalty.m, 0.0, penalty.slack + gamma
    if not root or not (h or edge[-1]):
        return [INF] * len(g)
    if not h:
        h, mu = edge[-1], [e / edge[-1] for e in edge[:-1]]
        spread = norm([e / sj for e, sj in zip(edge_size, s)]) / h
        R = (reach + spread) / root + 1 / math.sqrt(h)
        slack += 2 * z_error + 8 * gamma * spread * math.sqrt(h) / root
    pulls = []
    for j, sj in enumerate(s):
        lean = mu[j] * g[-1]
        rounding = g_error[j] + abs(mu[j]) * g_error[-1] + 4 * EPS * (abs(g[j]) + abs(lean))
        pulls.append(abs((g[j] - lean) / sj + penalty.r[j]) + rounding / sj + penalty.r_error[j])
    on_b = abs(g[-1] + penalty.r[-1]) + g_error[-1] + penalty.r_error[-1]
    reached = radius(norm([norm(pulls) / root, on_b / math.sqrt(h)]), R, slack)
    b_size = norm([norm([mj / sj for mj, sj in zip(mu, s)]) / root, 1 / math.sqrt(h)])
    return [reached / sj / root for sj in s] + [reached * b_size]


def certify(
    w: "Any",
    b: float,
    X: "Any",
    y: "Any",
    lam: float = 1.0,
    sample_weight: "Any" = None,
    **more: "Any",
) -> Certificate:
    """Proven bounds on each coefficient's error. Takes the options of `objective`."""
    options = Options(lam, **more)
    theta = check_theta(w, b, X)
    X, y, c = check_data(X, y, sample_weight)
    N, M = len(X), len(theta)
    gamma = (N + 3 * M + 16) * EPS
    m, s = [0.0] * (M - 1), [1.0] * (M - 1)
    if options.standardize:
        change = Standardized(X, c)
        m, s = change.mean, change.scale
    penalty = PenaltyRows(theta, options, m, s, gamma)

    problem = Problem(X, y, c, [])
    z = [exact_dot(list(x) + [1.0], theta) for x in X]
    r, d = problem.residuals(z), problem.curvatures(z)
    r_error, z_error = [], 0.0
    for i, x in enumerate(X):
        dz = EPS * abs(z[i]) + (M * EPS) ** 2 * dot(magnitudes(x) + [1.0], magnitudes(theta))
        if abs(z[i]) - dz > FAR:
            d[i] = dz = 0.0
        z_error = max(z_error, dz)
        r_error.append(8 * EPS * abs(r[i]) + 2 * d[i] * dz + c[i] * math.exp(-FAR))
    if not z_error < 0.1 or not math.isfinite(sum(z)):
        return Certificate([INF] * M)

    A = [problem.column(j) for j in range(M)]
    sizes = [magnitudes(a) for a in A]
    sums = [
        [dot(v, a) for a in columns]
        for v, columns in [
            (r, A),
            (add(r_error, gamma, magnitudes(r)), sizes),
            (d, A),
            (d, sizes),
        ]
    ]
    reach = max(norm([x / sj for x, sj in zip(row, s)]) for row in X)
    proofs = [cheap_bound(penalty, sums, reach, z_error, gamma)]
    if M <= 100 or (N + M) * M * M <= MAX_WORK:
        proofs.append(hessian_bound(X, [r, r_error, d], penalty, 2 * z_error, gamma))
    return Certificate(*proofs)


def hessian_bound(
    X: "Matrix", terms: "Matrix", penalty: PenaltyRows, slack: float, gamma: float
) -> "Vector":
    """Equation (11), in the well-conditioned columns B = A T that Newton's step uses."""
    N, M, s = len(X), len(penalty.d), penalty.s
    # Stacked rows: the data, then (m, 1), then the identity, to which s moves from the penalty's.
    A = stack(Problem(X + [penalty.m], [], [], []))
    r, r_error, d = (
        data + own[-1:] + times(own, scale) + [0.0]
        for data, own, scale in zip(
            terms, [penalty.r, penalty.r_error, penalty.d], [s, s, times(s, s)]
        )
    )
    try:
        B, L = cholesky(A, d, penalty.lam > 0)
    except ConvergenceError:
        return [INF] * M
    T = [column[-M:] for column in B]
    moved = [len([share for share in t if share]) > 1 for t in T]

    def size(v: "Any") -> float:
        return norm(forward(L, v))  # √(vᵀH⁻¹v)

    leverage = [size(row) for row in zip(*B)]
    units = [size([float(k == j) for k in range(M)]) for j in range(M)]
    largest = [max(magnitudes(a)) for a in A]
    # What even `exact_dot` can lose, in one row of B.
    blur = sum(
        (M * EPS) ** 2 * dot(magnitudes(t), largest) * u * k for t, u, k in zip(T, units, moved)
    )
    whitened = forward(L, [exact_dot(r, column) for column in B])
    g_error = [(2 * EPS + gamma**2) * dot(magnitudes(r), magnitudes(column)) for column in B]
    noise = dot(r_error, leverage) + dot(g_error, units) + blur * sum(magnitudes(r))
    R = blur + max([0.0] + [h for h, di in zip(leverage[:N], d) if di])
    condition = dot([norm(row) for row in L], units)
    slack += penalty.slack + 4 * gamma * condition * condition + 3 * blur * math.sqrt(sum(d))
    nu, u = norm(whitened), backward(L, whitened)
    reached = radius(nu + noise, R, slack)
    beyond = remainder(nu, noise, reached * (blur + max(leverage[:N])), slack)
    steps = [abs(dot(t, u)) + gamma * dot(magnitudes(t), magnitudes(u)) for t in zip(*T)]
    return [min(reached * h, step + beyond * h) for h, step in zip(leverage[-M:], steps)]


def magnitudes(v: "Sequence[float]") -> "Vector":
    return [abs(a) for a in v]
