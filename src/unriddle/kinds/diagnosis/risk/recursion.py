"""The two searches of a position: `improve` looks for better keys, and `prove` raises the lower bound.

Both narrow the bounds of `positions[depth, slot]` and keep them in the cache. Whatever they wrote stays true if they
are stopped, so the next call takes up the work.
"""

from unriddle.jit import inline, kernel
from unriddle.kinds.diagnosis.risk.cache import remember
from unriddle.kinds.diagnosis.risk.context import (
    CLOSE,
    CUTOFF,
    NONE,
    STOPPED,
    Context,
    Record,
    is_open,
    must_stop,
    pop_reply,
    push_reply,
)
from unriddle.kinds.diagnosis.risk.expansion import expand

_MOST_SHARING = 32  # replies: the work of sharing grows with their square


@inline
def _slots(ctx: Context, question: Record) -> tuple[int, int]:
    return ctx.table.slot_starts[question["column"]], ctx.table.slot_starts[question["column"] + 1]


@kernel
def _bounds_after(ctx: Context, depth: int, question: Record) -> tuple[float, float]:
    """On the risk after its replies, without its price."""
    lower = upper = 0.0
    start, end = _slots(ctx, question)
    for slot in range(start, end):
        lower += ctx.positions[depth + 1, slot]["lower"]
        upper += ctx.positions[depth + 1, slot]["upper"]
    return lower, upper


@kernel
def _take_from(ctx: Context, depth: int, position: Record, question: Record) -> float:
    """Narrow the position's bounds by those of one question, and return the lower of these.

    A player who gets a reply for nothing can still follow any key. So what is risked after a question, without its
    price, is a lower bound too. That fails under a limit on questions, of which the reply uses one.
    """
    lower, upper = _bounds_after(ctx, depth, question)
    if question["price"] + upper < position["upper"] * CLOSE:
        position["upper"], position["question"] = question["price"] + upper, question["column"]
    if ctx.max_questions == NONE:
        position["lower"] = max(position["lower"], lower)
    return float(question["price"] + lower)


@kernel
def _take_from_all(ctx: Context, depth: int, position: Record, count: int) -> None:
    least = position["stop"]
    for place in range(count):
        least = min(least, _take_from(ctx, depth, position, ctx.questions[depth, place]))
    position["lower"] = max(position["lower"], least)


@inline
def _place_of_best(ctx: Context, depth: int, position: Record, count: int) -> int:
    """Of the question that the best key so far opens with, or else of the most promising."""
    for place in range(count):
        if ctx.questions[depth, place]["column"] == position["question"]:
            return place
    return 0


@inline
def _may_expand(ctx: Context, depth: int) -> bool:
    return depth + 1 < len(ctx.sizes) and not must_stop(ctx)


@kernel
def improve(ctx: Context, depth: int, slot: int, stage: int) -> int:
    """A nested search. It may miss the best key, and discards nothing.

    A stage tries its `width` most promising questions, and has the earlier stage `judge` search their branches. Then it
    searches the branches of the best question itself. A stage of width 0 is greedy.
    """
    position, plan = ctx.positions[depth, slot], ctx.stages[stage]
    if not _may_expand(ctx, depth):
        return 0
    count = expand(ctx, depth, position)
    _take_from_all(ctx, depth, position, count)
    width = min(plan["width"], count)
    for turn in range(width + 1 if count else 0):
        if not is_open(position, 0.0) or ctx.counters[STOPPED]:
            break
        place, its_stage = turn, plan["judge"]
        if turn == width:
            place, its_stage = _place_of_best(ctx, depth, position, count) if width else 0, stage
        question, cutoff = ctx.questions[depth, place], ctx.stages[its_stage]["cutoff"]
        hope = question["price"] + _bounds_after(ctx, depth, question)[0]
        start, end = _slots(ctx, question)
        for reply in range(start, end):
            after = ctx.positions[depth + 1, reply]
            if hope >= position["upper"] or ctx.counters[STOPPED]:
                break
            hope -= after["lower"]
            if after["stage"] < its_stage and is_open(after, cutoff):
                push_reply(ctx, depth, question["column"], reply)
                improve(ctx, depth + 1, reply, its_stage)
                pop_reply(ctx, question["column"])
            hope += after["lower"] if turn == width else after["upper"]
        _take_from(ctx, depth, position, question)
    _take_from_all(ctx, depth, position, count)
    if not ctx.counters[STOPPED]:
        position["stage"] = max(position["stage"], stage)
    remember(ctx, position)
    return 0


@inline
def _is_unsettled(ctx: Context, position: Record, level: int) -> bool:
    return bool(position["level"] < level and is_open(position, ctx.settings[CUTOFF]))


@kernel
def _room_to_rise(ctx: Context, depth: int, start: int, end: int, level: int) -> float:
    room = 0.0
    for reply in range(start, end):
        after = ctx.positions[depth + 1, reply]
        if _is_unsettled(ctx, after, level):
            room += after["upper"] - after["lower"]
    return room


@kernel
def prove(ctx: Context, depth: int, slot: int, level: int, limit: float) -> int:
    """Branch and bound. Raise the lower bound to `limit`, or else as far as the cutoff of this level lets it rise.

    A position whose bounds are within the cutoff counts with its lower one. With a cutoff of 0 the search is exact.
    A question is dropped only once its own lower bound reaches `target`, which is all that this call aims for.
    """
    position = ctx.positions[depth, slot]
    if not _may_expand(ctx, depth):
        return 0
    count = expand(ctx, depth, position)
    _take_from_all(ctx, depth, position, count)
    target, best = limit, _place_of_best(ctx, depth, position, count)
    for turn in range(count):
        target = min(target, position["upper"])
        if position["lower"] >= target * CLOSE or ctx.counters[STOPPED]:
            break
        question = ctx.questions[depth, best if turn == 0 else turn - (turn <= best)]
        lower = question["price"] + _bounds_after(ctx, depth, question)[0]
        start, end = _slots(ctx, question)
        # It is cheaper to raise every branch a little than one by much. So each first gets only its part of the rise.
        for is_shared in (True, False):
            for reply in range(start, end):
                after, rise = ctx.positions[depth + 1, reply], target - lower
                if lower >= target * CLOSE or ctx.counters[STOPPED]:
                    break
                if _is_unsettled(ctx, after, level):
                    if is_shared and end - start <= _MOST_SHARING:
                        rise *= (after["upper"] - after["lower"]) / _room_to_rise(ctx, depth, reply, end, level)
                    lower -= after["lower"]
                    push_reply(ctx, depth, question["column"], reply)
                    prove(ctx, depth + 1, reply, level, after["lower"] + rise)
                    pop_reply(ctx, question["column"])
                    lower += after["lower"]
        lower = _take_from(ctx, depth, position, question)
        if lower < target * CLOSE:
            target = lower
    _take_from_all(ctx, depth, position, count)
    if not ctx.counters[STOPPED] and position["lower"] < limit * CLOSE:
        position["level"] = level
    remember(ctx, position)
    return 0
