"""Grades in bulk take a shorter way to the best guesses, which must lead to the grades of the full search."""

import itertools
import random

import numpy as np
import pytest

import unriddle
from unriddle.kinds import cache
from unriddle.kinds.listed import best_guesses
from unriddle.kinds.listed.listed_position import ListedPosition

CASES = [
    ("mastermind:3x4", {}),
    ("mastermind:3x4", {"goal": "determine"}),
    ("mastermind:3x4", {"consistent": True}),
    ("mastermind:3x3", {"weights": "uneven"}),
    ("mastermind:3x3,reply=black", {}),
    ("mastermind:3x3,reply=slots", {}),
    ("ab:3x5,leading-zero=no", {}),
    ("ab:3x5,guess-repeats=yes", {}),
    ("number:20", {}),
    ("coins:5", {}),
    ("words:answers={}", {}),
    ("words:answers={},hard=yes", {}),
    ("wordle:answers={0},guesses={0}", {}),
    ("wordle:answers={0},guesses={0},hard=yes", {}),
]


@pytest.fixture
def load(tmp_path):
    """The words that end in ight are too many for six turns, once some are lost."""
    words = ["".join(parts) for parts in itertools.product("bflmnrst", ["ight", "atch", "ills"])]
    (tmp_path / "w.txt").write_text("\n".join([*words, "flams", "burnt"]))
    yield lambda spec: unriddle.load_game(spec.format(tmp_path / "w.txt"))
    cache.forget()


def played(game, source):
    secret, rows = source.choice(game.secrets), []
    while len(rows) < 4 and not (rows and game.is_win(rows[-1][1])):
        fitting = [s for s in game.secrets if all(game.reply(guess, s) == reply for guess, reply in rows)]
        legal = [guess for guess in game.guesses if not game.objection(guess, rows)]
        guess = source.choice(fitting if game.winning_reply and source.random() < 0.5 else legal)
        rows.append((guess, game.reply(guess, secret)))
    return rows


@pytest.mark.parametrize(("spec", "options"), CASES)
def test_the_grades_are_those_of_the_full_search(spec, options, load, monkeypatch):
    game, source = load(spec), random.Random(5)
    if "weights" in options:
        options = {"weights": {secret: 2 + 2 * len(set(secret)) for secret in game.secrets}}
    games = [played(game, source) for _ in range(10)]

    def grades():
        cache.forget()
        found = [unriddle.grade(game, rows, cache=False, time_limit=None, threads=1, **options) for rows in games]
        return [(each.par, each.moves) for each in found]

    without_trees = grades()
    monkeypatch.setattr(best_guesses, "_SMALL", 0)
    by_symmetry = grades()
    monkeypatch.setattr(ListedPosition, "evaluate_for_grade", ListedPosition.evaluate)
    assert without_trees == by_symmetry == grades()


@pytest.mark.parametrize(("small", "searches"), [(0, 2), (10**6, 0)])
def test_symmetric_positions_share_one_search_and_small_ones_need_no_tree(small, searches, load, monkeypatch):
    game, searched, evaluate = load("mastermind:3x5"), [], ListedPosition._evaluate
    monkeypatch.setattr(best_guesses, "_SMALL", small)
    monkeypatch.setattr(ListedPosition, "_evaluate", lambda *given: searched.append(given) or evaluate(*given))
    cache.forget()
    for guess in "112", "343", "255":
        unriddle.grade(game, [(guess, "1A0B")], cache=False)
    assert len(searched) == searches


def test_tasks_are_those_of_the_full_search(load, monkeypatch):
    game = load("mastermind:3x5")
    found = unriddle.tasks(game, 15)
    monkeypatch.setattr(best_guesses, "_SMALL", 0)
    cache.forget()
    assert unriddle.tasks(game, 15) == found


@pytest.mark.parametrize("spec", ["mastermind:3x5", "mastermind:3x5,reply=slots", "words:answers={}", "number:99"])
def test_a_guess_that_opened_a_game_splits_later_positions_as_before(spec, load):
    game, source = load(spec), random.Random(2)
    matrix, everything = game.reply_matrix, np.arange(game.secret_count)
    for guess in source.sample(game.guesses, 10):
        some = np.array(source.sample(range(game.secret_count), 25))
        before = [(reply, cell.tolist()) for reply, cell in matrix.cells(guess, some).items()]
        matrix.cells(guess, everything[::-1])
        assert guess in matrix._columns
        assert [(reply, cell.tolist()) for reply, cell in matrix.cells(guess, some).items()] == before
