"""The values of positions, shared by all threads without a lock.

A slot holds both halves of a fingerprint, each XORed with the value. A slot that two threads wrote at once then fits
no fingerprint, unless it is right for one. The cache starts small and doubles in place, so it takes memory as it fills.
"""

from unriddle.jit import inline, kernel
from unriddle.jit.simd import read_shared, write_shared
from unriddle.kinds.diagnosis.keys.context import NONE, STORED, Context

_MARK, _OTHER_MARK, _VALUE, _SIZE = range(4)
_SLOT = 4
BUCKET_WORDS = 2 * _SLOT
"""Two slots: the first keeps the largest position, and the second the last."""
LIMIT_MARKS = 3 * 2 * 64


@inline
def mark_limits(ctx: Context, turns: int, cash: int, width: int, half: int) -> int:
    """Half their fingerprint: the XOR of a random word for each bit."""
    return _mark(ctx, turns + 1, half) ^ _mark(ctx, width + 1, 128 + half) ^ _mark(ctx, _natural(cash), 256 + half)


@inline
def _natural(cash: int) -> int:
    return 0 if cash == NONE else cash + 3


@inline
def _mark(ctx: Context, number: int, place: int) -> int:
    mark = 0
    while number:
        if number & 1:
            mark ^= ctx.limit_marks[place]
        number, place = number >> 1, place + 2
    return mark


@inline
def _fits(ctx: Context, slot: int, mark: int, other_mark: int, word: int) -> bool:
    first, second = read_shared(ctx.cache, slot + _MARK), read_shared(ctx.cache, slot + _OTHER_MARK)
    return bool(first ^ word == mark and second ^ word == other_mark)


@inline
def _bucket(ctx: Context, mark: int) -> int:
    return int((mark & read_shared(ctx.cache_mask, 0)) * BUCKET_WORDS)


@kernel
def look_up(ctx: Context, mark: int, other_mark: int) -> tuple[int, bool]:
    """The value or NONE, and whether it is exact. Otherwise it is a lower bound."""
    bucket = _bucket(ctx, mark)
    for slot in (bucket, bucket + _SLOT):
        word = read_shared(ctx.cache, slot + _VALUE)
        if _fits(ctx, slot, mark, other_mark, word):
            return word >> 1, word & 1 == 1
    return NONE, False


@kernel
def remember(ctx: Context, mark: int, other_mark: int, size: int, value: int, is_exact: bool) -> None:
    slot, cache = _bucket(ctx, mark), ctx.cache
    if _fits(ctx, slot + _SLOT, mark, other_mark, cache[slot + _SLOT + _VALUE]):
        slot += _SLOT
    elif not _fits(ctx, slot, mark, other_mark, cache[slot + _VALUE]):
        ctx.counters[STORED] += 1
        if size < cache[slot + _SIZE]:
            slot += _SLOT
        else:
            _copy(ctx, slot, slot + _SLOT)
    word = 2 * value + (1 if is_exact else 0)
    write_shared(cache, slot + _MARK, mark ^ word)
    write_shared(cache, slot + _OTHER_MARK, other_mark ^ word)
    write_shared(cache, slot + _VALUE, word)
    write_shared(cache, slot + _SIZE, size)
    if not ctx.thread and ctx.cache_mask[0] < min(ctx.counters[STORED], ctx.most_buckets - 1):
        _double(ctx)


@inline
def _copy(ctx: Context, slot: int, to: int) -> None:
    for word in range(_SLOT):
        write_shared(ctx.cache, to + word, read_shared(ctx.cache, slot + word))


@kernel
def _double(ctx: Context) -> None:
    """Only the first thread does this. What the others store meanwhile may be lost."""
    buckets = ctx.cache_mask[0] + 1
    for slot in range(0, buckets * BUCKET_WORDS, _SLOT):
        if (ctx.cache[slot + _MARK] ^ ctx.cache[slot + _VALUE]) & buckets:
            _copy(ctx, slot, slot + buckets * BUCKET_WORDS)
            write_shared(ctx.cache, slot + _SIZE, 0)
    write_shared(ctx.cache_mask, 0, 2 * buckets - 1)
