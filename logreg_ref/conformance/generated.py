"""Cases made from a seed. They find what short, fixed vectors cannot: faults of size and of state.

An id names a case's shape and not its numbers, so it is the same for every seed. All inputs are
multiples of a power of two. Every logit is then exact in any order of addition, even in float32,
and an honest implementation has no rounding to be blamed for there.
"""

from __future__ import annotations

import random
from collections.abc import Iterator
from typing import NamedTuple

from ..reference import sigmoid
from ..reference.linalg import dot
from .cases import OPERATIONS, Case, Request, Tolerance

STEP = 1 / 32
# Loops are unrolled, and rows are taken in blocks, by powers of two. So sizes lie on both sides of
# each, and the most rows go with the fewest columns to keep every case small.
SHAPES = [(2051, 2), (1025, 3), (1024, 2), (1023, 2), (513, 4), (257, 5), (256, 7), (255, 8)]
SHAPES += [(129, 9), (128, 15), (127, 16), (65, 17), (64, 31), (63, 32), (33, 33), (32, 63)]
SHAPES += [(31, 64), (17, 65), (16, 127), (15, 128), (13, 129), (9, 255), (8, 256), (12, 257)]
SHAPES += [(7, 515), (4, 1031)]
# A plain Newton's method takes N K² + K³ for each step, so fits have fewer and leaner shapes.
FIT_SHAPES = [(2051, 2), (1025, 2), (257, 4), (256, 7), (129, 8), (64, 9), (63, 16), (65, 17)]
FIT_SHAPES += [(61, 33), (70, 65), (31, 64), (16, 129), (7, 259)]
# For boards, and since a long sum in float32 may lose more than its tolerance.
SMALL_SHAPES = [(129, 3), (64, 4), (33, 7), (17, 8), (16, 9), (7, 17), (3, 33)]
# With few rows for each column and a weak penalty, logits are large and the Hessian keeps changing.
DEMANDING_SHAPES = [(N, K) for N in (3, 6, 12, 24, 48) for K in (1, 2, 5, 11)] + [(45, 30)]
PLAIN_SHAPE = (40, 5)
WEIGHTS = (0.0, 0.25, 0.75, 1.0, 2.0, 3.5)

TOLERANCES = {"predict": Tolerance(0, 0), "fit": Tolerance(1e-6, 1e-15)}
VALUE_TOLERANCE = Tolerance(1e-11, 1e-300)
SINGLE_TOLERANCES = {"predict": Tolerance(0, 0), "fit": Tolerance(2e-3, 1e-15)}
SINGLE_VALUE_TOLERANCE = Tolerance(2e-5, 1e-37)


class Draft(NamedTuple):
    name: str
    catches: str
    request: Request
    ordinary: bool = False


def generated_cases(profile: str, seed: int, weights: bool) -> list[Case]:
    """With nothing expected of them yet."""
    is_single = profile == "float32"
    cases = []
    for op in OPERATIONS:
        if is_single:
            prefix, tolerance = "float32/", SINGLE_TOLERANCES.get(op, SINGLE_VALUE_TOLERANCE)
        else:
            prefix, tolerance = "", TOLERANCES.get(op, VALUE_TOLERANCE)
        shapes = FIT_SHAPES if op == "fit" else SHAPES
        for draft in drafts(op, SMALL_SHAPES if is_single else shapes, seed, weights):
            name = f"{prefix}{op}/generated-{draft.name}"
            cases.append(Case(name, draft.catches, draft.request, (), tolerance, draft.ordinary))
    if profile == "hard":
        tolerance = TOLERANCES["fit"]._replace(logit=1e-6)
        for N, K in DEMANDING_SHAPES:
            request = demanding_fit(N, K, random.Random(f"{seed}/demanding/{N}x{K}"))
            catches = "a solver that is sound only near its start"
            name = f"fit/generated-demanding-{N}x{K}"
            cases.append(Case(name, catches, request, (), tolerance, ordinary=False))
    return cases


