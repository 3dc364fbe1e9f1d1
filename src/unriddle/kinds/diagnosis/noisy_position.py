"""A position of a table with errors or chances. Play may stop at any time, so only a search says when it is over."""

import random
from collections.abc import Callable, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

from unriddle import clock
from unriddle.budget import Budget
from unriddle.errors import InputError, Place
from unriddle.games.arrays import History
from unriddle.games.game import Game
from unriddle.games.rules import Rules
from unriddle.games.tables.belief import Belief
from unriddle.kinds.cache import Cache
from unriddle.kinds.details import Details
from unriddle.kinds.diagnosis.accurate_key import key_for_accuracy
from unriddle.kinds.diagnosis.noisy_search import NoisySearch, check_options
from unriddle.kinds.diagnosis.noisy_verifier import belief_after, replay_noisy
from unriddle.kinds.diagnosis.table_position import TablePosition
from unriddle.kinds.evaluation import Evaluation
from unriddle.kinds.position import Position, no_devil
from unriddle.search.options import Options, Resources
from unriddle.search.value import Value
from unriddle.strategy.replay import Score
from unriddle.strategy.shared import steps_in_order
from unriddle.strategy.tree import Leaf, Node, Strategy

_MOST_CELLS = 100_000  # rows times questions, where advice tries for a whole key
_PLAN_SHARE = 0.7  # of the budget
_WORK_PER_STEP, _WORK_PER_ROW, _LEAST_WORK = 60_000, 200, 2 * 10**8  # of a replay
_LEAST_MISS = Fraction(1, 10**6)


