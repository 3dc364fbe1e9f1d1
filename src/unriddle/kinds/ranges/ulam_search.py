"""Closing the bounds on the worst case of a position of the Rényi-Ulam game."""

from contextlib import suppress

from unriddle import clock
from unriddle.budget import Budget
from unriddle.errors import InputError, Remedy
from unriddle.games.arrays import History
from unriddle.games.game import Game
from unriddle.games.ulam import Counts, common, size
from unriddle.kinds.ranges.range_verifier import replay
from unriddle.kinds.ranges.ulam_bounds import lower_bound
from unriddle.kinds.ranges.ulam_solver import FullError, UlamSolver, outcomes
from unriddle.search.driver import Result, Search, deepen
from unriddle.search.options import Options, Resources
from unriddle.search.scheduler import Steps, schedule
from unriddle.search.timing import last_moment
from unriddle.strategy.replay import Score
from unriddle.strategy.tree import Strategy

_WIDTHS = (1, 2, 8, 64)
_FIRST_ROUND = 20 * 10**9  # work: the narrow searches nearly always end within it, and make the proof short


class UlamSearch(Search):
    def __init__(self, game: Game, history: History, options: Options, resources: Resources) -> None:
        """Some number must fit `history`."""
        if options.method != "exact" or options.without:
            remedy = Remedy("To cut it short use {}.", "time_limit")
            raise InputError("ulam has only the method exact, with all its pruning.", remedy=remedy)
        super().__init__(game, "determine", history, options, resources)
        assert game.number_ranges is not None
        layers = game.number_ranges.layers(history)
        self._counts = tuple(map(size, layers))
        self._first: Counts | None = None
        if options.first is not None:
            asked = game.number_ranges.asked(game.parse_guess(options.first), layers)
            if sum(self._counts) > 1:
                self._first = tuple(size(common(layer, asked)) for layer in layers)
        self._opened = self._first is not None
        self._positions = [self._counts] if self._first is None else outcomes(self._counts, self._first)
        self._solver = self.enlist(UlamSolver(resources.budget, self.tick))

    @property
    def upper(self) -> int | None:
        """The questions that are known to do, if that is within the limit."""
        upper, limit = self.bounds.upper["worst"], self.options.max_guesses
        return upper if upper is None or limit is None or upper <= limit else None

    @property
    def question(self) -> Counts:
        """The next one, in an unsettled position with an upper bound."""
        return self._first or self._solver.question(self._counts)

    def improve(self) -> None:
        began = clock.now()
        self.raise_worst(self._opened + max(map(lower_bound, self._positions)))
        steps = Steps(
            is_finished=lambda: self.bounds.upper["worst"] == self.lower,
            first_tree=self._sketch,
            improve=self._shorten,
            prove=self._prove,
            first_round=_FIRST_ROUND,
        )
        with suppress(FullError):
            schedule(steps, self.resources.budget)
        self._solver.seconds = clock.now() - began
        self.tick()

    def _sketch(self, _: Budget) -> None:
        budget = self._solver.budget = last_moment(self.resources)
        self._try(self._opened + max(map(self._solver.sketch, self._positions)), None, budget)

    def _shorten(self, budget: Budget) -> bool:
        """The solver remembers each width that failed, so a later turn goes on where this one stopped."""
        for width in _WIDTHS:
            while (upper := self.bounds.upper["worst"]) and upper > self.lower and self._try(upper - 1, width, budget):
                pass
        return True

    def _prove(self, budget: Budget) -> bool:
        deepen(lambda left: self._try(left, None, budget), self.raise_worst, self.lower)
        return True

    def _try(self, left: int, width: int | None, budget: Budget) -> bool:
        solver = self._solver
        solver.budget = budget
        fits = all(solver.fits(counts, left - self._opened, width) for counts in self._positions)
        if fits:
            self.bounds.narrow("worst", upper=self._opened + max(map(solver.upper, self._positions)))
        return fits

    def _replay(self, strategy: Strategy) -> Score:
        return replay(strategy, history=self.history)

    def _result(self) -> Result | None:
        if self.upper is None:
            return None
        return Result(self._solver.tree(self._counts, self._first), self.lower, self.upper)
