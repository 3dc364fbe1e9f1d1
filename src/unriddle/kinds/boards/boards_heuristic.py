"""A quick guess for several boards. The boards are independent, so their information adds up."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from unriddle.games.arrays import Array
from unriddle.games.game import Game
from unriddle.kinds.boards.boards_search import Candidates
from unriddle.search.one_move import typical_misses

_SOLVING = 3.0
"""The bits that solving a board is worth."""
_SURE = 0.9
"""A word this likely will have to be played, so it is played at once."""
_PAIRS = 1 << 21  # of a word and a guess, over all boards, in each of the two rounds
_FEWEST_WORDS = 16
_SHORTLIST = 200
_OUTCOMES = 4_096
_SPARED = 0.6
"""The misses that a board is spared by each guess that was chosen for another."""


def good_guess(single: Game, boards: Sequence[Candidates], guesses: Array) -> str:
    """The guess with the most information and the best chance to solve a board.

    All `guesses`, and each board's likeliest word, are scored on a sample of the candidates. The best of them are
    scored again on a far larger one.
    """
    own = single.reply_matrix.own_guess
    hits = np.zeros(single.guess_count)
    likeliest, sure = [], []
    for words, weights in boards:
        hits[own[words]] += weights / weights.sum()
        likeliest.append(own[words[weights.argmax()]])
        if weights.max() >= _SURE * weights.sum():
            sure.append(likeliest[-1])
    distinct = {board.words.tobytes(): board for board in boards}
    copies = Counter(board.words.tobytes() for board in boards)

    def scores(guesses: Array) -> Array:
        result = _SOLVING * hits[guesses]
        for key, board in distinct.items():
            words, chances = _sample(board, max(_PAIRS // len(distinct) // len(guesses), _FEWEST_WORDS))
            result += copies[key] * _entropies(single.reply_matrix.labels(words, guesses), chances)
        return result.round(9)

    guesses = np.unique(sure) if sure else np.union1d(guesses, likeliest)
    if len(guesses) > _SHORTLIST:
        guesses = guesses[np.sort(np.argsort(-scores(guesses), kind="stable")[:_SHORTLIST])]
    return single.guesses[int(guesses[scores(guesses).argmax()])]


def expected_guesses(single: Game, boards: Sequence[Candidates], guess: str) -> float:
    """An estimate of the average length of good play that opens with `guess`, over a fixed sample of its replies.

    Each board that is left takes one guess for its word, and some misses before it. The easiest board is played first,
    and the guesses spent on it spare the later boards part of their misses.
    """
    chance, columns = np.random.default_rng(0), []
    for words, weights in boards:
        cells = single.reply_matrix.cells(guess, words)
        parts = [weights[np.searchsorted(words, cell)].astype(float) for cell in cells.values()]
        shares = np.array([part.sum() for part in parts])
        misses = typical_misses(shares**2 / [part @ part for part in parts])
        misses[[reply == single.winning_reply for reply in cells]] = np.inf  # a solved board sorts last
        drawn = np.searchsorted(shares.cumsum() / shares.sum(), (chance.permutation(_OUTCOMES) + 0.5) / _OUTCOMES)
        columns.append(misses[drawn])
    spent = np.zeros(_OUTCOMES)
    for misses in np.sort(columns, axis=0):
        spent += np.where(misses < np.inf, 1 + np.maximum(misses - _SPARED * spent, 0), 0)
    return 1 + float(spent.mean())


def _sample(board: Candidates, size: int) -> tuple[Array, Array]:
    """At most `size` words, with their chances. The seed is fixed, so that advice is repeatable."""
    chances = board.weights / board.weights.sum()
    if len(chances) <= size:
        return board.words, chances
    counts = np.random.default_rng(0).multinomial(size, chances)
    return board.words[counts > 0], counts[counts > 0] / size


def _entropies(labels: Array, chances: Array) -> Array:
    """[guess]: the bits in its reply. Sorting, unlike a tally, costs the same however many replies a game has."""
    rows = np.ascontiguousarray(labels.T)
    order = rows.argsort(axis=1, kind="stable")
    ordered = np.take_along_axis(rows, order, axis=1)
    is_first = np.ones(rows.shape, bool)
    is_first[:, 1:] = ordered[:, 1:] != ordered[:, :-1]
    starts = np.flatnonzero(is_first)
    cells = np.add.reduceat(chances[order].ravel(), starts)
    return np.bincount(starts // len(chances), -cells * np.log2(cells), len(rows))
