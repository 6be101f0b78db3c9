"""Imports run one way, as docs/architecture.md draws them."""

import ast
import graphlib

import pytest
from helpers import ROOT

PACKAGE = ROOT / "logreg_ref"
LAYERS = [
    ["reference", "endings"],
    ["numpy_backend", "files"],
    ["backends"],
    ["data"],
    ["evaluation", "modelfile", "folds"],
    ["fitting"],
    ["statistics", "blame"],
    ["model"],
    ["api"],
    ["crossval"],
    ["__init__"],
    ["conformance", "export", "explain", "estimator"],
    ["cli"],
    ["__main__"],
]
LEVEL = {name: k for k, layer in enumerate(LAYERS) for name in layer}
FILES = sorted(PACKAGE.rglob("*.py"))


def imports(path):
    """What a file imports at run time, as dotted names."""
    here = path.relative_to(ROOT).parts[:-1]
    tree = ast.parse(path.read_text(encoding="utf-8"))
    tree.body = [n for n in tree.body if getattr(getattr(n, "test", 0), "id", 0) != "TYPE_CHECKING"]
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = here[: len(here) - node.level + 1] if node.level else ()
            for name in [node.module] if node.module else [alias.name for alias in node.names]:
                yield ".".join([*base, name])


@pytest.mark.parametrize("path", FILES, ids=lambda path: str(path.relative_to(PACKAGE)))
def test_a_file_imports_only_from_below(path):
    own = path.relative_to(PACKAGE).with_suffix("").parts[0]
    for name in imports(path):
        package, part, *_ = [*name.split("."), ""]
        if package == "logreg_ref":
            assert part == own or LEVEL[part.replace("__version__", "__init__")] < LEVEL[own], name
        elif own == "reference":
            assert name == "math"


def test_no_import_goes_in_a_circle():
    graph = {".".join(p.relative_to(ROOT).with_suffix("").parts): set(imports(p)) for p in FILES}
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) >= len(FILES)


def test_the_textbook_needs_no_safeguard():
    for name in ("formulas", "solvers", "linesearch", "stopping", "linalg"):
        assert not [i for i in imports(PACKAGE / "reference" / f"{name}.py") if "safeguards" in i]


def test_the_oracle_imports_neither_backend():
    for name in ("oracle.py", "make_vectors.py", "wrong.py"):
        assert not [i for i in imports(ROOT / "tests" / name) if i.startswith("logreg_ref")]
