"""Run an exported scorer. Each function gives [logit, probability, label] for each row."""

import json
import sqlite3
import subprocess
from pathlib import Path

from logreg_ref.export import export


def run(*command, stdin=None):
    result = subprocess.run(command, input=stdin, capture_output=True, text=True, timeout=120)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def python(model, rows, runtime):
    Path("scorer.py").write_text(export(model, "python"), encoding="ascii")
    cells = [[f"{x:.17e}" if isinstance(x, float) else ascii(x) for x in row] for row in rows]
    Path("rows.txt").write_text("".join(f"[{', '.join(row)}]\n" for row in cells))
    Path("main.py").write_text(f"""
import scorer
for line in open("rows.txt"):
    row = eval(line)
    label = {model.labels!a}.index(scorer.predict(row))
    print("%.17g %.17g %d" % (scorer.logit(row), scorer.probability(row), label))
""")
    return parse(run(*runtime, "main.py"), model)


def parse(output, model):
    return [
        [float(z), float(p), model.labels[int(k)]]
        for z, p, k in map(str.split, output.splitlines())
    ]


def js(model, rows):
    Path("scorer.mjs").write_text(export(model, "js"), encoding="ascii")
    Path("main.mjs").write_text(f"""
import {{ logit, probability, predict }} from "./scorer.mjs";
console.log(JSON.stringify({json.dumps(rows)}.map((r) => [logit(r), probability(r), predict(r)])));
""")
    return json.loads(run("node", "main.mjs"))


def c(model, rows, single=False):
    def text(value):
        return '"' + "".join(f"\\{byte:03o}" for byte in str(value).encode()) + '"'

    def cell(j, x):
        is_level = model.columns and model.columns[j].levels is not None
        if x is None:
            return f"model_level({j}, NULL)" if is_level else "NAN"
        return f"model_level({j}, {text(x)})" if is_level else repr(float(x))

    Path("model.h").write_text(export(model, "c", single=single), encoding="ascii")
    real = "float" if single else "double"
    table = ",".join("{" + ",".join(cell(j, x) for j, x in enumerate(r)) + "}" for r in rows)
    Path("main.c").write_text(f"""
#include "model.h"
#include <stdio.h>
int main(void) {{
    const {real} rows[][MODEL_COLUMNS] = {{{table}}};
    if (strcmp(model_label(1), {text(model.labels[1])})) return 1;
    for (int i = 0; i < {len(rows)}; i++)
        printf("%.17g %.17g %d\\n",
               model_logit(rows[i]), model_probability(rows[i]), model_predict(rows[i]));
}}
""")
    run("gcc", "-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror", "-O1", "main.c", "-lm")
    return parse(run("./a.out"), model)


def quoted(name):
    return '"' + name.replace('"', '""') + '"'


def sql(model, rows, connection=None, table='odd "table"; --', kinds=None):
    """On SQLite, unless given a connection to PostgreSQL. `kinds` are the columns' types."""
    database = connection or sqlite3.connect(":memory:")
    names = [column.name for column in model.columns] if model.columns else model.names
    # Four bytes a cell let PostgreSQL's widest table fit in a page.
    number = "REAL" if len(names) > 900 else "DOUBLE PRECISION"
    natural = {str: "TEXT", bool: "BOOLEAN", int: "BIGINT", float: number}
    kinds = kinds or [natural[type(x)] for x in rows[0]]
    columns = ", ".join(f"{quoted(name)} {kind}" for name, kind in zip(names, kinds))
    try:
        database.execute(f"CREATE TABLE {quoted(table)} ({columns})")
        name, mark = (
            (quoted(table).replace("%", "%%"), "%s") if connection else (quoted(table), "?")
        )
        for row in rows:
            database.execute(f"INSERT INTO {name} VALUES ({', '.join([mark] * len(row))})", row)
        return [list(row) for row in database.execute(export(model, "sql", table=table))]
    finally:
        database.rollback() if connection else database.close()
