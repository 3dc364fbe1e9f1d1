"""The simple facts about a table that is not plain."""

from collections import defaultdict
from functools import lru_cache

import numpy as np

from unriddle.budget import Budget
from unriddle.games.rules import Rules
from unriddle.games.tables.knowledge import TableRules
from unriddle.kinds.game_info import Info
from unriddle.search.counting import determine_bounds


def table_info(rules: Rules, time_limit: float) -> Info:
    game, table = rules.game, rules.game.table_rules
    assert table is not None
    ends, is_whole = some_answers(table, Budget.of(time_limit / 2))
    total, worst = question_bounds(table, len(ends))
    shared = [[*names] for names in ends if len(names) > 1] or ([] if is_whole else None)
    return Info(game, rules.goal, game.secret_count, game.guess_count, total, worst, True, table_volumes(table), shared)


def some_answers(rules: TableRules, budget: Budget) -> tuple[list[tuple[str, ...]], bool]:
    """Answers that every key has: for the first reading of each row, the names that allow it.

    The second result says whether there was time for every row.
    """
    names, columns = rules.table.names, [column.packed for column in rules.table.columns]
    is_vague = np.zeros(len(names), bool)
    firsts = np.empty((len(names), len(columns)), np.min_scalar_type(max(cells.values.max() for cells in columns)))
    for at, cells in enumerate(columns):
        is_vague |= (cells.sizes > 1)[cells.kinds]
        firsts[:, at] = cells.values[cells.starts][cells.kinds]
    vague = np.flatnonzero(is_vague)
    exact_rows: dict[bytes, list[int]] = defaultdict(list)
    for row, reading in enumerate(firsts):
        exact_rows[reading.tobytes()] += [] if is_vague[row] else [row]

    @lru_cache((32 << 20) // (len(vague) // 8 + 256))
    def allowing(at: int, value: int) -> int:
        """A bit for each vague row."""
        cells = columns[at]
        kinds = np.bincount(cells.owners[cells.values == value], minlength=len(cells.sizes)) > 0
        return int.from_bytes(np.packbits(kinds[cells.kinds[vague]], bitorder="little").tobytes(), "little")

    answers: dict[tuple[str, ...], None] = {}
    for reading, rows in exact_rows.items():
        if answers and budget.is_spent:
            return [*answers], False
        fitting = (1 << len(vague)) - 1
        for at, value in enumerate(np.frombuffer(reading, firsts.dtype).tolist() if fitting else ()):
            fitting &= allowing(at, value)
            if not fitting:
                break
        while fitting:
            rows.append(vague[place := fitting.bit_length() - 1])
            fitting ^= 1 << place
        answers[rules.in_order(names[row] for row in rows)] = None
    return [*answers], True


def question_bounds(rules: TableRules, answers: int) -> tuple[int, int]:
    """Lower bounds on the total, with each row counted once, and on the worst case, given so many distinct answers."""
    if answers == 1:
        return 0, 0
    rows, columns = len(rules.table.names), rules.table.columns
    ways = max(2 if rules.has_thresholds(at) else len(column.values) for at, column in enumerate(columns))
    total, worst = determine_bounds(answers, ways, can_win=False)
    if any(column.packed.is_vague for column in columns):
        return rows, worst  # a deep answer may be an unlikely reading
    return total + rows - answers, worst  # each further row needs a question at least


def table_volumes(rules: TableRules) -> dict[str, int]:
    """For each reply, the most rows that allow it to any one question."""
    volumes: dict[str, int] = {}
    for at, column in enumerate(rules.table.columns):
        cells, count = column.packed, len(column.values)
        rows = np.bincount(cells.kinds)
        if not rules.has_thresholds(at):
            sizes = dict(zip(column.values, np.bincount(cells.values, rows[cells.owners], count), strict=True))
        elif count > 1:  # the last threshold has the most yeses, and the first the most noes
            lowest, highest = cells.values[cells.starts], cells.values[cells.starts + cells.sizes - 1]
            sizes = {"yes": rows[lowest < count - 1].sum(), "no": rows[highest > 0].sum()}
        else:
            continue
        for reply, size in sizes.items():
            volumes[reply] = max(volumes.get(reply, 0), int(size))
    return volumes
