"""How good each move of a game was, apart from how lucky."""

import math
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial

from cachetools import LRUCache

from unriddle.budget import USUAL_TIME_LIMIT, Budget, OutOfBudgetError
from unriddle.errors import InputError, NoStrategyError
from unriddle.games.arrays import History
from unriddle.games.game import Game, Goal, guesses_name_secrets
from unriddle.games.history import TypedHistory, read_excluded, read_rows, rows_against
from unriddle.games.lies import require_truth
from unriddle.games.load import GameLike, load_game
from unriddle.games.rules import Number, Rules, excluding, require_average
from unriddle.games.weights import Weights
from unriddle.kinds.cache import Cache
from unriddle.kinds.evaluation import Evaluation
from unriddle.kinds.position import Position, Totals
from unriddle.kinds.ranking import STOP
from unriddle.kinds.registry import start
from unriddle.names import listing
from unriddle.results import Displayed, Weighed, html_table
from unriddle.search.options import Options, Resources
from unriddle.search.solution import Callback
from unriddle.search.value import Value
from unriddle.strategy.replay import Amount, whole

_REMEMBERED = 4_096  # evaluations


@dataclass(frozen=True, repr=False)
class Move(Displayed):
    guess: str
    reply: str
    candidates: int
    """Before the move."""
    remaining: int
    """After it."""
    regret: Amount | None
    """The total after this guess, less the best total. None if the guess breaks the options, or any guess would, or
    if a table has no whole key within the time.

    In a table with costs this, `skill`, `luck` and the par of the game are expected costs. With errors or chances they
    are risks.
    """
    best: tuple[str, ...]
    """The guesses that have no regret, the advised one first. From patterns, only that and the one played."""
    information: float
    """Bits that the reply gave."""
    expected_information: float
    """Bits that the guess gives on average."""
    skill: Fraction | None
    """Guesses that the choice saved against best play, on average: 0 or less."""
    luck: Fraction | None
    """Guesses that this reply saved against the average reply."""
    proved: bool
    """False if time ran out on a search behind these figures. They are then estimates."""
    ignores_replies: bool | None = None
    """Whether an earlier reply rules the guess out as the secret. None where a guess names no single secret."""
    likely: int | None = None
    """Under the prior of `wordle`: how many of the `candidates` are likely, as in `Advice`."""
    likely_remaining: int | None = None

    _shown = ("guess", "reply", "regret", "skill", "luck", "proved")


@dataclass(frozen=True, repr=False)
class Grade(Displayed, Weighed):
    game: Game
    moves: tuple[Move, ...]
    finished: bool
    par: Fraction | None
    """The average of best play from the start. A finished game's length is this, less all its skill and luck."""
    length: int
    """The moves made, and the surcharge of the one that settled the answer."""
    notices: tuple[str, ...] = ()
    basis: str | None = None
    """These two are as in `Advice`."""

    _shown = ("game", "finished", "length", "par")

    def _repr_html_(self) -> str:
        header = "Guess", "Reply", "Candidates", "Remaining", "Regret", "Skill", "Luck", "Best"
        rows = [
            (m.guess, m.reply, m.candidates, m.remaining, m.regret, m.skill, m.luck, listing(m.best, 3))
            for m in self.moves
        ]
        status = "proved" if all(move.proved for move in self.moves) else "not proved"
        return html_table(" ".join([f"{self.game.spec}: grades, {status}.", *self.notices]), header, rows)


