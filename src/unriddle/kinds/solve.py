"""`solve`: check the request, and choose the search that suits the game."""

from collections.abc import Collection

import numpy as np

from unriddle import limits
from unriddle.choices import Heuristic, Method, Objective, Pruning, Scoring
from unriddle.engine.anytime.anytime_search import AnytimeSearch
from unriddle.engine.matrix_search import MatrixSearch, WorkspaceSupplier
from unriddle.errors import InputError
from unriddle.files import FilePath
from unriddle.games.game import Game, Goal, generates, require_plain, rich_table
from unriddle.games.listing import list_in_time
from unriddle.games.load import load_game
from unriddle.games.rules import Rules
from unriddle.games.weights import Weights
from unriddle.kinds.boards.boards_search import BoardsSearch
from unriddle.kinds.diagnosis.key_search import KeySearch
from unriddle.kinds.lies.lying_search import LyingSearch
from unriddle.kinds.logic.generated_search import GeneratedSearch
from unriddle.kinds.ranges.ulam_search import UlamSearch
from unriddle.search.driver import Search
from unriddle.search.listed_search import ListedSearch, SettledSearch
from unriddle.search.memory import plan
from unriddle.search.objective import no_chance, objective_within
from unriddle.search.options import Options, Resources
from unriddle.search.problem import Problem
from unriddle.search.solution import Callback, Solution
from unriddle.search.timing import first_tree_deadline, no_time_for_tree


def solve(
    game: str | Game,
    *,
    objective: Objective | None = None,
    within: int | None = None,
    goal: Goal | None = None,
    max_guesses: int | None = None,
    consistent: bool = False,
    first: str | None = None,
    weights: Weights | None = None,
    method: Method | Scoring = "exact",
    heuristic: Heuristic | None = None,
    branching: int | None = None,
    depth: int | None = None,
    time_limit: float | None = None,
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
    An exact search can be resumed from the folder `checkpoint`, and spread over the Dask scheduler at `cluster`, or
    `"local"`. Ctrl-C raises `Interrupted` with the best solution so far, if there is one.
    `without` names pruning rules to switch off, which changes only the time.

    Raises `NoStrategyError` if no strategy obeys the options, and `NotFoundError` if an inexact method found none
    or the time limit is too short for any.
    """
    resources = Resources(threads, memory, time_limit, progress, checkpoint, cluster)
    rules = Rules.of(game_to_solve(game, checkpoint), goal, consistent, weights)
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


def game_to_solve(game: str | Game, checkpoint: FilePath | None) -> Game:
    if checkpoint is None:
        return load_game(game)
    from unriddle.engine.anytime.checkpoint import game_to_resume

    return game_to_resume(game, checkpoint)


def search_game(rules: Rules, options: Options, resources: Resources) -> Search:
    """The search that suits a whole game. A game that is too large is refused before anything is listed."""
    game = rules.game
    list_in_time(game, resources.deadline)
    has_matrix = game.traits.has_average and not generates(game) and game.boards is None
    is_session = resources.checkpoint is not None or resources.cluster is not None
    if is_session:
        require_plain(game, "A checkpoint or a cluster")
        if options.objective.within is not None:
            raise InputError("A checkpoint or a cluster does not apply to the objective chance.")
    if rich_table(game):
        return KeySearch(rules, (), options, resources)
    if is_session and (options.method != "exact" or not has_matrix):
        raise InputError(
            "A checkpoint or a cluster needs the method exact, and a game with a reply matrix and no lies."
        )
    if game.boards:
        return BoardsSearch(game, options, resources)
    if game.number_ranges:
        return UlamSearch(game, (), options, resources)
    if game.lies:
        plan(game, game.secret_count, 1, resources.memory)
        return LyingSearch(game, (), np.full(game.secret_count, game.lies), options, resources)
    game.reply_matrix.check_method(options.method)
    if has_matrix and not options.is_greedy and resources.time_limit is None:
        plan(game, game.secret_count, resources.thread_count, resources.memory)
    if has_matrix and game.guess_count > limits.MAX_LISTED:
        _ = game.guesses  # refuses
    if has_matrix and first_tree_deadline(resources, game.secret_count).left <= 0:
        raise no_time_for_tree(game, game.secret_count)
    problem = Problem.whole(rules)
    if options.method != "exact" or not has_matrix or problem.is_settled or options.objective.within is not None:
        return search_problem(problem, options, resources)
    if is_session:
        from unriddle.engine.anytime.session_search import Session

        return Session(problem, options, resources)
    return AnytimeSearch(problem, options, resources)


def search_problem(
    problem: Problem, options: Options, resources: Resources, workspace: WorkspaceSupplier = None
) -> ListedSearch:
    """The search that suits a position with true replies. `workspace` supplies one that is kept between searches."""
    generator = problem.game.guess_generator
    if problem.is_settled:
        return SettledSearch(problem, options, resources)
    counts_variables = options.method in ("min-fixed", "expected-fixed")
    if counts_variables and (generator is None or generator.variables is None):
        raise InputError(f"The method {options.method} counts variables, so it needs a game in the language.")
    if options.objective.within is not None:
        if generates(problem.game):
            raise no_chance(problem.game)
        if counts_variables:
            raise InputError(f"The method {options.method} does not take the objective chance.")
        from unriddle.engine.chance import ChanceSearch

        return ChanceSearch(problem, options, resources)
    if counts_variables or generates(problem.game):
        return GeneratedSearch(problem, options, resources)
    kind = MatrixSearch if options.is_greedy or resources.time_limit is None else AnytimeSearch
    return kind(problem, options, resources, workspace)
