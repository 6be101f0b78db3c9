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
    best: tuple[float, tuple[str, ...]] = (off / 10, ())
    for variant in mistakes.variants("fit"):
        # On one data set, a long search would find a match by chance. Keep to what libraries do.
        usual = set(variant.names) <= {"intercept-unpenalized", "mean-loss", "standardized"}
        paired = len(variant.names) == 2 and "intercept-unpenalized" in variant.names
        plain = variant.scaling in (None, mistakes.SCALINGS[0]) and variant.swap in ("", "always")
        if not (variant.names and plain and (usual or paired or len(variant.names) == 1)):
            continue
        if mistakes.is_l1_optimum(variant, theta, X, y, lam, c):
            return list(variant.names)
        if not variant.l1 and (aim := mistakes.optimum(variant, X, y, lam, c)):
            distance = math.dist(theta, aim)
            if distance <= 1e-6 * math.hypot(*aim) and distance < off / 10:
                return list(variant.names)
            if distance < best[0] and distance <= 0.01 * math.hypot(*aim):
                best = distance / 3, variant.names
    return list(best[1])
