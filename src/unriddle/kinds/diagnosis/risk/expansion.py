"""One pass over the rows of a position gives the position after every reply to every question, with its first bounds.

After a reply, a name weighs the column's base times its weight now, plus the lifts of its cells. Only names with a lift
are visited. A slot's tally holds the sum of all lifts, the heaviest name after that reply with its lift, and the weight
now and the lifts of the rest. Those are summed and not subtracted, so a tiny chance of a miss keeps its precision.
"""

import math

from unriddle.jit import inline, kernel
from unriddle.kinds.diagnosis.risk.bounds import choose_rate, least_costs
from unriddle.kinds.diagnosis.risk.cache import recall
from unriddle.kinds.diagnosis.risk.context import (
    HORIZON,
    MISS_COST,
    NAT_PRICE,
    NODES,
    NONE,
    WORK_PER_ROW,
    Context,
    Record,
    charge,
    is_open,
    may_ask,
    price_of,
)

_WORK_PER_NODE, _WORK_PER_CELL, _WORK_PER_ENTRY, _WORK_PER_LIFT, _WORK_PER_SLOT = 300, 2, 5, 14, 60
_LEAST_PRICE = 1e-100  # in a score, so that free questions come first in the order of their gains


@inline
def _x_log_x(weight: float) -> float:
    return weight * math.log(weight) if weight > 0 else 0.0


@inline
def _name_run(ctx: Context, depth: int, start: int) -> tuple[int, float]:
    """The end of the rows that have the name of the one at `start`, and their weight."""
    names, end, weight = ctx.table.names, start, 0.0
    while end < ctx.sizes[depth] and names[ctx.rows[depth, end]] == names[ctx.rows[depth, start]]:
        weight += ctx.weights[depth, end]
        end += 1
    return end, weight


@kernel
def likeliest(ctx: Context, depth: int) -> tuple[int, float, float]:
    """That name, its weight, and the weight of the rest."""
    name, best, rest, start = NONE, 0.0, 0.0, 0
    while start < ctx.sizes[depth]:
        end, weight = _name_run(ctx, depth, start)
        rest += min(best, weight)
        if name == NONE or weight > best:
            name, best = ctx.table.names[ctx.rows[depth, start]], weight
        start = end
    charge(ctx, WORK_PER_ROW * ctx.sizes[depth])
    return name, best, rest


@kernel
def _list_columns(ctx: Context, depth: int) -> int:
    """Put those worth asking in `columns`, and count them.

    If all rows have the same cell, the reply is no better than a die, and a key that throws dice risks no less than the
    best of its outcomes. Such a column is worth asking only to open another.
    """
    if depth == 0 and ctx.first != NONE:
        ctx.columns[0] = ctx.first
        return 1
    kinds, count = ctx.table.kinds, 0
    for column in range(len(ctx.replies)):
        if may_ask(ctx, column):
            place, kind = 1, kinds[ctx.rows[depth, 0], column]
            while place < ctx.sizes[depth] and kinds[ctx.rows[depth, place], column] == kind:
                place += 1
            if place < ctx.sizes[depth] or ctx.table.opens_others[column]:
                ctx.columns[count] = column
                count += 1
    return count


@inline
def _gather_lifts(ctx: Context, depth: int, start: int, end: int, count: int) -> int:
    """Sum the lifts of one name's rows in `name_lifts`. List their slots in `met_slots`, and count them."""
    table, kind_weights, name_lifts, kinds_met, slots_met = ctx.table, ctx.kind_weights, ctx.name_lifts, 0, 0
    for place in range(start, end):
        row, weight = ctx.rows[depth, place], ctx.weights[depth, place]
        if weight > 0:
            for at in range(count):
                kind = table.kinds[row, ctx.columns[at]]
                before = kind_weights[kind]
                ctx.met_kinds[kinds_met], kind_weights[kind] = kind, before + weight
                kinds_met += before == 0
    for at in range(kinds_met):
        kind = ctx.met_kinds[at]
        for entry in range(table.entry_starts[kind], table.entry_starts[kind + 1]):
            slot, lift = table.entry_slots[entry], kind_weights[kind] * table.lifts[entry]
            before = name_lifts[slot]
            ctx.met_slots[slots_met], name_lifts[slot] = slot, before + lift
            slots_met += (before == 0) & (lift > 0)
        kind_weights[kind] = 0
    charge(ctx, _WORK_PER_CELL * (end - start) * count + _WORK_PER_LIFT * slots_met)
    return slots_met


@inline
def _add_name(ctx: Context, slot: int, weight: float, others: float, lift: float, added_log: float) -> None:
    """`weight` and `others` are what it and all other names weigh now."""
    tally, after = ctx.tallies[slot], ctx.table.slot_bases[slot] * weight + lift
    tally["lift"] += lift
    tally["logs"] += added_log
    if after > tally["best"]:
        tally["rest_lift"] += tally["best_lift"]
        tally["best"], tally["best_lift"], tally["rest"] = after, lift, others
    else:
        tally["rest_lift"] += lift


