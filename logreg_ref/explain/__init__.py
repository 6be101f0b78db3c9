"""One HTML page that shows how the fit works, on the learner's own data."""

from __future__ import annotations

import html
import os
from collections.abc import Sequence
from importlib import resources
from string import Template

from ..data.dataset import Dataset
from ..data.memory import Given, Labelled, Meaning, learn_dataset
from ..data.schema import Schema
from ..evaluation import Penalty
from ..files import replacing
from ..statistics.notes import intercept_notes
from . import figures, paths
from .lesson import Lesson, make_lesson

__all__ = ["Page", "explain"]


class Page:
    """`html` is the whole document. A notebook displays it."""

    def __init__(self, document: str) -> None:
        self.html = document

    def save(self, path: str | os.PathLike[str]) -> None:
        with replacing(path) as file:
            file.write(self.html)

    def _repr_html_(self) -> str:
        # In a frame, the page's styles and script cannot touch the notebook's.
        size = "width:100%;height:80vh;min-height:600px;border:0"
        source = html.escape(self.html)
        return f'<iframe sandbox="allow-scripts" style="{size}" srcdoc="{source}"></iframe>'


def explain(
    X: Given,
    y: Given,
    lam: float = 1.0,
    *,
    names: list[str] | None = None,
    title: str = "your data",
    positive: object = None,
    sample_weight: Given = None,
    categorical: Sequence[str | int] = (),
    penalize_intercept: bool = True,
) -> Page:
    """The page for this data. `names` are the columns', and the rest is as in `fit`."""
    data = learn_dataset(Labelled(X, y, sample_weight), Meaning(positive, categorical))
    return page_for(make_lesson(data, lam, names, penalize_intercept), title)


def notes(lesson: Lesson) -> list[str]:
    *w, b = lesson.raw.optimum.theta
    data = Dataset(Schema(), lesson.X, [label == 1 for label in lesson.y], lesson.c, (0, 1))
    return intercept_notes(w, b, data, Penalty(lesson.lam, lesson.penalize_intercept), "reference")


def page_for(lesson: Lesson, title: str) -> Page:
    template = (resources.files(__package__) / "page.html").read_text(encoding="utf-8")
    N, K = len(lesson.X), len(lesson.names)
    return Page(
        Template(template).substitute(
            title=html.escape(title),
            shape=f"{N} row{'s' * (N > 1)} and {K} column{'s' * (K > 1)}",
            cut=lesson.cut,
            notes="".join(f"<p><b>Note:</b> {html.escape(note)}</p>" for note in notes(lesson)),
            lam=f"{lesson.lam:g}",
            penalty="‖w‖² + b²" if lesson.penalize_intercept else "‖w‖²",
            negative=html.escape(lesson.labels[0]),
            positive=html.escape(lesson.labels[1]),
            objective=f"{lesson.raw.optimum.objective:.6f}",
            **figures.data(lesson),
            **paths.contours(lesson),
            **figures.race(lesson),
            **figures.line_search(lesson),
            **figures.lambda_path(lesson),
            **figures.gradient_check(lesson),
        )
    )
