"""The arrays that the kernels share, and the rows of a position.

A position is a run of rows on a stack, and for each column a range of values. Rows of one name stand together. The
kernels use only flat indices, XOR and arithmetic that never wraps, so they also run as plain Python on big integers.
"""

from typing import NamedTuple

from unriddle.games.arrays import Array
from unriddle.jit import inline, kernel

NONE = -1
"""No limit, no threshold, or no question."""
WORST = -2
"""In place of the cash that is left: the search minimises the worst cost."""
NODES, LAST_NODE, ROWS_LEFT, POSITIONS_LEFT, STOPPED, STORED, CHOOSING, COLUMN, THRESHOLD = range(9)
"""Places in `counters`. `ROWS_LEFT` is the budget, in rows that nodes may read.
The last two hold the question that `search` has chosen."""
CHARGED, DEAREST, KEY_COST, COUNTERS = range(9, 13)
"""More places, for `bound_by_levels`; and their number."""


class Context(NamedTuple):
    row_count: int
    column_count: int
    most_values: int
    infinite: int
    """More than any key costs."""
    stack: int
    """Places on each stack."""
    most_replies: int
    even_weight: int
    """Of each row, where the worst cost is bounded by a mean."""
    most_buckets: int
    thread: int
    """Each has a context of its own. The first one's results count."""
    knows_overlaps: int
    """If 0, `overlaps` is empty, and any two names may share a reading."""
    step_count: int
    dependent_count: int
    costs: Array
    is_numeric: Array
    replies: Array
    """[column]: the most that one question has."""
    mean_steps: Array
    """[replies]"""
    prices: Array
    """[column]: the cost of each of its steps."""
    by_price: Array
    names: Array
    """[row]"""
    priors: Array
    """[row]: a multiple of the number of its readings, unless the weights are rounded down."""
    cells: Array
    """[column * row_count + row]: where its entries start."""
    values: Array
    """[entry]: rising within a cell."""
    marks: Array
    """[2 * entry + half]: random. A run of entries is hashed as the XOR of the marks at its two ends."""
    overlap_starts: Array
    overlaps: Array
    """For each name, the other names with which it shares a reading."""
    step_costs: Array
    step_starts: Array
    step_numbers: Array
    """For each column, the steps that it needs."""
    dependents: Array
    """The columns that have conditions, each after those that it depends on."""
    condition_starts: Array
    condition_columns: Array
    """For each column, the columns that its conditions are about."""
    condition_values: Array
    """[condition * most_values + value]: 1 if that reply meets it."""
    opens: Array
    """[column]: 1 if some condition is about it."""
    need_marks: Array
    """Random: two words for each step, and then four for each condition."""
    limit_marks: Array
    cache: Array
    cache_mask: Array
    """One word: the buckets in use, less one."""
    busy: Array
    """Marks of questions that some thread is trying."""
    # Each thread has its own arrays from here on.
    asked: Array
    paid: Array
    """[column] and [step]: how many questions of the path were about it, or needed it."""
    low: Array
    high: Array
    """[column]: the least and the greatest value that the replies allow."""
    rows: Array
    weights: Array
    hashes: Array
    """The stack of rows. A row has two words here, which hash the entries that it still allows."""
    columns: Array
    thresholds: Array
    scores: Array
    reply_bounds: Array
    reply_claims: Array
    """The stack of questions."""
    counters: Array
    # The rest is scratch, which no kernel keeps across a recursion.
    live: Array
    access: Array
    wanted: Array
    level_prices: Array
    level_groups: Array
    tally: Array
    tally_groups: Array
    parts: Array
    part_starts: Array
    places: Array
    groups: Array
    heap: Array
    heap_groups: Array
    group_places: Array
    tests: Array
    mass: Array
    name_mass: Array
    entropy: Array


@inline
def entries(ctx: Context, row: int, column: int) -> tuple[int, int]:
    """The run of entries that a row of the position still allows."""
    start, end = ctx.cells[column * ctx.row_count + row], ctx.cells[column * ctx.row_count + row + 1]
    if end - start > 1:
        while ctx.values[start] < ctx.low[column]:
            start += 1
        while ctx.values[end - 1] > ctx.high[column]:
            end -= 1
    return start, end


