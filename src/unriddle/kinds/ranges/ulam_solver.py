"""Whether a position can be settled in so many questions.

*The last layer needs no search.* Call the other layers the head. A position takes q questions if and only if its head
does and the volume bound holds: a strategy for the head leaves exactly `room` sequences of replies unused, and each
number with no lie spare can be given one of them as its true replies. So only heads are searched and remembered.
"""

import itertools
import math
from collections.abc import Callable, Iterator
from operator import add, sub

from unriddle import limits
from unriddle.budget import Budget
from unriddle.errors import TooLargeError
from unriddle.games.ulam import LAST, Counts, spell_counts
from unriddle.kinds.ranges.ulam_bounds import by_volume, lower_bound, room
from unriddle.strategy.tree import Leaf, Node

_MAX_HEADS = 2_000_000
_PATIENCE = 64
"""The dead ends that a narrow search bears for each question that it may try."""
_WORK_PER_STEP = 7_000
_STEPS_PER_TICK = 4_096


class FullError(Exception):
    """Too many positions are remembered. It never reaches the user."""


def outcomes(counts: Counts, inside: Counts) -> tuple[Counts, Counts]:
    """The positions after yes and no."""
    outside = tuple(map(sub, counts, inside))
    return tuple(map(add, inside, (0, *outside))), tuple(map(add, outside, (0, *inside)))


