"""What holds for any table. tests/arrays/test_sources.py adds frames, and runtimes/ the exports."""

import csv
import io
import re

import pytest
from generated import tables
from helpers import distance, probabilities, write
from hypothesis import given
from hypothesis import strategies as st

import logreg_ref as lr


@given(tables(gaps=True), st.sampled_from(",\t|"))
def test_a_file_and_its_complete_rows_give_the_same_model(fitted, scored, table, separator):
    from_file = fitted(table.csv(separator), *table.options(), "--drop-missing", target=None)
    rows, y = table.complete()[1:]
    from_rows = lr.fit(rows, y, categorical=table.codes)
    assert (from_file.labels, len(from_file.w)) == (from_rows.labels, len(from_rows.w))
    assert distance(from_file, from_rows) < 1e-8
    assert from_file.probability(rows) == pytest.approx(from_rows.probability(rows))

    from_rows.save("model.json")
    found = scored(table.csv(separator), "--drop", "y", "--drop-missing")
    assert probabilities(found) == pytest.approx(from_rows.probability(rows))


DAMAGE = st.sampled_from(["", "NA", "oops", '"', '"open', 'shut"', "1,2", "-", "1e999"])


@given(tables(gaps=True), st.data(), st.booleans())
def test_every_row_is_scored_or_counted_or_named(fitted, cli, table, data, drop_missing):
    fitted(table.complete().csv(), *table.options(), target=None)
    N = len(table.rows)
    header, *lines = table.csv(row=range(N)).splitlines()
    damaged = data.draw(st.sets(st.integers(0, N - 1), max_size=3))
    for i in damaged:
        damage = data.draw(DAMAGE)
        lines[i] = damage + lines[i][lines[i].index(",") :]
    options = ["--keep", "row", *["--drop-missing"] * drop_missing]
    result = cli("predict", "model.json", write("\n".join([header, *lines])), *options)

    suspect = damaged | {i for i, row in enumerate(table.rows) if None in row}
    if result.returncode:
        assert int(re.search(r"line (\d+)", result.stderr)[1]) - 2 in suspect
    else:
        kept = [int(row["row"]) for row in csv.DictReader(io.StringIO(result.stdout))]
        dropped = sum(map(int, re.findall(r"dropped (\d+)", result.stderr)))
        assert len(kept) + dropped == N
        assert set(kept) >= set(range(N)) - suspect


@given(tables(), st.data(), st.booleans())
def test_whole_weights_act_as_repeated_rows(fitted, table, data, standardize):
    counts = [data.draw(st.integers(1, 4)) for _ in table.rows]
    options = [*table.options(), *["--standardize"] * standardize]
    weighted = fitted(table.csv(n=counts), "--weight", "n", *options, target=None)
    copies = [i for i, count in enumerate(counts) for _ in range(count)]
    longer = table._replace(rows=[table.rows[i] for i in copies], y=[table.y[i] for i in copies])
    repeated = fitted(longer.csv(), *options, target=None)
    assert weighted.columns == repeated.columns
    assert distance(weighted, repeated) < 1e-7
    objective = weighted.objective(table.rows, table.y, counts)
    assert objective == pytest.approx(repeated.report.objective)
