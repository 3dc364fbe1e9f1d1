"""`advise`: the next move from any position."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from unriddle.advice.result import Advice, Choice
from unriddle.budget import USUAL_TIME_LIMIT
from unriddle.choices import Heuristic, Method, Objective, Scoring
from unriddle.errors import InputError, NoStrategyError, Remedy, UnriddleError
from unriddle.files import FilePath
from unriddle.games.arrays import History
from unriddle.games.game import Goal, guesses_name_secrets
from unriddle.games.history import TypedHistory, read_excluded, read_rows
from unriddle.games.load import GameLike, load_game
from unriddle.games.rules import Number, Rules, excluding
from unriddle.games.weights import Weights
from unriddle.kinds.cache import Cache
from unriddle.kinds.evaluation import Evaluation
from unriddle.kinds.position import Position
from unriddle.kinds.registry import after_or_nearest, position_class, start
from unriddle.search.objective import objective_within
from unriddle.search.options import Options, Resources
from unriddle.search.solution import Callback
from unriddle.search.value import Value
from unriddle.strategy.storage import as_strategy
from unriddle.strategy.tree import Strategy

_LIKELIEST = 8


def advise(
    game: GameLike,
    history: TypedHistory = (),
    *,
    objective: Objective | None = None,
    within: int | None = None,
    goal: Goal | None = None,
    max_guesses: int | None = None,
    consistent: bool = False,
    first: str | None = None,
    weights: Weights | None = None,
    miss_cost: Number | None = None,
    accuracy: Number | None = None,
    method: Method | Scoring = "exact",
    heuristic: Heuristic | None = None,
    branching: int | None = None,
    depth: int | None = None,
    strategy: Strategy | FilePath | None = None,
    time_limit: float | None = USUAL_TIME_LIMIT,
    effort: float | None = None,
    cache: bool = True,
    threads: int | None = None,
    memory: int | None = None,
    progress: Callback = None,
    exclude: Iterable[str] = (),
) -> Advice:
    """The best guess after `history`, whose rows are like `"1122=1A0B"` or `("1122", "1A0B")`.

    Ties go to the better worst case, then to a candidate, then to the least guess. The options are those of `solve`,
    but `max_guesses` and `within` count the history too, and `first` is the next guess. `strategy` is followed for as
    long as the history has followed it. Raises `ContradictionError` if no secret fits, but a table gives its `nearest`
    rows. If `max_guesses` cannot be promised it raises `NoStrategyError`, whose `advice` has the best chance.

    A game's own turns are guaranteed where that is possible, and otherwise the best chance is played for. The guesses
    in `exclude` are neither recommended nor candidates.

    Where no complete strategy fits into `time_limit`, the advice is an `estimate`, and does not promise `max_guesses`.
    `effort` limits the work in place of the usual time limit, and gives the same advice on any machine under any load.

    The objective is `average` unless replies may be false. Then it is `worst`, which `lower_bound` and `worst` bound.

    With errors or chances the advice may be to stop: it then has an `answer`, and no guess. Under `accuracy` it follows
    the key that `solve` finds, and keeps to that key's miss cost if the history leaves it.
    """
    game = load_game(game)
    aim = objective_within(game, objective, within)
    options = Options(aim, method, max_guesses, first, heuristic, branching, depth)
    resources = Resources(threads, memory, time_limit, progress, effort=effort)
    rules = Rules.of(game, goal, consistent, weights, miss_cost, accuracy)
    position, followed = position_for(rules, history, options, resources, exclude, strategy, goal, after_or_nearest)
    if not position.is_slow_to_reach:
        resources = resources.afresh()
    try:
        return _advise(position, options, resources, Cache(cache), followed, with_alternatives=True)
    except NoStrategyError as error:
        error.advice = _despite_limit(position, options, resources, Cache(cache))
        raise


def position_for(
    rules: Rules,
    history: TypedHistory,
    options: Options,
    resources: Resources,
    exclude: Iterable[str],
    strategy: Strategy | FilePath | None = None,
    goal: Goal | None = None,
    reach: Callable[[Position, History], Position] = lambda opening, rows: opening.after(rows),
) -> tuple[Position, Strategy | None]:
    """The position that the arguments of `advise` describe, and the strategy to follow, which `goal` applies to."""
    game, weights, rows = rules.game, rules.given_weights, read_rows(rules.game, history)
    if excluded := read_excluded(game, exclude):
        if strategy is not None:
            raise InputError("A strategy has its guesses fixed, so none can be excluded. Leave out one of the two.")
        rules = excluding(rules, excluded - {guess for guess, reply in rows if game.is_win(reply)})
    if strategy is not None and options.objective.within is not None:
        raise InputError("A strategy has its guesses fixed, so it cannot play for the objective chance.")
    kind = position_class(rules.game)
    if strategy is None:
        kind.check_advice(game, len(rows), resources)
    position = kind.for_advice(rules, resources).suited_to(options, has_strategy=strategy is not None)
    followed = None if strategy is None else as_strategy(strategy, game, goal)
    if followed and (followed.goal != rules.goal or followed.weights or game.traits.has_risk):
        rules = rules_to_follow(rules, followed)
        position, weights = start(rules, resources.afresh().budget), rules.given_weights
    if weights is not None:
        _ = position.rules.weights  # a bad file is refused even if the game is over
    return reach(position, rows), followed


def rules_to_follow(rules: Rules, strategy: Strategy) -> Rules:
    """With the strategy's goal, and with its weights and its miss cost where the rules have none."""
    if rules.accuracy is not None:
        remedy = Remedy("Leave out {}.", "accuracy")
        raise InputError("A strategy has its questions fixed, and with them its accuracy.", remedy=remedy)
    weights = strategy.weights if rules.given_weights is None else rules.given_weights
    followed = Rules.of(rules.game, strategy.goal, rules.consistent, weights)
    return replace(followed, miss_cost=strategy.miss_cost if rules.miss_cost is None else rules.miss_cost)


