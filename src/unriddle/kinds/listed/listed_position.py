"""A position whose candidates are listed and whose replies are true."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

import numpy as np

from unriddle.errors import ContradictionError, NoStrategyError, NotFoundError
from unriddle.games.arrays import Array, History
from unriddle.games.game import Game
from unriddle.games.history import first_objection, narrow
from unriddle.games.subgame import allowing
from unriddle.games.words.widening import widen
from unriddle.kinds.contradictions import describe_suspects, diagnose
from unriddle.kinds.evaluation import Best, Cache, Evaluation
from unriddle.kinds.listed.listed_advice import recommend
from unriddle.kinds.listed.listed_evaluation import evaluate_by_search
from unriddle.kinds.listed.searches import check_whole, search_problem, search_whole
from unriddle.kinds.numbering import NumberedPosition, Numbering
from unriddle.kinds.position import Position
from unriddle.kinds.words.within_turns import among_recommended, best_chance
from unriddle.search.driver import Search
from unriddle.search.objective import AVERAGE, WORST
from unriddle.search.options import Options, Resources
from unriddle.search.problem import Problem
from unriddle.strategy.verifier.replay import Score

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
        return {reply: ListedPosition(self.rules, (*self.history, (guess, reply)), cell) for reply, cell in cells}

    @cached_property
    def problem(self) -> Problem:
        rules = self.rules
        whole = Problem(self.game, rules.goal, rules.consistent, self._numbering.all_secrets(), rules.weights)
        return whole.narrowed(self.numbers, self.history)

    @property
    def weight(self) -> int:
        return self.problem.weight

    def reply_weights(self, guess: str) -> Mapping[str, int]:
        weights, cells = self.problem.weight_array, self._cells(guess)
        return {reply: int(weights[np.searchsorted(self.numbers, cell)].sum()) for reply, cell in cells.items()}

    def likeliest(self, count: int) -> tuple[tuple[str, float], ...]:
        if not self.problem.is_weighted:
            return ()
        weights = self.problem.weight_array
        order = np.argsort(-weights, kind="stable")[:count]
        return tuple(zip(self._named(self.numbers[order]), (weights[order] / weights.sum()).tolist(), strict=True))

    def after(self, rows: History) -> Position:
        """A game that widens carries on with more answers where its own are used up."""
        history = (*self.history, *rows)
        if (table := self.game.table_rules) and any(table.cannot_tell(*row) for row in rows):
            from unriddle.kinds.diagnosis.table_position import TablePosition

            return TablePosition(self.rules, self.history).after(rows)
        if self.game.traits.basis is None:
            return super().after(rows)
        position = ListedPosition(self.rules, history, narrow(self.game, rows, self.numbers))
        position.notices = self.notices
        if not position.count:
            if (wider := widen(self.game, history)) is None:
                raise diagnose(self.game, history)
            rules = replace(self.rules, game=wider.game, given_weights=None)
            position = ListedPosition(rules, wider.rows, narrow(wider.game, wider.rows))
            suspects = describe_suspects(diagnose(self.game, history).suspects, history) if wider.suggests_typo else []
            position.notices = ("\n".join([wider.notice, *suspects]),)
        if not position.is_won and (objection := first_objection(self.game, history, len(self.history))):
            raise objection
        return position

    def check(self) -> None:
        self.problem.check()

    def _diagnose(self, history: History, at: int) -> ContradictionError:
        return diagnose(self.game, history)

    def search(self, options: Options, resources: Resources) -> Search:
        if self.history:
            return search_problem(self.problem, options, resources)
        return search_whole(self.rules, options, resources)

    def _evaluate(self, options: Options, resources: Resources, cache: Cache) -> Evaluation:
        return self._weigh(options, resources, cache, needs_total=True)

    def _recommend(self, options: Options, resources: Resources, cache: Cache) -> Evaluation:
        found = self._weigh(options, resources, cache, needs_total=False)
        return replace(found, best=Best(found.best.guesses)) if found.is_estimate else found

    def _weigh(self, options: Options, resources: Resources, cache: Cache, needs_total: bool) -> Evaluation:
        """The game's own turns are guaranteed where that is possible. Otherwise the best chance is played for."""
        rules, problem, numbering, first = self.rules, self.problem, self._numbering, options.first
        if first is not None and (game := allowing(self.game, first)) is not self.game:
            position = ListedPosition(replace(rules, game=game), self.history, self.numbers)
            return position._weigh(options, resources, cache, needs_total)
        first = first and self.game.parse_guess(first)
        left = (self.game.traits.turns or 0) - len(self.history)
        is_plain = options.objective is AVERAGE and options.method == "exact" and options.max_guesses is None
        has_prior = self.game.reply_matrix.recommended is not None
        is_open = is_plain and rules.goal == "reveal" and self.count > 1
        if has_prior and is_open:
            return best_chance(problem, left if left > 0 else self.count, first, resources, cache)
        if has_prior:
            problem = among_recommended(problem, first)
            rules, numbering = replace(rules, game=problem.game), Numbering(problem.game)

        def search(options: Options, resources: Resources) -> Evaluation:
            if needs_total:
                return evaluate_by_search(rules, problem, options, resources, cache)
            return recommend(rules, problem, numbering, options, resources, cache)

        if self.game.traits.turns and options.max_guesses and options.method == "exact" and not needs_total:
            try:
                return search(options, resources.keeping(0.2))
            except NotFoundError:  # a player still needs a move, though it promises nothing
                found = best_chance(self.problem, options.max_guesses, first, resources, cache)
                lower = 0 if options.objective.prices else options.objective.value(*problem.counting_bounds())
                return Evaluation(Best(found.best.guesses), lower, is_estimate=True, seconds=found.seconds)
        if not is_open or left <= 0:
            return search(options, resources)
        with suppress(NoStrategyError, NotFoundError):
            return search(replace(options, max_guesses=left), resources.keeping(0.2))
        return best_chance(problem, left, first, resources, cache)

    def _appraise(self, guess: str, score: Score, options: Options) -> Evaluation:
        objective, (total, worst) = options.objective, self.problem.counting_bounds()
        lower = objective.value(total, worst)
        optimal = lower == objective.value(score.total, score.worst)
        if objective.minimises_worst and worst != score.worst:
            optimal = False
        return Evaluation(Best((guess,), score.total, score.worst), lower, optimal, source="strategy")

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
        """Among all guesses, since a player is not held to those that are safe to advise."""
        self.game.reply_matrix.check_method("exact")
        found = evaluate_by_search(self.rules, self.problem, Options(WORST), resources, cache, with_ties=False)
        return self._bounds_from(found)
