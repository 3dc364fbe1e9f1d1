import json

import pytest
import typer

import unriddle
from unriddle.cli import main
from unriddle.cli.app import build_app
from unriddle.cli.options import parse_size

COMMANDS = sorted(typer.main.get_command(build_app()).commands)


def test_solve_then_verify(run, data_folder):
    code, out, _ = run("solve mastermind:3x3 --json --memory 512M -o best.json")
    solved = json.loads(out)
    assert (code, solved["game"], solved["total"], solved["lower_bound"]) == (0, "mastermind:3x3", 73, 73)
    assert (solved["optimal"], solved["average"], sum(solved["distribution"].values())) == (True, 73 / 27, 27)
    assert {"first", "seconds", "secrets", "worst"} <= solved.keys()
    assert json.loads(run("verify best.json --json")[1]).items() <= solved.items()
    assert not data_folder.exists()


def test_solve_passes_its_options_on(run, tmp_path):
    (tmp_path / "w.csv").write_text("333,50\n")
    options = "--objective worst-then-average --goal determine --max-guesses 4 --consistent --first 111 --threads 1"
    _, out, _ = run(f"solve mastermind:3x3 {options} --weights w.csv,others=1 --json")
    expected = unriddle.solve(
        "mastermind:3x3",
        objective="worst-then-average",
        goal="determine",
        consistent=True,
        first="111",
        weights={"333": 50, ...: 1},
    )
    assert unriddle.load_strategy(json.loads(out)["file"]).tree == expected.strategy.tree


def test_no_strategy(run):
    code, out, err = run("solve mastermind:3x3 --max-guesses 2 --json")
    assert code == 1
    assert json.loads(out)["error"] in err


def test_verify(run, small_strategy):
    unriddle.save_strategy(small_strategy, "small.json")
    assert "2.0000" in run("verify small.json")[1]
    code, out, err = run("verify small.json --game mastermind:2x3 --json")
    assert (code, json.loads(out)["secret"]) == (1, "13")
    assert "secret 13" in err


def test_info(run):
    assert "22622" in run("info ab")[1]
    expected = {"secrets": 5040, "guesses": 5040, "lower_bound": 22622, "well_formed": True}
    assert json.loads(run("info ab --json")[1]).items() >= expected.items()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("slove ab", "solve"),
        ("solve", "GAME"),
        ("solve ab --fast", "--fast"),
        ("solve mastremind", "'mastermind'"),
        ("solve ab:5x3 --json", "ab:3x5"),
        ("solve mastermind:12x12", "mastermind:12x12"),
        ("solve ab --objective best", "worst-then-average"),
        ("solve ab --first 0012", "twice"),
        ("solve ab --threads 0", "thread"),
        ("solve ab --max-guesses -1", "guesses"),
        ("solve ab --memory lots", "512M"),
        ("solve ab --memory 1K", "memory"),
        ("solve ab --weights absent.csv", "absent.csv"),
        ("verify absent.json", "absent.json"),
        ("bench signatur", "'signature'"),
        ("bench exact --baseline absent", "absent"),
    ],
)
def test_refusals(run, line, message):
    code, out, err = run(line)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert message in err


@pytest.mark.parametrize(("text", "size"), [("512M", 512 << 20), ("2GiB", 2 << 30), ("1.5 gb", 3 << 29), ("99", 99)])
def test_sizes(text, size):
    assert parse_size(text) == size


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_has_an_example(run, command):
    code, out, _ = run(f"{command} --help")
    assert code == 0
    assert f"Example:\n    unriddle {command}" in out


def test_a_flag_that_belongs_to_the_game_says_where_it_goes(capsys):
    assert main(["advise", "wordle", "--hard"]) == 2
    assert "GAME,hard=yes" in capsys.readouterr().err
    assert main(["advise", "wordle", "--weights"]) == 2
    assert "requires an argument" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("flag", "line"),
    [
        ("--first", "solve mastermind:2x2 --first 11 --first 12"),
        ("--first", "advise mastermind:2x2 --first=11 --first=12"),
        ("--first", "play number:7 --as maker --first 2 --first 6"),
        ("--secret", "grade mastermind:2x2 11 --secret 11 --secret 12"),
        ("--output", "solve mastermind:2x2 -o a.json --output b.json"),
        ("--seed", "puzzle make mastermind:2x2 --seed 1 --seed 2"),
    ],
)
def test_a_second_value_for_an_option_is_refused(flag, line, capsys):
    assert main(line.split()) == 2
    assert f"{flag} is given more than once" in capsys.readouterr().err


def test_an_option_that_drops_nothing_may_be_repeated():
    line = "advise mastermind:2x3 --exclude 11 --exclude 12 --json --json --threads 2 --threads 1"
    assert main(line.split()) == 0
