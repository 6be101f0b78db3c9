"""When a fit is finished, and what to say when it cannot be. Both backends decide here."""

from .checks import DEFAULT_TOL
from .errors import ConvergenceError
from .linalg import EPS, INF

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .checks import Options
    from .linalg import Vector

MIN_PIVOT = EPS**0.5  # a smaller share of the Hessian's diagonal has lost over half its digits
MIN_SHARE = (16 * EPS) ** 2  # rounding alone can leave a column this much of its own, squared

CAUSES = {
    "separation": "no optimum exists because of separation: a boundary splits the classes, at "
    "least in part, so the coefficients grow without end. Use a penalty, lam > 0",
    "one-class": "no optimum exists because of separation: there is only one class, so the "
    "intercept grows without end. Use lam > 0 and keep the penalty on the intercept",
    "collinear": "the optimum is not unique because of collinear columns: {}. "
    "Drop a column or use a penalty, lam > 0",
    "overflow": "the values are so large that the objective's derivatives overflow. "
    "Rescale the columns or the weights",
    "precision": "rounding error hides the optimum: {}. Centre and rescale the columns, drop "
    "near-duplicates and extreme outliers, or raise lam or tol",
    "stuck": "the solver {} finds no step that lowers the objective, because the data is badly "
    "scaled or, at lam = 0, through separation. Use solver='auto', rescale the columns or drop "
    "extreme outliers",
    "max-iter": "no convergence within max_iter = {}. Use solver='auto', rescale the columns or "
    "raise max_iter",
}


class StoppingRule:
    """Equation (9): stop when Newton's step, our estimate of the remaining error, is small."""

    def __init__(self, tol: float) -> None:
        self.tol = min(tol, EPS**0.25)  # a looser test would take a slow divergence for rest
        self.best, self.idle = INF, 0

    def met(self, error: float) -> bool:
        """Judge one more `step_error`. Raise if rounding keeps it from getting any smaller."""
        self.idle = self.idle + 1 if self.best / 2 < error < 1e-4 else 0
        self.best = min(self.best, error)
        # A `tol` below the default asks for as many more digits as rounding allows.
        if error <= self.tol or (self.idle and error <= DEFAULT_TOL):
            return True
        if self.idle > 20:
            raise failure("precision", "the steps have stopped shrinking")
        return False


def step_error(step: float, size: float, shift: float) -> float:
    """The relative size of a step. `step` and `size` are the norms of the step and of θ.

    `shift` is its largest change to a logit, over 1 + |z|. That catches an error in the tiny weight
    of a huge column, which the norms miss.
    """
    if shift <= 64 * EPS and step <= EPS**0.75:  # mere rounding, around an optimum at θ = 0
        return 0.0
    return max(shift, step / size if size else INF)


def check_classes(negatives: float, positives: float, options: "Options") -> None:
    if not (negatives and positives) and not (options.lam and options.penalize_intercept):
        raise failure("one-class")


def check_separation(objective: float, lightest: float, slope: float, shift: float) -> None:
    """At λ = 0, raise if Newton's step, which has this `slope` and `shift`, leads to infinity."""
    # One row on the wrong side costs at least log 2 times its weight.
    all_correct = objective < 0.69 * lightest
    # Logits can move without changing L only in rows that are already certain.
    running_off = -slope <= EPS**1.25 * objective and shift > 1e-3
    if all_correct or running_off:
        raise failure("separation")


def check_logits_kept(shift: float, tol: float) -> None:
    """Raise if the coefficients, rounded to floats, miss the optimum's logits by `shift`."""
    if not shift <= max(tol, 8 * DEFAULT_TOL):
        raise failure("precision", "the terms of w·x + b are huge and cancel")


def check_spread(mean: "Vector", scale: "Vector") -> None:
    """Raise if rounding a column's mean would visibly move the standardised intercept."""
    for j, (m, s) in enumerate(zip(mean, scale)):
        if s != 1 and EPS * abs(m) > 2 * DEFAULT_TOL * s:  # a constant column has s = 1
            raise failure("precision", f"column {j} varies only in its last digits")


def share_intercept(theta: "Vector", constants: "dict[int, float]", options: "Options") -> "Vector":
    """θ, with the intercept's work shared among the constant columns as the penalty demands.

    A solver gets their total right. But beside a huge constant, b's part is lost in its rounding.
    """
    total = theta[-1] + sum(c * theta[j] for j, c in constants.items())
    if options.standardize or not options.penalize_intercept:  # only b comes free
        return [0.0 if j in constants else t for j, t in enumerate(theta[:-1])] + [total]
    b = total / (1 + sum(c * c for c in constants.values()))
    return [constants[j] * b if j in constants else t for j, t in enumerate(theta[:-1])] + [b]


def too_large_to_mix(
    pull: "Any", largest: "Any", w_size: float, K: int, options: "Options"
) -> "Any":
    """Whether rounding this column, as mixing it with others does, could move the optimum.

    Its weight is -Σ r_i x_ij / λ. `pull` is Σ |r_i x_ij|, and `largest` is max |x_ij|.
    """
    noise, allowed = EPS * pull / options.lam, max(options.tol, DEFAULT_TOL) / K**0.5
    return (noise > allowed * w_size) | (noise * largest > allowed)


def dependent(parts: "Vector", j: int, penalised: bool) -> ConvergenceError:
    """The error for column j, which cancels against others in the proportions `parts`."""
    largest = max(abs(part) for part in parts)
    others = [
        "the intercept" if k == len(parts) - 1 else f"column {k}"
        for k, part in enumerate(parts)
        if k != j and abs(part) > 1e-6 * largest
    ]
    fault = "a combination of " + ", ".join(others[:10]) if others else "zero, or too near it"
    detail = f"column {j} is {fault}"
    return failure("precision" if penalised else "collinear", detail)


def stuck(solver: str) -> ConvergenceError:
    if solver == "newton":  # it has no other weakness
        return failure("precision", "no step lowers the objective")
    return failure("stuck", solver)


def failure(cause: str, detail: object = "") -> ConvergenceError:
    error = ConvergenceError(CAUSES[cause].format(detail))
    error.cause = cause
    return error


def with_iterate(error: ConvergenceError, theta: "Vector", iterations: int) -> ConvergenceError:
    """The error to show the caller, with the last iterate attached."""
    if error.cause == "collinear" and iterations > 0:
        # The columns were independent at the start. The rows that told them apart have run off.
        error = failure("separation")
    error.w, error.b, error.iterations = theta[:-1], theta[-1], iterations
    return error
