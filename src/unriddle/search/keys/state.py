"""What is known about a table after some replies, and whether play is over."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from unriddle.games.tables.model import Table

Box: TypeAlias = tuple[int, ...]
"""[column]: the values that a row allows, with a bit for each."""


class Question(NamedTuple):
    column: int
    threshold: int | None = None
    """A place in the column's values. Reply 0 says "at most this one", and reply 1 "more".

    Without a threshold the reply is the place of the value.
    """


@dataclass(frozen=True)
class State:
    table: Table = field(compare=False, repr=False)
    boxes: tuple[Box, ...] = field(compare=False, repr=False)
    """Of every row of the table, before any reply."""
    rows: tuple[int, ...]
    """Those that fit every reply, rising."""
    masks: Box
    """[column]: the values that are still possible."""
    spent: frozenset[int] = frozenset()
    """Columns that can no longer be asked."""

    @classmethod
    def start(cls, table: Table) -> "State":
        rows = tuple(range(len(table.names)))
        boxes = tuple(tuple(sum(1 << at for at in column.allowed[row]) for column in table.columns) for row in rows)
        return cls(table, boxes, rows, tuple((1 << len(column.values)) - 1 for column in table.columns))

    def after(self, question: Question, reply: int) -> "State":
        column, threshold = question
        if threshold is None:
            mask = self.masks[column] & 1 << reply
        else:
            low = (2 << threshold) - 1
            mask = self.masks[column] & (~low if reply else low)
        rows = tuple(row for row in self.rows if self.boxes[row][column] & mask)
        return State(self.table, self.boxes, rows, (*self.masks[:column], mask, *self.masks[column + 1 :]), self.spent)

    def spend(self, column: int) -> "State":
        return replace(self, spent=self.spent | {column})

    def split(self, question: Question) -> dict[int, "State"]:
        """The state after each reply that some row allows."""
        replies = self.values(question.column) if question.threshold is None else [0, 1]
        return {reply: state for reply in replies if (state := self.after(question, reply)).rows}

    def values(self, column: int) -> list[int]:
        """The places of the values that some row still allows."""
        mask = 0
        for row in self.rows:
            mask |= self.boxes[row][column]
        return places(mask & self.masks[column])

    def questions(self) -> list[Question]:
        """Those with several possible replies. Of thresholds that split the values alike, only the least."""
        found: list[Question] = []
        for at, column in enumerate(self.table.columns):
            if at not in self.spent and len(values := self.values(at)) > 1:
                found += [Question(at)] if column.bands is None else [Question(at, value) for value in values[:-1]]
        return found

    def chance(self, row: int) -> Fraction:
        """That the row gives the replies so far."""
        kept = whole = 1
        for allowed, mask in zip(self.boxes[row], self.masks, strict=True):
            kept *= (allowed & mask).bit_count()
            whole *= allowed.bit_count()
        return Fraction(kept, whole)

    def weight(self, row: int) -> Fraction:
        return self.chance(row) * (self.table.weights[row] if self.table.weights else 1)

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(self.table.names[row] for row in self.rows))

    @property
    def is_over(self) -> bool:
        """Whether no further questions could rule out a name: all names allow the same lists of replies."""
        if len(self.names) < 2:
            return True
        asked = [(column, mask) for column, mask in enumerate(self.masks) if column not in self.spent]
        by_name = defaultdict(set)
        for row in self.rows:
            by_name[self.table.names[row]].add(tuple(self.boxes[row][column] & mask for column, mask in asked))
        first, *others = by_name.values()
        return all(_covers(first, other) and _covers(other, first) for other in others)


def places(mask: int) -> list[int]:
    found = []
    while mask:
        found.append((mask & -mask).bit_length() - 1)
        mask &= mask - 1
    return found


def _covers(cover: Iterable[Box], boxes: Iterable[Box]) -> bool:
    """Whether the union of `cover` holds every box. A box is cut in two until one box of the cover holds each part."""
    pending = [(box, list(cover)) for box in boxes]
    while pending:
        box, near = pending.pop()
        near = [other for other in near if all(a & b for a, b in zip(box, other, strict=True))]
        if not near:
            return False
        sticks_out = [[at for at, mask in enumerate(box) if mask & ~other[at]] for other in near]
        if all(sticks_out):
            at = sticks_out[0][0]
            pending += [((*box[:at], box[at] & part, *box[at + 1 :]), near) for part in (near[0][at], ~near[0][at])]
    return True