@kernel
def _tally(ctx: Context, depth: int, count: int) -> tuple[float, float]:
    """Fill the tallies of the listed columns. Returns the position's weight, and the sum of x log x over its names."""
    table = ctx.table
    _, best, rest = likeliest(ctx, depth)
    for at in range(count):
        for slot in range(table.slot_starts[ctx.columns[at]], table.slot_starts[ctx.columns[at] + 1]):
            tally = ctx.tallies[slot]
            tally["best"], tally["rest"] = table.slot_bases[slot] * best, rest
            tally["lift"], tally["best_lift"], tally["rest_lift"], tally["logs"] = 0.0, 0.0, 0.0, 0.0
    start, logs = 0, 0.0
    while start < ctx.sizes[depth]:
        end, weight = _name_run(ctx, depth, start)
        own_log = _x_log_x(weight)
        logs += own_log
        others = rest + (best - weight)
        if end - start == 1:  # a name of one row needs no sums and no further logarithm
            row = ctx.rows[depth, start]
            for at in range(count):
                kind = table.kinds[row, ctx.columns[at]]
                for entry in range(table.entry_starts[kind], table.entry_starts[kind + 1]):
                    lift = table.lifts[entry]
                    added_log = lift * own_log + table.lift_logs[entry] * weight
                    _add_name(ctx, table.entry_slots[entry], weight, others, lift * weight, added_log)
                charge(ctx, _WORK_PER_ENTRY * (table.entry_starts[kind + 1] - table.entry_starts[kind]))
        else:
            for at in range(_gather_lifts(ctx, depth, start, end, count)):
                slot = ctx.met_slots[at]
                base, lift = table.slot_bases[slot], ctx.name_lifts[slot]
                ctx.name_lifts[slot] = 0
                added_log = _x_log_x(base * weight + lift) - base * own_log - table.slot_base_logs[slot] * weight
                _add_name(ctx, slot, weight, others, lift, added_log)
        start = end
    return best + rest, logs


@inline
def _insert(ctx: Context, depth: int, count: int, column: int, price: float, gain: float) -> None:
    """Keep the `count` questions so far, and this one, in the order of their scores."""
    score, place = gain / max(price, _LEAST_PRICE), count
    while place > 0 and ctx.questions[depth, place - 1]["score"] < score:
        ctx.questions[depth, place] = ctx.questions[depth, place - 1]
        place -= 1
    question = ctx.questions[depth, place]
    question["column"], question["price"], question["gain"], question["score"] = column, price, gain, score


@inline
def follow(ctx: Context, position: Record, slot: int, after: Record) -> None:
    """Give `after` the hash of the position after that reply, and no question yet."""
    after["hash_1"] = position["hash_1"] ^ ctx.table.marks[slot, 0]
    after["hash_2"] = position["hash_2"] ^ ctx.table.marks[slot, 1]
    after["question"], after["stage"], after["level"] = NONE, 0, 0


@kernel
def expand(ctx: Context, depth: int, position: Record) -> int:
    """Fill `questions` at this depth and `positions` at the next. Returns the number of questions."""
    table, count = ctx.table, _list_columns(ctx, depth)
    ctx.counters[NODES] += 1
    weight, logs = _tally(ctx, depth, count)
    entropy = _x_log_x(weight) - logs  # like every figure here, times the weight
    rate, allowance = choose_rate(ctx, entropy / weight if weight > 0 else 0.0)
    least_cost, second_cost = least_costs(ctx)
    for at in range(count):
        column, gain = ctx.columns[at], entropy
        next_cost = second_cost if table.costs[column] == least_cost else least_cost
        is_last = depth + 1 == ctx.max_questions or next_cost == math.inf
        allowance_after = allowance - max(table.capacities[column] - rate * table.costs[column], 0.0)
        for slot in range(table.slot_starts[column], table.slot_starts[column + 1]):
            tally, base, after = ctx.tallies[slot], table.slot_bases[slot], ctx.positions[depth + 1, slot]
            follow(ctx, position, slot, after)
            share = base * weight + tally["lift"]
            left = max(_x_log_x(share) - tally["logs"] - base * logs - table.slot_base_logs[slot] * weight, 0.0)
            gain -= left
            stop = ctx.settings[MISS_COST] * (base * tally["rest"] + tally["rest_lift"])
            after["weight"], after["stop"], after["lower"], after["upper"] = share, stop, stop, stop
            if is_last or stop == 0:
                continue
            if share <= ctx.settings[HORIZON]:
                after["lower"] = after["upper"] = min(stop, ctx.settings[NAT_PRICE] * left)
                continue
            after["lower"] = min(stop, max(next_cost * share, (left - allowance_after * share) / rate))
            if is_open(after, 0.0):
                recall(ctx, after)
        _insert(ctx, depth, at, column, price_of(ctx, column) * weight, gain)
        charge(ctx, _WORK_PER_SLOT * (table.slot_starts[column + 1] - table.slot_starts[column]) + at)
    charge(ctx, _WORK_PER_NODE + WORK_PER_ROW * len(ctx.replies))
    return count
