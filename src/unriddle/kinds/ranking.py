"""What `rank` returns."""

from dataclasses import dataclass, field
from fractions import Fraction

from unriddle.games.arrays import History
from unriddle.games.game import Game, one_board
from unriddle.names import figure, percent
from unriddle.results import Displayed, Weighed, figure_name, html_table, qualified
from unriddle.search.value import Value
from unriddle.strategy.replay import Amount

STOP = "(stop)"
"""In a game with a risk it stands among the guesses, for naming the likeliest name now."""


@dataclass(frozen=True)
class RankedGuess:
    """A guess, with the figures from here of the best strategy found that starts with it."""

    guess: str
    total: Amount | None = None
    """None where no strategy was found, or the game has no average."""
    worst: int | None = None
    regret: Amount | None = None
    """What it loses against the best guess, in the objective's measure. None unless both are proved."""
    lower_bound: Amount | None = None
    """On the objective's value. None if no strategy that starts with it keeps to the rules."""
    optimal: bool = False
    """Whether it is proved that no strategy that starts with it does better."""
    average: Fraction | None = None
    is_candidate: bool = False
    cost: Fraction | None = None
    worst_cost: Fraction | None = None
    wins: int | None = None
    """The secrets, or their weight, that are found in time, where the best chance is played for."""
    chance: Fraction | None = None
    risk: Fraction | None = None
    accuracy: Fraction | None = None

    @classmethod
    def of(
        cls, guess: str, value: Value, weight: Amount, is_candidate: bool = False, is_estimate: bool = False
    ) -> "RankedGuess":
        """`weight` is that of the candidates. An estimate keeps only its average and its bound."""
        average = None if value.total is None else Fraction(value.total, weight)
        value = Value(lower=value.lower, risk=value.risk, accuracy=value.accuracy) if is_estimate else value
        wins = None if value.misses is None else int(weight) - value.misses
        return cls(
            guess,
            value.total,
            value.worst,
            lower_bound=None if value.is_impossible else value.lower,
            optimal=value.proved,
            average=average,
            is_candidate=is_candidate,
            cost=value.cost,
            worst_cost=value.worst_cost,
            wins=wins,
            chance=None if wins is None else Fraction(wins, weight),
            risk=value.risk,
            accuracy=value.accuracy,
        )

    def value(self, weight: Amount) -> Value:
        misses, lower = None if self.wins is None else int(weight) - self.wins, self.lower_bound or 0
        return Value(
            self.total,
            self.worst,
            lower,
            self.optimal,
            cost=self.cost,
            worst_cost=self.worst_cost,
            misses=misses,
            risk=self.risk,
        )

    @property
    def cannot_finish(self) -> bool:
        return self.lower_bound is None


@dataclass(frozen=True)
class Ranked:
    """What a search gives `rank` to make a `Ranking` of."""

    rows: list[RankedGuess]
    best: RankedGuess | None
    is_best_proved: bool
    notices: tuple[str, ...] = ()


@dataclass(frozen=True, repr=False)
class Ranking(Displayed, Weighed):
    game: Game
    history: History
    objective: str
    count: int
    """How many candidates there are."""
    guesses: tuple[RankedGuess, ...]
    """Best first. Empty once the game is over."""
    optimal: bool
    """Whether every value is proved and, unless the guesses were named, that no other guess is better."""
    best: RankedGuess | None = None
    """The best of all guesses that was found, which need not be among those named."""
    basis: str | None = None
    notices: tuple[str, ...] = ()
    seconds: float = field(default=0.0, compare=False)

    _shown = ("game", "count", "objective", "optimal")

    def table(self) -> tuple[list[str], list[list[str]]]:
        """A header and a row for each guess, without the columns that are empty."""
        rows = [self._cells(row) for row in self.guesses]
        header = [name for name in (rows[0] if rows else ()) if any(row[name] for row in rows)]
        return header, [[row[name] for name in header] for row in rows]

    def _cells(self, row: RankedGuess) -> dict[str, str]:
        # Under a built-in prior, totals are in units that tell a player nothing.
        has_prior = self.basis is not None and one_board(self.game).weights is not None
        notes = ["candidate"] if row.is_candidate else []
        if row.cannot_finish:
            notes.append("cannot finish")
        elif not row.optimal:
            notes.append("not proved" if has_prior else f"not proved; lower bound {_figure(row.lower_bound)}")
        return {
            "Guess": row.guess,
            "Chance": "" if row.chance is None else percent(float(row.chance), 2),
            "Risk": _figure(row.risk),
            "Accuracy": "" if row.accuracy is None else percent(float(row.accuracy), 2),
            "Cost": _figure(row.cost),
            "Worst cost": _figure(row.worst_cost),
            figure_name(self, "Total"): "" if has_prior or row.risk is not None else _figure(row.total),
            "Average": "" if row.average is None else f"{float(row.average):.4f}",
            "Worst": _figure(row.worst),
            "Regret": "" if has_prior else _figure(row.regret),
            "Note": ", ".join(notes),
        }

    def _repr_html_(self) -> str:
        standing = qualified(self, "proved") if self.optimal else "not proved"
        caption = f"{self.game.spec}: {figure(self.count)} candidates, {standing}"
        return html_table(caption, *self.table())


def _figure(value: Amount | None) -> str:
    return "" if value is None else figure(int(value)) if value.denominator == 1 else f"{float(value):.4f}"
