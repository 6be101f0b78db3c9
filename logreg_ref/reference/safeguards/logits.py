"""The check that ends a change of variables: the coefficients, as floats, keep their logits."""

from ..floats import EPS
from ..linalg import dot, magnitudes
from .precision import allowed_shift, check_logits_kept

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from ..formulas import Block
    from ..linalg import Vector


def check_same_logits(
    blocks: "Iterable[Block]", inner: "Vector", outer: "Vector", tol: float
) -> None:
    """Raise unless `outer` gives the blocks' origins the logits that `inner` gives the blocks.

    That must hold both in floats and exactly. Where the terms of w·x + b are huge and cancel,
    either can be right by luck.
    """
    w, b = outer[:-1], outer[-1]
    w_sizes = magnitudes(w)
    for block in blocks:
        for x, right in zip(block.origin().X, block.logits(inner)):
            missed = abs(dot(w, x) + b - right)
            rounding = len(outer) * EPS * (dot(w_sizes, magnitudes(x)) + abs(b))
            if missed + rounding > allowed_shift(tol):
                from .exact import exact_dot

                missed = max(missed, abs(exact_dot(list(x) + [1.0], outer) - right))
            check_logits_kept(missed / (1 + abs(right)), tol)
