"""The data behind the page, cut down to a size that lists can handle, and the solvers' runs."""

from __future__ import annotations

import math
import random
from collections import Counter
from typing import Any, NamedTuple

from .. import api, backends, frames, labels, reference
from ..columns import printable, weight_names
from ..reference import ConvergenceError, InputError
from ..reference.checks import Options, check_length, check_rows, check_weights
from ..reference.formulas import Problem
from ..reference.interface import check_data, penalised
from ..reference.linalg import backward, combine, dot, forward, norm, times
from ..reference.newton import cholesky, stack
from ..reference.solvers import Step, iterate
from ..reference.variables import Standardized

MAX_ROWS, MAX_COLUMNS = 600, 30
BUDGET = 300  # iterations for each solver
SOLVERS = {"gd": "Gradient descent", "lbfgs": "L-BFGS", "newton": "Newton"}


class Run(NamedTuple):
    """`failure` is empty, or the cause of the `ConvergenceError` that ended the run."""

    steps: list[Step]
    failure: str


class Setting(NamedTuple):
    """The problem on raw or on standardised columns."""

    title: str
    problem: Problem
    optimum: Step
    runs: dict[str, Run]

    def value(self, theta: list[float]) -> float:
        return self.problem.objective(theta, self.problem.logits(theta))

    def hessian(self) -> list[list[float]]:
        A = stack(self.problem)
        weights = self.problem.curvatures(self.optimum.z) + self.problem.lam
        return [[dot(u, v) for v in A] for u in (times(weights, column) for column in A)]

    def condition(self) -> float:
        """The Hessian's largest eigenvalue over its smallest, each by power iteration."""
        H, M = self.hessian(), len(self.problem.lam)
        weights = self.problem.curvatures(self.optimum.z) + self.problem.lam
        B, L = cholesky(stack(self.problem), weights, any(self.problem.lam))
        T = [column[-M:] for column in B]

        def inverse(v: list[float]) -> list[float]:
            u = backward(L, forward(L, [dot(t, v) for t in T]))
            return combine(u, T)

        ratio = 1.0
        for apply in (lambda v: [dot(row, v) for row in H], inverse):
            v = [math.sin(j + 1) for j in range(M)]
            for _ in range(200):
                size = norm(v)
                v = apply([a / size for a in v])
            ratio *= norm(v)
        return ratio


class Lesson(NamedTuple):
    X: list[list[float]]
    y: list[float]
    c: list[float]
    lam: float
    penalize_intercept: bool
    names: list[str]
    labels: tuple[str, str]
    cut: str  # what was left out, as a sentence
    change: Standardized
    raw: Setting
    standard: Setting


def make_lesson(
    X: Any,
    y: Any,
    lam: float,
    names: list[str] | None,
    positive: Any,
    sample_weight: Any,
    penalize_intercept: bool,
) -> Lesson:
    lam = Options(lam).lam
    X, columns = frames.features(X, baseline=lam == 0)
    y, pair = labels.encode(frames.vector(y), positive)
    X = X.tocsr() if hasattr(X, "tocsr") else X if backends.is_array(X) else check_rows(X)
    y, N = backends.as_lists(y), X.shape[0] if backends.is_array(X) else len(X)
    check_length(len(y), N, "y")
    c = check_weights(backends.as_lists(frames.vector(sample_weight)), N)
    if backends.is_array(X):  # a bad cell is named by its own row, not by its place in the sample
        K = X.shape[1] if X.ndim == 2 else 1
        api.objective([0.0] * K, 0.0, X, y)
    else:
        K = len(X[0])
    names = names or weight_names(columns, K)
    if len(names) != K:
        raise InputError(f"X has {K} columns, but there are {len(names)} names")

    rows, c = sample(y, c)
    X, y = X[rows] if backends.is_array(X) else [X[i] for i in rows], [y[i] for i in rows]
    if hasattr(X, "tocsr"):  # of very many sparse columns, only the fullest can tell in a sample
        kept = sorted(j for j, _ in Counter(X.indices.tolist()).most_common(1000)) or [0]
        X, names = X[:, kept].toarray(), [names[j] for j in kept]
    X, y, c = check_data(backends.as_lists(X), y, c)
    kept = strongest(X, y, c)
    X = [[row[j] for j in kept] for row in X]
    cuts = [f"a sample of {len(X)} of the {N:,} rows, weighted to stand for all"] * (N > MAX_ROWS)
    cuts += [f"the {len(kept)} strongest of the {K:,} columns"] * (len(kept) < K)
    cut = (
        f"This page uses {' and '.join(cuts)}, so its fit is not the whole data's." if cuts else ""
    )

    options = {"lam": lam, "penalize_intercept": penalize_intercept}
    change = Standardized(X, c)
    return Lesson(
        X,
        y,
        c,
        lam,
        penalize_intercept,
        [printable(names[j]) for j in kept],
        (printable(pair[0]), printable(pair[1])),
        cut,
        change,
        run_solvers("Raw columns", X, y, c, options),
        run_solvers("Standardised columns", change.X, y, c, options),
    )


def sample(y: list[bool], c: list[float]) -> tuple[list[int], list[float]]:
    """Seeded rows and their weights. A rare class gets at least a tenth of the places."""
    groups = [[i for i, ci in enumerate(c) if ci and y[i] == label] for label in (False, True)]
    rare, common = sorted(groups, key=len)
    count = min(len(rare), max(MAX_ROWS * len(rare) // (len(rare) + len(common)), MAX_ROWS // 10))
    if len(rare) + len(common) <= MAX_ROWS:
        count = len(rare)
    rng, weights = random.Random(0), {}
    for group, size in ((rare, count), (common, min(len(common), MAX_ROWS - count))):
        weights.update({i: c[i] * (len(group) / size) for i in rng.sample(group, size)})
    return sorted(weights), [weights[i] for i in sorted(weights)]


def strongest(X: Any, y: list[float], c: list[float]) -> list[int]:
    """The columns whose mean differs most between the classes, in standard deviations."""
    Z, share = Standardized(X, c).X, dot(c, y) / sum(c)
    contrast = [ci * (label - share) for ci, label in zip(c, y)]
    pulls = [abs(dot(contrast, column)) for column in zip(*Z)]
    return sorted(sorted(range(len(pulls)), key=lambda j: -pulls[j])[:MAX_COLUMNS])


def run_solvers(title: str, X: Any, y: list[float], c: list[float], options: Any) -> Setting:
    best = reference.fit(X, y, sample_weight=c, **options)
    problem, theta = penalised(X, y, c, Options(**options)), [*best.w, best.b]
    runs = {}
    for solver in SOLVERS:
        steps: list[Step] = []
        try:
            # The tight tolerance lets each solver show how far it gets by itself.
            settings = Options(solver=solver, max_iter=BUDGET, tol=1e-10, **options)
            steps.extend(iterate(problem, settings, [0.0] * len(theta)))
        except ConvergenceError as error:
            runs[solver] = Run(steps, error.cause)
        else:  # the last step is Newton's, whichever solver came before it
            runs[solver] = Run(steps if solver == "newton" else steps[:-1], "")
    if not runs["newton"].failure:  # the same point, to the last digit of that run
        theta = runs["newton"].steps[-1].theta
    return Setting(title, problem, Step(problem, theta, problem.logits(theta)), runs)
