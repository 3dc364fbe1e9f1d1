"""Lower bounds on the questions that a position needs. The last layer has no lie spare, the one before it one.

*Volume* (Berlekamp). Of the 2^q sequences of q replies, a number with s lies spare fits the sum over j <= s of C(q, j),
whatever is asked, and no sequence may fit two numbers.

*Pairs.* Two numbers with s and t spare need s + t + 1 questions, and fill that volume exactly. So beside a third they
need s + t + 2.

*Translation* (Berlekamp). Drop the last layer, which gives every number one lie fewer. If a position of at least three
numbers takes q questions and its translation is unsettled, that takes at most q - 3. If the translation is a pair, this
is (s - 1) + (t - 1) + 1 against s + t + 2. Otherwise ask the same question in both. Three numbers have a lie spare and
outlast either reply, so by induction what follows in the translation is settled or takes at most q - 4; and q >= 4.
"""

import math
from functools import cache
from operator import mul

from unriddle.games.ulam import Counts


@cache
def _fitting(layers: int, left: int) -> Counts:
    return tuple(sum(math.comb(left, lies) for lies in range(layers - layer)) for layer in range(layers))


def room(counts: Counts, left: int) -> int:
    """The sequences of `left` replies that no number fits. Negative where the volume bound is broken."""
    return (1 << left) - int(sum(map(mul, counts, _fitting(len(counts), left))))


def by_volume(counts: Counts, least: int = 0) -> int:
    """The first number of questions from `least` on with room. One more never takes it away."""
    while room(counts, least) < 0:
        least += 1
    return least


def lower_bound(counts: Counts) -> int:
    """By volume, for every translation."""
    bound = 0
    for layers in range(1, len(counts) + 1):
        position = counts[:layers]
        bound = by_volume(position, bound + 3 if bound and sum(position) > 2 else bound)
    return bound
