"""Files as people save them give the clean file's model, or a message that names the cause."""

import gzip
import re

import pytest
from helpers import distance, probabilities, write

import logreg_ref as lr
from logreg_ref.data.files import text

CLEAN = """\
size,colour,price,sold
1.5,red,1200.5,yes
2.25,blue,900,no
0.5,red,1500.25,no
3.5,green,2100,yes
2.75,blue,1800.75,yes
1.25,green,700,no
"""
ROWS = [line.split(",") for line in CLEAN.splitlines()]
NAMES = ["size", "colour=blue", "colour=green", "colour=red", "price"]
X = [[float(s), c == "blue", c == "green", c == "red", float(p)] for s, c, p, _ in ROWS[1:]]
EXPECTED = lr.fit(X, [row[3] for row in ROWS[1:]])


def joined(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def changed(line, column, value):
    rows = [list(row) for row in ROWS]
    rows[line - 1][column] = value
    return joined(rows)


def with_column(name, values):
    return joined([[*row, value] for row, value in zip(ROWS, [name, *values])])


GERMAN = joined(ROWS, ";").replace(".", ",")
SAME = {
    "clean": CLEAN,
    "bom and crlf": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "cr, no last line end": CLEAN.replace("\n", "\r")[:-1],
    "tabs": joined(ROWS, "\t"),
    "pipes": joined(ROWS, "|"),
    "quoted and spaced": joined([[f' "{cell}" ' for cell in row] for row in ROWS]),
    "spaces": joined(ROWS, " ,\u00a0"),
    "decimal commas": GERMAN,
    "decimal commas, grouped": GERMAN.replace("1200", "1.200").replace("2100", "2.100"),
    "decimal commas in quotes": joined([[f'"{c.replace(".", ",")}"' for c in r] for r in ROWS]),
    "grouped": CLEAN.replace("1200.5", '"1,200.5"').replace("2100", '"2,100"'),
    "titles": "sep=,\nsold,,,\nSales; by size, 2024\n\n" + CLEAN,
    "blank rows": CLEAN.replace("no\n", "no\n\n,,,\n  \n"),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "trailing in the data only": CLEAN.replace("yes\n", "yes,\n").replace("no\n", "no,\n"),
    "empty first column": joined([["", *row] for row in ROWS]),
    "pandas index": joined([[i - 1 if i else "", *row] for i, row in enumerate(ROWS)]),
    "saved twice": joined(
        [[i, i, *r] if i else ["", "Unnamed: 0", *r] for i, r in enumerate(ROWS)]
    ),
    "write.table": joined([[f'"{i}"', *row] if i else row for i, row in enumerate(ROWS)], "\t"),
    "mixed case": CLEAN.replace("5,yes", "5,YES", 1).replace("900,no", "900,No"),
    "aligned by spaces": "".join(" {:>5}  {:<7}\t{:>8} {}  \n".format(*row) for row in ROWS),
    "write.table's spaces": joined([[f'"{i}"', *r] if i else r for i, r in enumerate(ROWS)], " "),
    "saved three times": joined(
        [[i, i, i, *r] if i else ["", "Unnamed: 0.1", "Unnamed: 0", *r] for i, r in enumerate(ROWS)]
    ),
    "a named separator": "sep=:\n" + joined(ROWS, ":"),
    "numbered columns": "1,2,3,4\n" + CLEAN,
    "a full stop": CLEAN.replace("0.5,red", "0.5,red.", 1).replace("900,no", "900,no."),
    "full width": CLEAN.replace("1.5,red", "１．５,ｒｅｄ"),
    "gzip": gzip.compress(CLEAN.encode()),
}

REFUSED = {
    "stray word": (changed(4, 2, "ask"), "line 4, column 'price': 'ask' is not a finite number"),
    "stray word first": (changed(2, 0, "big"), "line 2, column 'size': 'big'"),
    "underscore": (changed(3, 2, "9_00"), "line 3, column 'price'"),
    "infinity": (changed(3, 2, "inf"), "line 3, column 'price'"),
    "empty cell": (changed(3, 0, ""), "line 3, column 'size': the value is missing"),
    "NA level": (changed(5, 1, "NA"), "line 5, column 'colour': the value is missing"),
    "no label": (changed(5, 3, ""), "line 5, column 'sold': the value is missing"),
    "third label": (changed(6, 3, "maybe"), "line 6, column 'sold': 'maybe' is a third label"),
    "short row": (CLEAN + "1,red\n", "line 8 has 2 cells"),
    "unquoted comma": (changed(2, 2, "1,200.5"), "line 2 has 5 cells"),
    "open quote": (changed(3, 1, '"blue'), "line 3: a quote is opened"),
    "identifiers": (with_column("id", ["ab", "cd", "ef", "gh", "ij", "kl"]), "'id'.*identifier"),
    "dates": (with_column("day", ["2024-01-05", "2024-02-01"] * 3), "'day'.*date"),
    "worded dates": (with_column("day", ["5 Jan 2024", "Feb 1, 24".replace(",", "")] * 3), "date"),
    "money": (with_column("fee", ["$5", "$7.50"] * 3), "'fee'.*looks like a number"),
    "percent": (with_column("off", ["5%", "7%"] * 3), "'off'.*looks like a number"),
    "codes": (with_column("gene", ["Aa", "aa"] * 3), "only in case.*--categorical"),
    "two readings": ("a;sold\n1.234;no\n2.500;yes\n", "line 2.*two ways.*--decimal"),
    "two marks": (GERMAN.replace("2,25", "2.25"), "line 3.*decimal mark"),
    "same name": (CLEAN.replace("price", "size"), "2 columns named 'size'"),
    "no name": (CLEAN.replace("colour", ""), "column 2 holds data but has no name"),
    "no header": (joined(ROWS[1:]), "--no-header"),
    "mistyped": (CLEAN.replace("sold", "solde"), "Did you mean 'solde'"),
    "header among the data": (joined([*ROWS[1:3], ROWS[0], *ROWS[3:]]), "line 1 looks like data"),
    "numeric id": (with_column("RowId", range(11, 17)), "'RowId'.*identifier.*--columns"),
    "months": (with_column("month", ["01.2024", "11.2024"] * 3), "'month'.*date"),
    "a truth among numbers": (changed(4, 2, "TRUE"), "line 4, column 'price': 'TRUE' is not"),
    "empty column": (with_column("note", [""] * 6), "'note': the column is empty.*--drop"),
    "totals": (CLEAN + "11.75,,8201.5,\n", "line 8 looks like a row of totals"),
    "named totals": (CLEAN + "Total,,8201.5,3\n", "line 8 looks like a row of totals"),
    "short totals": (CLEAN + "Total,8201.5\n", "line 8 .* a row of totals"),
    "units": (
        joined([ROWS[0], ["m", "", "EUR", ""], *ROWS[1:]]),
        "line 2 looks like a row of units",
    ),
    "proportions": ("a,sold\n1,0\n2,0.25\n3,0.5\n4,1\n", "'sold': the target holds proportions"),
    "many labels": (joined([["a", "sold"], *([i, i] for i in range(20))]), "has 20: .*, …"),
    "long cell": (changed(4, 2, "x" * 100), "'x{60}…' is not"),
    "header only": (joined(ROWS[:1]), "no rows"),
    "empty": ("", "is empty"),
    "blank": ("\n \n", "is empty"),
    "cp1252": (CLEAN.replace("red", "rosé").encode("cp1252"), "--encoding"),
    "utf-16": (CLEAN.encode("utf-16"), "--encoding"),
    "utf-16 without a mark": (CLEAN.encode("utf-16-le"), "--encoding"),
    "cut gzip": (gzip.compress(CLEAN.encode())[:-20], "cannot be read to its end"),
}


@pytest.mark.parametrize("kind", SAME)
def test_the_same_model_and_predictions(fitted, scored, kind, backend):
    model = fitted(SAME[kind], "--backend", backend)
    assert (model.names, model.labels) == (NAMES, ("no", "yes"))
    assert distance(model, EXPECTED) < 1e-8
    assert probabilities(scored(SAME[kind])) == pytest.approx(EXPECTED.probability(X), rel=1e-7)


@pytest.mark.parametrize("kind", REFUSED)
def test_a_message_names_the_cause(cli, kind):
    content, words = REFUSED[kind]
    result = cli("fit", write(content), "--target", "sold")
    assert (result.returncode, result.stdout) == (2, "")
    assert re.search(words, result.stderr), result.stderr


def test_the_options_that_messages_name(fitted, scored):
    assert distance(fitted(CLEAN.encode("utf-16"), "--encoding", "utf-16"), EXPECTED) < 1e-9
    assert distance(fitted(joined(ROWS[1:]), "--no-header", target="4"), EXPECTED) < 1e-9
    for rows in (ROWS[1:], [row[:3] for row in ROWS[1:]]):
        assert probabilities(scored(joined(rows), "--no-header")) == pytest.approx(
            EXPECTED.probability(X)
        )
    for mark, values in ((".", [1.234, 2.5]), (",", [1234, 2500])):
        model = fitted(REFUSED["two readings"][0], "--decimal", mark)
        assert distance(model, lr.fit([[v] for v in values], [0, 1])) < 1e-9


def test_accents_match_however_they_are_stored(fitted):
    content = CLEAN.replace("red", "rosé").replace("yes", "sí").replace("sold", "vendue\u0301")
    content = content.replace("é", "e\u0301", 1).replace("í", "i\u0301", 1)
    assert distance(fitted(content, target="vendué"), EXPECTED) < 1e-9


def test_choosing_columns(fitted):
    content = with_column("id", ["ab", "cd", "ef", "gh", "ij", "kl"])
    assert fitted(content, "--drop", "id").names == NAMES
    assert fitted(content, "--columns", "price,size").names == ["price", "size"]
    content = with_column("zone", ["1", "2", "1", "2", "2", "1"])
    assert fitted(content, "--categorical", "zone").names[-2:] == ["zone=1", "zone=2"]
    assert fitted(CLEAN, "--positive", "NO").labels == ("yes", "no")


def test_a_weight_column_counts_rows(fitted, cli):
    weighted = fitted(with_column("n", [2, 1, 1, 1, 1, 1]), "--weight", "n")
    assert cli("certify", "model.json", "data.csv").returncode == 0
    assert distance(weighted, fitted(CLEAN + joined(ROWS[1:2]))) < 1e-9
    result = cli("fit", write(with_column("n", [1, -1] * 3)), "--target", "sold", "--weight", "n")
    assert "line 3, column 'n'" in result.stderr


def test_incomplete_rows_can_be_dropped_and_are_counted(fitted, cli):
    content = CLEAN + "NA,pink,5,yes\n1,red,-999,no\n2,,3,no\n"
    options = "--drop-missing", "--missing", "NA,-999"
    assert distance(fitted(content, *options), EXPECTED) < 1e-9
    assert "dropped 3 incomplete rows" in cli("predict", "model.json", "data.csv", *options).stderr


def test_without_a_penalty_one_level_is_the_baseline(fitted, scored):
    content = "c,sold\n" + "a,yes\na,no\nb,yes\nb,yes\nb,yes\nb,no\n"
    assert fitted(content, "--lam", "0").names == ["c=b"]
    assert probabilities(scored("c\na\nb\n")) == pytest.approx([0.5, 0.75])


def test_one_column_with_decimal_commas(fitted, scored):
    model = fitted(CLEAN, "--columns", "size")
    assert probabilities(scored("size\n1,5\n2,25\n")) == model.probability([[1.5], [2.25]])


def test_predict_matches_names_and_carries_columns(fitted, scored):
    fitted(CLEAN)
    rows = scored(
        'note,price,colour,size\n"a,\n""b""",1200.5,RED,1.5\n,900,blue,2.25\n', "--keep", "note"
    )
    assert [list(row) for row in rows] == [["note", "probability", "prediction"]] * 2
    assert [row["note"] for row in rows] == ['a,\n"b"', ""]
    assert probabilities(rows) == pytest.approx(EXPECTED.probability(X[:2]))


def test_an_unseen_level_is_an_error(fitted, cli):
    fitted(CLEAN)
    result = cli("predict", "model.json", write(changed(4, 1, "rede")))
    assert "line 4, column 'colour': 'rede' is not a level" in result.stderr
    assert "Did you mean 'red'" in result.stderr


def test_output_never_becomes_a_formula(fitted, scored):
    fitted(CLEAN.replace("yes", "=1+1").replace("no", "@SUM(A1)"))
    rows = scored(with_column("+n", ["-1+2", "-1.5", "+x", "a", "b", "c"]), "--keep", "+n")
    assert {row["prediction"] for row in rows} <= {"'=1+1", "'@SUM(A1)"}
    assert [row["'+n"] for row in rows[:3]] == ["'-1+2", "-1.5", "'+x"]


def test_rules_hold_across_chunks(fitted, cli, monkeypatch):
    monkeypatch.setattr(text, "BLOCK", 400)
    content = with_column("note", ['"two\nlines\nor more"'] * 6)
    content += content.partition("\n")[2] * 49
    model = fitted(content, "--drop", "note", "--lam", "50")
    assert distance(model, EXPECTED) < 1e-8
    result = cli("fit", write(content + "1,7,2,no,x\n"), "--target", "sold", "--drop", "note")
    assert "column 'colour'" in result.stderr
    result = cli("fit", write(content + "x,red,2,no,x\n"), "--target", "sold", "--drop", "note")
    assert "line 902, column 'size'" in result.stderr


def test_a_table_too_large_for_the_reference_is_refused_from_its_size(cli):
    with open(write("a,b,c,d,e,f,g,h,i,sold\n" + "1,2,3,4,5,6,7,8,9,0\n" * 220_000), "ab") as file:
        file.truncate(10**8)  # the rest is never read
    result = cli("fit", "data.csv", "--target", "sold", "--backend", "reference")
    assert "too large" in result.stderr
    assert "10000000 cells" in result.stderr
    assert "numpy" in result.stderr


SPARSE = "# a comment\n+1 1:0.5 3:2\n-1 2:1.5 # here too\n\n1 qid:4 3:1 1:-1\n-1\n"
DENSE = [[0.5, 0, 2], [0, 1.5, 0], [-1, 0, 1], [0, 0, 0]]


def test_libsvm_keeps_its_base_and_width(fitted, scored, cli, backend):
    model = fitted(SPARSE, "--backend", backend, target=None)
    assert (model.labels, model.schema.source.index_base, model.names) == (
        (-1, 1),
        1,
        ["x1", "x2", "x3"],
    )
    assert distance(model, lr.fit(DENSE, [1, 0, 1, 0])) < 1e-8
    assert cli("certify", "model.json", "data.csv").returncode == 0
    assert probabilities(scored("2:1.5\n")) == pytest.approx(model.probability(DENSE[1:2]))
    assert probabilities(scored("-1\n")) == pytest.approx(model.probability(DENSE[3:]))
    for table in ("a;b;c\n0.5;0;2\n", "a|b|c\n0.5|0|2\n"):
        assert probabilities(scored(table)) == pytest.approx(model.probability(DENSE[:1]))
    for index in (0, 4):
        result = cli("predict", "model.json", write(f"1 {index}:1\n"))
        assert f"line 1: index {index} is outside 1 to 3" in result.stderr

    model = fitted("1 0:1\n0 1:2\n", "--width", 4, target=None)
    assert probabilities(scored("1 1:2\n")) == model.probability([[0, 2, 0, 0]])


@pytest.mark.parametrize(
    "line", ["1 2:x", "1 2", "1 2:nan", "1 2:1 2:3", "1 -2:1", "2:1", "7 1:1", "1 99999999999:1"]
)
def test_bad_libsvm_names_the_line(cli, line):
    result = cli("fit", write(SPARSE + line), "--json")
    assert (result.returncode, "line 7" in result.stderr) == (2, True)