class UlamSolver:
    def __init__(self, budget: Budget, tick: Callable[[], None]) -> None:
        self.budget, self._tick = budget, tick
        self._lower: dict[Counts, int] = {}
        self._best: dict[Counts, tuple[int, Counts]] = {}
        """For a head: questions that are known to do, and the first of them."""
        self._given_up: dict[tuple[Counts, int], int] = {}
        """For a head and a width: the most questions with which that narrow search failed. It proves nothing."""
        self.nodes = self._steps = 0
        self.seconds = 0.0

    def fits(self, counts: Counts, left: int, width: int | None = None) -> bool:
        """`width` limits the questions tried in each position. Only without it is False a proof."""
        if left < 0 or room(counts, left) < 0:
            return False
        head = counts[:-1]
        if sum(head) < 2 or (head in self._best and self._best[head][0] <= left):
            return True
        if left < self._bound(head) or (width and left <= self._given_up.get((head, width), -1)):
            return False
        self.nodes += 1
        for inside in self._first_questions(head, left, width):
            yes, no = sorted(outcomes((*head, 0), (*inside, 0)), key=lambda after: room(after, left - 1))
            if self.fits(yes, left - 1, width) and self.fits(no, left - 1, width):
                found = 1 + max(self.upper(yes), self.upper(no)), inside
                self._best[head] = min(found, self._best.get(head, found))  # a reply may have left the head as it was
                return True
        if width:
            self._given_up[head, width] = left
        else:
            self._lower[head] = left + 1
        return False

    def sketch(self, counts: Counts) -> int:
        """An upper bound from the first question that the bounds allow in each position, with no second try."""
        head = counts[:-1]
        if sum(head) > 1 and head not in self._best:
            self.nodes += 1
            allowed = (self._first_questions(head, left, 2) for left in itertools.count(self._bound(head)))
            inside = next(inside for inside in itertools.chain.from_iterable(allowed) if inside != head)
            self._best[head] = 1 + max(map(self.sketch, outcomes((*head, 0), (*inside, 0)))), inside
        return self.upper(counts)

    def upper(self, counts: Counts) -> int:
        """The questions that are known to do, for a position that has fitted or been sketched."""
        head = counts[:-1]
        return by_volume(counts, self._best[head][0] if sum(head) > 1 else 0)

    def question(self, counts: Counts) -> Counts:
        """One that lowers `upper` after either reply. The last layer evens out the room."""
        head, last = counts[:-1], counts[-1]
        inside = self._best[head][1] if sum(head) > 1 else head
        yes, no = outcomes(counts, (*inside, 0))
        left = self.upper(counts) - 1
        return (*inside, min(max((room(yes, left) - room(no, left) + 1) // 2, 0), last))

    def tree(self, counts: Counts, first: Counts | None = None) -> Node | Leaf:
        """Equal positions share one node."""
        built: dict[Counts, Node] = {}
        leaf = Leaf(LAST)

        def ask(counts: Counts, inside: Counts) -> Node:
            replies = zip(("yes", "no"), outcomes(counts, inside), strict=True)
            return Node(spell_counts(inside), {reply: build(after) for reply, after in replies if any(after)})

        def build(counts: Counts) -> Node | Leaf:
            if sum(counts) < 2:
                return leaf
            if counts not in built:
                if len(built) >= limits.MAX_ULAM_POSITIONS:
                    raise TooLargeError(
                        f"The strategy has more than {limits.MAX_ULAM_POSITIONS} positions. "
                        "`advise` plays without storing one."
                    )
                built[counts] = ask(counts, self.question(counts))
            return built[counts]

        return build(counts) if first is None else ask(counts, first)

    def _bound(self, head: Counts) -> int:
        if head not in self._lower:
            if len(self._lower) >= _MAX_HEADS:
                raise FullError
            self._lower[head] = lower_bound((*head, 0))
        return self._lower[head]

    def _first_questions(self, head: Counts, left: int, width: int | None) -> Iterator[Counts]:
        tries = itertools.islice(self._questions(head, left), width and width * _PATIENCE)
        return itertools.islice(filter(None, tries), width)

    def _questions(self, head: Counts, left: int) -> Iterator[Counts | None]:
        """Every question that may do, the most even first, up to complements. None is a dead end.

        The volumes after the two replies add up to the volume before, so they may differ by at most the room. That
        holds for each translation with three numbers too. A number with s spare tips the difference by C(left - 1, s).
        """
        scales = []
        for shift in range(len(head) + 1):
            position, questions = (*head, 0)[: len(head) + 1 - shift], left - 3 * shift
            if shift and sum(position) < 3:
                break
            tips = [math.comb(questions - 1, spare) for spare in reversed(range(len(position)))] + [0] * shift
            # [layer]: how far it may be tipped once that layer is chosen, since the later ones can tip it back
            leeway = [room(position, questions)] * len(head)
            for layer in reversed(range(len(head) - 1)):
                leeway[layer] = leeway[layer + 1] + head[layer + 1] * tips[layer + 1]
            scales.append((tips, leeway))

        def extend(chosen: Counts, tilts: list[int]) -> Iterator[Counts | None]:
            self._step()
            layer = len(chosen)
            if layer == len(head):
                yield chosen
                return
            count = head[layer]
            low, high = 0 if any(head[:layer]) else (count + 1) // 2, count
            for (tips, leeway), tilt in zip(scales, tilts, strict=True):
                if tip := tips[layer]:
                    low = max(low, -((leeway[layer] + tilt - count * tip) // (2 * tip)))
                    high = min(high, (leeway[layer] - tilt + count * tip) // (2 * tip))
            if low > high:
                yield None
                return
            tip = scales[0][0][layer] or 1
            for taken in _outwards(((count + 1) * tip - tilts[0]) // (2 * tip), low, high):
                tipped = [
                    tilt + (2 * taken - count) * tips[layer] for (tips, _), tilt in zip(scales, tilts, strict=True)
                ]
                yield from extend((*chosen, taken), tipped)

        return extend((), [0] * len(scales))

    def _step(self) -> None:
        if self._steps % _STEPS_PER_TICK == 0:
            self.budget.check(_WORK_PER_STEP * min(self._steps, _STEPS_PER_TICK))
            self._tick()
        self._steps += 1


def _outwards(middle: int, low: int, high: int) -> Iterator[int]:
    """From `low` to `high`, by distance from `middle`."""
    middle = min(max(middle, low), high)
    for step in range(max(middle - low, high - middle) + 1):
        if middle + step <= high:
            yield middle + step
        if step and middle - step >= low:
            yield middle - step
