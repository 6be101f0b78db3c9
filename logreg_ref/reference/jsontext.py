"""JSON, with no import: MicroPython's own `json` and `float` lose digits."""

from .integers import from_decimal, to_decimal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Value = Any  # of JSON

DEEPEST = 8  # a model file is nested five deep
WORDS = {"null": None, "true": True, "false": False}
ESCAPES = {"b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", '"': '"', "\\": "\\", "/": "/"}


def to_json(value: "Value") -> str:
    if isinstance(value, dict):
        return "{" + ", ".join([to_json(k) + ": " + to_json(v) for k, v in value.items()]) + "}"
    if isinstance(value, (list, tuple)):
        return "[" + ", ".join([to_json(item) for item in value]) + "]"
    if isinstance(value, str):
        needs_escape = [c < " " or c in '"\\' for c in value]
        parts = [f"\\u{ord(c):04x}" if needs else c for c, needs in zip(value, needs_escape)]
        return '"' + "".join(parts) + '"'
    for word, meaning in WORDS.items():
        if value is meaning:
            return word
    return to_decimal(value) if isinstance(value, float) else str(value)


def from_json(data: bytes) -> "Value":
    """A fault raises ValueError."""
    reader = Reader(data)
    try:
        value = reader.value(0)
    except (IndexError, KeyError):
        raise ValueError("it is not whole JSON")
    if reader.data[reader.at :].strip():
        raise ValueError("it goes on after its end")
    return value


class Reader:
    def __init__(self, data: bytes) -> None:
        self.data, self.at = data, 0

    def peek(self) -> str:
        """The next character that is not a space."""
        while chr(self.data[self.at]) in " \t\r\n":
            self.at += 1
        return chr(self.data[self.at])

    def take(self, allowed: str) -> str:
        found = self.peek()
        if found not in allowed:
            raise ValueError(f"byte {self.at} is not one of {allowed}")
        self.at += 1
        return found

    def until(self, ends: str) -> str:
        start = self.at
        while chr(self.data[self.at]) not in ends:
            self.at += 1
        return self.data[start : self.at].decode()

    def value(self, depth: int) -> "Value":
        first = self.peek()
        if first == '"':
            return self.text()
        if first in "[{":
            if depth == DEEPEST:
                raise ValueError("it is nested too deeply")
            return self.items(depth + 1)
        word = self.until(",]} \t\r\n")
        if word in WORDS:
            return WORDS[word]
        return int(word) if word.lstrip("-").isdigit() else from_decimal(word)

    def items(self, depth: int) -> "Value":
        is_object = self.take("[{") == "{"
        end = "}" if is_object else "]"
        keys, values = [], []
        separator = self.take(end) if self.peek() == end else ","
        while separator == ",":
            if is_object:
                keys.append(self.text())
                self.take(":")
            values.append(self.value(depth))
            separator = self.take("," + end)
        return dict(zip(keys, values)) if is_object else values

    def text(self) -> str:
        self.take('"')
        found = self.until('"\\')
        while self.take('"\\') == "\\":
            found += self.escaped() + self.until('"\\')
        return found

    def escaped(self) -> str:
        """What follows a backslash. A character past 0xFFFF is written as two halves."""
        letter = chr(self.data[self.at])
        if letter != "u":
            self.at += 1
            return ESCAPES[letter]
        code = int(self.data[self.at + 1 : self.at + 5].decode(), 16)
        self.at += 5
        if 0xD800 <= code < 0xDC00:
            low = int(self.data[self.at + 2 : self.at + 6].decode(), 16)
            code = 0x10000 + ((code - 0xD800) << 10) + (low - 0xDC00)
            self.at += 6
        return chr(code)
