"""The `Position` type: a game after a history. registry.py picks the kind that suits a game."""

import math
import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, partial
from itertools import islice
from typing import TYPE_CHECKING, Any, Protocol

from unriddle import limits
from unriddle.budget import Budget
from unriddle.errors import ContradictionError, InputError, NoStrategyError, Remedy, TooLargeError
from unriddle.games.arrays import History
from unriddle.games.game import Game, generates, require_plain
from unriddle.games.history import false_rows, first_objection, narrow
from unriddle.games.rules import Rules
from unriddle.kinds.cache import Cache, Entry
from unriddle.kinds.contradictions import diagnose_unlisted
from unriddle.kinds.details import Details
from unriddle.kinds.evaluation import Evaluation
from unriddle.kinds.fingerprint import Fingerprint
from unriddle.kinds.game_info import Info, VolumeCounter, listed_info
from unriddle.kinds.random_guess import draw_guess
from unriddle.names import figure
from unriddle.search.driver import Search
from unriddle.search.objective import WORST
from unriddle.search.options import Options, Resources
from unriddle.search.problem import Problem
from unriddle.search.value import Value
from unriddle.strategy.replay import Amount, Score, replay
from unriddle.strategy.tree import Leaf, Node, Strategy

if TYPE_CHECKING:
    from unriddle.kinds.ranking import Ranked

_MOST_WEIGHED = 200_000
"""Of more candidates, one is found by drawing secrets until it fits."""
_NAME_THEM = Remedy("Name the guesses to compare with {}.", "guess")
WITHOUT_LIMIT = Remedy("Leave out {} for the best advice without that promise.", "max_guesses")


class Totals(Protocol):
    """The least total of a position under the default options, or of a legal guess there."""

    def covers(self, position: "Position", guess: str | None) -> bool:
        """Whether the other methods may be asked."""

    def at_once(self, position: Any, guess: str | None, budget: Budget) -> Value | None:
        """None unless it is soon proved."""

    def value(self, position: Any, guess: str | None) -> Value:
        """Where it is not proved, the best that the effort finds."""


