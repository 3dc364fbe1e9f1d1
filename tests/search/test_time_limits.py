"""Time limits and progress, on a clock that moves only when it is read."""

import itertools

import numpy as np
import pytest

import unriddle
from unriddle import NotFoundError, Progress, clock, load_game, solve, verify
from unriddle.cli import main, progress
from unriddle.cli.progress import _describe
from unriddle.kinds.lies import lying_solver as lying
from unriddle.kinds.logic.sample import Sample
from unriddle.search import threads
from unriddle.search.openings import Openings, Tally


@pytest.fixture
def pace(monkeypatch):
    def set_pace(seconds):
        readings = itertools.count()
        monkeypatch.setattr(clock, "now", lambda: seconds * next(readings))

    return set_pace


@pytest.mark.parametrize("method", ["exact", "entropy"])
@pytest.mark.parametrize("spec", ["mastermind:6x10", "mastermind:7x8"])
def test_a_tree_that_cannot_exist_in_time_is_refused_before_the_secrets_are_listed(spec, method, pace):
    pace(0)
    game = load_game(spec)
    with pytest.raises(NotFoundError, match=r"too short.*time_limit"):
        solve(game, method=method, time_limit=2)
    assert "secrets" not in vars(game)


@pytest.mark.parametrize("method", ["exact", "entropy"])
def test_a_large_first_tree_is_given_up_when_it_is_late(method, pace, monkeypatch):
    monkeypatch.setattr(threads, "_POLL_SECONDS", 0.001)
    pace(0.1)
    with pytest.raises(NotFoundError, match="too short"):
        solve("mastermind:5x8", method=method, time_limit=3)


def test_a_large_matrix_for_lies_is_given_up_when_it_is_late(pace, monkeypatch):
    monkeypatch.setattr(lying, "_BLOCK_ENTRIES", 100)
    pace(0.1)
    with pytest.raises(NotFoundError, match="too short"):
        solve("mastermind:3x4,lies=1", time_limit=1)


@pytest.mark.parametrize("method", ["exact", "two-phase", "entropy"])
def test_a_generated_game_gets_a_hasty_tree_without_generating_its_guesses(method, pace, monkeypatch):
    game = load_game("coins:30")
    assert game.guess_generator.is_needed and game.secrets
    monkeypatch.setattr(game.guess_generator, "generate", lambda *_: iter([None]))
    pace(1)
    found = solve(game, method=method, time_limit=0.5)
    assert not found.optimal and found.lower_bound <= found.total == verify(found.strategy).total
    assert found.worst <= 6


def test_a_hasty_tree_generates_guesses_where_its_sample_has_none(pace, monkeypatch):
    game = load_game("coins:14")
    assert game.guess_generator.is_needed and game.secrets
    monkeypatch.setattr(Sample, "best", lambda *_: None)
    pace(1)
    assert verify(solve(game, time_limit=0.5).strategy).secrets == 28


def test_a_large_generated_game_says_when_even_a_hasty_tree_is_late(pace, monkeypatch):
    monkeypatch.setattr("unriddle.kinds.logic.generated_search._ALWAYS_UP_TO", 10)
    game = load_game("coins:14")
    assert game.secrets
    pace(1)
    with pytest.raises(NotFoundError, match="too short"):
        solve(game, time_limit=0.5)


def test_the_tally_keeps_what_earlier_turns_settled_and_estimates_from_the_recent_pace(monkeypatch):
    def note(seconds, first_open, target=50):
        monkeypatch.setattr(clock, "now", lambda: seconds)
        tally.note(Openings(100, np.arange(first_open, 100), target))
        return tally.settled, tally.seconds_left

    monkeypatch.setattr(clock, "now", lambda: 0)
    tally = Tally(Openings(100, np.arange(100), 60))
    assert note(10, 40) == (40, None)  # a better tree sets no pace
    assert note(40, 50) == (50, 100)
    assert note(40, 0) == (50, 100)
    assert note(1000, 50) == (50, None)


def test_a_proof_reports_its_openings(monkeypatch):
    perform = threads._Run.perform

    def poll_first(run, poll):
        """The openings are ranked so soon that a timed poll may never see the moment before."""
        poll()
        perform(run, poll)

    monkeypatch.setattr(threads._Run, "perform", poll_first)
    monkeypatch.setattr(threads, "_POLL_SECONDS", 0.0005)
    seen = []
    solve("mastermind:4x7", threads=1, progress=seen.append)
    counts = [progress.settled for progress in seen if progress.openings]
    assert {progress.openings for progress in seen} == {None, 5}  # 1111, 1112, 1122, 1123 and 1234
    assert counts == sorted(counts) and counts[0] < counts[-1] <= 5


@pytest.mark.parametrize(
    ("seconds", "shown"),
    [(None, ""), (0.2, ", about 1 s left"), (47, ", about 50 s left"), (1300, ", about 20 min left")],
)
def test_the_line_rounds_its_estimate(seconds, shown):
    line = _describe(Progress("total", 5, 9, 7, 1.0, 3, 1200, seconds))
    assert line == "Total at least 5, at most 9 (7 nodes); 3 of 1,200 openings settled" + shown


def test_a_tree_that_is_too_deep_gives_no_upper_bound():
    reports = []
    with pytest.raises(unriddle.NoStrategyError):
        unriddle.solve("mastermind:3x3,lies=1", max_guesses=4, progress=reports.append)
    assert reports and all(report.upper is None for report in reports)


def test_the_first_progress_line_says_what_ctrl_c_does(monkeypatch, capsys):
    monkeypatch.setattr(progress, "_PLAIN_SECONDS", 0)
    assert main(["solve", "mastermind"]) == 0
    first, *others = (line for line in capsys.readouterr().err.splitlines() if "at least" in line)
    assert first.endswith("Ctrl-C keeps the best so far.") and not any("Ctrl-C" in line for line in others)
