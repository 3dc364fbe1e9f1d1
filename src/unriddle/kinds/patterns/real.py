"""The real game, which has no additional colour.

A colour that no candidate holds is *dead*, and serves as one. Dead colours stay dead, so once they are ample a position
is worth what the system says. Until then that is a lower bound, and the questions that can be spelled are searched in
the order of their bounds.
"""

from collections.abc import Callable
from functools import cache

import numpy as np

from unriddle.games.arrays import Array
from unriddle.kinds.patterns.form_store import TOTAL
from unriddle.kinds.patterns.induction import fillings
from unriddle.kinds.patterns.inventory import Inventory, Splits


class RealGame:
    def __init__(self, inventory: Inventory, measure: int, values: Callable[[int], Array]) -> None:
        """`values(m)` has the value of each pattern with the additional colour."""
        self.inventory, self._measure, self._values = inventory, measure, values
        self._splits = cache(inventory.split_form)
        self._known: dict[tuple[int, int, int], int] = {}

    def whole(self, colours: int) -> int:
        return self.value(self.inventory.pattern(0), colours, colours)

    def value(self, form: int, m: int, colours: int) -> int:
        """The value of a form with m colours in a star, in a game of `colours`."""
        inventory = self.inventory
        number, explicit = int(inventory.forms[form]["number"]), int(inventory.forms[form]["colours"])
        if number < 0:
            finite = inventory.form_of(inventory.clauses(form), colours - explicit)
            return int(inventory.finite_costs([finite], self._measure)[0])
        bound = int(self._values(m)[number])
        if not bound or colours - explicit - m >= inventory.ample:
            return bound
        if (key := (form, m, colours)) not in self._known:
            self._known[key] = self.best(inventory.clauses(form), explicit, self._splits(form), m, colours)[0]
        return self._known[key]

    def best(self, clauses: Array, explicit: int, splits: Splits, m: int, colours: int) -> tuple[int, int]:
        """The value of a position, and the row of a question that attains it. Ties go to one that can win."""
        inventory = self.inventory
        size = self.size(clauses, m)
        is_whole = (inventory.forms["size"][splits.cells] == len(clauses)).any(axis=1) & (splits.fresh == 0)
        legal = (splits.fresh <= m) & (inventory.store.extras[splits.questions] <= colours - explicit - m) & ~is_whole
        numbers, costs = inventory.forms["number"][splits.cells], inventory.finite_costs(splits.cells, self._measure)
        for fresh in range(min(m, inventory.pegs) + 1):
            chosen = (numbers >= 0) & (splits.fresh == fresh)[:, None]
            if chosen.any():
                costs[chosen] = self._values(m - fresh)[numbers[chosen]]
        bounds = size + costs.sum(axis=1) if self._measure == TOTAL else 1 + costs.max(axis=1)
        best = np.inf, -1
        for row in np.lexsort((~inventory.can_win(clauses, explicit, splits.questions), bounds)).tolist():
            if bounds[row] >= best[0]:
                break
            if legal[row]:
                best = min(best, (self.after(size, splits, row, m, colours), row), key=lambda pair: pair[0])
        return int(best[0]), best[1]

    def after(self, size: int, splits: Splits, row: int, m: int, colours: int) -> int:
        """The value of asking one question."""
        below = [self.value(cell, m - int(splits.fresh[row]), colours) for cell in splits.cells[row].tolist() if cell]
        return size + sum(below) if self._measure == TOTAL else 1 + max(below, default=0)

    def size(self, clauses: Array, m: int) -> int:
        inventory = self.inventory
        return int(inventory.stars(clauses) @ fillings(inventory.pegs, inventory.repeats, m))
