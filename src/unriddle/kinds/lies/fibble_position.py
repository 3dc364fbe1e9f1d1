"""A position of Fibble. Its heuristic looks one guess ahead over the rows of tiles that could be shown.

Chances and estimates take every lie to be as likely as any other.
"""

import math
import random
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import NoReturn

import numpy as np

from unriddle import clock
from unriddle.budget import Budget
from unriddle.errors import ContradictionError, InputError, Option, Remedy
from unriddle.games.arrays import WIN, Array, History
from unriddle.games.game import Game
from unriddle.games.history import parse_played
from unriddle.games.rules import Rules
from unriddle.games.words.fibble import FibbleGame
from unriddle.kinds.cache import Cache
from unriddle.kinds.contradictions import diagnose_unreliable
from unriddle.kinds.details import Details, Doubt
from unriddle.kinds.evaluation import Evaluation
from unriddle.kinds.game_info import VolumeCounter
from unriddle.kinds.numbering import NumberedPosition
from unriddle.kinds.position import Position, no_values
from unriddle.kinds.words.policy import count_likely, draw_familiar, turns_after
from unriddle.search.one_move import Candidates, score, spread, tally
from unriddle.search.options import Options, Resources
from unriddle.search.problem import Problem
from unriddle.search.value import Value
from unriddle.strategy.replay import Amount

_BLOCK = 1 << 21  # entries of a matrix or a tally at a time
_WORK_PER_ENTRY = 20
_SAMPLE = 2_048  # candidates on which the guesses are scored
_HARD = 3
"""From this many candidates in a cell, one look ahead no longer tells the worst case."""
_GUESSES_PER_BIT = 0.33
"""The misses that each bit of doubt about the word is estimated to cost."""