class NoisyPosition(TablePosition):
    _named: str | None = None

    @classmethod
    def whole(cls, rules: Rules, budget: Budget | None = None) -> "NoisyPosition":
        return cls(rules, ())

    @classmethod
    def check_solve(cls, game: Game, options: Options, resources: Resources) -> None:
        super().check_solve(game, options, resources)
        check_options(options)

    @cached_property
    def _known(self) -> Belief:
        return belief_after(self.game, self.history, self.rules.weights)

    @property
    def _miss_cost(self) -> Fraction:
        return self._known.rules.usual_miss_cost if self.rules.miss_cost is None else self.rules.miss_cost

    def _under(self, rules: Rules) -> "NoisyPosition":
        """The same position, with other stakes."""
        position = NoisyPosition(rules, self.history)
        position._known = self._known
        return position

    # Play

    def after(self, rows: History) -> Position:
        rules, asked = self._known.rules, set()
        for number, (guess, reply) in enumerate([*self.history, *rows], 1):
            if (column := rules.question(guess).column) in asked:
                cause = f"{guess} has a reply already. With errors or chances, a question is asked at most once."
                raise InputError(cause, place=Place(row=number))
            if not rules.cannot_tell(guess, reply):
                asked.add(column)
        return super().after(rows)

    @property
    def is_slow_to_reach(self) -> bool:
        return self._is_large

    def objection(self, guess: str) -> str | None:
        was_asked = self._known.was_asked(self._known.rules.question(guess).column)
        return "it was asked before" if was_asked else super().objection(guess)

    @cached_property
    def answer(self) -> str | None:
        return self._named or (self._known.answer if self._known.is_settled else None)

    def stopped(self, answer: str | None = None) -> "NoisyPosition":
        position = self._under(self.rules)
        position._named = answer or self._known.answer
        return position

    @property
    def final_value(self) -> Value:
        accuracy = self._known.weight_of(self.answer or self._known.answer) / self._known.weight
        risk = self._miss_cost * (1 - accuracy)
        value = replace(super().final_value, risk=risk, accuracy=accuracy, miss_cost=self._miss_cost)
        return replace(value, lower=risk)

    def details(self) -> Details:
        return Details(notes=self._known.notes_on(self.answer) if self.answer else ())

    def draw_guess(self, chance: random.Random) -> str:
        return chance.choice(self._open_questions)

    @property
    def _open_questions(self) -> list[str]:
        return [column.name for at, column in enumerate(self._known.rules.table.columns) if self._known.may_ask(at)]

    def devil_cells(self, guess: str) -> Mapping[str, Position]:
        raise no_devil(self.game)

    # Evaluation

    def suited_to(self, options: Options, has_strategy: bool = False) -> Position:
        check_options(options)
        return self

    def search(self, options: Options, resources: Resources) -> NoisySearch:  # type: ignore[override]
        return NoisySearch(self.rules, self.history, self._known, options, resources)

    def _evaluate(self, options: Options, resources: Resources, cache: Cache) -> Evaluation:
        return self._best_move(options, resources, cache, is_prompt=False)

    def _needs_shortcut(self, options: Options, resources: Resources) -> bool:
        """Unless a limit was chosen, a session does not wait for a proof that is seldom in reach."""
        return resources.is_unasked and not options.is_greedy

    def _shortcut(self, options: Options, resources: Resources, cache: Cache) -> Evaluation:
        return self._best_move(options, resources, cache, is_prompt=True)

    def _best_move(self, options: Options, resources: Resources, cache: Cache, is_prompt: bool) -> Evaluation:
        """Where no whole key can be found and replayed in the time, it is an estimate."""
        if self.rules.accuracy is not None:
            return self._for_accuracy(self.rules.accuracy, options, resources, cache, is_prompt)
        if self.is_over:
            return Evaluation((), self.final_value)
        began, search = clock.now(), NoisySearch(self.rules, self.history, self._known, options, resources, is_prompt)
        if not self._is_large:
            search.improve()
        if (best := search.best) is None or best.is_cut_short:
            move = search.next_move()
            risk = Fraction(move.risk) if move.optimal else None  # otherwise its key may end at the horizon
            value = Value(lower=Fraction(move.lower_bound), risk=risk, miss_cost=search.miss_cost)
            return self._estimate(move.column, value, move.optimal, clock.now() - began)
        steps = len(steps_in_order(search.tree(best.key)))
        if steps * (_WORK_PER_STEP + _WORK_PER_ROW * len(self._known.shares)) > max(resources.budget.left, _LEAST_WORK):
            risk, accuracy = Fraction(best.risk), Fraction(best.accuracy)
            value = Value(lower=Fraction(best.lower_bound), risk=risk, accuracy=accuracy, miss_cost=best.miss_cost)
            return self._estimate(best.key.column, value, best.optimal, search.seconds)
        found = search.solution()
        return self._opening(
            found.strategy.tree, Value.of(found.score, found.lower_bound, found.optimal), found.seconds
        )

    @property
    def _is_large(self) -> bool:
        return self.game.secret_count * self.game.guess_count > _MOST_CELLS

    def _estimate(self, column: int | None, value: Value, is_proved: bool, seconds: float) -> Evaluation:
        if column is None:
            final = self.final_value
            value = final if is_proved else replace(final, lower=min(value.lower, final.lower), proved=False)
            return Evaluation((), value, seconds=seconds)
        return Evaluation((self._known.rules.table.columns[column].name,), value, seconds=seconds, is_estimate=True)

    def _opening(self, tree: Node | Leaf, value: Value, seconds: float = 0.0) -> Evaluation:
        if isinstance(tree, Leaf):
            return Evaluation((), value, seconds=seconds, answer=tree.answer)
        return Evaluation((self.game.parse_guess(tree.guess),), value, seconds=seconds)

    def _for_accuracy(
        self, wanted: Fraction, options: Options, resources: Resources, cache: Cache, is_prompt: bool
    ) -> Evaluation:
        """A session follows the key that is right often enough, and keeps to its miss cost if play leaves it."""
        began, limit = clock.now(), options.max_guesses
        opening = replace(options, first=None, max_guesses=None if limit is None else limit + len(self.history))
        if options.first is not None and not self.history:
            opening = options
        key = None if self._is_large else key_for_accuracy(self.rules, opening, resources.share(_PLAN_SHARE), cache)
        if key is None:
            return self._until_likely(wanted, options, resources, cache, is_prompt)
        position = self._under(replace(self.rules, accuracy=None, miss_cost=key.strategy.miss_cost))
        is_free = opening.first == options.first and self._chance_of_history > 0
        if is_free and (found := position.follow(key.strategy, replace(options, max_guesses=None))):
            assert found.value.risk is not None
            # A key could be bettered by no more here than it could as a whole, over the chance of coming here.
            gap = key.gap / self._chance_of_history
            value = replace(found.value, lower=max(found.value.risk - gap, Fraction(0)), proved=not gap)
            return replace(found, value=value, source="search", seconds=clock.now() - began)
        return position._best_move(options, resources, cache, is_prompt)

    @property
    def _chance_of_history(self) -> Fraction:
        weights = self.rules.weights or [1] * self.game.secret_count
        return self._known.weight / sum(weights) if any(weights[row] for row in self._known.shares) else Fraction(0)

    def _until_likely(
        self, wanted: Fraction, options: Options, resources: Resources, cache: Cache, is_prompt: bool
    ) -> Evaluation:
        """Without a whole key, ask until one name is likely enough. Until then a stop costs more than all questions."""
        miss_cost = (self._known.rules.full_cost or 1) / max(1 - wanted, _LEAST_MISS)
        position = self._under(replace(self.rules, accuracy=None, miss_cost=miss_cost))
        final = position.final_value
        if options.first is None and final.accuracy is not None and final.accuracy >= wanted:
            return Evaluation((), replace(final, lower=0, proved=False))
        found = position._best_move(options, resources, cache, is_prompt)
        if not found.guesses:
            return found
        return replace(found, value=Value(), is_estimate=True)  # its figures are of a key that would stop later

    def follow(self, strategy: Strategy, options: Options) -> Evaluation | None:
        if (node := self._reached(strategy)) is None:
            return None
        if isinstance(node, Node) and self.objection(self.game.parse_guess(node.guess)):
            return None  # such as after a reading that meets several of the key's ranges
        score = self._replay(replace(strategy, tree=node))
        if options.max_guesses is not None and len(self.history) + score.worst > options.max_guesses:
            return None
        return replace(self._opening(node, Value.of(score)), source="strategy")

    def _replay(self, strategy: Strategy) -> Score:
        if self.rules.miss_cost is not None:
            strategy = replace(strategy, miss_cost=self.rules.miss_cost)
        return replay_noisy(strategy, self._known, self.history)

    def trade_offs(self, options: Options, resources: Resources) -> list[tuple[float, float]]:
        return self.search(options, resources).trade_offs()

    def leaders(self, top: int | None, options: Options, resources: Resources, cache: Cache) -> Mapping[str, str]:
        return {
            guess: guess for guess in super().leaders(top, options, resources, cache) if guess in self._open_questions
        }

    def value_of_move(
        self, guess: str, best: Evaluation, evaluate: Callable[[str], Evaluation | None]
    ) -> Evaluation | None:
        return evaluate(guess)
