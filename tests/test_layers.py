"""Imports run one way and in no cycle, and nothing above kinds/ asks which kind of game it has."""

import ast
import functools
import graphlib
import re
from pathlib import Path

import unriddle
from unriddle.kinds.registry import KINDS

PACKAGE = Path(unriddle.__file__).parent
LAYERS = [
    *["jit", "readers", "games", "strategy", "search", "engine", "kinds", "proofs", "analysis", "advice", "play"],
    *["front", "wasm", "web", "bench", "cli"],
]
"""From the bottom up. The package's own modules, such as errors.py, lie below them all."""
FRONT_ENDS = {"web", "bench", "cli"}
FACADES = {"", "logic", "gym"}
"""The package itself and its public modules, which stand beside front/."""

KNOW_KINDS = "kinds/", "games/", "readers/", "proofs/checker/"
"""The checker has its own reply rules, so it must know the games."""
FLAGS = {"boards", "table_rules", "number_ranges", "rich_table", "generates"}
SHOW_FLAGS = {
    "cli/data_folder.py": {"table_rules"},
    "cli/grade.py": {"table_rules", "boards"},
    "cli/output.py": {"table_rules", "lies"},
    "cli/play/breaker.py": {"lies"},
    "cli/play/maker.py": {"lies"},
    "cli/play/session.py": {"table_rules"},
    "cli/play/spectator.py": {"lies"},
    "cli/plots.py": {"lies"},
    "cli/static.py": {"lies"},
    "web/descriptions.py": {"table_rules", "boards"},
    "play/match.py": {"lies"},
    "analysis/static/given.py": {"lies"},
    "engine/anytime/checkpoint.py": {"table_rules"},
    "strategy/notations/wording.py": {"table_rules", "boards", "lies"},
}
"""The files that read a flag to word a message, to draw a game or to recognise a user's file."""


@functools.cache
def sources():
    return {path.relative_to(PACKAGE).as_posix(): path for path in sorted(PACKAGE.rglob("*.py"))}


@functools.cache
def nodes(path, with_types=False):
    """Without `with_types`, all but those that only type checkers see."""
    found, pending = [], [ast.parse(path.read_text(encoding="utf-8"))]
    while pending:
        node = pending.pop()
        if with_types or not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
            found.append(node)
            pending += ast.iter_child_nodes(node)
    return found


@functools.cache
def graph(with_types=False):
    """From each module to those that it imports: at its top, in a function, or by a string in a registry.

    families.py holds only text, and load.py imports the modules that it names.
    """
    modules = {f"unriddle/{name[:-3]}".replace("/", ".").removesuffix(".__init__"): p for name, p in sources().items()}
    modules["unriddle"] = PACKAGE / "__init__.pyi"
    edges = {}
    for module, path in modules.items():
        package = module if path.stem == "__init__" else module.rpartition(".")[0]
        is_registry = re.search(r"import_module\(|resolve_name\(", path.read_text(encoding="utf-8"))
        names, listed = [], nodes(PACKAGE / "games/families.py") if module == "unriddle.games.load" else []
        for node in [*nodes(path, with_types), *(node for node in listed if isinstance(node, ast.Constant))]:
            if isinstance(node, ast.Import):
                names += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                assert not node.level or module == "unriddle", f"{path} has a relative import"
                source = f"unriddle.{node.module}" if node.level else node.module
                names += [f"{source}.{a.name}" if f"{source}.{a.name}" in modules else source for a in node.names]
            elif is_registry and isinstance(node, ast.Constant) and isinstance(node.value, str):
                address = node.value.partition(":")[0]
                names += [address] if "." in address else []
                names.append(f"{package}.{address.lstrip('.')}")
        edges[module] = {name for name in names if name in modules and name != module}
    return edges


def reach(module):
    found, pending = set(), [module]
    while pending:
        new = graph()[pending.pop()] - found
        found |= new
        pending += new
    return found


def home(module):
    """The layer or the top-level module. It is empty for the package itself."""
    return [*module.split("."), ""][1]


def rank(module):
    part = "front" if home(module) in FACADES else home(module)
    return LAYERS.index(part) if part in LAYERS else -1


