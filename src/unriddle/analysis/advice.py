"""The next move from any position."""

import dataclasses
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

import numpy as np

from unriddle.analysis import fibble, lies, patterns, ulam
from unriddle.analysis.doubts import Doubt, Evidence, Layer, weigh, weigh_ranges
from unriddle.analysis.position import locate, read_rows
from unriddle.analysis.unlisted import look_ahead
from unriddle.analysis.verdict import Best, Verdict, judge
from unriddle.clock import Deadline
from unriddle.errors import InputError, NoStrategyError, NotFoundError, TooLargeError
from unriddle.files import FilePath
from unriddle.games.fibble import FibbleGame
from unriddle.games.game import Game, Goal, History, as_goal
from unriddle.games.history import TypedHistory, parse_rows, require_replies
from unriddle.games.lies import NO_AVERAGE, LyingGame
from unriddle.games.load import load_game
from unriddle.games.pegs import PegGame
from unriddle.games.reasoner import Reasoner
from unriddle.games.ulam import UlamGame
from unriddle.games.weights import Weights, load_weights
from unriddle.search.options import Heuristic, Method, Objective, Options, Scoring, check_choice, usual_objective
from unriddle.search.problem import Problem
from unriddle.search.solution import Callback
from unriddle.search.solve import solve_problem
from unriddle.strategy.storage import as_strategy
from unriddle.strategy.tree import Leaf, Node, Strategy
from unriddle.strategy.verifier import replay

_TRIAL_SECONDS = 3.0
"""For the search, where patterns can take over."""


@dataclass(frozen=True)
class Choice:
    """A guess, with the total and the worst case from here if it is followed by the best play."""

    guess: str
    total: int
    worst: int


@dataclass(frozen=True)
class Advice:
    game: Game
    history: History
    candidates: tuple[str, ...]
    """Empty where they are too many to name. See `count`."""
    guess: str | None
    """None once the game is over: the secret was guessed or, under `determine`, the answer is known."""
    total: int | None
    """Over the candidates, counting this guess and those after it. None where it is not computed, as with lies."""
    average: Fraction | None
    worst: int | None
    optimal: bool
    lower_bound: int
    tied: tuple[str, ...] = ()
    """Every guess that is as good by the objective, `guess` among them. Empty where that is not known."""
    candidate: Choice | None = None
    """The best guess that could win at once, where there is one and it is known."""
    reason: str | None = None
    """Why `guess` is better, where it cannot be the secret."""
    cells: Mapping[str, int] = field(default_factory=dict)
    """For each reply that `guess` could get, how many candidates give it."""
    source: Literal["search", "cache", "strategy", "patterns"] = field(default="search", compare=False)
    seconds: float = field(default=0.0, compare=False)
    count: int | None = field(kw_only=True)
    """How many candidates there are. None if the time ran out before they were counted."""
    answer: str | None = field(default=None, kw_only=True)
    """What was to be found out, once the game is over."""
    layers: tuple[Layer, ...] = field(default=(), kw_only=True)
    """With `lies=N`: the candidates that contradict no reply, those that contradict one, and so on up to N."""
    doubts: tuple[Doubt, ...] = field(default=(), kw_only=True)
    """Where replies may be false: how suspect each row is."""

    @property
    def ties(self) -> int | None:
        return len(self.tied) if self.tied or self.guess is None else None


