"""The search for a table with errors or chances. risk/ does the work in floats, and the verifier confirms it."""

import math
from dataclasses import replace
from fractions import Fraction
from functools import cache

from unriddle import clock
from unriddle.errors import InputError, NoStrategyError, NotFoundError, Option, Remedy, refuted
from unriddle.games.arrays import History
from unriddle.games.rules import Rules
from unriddle.games.tables.belief import Belief
from unriddle.kinds.diagnosis.measured import by_ranges
from unriddle.kinds.diagnosis.noisy_verifier import replay_noisy
from unriddle.kinds.diagnosis.risk import key as keys
from unriddle.kinds.diagnosis.risk.accuracy import for_accuracy, trade_offs
from unriddle.kinds.diagnosis.risk.least_risk import Terms, least_risk, next_move
from unriddle.kinds.diagnosis.risk.state import State
from unriddle.names import percent
from unriddle.search.driver import Result, Search
from unriddle.search.objective import AVERAGE, RISK, no_risk
from unriddle.search.options import Options, Resources
from unriddle.search.solution import Progress, Solution
from unriddle.strategy.tree import Leaf, Node, Strategy

_REPLAY_SHARE = 0.2  # of the budget
_ROUNDING = 1e-12  # of the miss cost: a float holds a chance near 1 only so well


def check_options(options: Options) -> None:
    if options.objective not in (AVERAGE, RISK):
        raise no_risk(options.objective.name)
    if options.method not in ("exact", "entropy") or options.without:
        raise InputError(
            "With errors or chances, a table has only the exact search with all its rules, and one greedy key.",
            remedy=Remedy("Use {} or {}.", Option("method", "exact"), Option("method", "entropy")),
        )


