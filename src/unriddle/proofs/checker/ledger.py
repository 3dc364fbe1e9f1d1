"""The checker's arrays, and its index of lemmas."""

from typing import Any, NamedTuple

import numpy as np

from unriddle.games.arrays import Array
from unriddle.jit import inline
from unriddle.proofs.checker.replies import Rules

IMPOSSIBLE = 1 << 56
"""The cost where there is no strategy. It is far above any other."""
ANY = -1
"""As `left`, no limit. As `only`, any guess may come next."""
LEMMA = np.dtype([(name, np.int64) for name in ("start", "size", "left", "only", "bound")])
CELL = np.dtype([(name, np.int64) for name in ("label", "size", "bound", "is_exact")])


class Ledger(NamedTuple):
    matrix: Array  # `Rules.padded`
    tops: Array  # [column]: its greatest label
    guesses: int
    weights: Array
    unit: int  # the weight of every secret, or -1 if they differ
    own: Array
    reveal: bool
    consistent: bool
    secret_images: Array  # [symmetry, secret]
    guess_images: Array  # [symmetry, guess]
    # The lemmas. Number 0 is not one, and has the bound 0.
    used: Array  # int64[1]
    lemmas: Array  # LEMMA[]
    members: Array  # uint16[]: the candidates of each lemma, rising
    slots: Array  # int32[a power of two]: a hash map of lemmas
    # The rest is one thread's own. About the candidates in hand:
    splits: Array  # uint32[guess]: twice its number of cells, plus 1 if it can win; 0 if it is illegal
    excess: Array  # uint32[guess]: see `count_excess`
    least: Array  # int64[guess]: a bound for it, if it is live
    live: Array  # int64[rank]: the guesses that counting does not rule out
    floors: Array  # int64[size]: the least total of a cell's heaviest candidates, each counted once
    # About the guess in hand:
    sizes: Array  # int64[label]
    parts: Array  # uint16[label, rank]
    cells: Array  # CELL[rank]: those with several candidates
    # Scratch
    simple: Array  # int64[split]: a bound for any guess with that split
    seen: Array  # bool[label, secret or guess]: all false between uses
    reached: Array  # int64[rank]: guesses


def new_ledger(
    rules: Rules, weights: Array, reveal: bool, consistent: bool, images: tuple[Array, Array], room: tuple[int, int]
) -> Ledger:
    """An empty ledger. `room` gives the most lemmas, and the most candidates in all of them together."""
    tops, unit = rules.padded.max(axis=0), int(weights[0]) if weights[0] == weights[-1] else -1
    return Ledger(
        *(rules.padded, tops, rules.matrix.shape[1], weights, unit, rules.own, reveal, consistent, *images),
        used=np.ones(1, np.int64),
        lemmas=np.zeros(room[0] + 1, LEMMA),
        members=np.zeros(room[1], np.uint16),
        slots=np.zeros(2 << room[0].bit_length(), np.int32),
        **scratch(len(weights), tops),
    )


def scratch(secrets: int, tops: Array) -> dict[str, Any]:
    """The fields of a ledger that each thread needs for itself."""
    columns, labels = len(tops), int(tops.max()) + 1
    return {
        **{name: np.zeros(columns, np.uint32) for name in ("splits", "excess")},
        **{name: np.zeros(columns, np.int64) for name in ("least", "live", "reached")},
        "floors": np.zeros(secrets + 1, np.int64),
        "sizes": np.zeros(labels, np.int64),
        "parts": np.zeros((labels, secrets), np.uint16),
        "cells": np.zeros(labels, CELL),
        "simple": np.zeros(2 * labels + 2, np.int64),
        "seen": np.zeros(max(labels, secrets, columns), np.bool_),
    }


@inline
def below(left: int) -> int:
    return ANY if left == ANY else max(left - 1, 0)


@inline
def slot_of(book: Ledger, members: Array, left: int, only: int) -> int:
    """The slot of the lemma with these candidates and limits, or an empty one. The hash only starts the probing."""
    hashed = left
    for member in members:
        hashed = (hashed + member + 1) * 0x5851F42D4C957F2D
    slot = (hashed >> 29) & (len(book.slots) - 1)
    while book.slots[slot]:
        lemma = book.lemmas[book.slots[slot]]
        same = lemma.size == len(members) and lemma.left == left and lemma.only == only
        for rank in range(len(members) * same):
            same &= book.members[lemma.start + rank] == members[rank]
        if same:
            break
        slot = (slot + 1) & (len(book.slots) - 1)
    return int(slot)


@inline
def enter(book: Ledger, members: Array, left: int, only: int, bound: int) -> int:
    """Add a lemma. Of several on one position the index keeps the strongest. The caller checks the room."""
    number, start = book.used[0], next_start(book)
    for rank in range(len(members)):
        book.members[start + rank] = members[rank]
    lemma, slot = book.lemmas[number], slot_of(book, members, left, only)
    lemma.start, lemma.size, lemma.left, lemma.only, lemma.bound = start, len(members), left, only, bound
    if bound >= book.lemmas[book.slots[slot]].bound:
        book.slots[slot] = number
    book.used[0] = number + 1
    return int(number)


@inline
def next_start(book: Ledger) -> int:
    last = book.lemmas[book.used[0] - 1]
    return int(last.start + last.size)
