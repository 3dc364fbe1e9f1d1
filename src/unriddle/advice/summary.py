"""The figures of many graded games, each with its 95% interval. Games are taken as independent, and moves are not."""

import math
from dataclasses import dataclass, field
from statistics import fmean, stdev

from unriddle.advice.grade import Move
from unriddle.advice.transcript import GradedGame
from unriddle.errors import UnriddleError

_Z = 1.959964
_FIRST_T = 12.706, 4.303, 3.182, 2.776, 2.571
"""Student's quantile for 1 to 5 degrees of freedom."""


@dataclass
class Summary:
    errors: int = 0
    wins: int = 0
    is_proved: bool = True
    skills: list[float] = field(default_factory=list)
    """[game]: the sum over its moves."""
    faults: list[tuple[int, int]] = field(default_factory=list)
    """[game]: its bad moves, and all its moves."""

    def add(self, game: GradedGame | UnriddleError) -> None:
        if isinstance(game, UnriddleError):
            self.errors += 1
            return
        moves = game.grade.moves
        self.wins += game.won
        self.is_proved &= all(move.proved and move.skill is not None for move in moves)
        if moves:  # a game without a good move has no skill, and 0 would be the best
            self.skills.append(float(sum(move.skill or 0 for move in moves)))
        self.faults.append((sum(not isinstance(each, Move) for each in game.outcomes), len(game.outcomes)))

    def fields(self) -> dict[str, object]:
        games, moves = len(self.faults), sum(count for _, count in self.faults)
        invalid_rate = sum(bad for bad, _ in self.faults) / moves if games else None
        return {
            "games": games,
            "moves": moves,
            "errors": self.errors,
            "win_rate": self.wins / games if games else None,
            "win_rate_interval": _wilson(self.wins / games, games) if games else None,
            "mean_skill": fmean(self.skills) if self.skills else None,
            "mean_skill_interval": _skill_interval(self.skills) if len(self.skills) > 1 else None,
            "invalid_rate": invalid_rate,
            "invalid_rate_interval": None if invalid_rate is None else self._invalid_interval(invalid_rate, moves),
            "proved": self.is_proved,
        }

    def _invalid_interval(self, rate: float, moves: int) -> tuple[float, float]:
        """Wilson's, for as many independent moves as would vary as much as these games do."""
        games = len(self.faults)
        if games == 1 or rate in (0, 1):  # nothing shows how far a game's moves go together
            return _wilson(rate, games)
        variance = sum((bad - rate * count) ** 2 for bad, count in self.faults) / moves**2 * games / (games - 1)
        return _wilson(rate, min(rate * (1 - rate) / variance, moves) if variance else moves)


def _wilson(rate: float, trials: float) -> tuple[float, float]:
    pull = _Z**2 / trials
    middle, half = rate + pull / 2, math.sqrt(pull * rate * (1 - rate) + pull**2 / 4)
    return max(min((middle - half) / (1 + pull), rate), 0.0), min(max((middle + half) / (1 + pull), rate), 1.0)


def _skill_interval(skills: list[float]) -> tuple[float, float]:
    """Student's. Beyond the table, a fit gives the quantile to within 0.01."""
    freedom = len(skills) - 1
    quantile = _FIRST_T[freedom - 1] if freedom <= len(_FIRST_T) else _Z + 2.37 / freedom + 3.3 / freedom**2
    mean, half = fmean(skills), quantile * stdev(skills) / math.sqrt(len(skills))
    return mean - half, min(mean + half, 0.0)