class NoisySearch(Search):
    """Its bounds are on the risk. Under a wanted accuracy they hold for the miss cost that it finds."""

    def __init__(
        self,
        rules: Rules,
        history: History,
        belief: Belief,
        options: Options,
        resources: Resources,
        is_prompt: bool = False,
    ) -> None:
        super().__init__(rules.game, rules.goal, history, options, resources)
        check_options(options)
        self._rules, self._belief, self.weighting = rules, belief, rules.weighting
        self.miss_cost = belief.rules.usual_miss_cost if rules.miss_cost is None else rules.miss_cost
        table = replace(belief.rules.table, weights=belief.searched_weights(rules.weights))
        self._state = State(table, belief.spans, belief.spent)
        self._terms = Terms(
            first=self._first(),
            max_questions=options.max_guesses,
            greedy=options.is_greedy,
            is_prompt=is_prompt,
            budget=resources.keeping(_REPLAY_SHARE).budget,
            memory=resources.memory,
            report=self._report,
        )
        self.best: keys.Result | None = None
        self._reach: keys.AccuracyResult | None = None
        self._seconds = 0.0

    def _first(self) -> int | None:
        if self.options.first is None:
            return None
        guess = self.game.parse_guess(self.options.first)
        column = self._belief.rules.question(guess).column
        if not self._belief.may_ask(column):
            cause = "it was asked before" if self._belief.was_asked(column) else "it needs another reply first"
            raise NoStrategyError(f"No strategy asks {guess!r} next, since {cause}.")
        if self.options.max_guesses == 0:
            raise NoStrategyError(f"No strategy asks {guess!r} next, since the limit leaves no question.")
        return column

    def improve(self) -> None:
        if self._rules.accuracy is None:
            self._keep(least_risk(self._state, self.miss_cost, self._terms))
        else:
            self._reach = for_accuracy(self._state, self._rules.accuracy, self._terms)
            self._keep(self._reach.best)

    def next_move(self) -> keys.Move:
        """It needs no whole key, so it suits a table of any size."""
        return next_move(self._state, self.miss_cost, self._terms)

    def trade_offs(self) -> list[tuple[float, float]]:
        """The expected cost and the accuracy of keys for several miss costs, in rising order."""
        return [(found.cost, found.accuracy) for found in trade_offs(self._state, replace(self._terms, report=None))]

    def _keep(self, best: keys.Result) -> None:
        self.best, self._seconds = best, clock.now() - self._began

    def _report(self, best: keys.Result) -> None:
        self._keep(best)
        if self.resources.progress:
            lower, upper = Fraction(min(best.lower_bound, best.risk)), Fraction(best.risk)
            self.resources.progress(Progress("risk", lower, upper, self.nodes, self.seconds))

    @property
    def nodes(self) -> int:
        return self.best.nodes if self.best else 0

    @property
    def seconds(self) -> float:
        return self._seconds

    def _result(self) -> Result | None:
        return None if self.best is None else Result(self.tree(self.best.key), 0, proved=self.best.optimal)

    def tree(self, root: keys.Key) -> Node | Leaf:
        """In the table's words. Equal subtrees are one object."""
        rules, distinct = self._belief.rules, dict[object, Node | Leaf]()

        @cache
        def word(key: keys.Key) -> Node | Leaf:
            if key.column is None:
                return distinct.setdefault(key.name, Leaf(str(key.name)))
            column, children = rules.table.columns[key.column], {at: word(child) for at, child in key.branches.items()}
            scale = rules.scales.get(key.column)
            branches = by_ranges(scale, children) if scale else {column.values[at]: children[at] for at in children}
            return distinct.setdefault(
                (column.name, *branches, *map(id, branches.values())), Node(column.name, branches)
            )

        return word(root)

    def confirm(self, result: Result) -> Solution:
        best = self.best
        assert best is not None
        strategy = Strategy(self.game, self.goal, result.tree, self.weighting, best.miss_cost)
        score, limit = replay_noisy(strategy, self._belief, self.history, self._rules.weights), self.options.max_guesses
        assert score.risk is not None
        slack = 2 * keys.TOLERANCE * score.risk + _ROUNDING * best.miss_cost
        is_true = abs(score.risk - best.risk) <= slack and best.lower_bound <= score.risk + slack
        meets = best.lower_bound >= score.risk - slack
        if not is_true or (best.optimal and not meets) or (limit is not None and score.worst > limit):
            raise refuted(f"a risk of {best.lower_bound} to {best.risk}", score)
        lower = score.risk if best.optimal else min(Fraction(best.lower_bound), score.risk)
        return Solution(strategy, score, "risk", lower, best.optimal, self.seconds, self.nodes)

    def solve(self) -> Solution:
        solution, wanted, reach = super().solve(), self._rules.accuracy, self._reach
        if wanted is None or reach is None:
            if self.best and self.best.is_cut_short and self.best.key.column is None:
                raise NotFoundError(
                    "The search ended before any key was large enough to pay for its questions.",
                    remedy=Remedy("Raise {}, or use `advise`, which needs no whole key.", self.resources.budget.option),
                )
            return solution
        assert solution.accuracy is not None
        if solution.accuracy < wanted:
            raise self._unreached(wanted, solution.accuracy, reach.most_accuracy)
        return replace(solution, least_cost=min(Fraction(reach.least_cost), solution.score.expected_cost))

    def _unreached(self, wanted: Fraction, found: Fraction, most: float) -> NoStrategyError | NotFoundError:
        shown = Fraction(math.floor(found * 10**4), 10**4)  # rounded down, so that it can be asked for
        best = f"The most accurate key that was found is right {percent(float(shown), 2)} of the time"
        asked = f"is right {float(100 * wanted):.10g}% of the time"
        limited = "" if (self.options.max_guesses, self.options.first) == (None, None) else " under these options"
        if most < wanted:
            ceiling = percent(math.ceil(most * 10**4) / 10**4, 2)
            bound = "more often" if math.isclose(most, found) else f"more than {ceiling}"
            return NoStrategyError(f"No key{limited} {asked}. {best}, and none is right {bound}.")
        return NotFoundError(
            f"No key was found that {asked}. {best}.",
            remedy=Remedy("One may exist: raise {}, with the method exact.", self.resources.budget.option),
        )
