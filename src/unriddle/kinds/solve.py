"""`solve`: check the request, and search the starting position."""

from collections.abc import Collection

from unriddle.choices import Heuristic, Method, Objective, Pruning, Scoring
from unriddle.files import FilePath
from unriddle.games.game import Game, Goal
from unriddle.games.listing import list_in_time
from unriddle.games.load import GameLike, load_game
from unriddle.games.rules import Number, Rules
from unriddle.games.weights import Weights
from unriddle.kinds.registry import position_class
from unriddle.search.driver import Search
from unriddle.search.objective import objective_within
from unriddle.search.options import Options, Resources
from unriddle.search.solution import Callback, Solution


def solve(
    game: GameLike,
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
    time_limit: float | None = None,
    effort: float | None = None,
    threads: int | None = None,
    memory: int | None = None,
    checkpoint: FilePath | None = None,
    cluster: str | None = None,
    without: Collection[Pruning] = (),
    progress: Callback = None,
) -> Solution:
    """A strategy for `game`. The method `exact` finds the best of those that obey the options, and proves it best.

    The objective is `average` unless the game has lies or is `ulam`, which allow only `worst`. `chance` finds the
    most secrets, or weight, in at most `within` guesses, by default the game's own turns.
    `consistent` allows only guesses that could be the secret. `first` fixes the opening. `method` may be a function
    that scores a guess by the sizes of its cells. Under `two-phase`, the first `depth` guesses are each chosen among
    the `branching` best by `heuristic`. `memory` is in bytes. `progress` is called several times a second.
    The tree does not depend on `threads` or `memory`. After `time_limit` seconds the best tree so far is returned.
    `effort` limits the work instead, and gives the same tree on any machine. 1 is about a second of one core.
    An exact search can be resumed from the folder `checkpoint`, and spread over the Dask scheduler at `cluster`, or
    `"local"`. Ctrl-C raises `Interrupted` with the best solution so far, if there is one.
    `without` names pruning rules to switch off, which changes only the time.

    In a table with errors or chances, the key names one name and has the least `risk`: its expected cost, plus
    `miss_cost` times the chance of a wrong name. `accuracy`, such as 0.97 or `"97%"`, finds the miss cost instead.

    Raises `NoStrategyError` if no strategy obeys the options, and `NotFoundError` if an inexact method found none
    or the time limit is too short for any.
    """
    resources = Resources(threads, memory, time_limit, progress, checkpoint, cluster, effort)
    rules = Rules.of(game_to_solve(game, checkpoint), goal, consistent, weights, miss_cost, accuracy)
    options = Options(
        objective_within(rules.game, objective, within),
        method,
        max_guesses=max_guesses,
        first=first,
        heuristic=heuristic,
        branching=branching,
        depth=depth,
        without=without,
    )
    return search_game(rules, options, resources).solve_or_salvage()


def game_to_solve(game: GameLike, checkpoint: FilePath | None) -> Game:
    if checkpoint is None:
        return load_game(game)
    from unriddle.engine.anytime.checkpoint import game_to_resume

    return game_to_resume(game, checkpoint)


def search_game(rules: Rules, options: Options, resources: Resources) -> Search:
    """The search of the starting position. A game that is too large is refused before anything is listed."""
    kind = position_class(rules.game)
    list_in_time(rules.game, resources.budget)
    kind.check_solve(rules.game, options, resources)
    return kind.whole(rules, resources.afresh().budget).search(options, resources)
