"""A position with few pegs and many colours. Exact play by patterns needs no matrix and no list of secrets."""

import random
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from unriddle.budget import Budget
from unriddle.errors import ContradictionError, NotFoundError, Suspect, TooLargeError
from unriddle.games.arrays import History
from unriddle.games.game import Game
from unriddle.games.pegs.peg_game import PegGame
from unriddle.games.rules import Rules
from unriddle.kinds.cache import Cache
from unriddle.kinds.contradictions import diagnose, diagnose_unlisted
from unriddle.kinds.evaluation import Evaluation
from unriddle.kinds.listed.listed_position import ListedPosition
from unriddle.kinds.patterns.pattern import Position as Pattern
from unriddle.kinds.position import Position
from unriddle.search.driver import Search
from unriddle.search.options import Options, Resources
from unriddle.search.value import Value

_FEW_CANDIDATES = 100
_FEW_GUESSES = 20_000
_FEW_ENTRIES = 5_000_000  # candidates times guesses
_TRIAL_WORK = 3 * 10**9  # for a search, where patterns can take over
_TOTAL, _WORST = 0, 1


class PatternPosition(Position):
    game: PegGame
    lists_ties = False

    def __init__(self, rules: Rules, history: History, pattern: Pattern, may_search: bool = True) -> None:
        """With `may_search`, a small position is searched first. A search has more to say, such as the ties."""
        super().__init__(rules, history)
        self._pattern, self._may_search = pattern, may_search

    @classmethod
    def whole(cls, rules: Rules, budget: Budget | None = None) -> Position:
        if rules.consistent or rules.given_weights is not None or rules.goal != "reveal":
            return ListedPosition.whole(rules, budget)
        return cls._whole(rules)

    @classmethod
    def _whole(cls, rules: Rules) -> "PatternPosition":
        game = rules.game
        assert isinstance(game, PegGame)
        return cls(rules, (), Pattern.whole(game.length, len(game.symbols), game.repeats))

    @classmethod
    def check_solve(cls, game: Game, options: Options, resources: Resources) -> None:
        ListedPosition.check_solve(game, options, resources)

    @property
    def count(self) -> int:
        return self._pattern.size

    def names(self) -> Iterator[str]:
        return map(self.game.spell, self._pattern.candidates())

    def census(self) -> tuple[tuple[str, ...], int]:
        return tuple(self.names()) if self.count <= _FEW_CANDIDATES else (), self.count

    def split(self, guess: str) -> Mapping[str, "PatternPosition"]:
        cells = {}
        for (black, white), pattern in self._pattern.cells(self.game.colours(guess)).items():
            reply = f"{black}A{white}B"
            cells[reply] = PatternPosition(self.rules, (*self.history, (guess, reply)), pattern, self._may_search)
        return cells

    def draw_secret(self, chance: random.Random) -> str:
        return self.game.reply_matrix.secret_at(chance.choices(range(self.game.secret_count))[0])

    def _diagnose(self, history: History, at: int) -> ContradictionError:
        if self.game.secret_count <= _FEW_GUESSES:  # a list also shows which other rules would fit
            return diagnose(self.game, history)
        return diagnose_unlisted(history, at, list(_suspects(self._whole(self.rules), history, 0)))

    @property
    def _suits_one_search(self) -> bool:
        guesses = self.game.guess_count
        return guesses <= _FEW_GUESSES and self.count * guesses <= _FEW_ENTRIES

    @property
    def _suits_many_searches(self) -> bool:
        return self.count <= _FEW_CANDIDATES and self._suits_one_search

    def _listed(self) -> ListedPosition:
        return ListedPosition(self.rules, self.history, self.problem.candidates)

    def _without_search(self) -> "PatternPosition":
        return PatternPosition(self.rules, self.history, self._pattern, may_search=False)

    def suited_to(self, options: Options, has_strategy: bool = False) -> Position:
        return self._listed() if has_strategy or _needs_search(options) else self

    def for_ranking(self) -> Position:
        return self._listed() if self.game.guess_count <= _FEW_GUESSES else self

    def for_grading(self) -> Position:
        return self._listed() if self._suits_many_searches else self._without_search()

    def search(self, options: Options, resources: Resources) -> Search:
        return self._listed().search(options, resources)

    def _evaluate(self, options: Options, resources: Resources, cache: Cache) -> Evaluation:
        if _needs_search(options):
            return self._listed()._evaluated(options, resources, cache)
        began = time.perf_counter()
        if self._may_search and self._suits_one_search:
            trial = replace(resources, budget=resources.budget.within(_TRIAL_WORK))
            with suppress(NotFoundError, TooLargeError):
                if (found := self._listed().evaluate(options, trial, cache)).value.proved:
                    return found

        from unriddle.kinds.patterns import player

        measure = _TOTAL if options.objective.minimises_cost else _WORST
        if options.first is None:
            value, colours = player.best_guess(self._pattern, measure)
            guess = self.game.spell(colours)
        else:
            guess = self.game.parse_guess(options.first)
            value = player.value_after(self._pattern, self.game.colours(guess), measure)
        total, worst = (value, None) if measure == _TOTAL else (None, value)
        return Evaluation(
            (guess,), Value(total, worst, value, proved=True), source="patterns", seconds=time.perf_counter() - began
        )

    def devil_cells(self, guess: str) -> Mapping[str, "PatternPosition"]:
        """With three pegs an exact tie goes to the same game with fewer colours, as in Huang's reduction."""
        by_search = self._suits_many_searches and self.game.length >= 3  # the patterns of fewer pegs are quick

        def rank(item: tuple[str, PatternPosition]) -> tuple[object, ...]:
            pattern = item[1]._pattern
            is_reduction = not by_search and pattern.pegs >= 3 and not pattern.explicit
            return -pattern.size, not is_reduction, pattern.first(1)

        return dict(sorted((self if by_search else self._without_search()).split(guess).items(), key=rank))

    @property
    def needs_time(self) -> bool:
        return False

    def worst_case(self, resources: Resources, cache: Cache) -> tuple[float, float]:
        if self._may_search:
            return super().worst_case(resources, cache)

        from unriddle.kinds.patterns import player

        worst = player.value(self._pattern, _WORST)
        return worst, worst


def _needs_search(options: Options) -> bool:
    is_other_objective = options.objective.has_two_stages or options.objective.within is not None
    return options.method != "exact" or is_other_objective or options.max_guesses is not None


def _suspects(position: PatternPosition, rows: History, before: int) -> Iterator[Suspect]:
    """Among `rows`, where `position` fits all the others. By halves, since a game may have thousands."""
    if len(rows) == 1:
        sizes = position.reply_counts(rows[0][0])
        yield Suspect(before + 1, position.count, tuple(sorted(sizes, key=lambda reply: (-sizes[reply], reply))))
        return
    half = len(rows) // 2
    for own, others, start in (rows[:half], rows[half:], before), (rows[half:], rows[:half], before + half):
        left: PatternPosition | None = position
        for guess, reply in others:
            left = left and left.split(guess).get(reply)
        if left:
            yield from _suspects(left, own, start)
