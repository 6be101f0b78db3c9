"""Models that fill gaps, and scoring that keeps every row."""

import math

import pytest
from generated import tables
from helpers import distance, noisy, probabilities, write
from hypothesis import given

import logreg_ref as lr
from logreg_ref.folds import deal

ROWS = [[1, "a", 2], [None, "b", 3], [3, None, 1], [8, "a", 5], [math.nan, "b", 4], [2, "b", 6]]
Y = [0, 1, 0, 1, 1, 0]
FILE = "x,c,z,sold\n1,a,2,0\n,b,3,1\n3,NA,1,0\n8,a,5,1\nNA,b,4,1\n2,b,6,0\n"


def test_a_gap_takes_the_mean_and_an_indicator_or_is_a_level(backend):
    model = lr.fit(ROWS, Y, missing="fill", sample_weight=[3, 1, 1, 1, 1, 1], backend=backend)
    assert model.names == ["x0", "x0 (missing)", "x1=a", "x1=b", "x1 (missing)", "x2"]
    assert model.features([[None, None, None], [7, "new", 1]]) == [
        pytest.approx([16 / 6, 1, 0, 0, 1, 25 / 8]),
        [7, 0, 0, 0, 0, 1],
    ]
    assert max(model.certify(ROWS, Y, [3, 1, 1, 1, 1, 1]).w_error) < 1e-7


def test_the_default_stays_an_error_that_names_the_way():
    with pytest.raises(lr.InputError, match="missing='fill'"):
        lr.fit(ROWS, Y)
    with pytest.raises(lr.InputError, match="missing is 'drop'"):
        lr.fit(ROWS, Y, missing="drop")


@given(tables(gaps=True))
def test_a_file_and_rows_give_the_same_model_and_every_row_is_scored(fitted, scored, table):
    from_file = fitted(table.csv(), *table.options(), "--fill-missing", target=None)
    from_rows = lr.fit(table.rows, table.y, categorical=table.codes, missing="fill")
    assert distance(from_file, from_rows) < 1e-8
    assert probabilities(scored(table.csv())) == pytest.approx(from_rows.probability(table.rows))


def test_new_levels_are_counted_and_without_a_penalty_refused(fitted, cli, refused):
    model = fitted(FILE, "--fill-missing")
    result = cli("predict", "model.json", write("x,c,z\n1,new,2\n,,\n1,newer,NA\n"), "--keep", "c")
    assert "2 rows have a level not seen" in result.stderr
    kept, found, _ = zip(*(line.split(",") for line in result.stdout.splitlines()[1:]))
    rows = [[1, "new", 2], [None] * 3, [1, "new", None]]
    assert (kept, list(map(float, found))) == (
        ("new", "", "newer"),
        pytest.approx(model.probability(rows)),
    )

    unpenalised = fitted(
        "c,sold\n" + "a,0\na,1\nb,0\nb,1\nb,1\n,0\n,0\n,1\n", "--fill-missing", "--lam", 0
    )
    assert unpenalised.probability([["a"], ["b"], [None]]) == pytest.approx([1 / 2, 2 / 3, 1 / 3])
    assert "is not a level" in refused("predict", "model.json", write("c\nnew\n"))


def test_a_missing_label_is_never_filled(refused, fitted):
    content = FILE + "5,a,1,\n"
    assert "column 'sold'" in refused("fit", write(content), "--target", "sold", "--fill-missing")
    both = fitted(content, "--fill-missing", "--drop-missing")
    assert distance(both, lr.fit(ROWS, Y, missing="fill")) < 1e-9


def test_cross_validation_learns_the_fills_inside_each_fold(backend):
    X, y = noisy(30, 2)
    X = [[None if i % 4 == 0 else 50 + 10 * a, b] for i, (a, b) in enumerate(X)]
    total = 0
    for hand in deal(y, [1.0] * 30, 3, 0).hands:
        train = [i for i in range(30) if i not in hand]
        model = lr.fit([X[i] for i in train], [y[i] for i in train], missing="fill")
        total += len(hand) * model.evaluate([X[i] for i in hand], [y[i] for i in hand]).log_loss
    found = lr.cross_validate(X, y, [1], folds=3, missing="fill", backend=backend)
    assert found.losses == pytest.approx([total / 30], rel=1e-9)


def test_blank_keeps_a_row_for_each_row(fitted, scored, cli):
    model = fitted(FILE, "--drop-missing", "--lam", 1e-3)
    lines = ["1,a,2", "NA,a,2", "1,new,2", ",,", "1,a", "oops,a,2", "1.7e308,a,-1.7e308", "8,b,5"]
    rows = scored("x,c,z\n" + "\n".join(lines), "--blank", "--keep", "c")
    assert [row["c"] for row in rows] == ["a", "a", "new", "", "a", "a", "a", "b"]
    assert {row["probability"] + row["prediction"] for row in rows[1:-1]} == {""}
    assert probabilities([rows[0], rows[-1]]) == model.probability([[1, "a", 2], [8, "b", 5]])
    assert "left 6 of the rows blank" in cli("predict", "model.json", "new.csv", "--blank").stderr

    fitted("1 1:1\n0 2:1\n", target=None)
    rows = scored("1 1:1\n1 9:1\n0 2:x\n", "--blank")
    assert [bool(row["probability"]) for row in rows] == [True, False, False]
