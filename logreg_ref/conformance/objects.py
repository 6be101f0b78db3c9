"""A candidate in Python: a module or object with the protocol's functions, or an estimator."""

from __future__ import annotations

import contextlib
import copy
import functools
import json
import math
import sys
import threading
from types import SimpleNamespace
from typing import Any

from .. import api
from ..model import Model
from .cases import OPERATIONS, Fault, Message

ARGUMENTS = ("w", "b", "X", "y", "lam")


def own(backend: str) -> SimpleNamespace:
    """One of this library's backends, as a candidate."""

    def rows(X: Any) -> Any:
        if backend != "numpy":
            return X
        import numpy as np

        return np.array(X)

    return SimpleNamespace(
        probability=lambda w, b, X: Model(w, b).probability(rows(X)),
        predict=lambda w, b, X: Model(w, b).predict(rows(X)),
        objective=functools.partial(api.objective, backend=backend),
        gradient=functools.partial(api.gradient, backend=backend),
        fit=functools.partial(api.fit, backend=backend),
    )


class Estimator:
    """The protocol's functions, from a scikit-learn-style estimator or a function of λ to one."""

    def __init__(self, template: Any) -> None:
        self.template = template() if isinstance(template, type) else template

    def fitted(self, X: Any, y: Any, lam: float) -> Any:
        if not hasattr(self.template, "fit"):
            return self.template(lam).fit(X, y)
        estimator = copy.deepcopy(self.template)
        if hasattr(estimator, "lam"):
            estimator.lam = lam
        elif isinstance(getattr(estimator, "C", None), (int, float)):
            estimator.C = 1 / lam if lam else math.inf
        elif hasattr(estimator, "alpha"):  # scikit-learn's name for λ from version 1.10
            estimator.alpha = lam
        else:
            raise TypeError("it has no lam, C or alpha: pass a function from λ to an estimator")
        estimator.fit(X, y)
        return estimator

    def fit(self, X: Any, y: Any, lam: float) -> tuple[Any, Any]:
        estimator = self.fitted(X, y, lam)
        return numbers(estimator.coef_), numbers(estimator.intercept_)[0]

    def holding(self, w: list[float], b: float) -> Any:
        """An estimator fitted to anything, and then given these coefficients."""
        estimator = self.fitted([[x] * len(w) for x in (0.0, 1.0, 2.0, 3.0)], [0, 1, 0, 1], 1.0)
        estimator.coef_ = shaped(estimator.coef_, w)
        estimator.intercept_ = shaped(estimator.intercept_, [b])
        return estimator

    def probability(self, w: list[float], b: float, X: Any) -> Any:
        estimator = self.holding(w, b)
        if not hasattr(estimator, "predict_proba"):
            raise NotImplementedError
        return [row[1] for row in estimator.predict_proba(X)]

    def predict(self, w: list[float], b: float, X: Any) -> Any:
        return self.holding(w, b).predict(X)


def shaped(like: Any, values: list[float]) -> Any:
    """`values` in the type and shape of `like`."""
    if getattr(like, "shape", ()):
        like = like.copy()
        like.flat = values
        return like
    if not isinstance(like, (list, tuple)):
        return values[0]
    return [values] if isinstance(like[0], (list, tuple)) else values


def numbers(value: Any) -> list[float]:
    """Any nest of sequences and arrays, as a flat list."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, (list, tuple)):
        return [number for item in value for number in numbers(item)]
    return [float(value)]


def adapt(candidate: Any) -> Any:
    is_estimator = hasattr(candidate, "get_params") or hasattr(candidate, "predict_proba")
    if is_estimator or (callable(candidate) and not any(hasattr(candidate, o) for o in OPERATIONS)):
        return Estimator(candidate)
    return candidate() if isinstance(candidate, type) else candidate


def answer(candidate: Any, request: Message) -> Message:
    """The reply that the protocol would carry."""
    op = request.get("op")
    if op not in OPERATIONS or not hasattr(candidate, op):
        return {"unsupported": True}
    try:
        value = getattr(candidate, op)(
            *[copy.deepcopy(request[k]) for k in ARGUMENTS if k in request]
        )
        if op in ("probability", "predict"):
            return {"value": numbers(value)}
        if op == "objective":
            return {"value": float(value)}
        if isinstance(value, dict):
            value = SimpleNamespace(**value)
        w, b = (value.w, value.b) if hasattr(value, "w") else value
        return {"w": numbers(w), "b": numbers(b)[0]}
    except NotImplementedError:
        return {"unsupported": True}
    except Exception as error:
        return {"error": f"{type(error).__name__}: {error}"}


def serve(candidate: Any) -> None:
    """Speak the protocol for `candidate` on standard input and output, until the input ends."""
    candidate, out = adapt(candidate), sys.stdout
    with contextlib.redirect_stdout(sys.stderr):  # the candidate's own prints are not replies
        for line in sys.stdin:
            try:
                reply = answer(candidate, dict(json.loads(line)))
            except (ValueError, TypeError) as error:
                reply = {"error": f"the request is not a JSON object: {error}"}
            print(json.dumps(reply), file=out, flush=True)


class InProcess:
    """The same face as `Process`. Each call gets a thread, so that a hang can be timed out."""

    def __init__(self, candidate: Any) -> None:
        self.candidate = adapt(candidate)

    def ask(self, request: Message, timeout: float) -> Any:
        replies: list[Message] = []

        def call() -> None:
            with contextlib.suppress(SystemExit):
                replies.append(answer(self.candidate, request))

        thread = threading.Thread(target=call, daemon=True)
        thread.start()
        thread.join(timeout)
        if thread.is_alive():
            import ctypes

            if hasattr(ctypes, "pythonapi") and thread.ident:  # ends it once it runs Python code
                ident, error = ctypes.c_ulong(thread.ident), ctypes.py_object(SystemExit)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, error)
            raise Fault("timeout", f"no reply within {timeout:g} s")
        if not replies:
            raise Fault("crash", "it tried to exit the interpreter")
        return replies[0]

    def close(self, patience: float = 0.0) -> None:
        """There is no process to end."""
