"""The rules of any table: its questions, what is known after some replies, and when play ends."""

import math
from collections import Counter, defaultdict
from collections.abc import Container, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache, cached_property
from operator import mul
from typing import TypeAlias

from unriddle.games.arrays import CANNOT_TELL, History
from unriddle.games.tables.boxes import Box, among, count_among, covers
from unriddle.games.tables.measurements import EVERY_READING, Scale, common, sides, split_threshold
from unriddle.games.tables.model import Condition, Step, Table
from unriddle.names import natural_order
from unriddle.readers.intervals import Cut, Interval
from unriddle.readers.spellings import NOT_APPLICABLE, truth

TWINS = "rows that no question tells apart"
Share: TypeAlias = int | Fraction


@dataclass(frozen=True)
class Question:
    column: int
    replies: Mapping[str, range]
    """From a reply to the places of the column's values that give it."""
    cost: Fraction
    cut: Cut | None = None
    """Where a threshold cuts the scale. If that is inside a band, the band gives both replies."""


def join_answer(names: Iterable[str]) -> str:
    return " or ".join(names)


def same_answer(one: str, other: str) -> bool:
    """Whether two answers have the same names, in any order."""
    return sorted(one.split(" or ")) == sorted(other.split(" or "))


@dataclass(frozen=True, eq=False)
class TableRules:
    """What every table game offers."""

    table: Table
    implied: Sequence[Fraction] = ()
    """[row]: its chance of all that these rules take as `given`. A game's own rules take nothing so."""

    def given(self, condition: Condition) -> tuple["TableRules", list[Fraction]]:
        """The rules once a condition is known to hold, but not by which reply; and each row's chance that it holds."""
        columns = [*self.table.columns]
        columns[condition.column], chances = columns[condition.column].within(condition.values)
        for at, column in enumerate(columns):
            met = [
                one for one in column.conditions if one.column == condition.column and one.values >= condition.values
            ]
            if met:
                columns[at] = replace(column, conditions=tuple(one for one in column.conditions if one not in met))
        implied = [*map(mul, self.implied, chances)] or chances
        return type(self)(replace(self.table, columns=tuple(columns)), implied), chances

    @cached_property
    def questions(self) -> Mapping[str, Question]:
        """The game's guesses, in its order. A long measurement makes this slow, so a session does without it."""
        questions = {}
        for at, column in enumerate(self.table.columns):
            if not self.has_thresholds(at):
                questions[column.name] = self.whole_questions[column.name]
                continue
            scale, count = self.scales[at], len(column.values)
            for place in range(1, count):
                cut, replies = scale.between(place - 1, place), {"yes": range(place), "no": range(place, count)}
                questions[scale.threshold_name(cut)] = Question(at, replies, column.cost, cut)
        return questions

    @cached_property
    def whole_questions(self) -> Mapping[str, Question]:
        """Those of `questions` that are no thresholds."""
        columns = enumerate(self.table.columns)
        return {column.name: self._whole(at) for at, column in columns if not self.has_thresholds(at)}

    @cached_property
    def question_count(self) -> int:
        columns = enumerate(self.table.columns)
        return sum(len(column.values) - 1 if self.has_thresholds(at) else 1 for at, column in columns)

    def has_thresholds(self, at: int) -> bool:
        return at in self.scales and at not in self.paid_once

    @cached_property
    def scales(self) -> Mapping[int, Scale]:
        """The scale of each column that is a measurement."""
        return {at: Scale(column) for at, column in enumerate(self.table.columns) if column.bands}

    @cached_property
    def paid_once(self) -> frozenset[int]:
        """The measurements that are one question, whose reply is the reading. The others are asked by thresholds."""
        columns = self.table.columns
        return frozenset(at for at in self.scales if self.table.has_costs and not columns[at].pays_each_threshold)

    @cached_property
    def measurements(self) -> Mapping[str, Question]:
        """A history may give the reading of any of them. A strategy asks for it only where it is paid once."""
        return {scale.column.name: self._whole(at) for at, scale in self.scales.items()}

    def _threshold(self, at: int, cut: Cut) -> Question:
        scale = self.scales[at]
        return Question(at, {reply: scale.meeting(side) for reply, side in sides(cut).items()}, scale.column.cost, cut)

    def _whole(self, at: int) -> Question:
        column = self.table.columns[at]
        return Question(at, {reply: range(value, value + 1) for value, reply in enumerate(column.values)}, column.cost)

    def question(self, name: str) -> Question:
        """Any number makes a threshold, so `questions` does not list them all."""
        if found := self.whole_questions.get(name) or self.measurements.get(name):
            return found
        if (parts := split_threshold(name)) is None:
            raise KeyError(name)
        column, is_above, bound = parts
        at = self.measurements[column].column
        return self._threshold(at, Cut(self.scales[at].reading(bound).start.number, is_above))

    def paid(self, history: History) -> Fraction:
        """The cost of all its questions and their steps."""
        asked = [self.question(question) for question, _ in history]
        once = {question.column: question.cost for question in asked if question.column in self.paid_once}
        steps = {step for question in asked for step in self.table.columns[question.column].steps}
        paid_once = Fraction(sum(once.values()) + sum(self.table.steps[step].cost for step in steps))
        return sum((question.cost for question in asked if question.column not in once), paid_once)

    @cached_property
    def controlling(self) -> tuple[int, ...]:
        """The columns that some condition is about."""
        return tuple(sorted({each.column for column in self.table.columns for each in column.conditions}))

    def ordered(self, question: str, replies: Iterable[str]) -> list[str]:
        """As a key lists them: the ranges of a measurement rise, and yes comes before no."""
        if asked := self.measurements.get(question):
            return sorted(replies, key=self.scales[asked.column].reading)
        replies = sorted(replies, key=natural_order)
        if all(truth(reply) is not None or reply == NOT_APPLICABLE for reply in replies):
            replies.sort(key=lambda reply: (True, False, None).index(truth(reply)))
        return replies

    def cannot_tell(self, question: str, reply: str) -> bool:
        """False where the table itself has that sign as a reply."""
        return reply == CANNOT_TELL and reply not in self.question(question).replies

    @cached_property
    def peculiarity(self) -> str | None:
        """The first thing that keeps the table from being plain, in words."""
        names, columns = self.table.names, self.table.columns
        if self.table.is_noisy:
            return "errors or chances"
        if self.table.has_needs:
            return "questions that need others first"
        if self.table.has_costs:
            return "costs"
        if self.scales:
            return "thresholds"
        if any(max(map(len, column.allowed)) > 1 for column in columns):
            return "cells that allow several replies"
        if len(set(names)) < len(names):
            return "a name on several rows"
        is_distinct = len(set(zip(*(column.allowed for column in columns), strict=True))) == len(names)
        return None if is_distinct else TWINS

    @property
    def is_plain(self) -> bool:
        return self.peculiarity is None

    def start(self, weights: Sequence[int] | None = None) -> "Knowledge":
        """`weights` replace the table's own."""
        table = self.table
        return Knowledge(self, dict(enumerate(weights or table.weights or [1] * len(table.names))))

    def after(self, history: History, weights: Sequence[int] | None = None) -> "Knowledge":
        """If all that is left weighs nothing, its rows are weighed alike."""
        known = self.start(weights)
        for question, reply in history:
            known = known.after(question, reply)
        return self.after(history, [1] * len(self.table.names)) if known.shares and not known.weight else known

    def in_order(self, names: Iterable[str]) -> tuple[str, ...]:
        """The names, each once, in the order of their first rows."""
        return tuple(sorted(set(names), key=self._places.__getitem__))

    @cached_property
    def _places(self) -> Mapping[str, int]:
        return {name: place for place, name in enumerate(dict.fromkeys(self.table.names))}

    def notes(self, answer: str) -> tuple[str, ...]:
        """The notes of every row whose name is in an answer. `Knowledge.notes` has only those of the rows left."""
        names = self.table.names
        return self.notes_of(
            row
            for row, name in enumerate(names)
            if name == answer or (answer not in names and f" or {name} or " in f" or {answer} or ")
        )

    def notes_of(self, rows: Iterable[int]) -> tuple[str, ...]:
        """Each note once. Where the rows have several names, a note starts with its name."""
        names, notes, rows = self.table.names, self.table.notes, [*rows]
        if notes is None:
            return ()
        is_one = len({names[row] for row in rows}) == 1
        return tuple(dict.fromkeys(notes[r] if is_one else f"{names[r]}: {notes[r]}" for r in rows if notes[r]))


