"""What is known of the positions that were searched, under a hash of 128 bits.

A new entry replaces the lighter of a pair. So an upper bound is always the risk of some key, but a part of that key may
have to be found again.
"""

from unriddle.jit import inline
from unriddle.kinds.diagnosis.risk.context import NONE, Context, Record


@inline
def _pair(ctx: Context, position: Record) -> int:
    """The length of the cache is a power of two."""
    return int(position["hash_1"] & (len(ctx.cache) - 2))


@inline
def _find(ctx: Context, position: Record) -> int:
    pair = _pair(ctx, position)
    for at in range(pair, pair + 2):
        if ctx.cache[at]["hash_1"] == position["hash_1"] and ctx.cache[at]["hash_2"] == position["hash_2"]:
            return at
    return NONE


@inline
def _copy(source: Record, target: Record) -> None:
    target["lower"], target["upper"], target["question"] = source["lower"], source["upper"], source["question"]
    target["stage"], target["level"] = source["stage"], source["level"]


@inline
def recall(ctx: Context, position: Record) -> None:
    at = _find(ctx, position)
    if at != NONE:
        _copy(ctx.cache[at], position)


@inline
def remember(ctx: Context, position: Record) -> None:
    at = _find(ctx, position)
    if at == NONE:
        at = _pair(ctx, position)
        at += ctx.cache[at + 1]["weight"] < ctx.cache[at]["weight"]
    entry = ctx.cache[at]
    entry["hash_1"], entry["hash_2"], entry["weight"] = position["hash_1"], position["hash_2"], position["weight"]
    _copy(position, entry)
