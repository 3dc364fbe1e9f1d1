"""A game's `Anagrams` in the form that the kernels of `anagrams.py` take."""

from functools import lru_cache

import numpy as np

from unriddle.engine.kernels.context import SortedRows
from unriddle.engine.kernels.scan import BIT_LABELS
from unriddle.games.arrays import Array, distinct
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
    sizes = np.bincount(anagrams.multisets)
    by_multiset, firsts = np.argsort(anagrams.multisets, kind="stable"), np.cumsum(sizes) - sizes
    spans = np.zeros((-(-len(sizes) // LANES) * LANES, 2), np.int32)
    examples, runs, done, at = np.zeros(len(spans), np.uint32), [], 0, len(spans)
    for size in distinct(sizes)[::-1].tolist():
        members = by_multiset[firsts[sizes == size, None] + np.arange(size)]
        width, together = size + -size % LANES, max(LANES // size, 1)
        vector, place = np.divmod(np.arange(len(members)), together)
        run = np.zeros((vector[-1] + 1, width), np.uint32)
        run[vector[:, None], size * place[:, None] + np.arange(size)] = members
        spans[done : done + len(members)] = at + width * vector[:, None] + [0, width]
        examples[done : done + len(members)] = members[:, 0]
        runs.append(run.ravel())
        done, at = done + len(members), at + run.size
    return np.concatenate([examples, *runs, np.zeros(stride_for(at) - at, np.uint32)]), spans
