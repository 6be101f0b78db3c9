"""The same problem on arrays. It shares the reference's decisions, and none of its arithmetic.

interface   the functions below          block, rows   one pass over the data
newton      the loop, and IRLS           direct, cg    two ways to Newton's step
lbfgs       SciPy's optimiser            start, wide   shortcuts for tall and for wide data
"""

from .arrays import as_matrix, as_vector, first_labels
from .certificate import certify
from .interface import fit, gradient, objective
from .scorer import Scorer

__all__ = [
    "Scorer",
    "as_matrix",
    "as_vector",
    "certify",
    "first_labels",
    "fit",
    "gradient",
    "objective",
]