def advise(
    game: str | Game,
    history: TypedHistory = (),
    *,
    objective: Objective | None = None,
    goal: Goal | None = None,
    max_guesses: int | None = None,
    consistent: bool = False,
    first: str | None = None,
    weights: Weights | None = None,
    method: Method | Scoring = "exact",
    heuristic: Heuristic | None = None,
    branching: int | None = None,
    depth: int | None = None,
    strategy: Strategy | FilePath | None = None,
    time_limit: float | None = 10.0,
    cache: bool = True,
    threads: int | None = None,
    memory: int | None = None,
    progress: Callback = None,
) -> Advice:
    """The best guess after `history`, whose rows are like `"1122=1A0B"` or `("1122", "1A0B")`.

    Ties go to the better worst case, then to a candidate, then to the least guess. The options are those of `solve`,
    but `max_guesses` counts the history too, and `first` is the next guess. `strategy` is followed for as long as the
    history has followed it. Raises `ContradictionError` if no secret fits.

    The objective is `average` unless replies may be false. Then it is `worst`, which `lower_bound` and `worst` bound.
    """
    game = load_game(game)
    objective = objective or usual_objective(game)
    options = Options(objective, method, max_guesses, first, heuristic, branching, depth, threads, memory, time_limit)
    check_objective(game, options, weights)
    if isinstance(game, UlamGame):
        game._check_rules(as_goal(goal or game.goal), consistent)
        if strategy is not None:
            raise InputError("Advice for ulam is worked out on the spot, so --strategy does not apply.")
        advice = ulam.advise(game, history, options, progress)
        layers, doubts = weigh_ranges(game, advice.history)
        return dataclasses.replace(advice, total=None, average=None, layers=layers, doubts=doubts)
    if isinstance(game, FibbleGame):
        if consistent or strategy is not None or max_guesses is not None or method != "exact" or goal == "determine":
            raise InputError(
                "Advice for Fibble comes from one heuristic, so --method, --max-guesses, --strategy, --consistent "
                "and --goal determine do not apply."
            )
        as_goal(goal or game.goal)
        return _fibble(game, history, options)
    if isinstance(game, LyingGame):
        game._check_rules(as_goal(goal or game.goal), consistent)
        plan = None if strategy is None else as_strategy(strategy, game, goal)
        return _with_lies(game, history, options, plan, cache, progress)
    if game._reasoner is not None and not game._reasoner.is_listed:
        check_choice("goal", goal or game.goal, Goal)
        game._check_rules(goal or game.goal, consistent)
        if method != "exact" or any(option is not None for option in (max_guesses, weights, strategy)):
            raise TooLargeError(
                f"{game.spec} has too many secrets to list for --method, --max-guesses, --weights or --strategy."
            )
        return _unlisted(game, game._reasoner, history, options)
    is_free = method == "exact" and objective != "worst-then-average" and max_guesses is None and strategy is None
    if is_free and (covered := patterns.covering(game, goal, consistent, weights)):
        return _by_patterns(covered, read_rows(game, history), options, cache, progress)
    followed = None if strategy is None else as_strategy(strategy, game, goal)
    whole = whole_game(game, followed.goal if followed else goal, consistent, weights)
    return _by_search(whole, history, options, followed, cache, progress)


def _by_search(
    whole: Problem, history: TypedHistory, options: Options, followed: Strategy | None, cache: bool, progress: Callback
) -> Advice:
    game = whole.game
    rows, candidates = locate(whole.game, history)
    problem = whole.narrowed(candidates, rows)
    if is_over(problem):
        names = tuple(problem.names)
        return Advice(
            game, rows, names, None, 0, Fraction(0), 0, True, 0, count=len(names), answer=game.answer(names[0])
        )
    if followed and options.first is None and (verdict := _follow(followed, problem, options)):
        return dataclasses.replace(_describe(problem, verdict), source="strategy")
    return _describe(problem, best_from(whole, problem, options, cache, progress))


def _by_patterns(game: PegGame, rows: History, options: Options, cache: bool, progress: Callback) -> Advice:
    left, start = patterns.Candidates.after(game, rows), time.perf_counter()
    names = tuple(left) if left.are_few else ()
    if rows and rows[-1][1] == game.winning_reply:
        return Advice(game, rows, names, None, 0, Fraction(0), 0, True, 0, count=1, answer=names[0])
    if left.suit_search:
        trial = dataclasses.replace(options, time_limit=min(options.time_limit or _TRIAL_SECONDS, _TRIAL_SECONDS))
        with suppress(NotFoundError, TooLargeError):
            advice = _by_search(whole_game(game, None, False, None), rows, trial, None, cache, progress)
            if advice.optimal:
                return advice
    value, guess = left.best(options.objective, None if options.first is None else game.parse_guess(options.first))
    total, worst = (None, value) if options.objective == "worst" else (value, None)
    return Advice(
        game,
        rows,
        names,
        guess,
        total,
        None if total is None else Fraction(total, len(left)),
        worst,
        True,
        value,
        cells=_largest_first({reply: len(cell) for reply, cell in left.cells(guess).items()}),
        source="patterns",
        seconds=time.perf_counter() - start,
        count=len(left),
    )


