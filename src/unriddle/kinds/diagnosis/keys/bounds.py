"""Lower bounds on the cost of a position in which play is not over.

A reading is one value for each column. All the readings that reach a leaf are allowed by the same names. So two names
that share no reading never share a leaf. Names are put in groups such that none shares a reading with a name of another
group; a name that would join two groups is left out.

Groups are bounded by levels.py, and names within a group by pairs.py. The expected cost is a sum over rows, so some
rows may be bounded in one way and the others in the other. The worst cost is at least any mean, so there the levels
weigh all rows alike.

Dropping the needs only helps. If every live column is open, each path pays for the steps of one on top.
"""

from typing import TypeAlias

from unriddle.jit import inline, kernel
from unriddle.kinds.diagnosis.keys.context import CHARGED, DEAREST, NONE, WORST, Context, entries, name_at
from unriddle.kinds.diagnosis.keys.levels import PARTS, bound_by_levels, waste
from unriddle.kinds.diagnosis.keys.needs import OPEN, list_askable, unpaid
from unriddle.kinds.diagnosis.keys.pairs import bound_by_partners

Levels: TypeAlias = tuple[int, int, int]
"""The result of `bound_by_levels`, the weight that it was given, and what it charged."""
_ROWS_PER_GROUP = 2  # with fewer, the levels already count the second question


@kernel
def form_groups(ctx: Context, at: int, size: int) -> int:
    """Set each name's group, and count the groups."""
    count = 0
    for place in range(at, at + size):
        name = name_at(ctx, place)
        if not ctx.places[name]:
            group = count if ctx.knows_overlaps else 0
            for link in range(ctx.overlap_starts[name], ctx.overlap_starts[name + 1]):
                other = ctx.overlaps[link]
                if other > name:  # names rise, in the position and here
                    break
                if ctx.places[other] and ctx.groups[other] != NONE:
                    if group != count and group != ctx.groups[other]:
                        group = NONE
                        break
                    group = ctx.groups[other]
            if group == count:
                count += 1
            ctx.places[name], ctx.groups[name] = 1, group
    _clear_places(ctx, at, size)
    return count


@inline
def _clear_places(ctx: Context, at: int, size: int) -> None:
    for place in range(at, at + size):
        ctx.places[name_at(ctx, place)] = 0


@inline
def _weigh(ctx: Context, at: int, size: int, cash: int) -> int:
    """Push a copy of the rows with the weights for the levels, and return their sum."""
    weight = 0
    for place in range(at, at + size):
        ctx.rows[place + size] = ctx.rows[place]
        ctx.weights[place + size] = ctx.even_weight if cash == WORST else ctx.weights[place]
        weight += ctx.weights[place + size]
    return weight


@inline
def _in_costs(parts: int, weight: int, cash: int) -> int:
    unit = PARTS * weight if cash == WORST else PARTS
    return (parts + unit - 1) // unit


