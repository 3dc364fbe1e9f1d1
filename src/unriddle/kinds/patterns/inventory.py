"""Python access to the store of forms."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from unriddle.games.arrays import Array
from unriddle.kinds.patterns.finite import solve_finite
from unriddle.kinds.patterns.form_store import EXTRA, STAR, new_store
from unriddle.kinds.patterns.forms import add_form
from unriddle.kinds.patterns.splitting import split

Row = tuple[int, ...]


@dataclass(frozen=True)
class Splits:
    """A row for each question of a position."""

    questions: Array
    fresh: Array
    """[question]: how many of the stars' colours it makes explicit."""
    cells: Array
    """[question, label]: the form that a reply leaves. The win has no column."""


class Inventory:
    """The forms of one game. Pattern 0 is the whole game."""

    def __init__(self, pegs: int, repeats: bool) -> None:
        self.pegs, self.repeats = pegs, repeats
        self.store = new_store(pegs, repeats, 1 << 6 * pegs + 2)
        self.forms, self.ample = self.store.forms, int(self.store.state["ample"])
        self.form_of(self.encode([(STAR,) * pegs]))

    @property
    def pattern_count(self) -> int:
        return int(self.store.state["patterns"])

    def encode(self, rows: Iterable[Row]) -> Array:
        codes: Array = np.array(list(rows), np.int64).reshape(-1, self.pegs) @ self.store.places
        return codes.astype(np.uint16)

    def decode(self, codes: Array) -> list[Row]:
        return list(map(tuple, self.store.digits[codes].tolist()))

    def pattern(self, number: int) -> int:
        return int(self.store.patterns[number])

    def clauses(self, form: int) -> Array:
        start = self.forms[form]["start"]
        return self.store.clauses[start : start + self.forms[form]["size"]]

    def stars(self, clauses: Array) -> Array:
        """[k]: the clauses with k stars."""
        return np.bincount((self.store.digits[clauses] == STAR).sum(axis=1), minlength=self.pegs + 1)

    def can_win(self, clauses: Array, colours: int, questions: Array) -> Array:
        """[question]: whether it is a candidate. Those of its colours from `colours` on are fresh."""
        rows = self.store.digits[questions]
        return np.isin(np.where((rows >= colours) & (rows != EXTRA), STAR, rows) @ self.store.places, clauses)

    def form_of(self, clauses: Array, dead: int | None = None) -> int:
        form = add_form(self.store, clauses, self.ample if dead is None else min(dead, self.ample))
        self._check()
        return form

    def split(self, clauses: Array, colours: int, normal: bool) -> Splits:
        room = len(self.store.questions)
        questions, fresh = np.empty(room, np.uint16), np.empty(room, np.uint8)
        cells = np.empty((room, self.pegs * (self.pegs + 1)), np.int32)
        count = split(self.store, clauses, colours, normal, questions, fresh, cells)
        self._check()
        return Splits(questions[:count].copy(), fresh[:count].astype(np.int64), cells[:count].copy())

    def split_form(self, form: int) -> Splits:
        return self.split(self.clauses(form), int(self.forms[form]["colours"]), True)

    def finite_costs(self, forms: Array | Sequence[int], measure: int) -> Array:
        """In the shape of `forms`, with 0 for a pattern."""
        flat = np.asarray(forms, np.int64).reshape(-1)  # a recursive kernel must have one signature
        costs = np.empty(len(flat), np.int64)
        solve_finite(self.store, flat, measure, costs)
        self._check()
        return costs.reshape(np.shape(forms))

    def _check(self) -> None:
        if self.store.state["full"]:
            raise RuntimeError("The patterns outgrew their arrays. Please report this.")
