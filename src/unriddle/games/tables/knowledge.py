"""The rules of any table: its questions, what is known after some replies, and when play ends."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property

from unriddle.games.arrays import History
from unriddle.games.tables.measurements import EVERY_READING, Scale, common, sides, split_threshold
from unriddle.games.tables.model import Table
from unriddle.readers.intervals import Cut, Interval

TWINS = "rows that no question tells apart"
CANNOT_TELL = "?"


@dataclass(frozen=True)
class Question:
    column: int
    replies: Mapping[str, int]
    """From a reply to the column's values that give it, as a bit set."""
    cost: Fraction
    cut: Cut | None = None
    """Of a threshold. If it lies inside a band, that band gives both replies."""


def join_answer(names: Iterable[str]) -> str:
    return " or ".join(names)


def same_answer(one: str, other: str) -> bool:
    """The order of the names does not matter."""
    return sorted(one.split(" or ")) == sorted(other.split(" or "))


@dataclass(frozen=True, eq=False)
class TableRules:
    """What every table game offers."""

    table: Table

    @cached_property
    def questions(self) -> Mapping[str, Question]:
        """The game's guesses, in its order."""
        questions = {}
        for at, column in enumerate(self.table.columns):
            if column.bands is None or at in self.paid_once:
                questions[column.name] = self._whole(at)
                continue
            scale = self.scales[at]
            for place in range(len(column.bands) - 1):
                cut = scale.between(place, place + 1)
                questions[scale.threshold_name(cut)] = self._threshold(at, cut)
        return questions

    @cached_property
    def scales(self) -> Mapping[int, Scale]:
        """Of each column that is a measurement."""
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
        return Question(at, {reply: 1 << value for value, reply in enumerate(column.values)}, column.cost)

    def question(self, name: str) -> Question:
        """Any number makes a threshold, so `questions` does not list them all."""
        if found := self.questions.get(name) or self.measurements.get(name):
            return found
        if (parts := split_threshold(name)) is None:
            raise KeyError(name)
        column, is_above, bound = parts
        at = self.measurements[column].column
        return self._threshold(at, Cut(self.scales[at].reading(bound).start.number, is_above))

    def paid(self, history: History) -> Fraction:
        """The cost of all its questions."""
        asked = [self.question(question) for question, _ in history]
        once = {question.column: question.cost for question in asked if question.column in self.paid_once}
        return sum((question.cost for question in asked if question.column not in once), Fraction(sum(once.values())))

    def cannot_tell(self, question: str, reply: str) -> bool:
        """False where the table itself has that sign as a reply."""
        return reply == CANNOT_TELL and reply not in self.question(question).replies

    @cached_property
    def allowed(self) -> Sequence[Sequence[int]]:
        """[column][row]: the values that it allows, as a bit set."""
        return [[sum(1 << value for value in cell) for cell in column.allowed] for column in self.table.columns]

    @cached_property
    def peculiarity(self) -> str | None:
        """The first thing that keeps the table from being plain, in words."""
        names, columns = self.table.names, self.table.columns
        if self.table.has_costs:
            return "costs"
        if self.scales:
            return "thresholds"
        if any(len(cell) > 1 for column in columns for cell in column.allowed):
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
        shares = dict(enumerate(map(Fraction, weights or table.weights or [1] * len(table.names))))
        return Knowledge(self, shares, tuple((1 << len(column.values)) - 1 for column in table.columns))

    def after(self, history: History, weights: Sequence[int] | None = None) -> "Knowledge":
        """If all that is left weighs nothing, its rows are weighed alike."""
        known = self.start(weights)
        for question, reply in history:
            known = known.after(question, reply)
        return self.after(history, [1] * len(self.table.names)) if known.shares and not known.weight else known

    def in_order(self, names: Iterable[str]) -> tuple[str, ...]:
        """Each once, in the order of their first rows."""
        return tuple(sorted(set(names), key=self._places.__getitem__))

    @cached_property
    def _places(self) -> Mapping[str, int]:
        return {name: place for place, name in enumerate(dict.fromkeys(self.table.names))}

    def notes(self, answer: str) -> tuple[str, ...]:
        """Of every row whose name is in an answer. `Knowledge.notes` has only those of the rows that are left."""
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
    shares: Mapping[int, Fraction]
    """For each row that fits, in rising order: its weight times its chance of giving those replies."""
    values: tuple[int, ...]
    """[column]: the values that fit, as a bit set."""
    spent: frozenset[int] = frozenset()
    """The columns about which the player could not tell."""
    readings: Mapping[int, Interval] = field(default_factory=dict)
    """For each measurement that was asked about: where its reading lies."""

    @cached_property
    def weight(self) -> Fraction:
        return sum(self.shares.values(), Fraction(0))

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Each once, in the order of their first rows in the whole table."""
        return self.rules.in_order(self.rules.table.names[row] for row in self.shares)

    @property
    def answer(self) -> str:
        return join_answer(self.names)

    @property
    def notes(self) -> tuple[str, ...]:
        return self.rules.notes_of(self.shares)

    def chances(self) -> dict[str, Fraction]:
        """Of each name, the likeliest first."""
        chances = dict.fromkeys(self.names, Fraction(0))
        for row, share in self.shares.items():
            chances[self.rules.table.names[row]] += share / (self.weight or 1)
        return dict(sorted(chances.items(), key=lambda item: -item[1]))

    def price(self, question: str) -> Fraction:
        """What it costs from here."""
        asked = self.rules.question(question)
        return Fraction(0) if asked.column in self.rules.paid_once and asked.column in self.readings else asked.cost

    def live(self, at: int) -> int:
        """The values of a column that some row still allows, as a bit set."""
        allowed, values = self.rules.allowed[at], 0
        for row in self.shares:
            values |= allowed[row]
        return values & self.values[at]

    def split(self, question: str, branches: Iterable[str] = ()) -> dict[str, "Knowledge"]:
        """After each reply that could come. A row that allows several is in each of their cells.

        `branches` are the replies of a step in a key. For a measurement they are ranges, which stand for their bands.
        """
        asked, cells = self.rules.question(question), {}
        left = self.live(asked.column)
        if question in self.rules.measurements:
            scale = self.rules.scales[asked.column]
            for reading, reply in sorted((scale.reading(reply), reply) for reply in branches):
                cells[reply] = self._within(asked.column, reading)
                left &= ~scale.meeting(reading)
        cells |= {reply: self.after(question, reply) for reply, values in asked.replies.items() if values & left}
        return {reply: cell for reply, cell in cells.items() if cell.shares}

    def objection(self, question: str, branches: Iterable[str] = ()) -> str | None:
        """Why a step of a key cannot part a measurement so, if it cannot."""
        asked = self.rules.question(question)
        if (scale := self.rules.scales.get(asked.column)) is None:
            return None
        ranges = sides(asked.cut).values() if asked.cut else map(scale.reading, branches)
        return scale.objection([*ranges], self.live(asked.column))

    def after(self, question: str, reply: str) -> "Knowledge":
        """It has no rows if none fits. A reading that meets no band goes to the nearest that a row still allows."""
        asked = self.rules.question(question)
        at = asked.column
        if self.rules.cannot_tell(question, reply):
            return replace(self, spent=self.spent | {at})
        if (scale := self.rules.scales.get(at)) is None:
            return self._keeping(at, asked.replies[reply])
        if asked.cut:
            return self._within(at, sides(asked.cut)[reply])
        reading = common(scale.reading(reply), self.readings.get(at, EVERY_READING))
        if reading and not scale.meeting(reading):
            reading = scale.reaching(reading, self.live(at))
        return self._within(at, reading) if reading else self._keeping(at, 0)

    def _within(self, at: int, reading: Interval) -> "Knowledge":
        if (narrowed := common(reading, self.readings.get(at, EVERY_READING))) is None:
            return self._keeping(at, 0)
        kept = self._keeping(at, self.rules.scales[at].meeting(narrowed))
        return replace(kept, readings={**self.readings, at: narrowed})

    def _keeping(self, at: int, values: int) -> "Knowledge":
        allowed = self.rules.allowed[at]
        before = self.values[at]
        now, shares = before & values, {}
        for row, share in self.shares.items():
            if kept := (allowed[row] & now).bit_count():
                had = (allowed[row] & before).bit_count()
                shares[row] = share if kept == had else share * kept / had
        return replace(self, shares=shares, values=(*self.values[:at], now, *self.values[at + 1 :]))

    @cached_property
    def is_settled(self) -> bool:
        """Whether no further questions could rule out a name: each name allows all that any row allows."""
        if len(self.names) == 1:
            return True
        columns = [(self.rules.allowed[at], left) for at, left in enumerate(self.values) if at not in self.spent]
        boxes: dict[str, set[tuple[int, ...]]] = {name: set() for name in self.names}
        for row in self.shares:
            boxes[self.rules.table.names[row]].add(tuple(allowed[row] & left for allowed, left in columns))
        first, *others = ([*own] for own in boxes.values())
        return all(_covers(first, other) and _covers(other, first) for other in others)


def _covers(cover: Sequence[tuple[int, ...]], boxes: Sequence[tuple[int, ...]]) -> bool:
    """Whether every reading of `boxes` is a reading of `cover`. A box has a bit set of values for each column."""
    pending = [(box, cover) for box in boxes]
    while pending:
        box, others = pending.pop()
        others = [other for other in others if all(a & b for a, b in zip(box, other, strict=True))]
        if not others:
            return False
        outside = min(([at for at, part in enumerate(box) if part & ~other[at]] for other in others), key=len)
        if outside:
            at = outside[0]
            inside = next(box[at] & other[at] for other in others if box[at] & ~other[at])
            pending += [((*box[:at], part, *box[at + 1 :]), others) for part in (inside, box[at] ^ inside)]
    return True
