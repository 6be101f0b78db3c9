"""What a cell means is decided once and remembered, and no row or cell is misread in silence."""

import json
import random
import shlex

import pytest
from helpers import X6, Y6, distance, probabilities, write

import logreg_ref as lr
from logreg_ref.data import gathering, names, screening, suspects
from logreg_ref.data.files import text

EIGHT = [0, 0, 0, 1, 0, 1, 1, 1]


def lines(*rows):
    return "".join(f"{row}\n" for row in rows)


def column_file(name, cells, labels):
    return lines(f"{name},sold", *(f"{cell},{y}" for cell, y in zip(cells, labels)))


@pytest.mark.parametrize("closing", ['a 15" screen', 'a 15"', '"quoted"', 'x"'])
def test_a_stray_quote_never_takes_in_rows(refused, closing):
    content = lines("a,note,y", "0,ok,0", '1,"big deal,0', "2,ok,1", f"3,{closing},0", "4,ok,1")
    assert "line 3: a quote" in refused("fit", write(content), "--target", "y", "--drop", "note")


@pytest.mark.parametrize(
    "note", ['"one, two\nthree, four"', '"a,b\nc,d,e\nf,g" ', '"5""\n"', '15"']
)
def test_a_real_cell_may_hold_quotes_commas_and_lines(fitted, note):
    content = lines("a,note,sold", *(f"{x},{note},{y}" for x, y in enumerate(Y6)))
    assert distance(fitted(content, "--drop", "note"), lr.fit([x[:1] for x in X6], Y6)) < 1e-9


def test_the_model_remembers_missing_codes(fitted, scored, refused, cli):
    content = lines("x,land,sold", "1,NA,0", "2,?,1", "-999.0,NA,1", "3,-999,1", "4,NA,1")
    model = fitted(content, "--missing=-999", "--drop-missing")
    assert model.names == ["x", "land=?", "land=NA"]
    for command in ("predict", "certify"):
        assert "line 4, column 'x': the value is missing" in refused(
            command, "model.json", "data.csv"
        )
    assert cli("certify", "model.json", "data.csv", "--drop-missing").returncode == 0
    expected = model.probability([[1, "NA"], [2, "?"], [4, "NA"]])
    assert probabilities(scored(content, "--drop-missing")) == pytest.approx(expected)
    assert len(scored("x,land\n-999,NA\n", "--missing", "")) == 1
    with pytest.raises(lr.InputError, match="missing"):
        model.predict([[-999, "NA"]])


def test_the_model_remembers_its_decimal_mark(fitted, scored, refused):
    model = fitted("pay;sold\n1.250;0\n2.500;1\n", "--decimal", ",")
    expected = pytest.approx(model.probability([[1250]]))
    for content in ("pay;x\n1.250;a\n", "pay\n1.250\n", "pay,x\n1250.0,a\n"):
        assert probabilities(scored(content)) == expected
    # A file of another kind may have the other mark.
    assert "two ways" in refused("predict", "model.json", write("pay,x\n1.250,a\n"))


def test_a_model_from_a_file_with_no_header_loses_no_row(fitted, scored, refused):
    model = fitted(lines(*(f"{a},{b},{y}" for (a, b), y in zip(X6, Y6))), "--no-header", target="3")
    rows = [[5, 0], [4, 4], [2, 1], [0, 5], [3, 3]]
    expected = pytest.approx(model.probability(rows))
    content = lines(*(f"{a},{b}" for a, b in rows))
    assert probabilities(scored(content)) == expected
    assert probabilities(scored("a,b\n" + content, "--header")) == expected
    assert "has 4 columns" in refused("predict", "model.json", write("9,5,0,1\n"))


def test_numbers_as_names_never_make_titles_of_the_rows_above(cli, refused):
    columns = [{"name": "1"}, {"name": "2"}]
    write(json.dumps({"format": 1, "w": [1, 2], "b": 0, "columns": columns}), "m.json")
    message = refused("predict", "m.json", write("5,0\n4,4\n2,1\n0,5\n"))
    assert "line 1 looks like data" in message


@pytest.mark.parametrize(
    "first", ["5,NA,7", "5,,7", "5,oops,7", "0,1,2", "NA,NA,NA", "True,True,?"]
)
def test_a_first_row_of_data_is_never_taken_for_names(refused, first):
    lr.Model([1.0, 1.0, 1.0], 0.0).save("m.json")
    assert "--no-header" in refused("predict", "m.json", write(f"{first}\n1,2,5\n"))


@pytest.mark.parametrize("content", ['x\n1\n""\n3\n', "x\n1\n\n3\n", "x,n\n1,a\n,\n3,b\n"])
def test_an_empty_row_is_counted(fitted, cli, content):
    fitted(column_file("x", range(6), Y6))
    result = cli("predict", "model.json", write(content))
    assert (len(result.stdout.split()), "dropped 1 " in result.stderr) == (3, True)


