from fractions import Fraction

import pytest

from unriddle import InvalidStrategyError, Leaf, Node, Score, Strategy, load_game, verify
from unriddle.strategy.replay import replay

GAME = load_game("mastermind:2x2")


def test_score(small_strategy):
    assert verify(small_strategy) == Score(4, 8, Fraction(2), 3, {1: 1, 2: 2, 3: 1})


def test_weights_move_only_total_and_average(small_strategy):
    assert verify(small_strategy, weights={"12": 5, "22": 0, ...: 1}) == Score(
        4, 9, Fraction(9, 7), 3, {1: 1, 2: 2, 3: 1}
    )


def test_determine_needs_no_entry_for_a_win():
    tree = Node("12", {"0A2B": Leaf("21"), "1A0B": Node("11", {"0A0B": Leaf("22")})})
    assert verify(Strategy(GAME, "determine", tree)).distribution == {1: 2, 2: 2}
    assert verify(Strategy(load_game("ab:1x1"), "determine", Leaf("0"))).total == 0


@pytest.mark.parametrize(
    ("goal", "tree", "secret", "message"),
    [
        ("reveal", Node("13"), "11", "illegal"),
        ("reveal", Node("11"), "12", "after 11=1A0B, it has no entry"),
        ("reveal", Node("12", {"1A0B": Node("11")}), "21", "no entry"),
        ("reveal", Node("12", {"0A2B": Leaf("21"), "1A0B": Node("11")}), "21", "must be guessed"),
        ("determine", Node("12", {"0A2B": Leaf("21"), "1A0B": Leaf("11")}), "22", "concludes '11'"),
    ],
)
def test_names_the_first_failing_secret(goal, tree, secret, message):
    with pytest.raises(InvalidStrategyError, match=message) as caught:
        verify(Strategy(GAME, goal, tree))
    assert caught.value.secret == secret
    assert f"secret {secret}" in str(caught.value)


def test_another_game(small_strategy):
    with pytest.raises(InvalidStrategyError, match="secret 13"):
        verify(small_strategy, "mastermind:2x3")


def test_history_decides_what_is_legal_but_is_not_counted():
    game = load_game("mastermind:2x2")
    game.objection = lambda guess, history: "it was played" if guess in dict(history) else None
    strategy = Strategy(game, "reveal", Node("11", {"0A0B": Node("22")}))
    assert replay(strategy, [1, 5], ["11", "22"], [("12", "1A0B")]).total == 11
    with pytest.raises(InvalidStrategyError, match="22: it was played"):
        replay(strategy, None, ["11", "22"], [("22", "0A0B")])
