"""L2-regularised logistic regression on lists, with no import but `math`.

This folder stands alone: copy it anywhere, under any name. Read it in this order:

    formulas     the model, the objective and its derivatives
    solvers      three choices of direction, and the loop that they share
    linesearch   how far to go along a direction
    newton       Newton's step
    stopping     when to stop, and why a fit can fail
    interface    the functions below

`certificate.py` proves how accurate a fit is. To save memory, it is not imported here.
"""

from .errors import ConvergenceError, InputError
from .formulas import sigmoid
from .interface import Fit, fit, gradient, logit, objective, predict, probability, steps

__all__ = [
    "ConvergenceError",
    "Fit",
    "InputError",
    "fit",
    "gradient",
    "logit",
    "objective",
    "predict",
    "probability",
    "sigmoid",
    "steps",
]