class FibblePosition(NumberedPosition):
    game: FibbleGame
    lists_ties = False

    @classmethod
    def check_solve(cls, game: Game, options: Options, resources: Resources) -> NoReturn:
        FibbleGame.refuse()

    @classmethod
    def info(cls, rules: Rules, time_limit: float, volumes: VolumeCounter) -> NoReturn:
        FibbleGame.refuse()

    # The candidates

    def split(self, guess: str) -> Mapping[str, "FibblePosition"]:
        parts = defaultdict(list)
        for truth, cell in self._true_cells(guess).items():
            for shown in self.game.shown_for(truth):
                parts[shown].append(cell)
        return {
            shown: FibblePosition(self.rules, (*self.history, (guess, shown)), np.sort(np.concatenate(cells)))
            for shown, cells in parts.items()
        }

    def _true_cells(self, guess: str) -> dict[str, Array]:
        return self.game.truthful.reply_matrix.cells(guess, self.numbers)

    @cached_property
    def problem(self) -> Problem:
        """Under true tiles."""
        weights = self.game.weights
        weights = weights and [weights[secret] for secret in self.numbers.tolist()]
        return Problem(self.game.truthful, self.rules.goal, False, self.numbers, weights, self.history)

    @property
    def weight(self) -> int:
        return self.problem.weight

    def weight_kept(self, after: Position) -> Amount:
        return after.weight

    @property
    def likely(self) -> int | None:
        return None if self.game.weights is None else count_likely(self.problem.weight_array)

    def likeliest(self, count: int) -> tuple[tuple[str, float], ...]:
        return self.problem.likeliest(count)

    def _true_chances(self, guess: str) -> dict[str, float]:
        weights, whole = self.problem.weight_array, self.weight
        cells = self._true_cells(guess).items()
        return {truth: int(weights[np.searchsorted(self.numbers, cell)].sum()) / whole for truth, cell in cells}

    def expected_information(self, guess: str) -> float:
        """The bits in the row that is shown, less those that only tell which lie was chosen."""
        chances, noise = defaultdict[str, float](float), 0.0
        for truth, chance in self._true_chances(guess).items():
            rows = self.game.shown_for(truth)
            noise += chance * math.log2(len(rows))
            for shown in rows:
                chances[shown] += chance / len(rows)
        return max(float(spread(np.array([*chances.values()])).sum()) - noise, 0.0)

    def details(self) -> Details:
        doubts = []
        for row, (guess, shown) in enumerate(self.history, 1):
            false = self.game.false_tiles(guess, shown)[self.numbers]
            doubts.append(Doubt.among(self.count, row, int(false.any(axis=1).sum()), tuple(false.sum(axis=0).tolist())))
        return Details(doubts=tuple(doubts))

    @property
    def basis(self) -> str | None:
        return self.game.traits.basis

    @property
    def turns_left(self) -> int | None:
        return turns_after(self.game, self.history)

    # Play

    def _diagnose(self, history: History, at: int) -> ContradictionError:
        return diagnose_unreliable(self.game, history)

    def draw_secret(self, chance: random.Random) -> str:
        return draw_familiar(self.rules, chance)

    def draw_reply(self, guess: str, secret: str, chance: random.Random) -> str:
        return chance.choice(self.game.shown_for(self.game.reply(guess, secret)))

    def worst_case(self, resources: Resources, cache: Cache) -> tuple[float, float]:
        """Without a search, so the devil shows the row that leaves the most candidates."""
        return min(self.count, 2), self.count

    # Evaluation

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
        """A guess that does not win rules itself out.

        So a cell of one or two candidates needs exactly that many guesses, and a larger one at least two.
        """
        began = clock.now()
        if options.first is None:
            guess, least = self._good_guess(resources.budget)
        else:
            guess, least = parse_played(self.game, options.first), None
        largest = max((cell.count for cell in self.split(guess).values() if not cell.is_won), default=0)
        lower, upper = 1 + min(largest if least is None else least, 2), 1 + largest if largest < _HARD else None
        return Evaluation((guess,), Value(worst=upper, lower=lower, proved=lower == upper), seconds=clock.now() - began)

    def evaluate_for_grade(self, options: Options, resources: Resources, cache: Cache) -> Evaluation:
        """The total is estimated from the chance to win at once and the doubt that is left otherwise."""
        found = self._evaluate(options, resources, cache)
        [guess], doubt = found.guesses, float(spread(self.problem.weight_array / self.weight).sum())
        win = self._true_chances(guess).get(str(self.game.winning_reply), 0)
        average = 2 - win + _GUESSES_PER_BIT * max(doubt - self.expected_information(guess), 0)
        return replace(found, value=Value(Fraction(round(1000 * average), 1000) * self.weight), is_estimate=True)

    def _good_guess(self, budget: Budget) -> tuple[str, int]:
        """The guess with the best score, and a size that some cell of every guess reaches.

        Where all words are equally likely, a guess that settles the worst case goes first.
        """
        truthful, weights = self.game.truthful, self.problem.weight_array
        matrix = truthful.reply_matrix
        own = matrix.own_guess[self.numbers]
        if self.count == 1 or self.turns_left == 1:
            return truthful.guesses[own[weights.argmax()]], min(self.count - 1, 1)
        allowed = np.ones(truthful.guess_count, bool) if matrix.recommended is None else matrix.recommended.copy()
        allowed[own[weights.argmax()]] = True
        # Candidates first: they win ties, and are seen even if the time runs out.
        guesses = np.concatenate([own[allowed[own]], np.setdiff1d(np.flatnonzero(allowed), own)])
        sample = Candidates(truthful, self.numbers, weights.astype(float), own).sample(_SAMPLE)
        whole, lies = sample.weights.sum(), 2 * truthful.length
        wins = np.bincount(sample.own, sample.weights / whole, truthful.guess_count)
        step = max(_BLOCK // max(3**truthful.length, len(sample)), 1)
        is_counted = truthful.weights is None and len(sample) == self.count  # then a cell's weight is its size
        largest: list[float] = []
        costs: list[float] = []
        for at in range(0, len(guesses), step):
            block = guesses[at : at + step]
            sizes, win = _cell_weights(sample, block, truthful.length), wins[block]
            largest += np.minimum(sizes.max(axis=1), _HARD).tolist() if is_counted else [_HARD] * len(block)
            # Each candidate but the guess can show `lies` rows, and which of them it shows tells nothing.
            bits = spread(sizes / (lies * whole)).sum(axis=1) + spread(win) - (1 - win) * np.log2(lies)
            costs += (-score(bits, win)).tolist()
            budget.charge(_WORK_PER_ENTRY * (sizes.size + len(block) * len(sample)))
            if budget.is_spent:
                break
        best = int(np.lexsort((costs, largest))[0])
        is_complete = is_counted and len(costs) == truthful.guess_count
        return truthful.guesses[guesses[best]], int(largest[best]) if is_complete else 1


def _cell_weights(candidates: Candidates, guesses: Array, length: int) -> Array:
    """[guess, row of tiles]: the weight that could show it, a win apart. A label has a ternary digit a tile."""
    rows = 3**length
    true = tally(candidates.game.reply_matrix.labels(candidates.numbers, guesses), candidates.weights, rows)
    true[:, WIN] = 0
    cube = np.ascontiguousarray(true.T).reshape(*[3] * length, len(guesses))
    shown = -length * cube
    for place in range(length):
        shown += cube.sum(axis=place, keepdims=True)
    sizes: Array = shown.reshape(rows, len(guesses)).T
    sizes[:, WIN] = 0
    return sizes
