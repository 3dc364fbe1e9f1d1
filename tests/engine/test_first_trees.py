"""Good trees early in a search."""

import pytest

from unriddle import NoStrategyError, solve
from unriddle.budget import Budget
from unriddle.engine.anytime.improve import SubtreeImprover
from unriddle.engine.bisection import bisection_paths
from unriddle.games.rules import Rules
from unriddle.kinds.solve import search_game
from unriddle.search.driver import Result
from unriddle.search.options import Options, Resources
from unriddle.search.paths import tree_from_paths


def replayed(search, paths):
    return search.confirm(Result(tree_from_paths(search.problem, paths), 0))


@pytest.mark.parametrize("size", [2, 3, 10, 31, 50])
@pytest.mark.parametrize("first", [None, "1", "2"])
def test_bisection_is_optimal_for_the_goal_reveal_and_valid_for_determine(size, first):
    for goal in "reveal", "determine":
        search = search_game(Rules.of(f"number:{size}", goal), Options(first=first), Resources())
        tree = replayed(search, bisection_paths(search.problem, first and int(first) - 1))
        best = solve(f"number:{size}", goal=goal, first=first).total
        assert tree.total == best if goal == "reveal" else tree.total >= best


def test_a_number_game_with_no_room_for_its_matrix_is_bisected():
    solution = solve("number:8191", time_limit=600, memory=1 << 20)
    assert (solution.total, solution.worst, solution.nodes) == (12 * 8192 + 1, 13, 0)


def test_any_tree_keeps_to_a_limit_that_the_heuristic_misses():
    search = search_game(Rules.of("mastermind"), Options(max_guesses=5), Resources())
    assert replayed(search, search.greedy_paths("entropy", Budget())).worst == 6
    assert replayed(search, search.runs(Budget()).any_tree()).worst == 5
    with pytest.raises(NoStrategyError):
        search_game(Rules.of("mastermind"), Options(max_guesses=4), Resources()).runs(Budget()).any_tree()


def test_rival_openings_are_tried_where_only_candidates_are_guessed():
    search = search_game(Rules.of("mastermind", consistent=True), Options(), Resources())
    search.best.offer(search.greedy_paths("entropy", Budget(), opening=0))
    assert search.best.cost >= 6359  # the optimum after 1111
    SubtreeImprover(search)._compare_openings(Budget())
    assert replayed(search, search.best.paths).total < 5743  # the optimum after 1234