class Position(ABC):
    """It has a candidate if it `fits`, and never changes. A new kind needs only the abstract methods."""

    notices: tuple[str, ...] = ()
    """What a player must be told first, such as that the game's list had to be widened."""
    fits = True
    """False where no row of a table fits the history, and advice goes on among the nearest. Then `count` is 0."""
    lists_ties = True
    """False where an evaluation names only one of the best guesses."""

    def __init__(self, rules: Rules, history: History) -> None:
        self.rules, self.game, self.history = rules, rules.game, history

    # The start

    @classmethod
    @abstractmethod
    def whole(cls, rules: Rules, budget: Budget | None = None) -> "Position":
        """The position before the first guess. Raises `TooLargeError` if the secrets cannot be held."""

    @classmethod
    def for_advice(cls, rules: Rules, resources: Resources) -> "Position":
        """As `whole`, where a position that can only give advice will do."""
        return cls.whole(rules, resources.afresh().budget)

    @classmethod
    def check_solve(cls, game: Game, options: Options, resources: Resources) -> None:
        """Refuse a search of the whole game before its secrets are listed."""
        check_session(game, options, resources, has_matrix=False)

    @classmethod
    def check_advice(cls, game: Game, played: int, resources: Resources) -> None:
        """Refuse a search after so many rows before the secrets are listed."""
        return

    @classmethod
    def info(cls, rules: Rules, time_limit: float, volumes: VolumeCounter) -> Info:
        """The game's size and its simple bounds."""
        return listed_info(rules.game, rules.goal, volumes)[0]

    # The candidates

    @property
    @abstractmethod
    def count(self) -> int: ...

    @abstractmethod
    def names(self) -> Iterator[str]:
        """The candidates, each named only when it is reached. Those that need fewer lies come first."""

    @abstractmethod
    def split(self, guess: str) -> Mapping[str, "Position"]:
        """The position after each reply that could come. With lies the cells overlap."""

    def branches(self, guess: str, replies: Iterable[str]) -> dict[str, "Position"]:
        """As `split`, for a node of a strategy that has these replies. They come in the order for drawing."""
        cells = self.split(guess)
        return {reply: cells[reply] for reply in sorted(cells)}

    def census(self) -> tuple[tuple[str, ...], int | None]:
        """The candidates in the game's order, or none if they are too many; and their number, if it is known."""
        return tuple(self.names()), self.count

    def reply_counts(self, guess: str) -> Mapping[str, int]:
        """For each reply, how many candidates give it without spending a lie."""
        return {reply: cell.count for reply, cell in self.split(guess).items()}

    @property
    def weight(self) -> Amount:
        return self.count

    def reply_weights(self, guess: str) -> Mapping[str, Amount]:
        """As `reply_counts`, by weight."""
        return self.reply_counts(guess)

    def expected_information(self, guess: str) -> float:
        """Bits that the reply gives on average."""
        shares = self.reply_weights(guess).values()
        return math.fsum(share * math.log2(self.weight / share) for share in shares if share) / self.weight

    def likeliest(self, count: int) -> tuple[tuple[str, float], ...]:
        """Up to so many candidates with their chances, where those differ."""
        return ()

    @property
    def likely(self) -> int | None:
        """How many candidates a player should reckon with, where a prior makes most of them far-fetched."""
        return None

    def chances(self, count: int) -> tuple[tuple[str, float], ...]:
        """As `likeliest`, also where all are equally likely."""
        return self.likeliest(count) or tuple((name, 1 / self.count) for name in islice(self.names(), count))

    @property
    def basis(self) -> str | None:
        """The list and prior that a proof holds for, where the real game may have others. It completes "best for"."""
        return None

    @property
    def letters(self) -> str | None:
        """What the rows tell of the secret's letters, in words."""
        return None

    @property
    def turns_left(self) -> int | None:
        """Of the game's own turns, if it has any."""
        return None

    def details(self) -> Details:
        return Details()

    @cached_property
    def problem(self) -> Problem:
        """The candidates as a list, for play with true replies. A game that cannot list its secrets refuses."""
        return Problem.whole(self.rules).narrowed(narrow(self.game, self.history), self.history)

    # Play

    def after(self, rows: History) -> "Position":
        """Raises `ContradictionError` if nothing fits, and otherwise `InputError` if the rules forbid a guess.

        In that order, since a mistyped reply can make a later guess look forbidden, and the diagnosis finds that reply.
        """
        history, position = (*self.history, *rows), self
        for guess, reply in rows:
            if (cell := position._cell(guess, reply)) is None:
                raise self._diagnose(history, len(position.history))
            position = cell
        if objection := first_objection(self.game, history, len(self.history)):
            raise objection
        return position

    @property
    def is_slow_to_reach(self) -> bool:
        """Whether finding the candidates takes so long that it counts against the time limit of advice."""
        return False

    def _cell(self, guess: str, reply: str) -> "Position | None":
        return self.split(guess).get(reply)

    def _diagnose(self, history: History, at: int) -> ContradictionError:
        """The error for a history whose row with index `at` leaves no candidate."""
        return diagnose_unlisted(history, at, ())

    @property
    def is_won(self) -> bool:
        """Whether the secret was guessed."""
        return bool(self.history) and self.game.is_win(self.history[-1][1])

    @cached_property
    def answer(self) -> str | None:
        """What was to be found out, once play is over."""
        if self.rules.goal == "reveal" and not self.is_won:
            return None
        answers = map(self.game.answer, self.names())
        first = next(answers)
        return first if all(other == first for other in answers) else None

    @property
    def is_over(self) -> bool:
        return self.answer is not None

    def stopped(self, answer: str | None = None) -> "Position":
        """In a game with a risk: this position, ended by naming `answer` or else the likeliest name."""
        return self

    @property
    def final_value(self) -> Value:
        """Once play is over."""
        traits = self.game.traits
        cost = Fraction(0) if traits.has_costs else None
        return Value(0 if traits.has_average else None, 0, proved=True, cost=cost, worst_cost=cost)

    @property
    def surcharge(self) -> int:
        """The further moves that the last reply costs, once it has settled the answer."""
        return int(self.game.surcharge(*self.history[-1])) if self.history and self.is_over else 0

    @property
    def length(self) -> int:
        return len(self.history) + self.surcharge

    def stands_for(self, guess: str) -> str:
        """The guess in a form that does not depend on the history. It is empty if it asks about nothing."""
        return guess

    def draw_secret(self, chance: random.Random) -> str:
        """A secret of the whole game, each as likely as its weight."""
        return chance.choices(self.game.secrets, self.rules.weights)[0]

    def draw_candidate(self, chance: random.Random) -> str:
        """A secret that fits the history, each as likely as its weight."""
        for _ in range(_MOST_WEIGHED if self.count > _MOST_WEIGHED else 0):
            if len(false_rows(self.game, self.history, secret := self.draw_secret(chance))) <= self.game.lies:
                return secret
        if likeliest := self.likeliest(_MOST_WEIGHED):
            names, chances = zip(*likeliest, strict=True)
            return str(chance.choices(names, chances)[0])
        alike = [*islice(self.names(), _MOST_WEIGHED)]
        return chance.choices(alike, [1 / self.count] * len(alike))[0]

    def draw_reply(self, guess: str, secret: str, chance: random.Random) -> str:
        """The reply of a codemaker who holds `secret`, and leaves any choice to chance."""
        return self.game.reply_after(guess, secret, self.history)

    def draw_guess(self, chance: random.Random) -> str | None:
        """A random legal guess that splits the candidates or wins, if there is one."""
        return draw_guess(self.problem, chance)

    def price(self, guess: str) -> Fraction:
        """What the guess costs from here."""
        return self.game.cost_of([*self.history, (guess, "")]) - self.game.cost_of(self.history)

    def objection(self, guess: str) -> str | None:
        """Why a player may not make this guess next, if there is a reason."""
        return self.game.objection(guess, self.history)

    def steps_before(self, guess: str) -> tuple[str, ...]:
        """What must be done before the guess, such as opening a case."""
        return ()

    def check(self) -> None:
        """Raise `NoStrategyError` if it is plain without a search that play might never end."""
        return

    # Evaluation

    @abstractmethod
    def search(self, options: Options, resources: Resources) -> Search:
        """The search for a whole strategy. `solve` runs that of the starting position."""

    def suited_to(self, options: Options, has_strategy: bool = False) -> "Position":
        """This position, in a kind that can be evaluated with the options. Raises `InputError` if there is none."""
        return self

    def evaluate(self, options: Options, resources: Resources, cache: Cache) -> Evaluation:
        """The best guess of a position that is not over. The limit on guesses counts the history too."""
        with self.counting_history(options) as from_here:
            return self._evaluated(from_here, resources, cache)

    def recommend(self, options: Options, resources: Resources, cache: Cache) -> Evaluation:
        """As `evaluate`, where only the next guess is needed. If no tree fits into the time, it is an estimate."""
        with self.counting_history(options) as from_here:
            found = self._recommended(from_here, resources, cache)
        return replace(found, value=found.value.estimated) if found.is_estimate else found

    def _evaluated(self, options: Options, resources: Resources, cache: Cache) -> Evaluation:
        return _cached(self.entry("evaluation", options, cache), self._evaluate, options, resources, cache)

    def _recommended(self, options: Options, resources: Resources, cache: Cache) -> Evaluation:
        if not self._needs_shortcut(options, resources):
            return self._evaluated(options, resources, cache)
        if (entry := self.entry("evaluation", options, cache, in_haste=True)) and (known := entry.recall(resources)):
            return known
        return _cached(self.entry("move", options, cache, in_haste=True), self._shortcut, options, resources, cache)

    def _needs_shortcut(self, options: Options, resources: Resources) -> bool:
        """Whether advice comes from `_shortcut`, because `_evaluate` might give none in time."""
        return False

    def _shortcut(self, options: Options, resources: Resources, cache: Cache) -> Evaluation:
        raise NotImplementedError

    def entry(self, question: str, options: Options, cache: Cache, in_haste: bool = False) -> Entry | None:
        """Where the cache keeps the answer to a question, or None if it keeps none. The options count from here."""
        rules, objective, identity = self.rules, options.objective, self.game.provenance.identity
        if not cache.remembers or identity is None or options.method != "exact":
            return None
        limits = objective.within, options.max_guesses, self.turns_left
        fingerprint = self._fingerprint(options.first, in_haste)
        conditions = question, identity, rules.goal, rules.consistent, objective.name, limits
        return None if fingerprint is None else Entry(fingerprint, conditions)

    def _fingerprint(self, first: str | None, in_haste: bool) -> Fingerprint | None:
        """With `first` forced. None if the kind is not cached. `in_haste`, a quick one will do that fewer share."""
        return None

    @contextmanager
    def counting_history(self, options: Options) -> Iterator[Options]:
        """Yields the options with the limit counted from here, and says so if no strategy keeps to it."""
        played = len(self.history)
        try:
            yield options.after(played)
        except NoStrategyError as error:
            if options.max_guesses is None or not played:
                raise
            used = f"{played} of {options.max_guesses} {self.game.traits.guess_words[1]}"
            raise error.restated(
                f"After {used}, {figure(self.count)} candidates remain. ", remedy=WITHOUT_LIMIT
            ) from None

    def _evaluate(self, options: Options, resources: Resources, cache: Cache) -> Evaluation:
        """The limit on guesses counts from here. A kind overrides it where one move needs no whole strategy."""
        return Evaluation.of(self.search(options, resources).solve())

    def follow(self, strategy: Strategy, options: Options) -> Evaluation | None:
        """The strategy's next guess. None if the history has left it, or it would break the limit on guesses."""
        node = self._reached(strategy)
        if not isinstance(node, Node):
            return None
        score = self._replay(replace(strategy, tree=node))
        if options.max_guesses is not None and len(self.history) + score.worst > options.max_guesses:
            return None
        return self._appraise(node.guess, score, options)

    def _reached(self, strategy: Strategy) -> Node | Leaf | None:
        """Where the history leads. None if it has left the strategy."""
        node: Node | Leaf | None = strategy.tree
        for guess, reply in self.history:
            node = node.next.get(reply) if isinstance(node, Node) and node.guess == guess else None
        return node

    def _replay(self, strategy: Strategy) -> Score:
        """Of a strategy that starts here."""
        return replay(strategy, self.problem.weights, self.problem.names, self.history)

    def _appraise(self, guess: str, score: Score, options: Options) -> Evaluation:
        """A strategy's score against the bounds that need no search."""
        return Evaluation((guess,), Value.of(score), source="strategy")

    def trade_offs(self, options: Options, resources: Resources) -> list[tuple[float, float]]:
        """In a game with a risk: the expected cost and the accuracy of keys for several miss costs."""
        return []

    # For a ranking

    def for_ranking(self) -> "Position":
        """This position, in the kind that is quickest for valuing many guesses. Raises `InputError` if none can."""
        return self

    def rank_together(
        self, named: list[str], top: int | None, options: Options, resources: Resources, cache: Cache
    ) -> "Ranked | None":
        """The named guesses, or else the best `top`, by one search. None if each needs a search of its own."""
        return None

    def leaders(self, top: int | None, options: Options, resources: Resources, cache: Cache) -> Mapping[str, str]:
        """For each guess that may be among the best `top`, an equivalent one that is searched in its place."""
        legal = self._legal_guesses()
        check_few(self.count if self.rules.consistent else self.game.guess_count)
        return {guess: guess for guess in legal}

    def _legal_guesses(self) -> Iterator[str]:
        game = self.game
        if not game.traits.has_lists or generates(game):
            raise InputError(f"The guesses of {game.spec} are generated, not listed.", remedy=_NAME_THEM)
        if self.rules.consistent:
            names = set(self.names())
            return (guess for guess in game.guesses if guess in names)
        return (guess for guess in game.guesses if not game.objection(guess, self.history))

    def runners_up(
        self, best: Evaluation, options: Options, resources: Resources, cache: Cache
    ) -> tuple[Evaluation, ...]:
        """The next best guesses after those that are tied with `best`, if they come cheaply."""
        return ()

    # For a grade

    def for_grading(self) -> "Position":
        """This position, in the kind that is quickest for evaluating every move of a game from here."""
        return self

    def evaluate_for_grade(self, options: Options, resources: Resources, cache: Cache) -> Evaluation:
        return self.evaluate(options, resources, cache)

    def quick_total(self, first: str | None) -> Evaluation | None:
        """The least total under the default options, if it takes no search."""
        return None

    def move_totals(self, effort: float | None) -> "Totals | None":
        """What gives the totals of later positions without their trees, if the kind has that."""
        return None

    def value_of_move(
        self, guess: str, best: Evaluation, evaluate: Callable[[str], Evaluation | None]
    ) -> Evaluation | None:
        """Of a guess that was played and is not among the best. `evaluate` searches the play after one guess."""
        return evaluate(guess)

    def weight_kept(self, after: "Position") -> Amount:
        """The part of this position's weight that gives the last reply of `after`, which is one row later."""
        guess, reply = after.history[-1]
        return self.reply_weights(guess)[reply]

    # For the devil

    def some_candidate(self) -> str:
        """The one that the devil owns up to."""
        return next(self.names())

    def devil_cells(self, guess: str) -> Mapping[str, "Position"]:
        """The cells that may be hardest. Of two with the same worst case, the devil takes the earlier."""
        return dict(sorted(self.split(guess).items(), key=lambda item: -item[1].count))

    @property
    def needs_time(self) -> bool:
        """False where the worst case is found so quickly that it takes no time limit."""
        return True

    @property
    def fewest_guesses(self) -> int:
        """Every strategy needs so many in its worst case. It takes no search."""
        return 0

    @property
    def most_guesses(self) -> float:
        """No best strategy needs more."""
        return math.inf

    def worst_case(self, resources: Resources, cache: Cache) -> tuple[float, float]:
        """A lower and an upper bound on the least worst case of a position that is not over."""
        options = Options(WORST)
        value = _cached(self.entry("worst case", options, cache), self._least_worst, options, resources, cache).value
        return float(value.lower), self.most_guesses if value.worst is None else value.worst

    def _least_worst(self, options: Options, resources: Resources, cache: Cache) -> Evaluation:
        """As `_evaluate`, where only the value is needed."""
        return self._evaluate(options, resources, cache)


