"""The greedy key's next question without the rest of the key: the scores of order.py, a whole column at a time."""

import numpy as np

from unriddle.budget import Budget
from unriddle.games.arrays import Array
from unriddle.games.tables.packed import Packed
from unriddle.kinds.diagnosis.keys.order import LEAST_COST, LEAST_GAIN, LEAST_SHARE, TIE
from unriddle.kinds.diagnosis.keys.state import Question, State
from unriddle.search.one_move import spread

_WORK_PER_COLUMN, _WORK_PER_ROW = 200_000, 100
_MOST_ENTRIES = 1 << 20  # past so many in one column, each row counts as a name of its own


def next_question(state: State, by_weight: bool, budget: Budget) -> Question:
    """The question that tells most about the name for its cost. Play must not be over.

    Once the budget is spent, it is the best of the columns that were scored so far.
    """
    shares = np.full(len(state.rows), 1 / len(state.rows))
    if by_weight:
        numerators, denominators = state.weights()
        weights = (numerators / denominators).astype(float)
        shares = weights / (weights.sum() or 1) + LEAST_SHARE
    best, best_score = None, 0.0
    openers = _openers(state)
    for at in filter(state.may_ask, state.open_columns):
        if best is not None and budget.is_spent:
            break
        budget.charge(_WORK_PER_COLUMN + _WORK_PER_ROW * len(shares))
        column, cells = state.table.columns[at], state.packed(at)
        mass = _mass_by_value(cells, shares)
        values = np.flatnonzero(mass)
        if not _differs(cells) and at not in openers:
            continue
        threshold, replies = None, _replies_by_name(cells, shares, state.name_numbers)
        if column.bands is None:
            gain = _choice_gain(mass, *replies)
        else:
            gains = _threshold_gains(mass, *replies)[values[:-1]]
            threshold, gain = int(values[(gains >= gains.max() - TIE * abs(gains.max())).argmax()]), gains.max()
        score = max(gain, LEAST_GAIN) / (float(state.price(at)) + LEAST_COST)
        if score > best_score * (1 + TIE):
            best, best_score = Question(at, threshold), score
    assert best is not None
    return best


def _differs(cells: Packed) -> bool:
    """Whether two rows allow different values."""
    return bool(len(cells.values) < len(cells.sizes) * np.count_nonzero(np.bincount(cells.values)))


def _openers(state: State) -> set[int]:
    """The columns that must be asked before some column in which the rows differ."""
    openers, open_columns = set[int](), set(state.open_columns)
    for at in reversed(state.dependents):
        if at in open_columns and (at in openers or _differs(state.packed(at))):
            openers.update(each.column for each in state.table.columns[at].conditions if not state.holds(each))
    return openers


def _mass_by_value(cells: Packed, shares: Array) -> Array:
    return np.bincount(cells.values, (np.bincount(cells.kinds, shares) / cells.sizes)[cells.owners])


def _replies_by_name(cells: Packed, shares: Array, names: Array) -> tuple[Array, Array, Array]:
    """A name, a value and their mass, sorted by name and value.

    Names of one row that have the same cell count as one, since they leave the same doubt about the reply.
    """
    is_shared, kind_count = np.bincount(names)[names] > 1, len(cells.sizes)
    if not is_shared.any() or cells.sizes[cells.kinds[is_shared]].sum() > _MOST_ENTRIES:
        return cells.owners, cells.values, (np.bincount(cells.kinds, shares) / cells.sizes)[cells.owners]
    alone = np.bincount(cells.kinds[~is_shared], shares[~is_shared], kind_count)
    kinds = np.concatenate([np.flatnonzero(alone), cells.kinds[is_shared]])
    owners = np.concatenate([np.flatnonzero(alone), kind_count + names[is_shared]])
    sizes, width = cells.sizes[kinds], int(cells.values.max()) + 1
    each = np.concatenate([alone[alone > 0], shares[is_shared]]) / sizes
    pairs, places = np.unique(np.repeat(owners, sizes) * np.int64(width) + cells.values_of(kinds), return_inverse=True)
    return pairs // width, pairs % width, np.bincount(places, np.repeat(each, sizes))


def _choice_gain(mass: Array, names: Array, values: Array, parts: Array) -> float:
    """The entropy of the reply, less what is left of it once the name is known."""
    entropy = spread(parts).sum() - spread(np.bincount(names, parts)).sum()
    return float(spread(mass).sum() - spread(mass.sum()) - entropy)


def _threshold_gains(mass: Array, names: Array, values: Array, parts: Array) -> Array:
    """[value]: as `_choice_gain`, for the threshold above it."""
    totals = np.bincount(names, parts)
    below = np.cumsum(parts) - (np.cumsum(totals) - totals)[names]
    # A name's doubt holds from one of its values to the next. It is 0 from its last value on.
    doubts = np.where(np.diff(names, append=-1) == 0, _two_way(below, totals[names]), 0)
    gains: Array = _two_way(np.cumsum(mass), mass.sum()) - np.cumsum(np.bincount(values, np.diff(doubts, prepend=0)))
    return gains


def _two_way(below: Array, total: Array) -> Array:
    entropy: Array = spread(below) + spread(total - below) - spread(total)
    return entropy
