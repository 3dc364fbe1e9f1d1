"""The search that takes turns at improving its tree and raising its bound."""

import pytest
from comparisons import assert_agrees, random_case

import unriddle
from unriddle import solve
from unriddle.budget import Budget
from unriddle.engine import snapshots
from unriddle.engine.anytime import anytime_search as anytime
from unriddle.engine.anytime.improve import SubtreeImprover, shortened
from unriddle.games.rules import Rules
from unriddle.kinds.solve import search_game
from unriddle.search.driver import Result
from unriddle.search.options import Options, Resources
from unriddle.search.paths import tree_from_paths


def search_for(spec, **resources):
    return search_game(Rules.of(spec), Options(), Resources(**resources))


@pytest.mark.parametrize("seed", range(40))
def test_taking_turns_agrees_with_brute_force(seed, monkeypatch):
    monkeypatch.setattr(anytime, "_HOPELESS_FROM", 0)
    assert_agrees(*random_case(seed), time_limit=600 if seed % 2 else None)


@pytest.fixture(params=[0, 32], ids=["whole", "cellwise"])
def as_if_large(request, monkeypatch):
    monkeypatch.setattr("unriddle.engine.runs.HEAD_START_FROM", 0)
    monkeypatch.setattr("unriddle.engine.cellwise.MOST_OPENINGS", request.param)


@pytest.mark.usefixtures("as_if_large")
@pytest.mark.parametrize("seed", range(60))
def test_solving_the_likeliest_opening_first_agrees_with_brute_force(seed):
    assert_agrees(*random_case(seed), time_limit=600 if seed % 2 else None)


@pytest.mark.usefixtures("as_if_large")
@pytest.mark.parametrize("options", [{}, {"consistent": True}, {"max_guesses": 6}])
@pytest.mark.parametrize("spec", ["mastermind:3x5", "mastermind:4x5", "mastermind:5x3", "mastermind:4x4"])
def test_solving_the_likeliest_opening_first_reads_out_the_same_tree(spec, options):
    direct = solve(spec, without=["shares"], **options)  # with a rule left out, no game counts as large
    assert solve(spec, **options).strategy.tree == direct.strategy.tree


def test_taking_turns_reads_out_the_same_tree(monkeypatch):
    direct = solve("mastermind:3x6").strategy.tree
    monkeypatch.setattr(anytime, "_HOPELESS_FROM", 0)
    assert solve("mastermind:3x6").strategy.tree == direct


def test_polishing_improves_in_steps():
    search = search_for("mastermind:3x6", progress=lambda progress: totals.append(best.cost))
    best, totals = search.best, []
    best.offer(search.greedy_paths("first", Budget()))
    totals.clear()
    SubtreeImprover(search).run(Budget())
    assert totals == sorted(totals, reverse=True) and len(set(totals)) > 5
    assert search.confirm(Result(tree_from_paths(search.problem, best.paths), 0)).total == best.cost == 854


def test_squeezing_reaches_the_least_worst_case_and_no_further():
    search = search_for(
        "mastermind",
    )
    paths = shortened(search, search.greedy_paths("entropy", Budget()), 5, 8, Budget())
    assert search.confirm(Result(tree_from_paths(search.problem, paths), 0)).worst == 5
    assert shortened(search, paths, 4, 8, Budget()) is None


def test_the_lower_bound_rises_in_steps(monkeypatch):
    monkeypatch.setattr(anytime, "_HOPELESS_FROM", 0)
    seen = []
    assert solve("mastermind", progress=lambda progress: seen.append(progress.lower)).total == 5625
    assert seen == sorted(seen) and len(set(seen)) > 3 and seen[-1] == 5625


@pytest.mark.slow
def test_more_time_gives_better_bounds_on_five_pegs_and_eight_colours(tmp_path):
    short, longer = (solve("mastermind:5x8", time_limit=limit, checkpoint=tmp_path) for limit in (30, 90))
    assert short.lower_bound < longer.lower_bound < longer.total < short.total


def test_ctrl_c_hands_over_a_verified_tree():
    def interrupt(progress):
        if not seen:
            seen.append(progress)
            raise KeyboardInterrupt

    seen = []
    with pytest.raises(unriddle.Interrupted) as caught:
        solve("mastermind:4x8", progress=interrupt)
    solution = caught.value.solution
    assert solution.lower_bound <= 20471 <= solution.total == unriddle.verify(solution.strategy).total
    assert not solution.optimal


def test_ctrl_c_keeps_the_best_opening_that_was_reported():
    def interrupt(progress):
        if progress.upper and not seen:
            seen.append(progress.upper)
            raise KeyboardInterrupt

    seen = []
    with pytest.raises(unriddle.Interrupted) as caught:
        solve("mastermind:4x7", threads=1, progress=interrupt)
    assert caught.value.solution.total <= seen[0]


def test_news_is_told_once():
    search = search_for("mastermind", threads=1)
    search.runs(Budget()).exact()
    cache = search.solver.space.cache
    assert len(snapshots.news(cache, 10**6)) > 100 and not len(snapshots.news(cache, 10**6))
