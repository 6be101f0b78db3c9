"""The page's pictures, apart from the paths. Each function fills its own blanks in page.html."""

from __future__ import annotations

import html
import math

from .. import reference
from ..reference import ConvergenceError, Step, sigmoid
from ..reference.linalg import add, dot, norm
from ..reference.linesearch import ARMIJO
from .lesson import BUDGET, SOLVERS, Lesson, Setting
from .svg import XY, Axis, Chart, key, number, short, spaced

CLASSES = [("class0", "circle"), ("class1", "triangle")]
FLOOR = 1e-16


def by_influence(lesson: Lesson) -> list[int]:
    """Columns, from the one that moves the logit most."""
    w, scale = lesson.raw.optimum.theta, lesson.change.scale
    return sorted(range(len(scale)), key=lambda j: -abs(w[j]) * scale[j])


def scatter(chart: Chart, xs: list[float], ys: list[float], lesson: Lesson) -> str:
    for label, (style, shape) in enumerate(CLASSES):
        points = [(x, y) for x, y, own in zip(xs, ys, lesson.y) if own == label]
        chart.dots(points, style, shape, 3.5 if len(xs) < 200 else 2.6)
    names = [f"{short(name)} (y = {label})" for label, name in enumerate(lesson.labels)]
    return key([(*CLASSES[0], names[0]), (*CLASSES[1], names[1]), ("boundary", "", "p = 0.5")])


def data(lesson: Lesson) -> dict[str, str]:
    (*w, b), z = lesson.raw.optimum.theta, lesson.raw.logits
    along = Axis("logit z = w·x + b", [*z, -1, 1])
    chart = Chart("Every row, by its logit", along, Axis("probability p, and label y", [0, 1]))
    chart.line([(t, sigmoid(t)) for t in spaced(along.low, along.high, 300)], "curve")
    chart.line([(0, -1), (0, 2)], "boundary")
    scatter(chart, z, lesson.y, lesson)
    right = sum(c for c, zi, y in zip(lesson.c, z, lesson.y) if (zi >= 0) == y) / sum(lesson.c)
    verdict = f"The curve is sig(z). {right:.0%} of the rows are on their own side of the boundary."
    first = plane(lesson) if len(w) > 1 else curve(lesson, w[0], b)
    return {"data": first + chart.figure(verdict)}


def curve(lesson: Lesson, w: float, b: float) -> str:
    xs = [row[0] for row in lesson.X]
    across = Axis(short(lesson.names[0]), xs)
    chart = Chart("The fitted curve", across, Axis("probability p, and label y", [0, 1]))
    chart.line([(x, sigmoid(w * x + b)) for x in spaced(across.low, across.high, 300)], "curve")
    if w and across.low < -b / w < across.high:
        chart.line([(-b / w, -1), (-b / w, 2)], "boundary")
    return chart.figure(scatter(chart, xs, lesson.y, lesson))


def plane(lesson: Lesson) -> str:
    (*w, b), mean = lesson.raw.optimum.theta, lesson.change.mean
    j, k = by_influence(lesson)[:2]
    xs, ys = [row[j] for row in lesson.X], [row[k] for row in lesson.X]
    across, up = Axis(short(lesson.names[j]), xs), Axis(short(lesson.names[k]), ys)
    chart = Chart("The data and the boundary", across, up)
    middle = b + dot(w, mean)
    if w[j]:  # each probability is a straight line, and each side of it gets one more coat of paint
        for p in (0.01, 0.1, 0.25, 0.5, 0.75, 0.9, 0.99):
            rise = math.log(p / (1 - p)) - middle
            edge = [(mean[j] + (rise - w[k] * (y - mean[k])) / w[j], y) for y in (up.low, up.high)]
            for label in (0, 1) if p == 0.5 else (int(p > 0.5),):
                ends = [across.low, across.high, edge[0][0], edge[1][0]]
                far = max(ends) if (w[j] > 0) == label else min(ends)
                chart.area([*edge, (far, up.high), (far, up.low)], f"wash{label}")
            if p == 0.5:
                chart.line(edge, "boundary")
    caption = (
        scatter(chart, xs, ys, lesson) + "<br>Shades step at p = 0.75, 0.9 and 0.99 for each class."
    )
    if len(w) > 2:
        caption += (
            f" These are the two most influential of {len(w)} columns. The shading holds the "
            "others at their means, so a row can look misplaced and yet be classified correctly."
        )
    return chart.figure(caption)


