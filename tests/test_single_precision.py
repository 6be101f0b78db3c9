"""The reference on a board with 32-bit floats, by simulation: every result is rounded to one."""

import ast
import functools
import importlib.abc
import importlib.util
import math
import sys
from array import array
from types import SimpleNamespace

import pytest
from helpers import ROOT, X6, Y6, distance, example

import logreg_ref as lr
from logreg_ref.conformance import assert_conforms

FOLDER = ROOT / "logreg_ref" / "reference"


def single(value):
    return array("f", [value])[0] if isinstance(value, float) else value


class Rounding(ast.NodeTransformer):
    def rounded(self, node):
        return ast.Call(ast.Name("single", ast.Load()), [self.generic_visit(node)], [])

    visit_BinOp = visit_Call = rounded

    def visit_Constant(self, node):
        return ast.Constant(single(node.value))

    def visit_AugAssign(self, node):
        value = ast.parse(f"single({ast.unparse(node.target)})", mode="eval").body
        return [self.generic_visit(node), ast.Assign([node.target], value)]

    def visit_Import(self, node):
        return ast.Pass()  # `math` is supplied, without its extended-precision sumprod


def place(name):
    return FOLDER.joinpath(*name.split(".")[1:])


class Loader(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def find_spec(self, name, path, target=None):
        if name.partition(".")[0] == "board":
            return importlib.util.spec_from_loader(name, self, is_package=place(name).is_dir())
        return None

    def exec_module(self, module):
        path = place(module.__name__)
        path = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
        tree = ast.fix_missing_locations(Rounding().visit(ast.parse(path.read_text("utf-8"))))
        vars(module).update(
            single=single,
            sum=lambda values: functools.reduce(lambda a, b: single(a + b), values, 0),
            math=SimpleNamespace(
                **{k: getattr(math, k) for k in ("exp", "log", "sqrt", "sin", "frexp", "isfinite")}
            ),
        )
        exec(compile(tree, str(path), "exec"), vars(module))


@pytest.fixture(scope="module")
def board():
    loader = Loader()
    sys.meta_path.insert(0, loader)  # it stays, as safeguards are imported when they are needed
    rounded = importlib.import_module("board")
    assert rounded.floats.EPS == 2.0**-23
    yield rounded
    sys.meta_path.remove(loader)


def floats(X):
    return [[single(x) for x in row] for row in X]


def test_it_passes_the_float32_profile(board):
    assert_conforms(board, "float32")


@pytest.mark.parametrize("solver", ["auto", "lbfgs"])
@pytest.mark.parametrize("options", [{}, {"standardize": True}, {"tol": 1e-12}], ids=str)
def test_iris_converges_to_the_digits_available(board, solver, options):
    X, y = example("iris")
    X, y = floats(X), [label == "virginica" for label in y]
    assert distance(board.fit(X, y, solver=solver, **options), lr.fit(X, y, **options)) < 1e-4


@pytest.mark.parametrize(
    "row", [lambda a, b: [1e4 * a, b], lambda a, b: [2020 + a, b], lambda a, b: [1e5 * a, 1e5 * a]]
)
def test_awkward_columns(board, row):
    X = floats([row(*x) for x in X6])
    assert distance(board.fit(X, Y6), lr.fit(X, Y6)) < 1e-4


def test_ties_and_separation(board):
    assert board.sigmoid(-1e-9) < 0.5 == board.sigmoid(0.0)
    with pytest.raises(board.ConvergenceError, match="separation"):
        board.fit([[0.0], [0.0], [1.0]], [0, 1, 1], 0)
