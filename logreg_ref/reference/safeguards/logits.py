"""The check that ends every change of variables: do the user's coefficients keep the logits?"""

from ..floats import EPS
from ..linalg import dot, magnitudes
from .exact import exact_dot
from .precision import allowed_shift, check_logits_kept

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..linalg import Matrix, Vector


def check_same_logits(X: "Matrix", theta: "Vector", z: "Vector", tol: float) -> None:
    """Raise unless θ gives these rows the logits z, both in floats and exactly.

    Where the terms of w·x + b are huge and cancel, either can be right by luck.
    """
    w, b = theta[:-1], theta[-1]
    w_sizes = magnitudes(w)
    for x, right in zip(X, z):
        missed = abs(dot(w, x) + b - right)
        rounding = len(theta) * EPS * (dot(w_sizes, magnitudes(x)) + abs(b))
        if missed + rounding > allowed_shift(tol):
            missed = max(missed, abs(exact_dot(list(x) + [1.0], theta) - right))
        check_logits_kept(missed / (1 + abs(right)), tol)
