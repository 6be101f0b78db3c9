"""Each feature's mean. A scorer in single precision subtracts it first, to keep its digits."""

from __future__ import annotations

from .. import backends
from ..reference.linalg import dot
from .dataset import Dataset

MAX_WIDTH = 10_000  # a wider model is for no microcontroller
# Any mean near a column's values will do, so large data gives that of evenly spaced rows.
SAMPLE_CELLS = 1 << 14
FEWEST_ROWS = 32


def centres_of(data: Dataset, K: int) -> list[float] | None:
    """For data of K features that has been fitted, and so is sound. None if too wide, or lazy."""
    if K > MAX_WIDTH or hasattr(data.X, "compute"):
        return None
    step = max(len(data.y) // max(SAMPLE_CELLS // K, FEWEST_ROWS), 1)
    # The sampled rows may be just those that have no weight.
    return sample_means(data, step) or sample_means(data, 1)


def sample_means(data: Dataset, step: int) -> list[float] | None:
    if backends.is_array(data.X) and backends.numpy_installed():
        means: list[float] | None = backends.load_numpy().column_means(data.X, data.weights, step)
        return means
    rows = list(backends.as_lists(data.X))[::step]
    given = [1] * len(rows) if data.weights is None else list(data.weights)[::step]
    c = list(map(float, given))
    total = sum(c)
    if not total:
        return None
    shares = [ci / total for ci in c]
    return [dot(shares, list(map(float, column))) for column in zip(*rows)]
