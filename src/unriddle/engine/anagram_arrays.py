"""A game's `Anagrams` in the form that the kernels of `anagrams.py` take.

Name a multiset's colours 0, 1, 2 and so on, the most frequent first, and give all absent colours the next name. That
changes no reply to its guesses. So all multisets whose renamed guesses are the same share one *table* of labels, with a
row for each renamed secret. For five pegs the tables take 1.4 MB, whatever the number of colours.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from unriddle.engine.kernels.anagram_cells import MOST_MEMBERS
from unriddle.engine.kernels.context import MULTISET, AnagramTables
from unriddle.engine.kernels.scan import BIT_LABELS
from unriddle.games.arrays import Array
from unriddle.games.offers import Anagrams
from unriddle.jit.simd import LANES, stride_for

SHARED = "labels", "overlaps", "renamed", "overlap_rows", "secrets", "guesses", "names"
"""The fields that all threads have in common."""
_MOST_NUMBERED = 1 << 16  # multisets, and rows of a table
_BYTES_PER_PAIR = 3  # of a secret and a multiset: at most one in `overlaps`, and two in `renamed`


def tables_for(anagrams: Anagrams | None, secrets: Array, most_bytes: int) -> AnagramTables:
    """For these secrets of the game. They have no multisets if they would take more than `most_bytes`."""
    if anagrams is None or not _fits(anagrams, len(secrets), most_bytes):
        return _assemble(_NO_LAYOUT, np.zeros((0, 0), np.uint8), np.zeros(0, np.uint8), np.zeros(0, np.uint8))
    codes = anagrams.codes.secrets[secrets].astype(np.uint8)
    return _assemble(_lay_out(anagrams), codes, _labels(anagrams), anagrams.overlaps.astype(np.uint8))


def _fits(anagrams: Anagrams, secrets: int, most_bytes: int) -> bool:
    multisets = int(anagrams.multisets.max()) + LANES
    spare = most_bytes - _BYTES_PER_PAIR * secrets * multisets
    if spare < 0 or multisets > _MOST_NUMBERED:
        return False
    shapes = [(base ** codes.shape[1], len(codes)) for base, codes in _lay_out(anagrams).tables]
    return max(rows for rows, _ in shapes) <= _MOST_NUMBERED and sum(rows * width for rows, width in shapes) <= spare


@dataclass(frozen=True)
class _Layout:
    """Multisets that fill up the last vector are copies of the first, without its guesses."""

    multisets: Array
    names: Array
    bases: Array
    guesses: Array
    tables: list[tuple[int, Array]]
    """For each table, its number of names and its renamed guesses, the last repeated to fill a vector."""


_NO_LAYOUT = _Layout(
    np.zeros(0, MULTISET), np.zeros((0, 0), np.uint16), np.zeros(0, np.uint16), np.zeros(0, np.int32), []
)


@lru_cache(1)
def _lay_out(anagrams: Anagrams) -> _Layout:
    codes, colours, numbers = anagrams.codes.guesses, anagrams.codes.colours, anagrams.multisets
    sizes = np.bincount(numbers)
    examples = np.zeros((len(sizes), codes.shape[1]), codes.dtype)
    examples[numbers] = codes
    counts = (examples[:, :, None] == np.arange(colours)).sum(axis=1)
    present = np.count_nonzero(counts, axis=1)
    names = np.minimum(np.argsort(np.argsort(-counts, kind="stable")), present[:, None])
    bases = np.minimum(present + 1, colours)

    renamed = names[numbers[:, None], codes].astype(codes.dtype)
    guesses = np.lexsort((*renamed.T, numbers))
    renamed, firsts = renamed[guesses], np.cumsum(sizes) - sizes
    multisets, tables, starts, end = [], [], {}, 0
    for first, size, base in zip(firsts.tolist(), sizes.tolist(), bases.tolist(), strict=True):
        own, width = renamed[first : first + size], size + -size % LANES
        if own.tobytes() not in starts:
            starts[own.tobytes()] = end
            tables.append((base, own[np.minimum(np.arange(width), size - 1)]))
            end += base ** codes.shape[1] * width
        multisets.append((starts[own.tobytes()], width, first, size))
    padding = -len(sizes) % LANES
    multisets += [(*multisets[0][:3], 0)] * padding
    padded = np.concatenate([np.arange(len(sizes)), np.zeros(padding, np.int64)])
    names, bases = np.ascontiguousarray(names[padded].T, np.uint16), bases[padded].astype(np.uint16)
    return _Layout(np.array(multisets, MULTISET), names, bases, guesses.astype(np.int32), tables)


@lru_cache(1)
def _labels(anagrams: Anagrams) -> Array:
    tables = []
    for base, guesses in _lay_out(anagrams).tables:
        pegs = guesses.shape[1]
        secrets = np.indices([base] * pegs, guesses.dtype).reshape(pegs, -1).T
        tables.append(anagrams.score(np.ascontiguousarray(secrets), guesses).ravel())
    return np.concatenate(tables)


def _assemble(layout: _Layout, secrets: Array, labels: Array, overlap_of: Array) -> AnagramTables:
    (count, pegs), width, colours = secrets.shape, len(layout.multisets), len(layout.names)
    multiset_of = np.unique(np.sort(secrets) @ colours ** np.arange(pegs, dtype=np.int64), return_inverse=True)[1]
    stride = stride_for(min(count, MOST_MEMBERS))
    return AnagramTables(
        labels=labels,
        overlaps=np.zeros((int(multiset_of.max(initial=0)) + 1) * stride_for(width), np.uint8),
        renamed=np.zeros((count, width), np.uint16),
        overlap_rows=multiset_of.astype(np.int64) * stride_for(width),
        secrets=secrets,
        guesses=layout.guesses,
        names=layout.names,
        bases=layout.bases,
        multisets=layout.multisets,
        overlap_of=overlap_of,
        replies=np.bincount(overlap_of).astype(np.uint8),
        is_ready=np.zeros(count, np.uint8),
        counts=np.zeros((8, width), np.uint16),
        bounds=np.zeros(width, np.uint16),
        chosen=np.zeros(width, np.uint16),
        sizes=np.zeros((BIT_LABELS, LANES), np.uint16),
        multiset_floors=np.zeros(width, np.uint16),
        low_multisets=np.zeros(width, np.uint16),
        node_starts=np.zeros(stride, np.int64),
        floors=np.zeros(LANES, np.uint16),
        size_flags=np.zeros(BIT_LABELS + 1, np.uint64),
        member_columns=np.zeros((pegs + colours) * stride, np.uint8),
        member_labels=np.zeros(MOST_MEMBERS * stride * (count > 0), np.uint8),
        is_scored=np.zeros(1, np.uint8),
        column=np.zeros(stride + LANES, np.uint8),
        cell_rows=np.zeros(stride + LANES, np.uint32),
        cell_members=np.zeros(stride, np.uint16),
    )
