"""`certify` on coefficients as people have them."""

import json

import pytest
from helpers import IRIS, example, write

import logreg_ref as lr

NAMES = ["sepal_length", "sepal_width", "petal_length", "petal_width"]
FREE = lr.fit(*example("iris"), 2, penalize_intercept=False)
ROWS = [*zip(NAMES, FREE.w)][::-1]
DATA = IRIS, "--target", "species", "--lam", 2


def table(header, line, intercept):
    rows = [(intercept, FREE.b), *ROWS]
    return header + "".join(line.format(name, value) + "\n" for name, value in rows)


FILES = {
    "R": table('"","x"\n', '"{}",{!r}', "(Intercept)"),
    "R's write.table": table('"x"\n', '"{}" {!r}', "(Intercept)"),
    "R's write.csv2": table('"";"x"\n', '"{}";{!r}', "(Intercept)").replace(".", ","),
    "R's altered names": table("", "{},{!r}", "(Intercept)").replace("_", "."),
    "broom": table('"","term","estimate","std.error"\n', '"1","{}",{!r},0.1', "(Intercept)"),
    "pandas": table(",0\n", "{},{!r}", "const"),
    "a spreadsheet": "\ufeff" + table("name\tvalue\r\n", "{}\t{!r}\r", "Intercept"),
    "scikit-learn": json.dumps({"coef_": [FREE.w], "intercept_": [FREE.b]}),
    "with names and classes": json.dumps(
        {
            "coef_": [[-wj for wj in FREE.w[::-1]]],
            "intercept_": [-FREE.b],
            "feature_names_in_": NAMES[::-1],
            "classes_": ["virginica", "versicolor"],
        }
    ),
    "LIBLINEAR": "solver_type L2R_LR\nnr_class 2\nlabel 0 1\nnr_feature 4\nbias 2\nw\n"
    + "".join(f"{-value!r} \n" for value in [*FREE.w, FREE.b / 2]),
}


@pytest.fixture
def report(cli):
    def certify(content, *options):
        result = cli("certify", write(content, "theirs"), *options, "--json")
        assert result.returncode < 2, result.stderr
        return json.loads(result.stdout)

    return certify


@pytest.mark.parametrize("kind", FILES)
def test_each_form_is_read(report, kind):
    assert report(FILES[kind], *DATA)["diagnoses"] == ["intercept-unpenalized"]
    assert report(FILES[kind], *DATA, "--declare", "intercept-unpenalized")["certified"]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (FILES["R"].replace("sepal_width", "sepal_wdth"), "Did you mean 'sepal_width'"),
        (FILES["R"].replace(repr(FREE.w[0]), "NA"), "the value of 'sepal_length' is 'NA'"),
        (FILES["R"] + "petal_width,1\n", "names 'petal_width' twice"),
        ("petal_width,1\n", "no row named (Intercept)"),
        ("name,a,b\nconst,1,2\n", "none is headed"),
        ('{"coef_": [[1], [2], [3]], "intercept_": [1, 2, 3]}', "3 intercepts"),
        (FILES["LIBLINEAR"].replace("L2R_LR", "MCSVM_CS"), "not a logistic regression"),
        (FILES["LIBLINEAR"].replace("nr_feature 4", "nr_feature 5"), "nr_feature"),
        ("", "it is empty"),
    ],
)
def test_a_bad_file_says_why(refused, content, words):
    assert words in refused("certify", write(content, "theirs"), *DATA)


LEVELS = "id,colour,zone,flag,y\n" + "".join(
    f"{i},{['red', 'blue', 'sea green'][i % 3]},{5 + i % 2},{i % 5 == 0},{int(i * i % 7 > 1)}\n"
    for i in range(60)
)


@pytest.mark.parametrize(
    "terms",
    [
        ["colourblue", "coloursea green", "factor(zone)6", "flagTRUE"],
        ["colour[T.blue]", "colour[T.sea green]", "C(zone)[T.6]", "flag[T.True]"],
        ["colour_blue", "colour_sea green", "zone_6", "flag"],
    ],
    ids=["R", "patsy", "get_dummies"],
)
def test_levels_match_by_name_and_one_with_no_term_is_the_baseline(report, refused, terms):
    rows = [line.split(",") for line in LEVELS.splitlines()[1:]]
    X = [[c == "blue", c == "sea green", z == "6", f == "True"] for _, c, z, f, _ in rows]
    model = lr.fit(X, [row[-1] for row in rows])
    lines = [f"{name},{value!r}\n" for name, value in zip([*terms, "const"], [*model.w, model.b])]
    found = report("".join(lines), write(LEVELS), "--target", "y")
    assert (found["certified"], found["unused_columns"]) == (True, ["id"])
    message = refused("certify", write("".join(lines[1:]), "theirs"), "data.csv", "--target", "y")
    assert "only one level of 'colour' can be the baseline" in message


def test_rows_that_change_class_are_counted_where_a_tiny_weight_is_zeroed(cli):
    X = [[1e6 * (i % 7 - 3) + 5e5, 1e-3 * (i % 3 - 1)] for i in range(84)]
    y = [int(a / 1e6 + 1e3 * b + i % 4 > 2) for i, (a, b) in enumerate(X)]
    best = lr.fit(X, y, 1e-9)
    zeroed = lr.Model([0.0, best.w[1]], best.b, lam=1e-9)
    zeroed.save("m.json")
    write("a,b,y\n" + "".join(f"{a},{b},{label}\n" for (a, b), label in zip(X, y)))
    changed = sum(p != q for p, q in zip(best.predict(X), zeroed.predict(X)))
    assert changed > 10
    assert (
        f"{changed} of the 84 rows would change class"
        in cli("certify", "m.json", "data.csv", "--target", "y").stdout
    )


@pytest.mark.parametrize(
    ("declared", "lam", "options"),
    [
        ("mean-loss,standardized", 200, {"standardize": True}),
        ("c-for-lambda,labels-swapped", 0.5, {"positive": "versicolor"}),
        ("lambda-ignored=3", 3, {}),
        ("no-penalty", 0, {}),
    ],
)
def test_it_takes_the_checkers_declarations(report, backend, declared, lam, options):
    theirs = lr.fit(*example("iris"), lam, **options)
    content = json.dumps({"coef_": [theirs.w], "intercept_": [theirs.b]})
    assert not report(content, *DATA)["certified"]
    assert report(content, *DATA, "--declare", declared, "--backend", backend)["certified"]


def test_a_penalty_that_it_cannot_prove_is_refused(refused):
    path = write(FILES["R"], "theirs")
    assert "smooth penalty" in refused("certify", path, *DATA, "--declare", "l1-penalty")
