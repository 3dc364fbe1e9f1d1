"""The regret of single moves, for the environment. The work is counted, so no figure depends on the clock.

Where the game's reply matrix is kept (up to 16,384 secrets and 134 million pairs, without costs or a prior), a move is
valued by its cells, each with that effort. There the opening gets 60 times as much.
"""

from dataclasses import dataclass
from fractions import Fraction

from unriddle import store
from unriddle.advice.grade import Grader, skill_of
from unriddle.kinds.cache import Cache
from unriddle.kinds.position import Position
from unriddle.search.options import Options, Resources

USUAL_EFFORT = 1.0


@dataclass(frozen=True)
class Regret:
    skill: Fraction | None
    """Guesses that the move saved against best play, on average: 0 or less. None if the move has no value."""
    proved: bool


class Judge:
    """Gives the regret of moves that follow one opening position."""

    def __init__(self, opening: Position, effort: float | None = None) -> None:
        self._grader = Grader(opening, Options(), Resources(effort=USUAL_EFFORT if effort is None else effort), Cache())
        self.opening = self._grader.opening
        """Play must start from this one, which may be of another kind."""
        self._first: dict[str, Regret] = {}

    def regret(self, before: Position, after: Position) -> Regret:
        """Of the move that leads from a position that is not over to the next."""
        guess = after.history[-1][0]
        if before.history:
            return self._summed(before, guess) or self._searched(before, guess)
        if guess not in self._first:
            self._first[guess] = self._summed(before, guess) or self._stored(before, guess)
        return self._first[guess]

    def _summed(self, position: Position, guess: str) -> Regret | None:
        """From the totals of cells, where the kind has those."""
        if not ((totals := self._grader.totals) and totals.covers(position, guess)):
            return None
        best, own = totals.value(position, None), totals.value(position, guess)
        return Regret(skill_of(position, best, own), best.proved and own.proved)

    def _stored(self, position: Position, guess: str) -> Regret:
        rules, identity = position.rules, position.game.provenance.identity
        if identity is None:
            return self._searched(position, guess)

        def encoded() -> tuple[str | None, bool]:
            found = self._searched(position, guess)
            return None if found.skill is None else str(found.skill), found.proved

        conditions = identity, rules.goal, rules.consistent, rules.weights, self._grader.resources.effort
        skill, proved = store.once(store.fingerprint_for("first move", conditions, guess), encoded, is_long=True)
        return Regret(None if skill is None else Fraction(skill), proved)

    def _searched(self, position: Position, guess: str) -> Regret:
        """Under an effort the grader's searches read no cache, so each depends only on its position and guess."""
        best, own = self._grader.value(position, None), self._grader.value(position, guess)
        if not (best and own) or best.value.total is None or own.value.total is None:
            return Regret(None, False)
        return Regret(skill_of(position, best.value, own.value), best.value.proved and own.value.proved)
