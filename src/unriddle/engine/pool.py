"""When to look for the symmetries of a matrix, and how they reach the engine.

A search looks only once it has run for about as long as looking would take. It then starts again with what its cache
holds. Symmetry changes neither a value nor a tree, so the moment does not matter.
"""

from weakref import WeakKeyDictionary

import numpy as np

from unriddle.budget import Budget
from unriddle.engine.kernels.shapes import Pool
from unriddle.engine.workspace import Workspace
from unriddle.games.game import Game

_PATIENCE, _PATIENCE_PER_ENTRY = 10**8, 50  # work
_MOST_ENTRIES = 1 << 25  # of the matrix
_MOST_SYMMETRIES = 2048
_MOST_IMAGES = 1 << 23

_found: WeakKeyDictionary[Workspace, Pool] = WeakKeyDictionary()


def patience(game: Game, space: Workspace) -> float:
    """The work of search after which to look. Infinite if that is done, or is not to be done."""
    count = len(space.contexts[0].weights)
    entries = count * game.guess_count
    if (
        space in _found
        or game.symmetries is not None
        or game.code_format is not None  # words, whose lists have no symmetry
        or game.reply_matrix.features is not None  # a symmetry of the matrix need not keep what is legal
        or entries > min(_MOST_ENTRIES, space.cache.nbytes // 8)  # the size of the cache shows the memory to spare
        or count + game.guess_count > 1 << 16
    ):
        return np.inf
    return _PATIENCE + entries * _PATIENCE_PER_ENTRY


def look(game: Game, space: Workspace, budget: Budget) -> None:
    """Find the symmetries of the workspace's candidates."""
    from unriddle.engine.automorphisms import automorphisms

    c, matrix = space.contexts[0], game.reply_matrix
    secrets = c.shapes.pool.candidates
    count = len(secrets)
    most = min(_MOST_SYMMETRIES, min(_MOST_IMAGES, space.cache.nbytes // 16) // (count + game.guess_count))
    found = automorphisms(matrix.labels(secrets), c.weights, c.answers, matrix.own_guess[secrets], most, budget)
    _found[space] = c.shapes.pool._replace(
        secrets=np.ascontiguousarray(found[:, :count].T), guesses=found[:, count:] - np.uint16(count)
    )


def pool_of(space: Workspace) -> Pool:
    return _found.get(space, space.contexts[0].shapes.pool)


def hand_over(space: Workspace, spared: int) -> None:
    """Give each thread the pool, with scratch of its own. The workspace must be held. See `Pool` for `spared`."""
    pool = pool_of(space)
    for thread, c in enumerate(space.contexts if len(pool.guesses) else ()):
        if c.shapes.pool.guesses is not pool.guesses:
            own = pool._replace(
                spared=pool.spared.copy(), inside=pool.inside.copy(), kept=np.zeros(len(pool.guesses), np.uint16)
            )
            space.contexts[thread] = c._replace(shapes=c.shapes._replace(pool=own))
        space.contexts[thread].shapes.pool.spared[0] = spared
