"""Chooses among the searches on a list of candidates with true replies."""

from unriddle import limits
from unriddle.engine.anytime.anytime_search import AnytimeSearch
from unriddle.engine.matrix_search import MatrixSearch, WorkspaceSupplier
from unriddle.errors import InputError
from unriddle.games.game import Game, generates
from unriddle.games.rules import Rules
from unriddle.kinds.position import check_session
from unriddle.search.listed_search import ListedSearch, SettledSearch
from unriddle.search.memory import plan
from unriddle.search.objective import no_chance
from unriddle.search.options import Options, Resources
from unriddle.search.problem import Problem
from unriddle.search.timing import first_tree_budget, no_time_for_tree


def check_whole(game: Game, options: Options, resources: Resources) -> None:
    """Refuse a search of the whole game that cannot succeed, before anything is listed."""
    has_matrix = not generates(game)
    check_session(game, options, resources, has_matrix)
    game.reply_matrix.check_method(options.method)
    if not has_matrix:
        return
    if not options.is_greedy and not resources.budget.is_limited:
        plan(game, game.secret_count, resources.thread_count, resources.memory)
    if game.guess_count > limits.MAX_LISTED:
        _ = game.guesses  # refuses
    if first_tree_budget(game, resources, game.secret_count).is_spent:
        raise no_time_for_tree(game, game.secret_count, resources)


def search_whole(rules: Rules, options: Options, resources: Resources) -> ListedSearch:
    problem, is_chance = Problem.whole(rules), options.objective.within is not None
    if options.method != "exact" or generates(rules.game) or problem.is_settled or is_chance:
        return search_problem(problem, options, resources)
    if resources.checkpoint is not None or resources.cluster is not None:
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
        from unriddle.kinds.logic.generated_search import GeneratedSearch

        return GeneratedSearch(problem, options, resources)
    kind = MatrixSearch if options.is_greedy or not resources.budget.is_limited else AnytimeSearch
    return kind(problem, options, resources, workspace)
