"""LIBSVM's sparse format: a label, then index:value for each cell that is not zero."""

from __future__ import annotations

import itertools
import math
import re
from array import array
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..reference import InputError
from .text import Lines

MAX_WIDTH = 50_000_000
LOOKS = r"\s*([^\s:,;]+\s+)?(qid:\d+\s+)?\d+:[-+.\deE]+(\s+\d+:\S+)*\s*(#.*)?\s*"


class Row(NamedTuple):
    line: int
    label: str
    indices: list[int]
    values: list[float]


def is_libsvm(lines: Lines, if_only_labels: bool = False) -> bool:
    if lines.reading.format:
        return lines.reading.format == "libsvm"
    content = (line for line in lines.head if line.strip() and not line.lstrip().startswith("#"))
    # A row of zeros is a label alone, so the first row may show nothing.
    for line in itertools.islice(content, 100):
        if not re.fullmatch(r"\s*[-+.\d]+\s*", line):
            return bool(
                re.fullmatch(LOOKS, line[:2000].rpartition(" ")[0] if line[2000:] else line)
            )
    return if_only_labels


def rows(lines: Lines, base: int, width: int) -> Iterator[Row]:
    """Each row, with its indices as written, which must lie in the `width` from `base` on."""
    for number, line in enumerate(itertools.chain.from_iterable(lines.chunks()), 1):
        words = line.partition("#")[0].split()
        if not words:
            continue
        label = "" if ":" in words[0] else words.pop(0)
        place = f"{lines.name}, line {number}"
        indices, values = [], []
        for word in words[bool(words) and words[0].startswith("qid:") :]:
            index, _, value = word.partition(":")
            try:
                indices.append(int(index))
                values.append(float(value))
            except ValueError:
                values.append(math.nan)
            if not math.isfinite(values[-1]) or "_" in word:
                raise InputError(f"{place}: {word!r:.60} is not index:value with a finite value")
        if len(set(indices)) < len(indices):
            raise InputError(f"{place} has the same index twice")
        for extreme in (min(indices, default=base), max(indices, default=base)):
            if not base <= extreme < base + width:
                raise InputError(
                    f"{place}: index {extreme} is outside {base} to {base + width - 1}. "
                    "The options --index-base and --width of `fit` set a model's range"
                )
        if number % 10_000 == 0:
            lines.reading.progress(f"reading line {number:,}")
        yield Row(number, label, indices, values)


class Sparse:
    """Rows gathered in compressed form."""

    def __init__(self) -> None:
        self.values, self.indices, self.starts = array("d"), array("i"), array("q", [0])

    def add(self, row: Row) -> None:
        self.values.extend(row.values)
        self.indices.extend(row.indices)
        self.starts.append(len(self.values))

    def matrix(self, base: int, width: int) -> Any:
        import numpy as np
        from scipy import sparse

        parts = np.asarray(self.values), np.asarray(self.indices) - base, np.asarray(self.starts)
        return sparse.csr_matrix(parts, shape=(len(self.starts) - 1, width))

    def lists(self, base: int, width: int) -> list[list[float]]:
        X = [[0.0] * width for _ in self.starts[1:]]
        for row, start, stop in zip(X, self.starts, self.starts[1:]):
            for j, value in zip(self.indices[start:stop], self.values[start:stop]):
                row[j - base] = value
        return X
