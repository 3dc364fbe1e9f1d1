"""A path may hold a drive letter, backslashes, blanks and commas, wherever it stands.

On POSIX the folders of Windows are simply part of a file's name.
"""

import json
import os
from pathlib import Path

import pytest
from paths import EXAMPLES

from unriddle import InputError, load_game, load_strategy, save_game, solve
from unriddle.cli import main
from unriddle.cli.bench import _specs_in
from unriddle.games.spec import Spec

FOLDERS = ["OneDrive - Acme, Inc./", "coins, 2024/", "a,b,c/old.game, copy/#1 (x)/"]
if os.name == "posix":
    FOLDERS.append("C:\\Users\\Ann Lee\\OneDrive - Acme, Inc\\")
TABLE = "Name,Wings,Legs\nant,no,6\nbee,yes,6\ncat,no,4\n"


@pytest.fixture(params=FOLDERS)
def place(request, tmp_path, monkeypatch):
    """Writes a file in the folder, and returns its path."""
    monkeypatch.chdir(tmp_path)

    def place(name, text=""):
        path = Path(request.param + name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return request.param + name

    return place


def test_a_table_with_options_weights_and_its_strategy(place, capsys):
    table, strategy = place("bugs, all.csv", TABLE), place("best, so far.json")
    weights = place("odds, new.csv", "Name,Old,New\nant,1,1\nbee,1,1\ncat,1,8\n")
    assert load_game(f"{table},ignore=Legs").guesses == ("Wings",)
    assert main(["solve", table, "--weights", f"{weights},weights=New", "-o", strategy, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["file"] == strategy
    assert load_strategy(strategy).tree.guess == "Legs"
    assert main(["convert", strategy, "-o", page := place("key.html")]) == 0
    assert "<title>Key to bugs, all</title>" in Path(page).read_text(encoding="utf-8")


@pytest.mark.parametrize("family", ["words:", "words:3,", "wordle:3,"])
def test_word_lists(place, family):
    answers = place("answers, easy.csv", "Word,French\ncat,rue\ndog,mer\n") + "#column=French"
    game = load_game(f"{family}answers={answers},hard=yes,guesses={place('more', 'eau')}")
    assert (sorted(game.secrets), sorted(game.guesses)) == (["mer", "rue"], ["eau", "mer", "rue"])
    assert "hard=yes" in game.spec
    assert load_game(game.spec).secrets == game.secrets


def test_a_strategy_keeps_the_path_of_its_word_list(place):
    spec, strategy = "words:answers=" + place("list.txt", "cat\ndog\n"), place("best.json")
    assert main(["solve", spec, "-o", strategy]) == 0
    assert load_strategy(strategy).game.spec == spec


def test_saved_games_and_the_language(place):
    save_game(load_game("mastermind:2x2"), saved := place("my, game.json"))
    assert solve(saved).score.total == 8
    text = (EXAMPLES / "lamps.game").read_text(encoding="utf-8")
    path = place("my, rules.game", text)
    assert load_game(f"{path},symmetry=no").secret_count == load_game(path).secret_count > 1


def test_a_file_that_is_no_game_is_named_whole(place):
    path = place("list.txt")
    with pytest.raises(InputError, match="is not a game") as caught:
        load_game(path)
    assert path in str(caught.value)


def test_bench_keeps_a_path_whole(place):
    table, words = place("bugs.csv", TABLE), "words:answers=" + place("list.txt", "cat\ndog\n")
    assert (_specs_in(table), _specs_in(words)) == ([table], [words])
    assert _specs_in("a/b.csv,c/d.csv ab:3x4") == ["a/b.csv", "c/d.csv", "ab:3x4"]


def test_an_option_after_a_path_is_still_an_option():
    assert Spec.parse("words:answers=a.txt,pattern=d....").options == {"answers": "a.txt", "pattern": "d...."}
    with pytest.raises(InputError, match="'hard' should have the form key=value"):
        Spec.parse("words:answers=a.txt,hard,guesses=b.txt")
