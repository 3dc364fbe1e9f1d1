"""Grading in bulk."""

import json
import random
import signal
import subprocess
import sys

import psutil
import pytest

import unriddle
from unriddle.advice import grade as grading
from unriddle.advice.summary import Summary
from unriddle.cli import main

SMALL = "mastermind:3x3"


@pytest.fixture
def batch(tmp_path, capsys):
    def run(spec, lines, *flags, code=0):
        path = tmp_path / "games.jsonl"
        text = "\r\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines)
        path.write_bytes(text.encode("utf-8-sig"))
        assert main(["grade", spec, "--batch", str(path), *(flags or ("--threads", "1"))]) == code
        return [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return run


@pytest.fixture
def words(tmp_path):
    (tmp_path / "w.txt").write_text("crane\nslate\nmoist\nbumpy\ndumpy\njumpy\nlumpy\nplate\ncrate\n")
    return f"words:answers={tmp_path / 'w.txt'}"


def random_games(game, count):
    source = random.Random(1)
    for number in range(count):
        secret = source.choice(game.secrets)
        guesses = [guess for guess in source.sample(game.guesses, 3) if guess != secret]
        yield {"id": number, "guesses": [*guesses, secret], "secret": secret}


def test_a_batch_in_which_nothing_is_graded_fails(batch):
    unreadable, good = {"history": [["1", "what"]]}, {"guesses": ["111"], "secret": "111"}
    lines = batch(SMALL, ["no json", unreadable], code=2)
    assert "error" in lines[0] and faults(lines[1]) == ["unreadable"]
    assert len(batch(SMALL, ["no json", good])) == 2


@pytest.mark.parametrize("threads", ["1", "2"])
def test_an_excluded_guess_is_neither_a_better_move_nor_a_candidate(batch, words, tmp_path, threads):
    played = {"guesses": ["moist", "lumpy"], "secret": "lumpy"}
    struck = unriddle.grade(words, played["guesses"], secret="lumpy").moves[0].best[0]
    (tmp_path / "less.txt").write_text((tmp_path / "w.txt").read_text().replace(f"{struck}\n", ""))
    expected = unriddle.grade(f"words:answers={tmp_path / 'less.txt'}", played["guesses"], secret="lumpy")
    found = unriddle.grade(words, played["guesses"], secret="lumpy", exclude=[struck, "moist"])
    assert (found.moves, found.par, found.moves[0].candidates) == (expected.moves, expected.par, 8)
    [line] = batch(words, [played], "--exclude", struck, "--threads", threads)
    assert [move["best"] for move in line["moves"]] == [list(move.best) for move in expected.moves]
    [line] = batch(SMALL, [{"guesses": ["112"], "secret": "112"}], "--exclude", "123", "--threads", threads)
    assert line["moves"][0]["candidates"] == 26


def faults(line):
    return [move.get("fault") for move in line["moves"]]


@pytest.mark.parametrize("threads", ["1", "2"])
def test_a_batch_gives_the_grades_of_grade_in_order(batch, threads):
    lines = list(random_games(unriddle.load_game(SMALL), 12))
    for line, found in zip(lines, batch(SMALL, lines, "--threads", threads), strict=True):
        assert (found.pop("id"), found.pop("line")) == (line["id"], line["id"] + 1)
        assert [move.pop("row") for move in found["moves"]] == [*range(1, len(line["guesses"]) + 1)]
        alone = unriddle.grade(SMALL, line["guesses"], secret=line["secret"])
        assert found == json.loads(unriddle.to_json(alone)) | {"won": True}


def test_games_that_reach_the_workers_in_bundles_keep_their_order(batch):
    lines = list(random_games(unriddle.load_game(SMALL), 150))
    assert batch(SMALL, lines, "--threads", "2") == batch(SMALL, lines, "--threads", "1")


@pytest.mark.parametrize("spec", [SMALL, "ab:3x4", "mastermind:2x4,reply=black", "words", "hard"])
def test_counting_agrees_with_the_search(spec, words, monkeypatch):
    game = unriddle.load_game({"words": words, "hard": f"{words},hard=yes"}.get(spec, spec))
    lines = list(random_games(game, 25))
    if spec == "hard":
        lines = [{**line, "guesses": line["guesses"][:1] + line["guesses"][-1:]} for line in lines]
    counted = [unriddle.grade(game, line["guesses"], secret=line["secret"]).moves for line in lines]
    monkeypatch.setattr("unriddle.kinds.listed.listed_position.by_counting", lambda *_: None)
    assert counted == [unriddle.grade(game, line["guesses"], secret=line["secret"]).moves for line in lines]


@pytest.mark.slow
def test_workers_play_for_the_turns_of_wordle_as_grade_does(batch):
    guesses = ["crane", "moist", "dumpy"]
    [found] = batch("wordle", [{"guesses": guesses, "secret": "dumpy"}], "--threads", "2", "--no-cache")
    alone = unriddle.grade("wordle", guesses, secret="dumpy", cache=False)
    assert [move["skill"] for move in found["moves"]] == [float(move.skill) for move in alone.moves]


def test_bad_moves_are_marked_and_the_rest_is_graded(batch):
    good = [["112", "1A0B"], ["111", "1A0B"], ["133", "3A0B"]]
    rows = [good[0], ["xyz", "0A0B"], good[0], ["122", "3A0B"], None, good[1], good[2], ["222", "0A0B"]]
    marked, clean = batch(SMALL, [{"history": rows}, {"history": good}])
    assert faults(marked) == [None, "unreadable", "repeated", "contradictory", "unreadable", None, None, "illegal"]
    for row, move in enumerate(marked["moves"], 1):
        assert "error" not in move or (move["error"].startswith(f"Row {row}: ") and move["regret"] is None)
    assert [m["regret"] for m in marked["moves"] if "error" not in m] == [m["regret"] for m in clean["moves"]]
    assert [move["ignores_replies"] for move in clean["moves"]] == [False, True, False]
    assert (marked["finished"], marked["length"]) == (True, 7)


def test_an_illegal_guess_tells_something_only_if_its_reply_is_given(batch, words):
    seen = {"history": [["dumpy", "BGGGG"], ["blast", "BYBBB"], ["crane", "BBBBB"], ["lumpy", "GGGGG"]]}
    unseen = {"guesses": ["dumpy", "blast", "crane", "lumpy"], "secret": "lumpy"}
    found = batch(f"{words},hard=yes", [seen, unseen])
    assert [faults(line) for line in found] == [[None, "illegal", "illegal", None]] * 2
    assert [line["moves"][-1]["candidates"] for line in found] == [1, 3]


def test_bad_lines_are_marked(batch):
    lines = ["{", "", "[]", {"id": "x", "guesses": ["111"]}, {"guesses": ["111"], "secret": "999"}, '{"id": NaN}']
    *bad, good = batch(SMALL, [*lines, {"guesses": [111], "secret": 111}])
    assert [line["error"][:7] for line in bad] == [f"Line {number}:" for number in (1, 3, 4, 5, 6)]
    assert bad[2]["id"] == "x"
    assert good["finished"]


def test_the_opening_is_searched_once(batch, monkeypatch):
    searched, search = [], grading.Grader._search
    monkeypatch.setattr(grading.Grader, "_search", lambda *given: searched.append(given[1:]) or search(*given))
    batch(SMALL, [{"guesses": ["111"], "secret": secret} for secret in ("123", "222")], "--no-cache", "--threads", "1")
    assert [first for position, first in searched if not position.history] == [None, "111"]


def test_standard_input_is_answered_line_by_line():
    command = [sys.executable, "-m", "unriddle", "grade", SMALL, "--batch", "-", "--threads", "1"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        for name in "ab":
            print(json.dumps({"id": name, "history": ["111=3A0B"]}), file=process.stdin, flush=True)
            assert json.loads(process.stdout.readline())["id"] == name
    assert process.returncode == 0


def test_a_markdown_fence_is_no_game(batch):
    [graded] = batch(SMALL, ["```jsonl", {"guesses": ["123"], "secret": "123"}, "```"])
    assert (graded["line"], graded["length"]) == (2, 1)


def test_indented_json_gets_one_message(tmp_path, capsys):
    path = tmp_path / "games.json"
    path.write_text("\n" + json.dumps([{"guesses": ["123"], "secret": "123"}], indent=2))
    assert main(["grade", SMALL, "--batch", str(path)]) == 2
    out, err = capsys.readouterr()
    assert not out and "JSON array over several lines" in err


@pytest.mark.parametrize("ending", ["a worker dies", "Ctrl-C"])
def test_workers_are_replaced_and_end_with_the_command(ending):
    command = [sys.executable, "-m", "unriddle", "grade", SMALL, "--batch", "-", "--threads", "2"]
    game = json.dumps({"guesses": ["111", "123"], "secret": "123"})
    subprocess.run(command, input=game, text=True, capture_output=True, check=True)  # it may say that it compiles
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, **pipes, text=True) as process:

        def grade():
            print(game, file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        assert grade()["finished"]
        [worker] = [each for each in psutil.Process(process.pid).children() if "spawn_main" in str(each.cmdline())]
        if ending == "Ctrl-C":
            process.send_signal(signal.SIGINT)
            process.wait()
        else:
            worker.kill()
            assert grade()["finished"]
        errors = process.communicate()[1]  # the workers share this pipe, so they have ended too
    assert (process.returncode, errors) == ((130, "Interrupted.\n") if ending == "Ctrl-C" else (0, ""))


def test_other_fields_pass_through_and_messages_are_read(batch):
    game = {"model": "m", "error": "x", "length": "x", "guesses": ["**112**", "111 or 222", "123"], "secret": "123"}
    line, bad = batch(SMALL, [game, {"model": "n"}])
    assert (line["model"], line["length"], line["won"], bad["model"]) == ("m", 3, True, "n")
    assert faults(line) == [None, "unreadable", None] and not {"error", "guesses", "secret"} & line.keys()


def test_a_summary_by_a_field(batch):
    won, slow = ["112", "123"], ["111", "x", "222", "123"]
    games = [
        {"model": m, "guesses": g, "secret": "123"} for m, g in [("b", slow), ("a", won), ("a", won), ("a", ["x"])]
    ]
    [whole] = batch(SMALL, [*games, "no json"], "--summary", "--by", "model", "--threads", "1")
    skills = [
        float(sum(m.skill for m in unriddle.grade(SMALL, g, secret="123").moves)) for g in (["111", *slow[2:]], won)
    ]
    assert [whole[key] for key in ("games", "moves", "errors", "win_rate", "invalid_rate")] == [4, 9, 1, 0.75, 2 / 9]
    assert whole["win_rate_interval"] == pytest.approx([0.3006, 0.9544], abs=1e-4)
    mean, error = (skills[0] + 2 * skills[1]) / 3, abs(skills[0] - skills[1]) / 3
    assert [whole["mean_skill"], *whole["mean_skill_interval"]] == pytest.approx([mean, mean - 4.303 * error, 0])
    assert [(group["value"], group["games"]) for group in whole["groups"]] == [("a", 3), ("b", 1), (None, 0)]
    assert batch(SMALL, games, "--summary", "--by", "modle", "--threads", "1", code=2) == []
    assert batch(SMALL, games, "--by", "model", code=2) == []


def test_a_win_keeps_to_the_turns_and_a_refusal_costs_none_of_them(batch):
    games = [
        {"guesses": [*first, "11", "13", "17", "19", "23", "97"], "secret": "97"} for first in (["10", "?"], ["29"])
    ]
    assert [(line["finished"], line["won"]) for line in batch("primel:2", games)] == [(True, True), (True, False)]


def test_the_interval_of_the_invalid_rate_allows_for_games_that_go_wrong_as_a_whole():
    source, covered = random.Random(1), 0
    for _ in range(400):
        summary = Summary(faults=[(5 * (source.random() < 0.2), 5) for _ in range(30)])
        low, high = summary.fields()["invalid_rate_interval"]
        covered += low <= 0.2 <= high
    assert 370 <= covered <= 396