def test_every_folder_is_a_layer():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == set(LAYERS)


def test_nothing_imports_from_above():
    edges = [(module, other) for module, others in graph(with_types=True).items() for other in others]
    assert [edge for edge in edges if rank(edge[1]) > rank(edge[0]) and edge[0] != "unriddle.__main__"] == []


def test_front_ends_meet_only_where_the_command_starts_another():
    found = {
        (module, home(other))
        for module, others in graph().items()
        for other in others
        if home(module) in FRONT_ENDS and home(other) in FRONT_ENDS - {home(module)}
    }
    assert found == {("unriddle.cli.serve", "web"), ("unriddle.cli.bench", "bench")}


def test_the_graph_has_late_imports_and_those_of_the_registries():
    assert "unriddle.kinds.listed.listed_ranker" in graph()["unriddle.kinds.listed.listed_position"]
    assert "unriddle.kinds.lies.lying_verifier" in graph()["unriddle.kinds.registry"]
    assert "unriddle.games.ulam" in graph()["unriddle.games.load"]
    assert "unriddle.cli.solve" in graph()["unriddle.cli.app"]
    assert "unriddle" in graph()["unriddle.front.compilation"]


def test_there_is_no_import_cycle():
    assert len([*graphlib.TopologicalSorter(graph()).static_order()]) == len(graph())


def test_no_verifier_and_no_checker_can_reach_a_search():
    verifiers = {re.sub(r"^\.", "unriddle.kinds.", kind.verifier) for kind in KINDS}
    checker = {module for module in graph() if module.startswith("unriddle.proofs.checker")}
    for module in verifiers | checker:
        above = {other for other in reach(module) if rank(other) > LAYERS.index("strategy")}
        assert above <= verifiers | checker, module


def flags_read(path):
    """The flags, and `lies` where it serves as a yes or no and not as a number."""
    found = set()
    for node in nodes(path):
        if isinstance(node, ast.Name):
            found |= {node.id} - {"boards"}
        elif isinstance(node, ast.Attribute) and not re.fullmatch(
            "advice|details|probes|players", ast.unparse(node.value)
        ):
            found.add(node.attr)
        elif isinstance(node, ast.Constant):  # for getattr
            found |= {node.value} - {"boards"}
    found &= FLAGS
    tests = []
    for node in nodes(path):
        match node:
            case ast.If(test=test) | ast.IfExp(test=test) | ast.While(test=test) | ast.UnaryOp(ast.Not(), test):
                tests.append(test)
            case ast.BoolOp(values=values) | ast.comprehension(ifs=values):
                tests += values
            case ast.Compare(left=left, comparators=[ast.Constant()]):
                tests.append(left)
    return found | {"lies" for test in tests if re.fullmatch(r"[\w.]*game\.lies", ast.unparse(test))}


def test_flags_are_read_only_by_those_who_know_the_kinds_or_show_them():
    found = {name: flags_read(path) for name, path in sources().items() if not name.startswith(KNOW_KINDS)}
    assert {name: flags for name, flags in found.items() if flags} == SHOW_FLAGS


def test_nothing_else_asks_for_the_class_of_a_game_or_a_position():
    found = [
        (name, ast.unparse(node))
        for name, path in sources().items()
        for node in nodes(path)
        if not name.startswith(KNOW_KINDS) and isinstance(node, ast.Call | ast.MatchClass)
        if re.match(r"(isinstance|issubclass)\(.*, .*\w(Game|Position)\b", ast.unparse(node))
        or (isinstance(node, ast.MatchClass) and re.search("Game|Position", ast.unparse(node.cls)))
    ]
    assert found == []


def test_only_what_is_made_for_one_kind_imports_from_its_folder():
    found = {
        (".".join(module.split(".")[1:3]), other.split(".")[2])
        for module, others in graph(with_types=True).items()
        for other in others
        if home(module) not in ("kinds", "bench") and home(other) == "kinds" and other.count(".") > 2
    }
    assert found == {
        ("analysis.complete", "listed"),
        ("analysis.equilibrium", "listed"),
        ("proofs.formulas", "patterns"),
    }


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
