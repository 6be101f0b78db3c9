"""L2-regularised binary logistic regression: the right answer, or an error that says why."""

from .api import certify, fit, gradient, objective
from .crossval import cross_validate
from .model import Model, load
from .reference import ConvergenceError, InputError

__version__ = "0.1.0"
__all__ = [
    "ConvergenceError",
    "InputError",
    "Model",
    "certify",
    "cross_validate",
    "fit",
    "gradient",
    "load",
    "objective",
]
