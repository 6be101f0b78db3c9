"""logreg-ref fit"""

from __future__ import annotations

import json
import math
from argparse import Namespace
from typing import Callable

from ..api import fit_dataset
from ..crossval import CrossValidation, Search, cross_validate_dataset
from ..data.dataset import Dataset
from ..data.files.training import read_dataset
from ..evaluation import Penalty
from ..fitting import Method
from ..model import Model
from ..reference import Fit
from ..statistics.notes import intercept_notes
from ..statistics.summary import Summary, summarize
from .common import check_output, progress_line, reading, say_dropped
from .fit_output import Outcome, Step, measure, show, show_step


def run(args: Namespace) -> int:
    check_output(args.output, args.data)
    with progress_line(not args.trace) as progress:
        outcome = fit(args, progress)
    if args.output:
        outcome.model.save(args.output)
    say_dropped(outcome.training.dropped)
    if args.json:
        print(json.dumps(outcome.fields(), indent=1))
    else:
        show(outcome, args)
    return 0


def fit(args: Namespace, progress: Callable[[str], None]) -> Outcome:
    method = Method(args.backend, args.solver, args.tol, args.max_iter)
    penalty = Penalty(args.lam, args.penalize_intercept, args.standardize)
    data = read_dataset(args.data, reading(args, progress)._replace(backend=method.reads_for))
    if args.lam == 0:
        data = data.for_penalty(0)

    chosen = None
    if args.lam == "cv":
        search = Search(folds=args.folds, seed=args.seed, progress=progress)
        chosen = cross_validate_dataset(data, search, penalty, method)
        penalty = penalty._replace(lam=chosen.lam)

    watcher = Watcher(args, progress)
    if chosen and not args.trace:
        model = chosen.model
    else:
        model = fit_dataset(data, penalty, method._replace(callback=watcher.see))

    progress("summarising")
    table = summarize(model.w, model.b, data, model.penalty, args.backend) if args.summary else None
    remarks = notes(model, data, chosen, table)
    return Outcome(model, measure(model, data), chosen, args.folds, watcher.steps, table, remarks)


class Watcher:
    """Shows how a fit is going, and keeps its steps for --trace."""

    def __init__(self, args: Namespace, progress: Callable[[str], None]) -> None:
        self.args = args
        self.progress = progress
        self.steps: list[Step] = []
        self.last_theta: list[float] | None = None

    def see(self, fit: Fit) -> None:
        self.progress(f"iteration {fit.iterations}, objective {fit.objective:.8g}")
        if not self.args.trace:
            return
        theta = [*fit.w, fit.b]
        moved = math.dist(theta, self.last_theta or [0.0] * len(theta))
        self.last_theta = theta
        step = Step(fit.iterations, fit.objective, moved, fit.solver)
        self.steps.append(step)
        if not self.args.json:  # as it happens, so that a fit that fails still shows its way
            show_step(step)


def notes(
    model: Model, data: Dataset, chosen: CrossValidation | None, table: Summary | None
) -> list[str]:
    assert model.report is not None
    found = []
    if chosen and chosen.lam in (chosen.lams[0], chosen.lams[-1]):
        found.append("The best λ is at the end of the range tried. Try --standardize.")
    if table:
        return found + table.notes
    return found + intercept_notes(model.w, model.b, data, model.penalty, model.report.backend)
