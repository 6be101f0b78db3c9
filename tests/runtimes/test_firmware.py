"""The C export in single precision, beside other headers, and on emulated microcontrollers."""

import struct
import subprocess
from array import array
from pathlib import Path

import pytest
import scorers
from boards import sensor_rows
from helpers import NEVER, Y6

import logreg_ref as lr
from logreg_ref.data.columns import Column
from logreg_ref.data.schema import Schema
from logreg_ref.export import export


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def as_floats(X):
    return [array("f", row).tolist() for row in X]


@pytest.mark.parametrize("kind", ["adc", "pressure", "timestamps", "gps", "twelve"])
def test_single_precision_keeps_five_digits_on_columns_far_from_zero(kind, backend):
    X, y = sensor_rows(kind, 200, 1)
    X = as_floats(X)
    lr.fit(X, y, standardize=True, backend=backend).save("m.json")
    model = lr.load("m.json")
    found = [p for _, p, _ in scorers.c(model, X, single=True)]
    assert found == pytest.approx(model.probability(X), abs=1e-5)


def test_a_centre_is_a_weighted_mean_and_a_coarse_column_is_named(cli):
    X = [[1700000000 + 128 * k] for k in range(6)]
    model = lr.fit(X, Y6, standardize=True)
    assert scorers.c(model, X[3:4], single=True)[0][1] == pytest.approx(0.563, abs=5e-4)
    model.save("m.json")
    assert (
        "holds 'x0' only in steps of 1.3e+02"
        in cli("export", "m.json", "--to", "c", "--float").stderr
    )
    assert lr.fit([[1], [2], [6]], [0, 1, 1], sample_weight=[3, 1, 0]).centres == [1.25]


def test_what_a_float_cannot_hold_names_the_column():
    schema = Schema((Column("t*/ime"),))
    for model, words in [
        (lr.Model([0.005], -8.5e6, schema=schema), "no centre for 't"),
        (lr.Model([1e-60], 0.0, schema=schema, centres=[1e60]), "mean of 't"),
        (lr.Model([1e60], 0.0, schema=schema, centres=[0]), "weight of 't"),
    ]:
        with pytest.raises(lr.InputError, match=words):
            export(model, "c", single=True)
    unknown = lr.Model([1.0], 0.0, schema=schema)
    assert "no centre for 't_/ime'" in export(unknown, "c", single=True)
    assert scorers.c(unknown, [[2.0]], single=True)[0][0] == 2


def compiles(headers, body, *flags, compiler="gcc"):
    for k, header in enumerate(headers):
        Path(f"{k}.h").write_text(header)
    includes = "".join(f'#include "{k}.h"\n' for k in range(len(headers)))
    Path("main.c").write_text(f"{includes}int main(void) {{ {body} }}\n")
    return subprocess.run([compiler, *flags, "main.c", "-lm"], capture_output=True).returncode == 0


def test_two_models_need_two_names():
    up, down = lr.Model([1.0], 0.0), lr.Model([-1.0], 0.0)
    both = "double x[DOWN_COLUMNS] = {2}; return model_predict(x) != 1 || down_predict(x) != 0;"
    assert compiles([export(up, "c"), export(down, "c", name="down"), export(up, "c")], both)
    scorers.run("./a.out")
    for name in ("model", "MODEL"):
        assert not compiles([export(up, "c"), export(down, "c", name=name)], "return 0;")
    with pytest.raises(lr.InputError, match="letters, digits and underscores"):
        export(up, "c", name="a; int b")


@pytest.mark.parametrize("flag", ["-Ofast", "-ffinite-math-only"])
def test_fast_math_does_not_compile(flag):
    header = [export(lr.Model([1.0], 0.0), "c")]
    assert not compiles(header, "return 0;", flag)
    assert compiles(header, "return 0;", flag, "-fno-fast-math")


def test_a_double_of_32_bits_does_not_compile():
    model = lr.Model([1.0], 0.0)
    for single in (True, False):
        header = [export(model, "c", single=single)]
        assert compiles(header, "return 0;", "-mmcu=atmega2560", compiler="avr-gcc") == single


