"""The conformance protocol for a copy of reference/ named `trainer`, on any Python runtime."""

import json
import math
import sys

import trainer


def text(value):
    """JSON, with the seventeen digits that MicroPython's own `json` does not always write."""
    if isinstance(value, list):
        return "[" + ", ".join(map(text, value)) + "]"
    return f"{value:.17g}" if math.isfinite(value) else "null"


def answer(line):
    request = json.loads(line)
    op = request["op"]
    result = getattr(trainer, op)(
        *[request[k] for k in ("w", "b", "X", "y", "lam") if k in request]
    )
    if op not in ("fit", "gradient"):
        return '{"value": ' + text(result) + "}"
    w, b = (result.w, result.b) if op == "fit" else result
    return '{"w": ' + text(w) + ', "b": ' + text(b) + "}"


if __name__ == "__main__":
    while line := sys.stdin.readline():
        sys.stdout.write(answer(line) + "\n")
        sys.stdout.flush()
