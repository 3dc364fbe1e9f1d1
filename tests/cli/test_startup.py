"""What a command imports before it starts to work."""

import dataclasses
import subprocess
import sys

import pytest

import unriddle
from unriddle.cli import bytecode

OTHER_WORK = {
    *("numba", "rich", "pydantic", "igraph", "highspy", "pysat", "lark", "chardet", "narwhals", "starlette"),
    *("unriddle.games.tables.model", "unriddle.strategy.notations.outline", "unriddle.proofs", "unriddle.analysis"),
}


def modules_after(code):
    command = [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"]
    return set(subprocess.check_output(command, text=True).split())


@pytest.mark.parametrize(
    ("arguments", "absent"),
    [
        (["--help"], {"numpy", "numba", "rich"}),
        (["solve", "--help"], {"numpy", "numba"}),
        (["solve", "ab:3x4", "--max-guesses", "9", "--goal", "reveal"], OTHER_WORK),
        (["advise", "mastermind", "1234=1A1B", "1356=2A0B"], OTHER_WORK | {"numpy.ma"}),
        (["advise", "wordle", "salet=BYBBY", "train=YYYBB"], OTHER_WORK),
    ],
)
def test_heavy_libraries_stay_out(arguments, absent):
    modules = modules_after(f"import unriddle.cli; unriddle.cli.main({arguments})")
    assert "typer" in modules
    assert not absent & modules


@pytest.mark.parametrize(
    ("call", "kinds"),
    [
        ("solve('ab:3x4')", {"listed"}),
        ("advise('ab:3x4')", {"listed"}),
        ("solve('ulam:50,lies=1')", {"ranges"}),
        ("advise('number:5,lies=1')", {"lies", "words"}),  # for drawing a familiar word
    ],
)
def test_only_the_kind_of_the_game_is_loaded(call, kinds):
    modules = modules_after(f"import unriddle; unriddle.{call}")
    assert {
        name.split(".")[2] for name in modules if name.startswith("unriddle.kinds.") and name.count(".") > 2
    } == kinds


def test_the_verifier_imports_no_search():
    modules = modules_after("from unriddle import verify")
    assert "unriddle.strategy.replay" in modules
    assert not {"numba", "unriddle.search"} & modules


def test_every_public_name_exists():
    assert all(getattr(unriddle, name) for name in unriddle.__all__)


@pytest.fixture
def define(tmp_path, monkeypatch):
    """Defines a dataclass as a command would, and returns it with the number of its methods that were compiled."""
    monkeypatch.setattr(bytecode, "_path", lambda module: str(tmp_path / "methods.pyc"))
    monkeypatch.setattr(sys, "dont_write_bytecode", False)

    def defined(*fields):
        compiled = []
        monkeypatch.setattr(bytecode, "compile", lambda *given: compiled.append(given) or compile(*given), False)
        with bytecode.reusing_dataclass_code():
            kind = dataclasses.make_dataclass("Point", fields, frozen=True)
        return kind, len(compiled)

    return defined


def test_the_code_of_a_dataclass_is_compiled_once_and_is_never_stale(define):
    assert define("x", ("y", int, 1))[1] > 0
    point, compiled = define("x", ("y", int, 2))
    assert (repr(point(0)), compiled) == ("Point(x=0, y=2)", 0)
    assert repr(define("x", "z")[0](3, 4)) == "Point(x=3, z=4)"


def test_damaged_code_is_compiled_again(define, tmp_path):
    define("width")
    path = tmp_path / "methods.pyc"
    path.write_bytes(path.read_bytes().replace(b"Frozen", b"Broken"))
    point, compiled = define("width")
    assert compiled and point(1) == point(1)
    assert define("width")[1] == 0