def race(lesson: Lesson) -> dict[str, str]:
    return {"race": race_on(lesson.raw) + race_on(lesson.standard), "budget": str(BUDGET)}


def race_on(setting: Setting) -> str:
    best = setting.optimum.theta
    curves, entries = {}, []
    for solver, run in setting.runs.items():
        cost = 1 + len(best) / 4 if solver == "newton" else 1
        errors = [math.dist(step.theta, best) / (norm(best) or 1.0) for step in run.steps]
        curves[solver] = [(1 + k * cost, max(error, FLOOR)) for k, error in enumerate(errors)]
        ending = {"": "converged", "max-iter": "<b>out of budget</b>"}.get(
            run.failure, "<b>stuck</b>"
        )
        entries.append((solver, "", f"{SOLVERS[solver]}: {ending} after {len(errors) - 1} steps"))
    passes = [x for curve in curves.values() for x, _ in curve]
    across = Axis("passes over the data", [*passes, 1.5 * BUDGET], log=True)
    chart = Chart(setting.title, across, Axis("‖θ − θ*‖ / ‖θ*‖", [FLOOR, 3], log=True))
    for solver, points in curves.items():
        chart.line(points, solver)
        chart.dots(points[-1:], solver + " hollow" * bool(setting.runs[solver].failure), r=5)
    condition = f"<b>Condition number κ = {number(setting.condition(), 2)}</b><br>"
    return chart.figure(condition + "<br>".join(key([entry]) for entry in entries))


def line_search(lesson: Lesson) -> dict[str, str]:
    def merit(search: tuple[Setting, Step, Step]) -> tuple[bool, bool, float]:
        """Best is a dip that can be seen, with rejections around it and one above the line."""
        _, before, after = search
        ts, values = zip(*after.trials)
        dip, rise = before.objective - after.objective, max(values) - before.objective
        visible = min(ts) > max(ts) / 20 and dip > max(rise / 8, 1e-5 * before.objective)
        return visible and len(ts) > 1, rise > 0, dip / before.objective

    searches = [
        (setting, before, after)
        for setting in (lesson.standard, lesson.raw)
        for run in setting.runs.values()
        for before, after in zip(run.steps, run.steps[1:40])
        if after.trials and after.t
    ]
    if not searches:
        return {"search": "<p>The start, θ = 0, is already the optimum: no search was needed.</p>"}
    setting, before, after = max(searches, key=merit)
    start, slope = before.objective, after.slope
    reach = 1.15 * max(t for t, _ in after.trials)
    phi = [(t, setting.value(add(before.theta, t, after.direction))) for t in spaced(0, reach, 120)]
    heights = [start, min(value for _, value in phi), *(value for _, value in after.trials)]
    chart = Chart(
        f"{SOLVERS[after.solver]}, step {after.iteration}, {setting.title.lower()}",
        Axis("step length t", [0, reach], margin=0.02),
        Axis("L(θ + t d)", heights, margin=0.14),
    )
    chart.line([(0, start), (reach, start + slope * reach)], "guide")
    chart.line([(0, start), (reach, start + ARMIJO * slope * reach)], "boundary")
    chart.line(phi, "curve")
    rows = ""
    for k, (t, value) in enumerate(after.trials, 1):
        taken = k == len(after.trials)
        chart.dots(
            [(t, value)], "newton" if taken else "gd hollow", "square" if taken else "circle", 6
        )
        chart.text((t, value), str(k), "middle", dy=-11)
        why = "above the line" if value > start + ARMIJO * slope * t else "the slope is still steep"
        verdict = "<b>accepted</b>" if taken else f"rejected: {why}"
        rows += f"<tr><td>{k}<td>{number(t)}<td>{number(value, 7)}<td>{verdict}"
    entries = [("boundary", "", "acceptance line"), ("guide", "", "tangent at t = 0")]
    entries += [("gd hollow", "circle", "rejected"), ("newton", "square", "accepted")]
    table = f"<table><tr><th>Trial<th>t<th>L<th>Outcome<tr><td>start<td>0<td>{number(start, 7)}<td>"
    return {"search": f"{chart.figure(key(entries))}<div>{table}{rows}</table></div>"}


