"""Measure the checker by mutation: `python tests/mutants.py`, or `tox -e mutants`.

Each mutant is tests/independent.py with one operator, constant, index, loop bound or statement
changed. One that passes `core` and `hard`, with weights, is then compared with the original on
problems that the checker has never seen. The run fails if any such survivor gives a wrong answer.
"""

import ast
import collections
import concurrent.futures
import copy
import functools
import math
import random
import sys
from pathlib import Path
from types import SimpleNamespace

import independent

from logreg_ref.conformance.cases import Fault
from logreg_ref.conformance.judging import read_reply
from logreg_ref.conformance.objects import Functions
from logreg_ref.conformance.suite import Suite, check_settings

TREE = ast.parse(Path(independent.__file__).read_text(encoding="utf-8"))
OPERATORS = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.Mod: [ast.FloorDiv],
    ast.USub: [ast.UAdd],
}
COMPARISONS = {
    ast.GtE: [ast.Gt, ast.Lt],
    ast.LtE: [ast.Lt, ast.Gt],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.Eq: [ast.NotEq],
    ast.Is: [ast.IsNot],
}
CALLS = {"min": "max", "max": "min", "abs": "float"}
PROFILES = ("core", "hard")
LONG_LOOP = 1024  # a bound that a hurried author might think large enough


def parsed(template, node):
    return ast.parse(template.format(ast.unparse(node)), mode="eval").body


def changes(node):
    """Each kind of change to this node, with the node that it gives."""

    def having(**fields):
        changed = copy.copy(node)
        vars(changed).update(fields)
        return changed

    if isinstance(node, (ast.BinOp, ast.AugAssign, ast.UnaryOp)):
        yield from (("operator", having(op=op())) for op in OPERATORS.get(type(node.op), []))
    if isinstance(node, ast.Compare):
        yield from (("operator", having(ops=[op()])) for op in COMPARISONS[type(node.ops[0])])
    if isinstance(node, ast.Constant) and type(node.value) in (int, float):
        yield from (("constant", having(value=node.value + by)) for by in (1, -1, 0.001))
    if isinstance(node, ast.Subscript) and not isinstance(node.slice, ast.Slice):
        for template in ("0", "{} - 1", "({}) % 256"):
            yield "index", having(slice=parsed(template, node.slice))
    if isinstance(node, ast.Call) and getattr(node.func, "id", None) in CALLS:
        yield "operator", having(func=ast.Name(CALLS[node.func.id], ast.Load()))
    if isinstance(node, ast.Call) and getattr(node.func, "id", None) == "range":
        start, stop, *step = [ast.Constant(0), *node.args] if len(node.args) == 1 else node.args
        yield "loop bound", having(args=[parsed("{} + 1", start), stop, *step])
        for template in ("{} - 1", "{} + 1", "min({}, 64)", f"min({{}}, {LONG_LOOP})"):
            yield "loop bound", having(args=[start, parsed(template, stop), *step])
    if isinstance(node, (ast.AugAssign, ast.Break)):
        yield "statement", ast.Pass()


def replaced(node, old, new):
    if node is old:
        return new
    if isinstance(node, list):
        return [replaced(item, old, new) for item in node]
    if not isinstance(node, ast.AST):
        return node
    rebuilt = copy.copy(node)
    for field, value in ast.iter_fields(node):
        setattr(rebuilt, field, replaced(value, old, new))
    return rebuilt


def mutants():
    """By source: the kind of change, where it is, and what it was."""
    found = {}
    for part in TREE.body:
        for node in ast.walk(part):
            for kind, new in changes(node):
                change = f"line {node.lineno}: {ast.unparse(node)} -> {ast.unparse(new)}"
                source = ast.unparse(replaced(TREE, node, new))
                found.setdefault(source, (kind, getattr(part, "name", "BLOCK"), change))
    found.pop(ast.unparse(TREE), None)
    return found


@functools.cache
def cases(profile):
    """Those that the original passes. The smallest come first, since most mutants die there."""
    suite = Suite(check_settings(profile, weights=True))
    passed = [case for case in suite.cases if passes(independent, case)]
    assert profile == "hard" or passed == suite.cases
    earlier = {case.id for case in cases("core")} if profile == "hard" else set()
    return sorted((case for case in passed if case.id not in earlier), key=lambda case: case.size)


def passes(module, case):
    try:
        reply = Functions(module, arrays=False).answer(case.request.message())
        return read_reply(case, reply).status == "passed"
    except Fault:
        return False


@functools.cache
def unseen():
    """Calls of each operation, of shapes and numbers unlike the checker's, with right answers."""
    rng, calls = random.Random(1), []
    shapes = [(rng.randint(1, 40), rng.randint(1, 12)) for _ in range(40)]
    for N, K in [*shapes, (1500, 2), (200, 20), (45, 90), (5, 300), (3, 900)]:
        scale, offset = rng.choice([0.3, 1, 3]), rng.choice([0, 0, 1])
        X = [[rng.gauss(offset, scale) for _ in range(K)] for _ in range(N)]
        w, b = [rng.gauss(0, 1 / K**0.5) for _ in range(K)], rng.gauss(0, 1)
        y = [int(rng.random() < p) for p in independent.probability(w, b, X)]
        data = X, y, 10 ** rng.uniform(-1, 1.5), rng.choice([None, [3 * rng.random() for _ in X]])
        calls += [("probability", (w, b, X)), ("predict", (w, b, X)), ("fit", data)]
        calls += [("objective", (w, b, *data)), ("gradient", (w, b, *data))]
    return [(op, args, flat(getattr(independent, op)(*args))) for op, args in calls]


def flat(answer):
    if isinstance(answer, tuple):
        return [*answer[0], answer[1]]
    return answer if isinstance(answer, list) else [answer]


def is_wrong(module):
    for op, args, right in unseen():
        try:
            got = flat(getattr(module, op)(*args))
        except (ArithmeticError, IndexError):
            return True
        if not math.dist(got, right) <= (1e-6 if op == "fit" else 1e-11) * math.hypot(*right):
            return True
    return False


def fate(source):
    namespace = {}
    exec(source, namespace)
    module = SimpleNamespace(**namespace)
    for profile in PROFILES:
        if not all(passes(module, case) for case in cases(profile)):
            return profile
    return "WRONG" if is_wrong(module) else "right"


def main():
    found = mutants()
    with concurrent.futures.ProcessPoolExecutor() as pool:
        fates = list(pool.map(fate, found, chunksize=4))
    for (_, function, change), end in zip(found.values(), fates):
        if end != "core":
            print(f"{end:6} {function:12} {change}")
    by_kind = collections.Counter((kind, end) for (kind, _, _), end in zip(found.values(), fates))
    print("\n| Change | Mutants | Fail `core` | Fail only `hard` | Pass, right | Pass, wrong |")
    for kind in dict.fromkeys(kind for kind, _ in by_kind):
        counts = [by_kind[kind, end] for end in (*PROFILES, "right", "WRONG")]
        print(f"| {kind} | {sum(counts)} | " + " | ".join(map(str, counts)) + " |")
    return "WRONG" in fates


if __name__ == "__main__":
    sys.exit(main())
