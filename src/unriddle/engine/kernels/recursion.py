"""Depth-first branch and bound over positions, and the reading out of a best strategy."""

import numpy as np

from unriddle.engine.kernels.bounds import is_settled
from unriddle.engine.kernels.cache import claim, mix, mix_again, recall, recall_upper, release, remember, remember_upper
from unriddle.engine.kernels.cells import bound_guess, enter, members_of, next_cell, partition, set_fingerprint
from unriddle.engine.kernels.context import (
    ALL_OPTIMAL,
    BOUND_ONLY,
    CACHE,
    CHOOSE,
    COLUMN_MASK,
    FAMILIES,
    FEASIBILITY,
    INF,
    SUBSETS,
    TOO_DEEP,
    VALUE,
    WEIGHTED,
    Context,
)
from unriddle.engine.kernels.guess_order import rank_guesses, take_next
from unriddle.engine.kernels.scan import obvious_member
from unriddle.engine.kernels.subsets import largest_family, note_subset
from unriddle.engine.kernels.work import GUESS, MEMBER, NODE, check_work
from unriddle.games.arrays import WIN, Array
from unriddle.jit import entry, inline, kernel
from unriddle.jit.simd import read_shared, write_shared

_SHARE_FROM = 40  # members: smaller nodes end before a second thread could help


@kernel
def _search(c: Context, level: int, members: Array, left: int, cutoff: int) -> int:
    """The position's least cost if that is below `cutoff`; otherwise a lower bound of at least `cutoff`.

    The members are unsettled. Once a signal is up the result means nothing, and nothing more is stored.
    """
    frame, n, order, bounds = c.frames[level], len(members), c.order[level], c.bounds[level]
    if level + 2 >= len(c.frames):
        write_shared(c.signal, 0, TOO_DEEP)
        return 0

    # 1. Look in the cache. With listed guesses this is not the position that the fingerprint stands for.
    set_fingerprint(c, level, members, left, frame.fingerprint)
    lower, exact = recall(c.cache, frame.fingerprint) if c.rules.using & CACHE else (0, False)
    if frame.task == CHOOSE:
        lower = cutoff - 1
    elif lower >= cutoff or (exact and not frame.listed and frame.task != ALL_OPTIMAL):
        return lower

    # 2. The guesses worth trying.
    frame.nodes, frame.subset_bounds, below = frame.nodes + 1, 0, c.frames[level + 1]
    below.costing, below.explore = frame.costing, max(frame.explore - 1, 0)
    frame.scanned, frame.copy_at, frame.has_more, below.reserved = 0, 0, False, frame.reserved
    c.rules.work += NODE
    rank_guesses(c, level, members, left, cutoff)
    submatrix = below.submatrix
    if read_shared(c.signal, 0):
        return 0
    frame.lower = lower = max(lower, _least_bound(c, level))
    if frame.task == BOUND_ONLY:
        return lower

    # 3. Try each guess. One that another thread has taken waits for a second round, when it is mostly cached.
    best, live, turn = cutoff, frame.live, -1
    shares_work = c.rules.shared and frame.task != CHOOSE and n >= _SHARE_FROM
    while best > lower:
        turn += 1
        if turn == live * (1 + shares_work):
            if not frame.has_more:
                break
            rank_guesses(c, level, members, left, best)
            live, turn = frame.live, -1
            continue
        if c.rules.work >= c.rules.next_check:
            check_work(c)
        if read_shared(c.signal, 0):
            break
        if turn < live:
            take_next(order, live - turn)
        column = order[live - 1 - turn % live] & COLUMN_MASK
        if shares_work and bounds[column] < best and frame.task == VALUE and not frame.listed:
            best = min(
                best, recall_upper(c.cache, frame.fingerprint, c.spare_fingerprint) + 1
            )  # another thread's better guess
        if bounds[column] >= best:
            continue
        guess = c.guess_of[frame.submatrix, column]

        # 4. Bound its cells without recursion. A family that cannot be finished in time rules out the cell around it.
        c.rules.work += GUESS + MEMBER * n
        total = bound_guess(c, level, members, left, column, best)
        # Most guesses end here, too quickly to be worth claiming between threads.
        token, claiming = mix(frame.fingerprint[0] + np.uint64(guess)), shares_work and total < best
        if claiming and not claim(c.claims, token) and 0 < turn < live:
            continue
        for index in c.open[level, : frame.open if total < best and c.rules.using & FAMILIES else 0]:
            cell = c.cells[level, index]
            if total < best and not cell.exact and cell.size >= left:
                size = largest_family(c, level, members_of(c, level, cell))
                if size >= left and (size < cell.size or frame.open > 1):
                    enter(c, level, guess, c.family[level, 0])
                    below.costing = FEASIBILITY
                    total = max(total, _search(c, level + 1, c.family[level, :size], left - 1, best))
                    below.costing, below.submatrix = frame.costing, submatrix
        if read_shared(c.signal, 0):
            return 0

        # 5. Raise the bounds of its cells until they rule the guess out or are all exact.
        step, first_round = -1, True
        while total < best:
            previous = step
            step, index, allowed = next_cell(c, level, n, total, best, step)
            if step < 0:
                if frame.task != ALL_OPTIMAL:
                    frame.best, frame.guess, best = total, guess, total
                    if shares_work and not frame.listed:
                        remember_upper(c.cache, frame.fingerprint, c.spare_fingerprint, best)
                    if level == 0 and best < c.rules.pause_below:
                        _stop_at(c, min(c.rules.last_work, c.rules.pause_work))
                break
            cell, first_round = c.cells[level, index], first_round and step > previous
            # Where every cell has to be solved in full anyway, threads that meet in one guess take different cells.
            part = mix(token + np.uint64(cell.label + 1))
            parting = shares_work and first_round and allowed >= INF
            if parting and not claim(c.claims, part):
                continue
            inside = members_of(c, level, cell)
            enter(c, level, guess, inside[0])
            value = _search(c, level + 1, inside, left - 1, allowed)
            below.submatrix = submatrix
            if parting:
                release(c.claims, part)
            if read_shared(c.signal, 0):
                return 0
            total = min(total + value - cell.lower, INF) if value < INF else INF
            cell.lower, cell.exact = value, value < allowed
            if c.rules.using & SUBSETS:
                note_subset(c, level, column, cell, inside)
            if level == 0:
                bounds[column] = max(bounds[column], total)
                frame.lower = max(lower, _least_bound(c, level))
        bounds[column] = max(bounds[column], total)
        if claiming:
            release(c.claims, token)

    # 6. Keep the result.
    if read_shared(c.signal, 0):
        return 0
    value = best if best < cutoff else max(lower, _least_bound(c, level))
    if not frame.listed:
        remember(c.cache, frame.fingerprint, n, value, best < cutoff)
    return value