def grade(
    game: GameLike,
    history: TypedHistory,
    *,
    goal: Goal | None = None,
    max_guesses: int | None = None,
    consistent: bool = False,
    weights: Weights | None = None,
    miss_cost: Number | None = None,
    time_limit: float | None = USUAL_TIME_LIMIT,
    effort: float | None = None,
    cache: bool = True,
    threads: int | None = None,
    memory: int | None = None,
    progress: Callback = None,
    secret: str | None = None,
    exclude: Iterable[str] = (),
) -> Grade:
    """Grade each move of a finished or running game by the total. `time_limit` or `effort` is for each search.

    With `secret`, the guesses need no replies. A share text among bare guesses gives the replies too.
    The guesses in `exclude`, which the game refused, are neither better moves nor candidates, unless they were played.
    Solved positions are remembered, so many games cost little more than their distinct positions.
    """
    options, resources = (
        Options(max_guesses=max_guesses),
        Resources(threads, memory, time_limit, progress, effort=effort),
    )
    game = gradable(game, may_estimate=True)
    if not (rows := read_rows(game, history) if secret is None else rows_against(game, history, secret)):
        raise InputError("There is no move to grade. Give each as GUESS=REPLY.")
    excluded = read_excluded(game, exclude) - {guess for guess, _ in rows}
    opening = start(excluding(Rules.of(game, goal, consistent, weights, miss_cost), excluded), resources.budget)
    return grade_from(opening, rows, options, resources, Cache(cache))


def gradable(game: GameLike, may_estimate: bool = False) -> Game:
    """`may_estimate` allows a game whose grades can only be estimated."""
    game = load_game(game)
    if may_estimate and game.traits.has_random_lies:
        return game
    require_truth(game, "A grade compares averages, which lies leave undefined (`advise` weighs up a first guess)")
    require_average(game, "A grade compares averages. ")
    return game


def grade_from(opening: Position, rows: History, options: Options, resources: Resources, cache: Cache) -> Grade:
    """Each search gets the whole budget."""
    grader = Grader(opening, options, resources, cache)
    last = grader.opening.after(rows)  # a contradiction is diagnosed with all the rows, and before any search
    if last.notices:  # the list was widened, and every move is graded on the wider one
        grader, rows = Grader(start(last.rules), options, resources, cache), last.history
    positions = [grader.opening]
    for row in rows:
        positions.append(positions[-1].after([row]))
    par = grader.par()
    moves = tuple(map(grader.move, positions, positions[1:]))
    length = len(rows) + sum(map(surcharge, positions, positions[1:]))
    return Grade(
        opening.game, moves, positions[-1].is_over, par, length, last.notices, last.basis, **last.rules.weight_flags
    )


class Grader:
    """Grades moves that follow one opening position, and remembers its latest evaluations."""

    def __init__(
        self, opening: Position, options: Options, resources: Resources, cache: Cache, lists_best: bool = True
    ) -> None:
        """Unless it `lists_best`, no move names the best guesses. Then most positions need only their totals."""
        self.lists_best = lists_best
        self.opening = opening.suited_to(options).for_grading()
        self.options, self.resources, self.cache = options, resources, cache
        self.openings: dict[str | None, Evaluation | None] = {}
        """By the first guess, or None for the best one. These take longest, so they are never dropped."""
        self._later = LRUCache[tuple[History, str | None], Evaluation | None](_REMEMBERED)

    def par(self, position: Position | None = None) -> Fraction | None:
        """From the opening, or from a later position."""
        best = self._evaluate(position := position or self.opening)
        return _mean(best.value, position) if best and _has_total(best) else None

    def best(self) -> tuple[tuple[str, ...], bool]:
        """The opening's best guesses, and whether they are proved."""
        best = self._evaluate(self.opening)
        return (best.all_best, best.value.proved) if best else ((), False)

    def move(self, before: Position, after: Position) -> Move:
        best, then = self._evaluate(before), self._evaluate(after)
        return _move(before, after, best, self.value(before, after.history[-1][0]), then, self.lists_best)

    def value(self, position: Position, guess: str | None) -> Evaluation | None:
        """Of the guess, or else of the best one."""
        best = self._evaluate(position)
        if best is None or guess is None or guess in (best.tied or best.guesses):
            return best
        return position.value_of_move(guess, best, partial(self._evaluate, position))

    def _evaluate(self, position: Position, first: str | None = None) -> Evaluation | None:
        if not position.history:
            if first not in self.openings:
                self.openings[first] = self._search(position, first)
            return self.openings[first]
        key = tuple(position.history), first
        if key not in self._later:
            self._later[key] = self._search(position, first)
        return self._later[key]

    def _search(self, position: Position, first: str | None) -> Evaluation | None:
        is_barred = position.rules.consistent and first is not None and first not in position.names()
        if position.is_over or is_barred:
            return None
        if self.options == Options() and (found := self._total(position, first)):
            return found
        with suppress(NoStrategyError):
            return position.evaluate_for_grade(replace(self.options, first=first), self.resources.afresh(), self.cache)
        return None

    def _total(self, position: Position, first: str | None) -> Evaluation | None:
        """Under the default options, where it takes no tree."""
        if not self.lists_best:
            return self._at_once(position, first) or position.quick_total(first)
        if found := position.quick_total(first):
            return found
        # With turns, or where even the best guess was not proved, a full search keeps its work for the next call.
        is_easy = first and position.turns_left is None and (best := self._evaluate(position)) and best.value.proved
        return self._at_once(position, first) if is_easy else None

    def _at_once(self, position: Position, first: str | None) -> Evaluation | None:
        with suppress(OutOfBudgetError):
            totals, budget = self.totals, Budget.of(self.resources.time_limit)
            if totals and totals.covers(position, first) and (value := totals.at_once(position, first, budget)):
                guesses = () if first is None else (first,)
                return Evaluation(guesses, value, tied=guesses)
        return None

    @cached_property
    def totals(self) -> Totals | None:
        return self.opening.move_totals(self.resources.effort)