@kernel
def bound_groups(ctx: Context, at: int, size: int, top: int, groups: int, turns: int, cash: int) -> tuple[int, Levels]:
    """The bound from the groups alone. It is infinite for too few `turns`."""
    leaves = 1
    for _ in range(turns):
        leaves = min(leaves * ctx.most_replies, groups)
    if turns == 0 or (turns != NONE and leaves < groups):
        return ctx.infinite, (0, 1, 0)
    weight = _weigh(ctx, at, size, cash)
    parts = bound_by_levels(ctx, at + size, size, top, weight)
    bound = _in_costs(parts, weight, cash)
    if cash == WORST:
        bound = max(bound, (ctx.counters[DEAREST] + PARTS - 1) // PARTS)
    return bound, (parts, weight, ctx.counters[CHARGED])


@inline
def bound_opening(ctx: Context, column: int, cash: int, levels: Levels) -> int:
    """On the keys that open with a question about the column."""
    parts, weight, charged = levels
    steps = unpaid(ctx, column) * (1 if cash == WORST else weight)
    return _in_costs(parts + waste(ctx, column, weight, charged), weight, cash) + steps


@kernel
def bound_overlaps(
    ctx: Context, at: int, size: int, top: int, live: int, turns: int, cash: int, weight: int, grouped: int
) -> int:
    """The bound `grouped`, raised by the pairs and the steps. `live` columns are listed."""
    cheapest = least_unpaid = ctx.infinite
    for index in range(live):
        column = ctx.live[index]
        cheapest, least_unpaid = min(cheapest, ctx.costs[column]), min(least_unpaid, unpaid(ctx, column))
        if ctx.access[column] != OPEN:
            cheapest = least_unpaid = 0
    for place in range(at + size - 1, at - 1, -1):
        ctx.places[name_at(ctx, place)] = place + 1
    paired, rest = 0, _weigh(ctx, at, size, cash)
    for place in range(at, at + size):
        bound = bound_by_partners(ctx, place, at + size, live, turns, cash)
        if cash == WORST or bound >= ctx.infinite:
            paired = max(paired, bound)
        elif bound != NONE:
            paired = min(paired + max(bound, cheapest * ctx.weights[place]), ctx.infinite)
            rest, ctx.weights[place + size] = rest - ctx.weights[place], 0
    _clear_places(ctx, at, size)
    if cash == WORST:
        return int(min(max(grouped, paired, cheapest) + least_unpaid, ctx.infinite))
    others = _in_costs(bound_by_levels(ctx, at + size, size, top, rest), rest, cash) if paired and rest else 0
    return int(min(max(grouped, paired + max(others, cheapest * rest)) + least_unpaid * weight, ctx.infinite))


@kernel
def keep_promising(
    ctx: Context, at: int, size: int, live: int, groups: int, cash: int, weight: int, limit: int, levels: Levels
) -> tuple[int, int]:
    """Change `live` to the askable columns that may open a key below the limit.

    Returns their number, and a bound on the keys that open with any other.
    """
    others, cheapest, kept = ctx.infinite, ctx.infinite, 0
    for index in range(live):
        cheapest = min(cheapest, ctx.costs[ctx.live[index]])
    for index in range(list_askable(ctx, live)):
        column = ctx.live[index]
        bound = bound_opening(ctx, column, cash, levels)
        if bound < limit and _ROWS_PER_GROUP * groups <= size:
            paid = (ctx.costs[column] + unpaid(ctx, column)) * (1 if cash == WORST else weight)
            bound = max(bound, paid + _bound_second_question(ctx, at, size, column, cash, cheapest))
        if bound < limit:
            ctx.live[kept] = column
            kept += 1
        else:
            others = min(others, bound)
    return kept, others


@kernel
def _bound_second_question(ctx: Context, at: int, size: int, column: int, cash: int, cheapest: int) -> int:
    """What a key that opens with the column pays after that: each cell with two groups needs another question.

    The levels do not see that the rows of one name may lie all over the table. `groups` must be set.
    """
    if ctx.is_numeric[column]:
        return 0
    count = mixed = 0
    for place in range(at, at + size):
        group, share = ctx.groups[name_at(ctx, place)], ctx.weights[place]
        start, end = entries(ctx, ctx.rows[place], column)
        if end - start > 1:
            share //= end - start
        for entry in range(start, end if group != NONE else start):
            value = ctx.values[entry]
            if not ctx.tally[value]:  # it counts from 1
                ctx.parts[count], ctx.tally[value], ctx.tally_groups[value] = value, 1, group
                count += 1
            ctx.tally[value] += share
            if ctx.tally_groups[value] != group:
                ctx.tally_groups[value] = NONE
    for index in range(count):
        value = ctx.parts[index]
        if ctx.tally_groups[value] == NONE:
            mixed = 1 if cash == WORST else mixed + ctx.tally[value] - 1
        ctx.tally[value] = 0
    return mixed * cheapest
