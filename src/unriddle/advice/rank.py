"""`rank`: the value of the best guesses, of named ones, or of all."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from unriddle import choices, clock
from unriddle.advice.advise import position_for
from unriddle.budget import USUAL_TIME_LIMIT
from unriddle.choices import Heuristic, Method, Scoring
from unriddle.errors import InputError, NoStrategyError, NotFoundError, Remedy
from unriddle.games.game import Goal
from unriddle.games.history import TypedHistory, parse_played
from unriddle.games.load import GameLike, load_game
from unriddle.games.rules import Number, Rules
from unriddle.games.weights import Weights
from unriddle.kinds.cache import Cache
from unriddle.kinds.position import Position
from unriddle.kinds.ranking import STOP, Ranked, RankedGuess, Ranking
from unriddle.search.listed_search import require_legal
from unriddle.search.objective import Objective, objective_within
from unriddle.search.options import Options, Resources, check_number
from unriddle.search.solution import Callback
from unriddle.search.value import Value
from unriddle.strategy.replay import Amount

_USUAL_TOP = 10


def rank(
    game: GameLike,
    history: TypedHistory = (),
    *,
    top: int | None = None,
    all: bool = False,
    guess: str | Iterable[str] = (),
    objective: choices.Objective | None = None,
    within: int | None = None,
    goal: Goal | None = None,
    max_guesses: int | None = None,
    consistent: bool = False,
    weights: Weights | None = None,
    miss_cost: Number | None = None,
    method: Method | Scoring = "exact",
    heuristic: Heuristic | None = None,
    branching: int | None = None,
    depth: int | None = None,
    time_limit: float | None = USUAL_TIME_LIMIT,
    effort: float | None = None,
    cache: bool = True,
    threads: int | None = None,
    memory: int | None = None,
    progress: Callback = None,
    exclude: Iterable[str] = (),
) -> Ranking:
    """The best `top` guesses after `history` (ten by default), `all` legal ones, or those named in `guess`.

    Each is valued by the best play after it. The other options, and the order of ties, are those of `advise`.
    When the time runs out, each guess has its lower bound and the best strategy that was found, if any.
    """
    game, typed = load_game(game), [guess] if isinstance(guess, str) else list(guess)
    if (top is not None) + bool(all) + bool(typed) > 1:
        raise InputError("Choose the guesses in one way:", remedy=Remedy("by {}, {} or {}.", "top", "all", "guess"))
    check_number("The number of guesses to rank", top, 1)
    aim = objective_within(game, objective, within)
    options = Options(aim, method, max_guesses, None, heuristic, branching, depth)
    resources = Resources(threads, memory, time_limit, progress, effort=effort)
    rules = Rules.of(game, goal, consistent, weights, miss_cost)
    position = position_for(rules, history, options, resources, exclude)[0].for_ranking()
    named = list(dict.fromkeys(_legal(position, text) for text in typed))
    began, found = clock.now(), Ranked([], None, True)
    if not position.is_over:
        top = None if all else top or _USUAL_TOP
        found = _rank(position.suited_to(options), named, top, options, resources.afresh(), Cache(cache))
    rows, best, weight = tuple(found.rows), found.best, position.weight
    if best and found.is_best_proved:
        rows = tuple(_with_regret(row, best, weight, aim) for row in rows)
        best = _with_regret(best, best, weight, aim)
    elif best:  # a named guess may have been searched further
        best = min([best, *rows], key=lambda row: _order(row, weight, aim))
    optimal = (bool(named) or found.is_best_proved) and not any(not row.optimal for row in rows)
    return Ranking(
        position.game,
        position.history,
        options.objective.name,
        position.count,
        rows,
        optimal,
        best,
        position.basis,
        (*position.notices, *found.notices),
        clock.now() - began,
        **position.rules.weight_flags,
    )


def _legal(position: Position, text: str) -> str:
    game = position.game
    guess = parse_played(game, text)
    if game.code_format is None or not game.code_format.is_words:
        guess = game.parse_guess(text)
    require_legal(game, position.history, guess, position.rules.consistent and guess not in position.names())
    return guess


def _rank(
    position: Position, named: list[str], top: int | None, options: Options, resources: Resources, cache: Cache
) -> Ranked:
    """Each guess gets a search of its own, unless the position has one search for all."""
    if found := position.rank_together(named, top, options, resources, cache):
        return found
    leaders = {guess: guess for guess in named} or position.leaders(top, options, resources, cache)
    guesses, searched = list(dict.fromkeys(leaders.values())), {}
    for done, guess in enumerate(guesses):
        share = resources.share(1 / (len(guesses) - done + bool(named)))
        if not named and resources.budget.is_spent:
            searched[guess] = RankedGuess(guess, lower_bound=0)
            continue
        try:
            searched[guess] = _evaluate(position, replace(options, first=guess), share, cache)
        except NoStrategyError:
            searched[guess] = RankedGuess.of(guess, Value(proved=True), position.weight)
        except NotFoundError:
            searched[guess] = RankedGuess(guess, lower_bound=0)
    rows = [searched[at] if guess == at else replace(searched[at], guess=guess) for guess, at in leaders.items()]
    rows.sort(key=lambda row: _order(row, position.weight, options.objective))
    if not named and rows[0].risk is not None:
        rows.append(RankedGuess.of(STOP, position.final_value, position.weight))
        rows.sort(key=lambda row: _order(row, position.weight, options.objective))
    if named or rows[0].cannot_finish:  # where no guess can finish, this raises the reason
        with suppress(NotFoundError):
            best = _evaluate(position, options, resources, cache)
            return Ranked(rows, best, best.optimal)
        return Ranked(rows, None, False)
    if (
        rows[0].average is None and rows[0].worst is None and rows[0].risk is None
    ):  # no strategy was found, so the estimate leads
        with suppress(NotFoundError):
            advised, *_ = position.recommend(options, resources, cache).preferred or [STOP]
            rows += [RankedGuess.of(STOP, position.final_value, position.weight)] if advised == STOP else []
            rows.sort(key=lambda row: row.guess != advised)
    is_proved = not any(not row.optimal for row in rows)
    return Ranked([row for row in rows[:top] if top is None or not row.cannot_finish], rows[0], is_proved)


def _evaluate(position: Position, options: Options, resources: Resources, cache: Cache) -> RankedGuess:
    found = position.evaluate(options, resources, cache)
    if not found.guesses:
        return RankedGuess.of(STOP, found.value, position.weight)
    game, guess = position.game, found.preferred[0]
    is_candidate = game.winning_reply is not None and any(map(game.is_win, position.reply_counts(guess)))
    return RankedGuess.of(guess, found.value, position.weight, is_candidate, found.is_estimate)


def _order(row: RankedGuess, weight: Amount, objective: Objective) -> tuple[object, ...]:
    """Guesses with a strategy come first, then estimates, then those with only a bound."""
    value = row.value(weight)
    if objective.upper(value) is None:
        return 1, row.cannot_finish, row.average is None, row.average or value.lower
    return 0, objective.place(value), not row.is_candidate


def _with_regret(row: RankedGuess, best: RankedGuess, weight: Amount, objective: Objective) -> RankedGuess:
    """`best` is proved best."""
    regret = objective.regret(row.value(weight), best.value(weight))
    return replace(row, regret=regret) if row.optimal else row
