"""The smallest static set: local search lowers the size, and exhaustive search raises the bound, in turns.

The bound starts by counting lists of replies; with lies, by the bounds of Hamming, Singleton and Plotkin. The
exhaustive search gives up where a cell is too large for the guesses left, or too many pairs need a guess of their own.
Its last two guesses come from intersecting bit sets.
"""

import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from unriddle import clock, stopping
from unriddle.analysis.static.floor import counting_bound, unlisted_bound
from unriddle.analysis.static.local import LocalSearch
from unriddle.analysis.static.pairs import LabelMatrix
from unriddle.analysis.static.panel import PanelSearch
from unriddle.analysis.static.panel_facts import PanelFacts, panel_facts, plain_facts
from unriddle.analysis.static.problem import StaticRules
from unriddle.analysis.static.proof import Exhaustion
from unriddle.analysis.static.stabiliser import Stabiliser
from unriddle.budget import Budget, OutOfBudgetError
from unriddle.errors import TooLargeError
from unriddle.games.arrays import Array
from unriddle.games.game import Game
from unriddle.games.listing import list_in_time
from unriddle.games.load import GameLike, load_game
from unriddle.games.tables.separation import Separation
from unriddle.machine import IS_BROWSER
from unriddle.results import Displayed
from unriddle.search.options import Resources, check_number
from unriddle.strategy.replay import Amount, whole

USUAL_SECONDS = 20.0
_MOST_LABELS = 1 << 26
_MOST_DRAWN = 10_000
# Turns are measured in work and not in time, so that a seed always takes the same course.
_STEPS, _NODES = 2_000, 500
_LONGEST_TURN = 16  # times `_NODES`, after as many turns without a smaller set
_QUIET_SECONDS = 2.0


@dataclass(frozen=True, repr=False)
class StaticSet(Displayed, PanelFacts):
    game: Game
    guesses: tuple[str, ...]
    """Their replies identify every secret. With lies a guess may stand more than once."""
    lower_bound: Amount
    """It is proved that no set is smaller than this. In a table it bounds `cost`."""
    exhaustive: bool
    """Whether more time could close the gap. False where the guesses are so many that only a sample was searched."""
    seconds: float
    found_after: float
    """The seconds until this set was found."""

    @property
    def size(self) -> int:
        return len(self.guesses)

    @property
    def optimal(self) -> bool:
        return self.lower_bound == (self.size if self.cost is None else self.cost)


def static(
    game: GameLike,
    *,
    time_limit: float | None = None,
    seed: int = 0,
    progress: Callable[[Amount, Amount], None] | None = None,
) -> StaticSet:
    """A smallest set of guesses whose replies together identify every secret, or the best found in `time_limit`.

    The limit is 20 seconds by default. Raises `NoStrategyError` if two secrets give the same reply to every guess.
    Once there is a set, `progress` gets the lower bound and the set's size at every turn of the search.

    In a table it is the cheapest panel that surely separates every pair of names that all questions together do, and
    `progress` gets costs.
    """
    Resources(time_limit=time_limit)
    check_number("The seed", seed, 0)
    game = load_game(game)
    began, budget = clock.now(), Budget.of(time_limit or USUAL_SECONDS)
    if separation := game.separation:
        return _panel(game, separation, began, budget, seed, progress)
    list_in_time(game, budget)
    rules = StaticRules(game)
    search = _Search(rules, Budget.of(time_limit or USUAL_SECONDS), np.random.default_rng(seed), progress)
    with suppress(OutOfBudgetError), stopping.as_time_limit(), stopping.stoppable():
        search.run()
    assert search.best is not None and search.lower <= len(search.best) and rules.confusion(search.best) is None
    seconds, facts = clock.now() - search.began, plain_facts(game, len(search.best))
    return StaticSet(game, search.best, search.lower, search.exhaustive, seconds, search.found_after, **facts)


def _panel(
    game: Game,
    separation: Separation,
    began: float,
    budget: Budget,
    seed: int,
    progress: Callable[[Amount, Amount], None] | None,
) -> StaticSet:
    search, table = PanelSearch(separation, seed), separation.table

    def report() -> None:
        if progress:
            progress(whole(search.lower), whole(search.cost))

    with suppress(OutOfBudgetError), stopping.as_time_limit():
        search.run(budget, report)
    columns = table.with_controlling(search.best)
    assert search.lower <= table.cost_of(columns) and separation.confusion(columns) is None
    guesses, times = tuple(table.columns[at].name for at in columns), (clock.now() - began, search.found_at - began)
    return StaticSet(game, guesses, whole(search.lower), True, *times, **panel_facts(separation, columns))


