"""Replays a key for a table with errors or chances against every reply that could come, in exact fractions."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from unriddle.games.arrays import History
from unriddle.games.game import Game
from unriddle.games.tables.belief import Belief
from unriddle.games.tables.knowledge import Knowledge
from unriddle.kinds.diagnosis.key_verifier import guesses_needed, replay_table
from unriddle.strategy.replay import Score
from unriddle.strategy.tree import Strategy

__all__ = ["belief_after", "guesses_needed", "replay", "replay_noisy"]


def belief_after(game: Game, history: History, weights: Sequence[int] | None) -> Belief:
    assert game.table_rules is not None
    belief = game.table_rules.after(history, weights)
    assert isinstance(belief, Belief)
    return belief


def replay(
    strategy: Strategy,
    weights: Sequence[int] | None = None,
    candidates: Sequence[str] | None = None,
    history: History = (),
) -> Score:
    assert candidates is None, "the history says which rows are left"
    return replay_noisy(strategy, belief_after(strategy.game, history, weights), history, weights)


def replay_noisy(strategy: Strategy, belief: Belief, history: History, weights: Sequence[int] | None = None) -> Score:
    """As `replay_table`. A key may stop anywhere, and name any one name: a poor choice shows in its accuracy."""
    names, hits = set(belief.rules.table.names), Fraction(0)

    def end(known: Knowledge, answer: str) -> str | None:
        nonlocal hits
        assert isinstance(known, Belief)
        hits += known.weight_of(answer)
        return None if answer in names else f"it concludes {answer[:80]!r}, which is not one name of the table."

    score = replay_table(strategy, belief, history, weights, end)
    accuracy = hits / belief.weight
    miss_cost = belief.rules.usual_miss_cost if strategy.miss_cost is None else strategy.miss_cost
    return replace(score, risk=score.expected_cost + miss_cost * (1 - accuracy), accuracy=accuracy, miss_cost=miss_cost)
