"""Wordle as people play it: the prior, the turns, widening, and guesses that no list has."""

import itertools
import json
import random
from collections import defaultdict
from fractions import Fraction
from functools import cache

import pytest

import unriddle
from unriddle import ContradictionError, InputError, Match
from unriddle.bench import probes
from unriddle.games.words import lexicon
from unriddle.games.words.boards import BoardsGame
from unriddle.games.words.priors import prior_of
from unriddle.games.words.word_game import WordGame, WordSettings

UMPY = "bumpy", "dumpy", "jumpy"


def listed(answers=UMPY, guesses=(), hard=False, **settings):
    return WordGame(WordSettings("words:test", "tiles", hard, **settings), answers, guesses)


def own_wordle(answers=UMPY, guesses=(), **settings):
    return listed(answers, guesses, turns=6, widens=True, **settings)


def brute_force(game):
    """The least (secrets missed, total) within the game's turns, over every strategy."""

    @cache
    def best(candidates, history, left):
        results = []
        for guess in game.guesses_after(history):
            cells = defaultdict(list)
            for secret in candidates:
                cells[game.reply(guess, secret)].append(secret)
            if len(cells) == 1 and guess not in candidates:
                continue
            missed, total = len(candidates) if left == 0 else 0, len(candidates)
            for reply, cell in cells.items():
                if reply != game.winning_reply:
                    later = best(tuple(cell), (*history, (guess, reply)) if game.hard else (), left - 1)
                    missed, total = missed + later[0], total + later[1]
            results.append((missed, total))
        return min(results)

    return best(tuple(game.secrets), (), game.turns)


@pytest.mark.parametrize("seed", range(24))
def test_turns_come_first_and_the_average_second(seed):
    chance = random.Random(seed)
    words = chance.sample(["".join(word) for word in itertools.product("abcdefg", "ab", "ab")], 11)
    game = listed(words[:8], words[8:], hard=seed % 2 == 1, turns=chance.randint(1, 4))
    missed, total = brute_force(game)
    advice = unriddle.advise(game, cache=False)
    assert (advice.chance, advice.total, advice.optimal) == (Fraction(8 - missed, 8), total, True)


@pytest.mark.parametrize("hard", [False, True])
def test_an_unlisted_guess_counts_as_if_it_were_listed(hard):
    answers, row = ["batch", "catch", "hatch", "latch", "haste", "taste"], ["zaqxt=BGBBY"]
    ours = unriddle.advise(listed(answers, ["climb"], hard), row)
    theirs = unriddle.advise(listed(answers, ["climb", "zaqxt"], hard), row)
    assert (ours.count, ours.guess, ours.total) == (6, theirs.guess, theirs.total)
    assert (ours.guess == "climb") != hard


def test_a_played_guess_is_a_fact_but_a_match_keeps_to_its_list():
    game = listed()
    assert unriddle.advise(game, ["CRANE=BBBBB"]).count == 3
    assert unriddle.advise(game, first="crane").total == 9
    assert unriddle.grade(game, ["crane", "dumpy"], secret="dumpy").moves[0].regret == 3
    with pytest.raises(InputError, match="not in the list"):
        Match(game, secret="dumpy").guess("crane")
    for typo in "cran", "cr4ne", "cr ne":
        with pytest.raises(InputError):
            unriddle.advise(game, [(typo, "BBBBB")])
    with pytest.raises(InputError, match="not in the list"):
        unriddle.solve(game, first="crane")


def test_the_prior_ranks_kinds_of_words_and_recommends_only_safe_ones():
    prior = prior_of(5)
    for light in "boats", "asked", "james", "xxiii", "gayly":
        assert 0 < 3 * prior.weights[light] < prior.weights["house"]
    for heavy in "donut", "flyer", "tried", "embed":
        assert 2 * prior.weights[heavy] > prior.weights["house"]
    assert prior.weights["pinky"] > prior.weights["dinky"]
    assert "cawed" in prior.weights
    assert {"house", "boats"} <= prior.recommended
    assert prior.recommended.isdisjoint({"xxiii", "james", "whore", "sluts", "assoc"})


@pytest.mark.parametrize("seed", range(12))
def test_under_a_prior_a_proof_counts_a_lost_game_at_its_price(seed):
    chance = random.Random(seed)
    words = chance.sample(["".join(word) for word in itertools.product("abcdefg", "ab", "ab")], 11)
    prior = {word: chance.choice([1, 3, 40, 500]) for word in words[:8]}
    game = listed(words[:8], words[8:], turns=chance.randint(2, 3), prior=prior, recommended=words)

    @cache
    def least_price(candidates, played, first=None):
        prices = []
        for guess in [first] if first else words:
            cells = defaultdict(list)
            for secret in set(candidates) - {guess}:
                cells[game.reply(guess, secret)].append(secret)
            if [len(candidates)] != [*map(len, cells.values())]:
                prices.append(sum(least_price(frozenset(cell), played + 1) for cell in cells.values()))
        return min(prices) + sum(map(prior.get, candidates)) * (50 if played == game.turns else 1)

    advice, everything = unriddle.advise(game, cache=False), frozenset(prior)
    assert advice.optimal
    assert least_price(everything, 0, advice.guess) == least_price(everything, 0)
    assert advice.total + 49 * (1 - advice.chance) * sum(prior.values()) == least_price(everything, 0)


