"""Measurements in the search for a key: how the search sees them, and how its result words them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from unriddle.games.tables.knowledge import Knowledge
from unriddle.games.tables.measurements import Scale
from unriddle.games.tables.model import Table
from unriddle.readers.intervals import UNMEASURED
from unriddle.strategy.tree import Leaf, Node


def searched_table(known: Knowledge) -> Table:
    """A measurement that is paid once becomes an ordinary question, whose replies are its bands.

    That loses no key: the band answers every threshold, at the price of the first.
    """
    columns = [*known.rules.table.columns]
    for at in known.rules.paid_once:
        columns[at] = replace(columns[at], bands=None, cost=known.own_price(columns[at].name))
    return replace(known.rules.table, columns=tuple(columns))


def threshold_name(scale: Scale, live: Sequence[int], last_below: int) -> str:
    """The threshold above a band, midway between the live bands that it parts."""
    lower = max(place for place in live if place <= last_below)
    upper = min(place for place in live if place > last_below)
    return scale.threshold_name(scale.between(lower, upper))


def by_ranges(scale: Scale, children: Mapping[int, Node | Leaf]) -> dict[str, Node | Leaf]:
    """From a subtree for each live band to one for each range. Neighbours with equal subtrees share a range."""
    runs = [
        [*places]
        for _, places in groupby(sorted(children), key=lambda at: (children[at], scale.bands[at] == UNMEASURED))
    ]
    names = scale.range_names([(run[0], run[-1]) for run in runs])
    return {name: children[run[0]] for name, run in zip(names, runs, strict=True)}
