"""A position of Nerdle with commutative answers."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from unriddle import clock
from unriddle.budget import OutOfBudgetError
from unriddle.errors import ContradictionError
from unriddle.games.arrays import History
from unriddle.games.history import parse_played
from unriddle.games.rules import Rules
from unriddle.games.words.commutative import CommutativeGame
from unriddle.kinds.cache import Cache
from unriddle.kinds.commutative.commutative_search import CommutativeSearch, Plan, check_options, lower_bound
from unriddle.kinds.commutative.commutative_solver import MOST_SEARCHED, CommutativeSolver, good_guess
from unriddle.kinds.contradictions import diagnose
from unriddle.kinds.evaluation import Evaluation
from unriddle.kinds.game_info import Info, VolumeCounter
from unriddle.kinds.numbering import NumberedPosition
from unriddle.kinds.words.policy import turns_after
from unriddle.search.objective import WORST
from unriddle.search.one_move import Candidates
from unriddle.search.options import Options, Resources
from unriddle.search.value import Value

_NARROW = 2  # guesses of each sort that the first plan tries in a position


class CommutativePosition(NumberedPosition):
    game: CommutativeGame
    lists_ties = False

    @classmethod
    def info(cls, rules: Rules, time_limit: float, volumes: VolumeCounter) -> Info:
        game = rules.game
        assert isinstance(game, CommutativeGame)
        total, worst = (lower_bound(game, np.arange(game.secret_count), aim) for aim in (Options(), Options(WORST)))
        return Info(game, rules.goal, game.secret_count, game.guess_count, total, worst, True, volumes(game), None)

    def split(self, guess: str) -> Mapping[str, "CommutativePosition"]:
        cells = self.game.reply_matrix.cells(guess, self.numbers).items()
        return {reply: CommutativePosition(self.rules, (*self.history, (guess, reply)), cell) for reply, cell in cells}

    @property
    def turns_left(self) -> int | None:
        return turns_after(self.game, self.history)

    @cached_property
    def answer(self) -> str | None:
        """The winning guess stands for its class."""
        return self.history[-1][0] if self.is_won else None

    def _diagnose(self, history: History, at: int) -> ContradictionError:
        return diagnose(self.game, history)

    @property
    def fewest_guesses(self) -> int:
        return min(self.most_guesses, 2)

    @property
    def most_guesses(self) -> int:
        """Every class can be tried."""
        return len(np.unique(self.game.secret_classes[self.numbers]))

    def suited_to(self, options: Options, has_strategy: bool = False) -> "CommutativePosition":
        check_options(self.game, options)
        return self

    def search(self, options: Options, resources: Resources) -> CommutativeSearch:
        assert not self.history, "a later position is evaluated by a plan"
        return CommutativeSearch(self.game, options, resources)

    def _evaluate(self, options: Options, resources: Resources, cache: Cache) -> Evaluation:
        began, game, budget, plan = clock.now(), self.game, resources.budget, None
        options = replace(options, first=options.first and parse_played(game, options.first))
        with suppress(OutOfBudgetError):
            for width in (_NARROW, None) if self.count <= MOST_SEARCHED else ():
                plan = Plan(game, self.numbers, options, budget, turns=self.turns_left, width=width)
        lower = lower_bound(game, self.numbers, options)
        if plan is None or plan.breaks_limit:
            guess = options.first or good_guess(game, self.numbers, budget)
            value = Value(self._estimated_total(guess), lower=lower)
            return Evaluation((guess,), value, is_estimate=True, seconds=clock.now() - began)
        value = Value(plan.total, plan.worst, plan.value if plan.is_exact else lower, plan.is_exact, misses=plan.lost)
        return Evaluation((plan.tree.guess,), value, seconds=clock.now() - began)

    def leaders(self, top: int | None, options: Options, resources: Resources, cache: Cache) -> Mapping[str, str]:
        if top is not None and options == Options() and self.count <= MOST_SEARCHED:
            with suppress(OutOfBudgetError):
                solver = CommutativeSolver(self.game, resources.budget.share(0.5))
                return {guess: guess for guess in solver.leaders(self.numbers, self.turns_left or None, top)}
        return super().leaders(top, options, resources, cache)

    def _estimated_total(self, guess: str) -> int:
        """The secrets of a class that share a cell count as one heavier secret."""
        cells = [cell.numbers for cell in self.split(guess).values() if not cell.is_won]
        sizes = [np.unique(self.game.secret_classes[cell], return_counts=True)[1] for cell in cells]
        if not (going_on := sum(map(len, cells))):
            return self.count
        weights, labels = np.concatenate(sizes).astype(float), np.repeat(np.arange(len(sizes)), [*map(len, sizes)])
        shares, misses = Candidates(self.game, labels, weights, labels).typical_cells(labels)
        return self.count + round(Fraction(float(shares @ (1 + misses))) * going_on)