@pytest.mark.parametrize("block", [200, text.BLOCK])
@pytest.mark.parametrize("late", [["12,5", "1.250"], ["1.250", "12,5"]])
def test_a_file_has_one_decimal_mark_however_late_it_shows(cli, monkeypatch, late, block):
    monkeypatch.setattr(text, "BLOCK", block)
    cells = [*range(300), late[0], *range(100), late[1]]
    lr.Model([1e-3], 0.0).save("m.json")
    content = lines("x\tn", *(f"{cell}\ta" for cell in cells))
    result = cli("predict", "m.json", write(content), "--columns", "x")
    if (block, late[0]) == (200, "1.250"):  # that row was scored before the comma was seen
        assert "line 403, column 'x': '12,5' does not fit" in result.stderr
    else:
        found = [float(line.split(",")[0]) for line in result.stdout.split()[1:]]
        values = [[{"12,5": 12.5, "1.250": 1250}.get(cell, cell)] for cell in cells]
        assert found == pytest.approx(lr.load("m.json").probability(values))


@pytest.mark.parametrize("other", [("01.2024", "02.2024"), ("3.10", "3.9")])
def test_points_in_one_column_do_not_settle_another(refused, other):
    content = "y;pay;other\n0;44.362;{}\n1;12.106;{}\n".format(*other)
    message = refused("fit", write(content), "--target", "y")
    assert "'44.362' can be read in two ways, as 44.362 or 44362" in message


def test_the_summary_shows_a_mark_that_was_inferred(cli):
    fit = "fit", write("y;pay\n0;4,5\n1;1.200\n"), "--target", "y"
    assert "Decimal mark    ',', inferred" in cli(*fit).stdout
    assert "Decimal mark" not in cli(*fit, "--decimal", ",").stdout


@pytest.mark.parametrize(
    "name", ["PassengerId", "id", "user_ID", "Customer No.", "userid", "index"]
)
def test_a_numeric_id_is_refused_unless_it_is_named(fitted, refused, name):
    content = column_file(name, range(1, 7), Y6)
    assert "identifier" in refused("fit", write(content), "--target", "sold")
    assert fitted(content, "--columns", name).names == [name]
    assert fitted(column_file(name, [1, 2] * 3, Y6)).names == [name]


@pytest.mark.parametrize("name", ["paid", "x", "atomic number", "price index", "NO", "Humid"])
def test_other_names_are_not_taken_for_ids(name):
    assert not suspects.is_id_name(name)


def test_categorical_keeps_codes_apart_and_sorts_them_as_numbers(fitted, scored, refused):
    codes = ["250"] * 4 + ["250.0"] * 4 + ["250.00", "250.00", "30", "30"]
    model = fitted(
        column_file("icd", codes, [*EIGHT, 0, 1, 0, 1]), "--categorical", "icd", "--lam", 0
    )
    assert model.names == ["icd=250", "icd=250.0", "icd=250.00"]
    assert probabilities(scored("icd\n250\n250.0\n250.00\n")) == pytest.approx([0.25, 0.75, 0.5])
    assert "not a level" in refused("predict", "model.json", write("icd\n30.0\n"))
    assert model.probability([[30.0]]) == pytest.approx([0.5])
    with pytest.raises(lr.InputError, match="not a level"):
        model.predict([[250.0]])


def test_a_kind_is_not_fixed_by_first_rows_that_do_not_show_it(fitted):
    for first, names_ in (("", ["g=maybe"]), ("true", ["g=maybe", "g=true"])):
        content = column_file("g", [first] * 300 + ["maybe"] * 2, [0, 1] * 151)
        assert fitted(content, "--drop-missing").names == names_


def test_truth_values_are_one_number(fitted):
    model = fitted(column_file("flag", ["TRUE", "false", "True", "FALSE", "1", "0"], Y6))
    assert model.names == ["flag"]
    assert distance(model, lr.fit([[True], [False]] * 3, Y6)) < 1e-9


def test_columns_separated_by_spaces_with_no_header(fitted):
    content = lines(*(f"  A1{i % 2}  {x:4} {y + 1} " for i, (x, y) in enumerate(zip(range(6), Y6))))
    assert fitted(content, "--no-header", target="3").names == ["1=A10", "1=A11", "2"]


def test_a_named_separator_with_no_header(fitted):
    content = lines("sep=;", *(f"{x},5;{y}" for x, y in enumerate(Y6)))
    expected = lr.fit([[x + 0.5] for x in range(6)], Y6)
    assert distance(fitted(content, "--no-header", target="2"), expected) < 1e-9


def passengers():
    """Invented rows with the columns and the faults of the well-known list."""
    rng = random.Random(0)
    yield "PassengerId,Survived,Pclass,Name,Sex,Age,Ticket,Fare,Cabin,Embarked"
    for i in range(1, 301):
        age = rng.randint(1, 80) if i % 5 else ""
        ticket = f"{rng.choice(['', '', 'PC '])}{rng.randint(10000, 10300)}"
        cabin = f"C{rng.randint(1, 99)}" if i % 4 == 0 else ""
        port = rng.choice("SCQ") if i != 62 else ""
        name, sex = f'"Name{i}, Mx. A"', rng.choice(["male", "female"])
        yield f"{i},{rng.randint(0, 1)},{i % 3},{name},{sex},{age},{ticket},7.25,{cabin},{port}"