@inline
def _stop_at(c: Context, work: int) -> None:
    c.rules.last_work, c.rules.next_check = work, 0


@inline
def _least_bound(c: Context, level: int) -> int:
    least = c.frames[level].dropped
    for item in c.order[level, : c.frames[level].live]:
        least = min(least, c.bounds[level, item & COLUMN_MASK])
    return int(least)


@entry
def run(c: Context, members: Array, left: int, cutoff: int, pending: Array, paths: Array, revealed: Array) -> int:
    """Search the position in frame 0. If its cost is below `cutoff` and `paths` has rows, read out a strategy.

    `paths[secret, depth]` gets the guess played, `members` is reordered, and the other two arrays are scratch.
    The strategy depends only on the position, not on the cache or on what other threads did. So threads can share
    `paths`, and each read out some cells of the opening.
    """
    root, spare = c.frames[0], c.frames[len(c.frames) - 1]
    explore, last_work = root.explore, c.rules.last_work
    value = _search(c, 0, members, left, cutoff)
    if value >= cutoff or not len(paths) or read_shared(c.signal, 0):
        return value
    spare.lower, spare.best, spare.guess = value, value, root.guess
    spare.task = root.task = CHOOSE
    c.rules.pause_below = 0
    _stop_at(c, last_work)

    pending[0].start, pending[0].size, pending[0].depth, pending[0].value = 0, len(members), 0, value
    _copy(revealed[0], c.revealed[0])
    waiting = 1
    while waiting:
        waiting -= 1
        node = pending[waiting]
        start, depth, inside = node.start, node.depth, members[node.start : node.start + node.size]
        if depth == 1 and not claim(c.claims, mix_again(np.uint64(start))):
            continue
        _copy(c.revealed[0], revealed[waiting])
        if depth + 2 > paths.shape[1]:
            write_shared(c.signal, 0, TOO_DEEP)
            break
        obvious = obvious_member(c, 0, inside, root.costing == WEIGHTED and c.rules.reveal)
        if obvious >= 0 and not root.listed:
            guess = c.column_of[0, obvious]
        else:
            if depth == 0 and root.live == 1:  # no other opening was in question, so there is nothing to scan for
                root.listed, c.openings[0] = 1, root.guess
            root.submatrix, root.explore = 0, max(explore - depth, 0)
            _search(c, 0, inside, left - depth, node.value + 1)
            guess = root.guess
        if read_shared(c.signal, 0):
            break
        root.listed = 0
        # The search left the value of each cell in place, and the same cells come out in the same order.
        for cell in c.cells[0, : partition(c, 0, 0, inside, guess)]:
            part = members_of(c, 0, cell)
            _copy(members[start:], part)
            for member in part:
                paths[member, depth] = guess
            if not is_settled(c, part):
                child = pending[waiting]
                child.start, child.size, child.depth, child.value = start, cell.size, depth + 1, cell.lower
                enter(c, 0, guess, part[0])
                _copy(revealed[waiting], c.revealed[1])
                waiting += 1
            elif c.rules.reveal and cell.label != WIN:
                paths[part[0], depth + 1] = c.column_of[0, part[0]]
            start += cell.size
    return value


@inline
def _copy(target: Array, source: Array) -> None:
    for i in range(len(source)):
        target[i] = source[i]
