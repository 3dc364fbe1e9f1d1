"""Play in a table after replies that fit no row. It goes on among the rows that differ in the fewest questions."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from unriddle.budget import Budget
from unriddle.errors import InputError
from unriddle.games.arrays import Array, History
from unriddle.games.rules import Rules
from unriddle.games.tables.knowledge import TableRules
from unriddle.games.tables.model import Column, Table
from unriddle.games.tables.table_game import table_game
from unriddle.kinds.cache import Cache
from unriddle.kinds.details import Details, Difference, NearRow
from unriddle.kinds.evaluation import Evaluation
from unriddle.kinds.position import Position
from unriddle.names import counted, listing
from unriddle.readers.spellings import NOT_APPLICABLE
from unriddle.search.driver import Search
from unriddle.search.options import Options, Resources
from unriddle.search.value import Value
from unriddle.strategy.tree import Strategy

_LISTED = 30  # nearest names, with what differs
_NAMED = 6


def nearest_position(rules: Rules, history: History, start: Callable[[Rules], Position]) -> Position | None:
    """None if the table has errors, which explain replies in their own way, or the replies contradict each other."""
    table_rules = rules.game.table_rules
    if table_rules is None or any(column.error for column in table_rules.table.columns):
        return None
    table, replies = table_rules.table, defaultdict[int, list[tuple[str, str]]](list)
    for question, reply in history:
        if not table_rules.cannot_tell(question, reply):
            replies[table_rules.question(question).column].append((question, reply))
    given = _given_values(table_rules, replies)
    if not all(given.values()):
        return None
    differs = {}  # for each column, [row]
    for at, values in given.items():
        cells = table.columns[at].packed
        differs[at] = ~np.logical_or.reduceat(np.isin(cells.values, values), cells.starts)[cells.kinds]
    distances = np.sum([*differs.values()], axis=0)
    rows = np.flatnonzero(distances == distances.min()).tolist()
    forgiven = _forgiven(replace(table, weights=rules.weights), rows, given, differs)
    game = table_game(rules.game.spec, forgiven)
    among_nearest = start(replace(rules, game=game, given_weights=None, accuracy=None)).after(history)
    known, firsts = TableRules(forgiven).after(history), dict[str, int]()
    for place in sorted(known.shares, key=known.shares.__getitem__, reverse=True):
        firsts.setdefault(forgiven.names[place], rows[place])

    def near_row(name: str) -> NearRow:
        row = firsts[name]
        differing = (at for at in given if differs[at][row])
        return NearRow(name, tuple(_difference(table.columns[at], row, given[at], replies[at]) for at in differing))

    nearest = tuple(near_row(name) for name, _ in among_nearest.chances(_LISTED))
    return NearestPosition(rules, history, among_nearest, nearest)


def _given_values(rules: TableRules, replies: Mapping[int, History]) -> dict[int, tuple[int, ...]]:
    """For each column, the values that the replies leave. A reply shows that its question's conditions hold."""
    given = {at: set(rules.after(own).spans[at]) for at, own in replies.items()}
    applying = [at for at, own in replies.items() if any(reply != NOT_APPLICABLE for _, reply in own)]
    for at in rules.table.with_controlling(applying):
        for condition in rules.table.columns[at].conditions:
            given.setdefault(condition.column, set(condition.values)).intersection_update(condition.values)
    return {at: tuple(sorted(values)) for at, values in given.items()}


def _forgiven(
    table: Table, rows: Sequence[int], given: Mapping[int, tuple[int, ...]], differs: Mapping[int, Array]
) -> Table:
    """Only these rows. A cell that differs from the replies is replaced by what they allow."""
    columns = []
    for at, column in enumerate(table.columns):
        cells = [column.allowed[row] for row in rows]
        chances = [column.chances[row] for row in rows] if column.chances else None
        for place in np.flatnonzero(differs[at][rows]).tolist() if at in differs else ():
            cells[place] = given[at]
            if chances:
                chances[place] = (Fraction(1, len(given[at])),) * len(given[at])
        columns.append(replace(column, allowed=tuple(cells), chances=tuple(chances) if chances else None))
    weights = tuple(table.weights[row] for row in rows) if table.weights else ()
    return replace(
        table,
        names=tuple(table.names[row] for row in rows),
        columns=tuple(columns),
        weights=weights if any(weights) else None,
        notes=table.notes and tuple(table.notes[row] for row in rows),
    )


def _difference(column: Column, row: int, given: Sequence[int], replies: History) -> Difference:
    """Without replies of its own, the column controls one that has some."""
    said = (reply if question == column.name else f"{reply} to {question}" for question, reply in replies)
    reply = " and ".join(dict.fromkeys(said)) or column.worded(given)
    return Difference(column.name, reply, column.worded(column.allowed[row]))


class NearestPosition(Position):
    """It only gives advice. No row fits, so it has no candidates, no chances and no proof."""

    fits = False
    lists_ties = False

    def __init__(self, rules: Rules, history: History, among_nearest: Position, nearest: tuple[NearRow, ...]) -> None:
        """`among_nearest` is the position in a table of the nearest rows, in which their differences are forgiven."""
        super().__init__(rules, history)
        self._among, self._nearest = among_nearest, nearest
        distance = counted(len(nearest[0].differences), "reply", "replies")
        self.notices = (
            "No row fits these replies: one is wrong, or the table lacks your case. "
            f"The nearest {'differs' if among_nearest.count == 1 else 'differ'} in {distance}:",
            *map(str, nearest[:_NAMED]),
            *([f"and {among_nearest.count - _NAMED} more"] if among_nearest.count > _NAMED else ()),
        )

    @classmethod
    def whole(cls, rules: Rules, budget: Budget | None = None) -> Position:
        raise NotImplementedError

    @property
    def count(self) -> int:
        return 0

    def names(self) -> Iterator[str]:
        return iter(())

    def split(self, guess: str) -> Mapping[str, Position]:
        return {}

    def steps_before(self, guess: str) -> tuple[str, ...]:
        return self._among.steps_before(guess)

    def details(self) -> Details:
        return Details(notes=self._among.details().notes, nearest=self._nearest, nearest_count=self._among.count)

    @property
    def answer(self) -> str | None:
        """Once no question tells the nearest rows apart. It must not pass for a name."""
        if not self._among.is_over:
            return None
        names = [row.name for row in self._nearest] + [""] * (self._among.count - len(self._nearest))
        return f"no row fits; nearest: {listing(names, _NAMED)}"

    def search(self, options: Options, resources: Resources) -> Search:
        raise InputError("No row fits these replies, so there is no key from here.")

    def follow(self, strategy: Strategy, options: Options) -> None:
        return None

    def recommend(self, options: Options, resources: Resources, cache: Cache) -> Evaluation:
        """The next question for the nearest rows. Its reply may bring other rows as near, so it promises nothing."""
        simple = Options(method="entropy" if options.is_greedy else "exact", first=options.first)
        found = self._among.suited_to(simple).recommend(simple, resources, Cache(False))
        return Evaluation(found.preferred[:1], Value(), seconds=found.seconds, is_estimate=True)
