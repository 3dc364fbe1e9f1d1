"""Branch and bound over the positions of a table.

The entries that the rows still allow decide all that follows, weights included. So they are the fingerprint in the
cache, as 128 random bits, beside what has been paid or opened, the limits and the width.
"""

from unriddle.jit import entry, inline, kernel
from unriddle.jit.simd import read_shared, write_shared
from unriddle.kinds.diagnosis.keys.bounds import (
    bound_groups,
    bound_opening,
    bound_overlaps,
    form_groups,
    keep_promising,
)
from unriddle.kinds.diagnosis.keys.cache import look_up, mark_limits, remember
from unriddle.kinds.diagnosis.keys.context import (
    CHOOSING,
    COLUMN,
    KEY_COST,
    LAST_NODE,
    NODES,
    NONE,
    POSITIONS_LEFT,
    STOPPED,
    THRESHOLD,
    WORST,
    Context,
    count_names,
    entries,
    find_live,
    keep,
    must_stop,
    name_at,
    narrow,
    next_reply,
)
from unriddle.kinds.diagnosis.keys.dominance import drop_dominated
from unriddle.kinds.diagnosis.keys.needs import OPEN, count_asking, drop_closed, list_askable, mark_needs, unpaid
from unriddle.kinds.diagnosis.keys.order import bring_best, list_questions, swap

BUSY_WORDS = 1 << 12
_SHARED_FROM = 12  # rows: smaller positions are solved too soon for threads to meet in them


@entry
def enter(ctx: Context, size: int, turns: int, cash: int, width: int, limit: int) -> int:
    """`search` the position of `low`, `high` and the first `size` of `rows`."""
    for place in range(size):
        row = ctx.rows[place]
        ctx.weights[place], ctx.hashes[2 * place], ctx.hashes[2 * place + 1] = ctx.priors[row], 0, 0
        for column in range(ctx.column_count):
            start, end = ctx.cells[column * ctx.row_count + row], ctx.cells[column * ctx.row_count + row + 1]
            for half in range(2):
                ctx.hashes[2 * place + half] ^= ctx.marks[2 * start + half] ^ ctx.marks[2 * end + half]
            kept_start, kept_end = entries(ctx, row, column)
            keep(ctx, place, column, start, end, kept_start, kept_end)
    top = ctx.counters[CHOOSING] = 0  # not the constant itself, for which Numba would compile `search` a second time
    value = search(ctx, top, size, top, turns, cash, width, limit)
    ctx.counters[COLUMN] = NONE
    if value < limit and not ctx.thread:
        for own_limit in (value + 1, limit):  # the second is only for weights that were rounded on another path
            if ctx.counters[COLUMN] == NONE and not ctx.counters[STOPPED]:
                ctx.counters[CHOOSING] = 1
                value = search(ctx, top, size, top, turns, cash, width, own_limit)
    return value


