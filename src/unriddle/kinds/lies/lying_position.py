"""A position of a listed game in which a fixed number of replies may be false."""

import math
import random
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np

from unriddle import limits
from unriddle.budget import Budget
from unriddle.errors import ContradictionError, NotFoundError, within
from unriddle.games.arrays import Array, History
from unriddle.games.game import Game
from unriddle.games.history import false_rows
from unriddle.games.lies import LYING_RATE, LyingGame, without_lies
from unriddle.games.listing import list_in_time
from unriddle.games.rules import Rules
from unriddle.kinds.cache import Cache
from unriddle.kinds.contradictions import diagnose_unreliable
from unriddle.kinds.details import Details, Doubt, Layer
from unriddle.kinds.evaluation import Evaluation
from unriddle.kinds.fingerprint import Fingerprint
from unriddle.kinds.game_info import Info, VolumeCounter, listed_info
from unriddle.kinds.lies.lying_search import LyingSearch
from unriddle.kinds.lies.lying_verifier import replay
from unriddle.kinds.numbering import NumberedPosition
from unriddle.kinds.position import WITHOUT_LIMIT
from unriddle.kinds.words.policy import draw_familiar
from unriddle.search.counting import volume_bound
from unriddle.search.memory import plan
from unriddle.search.options import Options, Resources
from unriddle.search.problem import Problem
from unriddle.search.value import Value
from unriddle.strategy.replay import Score
from unriddle.strategy.tree import Strategy

_FEW_ENTRIES, _FEW_LIES = 150, 2  # the first counts candidates times guesses


