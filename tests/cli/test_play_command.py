import fcntl
import io
import os
import re
import select
import subprocess
import sys
import termios
from contextlib import closing, suppress

import pytest
from paths import EXAMPLES
from random_tables import write_table

import unriddle
from unriddle.cli import main

PRINTER = str(EXAMPLES / "printer.csv")
ESCAPES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
COLOUR = re.compile(r"\x1b\[(?:[0-9]+;)*(?:[349][0-8]|10[0-7])[;m]")
PROMPT = re.compile(r"(?:Guess|Question|Answer|Reply|Row and|Is that)[^\n>]*> $")
CTRL_C = "\x03"
PATIENCE = 600  # seconds: the kernels may have to be compiled


def take_terminal():
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)  # so that Ctrl-C becomes a signal


class Player:
    """At a pseudo-terminal. `seen` is the text since the last key, and `code` the exit code once there is one."""

    def __init__(self, *arguments, **variables):
        inherited = {key: value for key, value in os.environ.items() if key not in ("NO_COLOR", "FORCE_COLOR")}
        self.terminal, other_end = os.openpty()
        self.process = subprocess.Popen(
            [sys.executable, "-m", "unriddle", "play", *arguments],
            **dict.fromkeys(("stdin", "stdout", "stderr"), other_end),
            env=inherited | {"TERM": "xterm-256color"} | variables,
            start_new_session=True,
            preexec_fn=take_terminal,
        )
        os.close(other_end)
        self.raw, self.seen, self.code = "", "", None
        self.press("")

    def type(self, line):
        return self.press(f"{line}\n")

    def press(self, keys):
        os.write(self.terminal, keys.encode())
        if keys == CTRL_C and not select.select([self.terminal], [], [], 5)[0]:
            # Python's `input` misses a signal that falls between showing the prompt and starting to wait.
            os.write(self.terminal, keys.encode())
        start, self.seen = len(self.raw), ""
        while self.code is None and not PROMPT.search(self.seen):
            assert select.select([self.terminal], [], [], PATIENCE)[0], self.seen
            shown = b""
            with suppress(OSError):  # how Linux reports the end
                shown = os.read(self.terminal, 4096)
            self.raw += shown.decode(errors="replace")
            self.seen = ESCAPES.sub("", self.raw[start:])
            self.code = None if shown else self.process.wait()
        assert "Traceback" not in self.seen
        return self.seen

    @property
    def guess(self):
        return re.findall(r"(?:Guess|Question) \d+: (.+?)  \(", self.seen)[-1]

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self.terminal)


@pytest.fixture
def piped(capsys, monkeypatch):
    def piped(arguments, *lines):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        return main(["play", *arguments.split()]), *capsys.readouterr()

    return piped


@pytest.fixture
def words(tmp_path):
    (tmp_path / "words.txt").write_text("hint\nmint\nquit\nsuit\nlamp\n")
    return f"words:answers={tmp_path / 'words.txt'}"


def test_a_breaker_follows_hints_to_the_secret():
    with closing(Player("mastermind:3x4", "--seed", "7", "--max-guesses", "4")) as player:
        assert "needs 3 pegs" in player.type("12")
        assert player.seen.endswith("Guess 1 of 4> ")
        while player.code is None:
            player.type(re.search(r"Hint: (\d+) \(proved best", player.type("?"))[1])
        assert re.search(
            rf"Solved in .* hints?\. The secret was {unriddle.draw_secret('mastermind:3x4', seed=7)}", player.seen
        )
        assert player.code == 0
        assert COLOUR.search(player.raw)


def test_a_maker_undoes_a_reply_and_repairs_a_contradiction():
    game = unriddle.load_game("number:7")
    with closing(Player(game.spec, "--as", "maker", NO_COLOR="1")) as player:
        assert player.guess == "4"
        assert "not a reply" in player.type("maybe")
        player.type("high")
        player.type("undo")
        assert player.guess == "4"
        for reply in "high", "low", "low":  # the secret is 5, so the first is wrong
            player.type(reply)
        assert player.seen.endswith("or undo> ")
        assert "from 1 to 3" in player.type("9 low")
        player.type("1 low")
        while player.code is None:
            player.type(game.reply(player.guess, "5"))
        assert ("Your secret is 5." in player.seen, player.code) == (True, 0)
        assert not COLOUR.search(player.raw)


