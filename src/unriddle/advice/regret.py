"""The regret of single moves, for the environment. The work is counted, so no figure depends on the clock."""

from dataclasses import dataclass
from fractions import Fraction

from unriddle.advice.grade import Grader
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

    def regret(self, before: Position, after: Position) -> Regret:
        """Of the move that leads from one position to the other."""
        move = self._grader.move(before, after)
        return Regret(move.skill, move.proved and move.skill is not None)
