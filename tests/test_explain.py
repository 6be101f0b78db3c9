import html
import re

import pytest
from helpers import IRIS, X6, Y6, example, noisy

from logreg_ref import reference
from logreg_ref.data.memory import Labelled, learn_dataset
from logreg_ref.explain import explain
from logreg_ref.explain.lesson import make_lesson
from logreg_ref.explain.paths import LEVELS, directions, rings


def test_the_page_stands_alone_and_shows_the_real_fit(cli, tmp_path):
    assert cli("explain", IRIS, "--target", "species", "-o", "p.html").returncode == 0
    page = (tmp_path / "p.html").read_text(encoding="utf-8")
    assert (page.count("<section>"), page.count("<figure>")) == (6, 10)
    assert not re.search(r"https?:|src=|\bnan\b|\binf\b", page)
    assert "31.685406" in page
    assert "out of budget" in page
    X, y = example("iris")
    first = list(reference.steps(X, [v == "virginica" for v in y], solver="lbfgs"))[1]
    assert f'"{first.objective:.6f}"' in page


def test_contours_lie_at_their_levels_and_the_condition_number_is_right():
    setting = make_lesson(learn_dataset(Labelled([x[:1] for x in X6], Y6)), 1.0, None, True).raw
    (w, b), least = setting.optimum.theta, setting.optimum.objective
    for level, ring in zip(LEVELS, rings(setting, *directions(setting))):
        heights = [setting.value([w + x, b + y]) - least for x, y in ring]
        assert heights == pytest.approx([level * (setting.value([0, 0]) - least)] * 72, rel=0.03)
    (p, q), (_, r) = setting.problem.hessian(setting.optimum.theta)
    gap = ((p - r) ** 2 + 4 * q * q) ** 0.5
    assert setting.condition() == pytest.approx((p + r + gap) / (p + r - gap))


def test_users_text_stays_text():
    nasty = "</script><img src=x onerror=alert(1)>\"'$title"
    page = explain(X6, [nasty + str(v) for v in Y6], names=[nasty, "<img b"], title=nasty)
    assert "<img" not in page.html
    assert page.html.count("</script>") == 1
    assert html.escape(page.html) in page._repr_html_()


def test_large_data_is_sampled_and_says_so():
    X, y = noisy(700, 1)
    assert "a sample of 600 of the 700 rows" in explain(X, y).html
    assert "the 30 strongest of the 33 columns" in explain(*noisy(20, 33)).html


@pytest.mark.parametrize(
    ("X", "y", "lam"),
    [
        ([[1.0], [1.0], [-1.0], [-1.0]], [0, 1, 0, 1], 1),
        ([[0.0, 0.0], [0.0, 0.0]], [0, 1], 1),
        ([[2.0, -1.0]], [0], 1),
        ([[2020.0 + a] for a, _ in X6], Y6, 1),
        ([[1e15 * a, 1.7e9 + b, 7.0] for a, b in X6], Y6, 1),
        ([[a, a] for a, _ in X6], Y6, 1e12),
        ([[a] for a, _ in X6], Y6, 0),
        ([[-1.0], [1.0]], [0, 1], 1e-8),
    ],
)
def test_degenerate_data_still_gives_a_page(X, y, lam):
    page = explain(X, y, lam).html
    assert page.count("<figure>") >= 9
    assert not re.search(r"\bnan\b|\binf\b", page)
