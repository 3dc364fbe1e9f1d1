"""A position of a table that is not plain, or in which the player could not tell. Its candidates are names."""

import math
import random
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import pairwise

from unriddle import clock, limits
from unriddle.budget import Budget
from unriddle.errors import ContradictionError, NotFoundError, Suspect, TooLargeError
from unriddle.games.arrays import History
from unriddle.games.rules import Rules
from unriddle.games.tables.knowledge import Knowledge
from unriddle.kinds.cache import Cache
from unriddle.kinds.contradictions import diagnose_unlisted
from unriddle.kinds.diagnosis.key_search import KeySearch
from unriddle.kinds.diagnosis.key_verifier import replay_table
from unriddle.kinds.diagnosis.table_info import table_info
from unriddle.kinds.diagnosis.table_play import TablePlay
from unriddle.kinds.evaluation import Evaluation
from unriddle.kinds.game_info import Info, VolumeCounter
from unriddle.kinds.position import Position
from unriddle.search.objective import WORST
from unriddle.search.options import Options, Resources
from unriddle.search.value import Value
from unriddle.strategy.replay import Amount, Score, whole
from unriddle.strategy.tree import Leaf, Node, Strategy

_ESTIMATE_SHARE, _LEAST_WORK = 0.1, 5 * 10**8  # of the budget, kept back for an estimate
# The positions that the key behind one move may have.
_LEAST_POSITIONS, _POSITIONS_PER_ROW = 200, 2
_LEAST_WORK_PER_POSITION, _MOST_WORK_PER_POSITION = 10**6, 33 * 10**5
_FEW_ROWS, _FEW_QUESTIONS = 16, 8
_MOST_THRESHOLDS = 12  # that are searched to grade one reading
_MOST_DEVIL_ROWS = 1 << 22  # replies times names


