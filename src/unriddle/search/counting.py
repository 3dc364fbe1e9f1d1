"""The bounds that follow from counting a game's replies. They need no matrix and no kernel.

A guess has at most one winning reply, which ends the game, and a limited number of others. No strategy beats the tree
that uses them all at every node and fills each level before the next.
"""

import itertools
import math
from collections import Counter
from collections.abc import Sequence

from unriddle.games.game import Game, Goal


def counting_bounds(game: Game, goal: Goal, answers: int) -> tuple[int, int]:
    """Lower bounds on the total and the worst case of any candidates with this many different answers."""
    branches = max(game.reply_matrix.label_count - 1, 1)
    if goal == "reveal":
        return _reveal_bounds(answers, branches)
    return determine_bounds(answers, branches, game.winning_reply is not None)


def weighted_bound(game: Game, goal: Goal, weights: Sequence[int]) -> int:
    """A lower bound on the weighted total of candidates with different answers.

    Weights are a sum of layers, each of which weighs the heaviest few candidates alike.
    """
    layers = sorted(Counter(weights).items())
    total, below, above = 0, 0, len(weights)
    for weight, count in layers:
        total += (weight - below) * counting_bounds(game, goal, above)[0]
        below, above = weight, above - count
    return total


def volume_bound(layers: Sequence[int], replies: int) -> int:
    """Berlekamp's bound, as `lies/volume.py` argues it. `layers[s]` answers have s lies spare."""
    if sum(layers) < 2:
        return 0
    replies = max(replies, 2)
    spares = [spare for spare, count in enumerate(layers) for _ in range(min(count, 2))]
    for left in itertools.count(sum(spares[-2:]) + 1):
        fitting = itertools.accumulate(math.comb(left, lies) * (replies - 1) ** lies for lies in range(len(layers)))
        if sum(count * sequences for count, sequences in zip(layers, fitting, strict=True)) <= replies**left:
            break
    return left


def _reveal_bounds(secrets: int, branches: int) -> tuple[int, int]:
    """Each node finds one secret: with 13 branches, 1 at the first guess, 13 at the second, 169 at the third."""
    total, depth, nodes = 0, 0, 1
    while secrets > 0:
        total += secrets
        secrets -= nodes
        depth, nodes = depth + 1, nodes * branches
    return total, depth


def determine_bounds(answers: int, branches: int, can_win: bool) -> tuple[int, int]:
    """Each answer needs a leaf. A guess turns one leaf into several, a level down."""
    gain = max(branches + can_win - 1, 1)
    total, depth, nodes, missing = 0, 0, 1, answers - 1
    while missing > 0:
        added = min(missing, nodes * gain)
        guesses = -(-added // gain)
        depth, nodes, missing = depth + 1, nodes * branches, missing - added
        total += added * depth + guesses
    return total, depth