# Each writes the bits of every probability to a serial port, and then its class for a bad level.
PROGRAM = """
#include <stdint.h>
#include "model.h"
{port}
static void put_hex(uint32_t bits) {{
    for (int shift = 28; shift >= 0; shift -= 4) put("0123456789abcdef"[(bits >> shift) & 15]);
    put('\\n');
}}
static void score(void) {{
    const float rows[][MODEL_COLUMNS] = {{{rows}}};
    for (unsigned i = 0; i < sizeof rows / sizeof rows[0]; i++) {{
        const float p = model_probability(rows[i]);
        uint32_t bits;
        memcpy(&bits, &p, 4);
        put_hex(bits);
    }}
    const float unseen[MODEL_COLUMNS] = {{48, 11, model_level(2, "nowhere")}};
    put_hex((uint32_t)(int32_t)model_predict(unseen));
    for (;;) {{}}
}}
{start}
"""
CHIPS = {
    "avr": {
        "compile": ["avr-gcc", "-mmcu=atmega2560"],
        "emulate": ["qemu-system-avr", "-M", "mega2560", "-bios"],
        "port": """#include <avr/io.h>
            static void put(char c) { while (!(UCSR0A & 1 << UDRE0)) {} UDR0 = c; }""",
        "start": "int main(void) { UCSR0B = 1 << TXEN0; score(); }",
    },
    "cortex-m3": {
        "compile": [
            *["arm-none-eabi-gcc", "-mcpu=cortex-m3", "-mthumb", "-nostartfiles"],
            *["-fno-exceptions", "-Wl,--section-start=.vectors=0,-Ttext=0x100,-e,0x100"],
        ],
        "emulate": ["qemu-system-arm", "-M", "mps2-an385", "-kernel"],
        "port": """static volatile uint32_t *const UART = (uint32_t *)0x40004000;
            static void put(char c) { while (UART[1] & 1) {} UART[0] = c; }""",
        "start": """static void reset(void) { UART[4] = 16; UART[2] = 1; score(); }
            __attribute__((section(".vectors"), used)) static void (*const vectors[])(void) = {
                (void (*)(void))0x20010000, reset};""",
    },
}


@pytest.mark.parametrize("language", [("c", "-std=c99"), ("c++", "-std=c++11")], ids=["c", "c++"])
@pytest.mark.parametrize("chip", CHIPS)
def test_it_runs_on_an_emulated_microcontroller(chip, language):
    X, y = sensor_rows("gps", 60, 2)
    rows = [[*x, ["indoor", "outdoor"][i % 2]] for i, x in enumerate(as_floats(X))]
    model, rows = lr.fit(rows, y, standardize=True), rows[:8]
    Path("model.h").write_text(export(model, "c", single=True))
    cells = ",".join(f'{{{a!r}f, {b!r}f, model_level(2, "{place}")}}' for a, b, place in rows)
    parts = CHIPS[chip]
    Path("main.c").write_text(PROGRAM.format(rows=cells, port=parts["port"], start=parts["start"]))
    strict = ["-Os", "-Wall", "-Wextra", "-Werror", language[1], "-x", language[0]]
    scorers.run(*parts["compile"], *strict, "main.c", "-lm", "-o", "main.elf")

    quiet = ["-display", "none", "-monitor", "none", "-nic", "none", "-serial", "stdio"]
    command = ["timeout", str(NEVER), *parts["emulate"], "main.elf", *quiet]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as qemu:
        try:
            *lines, unseen = [qemu.stdout.readline().decode() for _ in range(len(rows) + 1)]
        finally:
            qemu.terminate()
    found = [struct.unpack(">f", bytes.fromhex(line))[0] for line in lines]
    assert found == pytest.approx(model.probability(rows), abs=1e-5)
    assert unseen == "ffffffff\n"


def test_a_filled_gap_keeps_its_digits_in_single_precision():
    X, y = sensor_rows("gps", 100, 3)
    X = [[None if i % 9 == 0 else a, b] for i, (a, b) in enumerate(as_floats(X))]
    model = lr.fit(X, y, standardize=True, missing="fill")
    rows = [*X, [X[1][0], None]]
    found = [p for _, p, _ in scorers.c(model, rows, single=True)]
    assert found == pytest.approx(model.probability(rows), abs=1e-5)