def lambda_path(lesson: Lesson) -> dict[str, str]:
    centre = round(math.log10(lesson.lam)) if 1e-100 < lesson.lam < 1e100 else 0
    fits: dict[float, reference.Fit] = {}
    start = None
    for exponent in spaced(centre + 4, centre - 3, 21 if len(lesson.names) < 15 else 14):
        try:
            fit = fits[10**exponent] = reference.fit(
                lesson.X,
                lesson.y,
                10**exponent,
                sample_weight=lesson.c,
                penalize_intercept=lesson.penalize_intercept,
                start=start,
            )
        except ConvergenceError:
            continue
        start = fit.w, fit.b
    order, scale = by_influence(lesson), lesson.change.scale
    curves = {j: [(lam, fit.w[j] * scale[j]) for lam, fit in fits.items()] for j in order}
    heights = [0, *(y for points in curves.values() for _, y in points)]
    across = Axis("penalty λ", fits or [1], log=True, margin=0)
    chart = Chart("Weights", across, Axis("w × the column's standard deviation", heights))
    for rank, j in reversed(list(enumerate(order))):
        chart.line(curves[j], f"series{rank}" if rank < 6 else "faint")
    entries = [(f"series{rank}", "", short(lesson.names[j])) for rank, j in enumerate(order[:6])]
    entries += [("faint", "", f"{len(order) - 6} more")] * (len(order) > 6)
    other = Chart("Intercept", across, Axis("b", [0, *(fit.b for fit in fits.values())]))
    other.line([(lam, fit.b) for lam, fit in fits.items()], "curve")
    for each in (chart, other) if lesson.lam else ():
        each.line([(lesson.lam, each.y.low), (lesson.lam, each.y.high)], "guide")
    own = key([("guide", "", f"this page's λ = {lesson.lam:g}")] * bool(lesson.lam))
    return {"lambda_path": chart.figure(key(entries)) + other.figure(own)}


def gradient_check(lesson: Lesson) -> dict[str, str]:
    setting = lesson.standard
    # Away from the optimum, where the gradient is not zero.
    theta = [t / 2 + 0.1 for t in setting.optimum.theta]
    g = setting.problem.evaluate(theta).gradient
    j = max(range(len(g)), key=lambda j: abs(g[j]))
    unit, here = [float(k == j) for k in range(len(g))], setting.value(theta)
    forward: list[XY] = []
    central: list[XY] = []
    for h in (10**exponent for exponent in spaced(-15, 0, 45)):
        ahead, behind = (setting.value(add(theta, step, unit)) for step in (h, -h))
        for errors, estimate in (
            (forward, (ahead - here) / h),
            (central, (ahead - behind) / 2 / h),
        ):
            errors.append((h, max(abs(estimate - g[j]) / (abs(g[j]) or 1.0), FLOOR)))
    chart = Chart(
        "Finite differences against the formula",
        Axis("step size h", [1e-15, 1], log=True),
        Axis("relative error", [e for _, e in forward + central], log=True),
    )
    chart.line(forward, "gd")
    chart.line(central, "newton")
    rows = "".join(
        "<tr><td>{}<td>{}<td>{}".format(
            name, *(number(v, 1) for v in min(errors, key=lambda p: p[1]))
        )
        for name, errors in (("forward", forward), ("central", central))
    )
    name = html.escape([*lesson.names, "the intercept"][j])
    facts = f"""<div><table><tr><th>Difference<th>Best h<th>Error there{rows}</table>
<p>Tested on standardised columns, at a point short of the optimum. The gradient's largest entry
there is {number(g[j], 7)}, for <i>{name}</i>.</p></div>"""
    return {"check": chart.figure(key([("gd", "", "forward"), ("newton", "", "central")])) + facts}
