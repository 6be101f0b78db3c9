"""L2-regularised logistic regression on lists, with no import but `math`.

This folder stands alone: copy it anywhere, under any name. The whole plain algorithm is in four
short files, best read in this order:

    formulas     the model, the objective L, its gradient g and its Hessian H
    solvers      three choices of direction, and the loop that they share
    linesearch   how far to go along a direction
    stopping     when to stop

They need only `linalg`, for vectors and for solving H d = -g. `safeguards/` wraps them so that they
hold on hard data, and `interface` and `model` have the functions below. The rest is imported only
when it is needed, to save memory: `stream` reads rows a block at a time, `modelfile` saves and
loads, `uncertainty` gives standard errors, and `certificate` proves how accurate a fit is.
"""

from .heap import preload, reserve

preload("errors", "floats", "linalg", "checks", "formulas", "model", "results", "linesearch")
preload("solvers", "data", "safeguards.precision", "safeguards.progress", "safeguards.separation")
preload("safeguards.newton", "safeguards.routes", "stream", "interface")
reserve()

from .errors import ConvergenceError, InputError
from .formulas import sigmoid
from .interface import fit, fit_stream, gradient, hessian, objective, steps
from .model import Model, load, logit, predict, probability
from .results import Fit, Step

__all__ = [
    "ConvergenceError",
    "Fit",
    "InputError",
    "Model",
    "Step",
    "fit",
    "fit_stream",
    "gradient",
    "hessian",
    "load",
    "logit",
    "objective",
    "predict",
    "probability",
    "sigmoid",
    "steps",
]
