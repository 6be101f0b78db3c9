"""From a log of sensor readings to a saved model, on MicroPython with reference/ as `trainer`."""

import math
import random
from array import array

import trainer


def read_sensors():
    """Made-up readings: pressure in pascals, and humidity as a 12-bit count. Then, did it rain?"""
    falling, damp = random.uniform(-1, 1), random.uniform(-1, 1)
    rained = random.random() < 1 / (1 + math.exp(-3 * falling - 2 * damp))
    return 101325 - 1500 * falling, round(2400 + 900 * damp), rained


# Each row of the log is three 32-bit floats.
with open("log.bin", "wb") as log:
    for _ in range(2000):
        log.write(array("f", read_sensors()))


def rows():
    """Called once for each pass. One buffer serves for every row."""
    row = array("f", [0, 0, 0])
    with open("log.bin", "rb") as log:
        while log.readinto(row):
            yield row[:2], row[2]


# Pressure is far from zero, so the penalty should apply to standardised columns.
trainer.fit_stream(rows, 1.0, standardize=True).save("rain.json")

model = trainer.load("rain.json")
print(model.predict([(100000, 3200), (102600, 1700)]))
