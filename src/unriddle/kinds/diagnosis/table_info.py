"""The simple facts about a table that is not plain."""

import math

import numpy as np

from unriddle.budget import Budget
from unriddle.games.rules import Rules
from unriddle.games.tables.knowledge import TableRules
from unriddle.kinds.diagnosis.endings import Endings
from unriddle.kinds.game_info import Group, Groups, Info
from unriddle.search.counting import determine_bounds

_LIKELIEST = 20


def table_info(rules: Rules, time_limit: float) -> Info:
    game, table = rules.game, rules.game.table_rules
    assert table is not None
    endings = Endings(table, Budget.of(time_limit / 2))
    total, worst = question_bounds(table, len(endings.chances))
    shared = [Group(names, min(chance, 1.0)) for names, chance in sorted(endings.chances.items()) if len(names) > 1]
    shared.sort(key=lambda group: -round(group.chance, 12))
    chance = min(math.fsum(group.chance for group in shared), 1.0)
    groups = Groups(tuple(shared[:_LIKELIEST]), len(shared), chance, endings.is_exact) if shared else None
    confused: list[list[str]] | None = [[*group.names] for group in shared[: max(game.secret_count, _LIKELIEST)]]
    if not confused and not endings.is_exact:
        confused = None
    counts, volumes = (game.secret_count, game.guess_count), table_volumes(table)
    return Info(game, rules.goal, *counts, total, worst, True, volumes, confused, groups=groups)


def question_bounds(rules: TableRules, answers: int) -> tuple[int, int]:
    """Lower bounds on the total, with each row counted once, and on the worst case, given so many distinct answers."""
    if answers == 1 or rules.table.is_noisy:  # a key that may be wrong can stop at once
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
