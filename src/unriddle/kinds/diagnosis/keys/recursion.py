"""Branch and bound over the positions of a table.

The entries that the rows still allow decide all that follows, weights included. So they are the fingerprint in the
cache, as 128 random bits, beside what has been paid or opened, the limits and the width.
"""

from unriddle.jit import entry, inline, kernel
from unriddle.kinds.diagnosis.keys.bounds import lower_bound
from unriddle.kinds.diagnosis.keys.context import (
    COLUMN,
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
from unriddle.kinds.diagnosis.keys.needs import OPEN, count_asking, drop_closed, list_askable, mark_needs, unpaid
from unriddle.kinds.diagnosis.keys.order import bring_best, list_questions

_MARK, _OTHER_MARK, _TURNS, _CASH, _WIDTH, _SIZE, _VALUE, _COLUMN, _THRESHOLD, SLOT_WORDS = range(10)
_UNSOLVED = -2  # in place of the column: the value is only a bound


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
    return search(ctx, 0, size, 0, turns, cash, width, limit)


@kernel
def search(ctx: Context, at: int, size: int, top: int, turns: int, cash: int, width: int, limit: int) -> int:
    """The least cost if that is below `limit`, and otherwise a lower bound of at least `limit`.

    No path may ask more than `turns` questions or cost more than `cash`. The cost is the sum of weight times cost, or
    the worst cost if `cash` is WORST. With a `width`, only so many questions are tried in each position, and a bound
    holds only for such keys. Once STOPPED is set, the result means nothing.
    """
    # 1. One name, or a position that is known.
    ctx.counters[COLUMN] = NONE
    if name_at(ctx, at) == name_at(ctx, at + size - 1) or must_stop(ctx, size, at + 2 * size):
        return 0
    weight, mark, other_mark = 0, mark_needs(ctx, 0), mark_needs(ctx, 1)
    for place in range(at, at + size):
        weight += ctx.weights[place]
        mark, other_mark = mark ^ ctx.hashes[2 * place], other_mark ^ ctx.hashes[2 * place + 1]
    slot, lower = _find(ctx, mark, other_mark, turns, cash, width), 0
    if slot != NONE:
        lower = ctx.cache[slot + _VALUE]
        if lower >= limit or ctx.cache[slot + _COLUMN] != _UNSOLVED:
            ctx.counters[COLUMN], ctx.counters[THRESHOLD] = ctx.cache[slot + _COLUMN], ctx.cache[slot + _THRESHOLD]
            return int(lower)

    # 2. The end of play, and the bounds.
    if slot == NONE and (ctx.dependent_count or count_names(ctx, at, size) < size) and _is_over(ctx, at, size):
        return 0
    live = drop_closed(ctx, at, size, find_live(ctx, at, size))
    if not live or ctx.counters[STOPPED]:
        return 0
    if slot == NONE:
        if width != 1 or turns == 0:  # the greedy key has no choice to prune
            lower = lower_bound(ctx, at, size, live, turns, cash, weight)
        if lower >= limit:
            _store(ctx, mark, other_mark, turns, cash, width, size, lower, _UNSOLVED, NONE)
            return lower
    end = list_questions(ctx, at, size, list_askable(ctx, live), top, 0 if cash == WORST else weight)
    ctx.counters[POSITIONS_LEFT] -= 1
    if ctx.counters[POSITIONS_LEFT] < 0 or must_stop(ctx, size, end + ctx.most_values):
        ctx.counters[STOPPED] = 1
        return 0

    # 3. The least worst cost does not depend on the cost limit, `cash`, so test it against the limit first.
    last = end if width == NONE else min(end, top + width)
    worst = min(cash, WORST)  # not the constant itself, for which Numba would compile `search` a second time
    if cash >= 0 and width == NONE and search(ctx, at, size, end, turns, worst, width, cash + 1) > cash:
        last = top

    # 4. Each question, until one meets the bound.
    best, best_column, best_threshold = ctx.infinite, _UNSOLVED, NONE
    next_turns = turns if turns == NONE else turns - 1
    for question in range(top, last):
        bring_best(ctx, question, end)
        column, threshold = ctx.columns[question], ctx.thresholds[question]
        cost, old_low, old_high = ctx.costs[column] + unpaid(ctx, column), ctx.low[column], ctx.high[column]
        if 0 <= cash < cost:
            continue
        next_cash = cash if cash < 0 else cash - cost
        total = cost if cash == WORST else cost * weight
        next_top = end
        for is_solving in range(2):  # the first pass only bounds each reply
            reply, high = end, NONE
            while total < limit:
                low, high = next_reply(ctx, at, size, column, threshold, high)
                if low == NONE:
                    break
                if not is_solving:
                    ctx.reply_bounds[reply], next_top = 0, reply + 1
                others = cost if cash == WORST else total - ctx.reply_bounds[reply]
                kept = narrow(ctx, at, size, column, low, high)
                ctx.low[column], ctx.high[column] = low, high
                share = limit - others if is_solving else 0
                count_asking(ctx, column, 1)
                value = search(ctx, at + size, kept, next_top, next_turns, next_cash, width, share)
                count_asking(ctx, column, -1)
                ctx.low[column], ctx.high[column] = old_low, old_high
                if ctx.counters[STOPPED] or ctx.counters[NODES] > ctx.counters[LAST_NODE]:  # a leaf counts no node
                    ctx.counters[STOPPED] = 1
                    return 0
                total = max(total, others + value) if cash == WORST else others + value
                ctx.reply_bounds[reply] = value
                reply += 1
        best = min(best, total)
        if total < limit:
            limit, best_column, best_threshold = total, column, threshold
            if total <= lower:
                break
    if ctx.counters[STOPPED]:
        return 0
    if best_column == _UNSOLVED:
        best = max(best, lower)
    _store(ctx, mark, other_mark, turns, cash, width, size, best, best_column, best_threshold)
    ctx.counters[COLUMN], ctx.counters[THRESHOLD] = best_column, best_threshold
    return best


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


@inline
def _bucket(ctx: Context, mark: int, turns: int, cash: int, width: int) -> int:
    """Two slots: the first keeps the largest position, and the second the last."""
    return ((mark ^ (turns * 7919 + (cash & 0xFFFFFFFF) * 104_729 + width * 611_953)) & ctx.cache_mask) * 2 * SLOT_WORDS


@kernel
def _find(ctx: Context, mark: int, other_mark: int, turns: int, cash: int, width: int) -> int:
    bucket, cache = _bucket(ctx, mark, turns, cash, width), ctx.cache
    for slot in (bucket, bucket + SLOT_WORDS):
        is_position = (
            cache[slot + _MARK] == mark and cache[slot + _OTHER_MARK] == other_mark and cache[slot + _SIZE] > 0
        )
        if is_position and cache[slot + _TURNS] == turns and cache[slot + _CASH] == cash:  # noqa: SIM102
            if cache[slot + _WIDTH] == width:
                return slot
    return NONE


@kernel
def _store(
    ctx: Context,
    mark: int,
    other_mark: int,
    turns: int,
    cash: int,
    width: int,
    size: int,
    value: int,
    column: int,
    threshold: int,
) -> None:
    slot, cache = _find(ctx, mark, other_mark, turns, cash, width), ctx.cache
    if slot == NONE:
        slot = _bucket(ctx, mark, turns, cash, width)
        if size < cache[slot + _SIZE]:
            slot += SLOT_WORDS
        else:
            for word in range(slot, slot + SLOT_WORDS):
                cache[word + SLOT_WORDS] = cache[word]
    cache[slot + _MARK], cache[slot + _OTHER_MARK], cache[slot + _SIZE] = mark, other_mark, size
    cache[slot + _TURNS], cache[slot + _CASH], cache[slot + _WIDTH] = turns, cash, width
    cache[slot + _VALUE], cache[slot + _COLUMN], cache[slot + _THRESHOLD] = value, column, threshold