@kernel
def search(ctx: Context, at: int, size: int, top: int, turns: int, cash: int, width: int, limit: int) -> int:
    """The least cost if that is below `limit`, and otherwise a lower bound of at least `limit`.

    No path may ask more than `turns` questions or cost more than `cash`. The cost is the sum of weight times cost, or
    the worst cost if `cash` is WORST. With a `width`, only so many questions are tried in each position, and a bound
    holds only for such keys. Once STOPPED is set, the result means nothing.

    If CHOOSING is set, COLUMN and THRESHOLD get the first question that reaches a cost below the limit. The cache
    holds only values, so that question does not depend on what was searched before, or by other threads.
    """
    # 1. One name, or a position that is known.
    is_choosing, ctx.counters[CHOOSING] = ctx.counters[CHOOSING], 0
    if name_at(ctx, at) == name_at(ctx, at + size - 1) or must_stop(ctx, size, at + 2 * size):
        return 0
    weight, mark, other_mark = _fingerprint(ctx, at, size, turns, cash, width)
    known, is_exact = look_up(ctx, mark, other_mark)
    if known >= limit or (is_exact and not is_choosing):
        return known

    # 2. The end of play, and the bounds.
    groups = form_groups(ctx, at, size)
    if groups < 2 and _is_over(ctx, at, size):
        return 0
    lower, levels, live = max(known, 0), (0, 1, 0), NONE
    if width != 1 or turns == 0:  # the greedy key has no choice to prune
        bound, levels = bound_groups(ctx, at, size, top, groups, turns, cash)
        is_free = turns == NONE and cash == NONE and not ctx.step_count and not ctx.dependent_count
        if is_free and width == NONE and not is_choosing and ctx.counters[KEY_COST] <= bound:  # a key meets the bound
            remember(ctx, mark, other_mark, size, bound, True)
            return bound
        if known == NONE and bound < ctx.infinite and (ctx.step_count or groups < count_names(ctx, at, size)):
            live = drop_closed(ctx, at, size, find_live(ctx, at, size))
            bound = bound_overlaps(ctx, at, size, top, live, turns, cash, weight, bound)
        lower = max(lower, bound)
    if ctx.counters[STOPPED]:
        return 0
    if lower >= limit:
        remember(ctx, mark, other_mark, size, lower, False)
        return lower

    # 3. The questions that may be best. A search with a width keeps all, so that it always tries the same.
    live = drop_closed(ctx, at, size, find_live(ctx, at, size)) if live == NONE else live
    if width == NONE:
        live, best = keep_promising(ctx, at, size, live, groups, cash, weight, limit, levels)
        live = drop_dominated(ctx, at, size, live)
    else:
        live, best = list_askable(ctx, live), ctx.infinite
    end = list_questions(ctx, at, size, live, top, 0 if cash == WORST else weight)
    ctx.counters[POSITIONS_LEFT] -= 1 - is_choosing
    if ctx.counters[POSITIONS_LEFT] < 0 or must_stop(ctx, size * live // 4, end + ctx.most_values):
        ctx.counters[STOPPED] = 1
        return 0

    # 4. The least worst cost does not depend on the cost limit, `cash`, so test it against the limit first.
    last = end if width == NONE else min(end, top + width)
    worst = min(cash, WORST)  # as in `enter`, not the constant
    if cash >= 0 and width == NONE and search(ctx, at, size, end, turns, worst, width, cash + 1) > cash:
        best, last = ctx.infinite, top

    # 5. Each question, until one meets the bound. One that another thread is trying waits until the end.
    best_column = best_threshold = NONE
    next_turns, waiting, question = turns if turns == NONE else turns - 1, last, top
    is_shared = size >= _SHARED_FROM and width == NONE
    while question < last and lower < limit:
        if question < waiting:
            bring_best(ctx, question, waiting if width == NONE else end)
        column, threshold = ctx.columns[question], ctx.thresholds[question]
        own_mark = mark ^ ((threshold + 1) * ctx.column_count + column)
        busy = own_mark & (BUSY_WORDS - 1)
        if is_shared and not is_choosing and top < question < waiting and read_shared(ctx.busy, busy) == own_mark:
            waiting -= 1
            swap(ctx, question, waiting)
            continue
        question += 1
        cost = ctx.costs[column] + unpaid(ctx, column)
        if 0 <= cash < cost:
            continue
        paid = cost if cash == WORST else cost * weight
        total = bound_opening(ctx, column, cash, levels)
        if total < limit:
            if is_shared:
                write_shared(ctx.busy, busy, own_mark)
            next_cash = cash if cash < 0 else cash - cost
            old_low, old_high = ctx.low[column], ctx.high[column]
            count_asking(ctx, column, 1)
            # This is no kernel of its own, since two kernels cannot call each other.
            # The first pass only bounds each reply. Later ones share out what is missing to the limit, by the claims
            # of the replies that are not solved. Many small rises are far less work than one large one.
            total, claims, next_top, is_solving = paid, 0, end, False
            while total < limit and (claims or not is_solving):
                reply, high, unclaimed = end, NONE, claims
                while total < limit and (unclaimed or not is_solving):
                    low, high = next_reply(ctx, at, size, column, threshold, high)
                    if low == NONE:
                        break
                    reply += 1
                    claim, bound, share = ctx.reply_claims[reply - 1], 0, 0
                    if is_solving:
                        if not claim:
                            continue
                        bound = ctx.reply_bounds[reply - 1]
                        share = limit - paid if cash == WORST else bound + _part(limit - total, claim, unclaimed)
                        unclaimed -= claim
                    kept = narrow(ctx, at, size, column, low, high)
                    if not is_solving:
                        claim = ctx.reply_claims[reply - 1] = _claim(ctx, at + size, kept, weight)
                        claims, next_top = claims + claim, reply
                    ctx.low[column], ctx.high[column] = low, high
                    value = search(ctx, at + size, kept, next_top, next_turns, next_cash, width, share)
                    ctx.low[column], ctx.high[column] = old_low, old_high
                    if ctx.counters[STOPPED] or ctx.counters[NODES] > ctx.counters[LAST_NODE]:  # a leaf counts no node
                        ctx.counters[STOPPED], total = 1, limit
                        break
                    total = max(total, paid + value) if cash == WORST else total + value - bound
                    ctx.reply_bounds[reply - 1] = value
                    if value < share:
                        claims, ctx.reply_claims[reply - 1] = claims - claim, 0
                is_solving = True
            count_asking(ctx, column, -1)
            if is_shared:
                write_shared(ctx.busy, busy, 0)
            if ctx.counters[STOPPED]:
                return 0
            # A reply that is given away never makes a key dearer, so the cells together bound the position.
            if width == NONE and turns == NONE and cash < 0:
                lower = max(lower, total - paid)
        best = min(best, total)
        if total < limit:
            limit, best_column, best_threshold = total, column, threshold
    if ctx.counters[STOPPED]:
        return 0
    if best_column == NONE:
        best = lower if question < last else max(best, lower)
    remember(ctx, mark, other_mark, size, best, best_column != NONE)
    if is_choosing:
        ctx.counters[COLUMN], ctx.counters[THRESHOLD] = best_column, best_threshold
    return best


@inline
def _fingerprint(ctx: Context, at: int, size: int, turns: int, cash: int, width: int) -> tuple[int, int, int]:
    """The weight of the position, and the two halves of its fingerprint."""
    weight, mark, other_mark = 0, mark_limits(ctx, turns, cash, width, 0), mark_limits(ctx, turns, cash, width, 1)
    if ctx.step_count or ctx.dependent_count:
        mark, other_mark = mark ^ mark_needs(ctx, 0), other_mark ^ mark_needs(ctx, 1)
    for place in range(at, at + size):
        weight += ctx.weights[place]
        mark, other_mark = mark ^ ctx.hashes[2 * place], other_mark ^ ctx.hashes[2 * place + 1]
    return weight, mark, other_mark


@inline
def _claim(ctx: Context, at: int, size: int, whole: int) -> int:
    """About the thousandths of the whole weight that these rows have, and 0 if they have one name."""
    weight = 0
    for place in range(at, at + size):
        weight += ctx.weights[place]
    return 0 if name_at(ctx, at) == name_at(ctx, at + size - 1) else 1 + weight // (1 + whole // 1024)


@inline
def _part(missing: int, claim: int, claims: int) -> int:
    """Rounded up."""
    return missing // claims * claim + (missing % claims * claim + claims - 1) // claims


@kernel
def _is_over(ctx: Context, at: int, size: int) -> bool:
    """Whether every name survives all the replies that can still be had about the columns in which the rows differ."""
    names = count_names(ctx, at, size)
    live = drop_closed(ctx, at, size, find_live(ctx, at, size))
    if must_stop(ctx, size, at + 2 * size) or not live:
        return True
    for index in range(live if names == size else 0):
        if ctx.access[ctx.live[index]] == OPEN:
            return False
    list_askable(ctx, live)
    column, value, is_over = ctx.live[0], NONE, True
    old_low, old_high = ctx.low[column], ctx.high[column]
    while is_over:
        value, _ = next_reply(ctx, at, size, column, NONE, value)
        if value == NONE:
            break
        kept = narrow(ctx, at, size, column, value, value)
        ctx.low[column] = ctx.high[column] = value
        count_asking(ctx, column, 1)
        is_over = count_names(ctx, at + size, kept) == names and _is_over(ctx, at + size, kept)
        count_asking(ctx, column, -1)
        ctx.low[column], ctx.high[column] = old_low, old_high
    return is_over
