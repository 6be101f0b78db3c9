"""The two errors that the library raises."""


class InputError(ValueError):
    """The data or an option is not valid. The message names the place, counting from 0."""


class ConvergenceError(RuntimeError):
    """No optimum was reached. The message says why, and what to do about it.

    `cause` is a key of `stopping.CAUSES`. `w` and `b` are the last iterate, which is not a fit.
    """

    cause = ""
    w: "list[float]"
    b: float
    iterations: int
