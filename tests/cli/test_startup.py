"""What a command imports before it starts to work."""

import subprocess
import sys

import pytest

import unriddle


def modules_after(code):
    command = [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"]
    return set(subprocess.check_output(command, text=True).split())


@pytest.mark.parametrize(
    ("arguments", "absent"),
    [
        (["--help"], {"numpy", "numba", "rich"}),
        (["solve", "--help"], {"numpy", "numba"}),
        (["solve", "ab:3x4", "--max-guesses", "9", "--goal", "reveal"], {"numba"}),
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
