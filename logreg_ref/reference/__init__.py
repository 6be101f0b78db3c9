"""L2-regularised logistic regression on lists, with no import but `math`.

This folder stands alone: copy it anywhere, under any name. The whole plain algorithm is in four
short files, best read in this order:

    formulas     the model, the objective L, its gradient g and its Hessian H
    solvers      three choices of direction, and the loop that they share
    linesearch   how far to go along a direction
    stopping     when to stop

They need only `linalg`, for vectors and for solving H d = -g. `safeguards/` wraps them so that they
hold on hard data, and `interface` has the functions below. `certificate` proves how accurate a fit
is. To save memory, it is not imported here.
"""

from .errors import ConvergenceError, InputError
from .formulas import sigmoid
from .interface import fit, gradient, hessian, logit, objective, predict, probability, steps
from .results import Fit, Step

__all__ = [
    "ConvergenceError",
    "Fit",
    "InputError",
    "Step",
    "fit",
    "gradient",
    "hessian",
    "logit",
    "objective",
    "predict",
    "probability",
    "sigmoid",
    "steps",
]