def check_objective(game: Game, options: Options, weights: Weights | None) -> None:
    """Refuse what only an average needs, for a game that has none."""
    if not game._has_average and (weights is not None or options.objective != "worst"):
        reason = NO_AVERAGE if game.lies or isinstance(game, FibbleGame) else "ulam has only the objective worst."
        raise InputError("Weights shape only an average. " * (weights is not None) + reason)


def _with_lies(
    game: LyingGame, history: TypedHistory, options: Options, plan: Strategy | None, cache: bool, progress: Callback
) -> Advice:
    evidence = weigh(game, history)
    rows, limit = evidence.history, options.max_guesses
    if evidence.is_over:
        return _doubtful(evidence, None)
    if plan and options.first is None and (node := _reached(plan, rows)):
        worst = replay(dataclasses.replace(plan, tree=node), None, evidence.names, rows).worst
        if limit is None or len(rows) + worst <= limit:
            return _doubtful(evidence, lies.Bounds(node.guess, lies.least_worst(evidence), worst, source="strategy"))
    return _doubtful(evidence, lies.best_guess(game, rows, options, cache, progress))


def _fibble(game: FibbleGame, history: TypedHistory, options: Options) -> Advice:
    evidence, deadline = weigh(game, history), Deadline.after(options.time_limit)
    first = None if options.first is None else game.parse_guess(options.first)
    return _doubtful(
        evidence, None if evidence.is_over else fibble.good_guess(game, evidence.candidates, first, deadline)
    )


def _doubtful(evidence: Evidence, found: lies.Bounds | None) -> Advice:
    game, names = evidence.game, evidence.names
    over = Advice(
        game,
        evidence.history,
        names,
        None,
        None,
        None,
        0,
        True,
        0,
        count=len(names),
        answer=game.answer(names[0]),
        layers=evidence.layers(),
        doubts=evidence.doubts(),
    )
    if found is None:
        return over
    return dataclasses.replace(
        over,
        guess=found.guess,
        worst=found.upper,
        optimal=found.lower == found.upper,
        lower_bound=found.lower,
        cells=_largest_first(game._fitting_replies(found.guess, evidence.candidates)),
        source=found.source,
        seconds=found.seconds,
        answer=None,
    )


def _unlisted(game: Game, reasoner: Reasoner, history: TypedHistory, options: Options) -> Advice:
    rows, start = require_replies(parse_rows(game, history)), time.perf_counter()
    first = None if options.first is None else game.parse_guess(options.first)
    found = look_ahead(game, reasoner, rows, first, options.time_limit)
    names, count = found.candidates, found.count
    if found.guess is None:
        return Advice(game, rows, names, None, 0, Fraction(0), 0, True, 0, count=count, answer=found.answer)
    bound, seconds = found.bounds[options.objective == "worst"], time.perf_counter() - start
    return Advice(
        game, rows, names, found.guess, None, None, None, False, bound, cells=found.cells, seconds=seconds, count=count
    )


def whole_game(game: str | Game, goal: Goal | None, consistent: bool, weights: Weights | None) -> Problem:
    game = load_game(game)
    goal = as_goal(goal or game.goal)
    game._check_rules(goal, consistent)
    return Problem(game, goal, consistent, np.arange(len(game.secrets)), load_weights(game, weights))


def is_over(problem: Problem) -> bool:
    won = any(reply == problem.game.winning_reply for _, reply in problem.history)
    return won or (problem.goal == "determine" and problem.is_settled)


