"""Generated tables of numbers, codes, bools, text and gaps."""

import csv
import io
from typing import NamedTuple

from hypothesis import strategies as st

CELLS = {
    "number": st.integers(-4000, 4000).map(lambda k: k / 100),
    "count": st.integers(0, 9),
    "code": st.sampled_from([5, 10, 100]),
    "bool": st.booleans(),
    "text": st.sampled_from(["red", "Red", "RED", "sea green", 'a "b", c', "it's", "ünï", "X"]),
}
LABELS = [(0, 1), (-1, 1), ("no", "yes")]


class Generated(NamedTuple):
    kinds: list[str]
    rows: list[list]
    y: list

    @property
    def names(self):
        return [f"{kind} {j}" for j, kind in enumerate(self.kinds)]

    @property
    def codes(self):
        """The positions of the columns that have to be declared categorical."""
        return [j for j, kind in enumerate(self.kinds) if kind == "code"]

    def columns(self):
        return dict(zip(self.names, map(list, zip(*self.rows))))

    def csv(self, separator=",", **more):
        """With the target as `y`, and any `more` columns."""
        out = io.StringIO()
        writer = csv.writer(out, delimiter=separator)
        writer.writerow([*self.names, "y", *more])
        writer.writerows([*row, *rest] for row, *rest in zip(self.rows, self.y, *more.values()))
        return out.getvalue()

    def options(self):
        """Those that a fit of its file needs."""
        codes = [f"--categorical={self.names[j]}" for j in self.codes]
        return ["--target", "y", *codes]

    def complete(self):
        kept = [i for i, row in enumerate(self.rows) if None not in row]
        return self._replace(rows=[self.rows[i] for i in kept], y=[self.y[i] for i in kept])


@st.composite
def tables(draw, gaps=False):
    """The first eight rows are complete and have both labels, so that there is a fit."""
    kinds = draw(st.lists(st.sampled_from(list(CELLS)), min_size=1, max_size=5))
    whole = st.tuples(*(CELLS[kind] for kind in kinds)).map(list)
    broken = st.tuples(*(CELLS[kind] | st.none() for kind in kinds)).map(list)
    rows = draw(st.lists(whole, min_size=8, max_size=8))
    rows += draw(st.lists(broken if gaps else whole, max_size=8))
    labels = draw(st.sampled_from(LABELS))
    y = [*labels, *(draw(st.sampled_from(labels)) for _ in rows[2:])]
    return Generated(kinds, rows, y)