def skill_of(position: Position, best: Value, own: Value) -> Fraction:
    """Of a move with the value `own`. An estimate may beat the estimate of the best, and then counts as best."""
    return min(_mean(best, position) - _mean(own, position), Fraction(0))


def ignores_replies(position: Position, guess: str) -> bool | None:
    game = position.game
    if not guesses_name_secrets(game):
        return None
    if game.code_format is None and guess not in game.reply_matrix.secret_numbers:
        return None
    return not all(game.may_show(game.unchecked_reply(played, guess), reply) for played, reply in position.history)


def _has_total(found: Evaluation | None) -> bool:
    return found is not None and found.value.total is not None


def _mean(value: Value, position: Position) -> Fraction:
    """The risk or the expected cost where there is one, and otherwise the average."""
    assert value.total is not None
    if value.risk is not None:
        return value.risk
    return Fraction(value.total, position.weight) if value.cost is None else value.cost


def surcharge(before: Position, after: Position) -> int:
    return 0 if before.is_over else after.surcharge


def _move(
    before: Position,
    after: Position,
    best: Evaluation | None,
    own: Evaluation | None,
    then: Evaluation | None,
    lists_best: bool,
) -> Move:
    """`best` evaluates `before`, `own` the guess that was played there, and `then` evaluates `after`."""
    guess, reply = after.history[-1]
    price, share = before.price(guess), before.weight_kept(after)
    scale = 1 if before.game.traits.has_costs or before.game.traits.has_risk else before.weight
    regret = skill = luck = None
    alternatives = best.all_best if best else ()
    if best and not best.guesses:
        alternatives = tuple(dict.fromkeys([STOP, *alternatives]))
    if before.is_over:  # under `determine`, a guess after the answer was known
        regret, skill, luck = whole(price * scale), -price, Fraction(0)
    elif best and own and _has_total(best) and _has_total(own):
        skill = skill_of(before, best.value, own.value)
        regret = whole(-skill * scale)
        if not regret and not (best.tied or before.lists_ties) and guess not in alternatives:
            alternatives += (guess,)
        if _has_total(then) or after.is_over:
            rest = _mean(then.value, after) if then else after.final_value.risk or surcharge(before, after)
            luck = _mean(own.value, before) - price - rest
    return Move(
        guess=guess,
        reply=reply,
        candidates=before.count,
        remaining=after.count,
        likely=before.likely,
        likely_remaining=after.likely,
        regret=regret,
        best=alternatives if lists_best else (),
        information=math.log2(before.weight / share) if share else 0.0,
        expected_information=before.expected_information(guess),
        skill=skill,
        luck=luck,
        proved=all(found.value.proved for found in (best, own, then) if found),
        ignores_replies=ignores_replies(before, guess),
    )
