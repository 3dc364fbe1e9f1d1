"""The permutations of pegs and colours that keep a matrix of marks, found without listing them all."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from unriddle.games.arrays import Array

Marks: TypeAlias = Sequence[tuple[object, ...]]
"""[peg][colour]: whatever must be alike for one colour on one peg to take the place of another."""


class Images(NamedTuple):
    """A permutation by number: where each peg goes, and what each colour becomes."""

    pegs: list[int]
    colours: list[int]

    def apply(self, codes: Array) -> Array:
        moved: Array = np.array(self.colours, codes.dtype)[codes][:, np.argsort(self.pegs)]
        return moved


def stack_marks(matrices: Iterable[Array]) -> Marks:
    """Marks that are alike only where every matrix is. Each broadcasts to [peg, colour]."""
    return [tuple(map(tuple, peg)) for peg in np.stack(np.broadcast_arrays(*matrices), axis=-1).tolist()]


def match(source: Marks, target: Marks, start: Sequence[int] = ()) -> Images | None:
    """A permutation that takes `source` to `target` and its first pegs to `start`. It leaves in place what it can."""
    placed = len(start)
    before, after = list(zip(*source[:placed], strict=True)), list(zip(*(target[p] for p in start), strict=True))
    if Counter(before) != Counter(after):
        return None
    if placed == len(source):
        return Images(list(start), _match_colours(before, after))
    # Pegs with the same marks succeed or fail together, so one of them is tried.
    choices: dict[object, int] = {}
    for peg in sorted(set(range(len(target))) - set(start), key=lambda peg: (peg != placed, peg)):
        choices.setdefault(target[peg], peg)
    return next(filter(None, (match(source, target, [*start, peg]) for peg in choices.values())), None)


def generators(marks: Marks) -> Iterator[Images]:
    """A few permutations whose products are all those that keep `marks`."""
    pegs, colours = range(len(marks)), range(len(marks[0]))
    alike = defaultdict(list)
    for colour, column in enumerate(zip(*marks, strict=True)):
        alike[column].append(colour)
    for group in alike.values():
        # A swap and a full cycle generate every permutation of the group.
        for size in {2, len(group)} if len(group) > 1 else ():
            cycle = dict(zip(group[:size], [*group[1:size], group[0]], strict=True))
            yield Images(list(pegs), [cycle.get(colour, colour) for colour in colours])

    # With the pegs before it held still, each peg must be able to reach every place that it can.
    orbit = list(pegs)
    for peg in reversed(pegs):
        for place in pegs[peg + 1 :]:
            if orbit[place] != orbit[peg] and (found := match(marks, marks, [*pegs[:peg], place])):
                yield found
                orbit = join(np.array(orbit), np.array(found.pegs)).tolist()


def join(least: Array, image: Array) -> Array:
    """Merge each item's class with that of its image. Both `least` and the result give each class's least item."""
    least = least.copy()
    while (apart := least != least[image]).any():
        ours, theirs = least[apart], least[image[apart]]
        np.minimum.at(least, np.maximum(ours, theirs), np.minimum(ours, theirs))
        while (least != (shorter := least[least])).any():
            least = shorter
    return least


def _match_colours(before: Sequence[object], after: Sequence[object]) -> list[int]:
    moving = [colour for colour in range(len(before)) if before[colour] != after[colour]]
    free = defaultdict(list)
    for colour in reversed(moving):
        free[after[colour]].append(colour)
    images = list(range(len(before)))
    for colour in moving:
        images[colour] = free[before[colour]].pop()
    return images
