"""Fibble, in which one tile of each row is false."""

import math
import random
import re
from collections import Counter
from itertools import product

import pytest

import unriddle
from unriddle.cli import main


def shown(game, guess, secret):
    if guess == secret:
        return ["GGG"]
    rows = ["".join(tiles) for tiles in product("GYB", repeat=3)][1:]
    return [row for row in rows if sum(map(str.__ne__, row, game.reply(guess, secret))) == 1]


def fibble_fits(game, words, left, guesses=None):
    def cells(guess):
        rows = {word: shown(game, guess, word) for word in words if word != guess}
        return ([word for word in rows if row in rows[word]] for row in {row for word in rows for row in rows[word]})

    if len(words) <= left and guesses is None:
        return True
    return left > 1 and any(all(fibble_fits(game, c, left - 1) for c in cells(g)) for g in guesses or game.guesses)


def test_fibble_agrees_with_brute_force(fibble):
    chance, proved = random.Random(3), set()
    for secret in fibble.secrets[::2]:
        history, words = [], list(fibble.secrets)
        while (advice := unriddle.advise(fibble, history)).guess:
            assert list(advice.candidates) == words
            assert advice.cells == Counter(row for word in words for row in shown(fibble, advice.guess, word))
            for doubt, (guess, row) in zip(advice.doubts, history, strict=True):
                assert doubt.tiles == tuple(sum(fibble.reply(guess, w)[i] != row[i] for w in words) for i in range(3))
            assert advice.optimal == (advice.worst == advice.lower_bound)
            if len(words) < 9:
                assert not fibble_fits(fibble, words, advice.lower_bound - 1)
                assert advice.worst in (None, 1) or fibble_fits(fibble, words, advice.worst, [advice.guess])
            proved.add(advice.worst)
            history.append((advice.guess, chance.choice(shown(fibble, advice.guess, secret))))
            words = [word for word in words if history[-1][1] in shown(fibble, advice.guess, word)]
        assert advice.answer == secret
    assert proved == {None, 1, 2, 3}


def test_fibble_takes_impossible_tiles_and_finds_contradictions(fibble, capsys):
    word = fibble.secrets[0]
    assert word not in unriddle.advise(fibble, [(word, "GGY")]).candidates
    with pytest.raises(unriddle.ContradictionError, match="Row 2") as caught:
        unriddle.advise(fibble, [(word, "BBB"), (word, "GGG")])
    assert [(each.row, each.replies == ("GGG",)) for each in caught.value.suspects] == [(1, True), (2, False)]
    assert main(["advise", fibble.spec, f"{word}=BBB"]) == 0
    assert re.search(r"by a heuristic; not proved best(.|\n)*the lie is tile \d \(\d+ of", capsys.readouterr().out)


def test_a_match_lies_once_in_each_row_and_is_graded(fibble):
    for seed in range(5):
        match = unriddle.Match(fibble, seed=seed)
        while not match.is_over:
            guess = unriddle.advise(fibble, match.history).guess
            assert match.guess(guess) in shown(fibble, guess, match.secret)
        grade = unriddle.grade(fibble, match.history, secret=match.secret)
        assert grade.finished and not any(move.skill or move.proved for move in grade.moves)
        assert grade.par - sum(move.luck for move in grade.moves) == grade.length == len(match.history)
    word, secret = fibble.secrets[:2]
    for row, cause in (word, "which tile lied"), ((word, fibble.reply(word, secret)), "before its one lie"):
        with pytest.raises(unriddle.InputError, match=cause):
            unriddle.grade(fibble, [row], secret=secret)


def test_the_information_of_a_guess_leaves_out_the_choice_of_the_lie(fibble):
    guess, count = fibble.secrets[0], fibble.secret_count
    joint = [(row, 1 / count / len(rows)) for s in fibble.secrets for rows in [shown(fibble, guess, s)] for row in rows]
    rows = {row: sum(chance for other, chance in joint if other == row) for row, _ in joint}
    bits = sum(chance * math.log2(chance * count / rows[row]) for row, chance in joint)
    assert unriddle.grade(fibble, [(guess, "BBB")]).moves[0].expected_information == pytest.approx(bits)


def test_the_named_game_has_nine_turns_and_the_prior():
    game = unriddle.load_game("fibble")
    assert (game.spec, game.traits.turns) == ("wordle:5,fibble=yes", 9)
    assert game.weights == unriddle.load_game("wordle").weights
    rows = [(guess, game.shown_for(game.reply(guess, "drill"))[0]) for guess in ("roate", "lurid", "child", "frill")]
    advice = unriddle.advise(game, rows)
    assert (advice.turns_left, advice.guess) == (5, "drill")
