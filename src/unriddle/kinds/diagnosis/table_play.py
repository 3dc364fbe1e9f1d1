"""What the positions of plain and other tables share: notes, the order of replies, and grades without a key."""

import random
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

from unriddle.errors import NotFoundError, TooLargeError
from unriddle.games.tables.knowledge import Knowledge, TableRules
from unriddle.kinds.cache import Cache
from unriddle.kinds.details import Details
from unriddle.kinds.evaluation import Evaluation
from unriddle.kinds.position import Position
from unriddle.search.options import Options, Resources


class TablePlay(Position):
    lists_ties = False

    @property
    def _table_rules(self) -> TableRules:
        """The game's own. Those of `_known` may take as given what the replies imply."""
        assert self.game.table_rules is not None
        return self.game.table_rules

    @cached_property
    def _known(self) -> Knowledge:
        """The rows that are left, with their chances and notes."""
        return self._table_rules.after(self.history, self.rules.weights)

    def details(self) -> Details:
        return Details(notes=self._known.notes if self.is_over else ())

    def draw_candidate(self, chance: random.Random) -> str:
        """A row, since a name may stand on several."""
        shares = self._known.shares
        return self.game.secrets[chance.choices([*shares], [*map(float, shares.values())])[0]]

    def objection(self, guess: str) -> str | None:
        if not self._table_rules.controlling:
            return None
        rules = self._known.rules
        for condition in rules.table.columns[rules.question(guess).column].conditions:
            if not self._known.meets(condition):
                other = rules.table.columns[condition.column]
                replies = " or ".join(other.values[value] for value in sorted(condition.values))
                return f"it needs {f'{other.name}={replies}'!r} first"
        return None

    def steps_before(self, guess: str) -> tuple[str, ...]:
        return tuple(step.name for step in self._known.steps_before(guess)) if self._known.rules.table.steps else ()

    def branches(self, guess: str, replies: Iterable[str]) -> dict[str, Position]:
        cells = self.split(guess)
        return {reply: cells[reply] for reply in self.game.order_replies(guess, cells)}

    def evaluate_for_grade(self, options: Options, resources: Resources, cache: Cache) -> Evaluation:
        """A table that is too large for a whole key still has its moves described, beside an estimate of the best."""
        with suppress(NotFoundError, TooLargeError):
            return self.evaluate(options, resources, cache)
        return self.recommend(options, resources, cache)