@pytest.mark.parametrize(
    ("role", "key", "message", "code"),
    [("breaker", "\x04", "You gave up", 0), ("maker", "\x04", "Stopped", 0), ("breaker", CTRL_C, "Interrupted", 130)],
)
def test_control_keys_end_the_game(role, key, message, code):
    with closing(Player("number:7", "--as", role)) as player:
        assert message in player.press(key)
        assert player.code == code


def test_the_devil_outlasts_the_limit(piped):
    code, out, _ = piped("number:8 --devil --max-guesses 3", 4, 6, 7)
    assert (code, "You are out of guesses. The secret was 8." in out, "\x1b" in out) == (0, True, False)


def test_a_hint_goes_on_when_the_limit_is_out_of_reach(piped):
    _, out, err = piped("number:7 --max-guesses 2", "?")
    assert "Hint: 4" in out
    assert err


def test_a_game_too_large_to_search_is_played_without_hints(piped):
    code, out, _ = piped("number:100000 --devil", 60000, "?")
    assert (code, "60000  >" in out, "No hint." in out, "No grades." in out) == (0, True, True, True)


def test_a_word_wins_over_a_command(piped, words):
    _, out, _ = piped(f"{words} --devil", "hint", ":hint", "help", "list", ":quit")
    assert re.search(r"1   h  i  n  t   [GYB]{4}\n", out)
    assert (out.count("Hint:"), "Ctrl-D" in out, "You gave up" in out) == (1, True, True)


@pytest.mark.parametrize(("option", "message"), [(",hard=yes", "in hard mode"), (" --consistent", "row 1 would")])
def test_a_forbidden_guess_costs_nothing(piped, words, tmp_path, option, message):
    (tmp_path / "weights.csv").write_text("hint,0\nmint,1\nquit,0\nsuit,0\nlamp,0\n")
    _, out, _ = piped(f"{words}{option} --weights {tmp_path / 'weights.csv'}", "hint", "lamp", "mint")
    assert message in out
    assert "Solved in 2 guesses." in out


def test_a_breaker_names_the_answer_of_a_table(piped, tmp_path):
    spec = write_table(tmp_path / "t.csv", [["name", "[red]big?"], ["[bold]a :smile:", "[/x]"], ["b", "no"]])
    _, out, _ = piped(f"{spec} --devil", "1", "b", "[bold]a :smile:")
    assert "1  [red]big?  [/x]\n" in out
    assert "b cannot be the secret" in out
    assert "Solved in 1 question. The secret was [bold]a :smile:." in out


def test_a_maker_follows_a_strategy_and_may_reject_its_answer(piped, tmp_path):
    solution = unriddle.solve(PRINTER, first="Does it grind?")
    unriddle.save_strategy(solution.strategy, tmp_path / "s.json")
    node, replies = solution.strategy.tree, []
    while isinstance(node, unriddle.Node):
        replies.append(solution.game.reply(node.guess, "Paper jam"))
        node = node.next[replies[-1]]
    arguments = f"{PRINTER} --as maker --strategy {tmp_path / 's.json'}"
    code, out, _ = piped(arguments, *replies, "no", "undo", replies[-1], "yes")
    assert (code, out.count("The fault is Paper jam."), "Question 1: Does it grind?" in out) == (0, 2, True)


def test_an_unresolved_contradiction_exits_with_1(piped):
    assert piped("number:3 --as maker", "low", "low")[0] == 1


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ("ab --as maker --devil", 2, "--devil does not apply"),
        ("ab --devil --seed 1", 2, "--seed does not apply"),
        ("ab --max-guesses 0", 2, "at least 1"),
        (f"{PRINTER} --goal reveal", 2, "does not apply"),
        ("number:8 --as maker --max-guesses 3", 1, "3 guesses"),
    ],
)
def test_options_are_refused_before_the_game_starts(piped, arguments, code, message):
    found, out, err = piped(arguments)
    assert (found, out) == (code, "")
    assert message in err


@pytest.mark.parametrize("role", ["breaker", "maker"])
def test_a_game_of_the_catalogue_is_explained_in_its_own_words(role, piped):
    _, out, _ = piped(f"bags:3 --as {role}", ":quit")
    assert "There are 3 bags of coins" in out
    assert "variables" not in out
