"""The model file, as far as a model of numeric columns needs it. docs/api.md has the format."""

from .checks import check_number, check_vector
from .errors import InputError
from .integers import from_decimal
from .jsontext import from_json, to_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .jsontext import Value
    from .linalg import Vector

    Fields = dict[str, Value]

FORMAT = 2


def write(path: str, w: "Vector", b: float, others: "Fields") -> None:
    fields = dict(others)
    fields.update({"format": FORMAT, "w": check_vector(w, "w"), "b": check_number(b, "b")})
    text = to_json(fields) + "\n"  # first, so that running out of memory leaves the old file whole
    with open(path, "wb") as file:
        file.write(text.encode())


def read(path: str) -> "tuple[Vector, float, Fields]":
    """w, b and the other fields."""
    with open(path, "rb") as file:
        data = file.read()
    try:
        return from_fields(from_json(data))
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise InputError(f"{path} cannot be loaded: {error}")


def from_fields(fields: "Value") -> "tuple[Vector, float, Fields]":
    if not isinstance(fields, dict) or not all(key in fields for key in ("format", "w", "b")):
        raise ValueError("a model file needs the keys format, w and b")
    if fields.pop("format") not in range(1, FORMAT + 1):
        raise ValueError(f"its format is not from 1 to {FORMAT}")
    for column in fields.get("columns") or ():
        if column.get("levels") is not None or column.get("fills"):
            name = column["name"]
            raise ValueError(f"its column {name} is text, or fills gaps. Export it as Python")
    if len(fields.get("labels", (0, 1))) != 2:
        raise ValueError("it needs two labels")
    return check_vector(fields.pop("w"), "w"), check_number(fields.pop("b"), "b"), fields


def missing_numbers(fields: "Fields") -> "Vector":
    """Those that were listed as standing for no value."""
    found = []
    for word in fields.get("source", {}).get("missing") or ():
        try:  # noqa: SIM105  MicroPython has no contextlib
            found.append(from_decimal(word.replace(",", ".")))
        except ValueError:
            pass
    return found
