"""The reply rules in bulk. Each kernel scores one secret against a stretch of guesses in loops that vectorise."""

import numpy as np

from unriddle.games.arrays import Array
from unriddle.jit import entry

_STRETCH = 4096  # guesses at a time, so that the partial sums stay in the first-level cache


class Scorer:
    """Labels for any secrets against a fixed list of guesses. Codes are rows of colours."""

    def __init__(self, rule: str, guesses: Array, colours: int) -> None:
        self._rule = rule
        self._columns = np.ascontiguousarray(guesses.T)
        self._counts = np.zeros((colours if rule in ("pegs", "jotto") else 0, len(guesses)), np.uint8)
        if len(self._counts):
            _count_colours(self._counts, self._columns)

    def fill(self, out: Array, secrets: Array) -> None:
        scratch = np.empty((2, _STRETCH), np.uint8)
        if self._rule in ("pegs", "black", "jotto"):
            _count_misses(out, secrets, self._columns, self._counts, self._rule == "jotto", scratch)
        elif 3 ** secrets.shape[1] - 1 <= np.iinfo(out.dtype).max:
            _colour_tiles(out, secrets, self._columns, self._rule == "slots", scratch)
        else:
            self._fill_renumbered(out, secrets, scratch)

    def _fill_renumbered(self, out: Array, secrets: Array, scratch: Array) -> None:
        """Long codes have more patterns than labels, but one guess meets at most one pattern for each secret."""
        patterns = np.zeros((len(secrets) + 1, 256), np.uint64)  # the spare row of zeros keeps the win at label 0
        for start in range(0, self._columns.shape[1], 256):
            columns = np.ascontiguousarray(self._columns[:, start : start + 256])
            _colour_tiles(patterns, secrets, columns, self._rule == "slots", scratch)
            for j in range(columns.shape[1]):
                out[: len(secrets), start + j] = np.unique(patterns[:, j], return_inverse=True)[1][:-1]


def overlaps(pegs: int) -> Array:
    """[label]: the pegs matched anywhere, under the rule `pegs`. The labels are those of `_count_misses`."""
    pairs = [(missed, unmatched) for missed in range(pegs + 1) for unmatched in range(missed + 1)]
    return np.array([pegs - unmatched for missed, unmatched in pairs if (missed, unmatched) != (1, 0)])


@entry
def _count_colours(counts: Array, columns: Array) -> None:
    for peg in range(len(columns)):
        for guess, colour in enumerate(columns[peg]):
            counts[colour, guess] += 1


@entry
def _count_misses(out: Array, secrets: Array, columns: Array, counts: Array, jotto: bool, scratch: Array) -> None:
    """With m pegs out of place and x unmatched anywhere, the label is m; given `counts`, the rank of (m, x) or of x."""
    pegs, width = columns.shape
    for start in range(0, width, _STRETCH):
        end = min(start + _STRETCH, width)
        missed, unmatched = scratch[0], scratch[1]
        for i in range(len(secrets)):
            secret, row = secrets[i], out[i, start:end]
            for j in range(len(row)):
                missed[j] = unmatched[j] = 0
            for peg in range(pegs):
                colour, column = secret[peg], columns[peg, start:end]
                for j in range(len(row)):
                    missed[j] += column[j] != colour
                if len(counts):
                    earlier, count = 0, counts[colour, start:end]
                    for other in range(peg):
                        earlier += secret[other] == colour
                    for j in range(len(row)):
                        unmatched[j] += count[j] <= np.uint8(earlier)
            if jotto:
                for j in range(len(row)):
                    row[j] = unmatched[j] + (missed[j] > 0)
            elif len(counts):
                for j in range(len(row)):
                    m = missed[j]
                    # (1, 0) cannot occur, so it gets no label.
                    row[j] = (np.uint16(m * (m + 1)) >> 1) + unmatched[j] - (m > 0)
            else:
                for j in range(len(row)):
                    row[j] = missed[j]


@entry
def _colour_tiles(out: Array, secrets: Array, columns: Array, alone: bool, scratch: Array) -> None:
    """The label has a ternary digit for each tile: 0 green, 1 yellow, 2 black. `alone` is the rule `slots`."""
    pegs, width = columns.shape
    for start in range(0, width, _STRETCH):
        end = min(start + _STRETCH, width)
        supply, used = scratch[0], scratch[1]
        for i in range(len(secrets)):
            secret, row = secrets[i], out[i, start:end]
            for j in range(len(row)):
                row[j] = 0
            for peg in range(pegs):
                column = columns[peg, start:end]
                for j in range(len(row)):
                    supply[j] = used[j] = 0
                for other in range(pegs):
                    colour, beside = secret[other], columns[other, start:end]
                    for j in range(len(row)):
                        supply[j] += (column[j] == colour) & (alone | (beside[j] != colour))
                    if other < peg and not alone:
                        for j in range(len(row)):
                            used[j] += (column[j] == beside[j]) & (beside[j] != colour)
                colour = secret[peg]
                for j in range(len(row)):
                    digit = np.uint8((column[j] != colour) * (1 + (supply[j] <= used[j])))
                    row[j] = row[j] * np.uint8(3) + digit