class TablePosition(TablePlay):
    @classmethod
    def whole(cls, rules: Rules, budget: Budget | None = None) -> "TablePosition":
        return cls(rules, ())

    @classmethod
    def info(cls, rules: Rules, time_limit: float, volumes: VolumeCounter) -> Info:
        return table_info(rules, time_limit)

    @property
    def count(self) -> int:
        return len(self._known.names)

    def names(self) -> Iterator[str]:
        return iter(self._known.names)

    def split(self, guess: str) -> Mapping[str, "TablePosition"]:
        return {reply: self._knowing(guess, reply, cell) for reply, cell in self._known.split(guess).items()}

    def branches(self, guess: str, replies: Iterable[str]) -> dict[str, Position]:
        """The replies to a measurement are the key's own ranges."""
        if guess not in self._known.rules.measurements:
            return super().branches(guess, replies)
        return {reply: self.after([(guess, reply)]) for reply in self._known.split(guess, replies)}

    def _cell(self, guess: str, reply: str) -> "TablePosition | None":
        cell = self._known.after(guess, reply)
        return self._knowing(guess, reply, cell) if cell.shares else None

    def _knowing(self, guess: str, reply: str, known: Knowledge) -> "TablePosition":
        position = type(self)(self.rules, (*self.history, (guess, reply)))
        if any(known.shares.values()):  # otherwise the rows are weighed anew
            position._known = known
        return position

    def reply_counts(self, guess: str) -> Mapping[str, int]:
        return self._known.reply_counts(guess)

    @property
    def weight(self) -> Amount:
        return whole(self._known.weight)

    def reply_weights(self, guess: str) -> Mapping[str, Amount]:
        return {reply: whole(Fraction(weight)) for reply, weight in self._known.reply_weights(guess).items()}

    def likeliest(self, count: int) -> tuple[tuple[str, float], ...]:
        chances = {} if self._known.is_even else self._known.chances(count)
        return tuple((name, float(chance)) for name, chance in chances.items())

    @cached_property
    def answer(self) -> str | None:
        return self._known.answer if self._known.is_settled else None

    def draw_reply(self, guess: str, secret: str, chance: random.Random) -> str:
        """Each value that the secret's row still allows is as likely."""
        row = self.game.reply_matrix.secret_numbers[secret]
        known = self._table_rules.after(self.history, [1] * self.game.secret_count).of_row(row)
        shares = {reply: float(share) for reply, share in known.reply_weights(guess).items()}
        return chance.choices([*shares], [*shares.values()])[0]

    def draw_guess(self, chance: random.Random) -> str:
        known = self._known
        questions = [item for item in known.rules.questions.items() if known.may_ask(item[1].column)]
        chance.shuffle(questions)
        opening = set(known.rules.controlling).difference(known.spans)
        return next(name for name, question in questions if question.column in opening or len(known.split(name)) > 1)

    def _diagnose(self, history: History, at: int) -> ContradictionError:
        suspects = []
        for place, (guess, _) in enumerate(history):
            others = self._table_rules.after([*history[:place], *history[place + 1 :]])
            if others.shares:
                counts = others.reply_counts(guess)
                replies = sorted(counts, key=lambda reply: (-counts[reply], reply))
                suspects.append(Suspect(place + 1, len(others.names), tuple(replies)))
        return diagnose_unlisted(history, at, suspects)

    def search(self, options: Options, resources: Resources) -> KeySearch:
        return KeySearch(self.rules, self.history, options, resources)

    def _evaluate(self, options: Options, resources: Resources, cache: Cache) -> Evaluation:
        """Where no whole key is to be had in the time, it is an estimate."""
        began, search = clock.now(), self._search(options, resources.keeping(_ESTIMATE_SHARE))
        try:
            found = search.solve()
        except (TooLargeError, NotFoundError) as error:
            if isinstance(error, NotFoundError) and options.is_greedy and options.max_guesses is not None:
                raise  # the greedy key that was asked for may be too deep
            guess = search.next_guess(resources.budget.at_least(_LEAST_WORK))
            return Evaluation((guess,), Value(lower=search.plain_bound), seconds=clock.now() - began, is_estimate=True)
        return Evaluation.of(found)

    def _search(self, options: Options, resources: Resources) -> KeySearch:
        """Vague cells can make a key far larger than its table. Such a key is beyond proof, so it is left early."""
        most = limits.MAX_KEY_POSITIONS
        if (budget := resources.budget).is_limited:
            in_proportion = min(_POSITIONS_PER_ROW * len(self._known.shares), budget.size / _LEAST_WORK_PER_POSITION)
            most = int(min(most, max(in_proportion, budget.size / _MOST_WORK_PER_POSITION, _LEAST_POSITIONS)))
        return KeySearch(self.rules, self.history, options, resources, most)

    def _reached(self, strategy: Strategy) -> Node | Leaf | None:
        """A reading passes every step about its measurement to which it leaves one reply."""
        if not (rules := self._table_rules).scales:
            return super()._reached(strategy)
        node: Node | Leaf | None = strategy.tree
        known, parse = rules.start(), strategy.game.parse_guess
        for guess, reply in self.history:
            column = rules.question(guess).column
            if not isinstance(node, Node) or rules.question(parse(node.guess)).column != column:
                return None
            known = known.after(guess, reply)
            if column in known.spent:
                return None
            if column not in rules.scales:
                node = node.next.get(reply)
            while isinstance(node, Node) and rules.question(asked := parse(node.guess)).column in known.readings:
                if len(replies := [*known.split(asked, node.next)]) != 1:
                    break
                node = node.next.get(replies[0])
        return node

    def _replay(self, strategy: Strategy) -> Score:
        return replay_table(strategy, self._known, self.history)

    def value_of_move(
        self, guess: str, best: Evaluation, evaluate: Callable[[str], Evaluation | None]
    ) -> Evaluation | None:
        """A reading is valued as its measurement's best threshold. What else it tells counts as luck."""
        known, rules = self._known, self._known.rules
        if guess not in rules.measurements or not rules.has_thresholds(at := rules.measurements[guess].column):
            return evaluate(guess)
        if any(rules.question(other).column == at for other in best.tied or best.guesses):
            return best
        scale = rules.scales[at]
        pairs = [*pairwise(known.live(at))] or [*pairwise(range(len(scale.bands)))][:1]
        some = [] if best.value.total is None else pairs[:: math.ceil(len(pairs) / _MOST_THRESHOLDS) or 1]
        values = [evaluate(scale.threshold_name(scale.between(*pair))) for pair in some]
        if not (whole_keys := [found for found in values if found and found.value.total is not None]):
            return None
        is_proved = len(whole_keys) == len(pairs) and all(found.value.proved for found in whole_keys)
        least = min(whole_keys, key=lambda found: (found.value.cost or 0, found.value.total))
        return replace(least, value=replace(least.value, proved=is_proved))

    def weight_kept(self, after: Position) -> Amount:
        """A reading need not be one of the listed replies, and "cannot tell" keeps all."""
        return whole(self._known.after(*after.history[-1]).weight)

    def devil_cells(self, guess: str) -> Mapping[str, Position]:
        """Of very many replies, the devil weighs only the one that leaves the most names."""
        counts = self.reply_counts(guess)
        if len(counts) * self.count <= _MOST_DEVIL_ROWS:
            return super().devil_cells(guess)
        reply = max(counts, key=counts.__getitem__)
        return {reply: self._knowing(guess, reply, self._known.after(guess, reply))}

    @property
    def needs_time(self) -> bool:
        return len(self._known.shares) > _FEW_ROWS or self.game.guess_count > _FEW_QUESTIONS

    def worst_case(self, resources: Resources, cache: Cache) -> tuple[float, float]:
        """With costs the devil makes the game as dear as it can be."""
        found = self._search(Options(WORST), resources).solve()
        return float(found.lower_bound), float(found.value)
