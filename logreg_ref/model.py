"""A fitted model: prediction, and the model file."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from typing import Any, NamedTuple

from . import backends, frames, reference
from .columns import Column, weight_names
from .files import replacing
from .labels import Label, check_label
from .reference import InputError
from .reference.checks import Options, check_number, check_vector

FORMAT = 1


class Report(NamedTuple):
    objective: float
    iterations: int
    backend: str
    solver: str
    route: tuple[str, ...] = ()


class Source(NamedTuple):
    """How the training file was read, so that later files are read in the same way."""

    target: str | None = None
    weight: str | None = None
    index_base: int | None = None  # of a LIBSVM file


class Model:
    """Weights `w` and intercept `b`, with what is needed to apply and to check them.

    `labels` is (negative, positive). `lam` and `report` are None unless the model was fitted.

    >>> Model([2.0], -1.0).predict([[0.0], [0.5]])
    [0, 1]
    """

    def __init__(
        self,
        w: Any,
        b: float,
        *,
        labels: Sequence[Label] = (0, 1),
        lam: float | None = None,
        penalize_intercept: bool = True,
        standardize: bool = False,
        columns: list[Column] | None = None,
        source: Source | None = None,
        report: Report | None = None,
    ) -> None:
        self.w = check_vector(backends.as_lists(w), "w")
        self.b = check_number(b, "b")
        if not self.w:
            raise InputError("w is empty, but a model needs at least one weight")
        if not isinstance(labels, (list, tuple)) or len(labels) != 2 or labels[0] == labels[1]:
            raise InputError(f"labels is {labels!r:.60}, but must be two different values")
        self.labels = (check_label(labels[0], None), check_label(labels[1], None))
        options = Options(
            1.0 if lam is None else lam,
            penalize_intercept=penalize_intercept,
            standardize=standardize,
        )
        self.lam = None if lam is None else options.lam
        self.penalize_intercept, self.standardize = bool(penalize_intercept), bool(standardize)
        self.columns, self.source, self.report = columns, source or Source(), report
        if columns is not None and len(self.names) != len(self.w):
            raise InputError(f"the columns need {len(self.names)} weights, not {len(self.w)}")
        self._scorer: Any = None

    @property
    def positive(self) -> Label:
        """The label whose probability the model gives."""
        return self.labels[1]

    @property
    def names(self) -> list[str]:
        """A name for each weight."""
        return weight_names(self.columns, len(self.w), self.source.index_base or 0)

    def logit(self, X: Any) -> Any:
        """w·x + b for each row: an array for an array, and a list for a list."""
        return self._apply("logit", X)

    def probability(self, X: Any) -> Any:
        """The probability of the positive label, for each row."""
        return self._apply("probability", X)

    def predict(self, X: Any) -> Any:
        """The label of each row. A tie goes to the positive one."""
        return self._apply("predict", X)

    def _apply(self, function: str, X: Any) -> Any:
        if not backends.is_array(X):
            X, _ = frames.features(X, self.columns)
        if backends.is_array(X) and backends.numpy_installed():
            scorer = self._scorer
            if scorer is None or scorer.source != (self.w, self.b, self.labels):
                scorer = self._scorer = backends.load_numpy().Scorer(self.w, self.b, self.labels)
            return getattr(scorer, function)(X)
        values = getattr(reference, function)(self.w, self.b, backends.as_lists(X))
        if function == "predict":
            values = [self.labels[k] for k in values]
        if backends.is_array(X):  # NumPy is here without SciPy
            import numpy as np

            return np.array(values)
        return values

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_scorer": None}  # a pickle must load where NumPy is absent

    def __repr__(self) -> str:
        return f"Model(w={self.w!r}, b={self.b!r}, labels={self.labels!r})"

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model as JSON, from which `load` restores every float exactly."""
        fields = {
            "format": FORMAT,
            "w": self.w,
            "b": self.b,
            "labels": self.labels,
            "lam": self.lam,
            "penalize_intercept": self.penalize_intercept,
            "standardize": self.standardize,
            "columns": [column._asdict() for column in self.columns] if self.columns else None,
            "source": self.source._asdict(),
            "report": self.report and self.report._asdict(),
        }
        with replacing(path) as file:
            file.write(json.dumps(fields, indent=1, allow_nan=False) + "\n")


def load(path: str | os.PathLike[str]) -> Model:
    """The model saved at `path`. Only `format`, `w` and `b` are required."""
    with open(path, "rb") as file:
        data = file.read()
    try:
        fields = json.loads(data)
        if not isinstance(fields, dict) or not {"format", "w", "b"} <= set(fields):
            raise ValueError("it needs the keys format, w and b")
        version = fields.pop("format")
        if type(version) is not int or version < 1:
            raise ValueError(f"its format is {version!r:.40}")
        if version <= FORMAT:
            return from_fields(fields)
    except (ValueError, TypeError, RecursionError) as error:
        raise InputError(f"{path} is damaged or is not a model file: {error}") from None
    raise InputError(
        f"{path} has format {version}, which is newer than the format {FORMAT} "
        "that this release reads: upgrade logreg_ref"
    )


def from_fields(fields: dict[str, Any]) -> Model:
    if fields.get("columns") is not None:
        fields["columns"] = [Column(**column).checked() for column in fields["columns"]]
    if fields.get("report") is not None:
        report = Report(**fields["report"])
        fields["report"] = report._replace(route=tuple(report.route))  # JSON has only lists
    source = fields["source"] = Source(**fields.get("source", {}))
    named = all(isinstance(name, (str, type(None))) for name in source[:2])
    if not named or source.index_base not in (None, 0, 1):
        raise ValueError(f"its source is {source!r:.80}")
    return Model(**fields)
