"""Lower bounds from counting alone.

*Pairs.* A guess takes a lie from at most one of two members, if the codemaker sides with the one that has fewer spare.
So two with different answers and s and t spare need s + t + 1 guesses.

*Volume* (Berlekamp). With q guesses of at most b replies, a member with s spare fits the sum over j <= s of
C(q, j) (b - 1)^j sequences of replies, and no sequence may fit two answers. There are b^q. A guess with fewer cells is
padded with replies that no member gives, which is fair, since each leaves part of what any true reply leaves. With no
lie spare this is the pigeonhole bound.
"""

from unriddle.games.arrays import Array
from unriddle.jit import inline, kernel
from unriddle.kinds.lies.lying_context import SPARE_BITS, SPARE_MASK, Context

_ROUNDING = 1 + 1e-9  # far more than the error of the sums, and on the side of discarding nothing


@inline
def is_settled(b: Context, members: Array) -> bool:
    for member in members:  # noqa: SIM110  (kernels have no generators)
        if b.answers[member >> SPARE_BITS] != b.answers[members[0] >> SPARE_BITS]:
            return False
    return True


@kernel
def is_overfull(b: Context, members: Array, left: int) -> bool:
    """Whether `left` guesses are surely too few for these unsettled members."""
    layers, most = b.layers, b.by_answer
    layers[:] = 0
    for member in members:
        answer = b.answers[member >> SPARE_BITS]
        most[answer] = max(most[answer], 1 + (member & SPARE_MASK))
    for member in members:  # one member stands for each answer
        answer = b.answers[member >> SPARE_BITS]
        if most[answer]:
            layers[most[answer] - 1] += 1
            most[answer] = 0

    needed, wanted = 1, 2
    for spare in range(SPARE_MASK, -1, -1):
        taken = min(layers[spare], wanted)
        needed, wanted = needed + taken * spare, wanted - taken
    if left < needed:
        return True

    replies = float(min(b.state.widest, len(members)))
    term, fitting, volume = 1.0, 0.0, 0.0
    for spare in range(needed):
        fitting += term
        volume += layers[spare] * fitting if spare <= SPARE_MASK else 0.0
        term *= (replies - 1) * (left - spare) / (spare + 1)
    return bool(volume > replies**left * _ROUNDING)
