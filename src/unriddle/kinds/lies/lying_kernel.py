"""Whether a position with lies can be finished in so many guesses: Huang's two-phase search and his pigeonhole
verification in one routine, which tries a few groups of guesses or all of them, the heaviest reply first.

*One lie fewer.* If a position can be finished in q guesses, then with one lie taken from every member it can be
finished in q - 2. Otherwise the codemaker keeps two answers alive in that game for q - 2 guesses. In this game both
then have a lie spare, and such a pair needs three more.
"""

from unriddle.engine.kernels.context import COLUMN_BITS, COLUMN_MASK
from unriddle.engine.kernels.guess_order import heapify, take_next
from unriddle.engine.kernels.symmetry import find_symmetries, lesser_image
from unriddle.games.arrays import Array
from unriddle.jit import entry, inline, kernel
from unriddle.jit.simd import read_shared, write_shared
from unriddle.kinds.lies.groups import least_of, rank, split, weigh
from unriddle.kinds.lies.lying_context import NOBODY, SPARE_BITS, Context, descend, fingerprint_of, slot_of
from unriddle.kinds.lies.volume import is_overfull, is_settled

MAX_WIDTH = 1 << 15
FULL = 2
"""The signal that the tree does not fit."""
_SYMMETRY_FROM = 16  # members


@inline
def _is_over(b: Context) -> bool:
    return bool(b.state.fuel < 0 or read_shared(b.signal, 0))


@kernel
def _fits(b: Context, level: int, size: int, left: int) -> bool:
    """True if a strategy was found. False is a proof only at width 0, and only if the search is not over."""
    members, state = b.positions[level, :size], b.state

    # 1. Counting.
    if is_settled(b, members):
        return True
    if is_overfull(b, members, left) or _is_over(b):
        return False

    # 2. What is known already. With a fixed opening this is not the position that the fingerprint stands for.
    fixed = level == 0 and state.opening >= 0
    low, high = fingerprint_of(b, members)
    known = b.cache[slot_of(b.cache, low, high)]
    if 0 < known.solved <= left and not fixed:
        state.guess, state.within = known.guess, known.solved
        return True
    if known.refuted >= left or (0 < state.width <= known.width and known.missed >= left and not fixed):
        return False
    state.nodes += 1

    # 3. With one lie fewer.
    has_lies, live, found = weigh(b, level, members, left) > 0, 0, -1
    if not has_lies or _fits(b, level + 1, descend(b, level, size, NOBODY, 0), left - 2):
        live = 1 if fixed else rank(b, level, members, left)

    # 4. The guesses, best first. Most nodes end with the first, so the rest are put in order only then.
    order, tried, group = b.order[level], 0, -1
    if fixed:
        order[0] = state.opening
    best = least_of(order[:live])
    if left == 1 and not state.partial:
        live = live if fixed else min(live, 1)  # the last guess must tell all apart, and the best does if any does
    while live and found < 0 and not _is_over(b) and (tried < state.width or not state.width):
        if tried == 1 and best >= 0:
            live, best = _line_up(b, members, order, live), -1
        item = best
        if tried:
            if not live:
                break
            take_next(order, live)
            live -= 1
            item = order[live]
            if state.width and item >> COLUMN_BITS == group and left > 2:
                continue
        elif live == 1:
            live = 0
        tried, group, guess = tried + 1, item >> COLUMN_BITS, item & COLUMN_MASK

        # 5. Its replies. A reply that no member gives leaves part of what any other leaves, so it needs no search.
        cells = b.cells[level, : split(b, level, members, guess)]
        holds = len(cells) > 1 or fixed
        for fewer in range(int(has_lies), -1, -1):
            for cell in cells:
                if not holds:
                    break
                holds = _fits(b, level + 1, descend(b, level, size, cell & 0xFFFF, fewer), left - 1 - 2 * fewer)
        if holds:
            found = guess

    # 6. Keep the result.
    if found >= 0:
        state.guess, state.within = found, left
    if not fixed and (found >= 0 or not _is_over(b)):
        known = b.cache[slot_of(b.cache, low, high)]
        if found >= 0:
            known.guess, known.solved, known.node = found, left, 0
        elif state.width:
            known.missed, known.width = left, state.width
        else:
            known.refuted = left
    return found >= 0


@kernel
def _line_up(b: Context, members: Array, order: Array, live: int) -> int:
    """Make a heap of the guesses but the best, keeping the least of each symmetric class. Return how many."""
    maps = find_symmetries(b.shapes, members) if len(b.shapes.secrets) and len(members) >= _SYMMETRY_FROM else 0
    best, kept = least_of(order[:live]), 0
    for item in order[:live]:
        if item != best and not (maps and lesser_image(b.shapes, maps, item & COLUMN_MASK) >= 0):
            order[kept] = item
            kept += 1
    heapify(order, kept)
    b.state.fuel -= 16 * live
    return kept


@kernel
def _read_out(b: Context, level: int, size: int, left: int, guesses: Array, edges: Array) -> int:
    """The node of a position that fits, or -1 - secret for a leaf. An edge is a node, a secret that would give the
    reply or `NOBODY`, and what follows."""
    members, state = b.positions[level, :size], b.state
    if is_settled(b, members):
        return -1 - _example(members, members, members[0])
    state.width = 1
    while not _fits(b, level, size, left):  # at once, unless the cache has lost it
        if _is_over(b) or not state.width:
            return size
        state.width = 2 * state.width % MAX_WIDTH
    guess, left = state.guess, state.within
    low, high = fingerprint_of(b, members)
    known = b.cache[slot_of(b.cache, low, high)]
    if known.node and level:
        return int(known.node - 1)
    node = state.tree_nodes
    if node == len(guesses):
        write_shared(b.signal, 0, FULL)
        return 0
    state.tree_nodes, guesses[node] = node + 1, guess
    if level:
        known.node = node + 1

    weigh(b, level, members, left)
    count = split(b, level, members, guess)
    for i in range(count + 1):
        label = b.cells[level, i] & 0xFFFF if i < count else NOBODY
        example = _example(members, b.labels[level], label)
        below = descend(b, level, size, label, 0)
        if below:
            child = _read_out(b, level + 1, below, left - 1, guesses, edges)
            if state.tree_edges == len(edges):
                write_shared(b.signal, 0, FULL)
            if _is_over(b):
                return 0
            edge, state.tree_edges = edges[state.tree_edges], state.tree_edges + 1
            edge[0], edge[1], edge[2] = node, example, child
    return int(node)


@inline
def _example(members: Array, labels: Array, label: int) -> int:
    for i in range(len(members)):
        if labels[i] == label:
            return int(members[i] >> SPARE_BITS)
    return NOBODY


@entry
def run(b: Context, size: int, left: int, guesses: Array, edges: Array) -> bool:
    """Search the position at level 0. If `guesses` has room, read out a strategy."""
    if len(guesses):
        _read_out(b, 0, size, left, guesses, edges)
        return not _is_over(b)
    return _fits(b, 0, size, left)
