"""Imports run one way. Those inside functions and those for type checkers count too."""

import ast
import functools
from pathlib import Path

import pytest

import unriddle

PACKAGE = Path(unriddle.__file__).parent
LAYERS = ["games", "strategy", "search", "proofs", "analysis", "web", "bench", "cli"]
"""From the bottom up. The package's own modules, such as errors.py, lie below them all."""
FRONT_ENDS = {"web", "bench", "cli"}
FACADES = {"__init__", "__main__", "logic"}
"""They only name what lies elsewhere, so none but a front end may import them."""


def home(module):
    """The layer or the top-level module that an import reaches."""
    name = [*module.split("."), ""][1]
    return name if name in LAYERS or (PACKAGE / f"{name}.py").is_file() else "__init__"


@functools.cache
def imports(path):
    found = []
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        else:
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        found += [name for name in names if name.partition(".")[0] == "unriddle"]
    return found


def rank(part):
    if part in FACADES:
        return LAYERS.index("analysis") + 0.5
    return LAYERS.index(part) if part in LAYERS else -1


def test_every_folder_is_a_layer():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == set(LAYERS)


@pytest.mark.parametrize("part", [*LAYERS, *sorted(p.stem for p in PACKAGE.glob("*.py") if p.stem != "__main__")])
def test_nothing_imports_from_above(part):
    paths = sorted((PACKAGE / part).rglob("*.py")) if part in LAYERS else [PACKAGE / f"{part}.py"]
    assert [(path.name, name) for path in paths for name in imports(path) if rank(home(name)) > rank(part)] == []


def test_front_ends_meet_only_where_the_command_starts_another():
    found = {
        (path.relative_to(PACKAGE).as_posix(), home(name))
        for part in FRONT_ENDS
        for path in (PACKAGE / part).rglob("*.py")
        for name in imports(path)
        if home(name) in FRONT_ENDS - {part}
    }
    assert found == {("cli/serve.py", "web"), ("cli/bench.py", "bench")}
