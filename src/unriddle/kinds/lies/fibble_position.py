"""A position of Fibble. Its heuristic looks one guess ahead over the rows of tiles that could be shown."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NoReturn

import numpy as np

from unriddle import clock
from unriddle.budget import Budget
from unriddle.errors import ContradictionError, InputError, Option, Remedy
from unriddle.games.arrays import WIN, Array, History
from unriddle.games.words.fibble import FibbleGame
from unriddle.kinds.cache import Cache
from unriddle.kinds.contradictions import diagnose_unreliable
from unriddle.kinds.details import Details, Doubt
from unriddle.kinds.evaluation import Evaluation
from unriddle.kinds.numbering import NumberedPosition
from unriddle.kinds.position import no_values
from unriddle.search.one_move import score, spread
from unriddle.search.options import Options, Resources
from unriddle.search.value import Value

_BLOCK = 1 << 21  # entries of a matrix or a tally at a time
_WORK_PER_ENTRY = 20
_HARD = 3
"""From this many candidates in a cell, one look ahead no longer tells the worst case."""


class FibblePosition(NumberedPosition):
    game: FibbleGame

    def split(self, guess: str) -> Mapping[str, "FibblePosition"]:
        parts = defaultdict(list)
        for cell in self.game.truthful.reply_matrix.cells(guess, self.numbers).values():
            for shown in self.game.fitting_replies(guess, cell[:1]):
                parts[shown].append(cell)
        return {
            shown: FibblePosition(self.rules, (*self.history, (guess, shown)), np.sort(np.concatenate(cells)))
            for shown, cells in parts.items()
        }

    def details(self) -> Details:
        doubts = []
        for row, (guess, shown) in enumerate(self.history, 1):
            false = self.game.false_tiles(guess, shown)[self.numbers]
            doubts.append(Doubt.among(self.count, row, int(false.any(axis=1).sum()), tuple(false.sum(axis=0).tolist())))
        return Details(doubts=tuple(doubts))

    def _diagnose(self, history: History, at: int) -> ContradictionError:
        return diagnose_unreliable(self.game, history)

    def suited_to(self, options: Options, has_strategy: bool = False) -> "FibblePosition":
        has_other_rules = self.rules.consistent or self.rules.goal == "determine"
        if has_other_rules or has_strategy or options.max_guesses is not None or options.method != "exact":
            refused = "method", "max_guesses", "strategy", "consistent", Option("goal", "determine")
            remedy = Remedy("so {}, {}, {}, {} and {} do not apply.", *refused)
            raise InputError("Advice for Fibble comes from one heuristic,", remedy=remedy)
        return self

    def for_ranking(self) -> NoReturn:
        raise no_values(self.game)

    def search(self, options: Options, resources: Resources) -> NoReturn:
        self.game.refuse()

    def _evaluate(self, options: Options, resources: Resources, cache: Cache) -> Evaluation:
        first = None if options.first is None else self.game.parse_guess(options.first)
        return _good_guess(self.game, self.numbers, first, resources.budget)


def _good_guess(game: FibbleGame, candidates: Array, first: str | None, budget: Budget) -> Evaluation:
    """The guess with the best score, if every lie is as likely. One that settles the worst case goes first.

    A guess that does not win rules itself out, so a cell of one or two candidates needs exactly that many guesses,
    and a larger one at least two.
    """
    if first is None and len(candidates) == 1:
        return Evaluation((game.secrets[candidates[0]],), Value(worst=1, lower=1, proved=True))
    truthful, start = game.truthful, clock.now()
    own, lies = truthful.reply_matrix.own_guess[candidates], 2 * truthful.length
    if first is None:  # candidates first: they win ties, and are seen even if the time runs out
        guesses = np.concatenate([own, np.setdiff1d(np.arange(game.guess_count), own)])
    else:
        guesses = np.array([truthful.reply_matrix.guess_numbers[first]])
    step = max(_BLOCK // max(3**truthful.length, len(candidates)), 1)
    largest: list[int] = []
    costs: list[float] = []
    for at in range(0, len(guesses), step):
        sizes = _cell_sizes(game, candidates, guesses[at : at + step])
        largest += np.minimum(sizes.max(axis=1), _HARD).tolist()
        # Each candidate but the guess can show `lies` rows, and which of them it shows tells nothing.
        wins = np.isin(guesses[at : at + step], own) / len(candidates)
        bits = spread(sizes / (lies * len(candidates))).sum(axis=1) + spread(wins) - (1 - wins) * np.log2(lies)
        costs += (-score(bits, wins)).tolist()
        budget.charge(_WORK_PER_ENTRY * (sizes.size + len(sizes) * len(candidates)))
        if budget.is_spent:
            break
    best = int(np.lexsort((costs, largest))[0])
    lower = 1 + min(largest[best], 2) if len(costs) == len(guesses) else 2
    upper = 1 + largest[best] if largest[best] < _HARD else None
    guess = game.guesses[guesses[best]]
    return Evaluation((guess,), Value(worst=upper, lower=lower, proved=lower == upper), seconds=clock.now() - start)


def _cell_sizes(game: FibbleGame, candidates: Array, guesses: Array) -> Array:
    """[guess, row of tiles]: how many candidates could show it, a win apart. A label has a ternary digit a tile."""
    length = game.truthful.length
    rows = 3**length
    kinds = game.truthful.reply_matrix.labels(candidates, guesses) + rows * np.arange(len(guesses))
    true = np.bincount(kinds.ravel(), minlength=rows * len(guesses)).reshape(len(guesses), rows)
    true[:, WIN] = 0
    cube = np.ascontiguousarray(true.T).reshape(*[3] * length, len(guesses))
    shown = -length * cube
    for place in range(length):
        shown += cube.sum(axis=place, keepdims=True)
    sizes: Array = shown.reshape(rows, len(guesses)).T
    sizes[:, WIN] = 0
    return sizes
