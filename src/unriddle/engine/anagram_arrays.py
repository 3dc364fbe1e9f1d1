"""A game's `Anagrams` in the form that the kernels of `anagrams.py` take."""

from functools import lru_cache

import numpy as np

from unriddle.engine.kernels.context import SortedRows
from unriddle.engine.kernels.scan import BIT_LABELS
from unriddle.games.arrays import Array
from unriddle.games.offers import Anagrams
from unriddle.jit.simd import LANES, stride_for


def sorted_rows_for(anagrams: Anagrams | None, secrets: int) -> SortedRows:
    """Everything but the room for the rows, each of which is as long as `guesses`."""
    nothing = np.zeros(0, np.uint8)
    if anagrams is None or len(anagrams.overlaps) > BIT_LABELS:
        return SortedRows(nothing, np.zeros(0, np.uint32), np.zeros((0, 2), np.int32), *[nothing] * 4)
    guesses, spans = _lay_out(anagrams)
    replies = np.bincount(anagrams.overlaps).astype(np.uint8)
    bounds, is_sorted = np.zeros(len(spans), np.uint8), np.zeros(secrets, np.uint8)
    return SortedRows(nothing, guesses, spans, anagrams.overlaps.astype(np.uint8), replies, bounds, is_sorted)


@lru_cache(1)
def _lay_out(anagrams: Anagrams) -> tuple[Array, Array]:
    """The guess at each place of a row, and the span of each multiset. A multiset takes as few vectors as it can.

    Gaps hold guess 0, which changes no maximum. The multisets that fill up the last vector have empty spans.
    """
    multisets = anagrams.multisets
    sizes = np.bincount(multisets)
    by_multiset = np.split(np.argsort(multisets, kind="stable"), np.cumsum(sizes)[:-1])
    count = -(-len(sizes) // LANES) * LANES
    spans, places, at = np.zeros((count, 2), np.int32), [], count
    for number, members in enumerate(sorted(by_multiset, key=len, reverse=True)):
        if at % LANES + len(members) > LANES:
            at += -at % LANES
        spans[number] = at - at % LANES, at + len(members)
        places.append((at, members))
        at += len(members)
    guesses = np.zeros(stride_for(at), np.uint32)
    for number, (at, members) in enumerate(places):
        guesses[number], guesses[at : at + len(members)] = members[0], members
    return guesses, spans
