"""No name can reverse the text around it, and names in right-to-left scripts stay whole."""

import io
import json
import re
from pathlib import Path

import pytest
from paths import EXAMPLES

import unriddle
from unriddle.cli import main

CONTROLS = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
NAMES = [f"an{CONTROLS}na", "שָׁלוֹם\u200f", "می\u200cخواهم", "عربي\u061c\u200d"]  # noqa: RUF001
QUESTION = "ta\u202ell"


@pytest.fixture(params=["table", "saved game", "spec"])
def spec(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if request.param == "saved game":
        game = unriddle.game_from(
            NAMES, lambda guess, secret: f"r\u202e{NAMES.index(secret)}", [QUESTION], goal="determine"
        )
        unriddle.save_game(game, "game.json")
        assert is_safe(Path("game.json").read_text("utf-8"))
        return "game.json"
    path = Path("t\u202e.csv" if request.param == "spec" else "t.csv")
    rows = [f"name,{QUESTION}", *(f"{name},r\u202e{letter}" for name, letter in zip(NAMES, "abcd", strict=True))]
    path.write_text("\n".join(rows), "utf-8")
    return str(path)


def is_safe(text):
    return set(CONTROLS).isdisjoint(text)


def test_the_terminal_shows_no_control(spec, capsys, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("tall\nanna\n"))
    for command, *more in ["info"], ["solve"], ["advise"], ["rank"], ["play", "--seed", "1"], ["advise", "tall=zzz"]:
        main([command, spec, *more])
    out, err = capsys.readouterr()
    assert is_safe(out + err) and all(name in out for name in ["anna", *NAMES[1:]])


def test_a_name_is_typed_as_it_is_shown_and_json_keeps_it(spec, capsys):
    game = unriddle.load_game(spec)
    reply = game.reply("tall", "anna").replace("\u202e", "")
    assert main(["advise", spec, f"tall={reply}", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["answer"] == NAMES[0]


def test_no_file_shows_a_control_and_stored_names_stay_whole(spec):
    solution = unriddle.solve(spec)
    assert is_safe(solution._repr_html_() + unriddle.advise(spec)._repr_html_())
    for notation in "key", "dot", "html", "svg", "json", "paths":
        unriddle.save_strategy(solution.strategy, "out", to=notation)
        text = Path("out").read_text("utf-8")
        if notation == "paths":  # its first line must name the game's file exactly
            text = text.partition("\n")[2]
        assert is_safe(text) and all(name in text for name in NAMES[1:]), notation
        if notation in ("json", "paths"):
            assert unriddle.load_strategy("out", spec).tree == solution.strategy.tree
    unriddle.save_strategy(solution.strategy, "out.json")
    raw = json.dumps(json.loads(Path("out.json").read_text("utf-8")), ensure_ascii=False)  # as stored files may have it
    Path("out.json").write_text(raw, "utf-8")
    assert unriddle.load_strategy("out.json").game.secrets == solution.strategy.game.secrets


def test_words_and_the_language_refuse_a_control(tmp_path, capsys):
    (words := tmp_path / "words.txt").write_text("cr\u202eane\nslate\n", "utf-8")
    lamps = (EXAMPLES / "lamps.game").read_text("utf-8")
    (source := tmp_path / "lamps.game").write_text(re.sub(r"(?m)^([^#\n]*?['\"]\w)", "\\1\u202e", lamps), "utf-8")
    for spec in f"words:answers={words}", str(source):
        assert main(["info", spec]) == 2
        assert is_safe("".join(capsys.readouterr()))
