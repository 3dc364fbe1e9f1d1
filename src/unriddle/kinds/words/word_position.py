"""A position of a word game, which may have turns of its own, a prior, and a list that widens."""

import random
from collections.abc import Callable
from dataclasses import replace
from itertools import filterfalse

from unriddle.errors import NoStrategyError, NotFoundError
from unriddle.games.arrays import Array, History
from unriddle.games.history import first_objection, narrow
from unriddle.games.subgame import allowing
from unriddle.games.words.widening import known_letters, widen
from unriddle.games.words.word_game import WordGame
from unriddle.kinds.cache import Cache
from unriddle.kinds.contradictions import describe_suspects, diagnose
from unriddle.kinds.evaluation import Evaluation
from unriddle.kinds.listed.listed_position import ListedPosition
from unriddle.kinds.position import Position
from unriddle.kinds.words.policy import count_likely, draw_familiar, turns_after
from unriddle.kinds.words.within_turns import advisable_openings, among_recommended, best_chance, for_turns
from unriddle.search.objective import AVERAGE, MISS_PRICE, Objective
from unriddle.search.options import Options, Resources
from unriddle.search.problem import Problem
from unriddle.search.value import Value


class WordPosition(ListedPosition):
    """The game's own turns are guaranteed where that is possible. Otherwise the best chance is played for."""

    game: WordGame

    @property
    def turns_left(self) -> int | None:
        return turns_after(self.game, self.history)

    @property
    def letters(self) -> str | None:
        return known_letters(self.game, self.history)

    @property
    def likely(self) -> int | None:
        return None if self.game.weights is None else count_likely(self.problem.weight_array)

    @property
    def basis(self) -> str | None:
        if (words := self.game.traits.basis) is None:
            return None
        prior = "all equally likely" if self.game.weights is None else "with common words more likely"
        policy = f", among the guesses that are safe to advise; a lost game counts as {MISS_PRICE} guesses"
        policy = "" if self.advises_all else policy
        return f"{words}, {prior if self.rules.given_weights is None else 'with your weights'}{policy}"

    # Play

    def after(self, rows: History) -> Position:
        """A game that widens carries on with more answers where its own are used up."""
        if self.game.traits.basis is None:
            return super().after(rows)
        history = (*self.history, *rows)
        position = WordPosition(self.rules, history, narrow(self.game, rows, self.numbers))
        position.notices = self.notices
        if not position.count:
            if (wider := widen(self.game, history)) is None:
                raise diagnose(self.game, history)
            rules = replace(self.rules, game=wider.game, given_weights=None)
            position = WordPosition(rules, wider.rows, narrow(wider.game, wider.rows))
            suspects = describe_suspects(diagnose(self.game, history).suspects, history) if wider.suggests_typo else []
            position.notices = ("\n".join([wider.notice, *suspects]),)
        if not position.is_won and (objection := first_objection(self.game, history, len(self.history))):
            raise objection
        return position

    def draw_secret(self, chance: random.Random) -> str:
        return draw_familiar(self.rules, chance)

    # What is searched

    @property
    def advises_all(self) -> bool:
        """Under a prior only the recommended guesses are advised, and the candidates."""
        return self.game.reply_matrix.recommended is None

    def is_advisable(self, guess: str) -> bool:
        matrix = self.game.reply_matrix
        number = matrix.guess_numbers.get(guess)
        return number is not None and (matrix.recommended is None or bool(matrix.recommended[number]))

    def allowing(self, guess: str) -> "WordPosition":
        game = allowing(self.game, guess)
        return self if game is self.game else WordPosition(replace(self.rules, game=game), self.history, self.numbers)

    def searched(self, options: Options) -> tuple[Problem, Objective]:
        if turns := self._turns_to_win(options):
            return for_turns(self.problem, turns, options.first)
        return self._plain(options.first).problem, options.objective

    def openings(self, problem: Problem, objective: Objective) -> Array | None:
        return None if self.advises_all or not objective.turns else advisable_openings(problem, objective.turns)

    def _turns_to_win(self, options: Options) -> int | None:
        """The turns within which a win comes before the average. None if the options ask for something else.

        Once the turns are used up, play under a prior still needs its search of the likeliest words.
        """
        if options.objective is not AVERAGE or options.max_guesses is not None or options.method != "exact":
            return None
        if self.rules.goal != "reveal" or self.count == 1:
            return None
        return self.turns_left or (None if self.advises_all else self.count)

    def _plain(self, first: str | None) -> ListedPosition:
        """This position without its turns, and with only the guesses that may be advised."""
        problem = self.problem if self.advises_all else among_recommended(self.problem, first)
        plain = ListedPosition(replace(self.rules, game=problem.game), self.history, problem.candidates)
        plain.problem = problem
        return plain

    # Evaluation

    def recommend(self, options: Options, resources: Resources, cache: Cache) -> Evaluation:
        """Without the offensive words among the best guesses, if another is as good."""
        found = super().recommend(options, resources, cache)
        if self.turns_left is None:
            return found
        if not (guesses := tuple(filterfalse(self.game.is_offensive, found.guesses))):
            return found
        return replace(found, guesses=guesses, tied=tuple(filterfalse(self.game.is_offensive, found.tied)))

    def _evaluate(self, options: Options, resources: Resources, cache: Cache) -> Evaluation:
        return self._play(ListedPosition._evaluate, options, resources, cache)

    def _needs_shortcut(self, options: Options, resources: Resources) -> bool:
        if self.turns_left is not None and options.max_guesses and options.method == "exact":
            return True
        if not self.advises_all and self._turns_to_win(options):  # that search has an estimate of its own
            return False
        return super()._needs_shortcut(options, resources)

    def _shortcut(self, options: Options, resources: Resources, cache: Cache) -> Evaluation:
        if self.turns_left is None or not options.max_guesses:
            return self._play(ListedPosition._recommended, options, resources, cache)
        try:
            return self._play(ListedPosition._recommended, options, resources.keeping(0.2), cache)
        except NotFoundError:  # a player still needs a move, though it promises nothing
            position, first = self._forcing(options.first)
            found = best_chance(position.problem, options.max_guesses, first, resources)
            lower = 0 if options.objective.prices else options.objective.value(*self.problem.counting_bounds())
            return Evaluation(found.guesses, Value(lower=lower), is_estimate=True, seconds=found.seconds)

    def _play(
        self,
        evaluate: Callable[[ListedPosition, Options, Resources, Cache], Evaluation],
        options: Options,
        resources: Resources,
        cache: Cache,
    ) -> Evaluation:
        """`evaluate` finds the best play of a position without turns."""
        position, first = self._forcing(options.first)
        if not (turns := self._turns_to_win(options)):
            return evaluate(position._plain(first), options, resources, cache)
        if not self.advises_all:
            return best_chance(position.problem, turns, first, resources)
        try:
            return evaluate(position._plain(first), replace(options, max_guesses=turns), resources.keeping(0.2), cache)
        except NoStrategyError:
            return best_chance(position.problem, turns, first, resources)
        except NotFoundError:
            return replace(best_chance(position.problem, turns, first, resources), is_final=False)

    def _forcing(self, text: str | None) -> tuple["WordPosition", str | None]:
        """The position in which that guess can be searched, and the guess."""
        if text is None:
            return self, None
        position = self.allowing(text)
        return position, position.game.parse_guess(text)
