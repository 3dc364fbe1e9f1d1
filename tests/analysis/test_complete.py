import json
from functools import cache

import pytest

import unriddle
from unriddle import InvalidStrategyError, Leaf, Node, NoStrategyError, Strategy
from unriddle.cli import main

GAME = unriddle.load_game("mastermind:3x3")


def opening(guess, goal="reveal"):
    return Strategy(GAME, goal, Node(guess))


@cache
def best(candidates):
    """By brute force: the least total, and the guess that the tie rule picks."""
    choices = []
    for guess in GAME.guesses:
        cells = {}
        for secret in candidates:
            if secret != guess:
                cells.setdefault(GAME.reply(guess, secret), []).append(secret)
        if list(candidates) not in cells.values():
            total = len(candidates) + sum(best(tuple(cell))[0] for cell in cells.values())
            choices.append((total, guess not in candidates, guess))
    return min(choices)[::2]


@pytest.mark.parametrize("guess", ["111", "112", "123"])
def test_each_gap_is_filled_optimally_with_ties_to_the_least_candidate(guess):
    gaps = unriddle.complete(opening(guess)).gaps
    assert sum(len(gap.candidates) for gap in gaps) == 26
    assert [(gap.score.total, gap.guess) for gap in gaps] == [best(gap.candidates) for gap in gaps]


@pytest.mark.parametrize(
    "options",
    [
        {"goal": "determine"},
        {"weights": {"333": 50, "122": 0, "212": 0, "221": 0, ...: 1}},
        {"consistent": True},
        {"max_guesses": 4},
        {"objective": "worst-then-average"},
        {"method": "minimax"},
    ],
)
def test_completing_an_opening_is_solving_from_it(options):
    completed, solved = unriddle.complete(opening("111"), **options), unriddle.solve(GAME, first="111", **options)
    assert completed.score.total == solved.total


def test_a_whole_strategy_is_kept(small_strategy):
    completion = unriddle.complete(small_strategy)
    assert (completion.gaps, completion.strategy.tree) == ((), small_strategy.tree)


def test_a_leaf_is_a_gap_under_reveal():
    strategy = Strategy(unriddle.load_game("ab:1x2"), "determine", Node("0", {"0A0B": Leaf("1")}))
    assert unriddle.complete(strategy, goal="reveal").strategy.tree == Node("0", {"0A0B": Node("1")})


def test_refusals(small_strategy):
    with pytest.raises(InvalidStrategyError, match="after 111=0A0B is illegal"):
        unriddle.complete(Strategy(GAME, "reveal", Node("111", {"0A0B": Node("229")})))
    with pytest.raises(NoStrategyError, match="gap after 111=0A0B cannot be filled"):
        unriddle.complete(opening("111"), max_guesses=2)
    with pytest.raises(NoStrategyError, match="already plays 3"):
        unriddle.complete(small_strategy, max_guesses=2)


def test_command(tmp_path, capsys):
    partial, whole = tmp_path / "partial.txt", tmp_path / "whole.json"
    partial.write_text("27 (112)")
    assert main(["complete", str(partial), "-o", str(whole), "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["total"] == unriddle.verify(whole).total == 73
    assert {"history": ["112=0A2B"], "candidates": ["221", "231", "321"]}.items() <= result["gaps"][1].items()
    assert main(["complete", str(partial)]) == 0
    assert "221 231 321" in capsys.readouterr().out
    assert main(["complete", str(partial), "--to", "arai"]) == 2
