"""The named mistakes, and the answer that an implementation with any mix of them would give."""

from __future__ import annotations

import itertools
import math
import statistics
from collections.abc import Iterator
from typing import Any, NamedTuple

from .. import api
from ..reference import ConvergenceError, logit, sigmoid
from ..reference.formulas import Block
from ..reference.linalg import dot
from .cases import Message

ADVICE = {
    "intercept-unpenalized": "The penalty leaves out b. Add b² to it, or fit a column of ones.",
    "intercept-dropped": "The intercept is ignored or held at 0. The logit is w·x + b.",
    "mean-loss": "The loss is averaged over the rows. Sum it, or pass λ / N as the strength.",
    "c-for-lambda": "λ is used as C, the inverse strength. Pass C = 1 / λ.",
    "lambda-doubled": "The penalty is λ‖θ‖². It should be (λ/2)‖θ‖², with gradient λθ.",
    "lambda-halved": "The penalty is half its size. It should be (λ/2)‖θ‖², with gradient λθ.",
    "standardized": "Columns are standardised before the penalty applies. Use them as given.",
    "labels-swapped": "The classes are the wrong way round. p is the probability of label 1.",
    "l1-penalty": "The penalty sums absolute values. It should sum squares.",
    "stopped-early": "The optimiser stops short. Tighten its tolerance or allow more iterations.",
    "tie-to-zero": "A logit of exactly 0 gives class 0. Test logit >= 0, not > 0.",
    "logit-doubled": "The sigmoid is applied to twice the logit, as in a softmax over (-z, z).",
    "probability-clipped": "Probabilities or logits are clipped. Remove the clip, and compute the "
    "loss as max(u, 0) + log1p(exp(-|u|)), where u is -z for label 1 and z for label 0.",
    "overflow": "Large logits overflow. Take exp of -|z| only, and never the log of a probability.",
    "gradient-missing-penalty": "The gradient lacks the penalty's term. Add λw and λb.",
    "single-precision": "The arithmetic is float32. Use float64, or the float32 profile.",
}


class Variant(NamedTuple):
    """The specification, with whichever fields are not at their defaults gone wrong."""

    names: tuple[str, ...] = ()
    # Or free of the penalty; or unreported; or out of the logit and also out of the penalty
    # (absent), the loss's gradient (detached), both (frozen) or nothing else (ignored).
    intercept: str = "penalised"
    mean: str = ""  # what is divided by N: the loss, or all
    strength: str = ""  # inverse, inverse-scaled, double, half or none
    scaling: tuple[bool, int, bool] | None = None  # centred, ddof, reported in original units
    swap: str = ""  # always, output, or first if the first row's label is taken as class 1
    l1: tuple[float, bool] | None = None  # its factor, and whether b keeps its square
    gain: float = 1.0
    tie: int = 1
    tails: str = ""  # clipped or overflow


VALUES, PENALISED = {"probability", "predict"}, {"objective", "gradient", "fit"}
SCALINGS = [(c, ddof, back) for back in (True, False) for c in (True, False) for ddof in (0, 1)]

# Each name, the operations that can show it, the field that it sets, and the forms that it takes.
FORMS: list[tuple[str, set[str], str, list[Any]]] = [
    ("intercept-unpenalized", PENALISED, "intercept", ["free"]),
    ("intercept-dropped", VALUES | PENALISED, "intercept", ["absent"]),
    (
        "intercept-dropped",
        {"objective", "gradient"},
        "intercept",
        ["ignored", "frozen", "detached"],
    ),
    ("intercept-dropped", {"fit"}, "intercept", ["unreported"]),
    ("mean-loss", PENALISED, "mean", ["loss"]),
    ("mean-loss", {"objective", "gradient"}, "mean", ["all"]),
    ("c-for-lambda", PENALISED, "strength", ["inverse"]),
    ("c-for-lambda", {"objective", "gradient"}, "strength", ["inverse-scaled"]),
    ("lambda-doubled", PENALISED, "strength", ["double"]),
    ("lambda-halved", PENALISED, "strength", ["half"]),
    ("gradient-missing-penalty", {"gradient", "fit"}, "strength", ["none"]),
    ("labels-swapped", VALUES | PENALISED, "swap", ["always"]),
    ("labels-swapped", {"predict"}, "swap", ["output"]),
    ("labels-swapped", PENALISED, "swap", ["first", "second"]),
    ("l1-penalty", PENALISED, "l1", [(1.0, False), (0.5, False), (1.0, True), (0.5, True)]),
    ("standardized", PENALISED, "scaling", SCALINGS),
    ("standardized", VALUES, "scaling", SCALINGS[4:]),
    ("logit-doubled", PENALISED | {"probability"}, "gain", [2.0]),
    ("tie-to-zero", {"predict"}, "tie", [0]),
    ("probability-clipped", {"probability", "objective", "gradient"}, "tails", ["clipped"]),
    ("overflow", VALUES | {"objective", "gradient"}, "tails", ["overflow"]),
]


def variants(op: str, most: int = 3) -> Iterator[Variant]:
    """Every mix of up to `most` mistakes that `op` can show, the simplest first."""
    forms = [(n, field, v) for n, ops, field, values in FORMS if op in ops for v in values]
    for count in range(most + 1):
        for mix in itertools.combinations(forms, count):
            fields = {field: value for _, field, value in mix}
            if len(fields) == count:
                yield Variant(tuple(name for name, _, _ in mix), **fields)


def strength(variant: Variant, lam: float, N: float) -> float:
    """The λ that the variant really applies, beside a summed loss."""
    if variant.strength.startswith("inverse"):
        lam = 1 / lam if lam else 0.0
    lam *= {"double": 2, "half": 0.5, "none": 0}.get(variant.strength, 1)
    return lam * N if variant.mean == "loss" else lam


