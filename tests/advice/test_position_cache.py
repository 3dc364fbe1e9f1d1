"""The cache of solved positions: what shares an entry, and what never does."""

import shutil
import sqlite3
import subprocess
import sys
from random import Random

import pytest

import unriddle
from unriddle import sources, store

EXAMPLE = ["1234=1A1B", "1356=2A0B"]


@pytest.mark.parametrize(
    "spec", ["mastermind:3x5", "mastermind:3x4,reply=tiles", "ab:3x5,leading-zero=no,guess-leading-zero=no"]
)
def test_isomorphic_histories_share_an_entry_and_get_their_own_answer(spec):
    game, random, hits = unriddle.load_game(spec), Random(spec), 0
    for _ in range(60):
        secret, *played = random.sample(game.guesses, random.randint(2, 3))
        history = [(guess, game.reply(guess, secret)) for guess in played]
        advice = unriddle.advise(game, history)
        assert advice == unriddle.advise(game, history, cache=False)
        hits += advice.source == "cache"
    assert hits >= 10


def test_weights_and_limits_are_part_of_the_fingerprint():
    variants = {}, {"weights": {"1126": 99, ...: 1}}, {"consistent": True}, {"goal": "determine"}, {"first": "1111"}
    assert len({unriddle.advise("mastermind", EXAMPLE, **options).total for options in variants}) == len(variants)
    with pytest.raises(unriddle.NoStrategyError, match="After 2 of 4"):
        unriddle.advise("mastermind", EXAMPLE, max_guesses=4)


@pytest.mark.parametrize("damage", ["noise", "truncated", "edited"])
def test_a_damaged_cache_costs_only_a_search(cache_folder, damage):
    expected = unriddle.advise("mastermind", EXAMPLE)
    [path] = cache_folder.iterdir()
    if damage == "edited":
        with sqlite3.connect(path) as connection:
            connection.execute("UPDATE positions SET entry = replace(entry, '47', '46')")
    else:
        path.write_bytes(Random(0).randbytes(9000) if damage == "noise" else path.read_bytes()[:5000])
    for source in "search", "cache":
        store.forget()
        advice = unriddle.advise("mastermind", EXAMPLE)
        assert (advice, advice.source) == (expected, source)


def test_the_cache_can_be_off_or_unwritable(cache_folder):
    unriddle.advise("mastermind", EXAMPLE, cache=False)
    assert not cache_folder.exists()
    cache_folder.write_text("a file where the folder should be")
    assert unriddle.advise("mastermind", EXAMPLE).guess == "4151"


def test_two_processes_fill_one_cache():
    program = "import sys; from unriddle import store\nfor i in range(300): store.keep(sys.argv[1] + str(i), i)"
    processes = [subprocess.Popen([sys.executable, "-c", program, name]) for name in "ab"]
    assert [process.wait() for process in processes] == [0, 0]
    found = {(name, i): store.fetch(f"{name}{i}") for name in "ab" for i in range(300)}
    assert all(value in (i, None) for (_, i), value in found.items())
    assert list(found.values()).count(None) < 30


def test_advice_that_runs_out_of_time_says_so_and_is_kept(cache_folder):
    advice = unriddle.advise("mastermind:4x8", time_limit=1e-6)
    assert (advice.optimal, advice.ties) == (False, None)
    assert advice.lower_bound < 20471 <= advice.total
    assert unriddle.advise("mastermind:4x8", time_limit=1e-6).source == "cache"


def test_cached_advice_is_found_only_by_the_source_that_made_it(tmp_path, monkeypatch):
    copy = shutil.copytree(sources.PACKAGE, tmp_path / "copy", ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr(store, "PACKAGE", str(copy))
    monkeypatch.setattr(store, "_maker", store._maker.__wrapped__)
    assert [unriddle.advise("mastermind:2x3").source for _ in range(2)] == ["search", "cache"]
    for name in "engine/kernels/bounds.py", "kinds/listed/listed_evaluation.py", "games/pegs/peg_game.py", "limits.py":
        with (copy / name).open("a") as file:
            file.write("mended = True")
        assert [unriddle.advise("mastermind:2x3").source for _ in range(2)] == ["search", "cache"]


def test_the_turns_left_are_part_of_the_fingerprint(tmp_path):
    path = tmp_path / "words.txt"
    path.write_text("fight\nlight\nmight\nnight\nabcde\n")
    spec, idle = f"wordle:answers={path},guesses={path}", ("abcde", "BBBBB")
    found = [unriddle.advise(spec, [idle] * rows) for rows in (1, 4, 4)]
    assert [(advice.count, advice.chance, advice.source) for advice in found] == [
        (4, 1, "search"),
        (4, 0.5, "search"),
        (4, 0.5, "cache"),
    ]


@pytest.mark.parametrize(
    ("spec", "history", "options"),
    [
        ("wordle", ["salet=BYBBY", "corni=BBBYY"], {}),
        ("wordle", ["salet=BYBBY", "corni=BBBYY"], {"first": "qzqzq"}),
        ("wordle", ["salet=BYBBY", "corni=BBBYY"], {"max_guesses": 6}),
        ("mastermind:2x3,lies=1", ["12=1A0B"], {}),
        ("mastermind:3x4", ["123=1A1B"], {"objective": "chance", "within": 3}),
    ],
)
def test_every_sort_of_evaluation_comes_back_whole(spec, history, options):
    searched = unriddle.advise(spec, history, **options)
    store.forget()
    recalled = unriddle.advise(spec, history, **options)
    assert (recalled, recalled.source) == (searched, "cache")
