"""Coefficients that can predict, be saved and be loaded, where this folder is all that there is."""

from .checks import check_logit, check_number, check_rows, check_vector
from .errors import InputError
from .formulas import sigmoid
from .heap import preload
from .linalg import dot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .checks import Numbers, Rows
    from .jsontext import Value
    from .linalg import Vector

FOR_FILES = ("integers", "jsontext", "modelfile")


def logit(w: "Numbers", b: float, X: "Rows") -> "Vector":
    """z = w·x + b for each row x, equation (1)."""
    w, b = check_vector(w, "w"), check_number(b, "b")
    return [check_logit(dot(w, x) + b, i) for i, x in enumerate(check_rows(X, len(w)))]


def probability(w: "Numbers", b: float, X: "Rows") -> "Vector":
    """Pr[y = 1 | x] for each row x, equation (2)."""
    return [sigmoid(z) for z in logit(w, b, X)]


def predict(w: "Numbers", b: float, X: "Rows") -> "list[int]":
    """The class of each row, equation (7): 1 if z ≥ 0, so that a tie goes to class 1."""
    return [int(z >= 0) for z in logit(w, b, X)]


class Model:
    """`fields` are the model file's other keys, such as `lam` and `labels`."""

    def __init__(self, w: "Vector", b: float, fields: "dict[str, Value] | None" = None) -> None:
        self.w, self.b, self.fields = w, b, fields or {}
        self.missing: Vector = []  # numbers that stand for no value

    def logit(self, X: "Rows") -> "Vector":
        z = logit(self.w, self.b, X)
        for i, x in enumerate(X if self.missing else ()):
            if any(value in self.missing for value in x):
                raise InputError(f"X, row {i} has a number that stands for a missing value")
        return z

    def probability(self, X: "Rows") -> "Vector":
        return [sigmoid(z) for z in self.logit(X)]

    def predict(self, X: "Rows") -> "list[Value]":
        """The label of each row: 0 or 1, unless the model's file has others."""
        negative, positive = self.fields.get("labels", (0, 1))
        return [positive if z >= 0 else negative for z in self.logit(X)]

    def save(self, path: str) -> None:
        """Write a model file, from which `load` restores every float exactly."""
        preload(*FOR_FILES)
        from .modelfile import write

        write(path, self.w, self.b, self.fields)


def load(path: str) -> Model:
    """A model of numeric columns, saved here or by the whole library."""
    preload(*FOR_FILES)
    from .modelfile import missing_numbers, read

    model = Model(*read(path))
    model.missing = missing_numbers(model.fields)
    return model
