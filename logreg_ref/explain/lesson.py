"""The data behind the page, cut down to a size that lists can handle, and the solvers' runs."""

from __future__ import annotations

import math
import random
from collections import Counter
from typing import Any, NamedTuple

from .. import api, backends, reference
from ..data.dataset import Dataset
from ..data.names import printable
from ..reference import ConvergenceError, InputError, Step
from ..reference.checks import Options, check_length, check_rows, check_weights
from ..reference.data import Data, check_data
from ..reference.errors import NearlySingularError
from ..reference.formulas import Block, Point, Problem
from ..reference.linalg import backward, cholesky, combine, diagonal_matrix, dot, forward, norm
from ..reference.safeguards.collinear import unchanged, untangle
from ..reference.safeguards.standardize import Standardized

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
    block: Block  # all of the problem's rows
    optimum: Point
    logits: list[float]  # at the optimum
    runs: dict[str, Run]

    def value(self, theta: list[float]) -> float:
        return self.value_given(theta, self.block.logits(theta))

    def value_given(self, theta: list[float], z: list[float]) -> float:
        """L at θ, whose logits are z."""
        return self.block.loss(z) + self.problem.penalty(theta)[0]

    def condition(self) -> float:
        """The Hessian's largest eigenvalue over its smallest, each by power iteration."""
        H = self.problem.hessian(self.optimum.theta)
        M = len(H)
        try:
            T, C = diagonal_matrix([1.0] * M), cholesky(H)
        except NearlySingularError:
            untangled, theta = untangle(unchanged(self.problem), self.optimum.theta)
            T, C = untangled.recipes, cholesky(untangled.hessian(theta))

        def inverse(v: list[float]) -> list[float]:
            u = backward(C, forward(C, [dot(t, v) for t in T]))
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
    dataset: Dataset, lam: float, names: list[str] | None, penalize_intercept: bool
) -> Lesson:
    lam = Options(lam).lam
    dataset = dataset.for_penalty(lam)
    X: Any = dataset.X
    X = X.tocsr() if hasattr(X, "tocsr") else X if backends.is_array(X) else check_rows(X)
    y, N = backends.as_lists(dataset.y), X.shape[0] if backends.is_array(X) else len(X)
    check_length(len(y), N, "y")
    c = check_weights(backends.as_lists(dataset.weights), N)
    if backends.is_array(X):  # a bad cell is named by its own row, not by its place in the sample
        K = X.shape[1] if X.ndim == 2 else 1
        api.objective([0.0] * K, 0.0, X, y)
    else:
        K = len(X[0])
    names = names or dataset.schema.feature_names(K)
    if len(names) != K:
        raise InputError(f"X has {K} columns, but there are {len(names)} names")

    rows, c = sample(y, c)
    X, y = X[rows] if backends.is_array(X) else [X[i] for i in rows], [y[i] for i in rows]
    if hasattr(X, "tocsr"):  # of very many sparse columns, only the fullest can tell in a sample
        kept = sorted(j for j, _ in Counter(X.indices.tolist()).most_common(1000)) or [0]
        X, names = X[:, kept].toarray(), [names[j] for j in kept]
    data = check_data(backends.as_lists(X), y, c)
    kept = strongest(data)
    data = data.with_rows(lambda block: [[x[j] for j in kept] for x in block.X], len(kept))
    cuts = [f"a sample of {data.N} of the {N:,} rows, weighted to stand for all"] * (N > MAX_ROWS)
    cuts += [f"the {len(kept)} strongest of the {K:,} columns"] * (len(kept) < K)
    cut = (
        f"This page uses {' and '.join(cuts)}, so its fit is not the whole data's." if cuts else ""
    )

    change = Standardized(data)
    block = data.only_block()
    return Lesson(
        block.X,
        block.y,
        block.c,
        lam,
        penalize_intercept,
        [printable(names[j]) for j in kept],
        (printable(dataset.labels[0]), printable(dataset.labels[1])),
        cut,
        change,
        run_solvers("Raw columns", data, lam, penalize_intercept),
        run_solvers("Standardised columns", change.data, lam, penalize_intercept),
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


def strongest(data: Data) -> list[int]:
    """The columns whose mean differs most between the classes, in standard deviations."""
    block = Standardized(data).data.only_block()
    share = dot(block.c, block.y) / sum(block.c)
    contrast = [ci * (label - share) for ci, label in zip(block.c, block.y)]
    pulls = [abs(dot(contrast, column)) for column in block.columns[:-1]]
    return sorted(sorted(range(len(pulls)), key=lambda j: -pulls[j])[:MAX_COLUMNS])


def run_solvers(title: str, data: Data, lam: float, penalize_intercept: bool) -> Setting:
    block = data.only_block()
    runs = {solver: run_solver(solver, block, lam, penalize_intercept) for solver in SOLVERS}
    if runs["newton"].failure:  # this finds the optimum another way, or says why there is none
        best = reference.fit(
            block.X, block.y, lam, sample_weight=block.c, penalize_intercept=penalize_intercept
        )
        theta = [*best.w, best.b]
    else:
        theta = runs["newton"].steps[-1].theta
    problem = data.problem(Options(lam, penalize_intercept=penalize_intercept))
    return Setting(title, problem, block, problem.evaluate(theta), block.logits(theta), runs)


def run_solver(solver: str, block: Block, lam: float, penalize_intercept: bool) -> Run:
    """The start, and the steps that this solver took by itself."""
    steps: list[Step] = []
    failure = ""
    try:
        steps.extend(
            reference.steps(
                block.X,
                block.y,
                lam,
                sample_weight=block.c,
                penalize_intercept=penalize_intercept,
                solver=solver,
                max_iter=BUDGET,
                tol=1e-10,  # tight, to let each solver show how far it gets
            )
        )
    except ConvergenceError as error:
        failure = error.cause
    own = [step for step in steps if step.solver in ("start", solver)]
    # Newton's method always takes the last step. If it took more, the solver had not arrived.
    if not failure and len(steps) - len(own) > 1:
        failure = "stuck"
    return Run(own, failure)