def _despite_limit(position: Position, options: Options, resources: Resources, cache: Cache) -> Advice | None:
    """The best chance to keep to a limit that cannot be promised. None in a game that does not take that objective."""
    if options.max_guesses:
        with suppress(UnriddleError):
            aim = objective_within(position.game, "chance", options.objective.within or options.max_guesses)
            return _advise(position, replace(options, objective=aim, max_guesses=None), resources, cache, None)
    return None


def advise_at(
    position: Position, options: Options, resources: Resources, cache: Cache, strategy: Strategy | None = None
) -> Advice:
    """The search gets the whole budget."""
    return _advise(position, options, resources.afresh(), cache, strategy)


def _advise(
    position: Position,
    options: Options,
    resources: Resources,
    cache: Cache,
    strategy: Strategy | None,
    with_alternatives: bool = False,
) -> Advice:
    if not position.fits:
        hint = Evaluation((), Value()) if position.is_over else position.recommend(options, resources, cache)
        return replace(_describe(position, hint), answer=None)
    if position.is_over and position.rules.accuracy is None:  # an accuracy leaves the miss cost to be found
        return _describe(position, Evaluation((), position.final_value))
    position = position.suited_to(options, has_strategy=strategy is not None)
    found = position.follow(strategy, options) if strategy and options.first is None else None
    found = found or position.recommend(options, resources, cache)
    if not found.guesses:
        return _describe(position.stopped(found.answer), found)
    advice, within, left = _compare_with_candidate(position, found), options.objective.within, position.turns_left
    if with_alternatives:
        others = position.runners_up(found, options, resources, cache)
        advice = replace(advice, alternatives=tuple(filter(None, map(Choice.of, others))))
    wins = None if found.value.misses is None else int(position.weight) - found.value.misses
    chance = None if wins is None else Fraction(wins, position.weight)
    if within is not None:
        return replace(
            advice, within=within, turns_left=max(within - len(position.history), 0), wins=wins, chance=chance
        )
    if left is None or options.max_guesses is not None:
        return advice
    if advice.worst is not None and advice.worst <= left:
        chance = Fraction(1)
    return replace(advice, turns_left=left, chance=chance if left else Fraction(0))


def _describe(position: Position, found: Evaluation) -> Advice:
    names, count = position.census()
    guess, total = next(iter(found.preferred), None), found.value.total
    cells = {} if guess is None else position.reply_counts(guess)
    return Advice(
        game=position.game,
        history=position.history,
        candidates=names,
        count=count,
        answer=position.answer,
        guess=guess,
        total=total,
        average=None if total is None else Fraction(total, position.weight if total else 1),
        worst=found.value.worst,
        optimal=found.value.proved,
        lower_bound=found.value.lower,
        tied=found.tied,
        estimate=found.is_estimate,
        cells=dict(sorted(cells.items(), key=lambda item: (-item[1], item[0]))),
        source=found.source,
        seconds=found.seconds,
        likely=position.likely,
        likeliest=(position.chances if position.game.traits.shares_answers else position.likeliest)(_LIKELIEST),
        steps=() if guess is None else position.steps_before(guess),
        letters=position.letters,
        basis=position.basis,
        notices=position.notices,
        cost=found.value.cost,
        worst_cost=found.value.worst_cost,
        risk=found.value.risk,
        accuracy=found.value.accuracy,
        miss_cost=found.value.miss_cost,
        **vars(position.details()),
        **position.rules.weight_flags,
    )


def _compare_with_candidate(position: Position, found: Evaluation) -> Advice:
    """The advice, with the best guess that could win at once and the reason for not playing it."""
    advice, choice = _describe(position, found), Choice.of(found)
    if choice is None:
        return advice
    if any(map(position.game.is_win, advice.cells)):
        return replace(advice, candidate=choice)
    rival = Choice.of(found.winning) if found.winning else None
    needs_reason = position.rules.goal == "reveal" and position.count > 1 and guesses_name_secrets(position.game)
    return replace(advice, candidate=rival, reason=_reason(position, choice, rival) if needs_reason else None)


def _reason(position: Position, choice: Choice, rival: Choice | None) -> str:
    effect = _effect(position.reply_counts(choice.guess))
    reason = f"{choice.guess} cannot be the secret, but of the {position.count} candidates it {effect}."
    if rival is None:
        return reason
    costs = []
    if rival.total != choice.total:
        costs.append(f"totals {rival.total} against {choice.total}")
    if rival.worst != choice.worst:
        costs.append(f"may need {rival.worst} guesses against {choice.worst}")
    effect, outcome = _effect(position.reply_counts(rival.guess)), " and ".join(costs) or "does as well"
    return f"{reason} The best candidate, {rival.guess}, {effect}, and {outcome}."


def _effect(cells: Mapping[str, int]) -> str:
    largest = max(cells.values())
    return "tells all of them apart" if largest == 1 else f"makes {len(cells)} cells of up to {largest}"
