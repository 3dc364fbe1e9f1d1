"""A quick guess for several boards. The boards are independent, so their information adds up."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from unriddle.games.arrays import WIN, Array
from unriddle.games.game import Game
from unriddle.kinds.boards.boards_search import Candidates, labels_by_name
from unriddle.search import one_move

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
    matrix, hits = single.reply_matrix, np.zeros(single.guess_count)
    own = matrix.own_guess
    likeliest, sure = [], []
    for words, weights in boards:
        hits[own[words]] += weights / weights.sum()
        likeliest.append(own[words[weights.argmax()]])
        if weights.max() >= _SURE * weights.sum():
            sure.append(likeliest[-1])
    distinct = {board.words.tobytes(): _scored(single, board) for board in boards}
    copies = Counter(board.words.tobytes() for board in boards)

    def scores(guesses: Array) -> Array:
        size = max(_PAIRS // len(distinct) // len(guesses), _FEWEST_WORDS)
        bits = np.zeros(len(guesses))
        for words, board in distinct.items():
            sample = board.sample(size)
            labels, shares = matrix.labels(sample.numbers, guesses), sample.weights / sample.weights.sum()
            bits += copies[words] * one_move.entropies(labels, shares, matrix.label_count)
        return one_move.score(bits, hits[guesses])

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
    for board in boards:
        shares, misses = _scored(single, board).typical_cells(labels_by_name(single, guess, board.words))
        misses[WIN] = np.inf  # a solved board sorts last
        drawn = np.searchsorted(shares.cumsum() / shares.sum(), (chance.permutation(_OUTCOMES) + 0.5) / _OUTCOMES)
        columns.append(misses[drawn])
    spent = np.zeros(_OUTCOMES)
    for misses in np.sort(columns, axis=0):
        spent += np.where(misses < np.inf, 1 + np.maximum(misses - _SPARED * spent, 0), 0)
    return 1 + float(spent.mean())


def _scored(single: Game, board: Candidates) -> one_move.Candidates:
    own = single.reply_matrix.own_guess[board.words]
    return one_move.Candidates(single, board.words, board.weights.astype(float), own)
