"""Name the mistake behind coefficients that someone fitted to their own data."""

from __future__ import annotations

import math
from typing import Any

from . import mistakes


def name_mistakes(
    theta: list[float], exact: list[float], X: Any, y: Any, lam: float, c: Any
) -> list[str]:
    """The mistakes whose fit to a user's own data is θ, where the specification's is `exact`."""
    off = math.dist(theta, exact)
    near: list[tuple[float, tuple[str, ...]]] = []
    for variant in filter(is_usual, mistakes.variants("fit")):
        if mistakes.is_l1_optimum(variant, theta, X, y, lam, c):
            return list(variant.names)
        if not variant.l1 and (aim := mistakes.optimum(variant, X, y, lam, c)):
            distance, size = math.dist(theta, aim), math.hypot(*aim)
            if distance <= min(off / 10, size / 100):
                near.append((max(distance, 1e-8 * size), variant.names))
    # Among those that match about as well as any, one must be part of all the others.
    rivals = [names for distance, names in near if distance <= 3 * min(near)[0]]
    simplest = min(rivals, key=len, default=())
    return list(simplest) if all(set(simplest) <= set(names) for names in rivals) else []


def is_usual(variant: mistakes.Variant) -> bool:
    """On one data set, a long search would find a match by chance. Keep to what libraries do."""
    names = set(variant.names)
    plain = variant.scaling in (None, mistakes.SCALINGS[0]) and variant.swap in ("", "always")
    others = names - {"intercept-unpenalized"}
    return bool(names) and plain and (len(others) <= 1 or others == {"mean-loss", "standardized"})
