"""The reply matrix, and the pairs of secrets that a set of guesses confuses.

Two secrets with different answers *need* 2 * lies + 1 guesses that separate them: with fewer, a liar can give the
same replies for both.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from unriddle.games.arrays import Array
from unriddle.jit import entry

_MOST_COMPARED = 1 << 34  # labels, to rank all pairs
_MOST_RANKED = 4096  # secrets


@dataclass(frozen=True, eq=False)
class LabelMatrix:
    columns: Array
    """[guess, secret]: the reply, numbered from 0 in order of appearance. No two guesses have the same partition."""
    sources: Array
    """[guess]: its number among the guesses that the matrix was made from."""
    places: Array
    """[source]: the guess with its partition."""
    answers: Array
    need: int

    @classmethod
    def of(cls, labels: Array, answers: Array, need: int) -> "LabelMatrix":
        """`labels` is [secret, guess]."""
        columns = np.array(labels.T, np.min_scalar_type(int(labels.max(initial=0))), order="C")
        _renumber(columns, np.empty(int(labels.max(initial=0)) + 1, np.int64))
        numbers: dict[bytes, int] = {}
        places = np.array([numbers.setdefault(column.tobytes(), len(numbers)) for column in columns], np.int64)
        sources = np.unique(places, return_index=True)[1]
        return cls(columns[sources], sources, places, answers, need)

    @cached_property
    def rows(self) -> Array:
        """[secret, guess]"""
        return np.ascontiguousarray(self.columns.T)

    def separators(self, pairs: Array) -> Array:
        """[pair, guess]: whether the guess separates it."""
        found: Array = self.rows[pairs[:, 0]] != self.rows[pairs[:, 1]]
        return found

    def separations(self, pairs: Array, chosen: Array) -> Array:
        """[pair]: how many of the chosen guesses separate it."""
        columns = self.columns[chosen]
        counts: Array = (columns[:, pairs[:, 0]] != columns[:, pairs[:, 1]]).sum(axis=0, dtype=np.int32)
        return counts

    def confused(self, chosen: Array, need: int | None = None) -> Array:
        return confused(self.columns[chosen].T, self.answers, need or self.need)

    def hardest(self, most: int) -> Array:
        """The pairs that the fewest guesses separate, hardest first. None at all where ranking would take long."""
        count = len(self.answers)
        if count > _MOST_RANKED or count * self.columns.size > _MOST_COMPARED:
            return np.empty((0, 2), np.int32)
        counts = np.full((count, count), -1, np.int32)
        _count_separators(self.rows, self.answers, counts)
        found = np.flatnonzero(counts >= 0)
        ranks = counts.ravel()[found].astype(np.int64) * counts.size + found
        ranks = np.sort(np.partition(ranks, most)[:most] if len(ranks) > most else ranks)
        return np.stack(np.divmod(ranks % counts.size, count), axis=1).astype(np.int32)


def confused(labels: Array, answers: Array, need: int) -> Array:
    """[pair, 2]: some of the pairs that differ in their answers and in fewer than `need` labels; none only if none is.

    Such a pair agrees on a whole one of any `need` blocks of guesses, so sorting by a block's hash brings it together.
    """
    labels, found = np.ascontiguousarray(labels), []
    factors = np.frombuffer(np.random.default_rng(0).bytes(8 * labels.shape[1]), np.uint64)
    for block in range(need):
        hashes = np.einsum("sg,g->s", labels[:, block::need], factors[block::need])
        pairs = np.empty((len(labels), 2), np.int32)
        found.append(pairs[: _scan_runs(labels, answers, need, hashes, np.argsort(hashes, kind="stable"), pairs)])
    return found[0] if need == 1 else np.unique(np.concatenate(found), axis=0)


@entry
def _scan_runs(labels: Array, answers: Array, need: int, hashes: Array, order: Array, pairs: Array) -> int:
    """Write each secret's first partner among the later ones with its hash. Return the number of pairs."""
    found = 0
    for i in range(len(order)):
        first = order[i]
        for j in range(i + 1, len(order)):
            second = order[j]
            if hashes[first] != hashes[second]:
                break
            if answers[first] != answers[second]:
                apart = 0
                for guess in range(labels.shape[1]):
                    apart += labels[first, guess] != labels[second, guess]
                if apart < need:
                    pairs[found, 0], pairs[found, 1] = first, second
                    found += 1
                    break
    return found


@entry
def _renumber(columns: Array, names: Array) -> None:
    for guess in range(len(columns)):
        for label in range(len(names)):
            names[label] = -1
        used = 0
        for secret in range(columns.shape[1]):
            label = columns[guess, secret]
            if names[label] < 0:
                names[label] = used
                used += 1
            columns[guess, secret] = names[label]


@entry
def _count_separators(rows: Array, answers: Array, counts: Array) -> None:
    for first in range(len(rows)):
        for second in range(first + 1, len(rows)):
            if answers[first] != answers[second]:
                apart = np.int32(0)
                for guess in range(rows.shape[1]):
                    apart = np.int32(apart + (rows[first, guess] != rows[second, guess]))
                counts[first, second] = apart
