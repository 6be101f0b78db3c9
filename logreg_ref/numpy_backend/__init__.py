"""The same problem on arrays. It shares the reference's decisions, and none of its arithmetic.

interface   the functions below          block, rows   one pass over the data
newton      the loop, and IRLS           direct, cg    two ways to Newton's step
lbfgs       SciPy's optimiser            start, wide   shortcuts for tall and for wide data
"""

from .arrays import first_labels
from .interface import fit, gradient, objective
from .scorer import Scorer

__all__ = ["Scorer", "first_labels", "fit", "gradient", "objective"]
