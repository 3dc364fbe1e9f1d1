"""What a result says about the panel of a table, whether it was found or given."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np

from unriddle.games.game import Game
from unriddle.games.tables.model import Table
from unriddle.games.tables.separation import Separation

_MOST_CHANCES = 1 << 23  # lists of replies times rows


@dataclass(frozen=True, repr=False, kw_only=True)
class PanelFacts:
    """A base for results. In a game that is no table, each field has its default."""

    cost: Fraction | None = field(default=None, repr=False)
    """Of the questions and their steps. In a table without costs, each question costs 1."""
    steps: tuple[str, ...] = field(default=(), repr=False)
    unseparated: int = field(default=0, repr=False)
    """The pairs of names that not even all questions surely separate. A panel need not separate those."""
    accuracy: float | None = field(default=None, repr=False)
    """With errors or chances: how often the likeliest name after the replies is right. None for a large panel."""
    notices: tuple[str, ...] = field(default=(), repr=False)
    """What "surely" means in a table with errors or chances."""


def plain_facts(game: Game, size: int) -> dict[str, Any]:
    return {"cost": Fraction(size)} if game.traits.shares_answers else {}


def panel_facts(separation: Separation, columns: Sequence[int]) -> dict[str, Any]:
    """The fields of `PanelFacts`. Controlling questions must come before those that depend on them."""
    table, notices = separation.table, []
    if any(column.error for column in table.columns):
        notices.append('"Surely" means: if no reply is false. A single false one can point to a wrong name.')
    if any(column.chances for column in table.columns):
        notices.append('"Surely" counts every reply with a chance above 0, however small that is.')
    return {
        "cost": table.cost_of(columns),
        "steps": tuple(table.steps[step].name for step in table.steps_of(columns)),
        "unseparated": separation.unseparated,
        "accuracy": _accuracy(table, columns) if table.is_noisy else None,
        "notices": tuple(notices),
    }


def _accuracy(table: Table, columns: Sequence[int]) -> float | None:
    """It follows every list of replies that some row can give. A question that does not apply has the reply -1."""
    chances = np.array([table.weights or [1] * len(table.names)], np.float64)
    chances /= chances.sum()  # [list, row]
    replies = np.empty((1, 0), np.int32)  # [list, place in `columns`]
    for at in columns:
        column, applies = table.columns[at], np.ones(len(chances), bool)
        for condition in column.conditions:
            applies &= np.isin(replies[:, columns.index(condition.column)], [*condition.values])
        if chances.size * len(column.values) > _MOST_CHANCES:
            return None
        lists, values = np.divmod(np.arange(applies.sum() * len(column.values)), len(column.values))
        lists, others = np.flatnonzero(applies)[lists], np.flatnonzero(~applies)
        asked = chances[lists] * column.likelihoods[column.cell_kinds].T[values]
        chances = np.concatenate([asked, chances[others]])
        replies = np.column_stack([replies[np.append(lists, others)], np.append(values, np.full(len(others), -1))])
        is_possible = chances.any(axis=1)
        chances, replies = chances[is_possible], replies[is_possible]
    names = np.unique(table.names, return_inverse=True)[1]
    by_name = np.zeros((names.max() + 1, len(chances)))
    np.add.at(by_name, names, chances.T)
    return min(float(by_name.max(axis=0).sum()), 1.0)