def test_a_small_position_is_proved_and_counts_its_likely_words():
    rows = ["salet=BYBBY", "train=YYYBB"]
    advice = unriddle.advise("wordle", rows, effort=2)
    assert (advice.guess, advice.optimal, advice.likely) == ("actor", True, 3)
    assert json.loads(unriddle.to_json(advice))["likely"] == 3 < advice.count


def test_likely_words_weigh_a_tenth_of_the_likeliest():
    prior = {"bumpy": 100, "dumpy": 10, "jumpy": 9}
    game = own_wordle(prior=prior, recommended=UMPY)
    assert (unriddle.advise(game).likely, unriddle.advise(own_wordle()).likely) == (2, None)
    moves = json.loads(unriddle.to_json(unriddle.grade(game, ["bumpy", "jumpy"], secret="jumpy")))["moves"]
    assert [(move["likely"], move["likely_remaining"]) for move in moves] == [(2, 2), (2, 1)]
    advice = unriddle.advise(BoardsGame(game, 2), ["bumpy=GGGGG/BGGGG"])
    assert (advice.likely, advice.likely_by_board) == (2, (0, 2))


def test_derived_lists_are_kept():
    calls = []
    for length in 3, 3, 4:
        assert lexicon.remembered("a test's rule", length, lambda n: calls.append(n) or [n]) == [length]
    assert calls == [3, 4]


def test_advice_without_a_list():
    advice = unriddle.advise("wordle", ["salet=BGBBY", "tangy=YGBBB"], exclude=["match"])
    assert "watch" in dict(advice.likeliest)
    assert "match" not in advice.candidates
    assert advice.guess in prior_of(5).recommended
    assert advice.turns_left == 4
    assert "common words more likely" in json.loads(unriddle.to_json(advice))["basis"]


def test_following_the_advice_wins_in_hard_mode():
    row = probes.daily("wordle:hard=yes", ["watch", "pinky", "house"], "wordle", 0.05)
    assert (row["within_six"], row["not_allowed"]) == (3, 0)


def test_an_offensive_word_loses_a_tie():
    assert unriddle.advise(own_wordle(["bitch", "ditch"])).guess == "ditch"


def test_a_list_that_lacks_the_answer_is_widened():
    advice = unriddle.advise(own_wordle(), ["crane=GGGBG"], exclude=["crate"])
    assert {"crave", "craze"} <= set(advice.candidates)
    assert "crate" not in advice.candidates
    assert advice.notices[0].startswith("No answer in the list fits")
    assert advice.letters == "cra.e; no n"
    with pytest.raises(ContradictionError):
        unriddle.advise(listed(), ["crane=GGGBG"])


def test_strings_of_letters_are_the_last_resort():
    advice = unriddle.advise("wordle", ["qzxjk=GGGGB"], effort=0.1)
    assert advice.guess
    assert all(word.startswith("qzxj") for word in advice.candidates)
    assert advice.notices[0].startswith("No known word fits")
    with pytest.raises(ContradictionError):
        unriddle.advise(own_wordle(), ["crane=GBBBB", "cloud=BBBBB"])


def test_a_winning_row_is_always_accepted():
    advice = unriddle.advise(own_wordle(), ["crane=GBBBB", "qwxyz=GGGGG"])
    assert advice.answer == "qwxyz"
    assert "row 1 is BBBBB, not GBBBB" in advice.notices[0]
    assert unriddle.grade(own_wordle(), ["bumpy", "lumpy"], secret="lumpy").finished


def test_exclude_in_a_peg_game_and_with_weights():
    advice = unriddle.advise(
        "mastermind:3x3", ["112=1A0B"], exclude=["133", "313"], weights={"133": 9, "222": 5, ...: 1}
    )
    assert advice.candidates == ("222", "232", "322", "332")
    assert advice.likeliest[0] == ("222", 5 / 8)
    assert {"133", "313"}.isdisjoint(advice.tied)
    with pytest.raises(InputError, match="Every secret"):
        unriddle.advise(listed(), exclude=UMPY)


@pytest.mark.parametrize(
    "grid",
    [["Wordle 1,234 2/6*\r\n\r\n⬛🟩🟩🟩🟩\r\n🟩🟩🟩🟩🟩"], ["Wordle", "987", "2/6", "⬜️🟧🟧🟧🟧", "🟧🟧🟧🟧🟧"]],
)
def test_a_share_grid_gives_the_replies(grid):
    assert [move.reply for move in unriddle.grade(listed(), ["bumpy", "dumpy", *grid]).moves] == ["BGGGG", "GGGGG"]
    with pytest.raises(InputError, match="2 rows"):
        unriddle.grade(listed(), ["bumpy", *grid])


def test_a_secret_gives_the_replies_in_any_game():
    assert [move.reply for move in unriddle.grade("mastermind:2x3", ["12", "21"], secret="21").moves] == [
        "0A2B",
        "2A0B",
    ]
    with pytest.raises(InputError, match="not 1A0B"):
        unriddle.grade("mastermind:2x3", ["12=1A0B"], secret="21")


def test_a_match_has_the_games_turns_and_a_fair_secret():
    matches = [Match("wordle", seed=seed) for seed in range(3)]
    assert all(match.max_guesses == 6 and match.secret in prior_of(5).recommended for match in matches)
