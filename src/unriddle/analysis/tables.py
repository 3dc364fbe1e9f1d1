"""The simple facts about a table that is not plain."""

from collections import Counter

from unriddle.games.tables.knowledge import TableRules
from unriddle.search.counting import determine_bounds
from unriddle.search.keys.state import places


def some_answers(rules: TableRules) -> list[tuple[str, ...]]:
    """Answers that every key has: for the first reading of each row, the names that allow it."""
    names, columns = rules.table.names, rules.table.columns
    fitting = [(1 << len(names)) - 1] * len(names)
    for column in columns:
        allowing = [0] * len(column.values)
        for row, cell in enumerate(column.allowed):
            for value in cell:
                allowing[value] |= 1 << row
        fitting = [rows & allowing[cell[0]] for rows, cell in zip(fitting, column.allowed, strict=True)]
    answers = (rules.in_order(names[row] for row in places(rows)) for rows in dict.fromkeys(fitting))
    return [*dict.fromkeys(answers)]


def question_bounds(rules: TableRules, answers: int) -> tuple[int, int]:
    """Lower bounds on the total, with each row counted once, and on the worst case, given so many distinct answers."""
    if answers == 1:
        return 0, 0
    rows, ways = len(rules.table.names), max(len(question.replies) for question in rules.questions.values())
    total, worst = determine_bounds(answers, ways, can_win=False)
    if any(len(cell) > 1 for column in rules.table.columns for cell in column.allowed):
        return rows, worst  # a deep answer may be an unlikely reading
    return total + rows - answers, worst  # each further row needs a question at least


def table_volumes(rules: TableRules) -> dict[str, int]:
    """For each reply, the most rows that allow it to any one question."""
    volumes: dict[str, int] = {}
    cells = [Counter(allowed) for allowed in rules.allowed]
    for question in rules.questions.values():
        for reply, values in question.replies.items():
            size = sum(count for cell, count in cells[question.column].items() if cell & values)
            volumes[reply] = max(volumes.get(reply, 0), size)
    return volumes
