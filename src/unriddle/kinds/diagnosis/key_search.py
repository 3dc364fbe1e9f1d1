"""The search for a table that is not plain, or in which the player could not tell. keys/ does the work."""

from collections.abc import Hashable
from dataclasses import replace
from fractions import Fraction
from typing import cast

from unriddle import choices, clock, limits
from unriddle.budget import Budget
from unriddle.errors import InputError, NoStrategyError, Option, Remedy, refuted
from unriddle.games.arrays import History
from unriddle.games.rules import Rules
from unriddle.games.tables.knowledge import join_answer
from unriddle.kinds.diagnosis.key_verifier import replay_table
from unriddle.kinds.diagnosis.keys import key as keys
from unriddle.kinds.diagnosis.keys.state import Question, State
from unriddle.kinds.diagnosis.measured import by_ranges, searched_table, threshold_name
from unriddle.search.driver import Result, Search
from unriddle.search.options import Options, Resources
from unriddle.search.solution import Solution
from unriddle.strategy.nesting import Nested, descend
from unriddle.strategy.replay import Score, whole
from unriddle.strategy.tree import Leaf, Node, Strategy

_THRESHOLD_REPLIES = "yes", "no"


class KeySearch(Search):
    """With costs its bounds are on the expected or the worst cost. Without, they count questions as everywhere."""

    def __init__(
        self,
        rules: Rules,
        history: History,
        options: Options,
        resources: Resources,
        most_positions: int = limits.MAX_KEY_POSITIONS,
    ) -> None:
        super().__init__(rules.game, rules.goal, history, options, resources)
        if options.method not in ("exact", "entropy") or options.without or options.objective.prices is not None:
            raise InputError(
                "With costs, thresholds, vague cells, shared answers or a question that was not answered, a table has "
                "only the exact search with all its rules, and one greedy key.",
                remedy=Remedy("Use {} or {}.", Option("method", "exact"), Option("method", "entropy")),
            )
        assert rules.game.table_rules is not None
        self._rules = rules.game.table_rules
        self._weights, self.weighting = rules.weights, rules.weighting
        self.is_weighted = rules.weight_flags["weighted"]
        self._known = self._rules.after(history, rules.weights)
        known = self._known
        table = replace(searched_table(known), weights=known.searched_weights(rules.weights))
        self._state = State(table, tuple(known.shares), known.spans, known.spent)
        self._most_positions = most_positions
        self._first_guess = None if options.first is None else self.game.parse_guess(options.first)
        self._first = None if self._first_guess is None else self._question(self._first_guess)
        self._best: keys.Result | None = None
        self._seconds = 0.0

    def _question(self, guess: str) -> Question:
        question = self._rules.question(guess)
        if question.column in self._known.spent:
            raise NoStrategyError(f"No strategy asks {guess!r} next, since you could not tell.")
        if not self._state.may_ask(question.column):
            raise NoStrategyError(f"No strategy asks {guess!r} next, since it needs another reply first.")
        if question.cut is None or question.column in self._rules.paid_once:
            return Question(question.column)
        if objection := self._known.objection(guess):
            raise NoStrategyError(f"No strategy asks {guess!r} next: {objection}.")
        # A threshold below every band tells as little as one above them all.
        return Question(question.column, (question.replies["yes"] or question.replies["no"])[-1])

    def improve(self) -> None:
        from unriddle.kinds.diagnosis.keys.cheapest import cheapest_key

        best = cheapest_key(
            self._state,
            self.objective,
            max_questions=self.options.max_guesses,
            first=None if self._first is None or self._known.is_settled else self._first,
            greedy=self.options.is_greedy,
            budget=self.resources.budget,
            memory=self.resources.memory,
            threads=self.resources.core_count,
            most_positions=self._most_positions,
            report=self._report,
        )
        self._best, self._seconds = best, clock.now() - self._began

    def next_guess(self, budget: Budget) -> str:
        """The question with which the greedy key would open. It needs no search, and play must not be over."""
        from unriddle.kinds.diagnosis.keys.next_question import next_question

        if self._first_guess is not None:
            return self._first_guess
        by_weight = not self.objective.minimises_worst
        column, threshold = next_question(self._state, by_weight, budget)
        if threshold is None:
            return self._state.table.columns[column].name
        return threshold_name(self._rules.scales[column], self._known.live(column), threshold)

    @property
    def plain_bound(self) -> int:
        """Unless play is over, every key asks one question."""
        state = self._state
        return self._scaled(min(map(state.price, filter(state.may_ask, state.open_columns))))

    def _report(self, best: keys.Result) -> None:
        self._best, self._seconds = best, clock.now() - self._began
        measure = "cost" if self._rules.table.has_costs else self.objective.measure
        upper = best.cost if self.objective.minimises_cost else best.worst_cost
        self.bounds.lower[measure], self.bounds.upper[measure] = self._scaled(best.lower_bound), self._scaled(upper)
        self.bounds.measure = measure
        self.tick()

    def _scaled(self, value: Fraction) -> int:
        """From the units of keys/ to those of a solution. The driver only compares it, so a `Fraction` passes."""
        is_total = self.objective.minimises_cost and not self._rules.table.has_costs
        return cast(int, whole(value * self._known.weight if is_total else value))

    @property
    def nodes(self) -> int:
        return self._best.nodes if self._best else 0

    @property
    def seconds(self) -> float:
        return self._seconds

    def _result(self) -> Result | None:
        if (best := self._best) is None:
            return None
        return Result(self._tree(best.key), self._scaled(best.lower_bound), proved=best.optimal)

    def _tree(self, root: keys.Key) -> Node | Leaf:
        """Equal subtrees are one object."""
        worded: dict[keys.Key, Node | Leaf] = {}
        distinct: dict[Hashable, Node | Leaf] = {}

        def word(key: keys.Key, state: State) -> Nested[Node | Leaf]:
            if key.question is None:
                node: Node | Leaf = Leaf(join_answer(self._rules.in_order(state.table.names[r] for r in state.rows)))
            else:
                children = {}
                for reply, after in state.split(key.question).items():
                    branch = key.branches[reply]
                    children[reply] = worded.get(branch) or (yield word(branch, after))
                node = self._node(key.question, state, children)
            form = node if isinstance(node, Leaf) else (node.guess, *node.next, *map(id, node.next.values()))
            worded[key] = distinct.setdefault(form, node)
            return worded[key]

        return descend(word(root, self._state))

    def _node(self, question: Question, state: State, children: dict[int, Node | Leaf]) -> Node | Leaf:
        """A step in the table's words. `children` are in the order of their replies."""
        column, scale = state.table.columns[question.column], self._rules.scales.get(question.column)
        first = self._first_guess if state is self._state else None
        if scale is None:
            return Node(column.name, {column.values[at]: child for at, child in children.items()})
        if question.threshold is None:
            ranges = by_ranges(scale, children)
            is_idle = len(ranges) == 1 and not state.price(question.column) and not first
            return next(iter(ranges.values())) if is_idle else Node(column.name, ranges)
        guess = first or threshold_name(scale, state.values(question.column), question.threshold)
        replies = self._known.split(first) if first else _THRESHOLD_REPLIES
        return Node(guess, dict(zip(replies, children.values(), strict=True)))

    def _replay(self, strategy: Strategy) -> Score:
        return replay_table(strategy, self._known, self.history, self._weights)

    def confirm(self, result: Result) -> Solution:
        strategy, best = Strategy(self.game, self.goal, result.tree, self.weighting), self._best
        score, name = self._replay(strategy), cast(choices.Objective, self.objective.name)
        assert best is not None
        cost = score.average if score.cost is None else score.cost
        worst_cost = score.worst if score.worst_cost is None else score.worst_cost
        solution = Solution(strategy, score, name, result.lower, best.optimal, self.seconds, self.nodes)
        if self.objective.has_two_stages and not best.optimal:  # the bound is for the least worst case
            solution = replace(solution, lower_bound=min(result.lower, solution.value))
        meets = solution.value == solution.lower_bound
        meets = meets and (not self.objective.has_two_stages or worst_cost == best.worst_lower_bound)
        is_true = (cost, worst_cost) == (best.cost, best.worst_cost) and solution.lower_bound <= solution.value
        if not is_true or (best.optimal and not meets):
            raise refuted(f"{best.lower_bound} to {best.cost}, at worst {best.worst_cost}", score)
        return solution
