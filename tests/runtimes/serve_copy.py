"""The conformance protocol for a copy of reference/ named `trainer`, on any Python runtime."""

import json
import sys

import trainer
from trainer.jsontext import to_json


def answer(line):
    """The reply is in the folder's own JSON, which keeps the digits that MicroPython's loses."""
    request = json.loads(line)
    op = request["op"]
    arguments = [request[key] for key in ("w", "b", "X", "y", "lam") if key in request]
    weights = {key: request[key] for key in ("sample_weight",) if key in request}
    result = getattr(trainer, op)(*arguments, **weights)
    if op not in ("fit", "gradient"):
        return to_json({"value": result})
    w, b = (result.w, result.b) if op == "fit" else result
    return to_json({"w": w, "b": b})


if __name__ == "__main__":
    while line := sys.stdin.readline():
        sys.stdout.write(answer(line) + "\n")
        sys.stdout.flush()
