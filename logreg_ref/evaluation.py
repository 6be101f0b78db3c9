"""The objective, its gradient, the certificate and standard errors, on a dataset."""

from __future__ import annotations

from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple

from . import backends
from .data.dataset import Dataset
from .reference import certificate

if TYPE_CHECKING:
    from .data.vectors import Vector
    from .reference.uncertainty import Combination


class Penalty(NamedTuple):
    """λ and the two departures from the specification."""

    lam: float = 1.0
    penalize_intercept: bool = True
    standardize: bool = False


def objective(w: Vector, b: float, data: Dataset, penalty: Penalty, backend: str) -> float:
    name, module = backends.choose(backend, data.X)
    X, y, c = data.arguments(name)
    value: float = module.objective(
        backends.as_lists(w), b, X, y, sample_weight=c, **penalty._asdict()
    )
    return value


def loss(w: Vector, b: float, data: Dataset, backend: str) -> float:
    """The objective without its penalty."""
    return objective(w, b, data, Penalty(0.0), backend)


def gradient(
    w: Vector, b: float, data: Dataset, penalty: Penalty, backend: str
) -> tuple[list[float], float]:
    name, module = backends.choose(backend, data.X)
    X, y, c = data.arguments(name)
    g: tuple[list[float], float] = module.gradient(
        backends.as_lists(w), b, X, y, sample_weight=c, **penalty._asdict()
    )
    return g


def certify(
    w: Vector, b: float, data: Dataset, penalty: Penalty, backend: str
) -> certificate.Certificate:
    name, module = backends.choose(backend, data.X, "newton")  # a proof costs about as much
    prover: ModuleType = certificate if name == "reference" else module
    X, y, c = data.arguments(name)
    proof: certificate.Certificate = prover.certify(
        backends.as_lists(w), b, X, y, sample_weight=c, **penalty._asdict()
    )
    return proof


def standard_errors(
    w: Vector, b: float, data: Dataset, penalty: Penalty, backend: str, of: list[Combination]
) -> list[float]:
    from .reference import uncertainty

    name, module = backends.choose(backend, data.X, "newton")
    source: ModuleType = uncertainty if name == "reference" else module
    X, y, c = data.arguments(name)
    errors: list[float] = source.standard_errors(
        w, b, X, y, of, sample_weight=c, **penalty._asdict()
    )
    return errors
