"""A game's `Symmetry` in the form that the kernels of `symmetry.py` take."""

import functools
import itertools

import numpy as np

from unriddle.engine.kernels.shapes import Pool, Shapes
from unriddle.games.arrays import Array
from unriddle.games.game import Game
from unriddle.games.offers import Symmetry

_ALL_ORDERS_UP_TO = 6
_NONE = Symmetry(np.zeros((0, 1), np.uint8), np.zeros((0, 1), np.uint8), (0,), (0,))


def shapes_for(game: Game, secrets: Array, *traits: Array | None) -> Shapes:
    """Shapes for `secrets`, in that order. A symmetry must keep each trait, which has a value for each of them.

    There are no rows where the game has no symmetry, or a code and its traits do not fit into one 64-bit number.
    """
    tags = np.zeros(len(secrets), np.int64)
    for trait in traits:
        if trait is not None:
            pairs = tags * np.int64(len(secrets)) + np.unique(trait, return_inverse=True)[1]
            tags = np.unique(pairs, return_inverse=True)[1]
    none = np.zeros((0, 0), np.uint16)
    scratch = np.zeros(1, np.int64), np.zeros(len(secrets), np.uint8), np.zeros(0, np.uint16)
    symmetry, pool = game.symmetries, Pool(secrets.astype(np.int64), none, none, *scratch)
    if symmetry is None or len(symmetry.colour_kinds) ** len(symmetry.peg_kinds) * (int(tags.max()) + 2) >= 2**63:
        symmetry, secrets = _NONE, secrets[:0]
    pegs, colours = len(symmetry.peg_kinds), len(symmetry.colour_kinds)
    orders = peg_orders(symmetry.peg_kinds)
    return Shapes(
        secrets=symmetry.secrets[secrets].astype(np.uint16),
        guesses=symmetry.guesses.astype(np.uint16),
        tags=(tags + 1).astype(np.uint64) * np.uint64(colours**pegs),
        peg_kinds=np.array(symmetry.peg_kinds, np.uint64),
        colour_kinds=np.array(symmetry.colour_kinds, np.uint64),
        orders=orders,
        places=np.array([colours**peg for peg in range(pegs)], np.uint64),
        counts=np.zeros((colours, pegs), np.uint16),
        pegs=np.zeros((2, pegs), np.uint64),
        colours=np.zeros((2, colours), np.uint64),
        classes=np.zeros((3, colours), np.int32),
        image=np.zeros(pegs, np.uint16),
        maps=np.zeros((len(orders), 1 + colours), np.uint16),
        pool=pool,
    )


@functools.cache
def peg_orders(kinds: tuple[int, ...]) -> Array:
    """Every order of a few pegs; of many, only the swaps of two. Leaving some out costs time only."""
    pegs = range(len(kinds))
    if len(kinds) <= _ALL_ORDERS_UP_TO:
        orders = list(itertools.permutations(pegs))
    else:
        swaps = [(0, 0), *itertools.combinations(pegs, 2)]
        orders = [tuple({a: b, b: a}.get(peg, peg) for peg in pegs) for a, b in swaps]
    return np.array([order for order in orders if tuple(kinds[peg] for peg in order) == kinds], np.uint16)