def test_one_run_names_every_fault_and_the_options_that_get_past_them(cli, refused):
    fit = "fit", write(lines(*passengers())), "--target", "Survived"
    message = refused(*fit)
    for name in ("PassengerId", "Name", "Age", "Ticket", "Cabin", "Embarked"):
        assert f"column '{name}'" in message
    options = shlex.split(message.rpartition("add: ")[2])
    assert options == ["--drop", "PassengerId,Name,Ticket,Cabin", "--drop-missing"]
    assert json.loads(cli(*fit, *options, "--json").stdout)["rows"] == 239


def test_names_that_differ_only_in_case_are_each_folded_a_few_times(monkeypatch):
    calls, folded = [], names.folded
    monkeypatch.setattr(names, "folded", lambda name: calls.append(name) or folded(name))
    index = names.Names([f"COLUMN{j}" for j in range(1000)], "file")
    assert index.find_all([f"column{j}" for j in range(1000)]) == list(range(1000))
    assert len(calls) == 2000


def test_a_very_long_cell_is_not_matched_against_the_slow_patterns(fitted):
    cell = "1" + "." * 3_000_000 + "x1"  # hours, if the time grew as the square of its length
    assert fitted(column_file("g", [cell, "b"] * 3, Y6)).names == [f"g={cell}", "g=b"]


def test_a_vast_index_in_a_small_libsvm_file_is_refused(refused):
    assert "only 2 values" in refused("fit", write("1 50000000:1\n0 1:1\n"))


@pytest.mark.parametrize("first", ["1 qid:1", "1 " + " ".join(f"{j}:0.25" for j in range(1, 400))])
def test_libsvm_is_recognised_by_any_first_row(fitted, first):
    assert fitted(f"{first}\n0 qid:1 2:1\n", target=None).schema.source.index_base == 1


def test_large_whole_labels_keep_their_digits(fitted):
    labels = (2**53, 2**53 + 1)
    assert fitted(column_file("x", range(6), [labels[y] for y in Y6])).labels == labels


def test_rows_with_text_fit_and_match_by_order(scored):
    rows = [["red", 1], ["RED", 1], ["red ", 1], ["red", 1], *[["blue", 1]] * 4]
    model = lr.fit(rows, EIGHT, categorical=[1])
    assert model.names == ["x0=blue", "x0=red", "x1=1"]
    model.save("model.json")
    assert probabilities(scored("colour,n\nRed,1\n")) == pytest.approx(model.probability(rows[:1]))
    with pytest.raises(lr.InputError, match="X has 3 columns, but the model takes 2"):
        model.predict(model.features(rows))
    assert model.predict([]) == []


def test_a_level_with_no_weight_is_no_baseline():
    rows = [["a"]] + [["b"]] * 4 + [["c"]] * 4
    model = lr.fit(rows, [1, *EIGHT], 0, sample_weight=[0] + [1] * 8)
    assert model.probability([["b"], ["c"]]) == pytest.approx([0.25, 0.75])
    assert model.certify(rows, [1, *EIGHT], [0] + [1] * 8).b_error < 1e-7


def test_a_short_y_is_blamed_and_not_the_weights_beside_it():
    rows = [["b"]] * 4 + [["c"]] * 4
    with pytest.raises(lr.InputError, match="X has 8 rows, but y has 7"):
        lr.fit(rows, EIGHT).certify(rows, EIGHT[1:], [1] * 8)
    with pytest.raises(lr.InputError, match="y has 7 rows, but trials has 8"):
        lr.fit(rows, EIGHT[1:], trials=[2] * 8)


def test_a_model_with_no_penalty_on_record_says_so():
    with pytest.raises(lr.InputError, match="lam="):
        lr.Model([1.0, 1.0], 0.0).objective(X6, Y6)
    model = lr.Model([1.0, 1.0], 0.0, lam=2)
    assert model.objective(X6, ["ab"[y] for y in Y6]) == lr.objective([1, 1], 0, X6, Y6, 2)


def test_columns_that_a_fit_reordered_keep_their_numbers(fitted, scored):
    content = lines(*(f"{a},{b},{y}" for (a, b), y in zip(X6, Y6)))
    fitted(content, "--no-header", "--columns", "2,1", target="3")
    expected = lr.fit(X6, Y6).probability([[5, 0]])
    assert probabilities(scored("5,0\n")) == pytest.approx(expected)


def test_a_column_with_too_many_levels_ends_the_reading(refused, monkeypatch):
    for module in (gathering, screening):
        monkeypatch.setattr(module, "MAX_LEVELS", 50)
    monkeypatch.setattr(text, "BLOCK", 200)
    content = column_file("g", [f"g{i}" for i in range(999)], [0, 1] * 500) + "a,ragged,row\n"
    message = refused("fit", write(content), "--target", "sold", "--categorical", "g")
    assert "column 'g': it has over 50 different values" in message


def test_weights_that_are_all_zero_are_refused(refused):
    fit = "fit", write("g,n,y\na,0,0\nb,0,1\n"), "--target", "y", "--weight", "n", "--lam", 0
    assert "adds up to 0" in refused(*fit)