class _Search:
    def __init__(
        self,
        rules: StaticRules,
        budget: Budget,
        random: np.random.Generator,
        progress: Callable[[int, int], None] | None,
    ) -> None:
        self._rules, self._budget, self._random, self._progress = rules, budget, random, progress
        self.began, self.found_after = clock.now(), 0.0
        self.best: tuple[str, ...] | None = None if rules.answer_count > 1 else ()
        self.lower, self.exhaustive = unlisted_bound(rules), True

    def run(self) -> None:
        """Search until the bounds meet or the time is up. The clock is not read until there is a set."""
        rules, game = self._rules, self._rules.truthful
        for design in game.guess_generator.designs() if game.guess_generator else ():
            if rules.confusion(repeated := [guess for guess in design for _ in range(rules.need)]) is None:
                self._offer(repeated)
        if self._is_open:
            self._take_turns(*self._build_matrix())

    @property
    def _is_open(self) -> bool:
        return self.best is None or self.lower < len(self.best)

    def _offer(self, guesses: Sequence[str]) -> None:
        if self.best is None or len(guesses) < len(self.best):
            self.best, self.found_after = tuple(guesses), clock.now() - self.began

    def _build_matrix(self) -> tuple[LabelMatrix, Sequence[str]]:
        """All guesses if they fit, otherwise a sample; and their names."""
        rules, game = self._rules, self._rules.truthful
        room = _MOST_LABELS // len(rules.everything)
        try:
            names = game.guesses
        except TooLargeError:
            if not game.guess_generator:
                raise
            self.exhaustive = False
            names, labels = game.guess_generator.draw(self._random, min(room, _MOST_DRAWN))
        else:
            self.exhaustive = len(names) <= room
            drawn = None if self.exhaustive else np.sort(self._random.choice(len(names), room, replace=False))
            labels = game.reply_matrix.labels(rules.everything, drawn)
            names = names if drawn is None else [names[guess] for guess in drawn.tolist()]
        matrix = LabelMatrix.of(labels, rules.problem.answers, rules.need)
        if len(matrix.confused(np.arange(len(matrix.columns)), need=1)):
            if self.exhaustive:
                rules.problem.require_distinct()
            raise TooLargeError(
                f"{game.spec} has too many {game.traits.guess_words[1]} for a reply matrix, and a sample of "
                f"{len(names)} does not tell all secrets apart. Use a smaller game."
            )
        return matrix, [names[source] for source in matrix.sources.tolist()]

    def _take_turns(self, matrix: LabelMatrix, names: Sequence[str]) -> None:
        rules, local = self._rules, LocalSearch(matrix, self._random)
        if self.exhaustive:
            width = int(matrix.columns.max()) + 1
            self.lower = max(self.lower, counting_bound(rules.answer_count, width, rules.game.lies))
        found: Array | None = local.greedy()
        proof, attempt, idle, told = None, None, 0, None
        while True:
            if found is not None:
                chosen, idle = found, 0
                self._offer([names[guess] for guess in np.sort(chosen).tolist()])
            if not self._is_open:
                return
            told = self._tell(told)
            found = local.improve(chosen, _STEPS, self._budget) if len(chosen) > 1 else None
            if found is None and self.exhaustive:
                proof, idle = proof or Exhaustion(matrix, self._stabiliser(matrix), local.pairs), idle + 1
                for _ in range(_NODES * min(idle, _LONGEST_TURN)):
                    self._budget.check()
                    attempt = attempt or proof.search(self.lower)
                    try:
                        next(attempt)
                    except StopIteration as end:
                        attempt, found = None, end.value
                        self.lower += found is None
                        if found is not None or not self._is_open:
                            break

    def _stabiliser(self, matrix: LabelMatrix) -> Stabiliser | None:
        symmetry = self._rules.truthful.symmetries
        if symmetry is None or self._rules.problem.is_partial or IS_BROWSER:  # a browser lacks igraph
            return None
        fits = len(symmetry.colour_kinds) ** len(symmetry.peg_kinds) < 1 << 63  # a code is looked up as one number
        return Stabiliser(symmetry, matrix) if fits else None

    def _tell(self, told: str | None) -> str | None:
        if self._progress:
            self._progress(self.lower, len(self.best or ()))
        if clock.now() - self.began < _QUIET_SECONDS:
            return None
        news = f"So far: a set of {len(self.best or ())}, and none has fewer than {self.lower}."
        if news != told:
            logging.getLogger("unriddle").info(news)
        return news
