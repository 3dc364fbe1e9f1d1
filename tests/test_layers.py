"""Imports run one way, and no code outside games/ depends on how a game is built."""

import ast
import functools
import graphlib
import re
from pathlib import Path

import pytest

import unriddle

PACKAGE = Path(unriddle.__file__).parent
LAYERS = [
    *["jit", "readers", "games", "strategy", "search", "engine", "kinds", "proofs", "analysis", "advice"],
    *["play", "json_output", "json_results"],
    "web",
    "bench",
    "cli",
]
"""From the bottom up. The package's own modules, such as errors.py, lie below them all."""
FRONT_ENDS = {"web", "bench", "cli"}
FACADES = {"compilation", "__init__", "__main__", "logic", "gym"}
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
        return LAYERS.index("json_results") + 0.5
    return LAYERS.index(part) if part in LAYERS else -1


def test_every_folder_is_a_layer():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == set(LAYERS) - {"json_output", "json_results"}


@pytest.mark.parametrize("part", sorted({*LAYERS, *(p.stem for p in PACKAGE.glob("*.py"))} - {"__main__"}))
def test_nothing_imports_from_above(part):
    paths = sorted((PACKAGE / part).rglob("*.py")) if (PACKAGE / part).is_dir() else [PACKAGE / f"{part}.py"]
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


def sources():
    return {path.relative_to(PACKAGE).as_posix(): path for path in sorted(PACKAGE.rglob("*.py"))}


def nodes(path):
    """All but those that only type checkers see."""
    pending = [ast.parse(path.read_text(encoding="utf-8"))]
    while pending:
        node = pending.pop()
        if not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
            yield node
            pending += ast.iter_child_nodes(node)


def test_no_import_cycle_hides_in_a_function():
    modules = {"unriddle." + name[:-3].replace("/", ".").removesuffix(".__init__"): p for name, p in sources().items()}
    graph = {module: set() for module in modules}
    for module, path in modules.items():
        is_strict = module.startswith("unriddle.games.")  # there, imports for type checkers count too
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))) if is_strict else nodes(path):
            for alias in node.names if isinstance(node, ast.ImportFrom) else ():
                submodule = f"{node.module}.{alias.name}"
                graph[module].add(submodule if submodule in modules else node.module)
    assert len([*graphlib.TopologicalSorter(graph).static_order()]) >= len(modules)


def test_only_a_few_packages_ask_for_the_class_of_a_game():
    allowed = "games/", "kinds/", "proofs/checker/", "strategy/notations/"
    found = [
        (name, ast.unparse(node))
        for name, path in sources().items()
        for node in nodes(path)
        if not name.startswith(allowed) and isinstance(node, ast.Call | ast.MatchClass)
        if re.match(r"(isinstance|issubclass)\(.*, .*\wGame\b", ast.unparse(node))
        or (isinstance(node, ast.MatchClass) and "Game" in ast.unparse(node.cls))
    ]
    assert found == []


def test_no_private_member_of_a_game_is_read_outside_games():
    inside = [node for name, path in sources().items() if name.startswith("games/") for node in nodes(path)]
    members = {node.attr for node in inside if isinstance(node, ast.Attribute)}
    members |= {node.name for node in inside if isinstance(node, ast.FunctionDef)}
    private = {member for member in members if re.match("_[a-z]", member)}
    found = [
        (name, ast.unparse(node))
        for name, path in sources().items()
        for node in nodes(path)
        if not name.startswith("games/") and isinstance(node, ast.Attribute) and node.attr in private
        if not re.fullmatch(r"self|cls|super\(\)|self\._listed\(\)|\w*[Pp]osition", ast.unparse(node.value))
    ]
    assert found == []


def test_the_library_names_no_flag():
    found = [
        (name, node.value)
        for name, path in sources().items()
        for node in nodes(path)
        if not name.startswith(("cli/", "bench/")) and isinstance(node, ast.Constant) and isinstance(node.value, str)
        if re.search(r"(?<![\w(:-])--[a-z]{2}[a-z-]*(?![a-z:-])", node.value) and not node.value.startswith("--")
    ]
    assert found == []
