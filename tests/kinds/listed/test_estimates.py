"""Advice without a tree against brute force, and unproved work in the cache."""

import itertools
import json
import math
from collections import Counter
from random import Random

import numpy as np
import pytest

import unriddle
from unriddle import store
from unriddle.budget import Budget
from unriddle.cli import main
from unriddle.engine.matrix_search import MatrixSearch
from unriddle.kinds import numbering
from unriddle.kinds.evaluation import Evaluation, merged
from unriddle.kinds.listed import estimate
from unriddle.search.objective import AVERAGE, WORST_THEN_AVERAGE
from unriddle.search.one_move import Candidates, best_guesses, representatives
from unriddle.search.value import Value

GAMES = ["mastermind:3x4", "ab:3x5,guess-repeats=yes", "ab:3x5,leading-zero=no", "mastermind:3x3,reply=tiles,spare=1"]


def played(game, random, moves):
    secret, *guesses = random.sample(game.secrets, 1 + moves)
    return [(guess, game.reply(guess, secret)) for guess in guesses]


@pytest.fixture
def without_trees(monkeypatch):
    monkeypatch.setattr(estimate, "_PER_CANDIDATE", float("inf"))


@pytest.mark.parametrize("spec", GAMES)
def test_the_race_finds_the_guess_that_tells_most(spec):
    game, random = unriddle.load_game(spec), Random(spec)
    numbers = np.array(sorted(random.sample(range(game.secret_count), 15)))
    weights = [random.randint(1, 9) for _ in numbers]

    def information(guess):
        cells = Counter()
        for number, weight in zip(numbers, weights, strict=True):
            cells[game.reply(guess, game.secrets[number])] += weight / sum(weights)
        return 3 * cells[game.winning_reply] - sum(share * math.log2(share) for share in cells.values())

    candidates = Candidates(game, numbers, np.array(weights, float), game.reply_matrix.own_guess[numbers])
    best = best_guesses(candidates, np.arange(game.guess_count), Budget())[0]
    assert information(game.guesses[best]) == pytest.approx(max(map(information, game.guesses)))


@pytest.mark.parametrize("history", [[], ["112"], ["123"], ["111", "122"]])
def test_representatives_keep_every_partition(history):
    game = unriddle.load_game("mastermind:3x5")
    kept = representatives(game.symmetries, np.array([game.guesses.index(guess) for guess in history], int))

    def shape(guess):
        cells = Counter(tuple(game.reply(asked, secret) for asked in [*history, guess]) for secret in game.secrets)
        return frozenset(cells.items())

    assert len(kept) < game.guess_count
    assert {shape(game.guesses[guess]) for guess in kept} == set(map(shape, game.guesses))


@pytest.mark.parametrize("spec", GAMES)
def test_advice_without_a_search_claims_only_what_is_true(spec, monkeypatch):
    game, random = unriddle.load_game(spec), Random(spec)
    objectives = "average", "worst", "worst-then-average"
    for objective, consistent, moves in itertools.product(objectives, (False, True), (1, 2)):
        weights = {secret: random.randint(0, 4) for secret in game.secrets} if objective == "average" else None
        history = played(game, random, moves)
        options = {"objective": objective, "consistent": consistent, "weights": weights, "cache": False}
        exact = unriddle.advise(game, history, time_limit=None, **options)
        with monkeypatch.context() as patch:
            patch.setattr(estimate, "_PER_CANDIDATE", float("inf"))
            patch.setattr(numbering, "_SPELLED_FROM", 0)
            rough = unriddle.advise(game, history, **options)
        measure = "worst" if objective == "worst" else "total"
        assert rough.candidates == exact.candidates
        assert rough.lower_bound <= getattr(exact, measure)
        assert getattr(exact, measure) <= getattr(rough, measure) or exact.worst < rough.worst
        assert not rough.optimal or getattr(rough, measure) == getattr(exact, measure)
        assert not consistent or rough.guess in rough.candidates
        assert rough.cells == Counter(game.reply(rough.guess, secret) for secret in rough.candidates)


def test_hard_mode_is_obeyed(tmp_path, without_trees):
    random = Random(0)
    (tmp_path / "words.txt").write_text("\n".join({"".join(random.choices("abcdefg", k=4)) for _ in range(400)}))
    game = unriddle.load_game(f"words:answers={tmp_path / 'words.txt'},hard=yes")
    for history in (played(game, random, 1) for _ in range(10)):
        assert game.objection(unriddle.advise(game, history, cache=False).guess, history) is None


def test_a_limit_on_guesses_is_met_only_by_a_tree(without_trees):
    with pytest.raises(unriddle.NoStrategyError):
        unriddle.advise("mastermind:3x4", max_guesses=2, cache=False)
    impossible = unriddle.advise("mastermind:3x4", max_guesses=3, cache=False)
    assert (impossible.estimate, impossible.optimal, impossible.worst) == (True, False, None)
    assert unriddle.advise("mastermind:3x4", max_guesses=5, first="111", cache=False).guess == "111"


def test_a_million_codes_are_never_named(cache_folder, capsys):
    game = unriddle.load_game("mastermind:6x10")
    advice = unriddle.advise(game, time_limit=0.2)
    assert (advice.estimate, advice.optimal, advice.total, advice.candidates) == (True, False, None, ())
    assert sum(advice.cells.values()) == advice.count == 10**6
    assert unriddle.advise(game, ["123456=6A0B"]).answer == "123456"
    assert "secrets" not in vars(game)
    assert main(["advise", game.spec, "--time-limit", "0.2", "--json"]) == 0
    fields = json.loads(capsys.readouterr().out)
    assert (fields["estimate"], fields["source"], fields["guess"]) == (True, "cache", advice.guess)
    assert main(["advise", game.spec, "--time-limit", "0.1", "--max-guesses", "9"]) == 0
    assert "an estimate" in capsys.readouterr().out


def test_unproved_work_is_searched_again_only_with_more_time(cache_folder, monkeypatch):
    game, moves = "mastermind:4x7", ["1111=4A0B"]
    rough, graded = unriddle.advise(game, time_limit=1e-6), unriddle.grade(game, moves, time_limit=1e-6)
    store.forget()
    with monkeypatch.context() as patch:
        patch.delattr(MatrixSearch, "solver")
        patch.delattr(MatrixSearch, "greedy_paths")
        assert unriddle.advise(game, time_limit=1e-6) == rough
        assert unriddle.grade(game, moves, time_limit=1e-6) == graded
    better = unriddle.advise(game, time_limit=0.2)
    assert (rough.optimal, better.source) == (False, "search")
    assert rough.lower_bound <= better.lower_bound <= better.total <= rough.total


def test_merging_keeps_the_better_answer_and_the_better_bound():
    good, bounded = Evaluation(("a",), Value(10, 4, 7)), Evaluation(("b",), Value(12, 3, 10))
    proved = Evaluation(("a",), Value(10, 4, 10, proved=True))
    assert merged(good, bounded, AVERAGE) == merged(bounded, good, AVERAGE) == proved
    assert merged(good, bounded, WORST_THEN_AVERAGE) == bounded
    guessed = Evaluation(("c",), Value(8, lower=8), is_estimate=True)
    assert merged(good, guessed, AVERAGE) == Evaluation(("a",), Value(10, 4, 8))
    assert merged(guessed, guessed, AVERAGE) == guessed
    risky = Evaluation(("d",), Value(10, 7, 7, misses=1))
    assert merged(bounded, risky, AVERAGE) == risky
