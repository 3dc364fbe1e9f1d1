"""`rank`: the value of the best guesses, of named ones, or of all."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from unriddle import clock
from unriddle.advice.advise import position_for
from unriddle.choices import Heuristic, Method, Objective, Scoring
from unriddle.errors import InputError, NoStrategyError, NotFoundError, Remedy
from unriddle.games.game import Game, Goal
from unriddle.games.history import TypedHistory, parse_played
from unriddle.games.load import load_game
from unriddle.games.weights import Weights
from unriddle.kinds.cache import Cache
from unriddle.kinds.position import Position
from unriddle.kinds.ranking import Ranked, RankedGuess, Ranking
from unriddle.search.listed_search import require_legal
from unriddle.search.objective import objective_within
from unriddle.search.options import Options, Resources, check_number
from unriddle.search.solution import Callback
from unriddle.strategy.verifier.replay import Amount

_USUAL_TOP = 10


def rank(
    game: str | Game,
    history: TypedHistory = (),
    *,
    top: int | None = None,
    all: bool = False,
    guess: str | Iterable[str] = (),
    objective: Objective | None = None,
    within: int | None = None,
    goal: Goal | None = None,
    max_guesses: int | None = None,
    consistent: bool = False,
    weights: Weights | None = None,
    method: Method | Scoring = "exact",
    heuristic: Heuristic | None = None,
    branching: int | None = None,
    depth: int | None = None,
    time_limit: float | None = 10.0,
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
    resources = Resources(threads, memory, time_limit, progress)
    position = position_for(game, history, options, resources, goal, consistent, weights, exclude)[0].for_ranking()
    named = list(dict.fromkeys(_legal(position, text) for text in typed))
    began, found = clock.now(), Ranked([], None, True)
    if not position.is_over:
        top = None if all else top or _USUAL_TOP
        found = _rank(position.suited_to(options), named, top, options, resources.afresh(), Cache(cache))
    rows = tuple(replace(row, regret=_regret(row, found, options)) for row in found.rows)
    optimal = (bool(named) or found.is_best_proved) and not any(not row.optimal for row in rows)
    best = found.best and replace(found.best, regret=_regret(found.best, found, options))
    if best and not found.is_best_proved:  # a named guess may have been searched further
        best = min([best, *rows], key=lambda row: _order(row, options))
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
            searched[guess] = RankedGuess(guess, optimal=True)
        except NotFoundError:
            searched[guess] = RankedGuess(guess, lower_bound=0)
    rows = [searched[at] if guess == at else replace(searched[at], guess=guess) for guess, at in leaders.items()]
    rows.sort(key=lambda row: _order(row, options))
    if named or rows[0].cannot_finish:  # where no guess can finish, this raises the reason
        with suppress(NotFoundError):
            best = _evaluate(position, options, resources, cache)
            return Ranked(rows, best, best.optimal)
        return Ranked(rows, None, False)
    if rows[0].average is None and _value(rows[0], options) is None:  # no strategy was found, so the estimate leads
        with suppress(NotFoundError):
            advised = position.recommend(options, resources, cache).preferred[0]
            rows.sort(key=lambda row: row.guess != advised)
    is_proved = not any(not row.optimal for row in rows)
    return Ranked([row for row in rows[:top] if top is None or not row.cannot_finish], rows[0], is_proved)


def _evaluate(position: Position, options: Options, resources: Resources, cache: Cache) -> RankedGuess:
    found = position.evaluate(options, resources, cache)
    best, guess = found.value, found.preferred[0]
    wins = None if found.is_estimate or best.misses is None else position.weight - best.misses
    return RankedGuess(
        guess,
        None if found.is_estimate else best.total,
        best.worst,
        lower_bound=best.lower,
        optimal=best.proved,
        average=None if best.total is None else Fraction(best.total, position.weight),
        is_candidate=position.game.winning_reply is not None
        and any(map(position.game.is_win, position.reply_counts(guess))),
        cost=best.cost,
        worst_cost=best.worst_cost,
        wins=wins,
        chance=None if wins is None else Fraction(wins, position.weight),
    )


def _measures(row: RankedGuess) -> tuple[Amount | None, Amount | None]:
    """What stands for the total and for the worst case."""
    return (row.total, row.worst) if row.cost is None else (row.cost, row.worst_cost)


def _value(row: RankedGuess, options: Options) -> Amount | None:
    total, worst = _measures(row)
    return total if options.objective.minimises_cost else worst


def _order(row: RankedGuess, options: Options) -> tuple[object, ...]:
    total, worst = _measures(row)
    total = total if options.objective.minimises_cost else 0
    if total is None or _value(row, options) is None:
        return 1, row.cannot_finish, row.average is None, row.average or row.lower_bound or 0
    return 0, -(row.wins or 0), options.objective.rank(total, worst or 0), not row.is_candidate


def _regret(row: RankedGuess, found: Ranked, options: Options) -> Amount | None:
    """None where one figure does not tell the loss, as for a lower total with a greater worst case."""
    best = found.best
    if best is None or not found.is_best_proved or not row.optimal or row.cannot_finish:
        return None
    if options.objective.within is not None and row.wins is not None and best.wins is not None:
        return best.wins - row.wins
    if row.wins != best.wins or (options.objective.has_two_stages and _measures(row)[1] != _measures(best)[1]):
        return None
    value, least = _value(row, options), _value(best, options)
    return None if value is None or least is None else value - least