def _cached(
    entry: Entry | None,
    evaluate: Callable[[Options, Resources, Cache], Evaluation],
    options: Options,
    resources: Resources,
    cache: Cache,
) -> Evaluation:
    search = partial(evaluate, options, resources, cache)
    return entry.fill(search, options.objective, resources) if entry else search()


def check_session(game: Game, options: Options, resources: Resources, has_matrix: bool) -> None:
    """Refuse a checkpoint or a cluster, unless the engine's exact search will run."""
    if resources.checkpoint is None and resources.cluster is None:
        return
    require_plain(game, "A checkpoint or a cluster")
    if options.objective.within is not None:
        raise InputError("A checkpoint or a cluster does not apply to the objective chance.")
    if options.method != "exact" or not has_matrix:
        raise InputError(
            "A checkpoint or a cluster needs the method exact, and a game with a reply matrix and no lies."
        )


def check_few(guesses: int) -> None:
    if guesses > limits.MAX_RANKED_SINGLY:
        cause = f"Each of {guesses} guesses would need a search of its own here, which is too many."
        raise TooLargeError(cause, remedy=_NAME_THEM)


def no_devil(game: Game) -> InputError:
    return InputError(f"The replies of {game.spec} come by chance, so no devil can choose them.")


def no_values(game: Game) -> InputError:
    return InputError(f"Advice for {game.spec} comes from a heuristic, so its guesses have no values to rank.")
