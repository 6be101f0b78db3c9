"""Running a copy of reference/ on the interpreters that .ci/build-boards makes."""

import math
import random
import subprocess

from helpers import NEVER

BOARDS = [f"micropython-{kind}" for kind in ("float32", "float30", "refilled", "no-complex")]


def run(project, interpreter, script, heap="16M"):
    (project / "main.py").write_text(script)
    command = [interpreter, "-X", f"heapsize={heap}", "main.py"]
    result = subprocess.run(command, cwd=project, capture_output=True, text=True, timeout=NEVER)
    assert result.returncode == 0, result.stdout[-2000:] + result.stderr
    return result.stdout


def sensor_rows(kind, N, seed):
    """Raw readings, as they are logged, and labels that depend on them."""
    rng = random.Random(seed)
    X, y = [], []
    for i in range(N):
        u = [rng.gauss(0, 1) for _ in range(12)]
        pressure = 101325 + 300 * u[0]
        X.append(
            {
                "adc": [round(2048 + 300 * u[0]), round(700 + 40 * u[1])],
                "pressure": [pressure, 21 + 3 * u[1]],
                "altitude": [pressure, 44330 * (1 - (pressure / 101325) ** 0.1903)],
                "timestamps": [1.7e9 + 3840 * i, 3.3 + 0.1 * u[0]],
                "gps": [48.137 + 2e-3 * u[0], 11.575 + 2e-3 * u[1]],
                "twelve": [pressure, round(2048 + 300 * u[1]), 1.7e9 + 128 * i, *u[3:]],
            }[kind]
        )
        y.append(int(rng.random() < 1 / (1 + math.exp(u[1] - u[0]))))
    return X, y
