"""The cells of one guess: the total of those that need no search, and a symmetric image of each other one."""

from typing import NamedTuple

from unriddle.engine.kernels.bounds import is_settled, weight_of
from unriddle.engine.kernels.cells import members_of, partition
from unriddle.engine.kernels.context import WEIGHTED, Context
from unriddle.engine.kernels.scan import obvious_member
from unriddle.engine.kernels.symmetry import choose_image, image_code
from unriddle.games.arrays import WIN, Array
from unriddle.jit import entry, inline

NO_GUESS = -1
"""In place of a guess: all members form one cell."""


class Splitter(NamedTuple):
    c: Context
    by_code: Array  # int32[code]: the secret that has it, or -1; empty if symmetry is not to be used
    cells: Array  # uint16[position]: the open cells, one after another
    ends: Array  # int64[cell]: where each of them ends


@entry
def split(s: Splitter, members: Array, guess: int) -> tuple[int, int]:
    """The total of the guess and of the cells that need no search, and the number of open cells."""
    c, count = s.c, 1
    may_be_obvious = c.rules.reveal and not c.rules.partial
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
        elif may_be_obvious and cell.size <= c.rules.labels and obvious_member(c, 0, inside, True) >= 0:
            total += 2 * weight - c.weights[inside[0]]  # see `obvious_cost`; no strategy wins more within any turns
        else:
            image = s.cells[end : end + cell.size]
            if not (len(s.by_code) and _find_image(s, inside, image)):
                for i in range(cell.size):
                    image[i] = inside[i]
            end += cell.size
            s.ends[opened] = end
            opened += 1
    return total, opened


@inline
def _find_image(s: Splitter, members: Array, image: Array) -> bool:
    """Write the members' image. False unless it consists of secrets with the same tags."""
    shapes = s.c.shapes
    choose_image(shapes, members)
    for i in range(len(members)):
        tag = shapes.tags[members[i]]
        secret = s.by_code[image_code(shapes, members[i]) - tag]
        if secret < 0 or shapes.tags[secret] != tag:
            return False
        image[i] = secret
    return True
