"""L2-regularised binary logistic regression: the right answer, or an error that says why."""

from .api import fit, gradient, objective
from .model import Model, load
from .reference import ConvergenceError, InputError

__version__ = "0.1.0"
__all__ = ["ConvergenceError", "InputError", "Model", "fit", "gradient", "load", "objective"]
