"""Guesses that split the candidates into the same cells.

Guesses that differ on a sample of the candidates differ on the whole. So the sample grows in rounds, and each round
scores only the guesses that still share their partition with another.
"""

import hashlib
from collections.abc import Iterator

import numpy as np

from unriddle import limits
from unriddle.errors import TooLargeError
from unriddle.games.arrays import Array
from unriddle.games.game import Game

_FIRST_SAMPLE = 32
_GROWTH = 4
_BLOCK = 1 << 20  # labels in memory at a time


def least_by_partition(game: Game, candidates: Array) -> Array:
    """[guess]: the least guess with the same partition."""
    # Neighbouring secrets are much alike, and would tell few guesses apart. The result does not depend on the order.
    shuffled = np.random.default_rng(0).permutation(candidates)
    least = np.arange(len(game.guesses))
    unsettled, size = least.copy(), _FIRST_SAMPLE
    while len(unsettled):
        sample = shuffled[:size]
        if len(sample) * len(unsettled) > limits.MAX_PARTITION_PAIRS:
            raise TooLargeError(
                f"{game.spec} has too many partitions of {len(candidates)} candidates to compare. Give more replies."
            )
        firsts: dict[bytes, int] = {}
        digests = zip(_digests(game, sample, unsettled), unsettled.tolist(), strict=True)
        least[unsettled] = [firsts.setdefault(digest, guess) for digest, guess in digests]
        if size >= len(candidates):
            break
        unsettled, size = np.flatnonzero(np.bincount(least)[least] > 1), size * _GROWTH
    return least


def _digests(game: Game, secrets: Array, guesses: Array) -> Iterator[bytes]:
    """128 bits for each guess's partition. A cell is named by its first secret, so its reply does not matter."""
    step = max(_BLOCK // max(len(secrets), game.reply_matrix.label_count), 1)
    positions = np.arange(len(secrets), dtype=np.min_scalar_type(len(secrets)))
    for start in range(0, len(guesses), step):
        labels = np.ascontiguousarray(game.reply_matrix.labels(secrets, guesses[start : start + step]).T)
        cells = labels + np.arange(len(labels))[:, None] * game.reply_matrix.label_count
        firsts = np.full(len(labels) * game.reply_matrix.label_count, len(secrets), positions.dtype)
        np.minimum.at(firsts, cells.ravel(), np.tile(positions, len(labels)))
        for partition in firsts[cells]:
            yield hashlib.blake2b(partition.tobytes(), digest_size=16).digest()
