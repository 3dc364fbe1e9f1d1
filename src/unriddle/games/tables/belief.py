"""The rules of a table with errors or chances: a reply weighs the rows, and play ends by naming one name."""

import math
from collections import defaultdict
from collections.abc import Container, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from unriddle.games.tables.knowledge import Knowledge, Share, TableRules
from unriddle.games.tables.model import Column

_MISS_FACTOR = 10


class Odds:
    """The likelihoods of one column as whole numbers, which are far quicker than fractions."""

    def __init__(self, column: Column) -> None:
        rows = np.unique(column.cell_kinds, return_index=True)[1].tolist()
        chances = [{value: column.likelihood(row, value) for value in column.allowed[row]} for row in rows]
        false = column.error and column.error / (len(column.values) - 1)
        self.scale = math.lcm(false.denominator, *{each.denominator for own in chances for each in own.values()})
        """The common denominator."""
        self.kinds: list[int] = column.cell_kinds.tolist()
        """[row]: its kind of cell."""
        self.allowed = [{value: int(each * self.scale) for value, each in own.items()} for own in chances]
        """[kind]: the likelihood of each value that it allows."""
        self.false = int(false * self.scale)
        """The likelihood of any other value."""

    def within(self, span: range) -> list[int]:
        """[kind]: the likelihood of a reply in the span."""
        false = self.false
        if len(span) == 1:
            return [own.get(span.start, false) for own in self.allowed]
        return [false * len(span) + sum(own[value] - false for value in own if value in span) for own in self.allowed]


@dataclass(frozen=True, eq=False)
class NoisyRules(TableRules):
    _odds: dict[int, Odds] = field(default_factory=dict, repr=False)

    def odds(self, at: int) -> Odds:
        if at not in self._odds:
            self._odds[at] = Odds(self.table.columns[at])
        return self._odds[at]

    @cached_property
    def paid_once(self) -> frozenset[int]:
        """A measurement is asked at most once, so its reply is the reading."""
        return frozenset(self.scales)

    @cached_property
    def full_cost(self) -> Fraction:
        """Of all questions and steps."""
        return Fraction(sum(column.cost for column in self.table.columns) + sum(step.cost for step in self.table.steps))

    @property
    def usual_miss_cost(self) -> Fraction:
        """Where every question is free, any miss cost gives the same keys."""
        return _MISS_FACTOR * self.full_cost or Fraction(1)

    def start(self, weights: Sequence[int] | None = None) -> "Belief":
        return Belief(self, super().start(weights).shares)


@dataclass(frozen=True, eq=False)
class Belief(Knowledge):
    """The exact chances after some replies. A row is left for as long as it could have given them."""

    rules: NoisyRules
    scale: int = 1
    """The shares are whole numbers, so many times too large."""

    @cached_property
    def weight(self) -> Fraction:
        return Fraction(sum(self.shares.values()), self.scale)

    def weight_of(self, name: str) -> Fraction:
        names = self.rules.table.names
        return Fraction(sum(share for row, share in self.shares.items() if names[row] == name), self.scale)

    def chances(self, most: int | None = None) -> dict[str, Fraction]:
        return {name: chance / self.scale for name, chance in super().chances(most).items()}

    @cached_property
    def answer(self) -> str:
        """The likeliest name, or the first of several."""
        return max(self._shares_by_name, key=self._shares_by_name.__getitem__)

    def notes_on(self, name: str) -> tuple[str, ...]:
        return self.rules.notes_of(row for row in self.shares if self.rules.table.names[row] == name)

    def was_asked(self, at: int) -> bool:
        return at in self.spans or at in self.spent

    def may_ask(self, at: int) -> bool:
        return not self.was_asked(at) and super().may_ask(at)

    @cached_property
    def is_settled(self) -> bool:
        """Whether play must end. The best play often ends sooner."""
        return len(self.names) == 1 or not any(map(self.may_ask, range(len(self.rules.table.columns))))

    def cell(self, row: int, at: int) -> tuple[int, ...]:
        """With errors a row can give any reply."""
        column = self.rules.table.columns[at]
        return tuple(self.spans.get(at, range(len(column.values)))) if column.error else super().cell(row, at)

    def live(self, at: int) -> list[int]:
        return [*self.cell(0, at)] if self.rules.table.columns[at].error else super().live(at)

    def _rows_by_value(self, at: int) -> Mapping[int, Iterable[int]]:
        if self.rules.table.columns[at].error:
            return dict.fromkeys(self.live(at), self.shares)
        return super()._rows_by_value(at)

    def reply_counts(self, question: str) -> dict[str, int]:
        asked = self.rules.question(question)
        column = self.rules.table.columns[asked.column]
        if asked.cut or not column.error:
            return super().reply_counts(question)
        return {column.values[value]: len(self.names) for value in self.live(asked.column)}

    def reply_weights(self, question: str) -> dict[str, Share]:
        asked = self.rules.question(question)
        if asked.cut or asked.column in self.spans:
            return {reply: cell.weight for reply, cell in self.split(question).items()}
        odds, values = self.rules.odds(asked.column), self.rules.table.columns[asked.column].values
        by_kind = defaultdict[int, Share](int)
        for row, share in self.shares.items():
            by_kind[odds.kinds[row]] += share
        weights = dict.fromkeys(self.live(asked.column), odds.false * sum(by_kind.values()))
        for kind, share in by_kind.items():
            for value, likelihood in odds.allowed[kind].items():
                weights[value] += share * (likelihood - odds.false)
        return {values[value]: Fraction(weight, self.scale * odds.scale) for value, weight in weights.items()}

    def _keeping(self, at: int, span: range, rows: Iterable[int] | None = None) -> "Belief":
        """A second reply about a column is the same reading again, which a key may place among its ranges."""
        odds, shares, scale = self.rules.odds(at), self.shares, self.scale
        kinds = odds.kinds
        if (before := self.spans.get(at)) is None:
            scale *= odds.scale
        else:
            span, had = range(max(before.start, span.start), min(before.stop, span.stop)), odds.within(before)
            shares = {row: share // had[kinds[row]] for row, share in shares.items()}
        factors = odds.within(span)
        kept = {row: share * factor for row, share in shares.items() if (factor := factors[kinds[row]])}
        return replace(self, shares=kept, spans={**self.spans, at: span}, scale=scale)

    def _weighed(self, rules: TableRules, chances: Sequence[Fraction]) -> "Belief":
        assert isinstance(rules, NoisyRules)
        scale = math.lcm(*{chance.denominator for chance in chances})
        shares = {row: int(share * scale * chances[row]) for row, share in self.shares.items() if chances[row]}
        return replace(self, rules=rules, shares=shares, scale=self.scale * scale)

    def outlook(self, later: Container[int]) -> Hashable:
        controlling = self.rules.controlling
        replies = frozenset((at, span) for at, span in self.spans.items() if at in later or at in controlling)
        return tuple(self.shares), replies, self.steps_done

    def joined(self, other: Knowledge) -> "Belief":
        assert isinstance(other, Belief)
        scale = math.lcm(self.scale, other.scale)
        own, others = scale // self.scale, scale // other.scale
        shares = {row: share * own + other.shares[row] * others for row, share in self.shares.items()}
        return replace(self, shares=shares, scale=scale)