class LyingPosition(NumberedPosition):
    game: LyingGame

    def __init__(self, rules: Rules, history: History, numbers: Array, spare: Array) -> None:
        """`spare` has the lies that each candidate has left."""
        super().__init__(rules, history, numbers)
        self._spare = spare

    @classmethod
    def whole(cls, rules: Rules, budget: Budget | None = None) -> "LyingPosition":
        list_in_time(rules.game, budget or Budget())
        count = len(rules.game.secrets)
        return cls(rules, (), np.arange(count), np.full(count, rules.game.lies, np.int8))

    @classmethod
    def check_solve(cls, game: Game, options: Options, resources: Resources) -> None:
        super().check_solve(game, options, resources)
        plan(game, game.secret_count, 1, resources.memory)

    @classmethod
    def check_advice(cls, game: Game, played: int, resources: Resources) -> None:
        """While every secret still fits, a search that is too large is refused before they are named."""
        if played <= game.lies:
            list_in_time(game, resources.budget)
            if game.secret_count > limits.MAX_SEARCHED:
                plan(game, game.secret_count, 1, resources.memory)

    @classmethod
    def info(cls, rules: Rules, time_limit: float, volumes: VolumeCounter) -> Info:
        game, truthful = rules.game, without_lies(rules.game)
        if truthful.sat_reasoner is None:
            found, answers = listed_info(truthful, rules.goal, volumes)
        else:
            from unriddle.kinds.logic.logic_info import reasoned_info

            found, answers = reasoned_info(truthful, rules.goal, time_limit, volumes)
        # No guess has more cells than the game has replies.
        labels = truthful.reply_matrix.label_count
        worst = volume_bound([0] * game.lies + [answers], min(labels, len(found.volumes or ()) or labels))
        return replace(found, game=game, lower_bound=None, worst_lower_bound=worst)

    def names(self) -> Iterator[str]:
        return self._named(self.numbers[np.argsort(-self._spare, kind="stable")])

    def split(self, guess: str) -> Mapping[str, "LyingPosition"]:
        true_cells = self._true_cells(guess)
        replies = self.game.replies_to(guess) if self._spare.any() else true_cells
        return {reply: cell for reply in replies if (cell := self._narrowed(guess, reply, true_cells))}

    def _cell(self, guess: str, reply: str) -> "LyingPosition | None":
        return self._narrowed(guess, reply, self._true_cells(guess))

    def _true_cells(self, guess: str) -> dict[str, Array]:
        return self.game.truthful.reply_matrix.cells(guess, self.numbers)

    def _narrowed(self, guess: str, reply: str, true_cells: Mapping[str, Array]) -> "LyingPosition | None":
        spare = self._spare - 1
        if reply in true_cells:
            spare[np.searchsorted(self.numbers, true_cells[reply])] += 1
        fits, history = spare >= 0, (*self.history, (guess, reply))
        return LyingPosition(self.rules, history, self.numbers[fits], spare[fits]) if fits.any() else None

    def reply_counts(self, guess: str) -> Mapping[str, int]:
        return self.game.fitting_replies(guess, self.numbers)

    def details(self) -> Details:
        most = self.game.lies
        layers = (tuple(self._named(self.numbers[self._spare == most - lies])) for lies in range(most + 1))
        believers = (self.reply_counts(guess).get(reply, 0) for guess, reply in self.history)
        return Details(
            tuple(Layer(lies, len(names), names) for lies, names in enumerate(layers)),
            tuple(Doubt.among(self.count, row, self.count - true) for row, true in enumerate(believers, 1)),
        )

    def draw_reply(self, guess: str, secret: str, chance: random.Random) -> str:
        """Now and then, while lies are spare, it is the reply of another secret, which makes a likely lie."""
        game, truth = self.game, super().draw_reply(guess, secret, chance)
        if len(false_rows(game, self.history, secret)) >= game.lies:
            return truth
        others = game.fitting_replies(guess, np.arange(game.secret_count))
        del others[truth]
        return chance.choices([*others], [*others.values()])[0] if others and chance.random() < LYING_RATE else truth

    @cached_property
    def problem(self) -> Problem:
        return Problem(self.game.truthful, "determine", False, self.numbers, None)

    def check(self) -> None:
        self.problem.check()

    def _diagnose(self, history: History, at: int) -> ContradictionError:
        return diagnose_unreliable(self.game, history)

    @property
    def _spare_of_all(self) -> Array:
        """[secret]: the lies that it has left, or -1 if it is no candidate."""
        spare = np.full(len(self.game.secrets), -1, np.int64)
        spare[self.numbers] = self._spare
        return spare

    def search(self, options: Options, resources: Resources) -> LyingSearch:
        return LyingSearch(self.game, self.history, self._spare_of_all, options, resources)

    def _replay(self, strategy: Strategy) -> Score:
        return replay(strategy, None, self.problem.names, self.history)

    def _evaluate(self, options: Options, resources: Resources, cache: Cache) -> Evaluation:
        search, left = self.search(options, resources), options.max_guesses
        search.may_be_late = True
        search.improve()
        assert search.guess is not None
        if left is not None and (search.upper is None or search.upper > left):
            promise = f"always finishes{within(left + len(self.history))}"
            raise NotFoundError(f"No strategy was found that {promise}, though one may exist.", remedy=WITHOUT_LIMIT)
        value = Value(worst=search.upper, lower=search.lower, proved=search.lower == search.upper)
        return Evaluation((search.guess,), value, seconds=search.seconds, is_final=value.proved)

    def _fingerprint(self, first: str | None, in_haste: bool) -> Fingerprint:
        return Fingerprint(np.column_stack([self.numbers, self._spare]), first and self.game.parse_guess(first))

    def draw_secret(self, chance: random.Random) -> str:
        return draw_familiar(self.rules, chance)

    def _appraise(self, guess: str, score: Score, options: Options) -> Evaluation:
        lower = self.fewest_guesses
        return Evaluation((guess,), Value.of(score, lower, lower == score.worst), source="strategy")

    @property
    def needs_time(self) -> bool:
        return self.count * self.game.guess_count > _FEW_ENTRIES or self.game.lies > _FEW_LIES

    @cached_property
    def fewest_guesses(self) -> int:
        """Berlekamp's bound. An answer has as many lies spare as the best of its candidates."""
        most = np.zeros(self.problem.answers.max() + 1, np.int64)
        np.maximum.at(most, self.problem.answers, self._spare)
        return volume_bound(np.bincount(most).tolist(), self.game.truthful.reply_matrix.label_count)

    def devil_cells(self, guess: str) -> Mapping[str, "LyingPosition"]:
        """Only for replies that some candidate gives: any other leaves no candidate with more lies spare."""
        cells, left = self._true_cells(guess), max(self.fewest_guesses - 1, 0)
        # What a candidate adds to Berlekamp's volume by keeping its lie. This only orders the replies.
        false_replies = max(len(cells) - 1, 1)
        gains = np.array([float(math.comb(left, lies) * false_replies**lies) for lies in range(self.game.lies + 1)])
        volumes = {reply: gains[self._spare[np.searchsorted(self.numbers, cells[reply])]].sum() for reply in cells}
        replies = sorted(cells, key=lambda reply: -volumes[reply])
        return {reply: cell for reply in replies if (cell := self._narrowed(guess, reply, cells))}
