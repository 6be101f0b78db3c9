"""Our default fit beside each peer, on the same objective and at the same accuracy."""

import signal
import statistics
import warnings

import numpy as np
from glum import GeneralizedLinearRegressor
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

import logreg_ref as lr

from .measure import apart, extra_megabytes, print_header, print_row, seconds

ACCURACY = 1e-6
HESSIAN_COLUMNS = 5000


def optimum(A, y, lam, theta):
    """Plain Newton steps from theta, sharing no code with the library."""
    for _ in range(3):
        p = expit(A @ theta)
        g, d = A.T @ (p - y) + lam * theta, p * (1 - p)
        if sparse.issparse(A) or len(g) > 2000:
            H = LinearOperator((len(g),) * 2, lambda v, d=d: A.T @ (d * (A @ v)) + lam * v)
            step = cg(H, g, rtol=1e-4, maxiter=3000)[0]
        else:
            step = np.linalg.solve((A.T * d) @ A + lam * np.eye(len(g)), g)
        theta = theta - step
    assert np.linalg.norm(step) < 1e-9 * np.linalg.norm(theta)
    return theta


def peer_fit(name, A, y, lam, tol):
    if name == "glum":
        model = GeneralizedLinearRegressor(
            family="binomial",
            alpha=lam / len(y),
            l1_ratio=0,
            fit_intercept=False,
            gradient_tol=tol,
            solver="auto" if A.shape[1] <= HESSIAN_COLUMNS else "lbfgs",
            max_iter=10_000,
        )
    else:
        model = LogisticRegression(
            C=1 / lam, fit_intercept=False, solver=name, tol=tol, max_iter=10_000
        )
    return model.fit(A, y).coef_.ravel()


def time_peer(name, A, y, lam, error, patience):
    """Seconds at the loosest tolerance that is accurate enough. A slow fit ends the process."""
    warnings.simplefilter("ignore")
    for exponent in range(2, 17):
        tol = 10.0**-exponent
        signal.setitimer(signal.ITIMER_REAL, patience)
        accurate = error(peer_fit(name, A, y, lam, tol)) <= ACCURACY
        signal.setitimer(signal.ITIMER_REAL, 0)
        if accurate:
            return seconds(lambda tol=tol: peer_fit(name, A, y, lam, tol)), name, tol
    return None


def compare(title, X, y, lam):
    ones = np.ones((len(y), 1))
    A = sparse.hstack([X, ones], format="csr") if sparse.issparse(X) else np.hstack([X, ones])
    model = apart(lambda: lr.fit(X, y, lam))
    theta = np.append(model.w, model.b)
    exact = apart(lambda: optimum(A, y, lam, theta))

    def error(theta):
        return np.linalg.norm(theta - exact) / np.linalg.norm(exact)

    assert error(theta) <= ACCURACY
    peers = ["newton-cg", "lbfgs", "glum", "liblinear"]
    if X.shape[1] <= HESSIAN_COLUMNS:
        peers.insert(0 if X.shape[1] < 200 else 2, "newton-cholesky")
    best = (30.0, None, None)
    for name in peers:
        patience = 1.5 * best[0] + 0.3
        best = min(
            best, apart(lambda n=name, p=patience: time_peer(n, A, y, lam, error, p)) or best
        )
    theirs, name, tol = best
    lr.fit(np.eye(2), [0, 1])  # imports are outside the clock and the scales, for both sides
    ours = apart(lambda: seconds(lambda: lr.fit(X, y, lam)))
    our_memory = apart(lambda: extra_megabytes(lambda: lr.fit(X, y, lam)))
    their_memory = apart(lambda: extra_megabytes(lambda: peer_fit(name, A, y, lam, tol)))
    print_row(
        title,
        f"{X.shape[0]:,} × {X.shape[1]:,}",
        f"{name}, {theirs * 1e3:.4g}",
        f"{ours * 1e3:.3g}",
        f"{theirs / ours:.1f}x",
        f"{error(theta):.0e}",
        f"{our_memory:.0f} / {their_memory:.0f}",
    )
    return theirs / ours


def run(workloads):
    print_header(
        "Workload", "Shape", "Fastest peer, ms", "Ours, ms", "Ratio", "Our error", "MB, ours / peer"
    )
    ratios = [compare(title, *make()) for title, make in workloads.items()]
    print(f"\nGeometric mean: {statistics.geometric_mean(ratios):.1f}x")
