"""The shelf from Python's side."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from unriddle.games.arrays import Array
from unriddle.kinds.patterns.finite import solve_finite
from unriddle.kinds.patterns.form_table import EXTRA, STAR, new_shelf
from unriddle.kinds.patterns.forms import shelve
from unriddle.kinds.patterns.splitting import split

Row = tuple[int, ...]


@dataclass(frozen=True)
class Splits:
    """A row for each question of a position."""

    questions: Array
    fresh: Array
    """The stars' colours that it spells out."""
    cells: Array
    """[question, label]: the form that a reply leaves. The win has no column."""


class Inventory:
    """The forms of one game. Pattern 0 is the whole game."""

    def __init__(self, pegs: int, repeats: bool) -> None:
        self.pegs, self.repeats = pegs, repeats
        self.shelf = new_shelf(pegs, repeats, 1 << 6 * pegs + 2)
        self.forms, self.ample = self.shelf.forms, int(self.shelf.state["ample"])
        self.form_of(self.encode([(STAR,) * pegs]))

    @property
    def pattern_count(self) -> int:
        return int(self.shelf.state["patterns"])

    def encode(self, rows: Iterable[Row]) -> Array:
        codes: Array = np.array(list(rows), np.int64).reshape(-1, self.pegs) @ self.shelf.places
        return codes.astype(np.uint16)

    def decode(self, codes: Array) -> list[Row]:
        return list(map(tuple, self.shelf.digits[codes].tolist()))

    def pattern(self, number: int) -> int:
        return int(self.shelf.patterns[number])

    def clauses(self, form: int) -> Array:
        start = self.forms[form]["start"]
        return self.shelf.clauses[start : start + self.forms[form]["size"]]

    def stars(self, clauses: Array) -> Array:
        """[k]: the clauses with k stars."""
        return np.bincount((self.shelf.digits[clauses] == STAR).sum(axis=1), minlength=self.pegs + 1)

    def can_win(self, clauses: Array, colours: int, questions: Array) -> Array:
        """[question]: whether it is a candidate. Those of its colours from `colours` on are fresh."""
        rows = self.shelf.digits[questions]
        return np.isin(np.where((rows >= colours) & (rows != EXTRA), STAR, rows) @ self.shelf.places, clauses)

    def form_of(self, clauses: Array, dead: int | None = None) -> int:
        form = shelve(self.shelf, clauses, self.ample if dead is None else min(dead, self.ample))
        self._check()
        return form

    def split(self, clauses: Array, colours: int, normal: bool) -> Splits:
        room = len(self.shelf.questions)
        questions, fresh = np.empty(room, np.uint16), np.empty(room, np.uint8)
        cells = np.empty((room, self.pegs * (self.pegs + 1)), np.int32)
        count = split(self.shelf, clauses, colours, normal, questions, fresh, cells)
        self._check()
        return Splits(questions[:count].copy(), fresh[:count].astype(np.int64), cells[:count].copy())

    def split_form(self, form: int) -> Splits:
        return self.split(self.clauses(form), int(self.forms[form]["colours"]), True)

    def finite_costs(self, forms: Array | Sequence[int], measure: int) -> Array:
        """In the shape of `forms`, with 0 for a pattern."""
        flat = np.asarray(forms, np.int64).reshape(-1)  # as in the recursion, which must have one signature
        costs = np.empty(len(flat), np.int64)
        solve_finite(self.shelf, flat, measure, costs)
        self._check()
        return costs.reshape(np.shape(forms))

    def _check(self) -> None:
        if self.shelf.state["full"]:
            raise RuntimeError("The patterns outgrew their arrays. Please report this.")