@inline
def keep(ctx: Context, place: int, column: int, start: int, end: int, kept_start: int, kept_end: int) -> None:
    """Cut a cell of the row at `place` down to some of its entries.

    A column without thresholds is cut only by its reply. All rows then agree in it, and nothing that follows depends on
    which value it was. So every reply is hashed as the cell's first entry, and those that keep the same rows are equal.
    """
    ctx.weights[place] = ctx.weights[place] // (end - start) * (kept_end - kept_start)
    if not ctx.is_numeric[column]:
        kept_start, kept_end = start, start + kept_end - kept_start
    for half in range(2):
        lost = ctx.marks[2 * start + half] ^ ctx.marks[2 * kept_start + half]
        ctx.hashes[2 * place + half] ^= lost ^ ctx.marks[2 * kept_end + half] ^ ctx.marks[2 * end + half]


@kernel
def narrow(ctx: Context, at: int, size: int, column: int, low: int, high: int) -> int:
    """Push the rows that allow a value from `low` to `high`, and count them. The caller then sets that range."""
    to = at + size
    for place in range(at, at + size):
        start, end = entries(ctx, ctx.rows[place], column)
        kept_start, kept_end = start, end
        while kept_start < end and ctx.values[kept_start] < low:
            kept_start += 1
        while kept_end > kept_start and ctx.values[kept_end - 1] > high:
            kept_end -= 1
        if kept_start < kept_end:
            ctx.rows[to], ctx.weights[to] = ctx.rows[place], ctx.weights[place]
            ctx.hashes[2 * to], ctx.hashes[2 * to + 1] = ctx.hashes[2 * place], ctx.hashes[2 * place + 1]
            if kept_end - kept_start < end - start:
                keep(ctx, to, column, start, end, kept_start, kept_end)
            to += 1
    return to - at - size


@kernel
def next_reply(ctx: Context, at: int, size: int, column: int, threshold: int, after: int) -> tuple[int, int]:
    """The range of values of the first reply above the value `after`, or NONE twice."""
    if threshold != NONE:
        if after < threshold:
            return ctx.low[column], threshold
        return (threshold + 1, ctx.high[column]) if after == threshold else (NONE, NONE)
    least = NONE
    for place in range(at, at + size):
        start, end = entries(ctx, ctx.rows[place], column)
        for entry in range(start, end):
            if ctx.values[entry] > after and (least == NONE or ctx.values[entry] < least):
                least = ctx.values[entry]
    return least, least


@kernel
def find_live(ctx: Context, at: int, size: int) -> int:
    """List in `live` the columns in which the rows differ, and count them.

    The reply about any other column is independent of the row and of all other replies. It is no better than a die, and
    a key that throws dice is no cheaper than the best of its outcomes.
    """
    count = 0
    for column in range(ctx.column_count):
        if differs(ctx, at, size, column):
            ctx.live[count] = column
            count += 1
    return count


@inline
def differs(ctx: Context, at: int, size: int, column: int) -> bool:
    """Whether two of the rows allow different values."""
    if ctx.low[column] == ctx.high[column]:
        return False
    first, first_end = entries(ctx, ctx.rows[at], column)
    for place in range(at + 1, at + size):
        start, end = entries(ctx, ctx.rows[place], column)
        if end - start != first_end - first:
            return True
        for entry in range(start, end):
            if ctx.values[entry] != ctx.values[first + entry - start]:
                return True
    return False


@inline
def name_at(ctx: Context, place: int) -> int:
    return int(ctx.names[ctx.rows[place]])


@kernel
def count_names(ctx: Context, at: int, size: int) -> int:
    count = 1
    for place in range(at + 1, at + size):
        count += name_at(ctx, place) != name_at(ctx, place - 1)
    return count


@inline
def must_stop(ctx: Context, size: int, top: int) -> bool:
    """Count a node of `size` rows that may fill a stack up to `top`. Another thread may lower LAST_NODE to stop."""
    ctx.counters[NODES] += 1
    ctx.counters[ROWS_LEFT] -= size
    if ctx.counters[NODES] > ctx.counters[LAST_NODE] or ctx.counters[ROWS_LEFT] < 0 or top > ctx.stack:
        ctx.counters[STOPPED] = 1
    return bool(ctx.counters[STOPPED])
