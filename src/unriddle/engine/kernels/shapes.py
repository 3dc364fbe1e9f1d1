"""The data of the kernels for symmetry."""

from typing import NamedTuple

from unriddle.games.arrays import Array


class Pool(NamedTuple):
    """Plain permutations, for a game that offers no `Symmetry`. Empty until `engine/pool.py` has looked."""

    candidates: Array  # int64[secret]: its number in the game
    secrets: Array  # uint16[secret, symmetry]: the image
    guesses: Array  # uint16[symmetry, guess]: the image
    spared: Array  # int64[1]: the size of a root whose guesses are listed. The list may lack the lesser images.
    inside: Array  # uint8[secret]: zero between uses
    kept: Array  # uint16[rank]: the symmetries found


class Shapes(NamedTuple):
    """What `symmetry.py` needs: the game's `Symmetry`, then scratch."""

    secrets: Array  # uint16[secret, peg]
    guesses: Array  # uint16[guess, peg]
    tags: Array  # uint64[secret]: equal for secrets of equal weight and answer
    peg_kinds: Array  # uint64[peg]
    colour_kinds: Array  # uint64[colour]
    orders: Array  # uint16[order, peg]: permutations of pegs to try, the identity first
    places: Array  # uint64[peg]: powers of the number of colours, which make a code a number
    counts: Array  # uint16[colour, peg]
    pegs: Array  # uint64[2, peg]: signature, place value
    colours: Array  # uint64[2, colour]: signature, new name
    classes: Array  # int32[3, colour]
    image: Array  # uint16[peg]
    maps: Array  # uint16[order, 1 + colour]: the symmetries found
    pool: Pool
