import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

import unriddle
from unriddle.cli import main


@pytest.fixture(autouse=True)
def saved(small_strategy, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    unriddle.save_strategy(small_strategy, "small.json")


def texts(path):
    return [element.text for element in ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")]


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("solve mastermind:2x2 --method first", "mastermind:2x2"),
        ("verify small.json", "4 secrets, average 2.0000, worst case 3"),
        ("codemaker small.json", "2.500"),
        ("duel small.json small.json", "Draw 37.50%"),
    ],
)
def test_each_command_draws(line, text):
    assert main([*line.split(), "--plot", "out.svg"]) == 0
    assert text in texts("out.svg")


def test_png():
    assert main(["verify", "small.json", "--plot", "out.PNG"]) == 0
    assert Path("out.PNG").read_bytes().startswith(b"\x89PNG")


def test_names_stay_text():
    Path("small.json").rename(name := "$x^$<b>&\x01.json")
    assert main(["duel", name, name, "--plot", "out.svg"]) == 0
    assert "Player: $x^$<b>& .json, average 2.0000" in texts("out.svg")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("mastermind --plot out.pdf", ".svg or .png"),
        ("mastermind --plot absent/out.svg", "no folder"),
        ("mastermind --plot out.svg -o out.svg --to json", "both name"),
        ("ulam:8,lies=1 --plot out.svg", "no distribution"),
    ],
)
def test_refused_before_any_search(arguments, cause, monkeypatch, capsys):
    monkeypatch.setattr(unriddle, "solve", lambda *arguments, **options: pytest.fail("searched"))
    assert main(["solve", *arguments.split()]) == 2
    assert cause in capsys.readouterr().err


def test_a_missing_extra_is_named(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert main(["verify", "small.json", "--plot", "out.svg"]) == 2
    assert "unriddle[plot]" in capsys.readouterr().err
