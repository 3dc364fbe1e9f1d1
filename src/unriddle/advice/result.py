"""What `advise` returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from unriddle.games.arrays import History
from unriddle.games.game import Game
from unriddle.kinds.details import Doubt, Layer, NearRow
from unriddle.kinds.evaluation import Evaluation, Source
from unriddle.names import figure
from unriddle.results import Displayed, Weighed, figure_name, html_table, qualified
from unriddle.strategy.replay import Amount


@dataclass(frozen=True)
class Choice:
    """A guess, with the total and the worst case from here if it is followed by the best play."""

    guess: str
    total: Amount
    worst: int

    @classmethod
    def of(cls, found: Evaluation) -> "Choice | None":
        total, worst = found.value.total, found.value.worst
        return None if total is None or worst is None else cls(found.preferred[0], total, worst)


@dataclass(frozen=True, repr=False)
class Advice(Displayed, Weighed):
    game: Game
    history: History
    candidates: tuple[str, ...]
    """Empty where they are too many to name. See `count`."""
    guess: str | None
    """None once the game is over: the secret was guessed or, under `determine`, the answer is known. With
    errors or chances, also where it is best to stop."""
    total: Amount | None
    """Over the candidates, counting this guess and those after it. None where it is not computed, as with lies."""
    average: Fraction | None
    worst: int | None
    optimal: bool
    lower_bound: Amount
    tied: tuple[str, ...] = ()
    """Every guess that is as good by the objective, `guess` among them. Empty where that is not known."""
    candidate: Choice | None = None
    """The best guess that could win at once, where there is one and it is known."""
    reason: str | None = None
    """Why `guess` is better, where it cannot be the secret."""
    cells: Mapping[str, int] = field(default_factory=dict)
    """For each reply that `guess` could get, how many candidates give it."""
    source: Source = field(default="search", compare=False)
    seconds: float = field(default=0.0, compare=False)
    count: int | None = field(kw_only=True)
    """How many candidates there are. None if the time ran out before they were counted."""
    answer: str | None = field(default=None, kw_only=True)
    """What was to be found out, once the game is over."""
    estimate: bool = field(default=False, kw_only=True)
    """The guess was chosen without a complete strategy. It has no total or worst case, and promises no limit."""
    layers: tuple[Layer, ...] = field(default=(), kw_only=True)
    """With `lies=N`: the candidates that contradict no reply, those that contradict one, and so on up to N."""
    doubts: tuple[Doubt, ...] = field(default=(), kw_only=True)
    """Where replies may be false: how suspect each row is."""
    boards: tuple[tuple[str, ...], ...] = field(default=(), kw_only=True)
    """On several boards, the candidates of each. A solved board has none."""
    likely: int | None = field(default=None, kw_only=True)
    """Under the prior of `wordle`: how many candidates are at least a tenth as likely as the likeliest."""
    likely_by_board: tuple[int, ...] = field(default=(), kw_only=True)
    """The same for each of several boards. `likely` then counts the combinations of those words."""
    likeliest: tuple[tuple[str, float], ...] = field(default=(), kw_only=True)
    """The likeliest candidates with their chances. Empty where all are equally likely, except in a table."""
    turns_left: int | None = field(default=None, kw_only=True)
    """Of the game's own turns, counting this guess. None if it has none, or `max_guesses` replaced them."""
    chance: Fraction | None = field(default=None, kw_only=True)
    """Of a win within `turns_left`, by this advice. 1 is a guarantee. None where it is not known."""
    within: int | None = field(default=None, kw_only=True)
    """Under the objective `chance`: the guesses to win within, the history's too. `turns_left` is then of these."""
    wins: int | None = field(default=None, kw_only=True)
    """Under `chance`: the candidates, or their weight, found in time. `lower_bound` is then on the rest."""
    letters: str | None = field(default=None, kw_only=True)
    """In `wordle`: what the rows tell of the letters."""
    basis: str | None = field(default=None, kw_only=True)
    """In `wordle`: the list and the prior that `optimal` holds for."""
    notices: tuple[str, ...] = field(default=(), kw_only=True)
    """To be read first, such as that no answer in the list fits and the list was widened."""
    cost: Fraction | None = field(default=None, kw_only=True)
    """In a table with costs: the expected cost from here. `lower_bound` is then on this or on `worst_cost`."""
    worst_cost: Fraction | None = field(default=None, kw_only=True)
    steps: tuple[str, ...] = field(default=(), kw_only=True)
    """In a table with needs: what must be done before the question, in order."""
    risk: Fraction | None = field(default=None, kw_only=True)
    """With errors or chances: from here, at `miss_cost`. `lower_bound` is then on this."""
    accuracy: Fraction | None = field(default=None, kw_only=True)
    """The chance that play from here ends on the right name. An estimate may lack it."""
    miss_cost: Fraction | None = field(default=None, kw_only=True)
    notes: tuple[str, ...] = field(default=(), kw_only=True)
    """What a table says about the answer, once the game is over."""
    nearest: tuple[NearRow, ...] = field(default=(), kw_only=True)
    """If no row of a table fits: up to 30 names that differ least, the likeliest first. `guess` tells them apart."""
    nearest_count: int = field(default=0, kw_only=True)

    alternatives: tuple[Choice, ...] = field(default=(), kw_only=True, compare=False)
    """The next best guesses after those in `tied`, where they were found in a moment. `rank` always finds them."""

    _shown = ("game", "count", "guess", "total", "worst", "optimal")

    def _repr_html_(self) -> str:
        if not self.fits:
            caption = f"{self.game.spec}: no row fits" + (f"; ask {self.guess}" if self.guess else "")
            return html_table(caption, ["Nearest"], [[row] for row in self.nearest])
        if self.guess is None and self.accuracy is not None:
            return html_table(f"{self.game.spec}: stop", ["Answer", "Chance"], [[self.answer, self.accuracy]])
        if self.guess is None:
            return html_table(f"{self.game.spec}: the game is over", ["Answer"], [[self.answer]])
        rows = [(choice.guess, choice.total, choice.worst) for choice in self.alternatives]
        standing = qualified(self, "proved") if self.optimal else "not proved"
        caption = f"{self.game.spec}: {self.count and figure(self.count)} candidates, {standing}"
        return html_table(
            caption, ["Guess", figure_name(self, "Total"), "Worst"], [(self.guess, self.total, self.worst), *rows]
        )

    @property
    def fits(self) -> bool:
        """False if no row of a table fits. Then there is no candidate and no answer, only `nearest`."""
        return not self.nearest

    @property
    def ties(self) -> int | None:
        return len(self.tied) if self.tied or self.guess is None else None
