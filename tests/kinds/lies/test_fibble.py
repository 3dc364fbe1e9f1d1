"""Fibble, in which one tile of each row is false."""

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
