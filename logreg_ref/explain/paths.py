"""The solvers' paths, on the contours of the objective in a plane."""

from __future__ import annotations

import bisect
import json
import math

from ..reference.linalg import add, dot, norm, times
from .lesson import SOLVERS, Lesson, Setting
from .svg import XY, Axis, Chart, key, short

LEVELS = (4, 2, 1, 0.5, 0.25, 0.1, 0.04, 0.01)  # heights above the optimum; the start's is 1
RAYS = 72
SHAPES = {"gd": "circle", "lbfgs": "square", "newton": "triangle"}

Vector = list[float]


def contours(lesson: Lesson) -> dict[str, str]:
    settings, name = (lesson.raw, lesson.standard), short(lesson.names[0], 24)
    M = len(lesson.raw.optimum.theta)
    plane = "With one column and the intercept, this is the whole of θ."
    if M > 2:
        plane = (
            f"θ has {M} entries, so each picture shows one plane: the one through the start and "
            "the optimum that is tilted to where the paths stray most. The contours are L in that "
            "plane, and the paths are their shadows on it."
        )
    return {
        "paths": picture(lesson.raw, name, M > 2) + picture(lesson.standard, name, True),
        "plane": plane,
        "last": str(max(len(run.steps) for s in settings for run in s.runs.values()) - 1),
    }


def directions(setting: Setting) -> tuple[Vector, Vector]:
    """Two unit vectors at right angles, which span the plane."""
    best = setting.optimum.theta
    if len(best) == 2 or not any(best):
        return [1.0] + [0.0] * (len(best) - 1), [0.0] * (len(best) - 1) + [1.0]
    u = [t / norm(best) for t in best]
    # Each solver's first steps, and a little of each axis in case no path strays at all.
    points = [step.theta for run in setting.runs.values() for step in run.steps[:30]]
    points += [[1e-6 * norm(best) * (k == j) for k in range(len(u))] for j in range(len(u))]
    strays = [[t / norm(best) for t in add(point, -dot(point, u), u)] for point in points]
    v = max(strays, key=norm)
    for _ in range(30):  # power iteration, for their principal direction
        shares = [dot(stray, v) for stray in strays]
        v = [dot(column, shares) for column in zip(*strays)]
        v = [t / norm(v) for t in v]
    return u, v


def rings(setting: Setting, u: Vector, v: Vector) -> list[list[XY]]:
    """Each contour, as offsets from the optimum. L is convex, so it rises along every ray."""
    block, best = setting.block, setting.optimum
    zu, zv = block.logits(u), block.logits(v)
    d = block.curvatures(setting.logits) + setting.problem.lam
    # Space the rays evenly after stretching the valley round, or a narrow one would get none.
    a, b = zu + u, zv + v
    lean = dot(times(d, a), b) / dot(times(d, a), a)
    b = add(b, -lean, a)
    across, along = (math.sqrt(dot(times(d, w), w)) or 1.0 for w in (a, b))
    height = setting.value([0.0] * len(u)) - best.objective
    height = height if height > 1e-9 * best.objective else 0.01 * best.objective
    targets = [math.log(level * height) for level in LEVELS]
    found: list[list[XY]] = [[] for _ in LEVELS]
    for k in range(RAYS):
        y = math.sin(2 * math.pi * k / RAYS) / along
        x = math.cos(2 * math.pi * k / RAYS) / across - lean * y
        step, dz = add([x * t for t in u], y, v), add([x * t for t in zu], y, zv)

        def rise(r: float, step: Vector = step, dz: Vector = dz) -> float:
            value = setting.value_given(add(best.theta, r, step), add(setting.logits, r, dz))
            return math.log(max(value - best.objective, 1e-300))

        radii = [math.sqrt(LEVELS[-1] * height)]
        rises = [rise(radii[0])]
        for _ in range(60):  # halve or double until the levels are bracketed
            if rises[0] <= targets[-1] and rises[-1] > targets[0]:
                break
            at, r = (0, radii[0] / 2) if rises[0] > targets[-1] else (len(radii), radii[-1] * 1.6)
            radii.insert(at, r)
            rises.insert(at, rise(r))
        for ring, target in zip(found, targets):
            i = min(max(bisect.bisect(rises, target), 1), len(rises) - 1)
            part = (target - rises[i - 1]) / (rises[i] - rises[i - 1] or 1.0)
            r = radii[i - 1] * (radii[i] / radii[i - 1]) ** min(max(part, 0), 1)
            ring.append((r * x, r * y))
    return found


def picture(setting: Setting, name: str, to_scale: bool) -> str:
    u, v = directions(setting)
    best = setting.optimum.theta
    centre = dot(best, u), dot(best, v)
    paths = {
        k: [(dot(s.theta, u), dot(s.theta, v)) for s in r.steps] for k, r in setting.runs.items()
    }
    xs, ys = zip(centre, *(point for path in paths.values() for point in path))
    span = max(max(xs) - min(xs), max(ys) - min(ys))
    labels = (f"w, for {name}", "b") if len(u) == 2 else ("towards the optimum", "sideways")
    if not any(best):
        labels = f"w, for {name}", "b"
    elif to_scale:  # so that a round bowl looks round
        middle = (max(ys) + min(ys)) / 2
        ys += (middle - 0.39 * span, middle + 0.39 * span)
    chart = Chart(setting.title, Axis(labels[0], xs, margin=0.15), Axis(labels[1], ys, margin=0.15))
    for ring in rings(setting, u, v):
        chart.area([(centre[0] + x, centre[1] + y) for x, y in ring], "contour")
    rows = ""
    for solver, path in paths.items():
        chart.marks.append(f'<g data-path="{chart.coordinates(path)}">')
        chart.line(path, solver)
        chart.dots(path[:12], solver, SHAPES[solver], 2.5)
        chart.dots(path[-1:], solver, SHAPES[solver], 6)
        chart.marks.append("</g>")
        values = [f"{step.objective:.6f}" for step in setting.runs[solver].steps]
        readout = f"L = <output data-values='{json.dumps(values)}'>{values[-1]}</output>"
        rows += key([(solver, "", f"{SOLVERS[solver]}: {readout}")]) + "<br>"
    chart.dots([(0, 0), centre], "landmark", r=2.5)
    chart.text((0, 0), "start", "middle", dy=22)
    chart.text(centre, "optimum", "middle", dy=-13)
    return chart.figure(rows)
