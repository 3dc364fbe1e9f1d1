"""A game's `Anagrams` in the form that the kernels of `anagrams.py` take.

Name a multiset's colours 0, 1, 2 and so on, the most frequent first, and give all absent colours the next name. That
changes no reply to its guesses. So all multisets whose renamed guesses are the same share one *table* of labels, with a
row for each renamed secret. For five pegs the tables take 1.4 MB, whatever the number of colours.

The tables number the labels afresh, in *bands* of up to eight that hold whole overlaps. A secret has one overlap with a
multiset, so a tally reads its row for one band only. Up to sixteen labels make a single band.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from unriddle.engine.kernels.anagram_cells import MOST_MEMBERS
from unriddle.engine.kernels.context import ANAGRAM_NODE, MULTISET, AnagramTables
from unriddle.engine.kernels.scan import BIT_LABELS
from unriddle.games.arrays import Array
from unriddle.games.offers import Anagrams
from unriddle.jit.simd import LANES, stride_for

SHARED = "labels", "overlaps", "renamed", "overlap_rows", "secrets", "guesses", "names"
"""The fields that all threads have in common."""
_MOST_NUMBERED = 1 << 16  # multisets, and rows of a table
_BAND_LABELS = 8  # as many as one pass of a tally counts
_BYTES_PER_PAIR = 3  # of a secret and a multiset: at most one in `overlaps`, and two in `renamed`


def tables_for(anagrams: Anagrams | None, secrets: Array, most_bytes: int) -> AnagramTables:
    """For these secrets of the game. They have no multisets if they would take more than `most_bytes`."""
    if anagrams is None or not _fits(anagrams, len(secrets), most_bytes):
        return _assemble(_NO_LAYOUT, np.zeros((0, 0), np.uint8), np.zeros(0, np.uint8), _NO_BANDS)
    codes = anagrams.codes.secrets[secrets].astype(np.uint8)
    return _assemble(_lay_out(anagrams), codes, _labels(anagrams), _bands(anagrams))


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


@dataclass(frozen=True)
class _Bands:
    new_labels: Array
    """By the reply matrix's label."""
    overlap_of: Array
    """By the new label."""
    band_of: Array
    """By overlap."""
    band_labels: Array
    """The first label of each band, then the number of labels."""


_NO_BANDS = _Bands(*[np.zeros(0, np.uint8)] * 4)


def _bands(anagrams: Anagrams) -> _Bands:
    """Each overlap, from the greatest down, joins the first band with room for its labels. A win keeps its label."""
    replies, labels = np.bincount(anagrams.overlaps), len(anagrams.overlaps)
    room = _BAND_LABELS if labels > 2 * _BAND_LABELS else labels  # two passes take less time than the sorting
    band_of, sizes = np.zeros(len(replies), np.uint8), np.zeros(len(replies), np.int64)
    for overlap in reversed(range(len(replies))):
        band_of[overlap] = np.argmax(sizes + replies[overlap] <= room)
        sizes[band_of[overlap]] += replies[overlap]
    order, sizes = np.argsort(band_of[anagrams.overlaps], kind="stable"), sizes[sizes > 0]
    fields = np.argsort(order), anagrams.overlaps[order], band_of, np.cumsum([0, *sizes])
    return _Bands(*(field.astype(np.uint8) for field in fields))


@lru_cache(1)
def _labels(anagrams: Anagrams) -> Array:
    tables = []
    for base, guesses in _lay_out(anagrams).tables:
        pegs = guesses.shape[1]
        secrets = np.indices([base] * pegs, guesses.dtype).reshape(pegs, -1).T
        tables.append(anagrams.score(np.ascontiguousarray(secrets), guesses).ravel())
    return np.asarray(_bands(anagrams).new_labels[np.concatenate(tables)])


def _assemble(layout: _Layout, secrets: Array, labels: Array, bands: _Bands) -> AnagramTables:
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
        overlap_of=bands.overlap_of,
        replies=np.bincount(bands.overlap_of).astype(np.uint8),
        band_of=bands.band_of,
        band_labels=bands.band_labels.astype(np.int64),
        is_ready=np.zeros(count, np.uint8),
        counts=np.zeros((8, width), np.uint16),
        bounds=np.zeros(width, np.uint16),
        chosen=np.zeros(width, np.uint16),
        sizes=np.zeros((BIT_LABELS + _BAND_LABELS, LANES), np.uint16),
        column=np.zeros(count + LANES, np.uint8),
        band_edges=np.zeros(len(bands.band_labels), np.uint32),
        band_starts=np.zeros(count, np.uint32),
        band_rows=LANES * np.arange(count, dtype=np.uint32),
        multiset_floors=np.zeros(width, np.uint16),
        multiset_widths=np.zeros(width, np.uint16),
        low_multisets=np.zeros(width, np.uint16),
        floors=np.zeros(LANES, np.uint16),
        node=np.zeros(1, ANAGRAM_NODE),
        size_flags=np.zeros(BIT_LABELS + 1, np.uint64),
        member_columns=np.zeros((pegs + colours) * stride, np.uint8),
        member_labels=np.zeros(MOST_MEMBERS * stride * (count > 0), np.uint8),
        widest=np.zeros(width, np.uint16),
        widest_overlaps=np.zeros(stride * LANES, np.uint8),
        credits=np.zeros(BIT_LABELS, np.uint8),
        cell_rows=np.zeros(stride + LANES, np.uint32),
        cell_members=np.zeros(stride, np.uint16),
    )