@dataclass(frozen=True, eq=False)
class Knowledge:
    """What some replies leave."""

    rules: TableRules
    shares: Mapping[int, Share]
    """For each row that fits, in rising order: its weight times its chance of giving those replies."""
    spans: Mapping[int, range] = field(default_factory=dict)
    """For each column that was asked about: the places of the values that fit."""
    spent: frozenset[int] = frozenset()
    """The columns about which the player could not tell."""
    readings: Mapping[int, Interval] = field(default_factory=dict)
    """For each measurement that was asked about: where its reading lies."""

    @cached_property
    def weight(self) -> Fraction:
        return Fraction(sum(self.shares.values()))

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The names that are left, each once, in the order of their first rows in the whole table."""
        return self.rules.in_order(self.rules.table.names[row] for row in self.shares)

    @property
    def answer(self) -> str:
        return join_answer(self.names)

    @property
    def notes(self) -> tuple[str, ...]:
        return self.rules.notes_of(self.shares)

    def chances(self, most: int | None = None) -> dict[str, Fraction]:
        """The chance of each name, or of the `most` likeliest. The likeliest comes first."""
        shares = self._shares_by_name
        likeliest = sorted(shares, key=shares.__getitem__, reverse=True)[:most]
        return {name: shares[name] / (self.weight or Fraction(1)) for name in likeliest}

    @property
    def is_even(self) -> bool:
        """Whether all names are equally likely."""
        return len(set(self._shares_by_name.values())) == 1

    @cached_property
    def _shares_by_name(self) -> Mapping[str, Share]:
        shares: dict[str, Share] = dict.fromkeys(self.names, 0)
        for row, share in self.shares.items():
            shares[self.rules.table.names[row]] += share
        return shares

    def price(self, question: str) -> Fraction:
        """What the question costs from here, with its steps."""
        return sum((step.cost for step in self.steps_before(question)), self.own_price(question))

    def steps_before(self, question: str) -> tuple[Step, ...]:
        """Those that it needs and that are not yet done, in order."""
        table = self.rules.table
        needed = table.columns[self.rules.question(question).column].steps
        return tuple(table.steps[step] for step in needed if step not in self.steps_done)

    @cached_property
    def steps_done(self) -> frozenset[int]:
        """The steps of a question are done even if the player could not tell its reply."""
        return frozenset(step for at in (*self.spans, *self.spent) for step in self.rules.table.columns[at].steps)

    def may_ask(self, at: int) -> bool:
        """Whether the column's conditions hold, and the player has not given up on it."""
        return at not in self.spent and all(map(self.meets, self.rules.table.columns[at].conditions))

    def meets(self, condition: Condition) -> bool:
        return self._reply_at(condition.column) in condition.values

    def may_reach(self, at: int) -> bool:
        """Whether the replies so far leave it possible to ask about the column, now or later."""
        return at not in self.spent and all(
            self.meets(each) if each.column in self.spans else self.may_reach(each.column)
            for each in self.rules.table.columns[at].conditions
        )

    def _reply_at(self, at: int) -> int | None:
        """Of a column that is no measurement."""
        return self.spans[at].start if at in self.spans else None

    def own_price(self, question: str) -> Fraction:
        """As `price`, without the steps."""
        asked = self.rules.question(question)
        return Fraction(0) if asked.column in self.rules.paid_once and asked.column in self.readings else asked.cost

    def cell(self, row: int, at: int) -> tuple[int, ...]:
        """The values of a column that a row still allows."""
        cell = self.rules.table.columns[at].allowed[row]
        return among(cell, self.spans[at]) if at in self.spans else cell

    def live(self, at: int) -> list[int]:
        """The values of a column that some row still allows, in rising order."""
        allowed = self.rules.table.columns[at].allowed
        row_for_each_cell = {id(allowed[row]): row for row in self.shares}
        return sorted({value for row in row_for_each_cell.values() for value in self.cell(row, at)})

    def split(self, question: str, branches: Iterable[str] = ()) -> dict[str, "Knowledge"]:
        """After each reply that could come. A row that allows several is in each of their cells.

        `branches` are the replies of a step in a key. For a measurement they are ranges, which stand for their bands.
        """
        asked = self.rules.question(question)
        at, cells = asked.column, {}
        if asked.cut:
            cells = {reply: self._within(at, side) for reply, side in sides(asked.cut).items()}
            return {reply: cell for reply, cell in cells.items() if cell.shares}
        rows_by_value = self._rows_by_value(at)
        live, covered = sorted(rows_by_value), set[int]()
        if scale := self.rules.scales.get(at):
            for reading, reply in sorted((scale.reading(reply), reply) for reply in branches):
                covered.update(values := among(live, scale.meeting(reading)))
                cells[reply] = self._within(at, reading, sorted({row for v in values for row in rows_by_value[v]}))
        for value in live:
            if value not in covered:
                reply, rows = self.rules.table.columns[at].values[value], rows_by_value[value]
                span = range(value, value + 1)
                cells[reply] = self._within(at, scale.bands[value], rows) if scale else self._keeping(at, span, rows)
        return {reply: cell for reply, cell in cells.items() if cell.shares}

    def _rows_by_value(self, at: int) -> Mapping[int, Iterable[int]]:
        rows_by_value = defaultdict(list)
        for row in self.shares:
            for value in self.cell(row, at):
                rows_by_value[value].append(row)
        return rows_by_value

    def reply_counts(self, question: str) -> dict[str, int]:
        """The number of names in each cell of `split`. A row with a gap is not copied into thousands of cells."""
        asked = self.rules.question(question)
        if asked.cut:
            return {reply: len(cell.names) for reply, cell in self.split(question).items()}
        column, names = self.rules.table.columns[asked.column], self.rules.table.names
        first_rows: dict[int, int] = {}
        rows_by_name = defaultdict(list)
        for row in self.shares:
            rows_by_name[names[row]].append(first_rows.setdefault(id(column.allowed[row]), row))
        counts = Counter[int]()
        for rows, count in Counter(map(frozenset, rows_by_name.values())).items():
            for value in {value for row in rows for value in self.cell(row, asked.column)}:
                counts[value] += count
        return {column.values[value]: counts[value] for value in sorted(counts)}

    def reply_weights(self, question: str) -> dict[str, Share]:
        """As `reply_counts`, by weight."""
        asked = self.rules.question(question)
        if asked.cut:
            return {reply: cell.weight for reply, cell in self.split(question).items()}
        column = self.rules.table.columns[asked.column]
        first_rows: dict[int, int] = {}
        shares, weights = defaultdict[int, Share](int), defaultdict[int, Share](int)
        for row, share in self.shares.items():
            shares[first_rows.setdefault(id(column.allowed[row]), row)] += share
        for row, share in shares.items():
            cell = self.cell(row, asked.column)
            part = share if len(cell) == 1 else Fraction(share, len(cell))
            for value in cell:
                weights[value] += part
        return {column.values[value]: weights[value] for value in sorted(weights)}

    def of_row(self, row: int) -> "Knowledge":
        """The knowledge as if only this row were left."""
        return replace(self, shares={row: self.shares[row]})

    def objection(self, question: str, branches: Iterable[str] = ()) -> str | None:
        """Why a step of a key cannot part a measurement so, if it cannot."""
        asked = self.rules.question(question)
        if (scale := self.rules.scales.get(asked.column)) is None:
            return None
        ranges = sides(asked.cut).values() if asked.cut else map(scale.reading, branches)
        return scale.objection([*ranges], set(self.live(asked.column)))

    def after(self, question: str, reply: str) -> "Knowledge":
        """It has no rows if none fits. A reading that meets no band goes to the nearest that a row still allows."""
        asked = self.rules.question(question)
        at = asked.column
        if self.rules.cannot_tell(question, reply):
            return replace(self, spent=self.spent | {at})
        if self.rules.table.columns[at].conditions and reply != NOT_APPLICABLE:
            return self._implied_by(at)._after(asked, reply)
        return self._after(asked, reply)

    def _implied_by(self, at: int) -> "Knowledge":
        """A player may give replies in any order. One about this column shows that its conditions hold."""
        known = self
        for condition in self.rules.table.columns[at].conditions:
            other, least = condition.column, min(condition.values)
            if known.meets(condition):
                continue
            known = known._implied_by(other)
            if len(condition.values) == 1:
                known = known._keeping(other, range(least, least + 1))
            elif other in known.spans:
                known = known._keeping(other, range(0))
            else:
                known = known._weighed(*known.rules.given(condition))
        return known

    def _weighed(self, rules: TableRules, chances: Sequence[Fraction]) -> "Knowledge":
        shares = {row: share * chances[row] for row, share in self.shares.items() if chances[row]}
        return replace(self, rules=rules, shares=shares)

    def searched_weights(self, weights: tuple[int, ...] | None) -> tuple[int, ...] | None:
        """For a search, which weighs the rows by `spans` alone. These hold what the replies imply besides."""
        if not (implied := self.rules.implied):
            return weights
        if weights is None or not any(weights[row] for row in self.shares):
            weights = (1,) * len(implied)
        scale = math.lcm(*{chance.denominator for chance in implied})
        return tuple(int(weight * scale * chance) for weight, chance in zip(weights, implied, strict=True))

    def _after(self, asked: Question, reply: str) -> "Knowledge":
        at = asked.column
        if (scale := self.rules.scales.get(at)) is None:
            return self._keeping(at, asked.replies[reply])
        if asked.cut:
            return self._within(at, sides(asked.cut)[reply])
        reading = common(scale.reading(reply), self.readings.get(at, EVERY_READING))
        if reading and not scale.meeting(reading):
            reading = scale.reaching(reading, self.live(at))
        return self._within(at, reading) if reading else self._keeping(at, range(0))

    def _within(self, at: int, reading: Interval, rows: Iterable[int] | None = None) -> "Knowledge":
        if (narrowed := common(reading, self.readings.get(at, EVERY_READING))) is None:
            return self._keeping(at, range(0))
        kept = self._keeping(at, self.rules.scales[at].meeting(narrowed), rows)
        return replace(kept, readings={**self.readings, at: narrowed})

    def _keeping(self, at: int, span: range, rows: Iterable[int] | None = None) -> "Knowledge":
        """`rows` holds at least those that are kept, in rising order."""
        column, shares = self.rules.table.columns[at], dict[int, Share]()
        before = self.spans.get(at, range(len(column.values)))
        now = range(max(before.start, span.start), min(before.stop, span.stop))
        for row in self.shares if rows is None else rows:
            if len(cell := column.allowed[row]) == 1:
                if cell[0] in now:
                    shares[row] = self.shares[row]
            elif kept := count_among(cell, now):
                share, had = self.shares[row], count_among(cell, before)
                shares[row] = share if kept == had else Fraction(share.numerator * kept, share.denominator * had)
        return Knowledge(self.rules, shares, {**self.spans, at: now}, self.spent, self.readings)

    def joined(self, other: "Knowledge") -> "Knowledge":
        """With the shares of another that has the same outlook added."""
        return replace(self, shares={row: share + other.shares[row] for row, share in self.shares.items()})

    def outlook(self, later: Container[int]) -> Hashable:
        """Equal where a key that asks only about the columns `later` takes the same course, at the same prices.

        The shares may differ. Where every row has one value in a column, the rows say all that its replies did. Where
        the rows agree in a column that is not asked again, it cannot matter what they agree on.
        """
        cuts = []
        for at, span in self.spans.items():
            allowed = self.rules.table.columns[at].allowed
            if any(len(allowed[row]) > 1 for row in self.shares):
                agree = at not in later and (len(span) == 1 or len({self.cell(row, at) for row in self.shares}) == 1)
                cuts.append((at, None if agree else span))
            elif at in later and at in self.rules.paid_once:
                cuts.append((at, None))
        if self.rules.table.has_needs:
            return tuple(self.shares), frozenset(cuts), self.steps_done, *map(self._reply_at, self.rules.controlling)
        return tuple(self.shares), frozenset(cuts)

    @cached_property
    def is_settled(self) -> bool:
        """Whether no further questions could rule out a name."""
        columns = range(len(self.rules.table.columns))
        if len(self.names) == 1 or self._agree_in([*filter(self.may_reach, columns)]):
            return True
        if not self.rules.controlling or not self._agree_in([*filter(self.may_ask, columns)]):
            return False
        # The names differ only in columns whose conditions are open. It depends on the replies whether those get asked.
        closed = (at for at in columns if self.may_reach(at) and not self.may_ask(at))
        at = max(closed, key=lambda at: len({self.cell(row, at) for row in self.shares}))
        while not self.may_ask(at):
            at = next(each.column for each in self.rules.table.columns[at].conditions if each.column not in self.spans)
        return all(cell.is_settled for cell in self.split(self.rules.table.columns[at].name).values())

    def _agree_in(self, columns: Sequence[int]) -> bool:
        """Whether in these columns each name allows all that any row allows."""
        table, rows = self.rules.table, defaultdict(list)
        for row in self.shares:
            rows[table.names[row]].append(row)
        first, *others = sorted(rows.values(), key=len)
        if len(others[-1]) == 1:  # a row for each name
            return all(self.cell(row, at) == self.cell(first[0], at) for [row] in others for at in columns)
        sets = cache(frozenset[int])

        def boxes(own: Iterable[int]) -> Iterator[Box]:
            return (tuple(sets(self.cell(row, at)) for at in columns) for row in own)

        least = set(boxes(first))
        return all(covers(least, boxes(other)) and covers(set(boxes(other)), least) for other in others)