def generated_ids(profile: str) -> set[str]:
    return {case.id for case in generated_cases(profile, 0, weights=True)}


def drafts(op: str, shapes: list[tuple[int, int]], seed: int, weights: bool) -> Iterator[Draft]:
    def make(N: int, K: int, name: str = "") -> Request:
        return make_request(op, N, K, random.Random(f"{seed}/{op}/{N}x{K}/{name}"))

    first, other = make(*PLAIN_SHAPE), make(*PLAIN_SHAPE, "other")
    yield Draft("first", "answers that were learnt by heart", first)
    if op != "fit":
        yield Draft("same-rows", "a cache that ignores w", first._replace(w=other.w))
        yield Draft("same-weights", "a cache that ignores b", first._replace(b=first.b + 1))
    yield Draft("same-shape", "a cache that ignores X", first._replace(X=other.X))
    if first.y:
        yield Draft("other-labels", "a cache that ignores y", first._replace(y=other.y))
        for name, factor in (("weaker", 0.25), ("stronger", 8)):
            changed = first._replace(lam=factor * first.lam)
            yield Draft(name, "a cache that ignores λ, or a λ that sticks", changed)
    rows = [i % 7 if i % 3 else i for i in range(len(first.X))]
    repeated = first._replace(
        X=[first.X[i] for i in rows], y=first.y and [first.y[i] for i in rows]
    )
    yield Draft("duplicate-rows", "equal rows taken for one", repeated)
    for N, K in shapes:
        yield Draft(f"{N}x{K}", "rows or columns lost at the edge of a block", make(N, K))
    if weights and first.y:
        for N, K in [(24, 2), PLAIN_SHAPE, shapes[1], shapes[-1]]:
            request = with_weights(make(N, K), random.Random(f"{seed}/{N}x{K}"))
            is_small = (N, K) in [(24, 2), PLAIN_SHAPE]
            yield Draft(f"weighted-{N}x{K}", "weights misapplied or normalised", request, is_small)
    yield Draft("again", "state left over from earlier requests", first)


def make_request(op: str, N: int, K: int, rng: random.Random) -> Request:
    """Only `rng.random` is used, which gives the same numbers in every version of Python."""

    def multiple(most: int) -> float:
        """Of `STEP`, and never zero, so that every cell matters."""
        return (1 + int(most * rng.random())) * (STEP if rng.random() < 0.5 else -STEP)

    X = [[multiple(48) for _ in range(K)] for _ in range(N)]
    w = [multiple(max(round(48 / K**0.5), 2)) for _ in range(K)]  # so that logits are about 1
    b = multiple(24)
    if op == "probability":
        return Request(op, X, w, b)
    if op == "predict":
        w[0] = 0.5
        for x in X:  # move each row so near the boundary that any lost term may change its class
            near = STEP * multiple(1) / 2
            x[0] += (near - dot(w, x) - b) / w[0]
        return Request(op, X, w, b)
    y = [int(rng.random() < sigmoid(dot(w, x) + b)) for x in X]
    y[0], y[-1] = 0, 1
    lam = 2 + abs(multiple(64))
    return Request(op, X, y=y, lam=lam + K // 4) if op == "fit" else Request(op, X, w, b, y, lam)


def demanding_fit(N: int, K: int, rng: random.Random) -> Request:
    request = make_request("fit", N, K, rng)
    X = [[4 * x + 1 for x in row] for row in request.X]
    return request._replace(X=X, lam=request.lam / 32)


def with_weights(request: Request, rng: random.Random) -> Request:
    c = [WEIGHTS[int(len(WEIGHTS) * rng.random())] for _ in request.X]
    c[0], c[1], c[-1] = 0.25, 0.0, 3.5  # a fraction, a zero, and some weight in each class
    return request._replace(sample_weight=c)
