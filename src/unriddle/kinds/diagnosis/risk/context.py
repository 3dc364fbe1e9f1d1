"""The arrays that the kernels share, and the moves from one position to the next.

A position is a set of replies. A row's weight there is its prior times the chance that it gives those replies. Weights
are never scaled back to 1, so the risk of a position is simply the sum of what its branches risk.
The kernels also run as plain Python.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from unriddle.games.arrays import Array
from unriddle.jit import inline, kernel
from unriddle.jit.simd import read_shared

NONE = -1
"""No question, or no reply yet."""
NODES, WORK_LEFT, STOPPED, HALT, KEY_SIZE, KEY_ROWS_LEFT = range(6)
"""Places in `counters`. Another thread may set HALT. The verifier weighs the rows of each branch of a key, so they
are limited as its size is."""
MISS_COST, CUTOFF, HORIZON, NAT_PRICE, GRAIN = range(5)
"""Places in `settings`. A proof leaves a position alone if its bounds are within CUTOFF. The risk of a position that
weighs at most HORIZON is only estimated, at NAT_PRICE for each nat of its entropy. GRAIN is what a branch must save."""
CLOSE = 1 - 1e-11
"""Bounds meet if the lower is at least this share of the upper."""
WORK_PER_ROW = 4

_KNOWN = [
    ("hash_1", "i8"),
    ("hash_2", "i8"),
    ("lower", "f8"),
    ("upper", "f8"),
    ("weight", "f8"),
    ("question", "i4"),  # the first of a key that risks no more than `upper`, or NONE to name a name
    ("stage", "i2"),  # the last that `improve` finished here
    ("level", "i2"),  # the last at which `prove` did all it could here
]
ENTRY = np.dtype(_KNOWN, align=True)
POSITION = np.dtype([*_KNOWN, ("stop", "f8")], align=True)
"""`stop` is the risk of naming the likeliest name at once."""
QUESTION = np.dtype([("column", "i8"), ("price", "f8"), ("gain", "f8"), ("score", "f8")], align=True)
"""`gain` is the entropy that its reply removes, and `score` that for each unit of its price."""
STAGE = np.dtype([("width", "i8"), ("judge", "i8"), ("cutoff", "f8")], align=True)
"""See `improve`."""
TALLY = np.dtype([(name, "f8") for name in ("lift", "best", "best_lift", "rest", "rest_lift", "logs")], align=True)
"""See `expansion.py`."""
BRANCH = np.dtype([("value", "i8"), ("column", "i8"), ("name", "i8"), ("end", "i8"), ("cost", "f8"), ("miss", "f8")])
"""A key is written in preorder. `value` leads to the branch, and `end` is the place after its subtree."""
Record: TypeAlias = Any


class Layout(NamedTuple):
    """The table. A slot is one value of one column, and a kind is one of the different cells of one column.

    The chance of a reply is the column's base, plus a lift if the cell has an entry for it.
    Each array of starts has one more item at its end.
    """

    name_count: int
    names: Array
    """[row]: rising."""
    kinds: Array
    """[row, column]"""
    kind_starts: Array
    slot_starts: Array
    """[column]"""
    entry_starts: Array
    """[kind]"""
    entry_slots: Array
    lifts: Array
    lift_logs: Array
    """[entry]: what the lift adds to x log x of the chance."""
    slot_bases: Array
    slot_base_logs: Array
    """[slot]: the base times its logarithm."""
    marks: Array
    """[slot, 2]: random. A position is hashed as the XOR of the marks of its replies."""
    costs: Array
    capacities: Array
    """[column]: no reply tells more than so many nats about the row, on average."""
    by_rate: Array
    """The columns, by falling capacity for each unit of cost."""
    step_starts: Array
    steps: Array
    step_costs: Array
    condition_starts: Array
    condition_columns: Array
    condition_offsets: Array
    condition_holds: Array
    """[offset of the condition + value]"""
    opens_others: Array
    """[column]: whether a condition is about it."""


class Context(NamedTuple):
    table: Layout
    first: int
    """The column that the key must open with, or NONE."""
    max_questions: int
    """NONE unless there are more columns than that."""
    settings: Array
    counters: Array
    stages: Array
    cache: Array
    slacks: Array
    """[column]: see `bounds.py`."""
    replies: Array
    """[column]: on the way to the position."""
    step_uses: Array
    """[step]: how many of those questions needed it."""
    sizes: Array
    """[depth]"""
    rows: Array
    weights: Array
    """[depth, place]: the rows that can give the replies."""
    positions: Array
    """[depth, slot]: the position after each reply. The root is [0, 0]."""
    questions: Array
    """[depth, place]: those worth trying, the most promising first."""
    key: Array
    # The rest is scratch, which no kernel keeps across a recursion.
    columns: Array
    tallies: Array
    kind_weights: Array
    factors: Array
    name_lifts: Array
    met_kinds: Array
    met_slots: Array


@inline
def charge(ctx: Context, work: int) -> None:
    ctx.counters[WORK_LEFT] -= work


@inline
def must_stop(ctx: Context) -> bool:
    if ctx.counters[WORK_LEFT] < 0 or read_shared(ctx.counters, HALT):
        ctx.counters[STOPPED] = 1
    return bool(ctx.counters[STOPPED])


@inline
def is_open(position: Record, cutoff: float) -> bool:
    """Whether a search could gain more than `cutoff` there."""
    return bool(position["upper"] * CLOSE - position["lower"] > cutoff)


@inline
def may_ask(ctx: Context, column: int) -> bool:
    table = ctx.table
    for condition in range(table.condition_starts[column], table.condition_starts[column + 1]):
        reply = ctx.replies[table.condition_columns[condition]]
        if reply == NONE or not table.condition_holds[table.condition_offsets[condition] + reply]:
            return False
    return bool(ctx.replies[column] == NONE)


@inline
def price_of(ctx: Context, column: int) -> float:
    table = ctx.table
    price = table.costs[column]
    for at in range(table.step_starts[column], table.step_starts[column + 1]):
        if not ctx.step_uses[table.steps[at]]:
            price += table.step_costs[table.steps[at]]
    return float(price)


@kernel
def push_reply(ctx: Context, depth: int, column: int, slot: int) -> None:
    """Lay out the rows of the next depth. `pop_reply` must follow."""
    table, factors = ctx.table, ctx.factors
    first_kind, end_kind = table.kind_starts[column], table.kind_starts[column + 1]
    for kind in range(first_kind, end_kind):
        factors[kind] = table.slot_bases[slot]
        for entry in range(table.entry_starts[kind], table.entry_starts[kind + 1]):
            if table.entry_slots[entry] == slot:
                factors[kind] += table.lifts[entry]
    size = 0
    for place in range(ctx.sizes[depth]):
        row = ctx.rows[depth, place]
        factor = factors[table.kinds[row, column]]
        ctx.rows[depth + 1, size], ctx.weights[depth + 1, size] = row, ctx.weights[depth, place] * factor
        size += factor > 0
    ctx.sizes[depth + 1] = size
    ctx.replies[column] = slot - table.slot_starts[column]
    for at in range(table.step_starts[column], table.step_starts[column + 1]):
        ctx.step_uses[table.steps[at]] += 1
    charge(ctx, WORK_PER_ROW * (ctx.sizes[depth] + table.entry_starts[end_kind] - table.entry_starts[first_kind]))


@inline
def pop_reply(ctx: Context, column: int) -> None:
    ctx.replies[column] = NONE
    for at in range(ctx.table.step_starts[column], ctx.table.step_starts[column + 1]):
        ctx.step_uses[ctx.table.steps[at]] -= 1
