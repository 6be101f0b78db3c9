"""The errors that the library raises, and the words for each way in which a fit can fail."""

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
    "scaled. Use solver='auto', rescale the columns or drop extreme outliers",
    "max-iter": "no convergence within max_iter = {}. Use solver='auto', rescale the columns or "
    "raise max_iter",
}


class InputError(ValueError):
    """The data or an option is not valid. The message names the place, counting from 0."""


class ConvergenceError(RuntimeError):
    """No optimum was reached. The message says why, and what to do about it.

    `cause` is a key of `CAUSES`. `w` and `b` are the last iterate, which is not a fit.
    """

    cause = ""
    w: "list[float]"
    b: float
    iterations: int


class NearlySingularError(ConvergenceError):
    """H is so near to singular that a step would be mostly rounding error. A safeguard mends it."""

    cause = "precision"


def nearly_singular() -> NearlySingularError:
    return NearlySingularError(CAUSES["precision"].format("columns are nearly collinear"))


def failure(cause: str, detail: object = "") -> ConvergenceError:
    error = ConvergenceError(CAUSES[cause].format(detail))
    error.cause = cause
    return error
