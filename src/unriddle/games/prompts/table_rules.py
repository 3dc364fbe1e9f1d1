"""The rules of a table, for a prompt. Its names and replies are a user's text, so they stand in quotes, as JSON."""

import json
from fractions import Fraction

from unriddle.games.attributes.attribute_game import AttributeGame
from unriddle.games.tables.knowledge import TableRules
from unriddle.games.tables.model import Column
from unriddle.games.tables.table_game import TableGame
from unriddle.readers.intervals import UNMEASURED


def quoted(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def table_rules(game: TableGame) -> list[str]:
    rules = game.table_rules
    table = rules.table
    subject = f" ({table.subject})" if table.subject else ""
    lines = [
        f"I hold one row of the table below, and the answer is its name{subject}. You ask questions, never a name.",
        "Write a question as it stands here, without the quotes. The columns, in order:",
        *(f"{at + 1}. {_question(rules, at)}" for at in range(len(table.columns))),
    ]
    if table.steps:
        steps = ", ".join(f"{quoted(step.name)} costs {_amount(step.cost)}" for step in table.steps)
        lines.append(f"A step is done for you, and paid once, with the first question that needs it: {steps}.")
    lines.append("Each row below has its name, and then its cell in each column.")
    if any(len(cell) > 1 for column in table.columns for cell in column.allowed):
        lines.append("A list in a cell allows any of its values, and null any of the column's. A value never changes.")
    for row, name in enumerate(table.names):
        weight = "" if table.weights is None else f" (relative chance {table.weights[row]})"
        lines.append(f"{quoted(name)}{weight}: {quoted([_cell(column, row) for column in table.columns])}")
    return [*lines, "The answer is settled once no further question could rule out a name."]


def _question(rules: TableRules, at: int) -> str:
    table = rules.table
    column = table.columns[at]
    if rules.has_thresholds(at):
        scale = rules.scales[at]
        asked = [scale.threshold_name(scale.between(place - 1, place)) for place in range(1, len(column.values))]
        line = f"{quoted(column.name)} is a measurement, whose values rise: {quoted(column.values)}."
        if asked:
            line += f" These questions part each value from the next, and get yes or no: {quoted(asked)}."
    else:
        line = f"{quoted(column.name)} has the replies {quoted(column.values)}."
    if column.bands and column.bands[-1] == UNMEASURED:
        line += " The last value means that there is nothing to measure."
    if table.has_costs:
        line += f" It costs {_amount(column.cost)}."
    if column.steps:
        line += f" It needs the steps {quoted([table.steps[step].name for step in column.steps])}."
    for condition in column.conditions:
        other = table.columns[condition.column]
        replies = [other.values[value] for value in sorted(condition.values)]
        line += f" Ask it only after {quoted(other.name)} got one of {quoted(replies)}."
    return line


def _cell(column: Column, row: int) -> str | list[str] | None:
    values = [column.values[value] for value in column.allowed[row]]
    return values[0] if len(values) == 1 else None if len(values) == len(column.values) else values


def _amount(cost: Fraction) -> str:
    return f"{float(cost):.15g}"


def attribute_rules(game: AttributeGame) -> list[str]:
    attributes = game.attributes
    lines = [
        "I hold one row of the table below. A guess is the name of any row, without the quotes.",
        "The reply has a letter for each column, in this order, which compares the guess's cell with the secret's:",
        *(f"{at}. {quoted(each.name)}: {each.legend(attributes)}." for at, each in enumerate(attributes, 1)),
    ]
    for each in attributes:
        if each.comparison == "order" and not all(value.isdecimal() for value in each.values):
            lines.append(f"The values of {quoted(each.name)} rise: {quoted(each.values)}.")
    lines += game.about_winning, "Each row below has its name, and then its values in each column."
    for row, name in enumerate(game.secrets):
        weight = "" if game.weights is None else f" (relative chance {game.weights[row]})"
        lines.append(f"{quoted(name)}{weight}: {quoted([each.values_of(row) for each in attributes])}")
    return lines