def is_swapped(variant: Variant, y: Any) -> bool:
    return variant.swap == "always" or variant.swap == ("second" if y[0] else "first")


def scaled(variant: Variant, X: Any) -> tuple[Any, list[float], list[float]]:
    """The columns as the variant sees them, with the centre and spread that it took out."""
    K = len(X[0])
    if variant.scaling is None:
        return X, [0.0] * K, [1.0] * K
    centred, ddof, _ = variant.scaling
    means = [statistics.fmean(column) for column in zip(*X)]
    squares = [sum((x - m) ** 2 for x in column) for column, m in zip(zip(*X), means)]
    s = [math.sqrt(square / max(len(X) - ddof, 1)) or 1.0 for square in squares]
    m = means if centred else [0.0] * K
    return [[(x - mj) / sj for x, mj, sj in zip(row, m, s)] for row in X], m, s


def evaluate(variant: Variant, request: Message, floor: float = 0.0) -> list[float]:
    """The variant's answer to any request but a fit. Probabilities stay `floor` from 0 and 1."""
    op, w, b = request["op"], request["w"], request["b"]
    X, m, s = scaled(variant, request["X"])
    back = variant.scaling is not None and variant.scaling[2]
    if back:
        w, b = [wj * sj for wj, sj in zip(w, s)], b + dot(w, m)
    used = variant.intercept in ("penalised", "free")
    sign = -1 if is_swapped(variant, request.get("y", [0])) else 1
    z = [sign * variant.gain * zi for zi in logit(w, b * used, X)]
    if floor:
        limit = math.log(1 - floor) - math.log(floor)
        z = [min(max(zi, -limit), limit) for zi in z]
    if op == "probability":
        return [sigmoid(zi) for zi in z]
    if op == "predict":
        return [int(zi > 0 if zi else variant.tie) ^ (variant.swap == "output") for zi in z]

    N, theta = len(X), [*w, b]
    lam = strength(variant, request["lam"], N)
    block = Block(X, request["y"], [1.0] * N)
    value, pull = penalty(variant, theta)
    scale = request["lam"] if variant.strength == "inverse-scaled" else 1.0
    scale /= N if variant.mean else 1
    if op == "objective":
        return [scale * (block.loss(z) + lam * value)]
    g = [sign * gj for gj in block.gradient(z)]
    g[-1] *= variant.intercept not in ("frozen", "detached")
    g = [scale * (gj + lam * pj) for gj, pj in zip(g, pull)]
    if back:
        g = [*(gj * sj + g[-1] * mj for gj, sj, mj in zip(g, s, m)), g[-1]]
    return g


def penalty(variant: Variant, theta: list[float]) -> tuple[float, list[float]]:
    """The penalty and its gradient at λ = 1."""
    terms = [(t * t / 2, t) for t in theta]
    if variant.l1:
        factor, square_b = variant.l1
        absolute = [(factor * abs(t), factor * ((t > 0) - (t < 0))) for t in theta]
        terms = [*absolute[:-1], terms[-1] if square_b else absolute[-1]]
    if variant.intercept in ("free", "absent", "frozen"):
        terms[-1] = (0.0, 0.0)
    return sum(value for value, _ in terms), [slope for _, slope in terms]


def optimum(variant: Variant, X: Any, y: Any, lam: float, c: Any = None) -> list[float] | None:
    """The variant's fit, if it has one. Only plain standardising works on arrays."""
    builtin = variant.scaling == SCALINGS[0] and variant.intercept != "absent"
    rescaled = variant.scaling is not None and not builtin
    if rescaled:
        X, m, s = scaled(variant, X)
    lam = strength(variant, lam, len(y) if c is None else sum(c)) / variant.gain**2
    # Enlarging the columns and λ together leaves only the intercept's penalty larger: b goes to 0.
    k = 2.0**20 if variant.intercept == "absent" else 1.0
    if k != 1:
        X = [[k * x for x in row] for row in X] if isinstance(X, list) else k * X
    try:
        model = api.fit(
            X,
            y,
            lam * k * k,
            sample_weight=c,
            penalize_intercept=variant.intercept != "free",
            standardize=builtin,
        )
    except ConvergenceError:
        return None
    factor = (-1 if is_swapped(variant, y) else 1) / variant.gain
    w, b = [factor * k * wj for wj in model.w], factor * model.b
    if rescaled and variant.scaling and variant.scaling[2]:
        w = [wj / sj for wj, sj in zip(w, s)]
        b -= dot(w, m)
    return [*w, 0.0 if variant.intercept in ("absent", "unreported") else b]


def is_l1_optimum(
    variant: Variant, theta: list[float], X: Any, y: Any, lam: float, c: Any = None
) -> bool:
    """Whether the loss's gradient balances the absolute penalty's, as it must at that optimum."""
    if variant.l1 is None or variant.scaling or variant.swap or variant.gain != 1:
        return False
    lam = strength(variant, lam, len(y) if c is None else sum(c))
    on_w, on_b = api.gradient(theta[:-1], theta[-1], X, y, 0.0, sample_weight=c)
    limit, (_, pulls) = lam * variant.l1[0], penalty(variant, theta)
    # At zero the absolute value has a corner, and holds against any slope up to its own.
    corners = [abs(t) < 1e-7 for t in theta]
    corners[-1] &= variant.intercept == "penalised" and not variant.l1[1]
    return lam > 0 and all(
        abs(g) <= 1.01 * limit if corner else abs(g + lam * pull) <= 0.01 * limit
        for g, pull, corner in zip([*on_w, on_b], pulls, corners)
    )
