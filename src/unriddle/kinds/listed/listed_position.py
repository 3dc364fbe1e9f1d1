"""A position whose candidates are listed and whose replies are true."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from unriddle.errors import ContradictionError, NotFoundError, TooLargeError
from unriddle.games.arrays import Array, History
from unriddle.games.game import Game, generates
from unriddle.kinds.cache import Cache, shared
from unriddle.kinds.contradictions import diagnose
from unriddle.kinds.evaluation import Evaluation, merged
from unriddle.kinds.fingerprint import Fingerprint, fingerprint_of
from unriddle.kinds.listed.best_guesses import BestGuesses
from unriddle.kinds.listed.estimate import estimate, needs_estimate, tree_fits
from unriddle.kinds.listed.listed_evaluation import evaluate_by_search
from unriddle.kinds.listed.runners_up import runners_up
from unriddle.kinds.listed.searches import check_whole, search_problem, search_whole
from unriddle.kinds.listed.totals import adds_up, by_counting
from unriddle.kinds.numbering import NumberedPosition
from unriddle.kinds.position import check_few
from unriddle.search.driver import Search
from unriddle.search.objective import AVERAGE, Objective
from unriddle.search.options import Options, Resources
from unriddle.search.problem import Problem
from unriddle.search.value import Value
from unriddle.strategy.replay import Score

if TYPE_CHECKING:
    from unriddle.kinds.listed.move_totals import MoveTotals
    from unriddle.kinds.ranking import Ranked

_FEW_CANDIDATES, _FEW_ENTRIES = 32, 4_000  # the second counts candidates times guesses


class ListedPosition(NumberedPosition):
    _last_cells: tuple[str, dict[str, Array]] | None = None

    @classmethod
    def check_solve(cls, game: Game, options: Options, resources: Resources) -> None:
        check_whole(game, options, resources)

    def _cells(self, guess: str) -> dict[str, Array]:
        """Those of the last guess are kept, since a grade asks for them several times."""
        if (last := self._last_cells) is None or last[0] != guess:
            last = self._last_cells = guess, self._numbering.cells(guess, self.numbers)
        return last[1]

    def split(self, guess: str) -> Mapping[str, "ListedPosition"]:
        cells = self._cells(guess).items()
        return {reply: type(self)(self.rules, (*self.history, (guess, reply)), cell) for reply, cell in cells}

    def _cell(self, guess: str, reply: str) -> "ListedPosition | None":
        cell = self._cells(guess).get(reply)
        return None if cell is None else type(self)(self.rules, (*self.history, (guess, reply)), cell)

    @cached_property
    def problem(self) -> Problem:
        rules = self.rules
        whole = Problem(self.game, rules.goal, rules.consistent, self._numbering.all_secrets(), rules.weights)
        return whole.narrowed(self.numbers, self.history)

    @property
    def weight(self) -> int:
        return self.count if self.rules.weights is None else self.problem.weight

    def reply_weights(self, guess: str) -> Mapping[str, int]:
        if self.rules.weights is None:
            return {reply: len(cell) for reply, cell in self._cells(guess).items()}
        weights, cells = self.problem.weight_array, self._cells(guess)
        return {reply: int(weights[np.searchsorted(self.numbers, cell)].sum()) for reply, cell in cells.items()}

    def likeliest(self, count: int) -> tuple[tuple[str, float], ...]:
        return self.problem.likeliest(count)

    def check(self) -> None:
        self.problem.check()

    def _diagnose(self, history: History, at: int) -> ContradictionError:
        return diagnose(self.game, history)

    def search(self, options: Options, resources: Resources) -> Search:
        if self.history:
            return search_problem(self.problem, options, resources)
        return search_whole(self.rules, options, resources)

    def _evaluate(self, options: Options, resources: Resources, cache: Cache) -> Evaluation:
        return evaluate_by_search(self.rules, self.problem, options, resources, cache)

    def _needs_shortcut(self, options: Options, resources: Resources) -> bool:
        if options.objective.within is not None and tree_fits(self.problem, resources):
            return False
        return needs_estimate(self.problem, self._numbering, options, resources)

    def _shortcut(self, options: Options, resources: Resources, cache: Cache) -> Evaluation:
        """An estimate, and then a search if that fits into the time."""
        if options.objective.within is not None:
            found = self._recommended(replace(options, objective=AVERAGE), resources, cache)
            return Evaluation(found.preferred[:1], Value(), is_estimate=True, seconds=found.seconds)
        if self.game.winning_reply is None:
            self.check()
        found = estimate(self.problem, self._numbering, options, resources)
        if tree_fits(self.problem, resources) and not found.value.proved:
            with suppress(NotFoundError, TooLargeError):
                searched = self._evaluated(options, resources.keeping(0.2), cache)
                return merged(found, replace(searched, seconds=found.seconds + searched.seconds), options.objective)
        return found

    def _fingerprint(self, first: str | None, in_haste: bool) -> Fingerprint | None:
        first = first and self.allowing(first).game.parse_guess(first)
        if generates(self.game) or (first and self.game.objection(first, self.history)):
            return None
        if in_haste and self._numbering.avoids_lists:  # the history needs no names and no sorting
            return Fingerprint(np.array(self.problem.weights or (), np.int64), first, self.history)
        return None if self.problem.is_settled else fingerprint_of(self.problem, first)

    def evaluate_for_grade(self, options: Options, resources: Resources, cache: Cache) -> Evaluation:
        is_confined = resources.memory and resources.effort is None  # an effort always sets the memory
        if options != Options(first=options.first) or is_confined or self.game.provenance.identity is None:
            return self.evaluate(options, resources, cache)
        known = shared(self.rules, (BestGuesses, resources.effort), BestGuesses)
        return known.evaluate(self, options.first, resources, cache)

    def quick_total(self, first: str | None) -> Evaluation | None:
        return by_counting(self, first)

    def move_totals(self, effort: float | None) -> "MoveTotals | None":
        if not adds_up(self):
            return None
        from unriddle.kinds.listed.move_totals import MoveTotals

        return shared(self.rules, effort, lambda: MoveTotals(self.rules, effort))

    # For a search of many guesses

    def runners_up(
        self, best: Evaluation, options: Options, resources: Resources, cache: Cache
    ) -> tuple[Evaluation, ...]:
        return runners_up(self, best, options, resources, cache)

    def _has_ranker(self, options: Options) -> bool:
        return options.method == "exact" and not generates(self.game) and not self.problem.is_settled

    def rank_together(
        self, named: list[str], top: int | None, options: Options, resources: Resources, cache: Cache
    ) -> "Ranked | None":
        from unriddle.kinds.listed.listed_ranker import ListedRanker, ranks_chance

        within = options.objective.within
        if not self._has_ranker(options) or (within is not None and not ranks_chance(self, within)):
            return None
        with self.counting_history(options) as from_here:
            return ListedRanker(self, from_here, resources, cache).rank(named, top)

    def leaders(self, top: int | None, options: Options, resources: Resources, cache: Cache) -> Mapping[str, str]:
        from unriddle.kinds.listed.listed_ranker import ListedRanker

        if self._has_ranker(options):
            leaders = ListedRanker(self, options, resources, cache).leaders()
            check_few(len(set(leaders.values())))
            return leaders
        if self.count == 1:  # any other guess costs just one more
            return {guess: guess for guess in [*self.names(), *islice(self._legal_guesses(), top)]}
        return super().leaders(top, options, resources, cache)

    @property
    def advises_all(self) -> bool:
        """Whether every legal guess may be advised."""
        return True

    def is_advisable(self, guess: str) -> bool:
        return True

    def allowing(self, guess: str) -> "ListedPosition":
        """This position, in a game that has the guess if it can take one from outside its list."""
        return self

    def searched(self, options: Options) -> tuple[Problem, Objective]:
        """What the engine searches for these options, which count from here."""
        return self.problem, options.objective

    def openings(self, problem: Problem, objective: Objective) -> Array | None:
        """The guesses that may be advised in that search. None for all legal ones."""
        return None

    def _appraise(self, guess: str, score: Score, options: Options) -> Evaluation:
        objective, (total, worst) = options.objective, self.problem.counting_bounds()
        lower = objective.value(total, worst)
        proved = lower == objective.upper(Value.of(score)) and (worst == score.worst or not objective.minimises_worst)
        return Evaluation((guess,), Value.of(score, lower, proved), source="strategy")

    def devil_cells(self, guess: str) -> Mapping[str, "ListedPosition"]:
        return dict(sorted(self.split(guess).items(), key=lambda item: (-item[1].count, item[1].numbers[0])))

    @property
    def most_guesses(self) -> int:
        """Each guess rules out a candidate. Under `determine` the last one needs no guess."""
        needed = self.count - 1 if self.rules.goal == "determine" else self.count
        return needed + 1 if self.game.reply_matrix.is_charged else needed

    @property
    def needs_time(self) -> bool:
        return self.count > _FEW_CANDIDATES or self.count * self.game.guess_count > _FEW_ENTRIES

    def worst_case(self, resources: Resources, cache: Cache) -> tuple[float, float]:
        self.game.reply_matrix.check_method("exact")
        return super().worst_case(resources, cache)

    def _least_worst(self, options: Options, resources: Resources, cache: Cache) -> Evaluation:
        """Among all guesses, since a player is not held to those that may be advised."""
        return evaluate_by_search(self.rules, self.problem, options, resources, cache, with_ties=False)
