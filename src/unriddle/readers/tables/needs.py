"""The row `Needs`: what must come before each question. That is a step, or a reply to another question."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from typing import NoReturn, TypeAlias

from unriddle.errors import InputError
from unriddle.readers.spellings import fold, is_dash, reply_key, tidy, truth
from unriddle.readers.tables.alternatives import split_clearly
from unriddle.readers.tables.layout import Layout
from unriddle.readers.tables.question import Question

_NOTHING = "", "none", "nothing", "no", "n/a"
_AND = re.compile(r" ?[;,+&] ?| and ", re.IGNORECASE)
_REPLY = re.compile(r"(.+?) ?(!=|<>|\u2260|==?|:| is not | is ) ?(.+)", re.IGNORECASE)
_Replies: TypeAlias = dict[int, frozenset[int]]
"""From the place of a question to the places of the replies that will do."""


class NeedsRow:
    def __init__(self, layout: Layout, row: int) -> None:
        self._layout, self._row = layout, row

    def named_columns(self) -> set[int]:
        """The columns that some cell names without a reply. Those that have no replies are the steps."""
        needs = (need for at in range(self._layout.width) for need in self._needs(at))
        return {at for need in needs for at in self._layout.column_labels.find(need)[:1]}

    def apply(self, questions: Sequence[Question], steps: Collection[int]) -> list[Question]:
        """The questions with their steps and conditions. Those of a step pass to the questions that need it."""
        self._questions, self._steps = questions, steps
        own = {at: self._read(at) for at in {*steps, *(at for question in questions for at in question.columns)}}
        for at in self._in_order(own):
            earlier, replies = own[at]
            inherited = [step for first in earlier for step in own[first][0]]
            for first in earlier:
                replies = self._both(at, replies, own[first][1])
            own[at] = [*dict.fromkeys(inherited + earlier)], replies
        return [self._with_needs(question, [own[at] for at in question.columns]) for question in questions]

    def _with_needs(self, question: Question, needs: Sequence[tuple[list[int], _Replies]]) -> Question:
        conditions: _Replies = {}
        for _, replies in needs:
            conditions = self._both(question.columns[0], conditions, replies)
        steps = dict.fromkeys(step for own, _ in needs for step in own)
        return replace(question, steps=tuple(steps), conditions=tuple(sorted(conditions.items())))

    def _in_order(self, needs: dict[int, tuple[list[int], _Replies]]) -> list[int]:
        """The columns, each after all that it needs."""
        graph = {
            at: [*steps, *(column for place in replies for column in self._questions[place].columns)]
            for at, (steps, replies) in needs.items()
        }
        try:
            return [*TopologicalSorter(graph).static_order()]
        except CycleError as error:
            circle = error.args[1][::-1]
            self._refuse(circle[0], f"the needs go in a circle: {' needs '.join(map(self._layout.shown, circle))}.")

    def _both(self, at: int, one: _Replies, other: _Replies) -> _Replies:
        both = one | {place: values & one.get(place, values) for place, values in other.items()}
        for place, values in both.items():
            if not values:
                self._refuse(at, f"no reply to {self._questions[place].name!r} meets all that this column needs.")
        return both

    def _needs(self, at: int) -> list[str]:
        """A heading may itself hold a comma or the word and."""
        cell = tidy(re.sub(r"\s*[\r\n]+\s*", "; ", self._layout.rows[self._row][at].strip()))
        if fold(cell) in _NOTHING or is_dash(cell):
            return []
        parts = [part for part in _AND.split(cell) if part]
        is_one = self._is_need(cell) and (cell.count("=") < 2 and not any(map(self._is_need, parts[1:])))
        return [cell] if is_one or self._layout.column_labels.find(cell) else parts

    def _is_need(self, text: str) -> bool:
        found = _REPLY.fullmatch(text)
        return any(self._layout.column_labels.find(name) for name in (text, found[1] if found else text))

    def _read(self, at: int) -> tuple[list[int], _Replies]:
        steps: list[int] = []
        replies: _Replies = {}
        for need in self._needs(at):
            columns, found = self._layout.column_labels.find(need), _REPLY.fullmatch(need)
            if len(columns) == 1 and columns[0] in self._steps:
                steps += columns
                continue
            place = self._question(at, need if columns or not found else found[1])
            values = frozenset(range(len(self._questions[place].replies)))
            if found and not columns:
                named = self._values(at, self._questions[place], found[3])
                values = values - named if found[2].casefold() in ("!=", "<>", "\u2260", " is not ") else named
            replies = self._both(at, replies, {place: values})
        return steps, replies

    def _question(self, at: int, name: str) -> int:
        columns = self._layout.column_labels.find(name)
        places = [place for place, each in enumerate(self._questions) if fold(each.name) == fold(name)]
        places = places or [place for place, each in enumerate(self._questions) if {*each.columns} & {*columns}]
        if len(places) != 1:
            state = "is left out, or is no single question" if columns else "is no heading of the table"
            form = "A need is a step, as in 'Open case', or a reply, as in 'Wings=yes'. Part several by semicolons."
            self._refuse(at, f"{self._layout.shown(at)} needs {name[:80]!r}, which {state}. {form}")
        if self._questions[places[0]].bands:
            self._refuse(at, f"{name[:80]!r} is a measurement, so no question can need it. Add a column of yes and no.")
        return places[0]

    def _values(self, at: int, question: Question, text: str) -> frozenset[int]:
        keys = {reply_key(reply): place for place, reply in enumerate(question.replies)}
        truths = {truth(reply): place for place, reply in enumerate(question.replies) if truth(reply) is not None}
        values = set()
        for reply in [text] if reply_key(text) in keys else split_clearly(re.sub(", ?|/", " or ", text)):
            if (place := keys.get(reply_key(reply), truths.get(truth(reply)))) is None:
                shown = ", ".join(repr(each[:40]) for each in question.replies[:8])
                self._refuse(at, f"{reply[:80]!r} is no reply to {question.name!r}. Its replies are {shown}.")
            values.add(place)
        return frozenset(values)

    def _refuse(self, at: int, cause: str) -> NoReturn:
        raise InputError(cause, place=self._layout.place(self._row, at))
