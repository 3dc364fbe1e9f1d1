"""The cells of one guess: the total of those that need no search, and a symmetric image of each other one."""

from typing import NamedTuple

import numpy as np

from unriddle.engine.kernels.bounds import is_settled, weight_of
from unriddle.engine.kernels.cells import members_of, partition
from unriddle.engine.kernels.context import WEIGHTED, Context
from unriddle.engine.kernels.scan import obvious_member
from unriddle.engine.kernels.symmetry import image_code, shape_fingerprint
from unriddle.games.arrays import WIN, Array
from unriddle.jit import entry, inline

NO_GUESS = -1
"""In place of a guess: all members form one cell."""


class Splitter(NamedTuple):
    c: Context
    codes: Array  # uint64[rank]: the secrets' codes with their tags, rising; empty if symmetry is not to be used
    by_code: Array  # uint16[rank]: the secret that has the code
    cells: Array  # uint16[position]: the open cells, one after another
    ends: Array  # int64[cell]: where each of them ends


@entry
def split(s: Splitter, members: Array, guess: int) -> tuple[int, int]:
    """The total of the guess and of the cells that need no search, and the number of open cells."""
    c, count = s.c, 1
    if guess == NO_GUESS:
        whole = c.cells[0, 0]
        whole.start, whole.size, whole.label = 0, len(members), WIN + 1
        for i in range(len(members)):
            c.parts[0, i] = members[i]
    else:
        count = partition(c, 0, 0, members, guess)
    total, opened, end = weight_of(c, WEIGHTED, members) * (guess != NO_GUESS), 0, 0
    for cell in c.cells[0, :count]:
        inside = members_of(c, 0, cell)
        weight = weight_of(c, WEIGHTED, inside)
        if is_settled(c, inside):
            total += weight * (c.rules.reveal and cell.label != WIN)
        elif c.rules.reveal and not c.rules.partial and obvious_member(c, 0, inside, True) >= 0:
            total += 2 * weight - c.weights[inside[0]]  # see `obvious_cost`; no strategy wins more within any turns
        else:
            image = s.cells[end : end + cell.size]
            if not (len(s.codes) and _find_image(s, inside, image)):
                for i in range(cell.size):
                    image[i] = inside[i]
            end += cell.size
            s.ends[opened] = end
            opened += 1
    return total, opened


@inline
def _find_image(s: Splitter, members: Array, image: Array) -> bool:
    """Write the members' image under `shape_fingerprint`. False unless it consists of secrets with the same tags."""
    shape_fingerprint(s.c.shapes, members)
    for i in range(len(members)):
        code, low, size = image_code(s.c.shapes, members[i]), 0, len(s.codes)
        while size > 1:
            half = size >> 1
            low += half * (s.codes[np.uint64(low + half)] <= code)
            size -= half
        if s.codes[low] != code:
            return False
        image[i] = s.by_code[low]
    return True
