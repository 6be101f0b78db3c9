import json

import pytest
from helpers import IRIS, distance, example, noisy, write

import logreg_ref as lr
from logreg_ref import folds
from logreg_ref.folds import deal

FIT = "fit", IRIS, "--target", "species"
COUNTS = [("A", 1, 100), ("A", 0, 900), ("B", 1, 500), ("B", 0, 500), ("C", 1, 900), ("C", 0, 100)]
SITES, SOLD, N = (
    [[site] for site, _, _ in COUNTS],
    [y for _, y, _ in COUNTS],
    [n for *_, n in COUNTS],
)


def test_cross_validation_finds_the_least_held_out_loss(backend):
    X, y = noisy(60, 8)
    found = lr.cross_validate(X, y, [1e-3, 3, 1e4], folds=60, backend=backend)
    assert (found.lam, found.model.lam, found.lams) == (3, 3, [1e4, 3, 1e-3])
    models = [lr.fit(X[:i] + X[i + 1 :], y[:i] + y[i + 1 :], 3) for i in range(60)]
    held_out = [lr.objective(m.w, m.b, [x], [v], 0) for m, x, v in zip(models, X, y)]
    assert found.losses[1] == pytest.approx(sum(held_out) / 60)


def test_cross_validation_is_seeded_and_stratified(cli):
    classes = [i < 10 for i in range(100)]
    hands = deal(classes, [1.0] * 100, 5, 0).hands
    assert [sum(row < 10 for row in hand) for hand in hands] == [2] * 5
    assert hands == deal(classes, [1.0] * 100, 5, 0).hands != deal(classes, [1.0] * 100, 5, 1).hands
    summary = json.loads(cli(*FIT, "--lam", "cv", "--json").stdout)
    assert summary["lam"] == lr.cross_validate(*example("iris")).lam
    with pytest.raises(lr.InputError, match="two rows of each class"):
        lr.cross_validate([[1.0]] * 6, [0] * 5 + [1])


def test_counts_are_dealt_out_as_the_rows_that_they_stand_for(backend):
    found = lr.cross_validate(SITES, SOLD, [100, 1], sample_weight=N, backend=backend)
    rows = [(site, y) for site, y, n in zip(SITES, SOLD, N) for _ in range(n)]
    repeated = lr.cross_validate(*zip(*rows), [100, 1], backend=backend)
    assert (found.dealt, repeated.dealt) == ("copies", "rows")
    assert found.losses == pytest.approx(repeated.losses, rel=1e-9)


def test_a_table_of_counts_gives_its_shares_and_says_how_it_was_dealt(cli):
    write("site,y,n\n" + "".join(f"{site},{y},{n}\n" for site, y, n in COUNTS))
    out = cli("fit", "data.csv", "--target", "y", "--weight", "n", "--lam", "cv", "-o", "m").stdout
    assert "as copies" in out
    assert lr.load("m").probability([["A"], ["C"]]) == pytest.approx([0.1, 0.9], abs=0.01)


def test_huge_counts_are_dealt_in_packets(monkeypatch):
    monkeypatch.setattr(folds, "MOST_COPIES", 1000)
    counts = [n * 1e12 for n in N]
    dealt = deal(SOLD, counts, 5, 0)
    assert sum(map(len, dealt.hands)) < 1010
    held_out = [dealt.weights(fold)[1] for fold in range(5)]
    assert list(map(sum, zip(*held_out))) == pytest.approx(counts)


@pytest.mark.parametrize("c", [[0.5, 1, 2] * 2, [10, 1] * 3, [2] * 6])
def test_fractions_and_class_weights_stay_whole(c):
    assert lr.cross_validate(SITES, SOLD, [1], folds=2, sample_weight=c).dealt == "whole"
    train, test = deal(SOLD, list(map(float, c)), 2, 0).weights(0)
    assert [sorted(pair) for pair in zip(train, test)] == [[0, weight] for weight in c]


def test_a_loss_does_not_depend_on_the_other_lams(backend):
    X, y = noisy(90, 1)
    rows = [[x, "abc"[i % 3]] for i, (x,) in enumerate(X)]
    both = lr.cross_validate(rows, y, [3, 0], backend=backend)
    alone = [lr.cross_validate(rows, y, [lam], backend=backend).losses[0] for lam in (3, 0)]
    assert both.losses == pytest.approx(alone, rel=1e-9)
    assert distance(both.model, lr.fit(rows, y, both.lam)) < 1e-8


def test_a_start_changes_nothing(backend):
    X, y = noisy(40, 2)
    started = lr.cross_validate(X, y, [1, 9], start=([1, 2], 3), backend=backend)
    assert started.losses == pytest.approx(lr.cross_validate(X, y, [1, 9]).losses)