def best_from(whole: Problem, problem: Problem, options: Options, cache: bool, progress: Callback = None) -> Verdict:
    """As `judge`, for any position that is not over, and with `max_guesses` counting its history."""
    limit, played = options.max_guesses, len(problem.history)
    here = dataclasses.replace(options, max_guesses=None if limit is None else max(limit - played, 0))
    try:
        if not problem.is_settled:
            return judge(whole, problem, here, cache, progress)
        solution = solve_problem(problem, here)
    except NoStrategyError as error:
        if limit is None or not played:
            raise
        raise NoStrategyError(
            f"After {played} of {limit} guesses, {len(problem.candidates)} candidates remain. {error} "
            "Leave out --max-guesses for the best advice without that promise."
        ) from None
    best = Best((str(solution.first),), solution.total, solution.worst)
    return Verdict(best, True, solution.value, best.guesses, best if solution.worst == 1 else None)


def _reached(strategy: Strategy, history: History) -> Node | None:
    node: Node | Leaf | None = strategy.tree
    for guess, reply in history:
        node = node.next.get(reply) if isinstance(node, Node) and node.guess == guess else None
    return node if isinstance(node, Node) else None


def _follow(strategy: Strategy, problem: Problem, options: Options) -> Verdict | None:
    if (node := _reached(strategy, problem.history)) is None:
        return None
    score = replay(dataclasses.replace(strategy, tree=node), problem.weights, problem.names, problem.history)
    if options.max_guesses is not None and len(problem.history) + score.worst > options.max_guesses:
        return None
    total, worst = problem.counting_bounds()
    lower, value = (worst, score.worst) if options.objective == "worst" else (total, score.total)
    optimal = lower == value and (options.objective == "average" or worst == score.worst)
    return Verdict(Best((node.guess,), score.total, score.worst), optimal, lower)


def _describe(problem: Problem, verdict: Verdict) -> Advice:
    best, winning, names = verdict.best, verdict.winning, problem.names
    guess = verdict.preferred[0]
    choice = Choice(guess, best.total, best.worst)
    cells = _cells(problem, guess)
    can_win = problem.game.winning_reply in cells
    rival = Choice(winning.guesses[0], winning.total, winning.worst) if winning else None
    candidate = choice if can_win else rival
    is_odd = not can_win and problem.game.winning_reply is not None and problem.goal == "reveal" and len(names) > 1
    return Advice(
        problem.game,
        problem.history,
        tuple(names),
        guess,
        best.total,
        Fraction(best.total, problem.weight),
        best.worst,
        verdict.optimal,
        verdict.lower_bound,
        verdict.tied or (),
        candidate,
        _reason(problem, choice, cells, candidate) if is_odd else None,
        cells,
        "cache" if verdict.cached else "search",
        verdict.seconds,
        count=len(names),
    )


def _cells(problem: Problem, guess: str) -> dict[str, int]:
    return _largest_first({reply: len(cell) for reply, cell in problem.game._cells(guess, problem.candidates).items()})


def _largest_first(sizes: Mapping[str, int]) -> dict[str, int]:
    return dict(sorted(sizes.items(), key=lambda item: (-item[1], item[0])))


def _reason(problem: Problem, choice: Choice, cells: Mapping[str, int], rival: Choice | None) -> str:
    def split(cells: Mapping[str, int]) -> str:
        largest = max(cells.values())
        return "tells all of them apart" if largest == 1 else f"makes {len(cells)} groups of up to {largest}"

    reason = f"{choice.guess} cannot be the secret, but of the {len(problem.names)} candidates it {split(cells)}."
    if rival is None:
        return reason
    costs = [f"totals {rival.total} against {choice.total}"] * (rival.total != choice.total)
    costs += [f"may need {rival.worst} guesses against {choice.worst}"] * (rival.worst != choice.worst)
    outcome = f"and {' and '.join(costs)}" if costs else "and does as well"
    return f"{reason} The best candidate, {rival.guess}, {split(_cells(problem, rival.guess))}, {outcome}."
