"""Lower bounds by counting.

`reach[d]` is at least the number of a node's candidates that any strategy can finish with `left = d`. So reach[1] = 1,
and since a guess hands each cell to a strategy with one guess fewer,

    reach[d] = max over guesses of the sum over cells of min(size of the cell, reach[d - 1]).

This holds for every subset as well, because its cells are no larger and its legal guesses no more. Huang's bound has
the volume of each reply in place of the cell's size. A volume is the largest size over all guesses, so each of his sums
is at least ours, and our bound at least his. Where cell sizes are not at hand, reach[d] <= 1 + cells * reach[d - 1].

Of k candidates at least k - reach[d] need more than d guesses. Summed over d, that is `floors[k]`, a bound on their
total. Under `determine`, cut the tree at any depth: a candidate from each end fits within that reach, yet an end that
is a guess finishes none. So each guess in the tree adds one more, and k leaves need (k - 1) / (cells - 1) guesses.

Under `reveal` that sum credits a win at once and reach[2] within two guesses. A guess that can win is a candidate. If
none of those has over `winning` cells, and that is less than reach[2], a larger set forgoes one of the two: one more.

Under weights, the j heaviest candidates total at least floors[j] for each j, and the weights are a sum of such
prefixes, so the j-th heaviest may be charged its weight times floors[j] - floors[j - 1].

Under prices, each of the guesses counted here costs the price of its depth. None is negative, so later is no cheaper.
"""

from unriddle.engine.kernels.context import EVEN, FEASIBILITY, INF, SIZES, SPLITS, WEIGHTED, Context
from unriddle.engine.kernels.scan import most_within
from unriddle.games.arrays import Array
from unriddle.jit import inline, kernel


@inline
def weight_of(c: Context, costing: int, members: Array) -> int:
    if costing != WEIGHTED:
        return len(members) * (costing == EVEN)
    total = 0
    for member in members:
        total += c.weights[member]
    return total


@inline
def is_settled(c: Context, members: Array) -> bool:
    """Whether the members agree on the answer."""
    if not c.rules.partial:
        return len(members) == 1
    for member in members:  # noqa: SIM110
        if c.answers[member] != c.answers[members[0]]:
            return False
    return True


@inline
def obvious_cost(c: Context, costing: int, members: Array, left: int) -> int:
    """The cost if the heaviest member is guessed and that tells all others apart. No unsettled set costs less."""
    weight = weight_of(c, costing, members)
    others = weight - weight_of(c, costing, members[:1]) if c.rules.reveal else 0
    return int(weight * c.prices[left] + others * c.prices[left - 1])


@inline
def split_bound(c: Context, costing: int, members: Array, left: int, split: int) -> int:
    """A bound for every guess whose split is at most `split`.

    Under `reveal` a cell finishes at most one member with the next guess. Under `determine` only a cell of one is done,
    and unless all are such, some cell is not. Under prices a win may be worth more than a further cell, so every guess
    is credited with one.
    """
    n, cells = len(members), split >> 1
    if cells < 2:
        return INF
    if c.rules.partial or not c.rules.using & SPLITS:
        return int(weight_of(c, costing, members) * c.prices[left])
    if left <= 2 and cells < n:
        return INF
    weight = weight_of(c, costing, members)
    if not c.rules.reveal:
        late = weight - weight_of(c, costing, members[: cells - (cells < n)])
        return int(weight * c.prices[left] + late * c.prices[left - 1])
    late = weight - weight_of(c, costing, members[: cells + (split & 1 | c.rules.priced) - 1])
    return int(obvious_cost(c, costing, members, left) + late * c.prices[left - 2])


@inline
def is_attained(c: Context, costing: int, n: int, left: int, split: int) -> bool:
    """Whether a guess with this split attains `split_bound`: it leaves cells of one, and at most one pair."""
    cells, wins = split >> 1, split & 1
    if c.rules.restricted and not (wins and cells == n and not c.rules.consistent):
        return (
            False  # the submatrix is the parent's, so the guess may be illegal here; a candidate is legal in hard mode
        )
    if costing == FEASIBILITY:
        return n - cells + 2 <= left  # no cell is larger than n - cells + 1
    if c.rules.priced and c.rules.reveal and not wins:
        return False
    if costing == WEIGHTED or c.rules.partial:
        return cells == n and not c.rules.reveal
    return cells == n or (cells == n - 1 and left > 2)


@kernel
def set_floors(c: Context, level: int, n: int, left: int, cells: int, winning: int, tallied_width: int) -> None:
    """Derive the node's reach, floors and room from the most cells of any guess and of any that can win.

    If a width is given, `c.tallies` has every guess.
    """
    given, reach, floors = c.reach[level], c.reach[level + 1], c.floors[level]
    counting = c.rules.using & SIZES and not c.rules.partial
    reach[0], reach[1], depth = 0, 1 if counting else n, 1
    inherited = given[1]
    while reach[depth] < n:
        inherited = given[depth + 1] if inherited < n else n  # the parent's list ends once it covers its candidates
        most = min(inherited, cells * reach[depth], n)
        if tallied_width and depth > 1:
            most = min(most, most_within(c.tallies, tallied_width, c.rules.labels, reach[depth]))
        depth += 1
        reach[depth] = max(most, reach[depth - 1] + 1)  # a larger reach is always sound, and this one ends the loop
    reach[depth + 1] = n
    c.frames[level].room = reach[min(left - 1, depth)]

    floors[0], depth, each = 0, 0, 0
    for size in range(1, n + 1):
        if size > reach[depth]:
            depth += 1
            if c.rules.reveal or depth > 1:
                each += c.prices[max(left - depth + (not c.rules.reveal), 0)]
        floors[size] = floors[size - 1] + each
    if counting and not c.rules.reveal and not c.rules.priced:
        for size in range(2, n + 1):
            floors[size] += (size + cells - 3) // (cells - 1)
    is_short = counting and c.rules.reveal and not c.rules.priced and winning < reach[2]
    c.frames[level].winning = winning if is_short else n
    for size in range(c.frames[level].winning + 1, n + 1):
        floors[size] += 1


@inline
def floor_of(c: Context, level: int, members: Array, left: int) -> int:
    """A lower bound for an unsettled cell of the node at `level`. `left` counts the guesses left in the cell."""
    frame, floors = c.frames[level], c.floors[level]
    if len(members) > frame.room:
        return INF
    if frame.costing == FEASIBILITY:
        return 0
    total = floors[len(members)]
    if frame.costing == WEIGHTED:
        total = 0
        for rank, member in enumerate(members):
            total += c.weights[member] * (floors[rank + 1] - floors[rank])
        if not c.rules.reveal and not c.rules.partial and not c.rules.priced:
            total = max(total, _huffman(c.weights, members, max(c.reach[level + 1, 2], 2), c.starts))
    return int(max(total, obvious_cost(c, frame.costing, members, left)))


@kernel
def _huffman(weights: Array, members: Array, branches: int, merged: Array) -> int:
    """The least weighted depth of the members as leaves of any tree with that many branches. `merged` is scratch."""
    light, head, tail, total = len(members) - 1, 0, 0, 0
    take = (len(members) - 2) % (branches - 1) + 2  # only the deepest fork may be short of branches
    while light + 1 + tail - head > 1:
        weight = 0
        for _ in range(take):
            if light >= 0 and (head == tail or weights[members[light]] <= merged[head]):
                weight, light = weight + weights[members[light]], light - 1
            else:
                weight, head = weight + merged[head], head + 1
        merged[tail], tail, total, take = weight, tail + 1, total + weight, branches
    return total
