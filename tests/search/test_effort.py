"""An effort gives the same answer whatever the clock, the caches and the work before it."""

import itertools
import json
import random
from contextlib import suppress
from dataclasses import replace

import pytest

import unriddle
from unriddle import InputError, NotFoundError, clock
from unriddle.budget import USUAL_TIME_LIMIT
from unriddle.games.rules import Rules
from unriddle.kinds import cache
from unriddle.kinds.solve import search_game
from unriddle.search import threads
from unriddle.search.objective import WORST
from unriddle.search.options import Options, Resources


def vague_table(folder):
    chance = random.Random(1)
    rows = [["name", *(f"q{column}" for column in range(24))], ["Cost", *chance.choices("123456789", k=24)]]
    rows += [[f"r{row}", *chance.choices(["a", "b", "c", "a or b"], k=24)] for row in range(60)]
    (folder / "vague.csv").write_text("\n".join(map(",".join, rows)))
    return str(folder / "vague.csv")


def words(folder, options):
    every = ["".join(word) for word in itertools.product("bcdfg", "aoi", "tgnm")]
    (folder / "words.txt").write_text("\n".join(random.Random(1).sample(every, 36)))
    return f"words:answers={folder / 'words.txt'},{options}"


# Each is too hard to be proved with its effort, so that the answer shows where the search stopped.
UNPROVED = {
    "listed": (0.2, lambda folder, **limit: unriddle.advise("mastermind:4x7", **limit)),
    "estimate": (0.05, lambda folder, **limit: unriddle.advise("mastermind:5x7", ["11223=1A1B"], **limit)),
    "worst": (0.15, lambda folder, **limit: unriddle.advise("mastermind:4x7", objective="worst-then-average", **limit)),
    "chance": (0.2, lambda folder, **limit: unriddle.advise("mastermind:4x7", objective="chance", within=4, **limit)),
    "words": (0.02, lambda folder, **limit: unriddle.advise("wordle", ["salet=BBBBY"], **limit)),
    "diagnosis": (0.02, lambda folder, **limit: unriddle.advise(vague_table(folder), **limit)),
    "boards": (0.002, lambda folder, **limit: unriddle.advise(words(folder, "boards=2"), ["bat=BBB/BGB"], **limit)),
    "lies": (0.05, lambda folder, **limit: unriddle.advise("mastermind:4x4,lies=2", **limit)),
    "fibble": (0.01, lambda folder, **limit: unriddle.advise("words:5,fibble=yes", ["salet=BBBBY"], **limit)),
    "generated": (0.1, lambda folder, **limit: unriddle.advise("coins:20", **limit)),
    "sat": (0.1, lambda folder, **limit: unriddle.advise("bags:24", **limit)),
    "rank": (0.1, lambda folder, **limit: unriddle.rank("mastermind:4x7", ["1123=0A1B"], **limit)),
}


@pytest.fixture
def on_any_machine(monkeypatch):
    """Asks once on a clock that stands still, and then with warm caches on one that races, with ceaseless polls."""

    def compare(ask, effort):
        cache.forget()
        with monkeypatch.context() as patch:
            patch.setattr(clock, "now", lambda: 0.0)
            patch.setattr(threads, "_POLL_SECONDS", 60)
            cold = ask(effort=effort, threads=2)
        with suppress(NotFoundError):
            ask(time_limit=0.3)
        readings = itertools.count()
        with monkeypatch.context() as patch:
            patch.setattr(clock, "now", lambda: 1e4 * next(readings))
            patch.setattr(threads, "_POLL_SECONDS", 0.0005)
            assert ask(effort=effort, threads=1) == cold
        return cold

    return compare


@pytest.mark.parametrize("kind", UNPROVED)
def test_unproved_answers_are_the_same_on_any_machine(kind, on_any_machine, tmp_path):
    effort, ask = UNPROVED[kind]
    assert not on_any_machine(lambda **limit: replace(ask(tmp_path, **limit), game=None), effort).optimal


@pytest.mark.parametrize(
    ("game", "effort"), [("mastermind:4x7", 0.2), ("mastermind:4x4,lies=1", 0.03), ("coins:20", 0.2)]
)
def test_a_search_stops_at_the_same_node_whether_or_not_it_is_watched(game, effort, on_any_machine):
    watchers = itertools.cycle([None, None, lambda progress: None])

    def ask(**limit):
        solution = unriddle.solve(game, progress=next(watchers), **limit)
        return solution.optimal, solution.lower_bound, solution.nodes, solution.strategy.tree

    assert not on_any_machine(ask, effort)[0]


def test_a_grade_is_the_same_on_any_machine(on_any_machine):
    moves = ["1111=0A0B", "2345=1A1B", "2467=0A2B"]
    graded = on_any_machine(lambda **limit: unriddle.grade("mastermind:4x7", moves, **limit).moves, 0.15)
    assert not graded[0].proved and graded[-1].proved


def test_the_devil_and_play_by_patterns_are_the_same_on_any_machine(on_any_machine):
    on_any_machine(lambda **limit: unriddle.devil_reply("mastermind:4x7", [], "1123", **limit), 0.02)
    on_any_machine(lambda **limit: unriddle.advise("mastermind:2x40", ["1,2=0A1B"], **limit).guess, 0.001)


def test_ulam_stops_at_the_same_step_on_any_machine(on_any_machine, monkeypatch):
    """Its first strategy is nearly always optimal, so the search is stopped before that."""
    monkeypatch.setattr("unriddle.search.timing._LEAST_GRACE", 0)

    def ask(**limit):
        search = search_game(Rules.of("ulam:1000000,lies=9"), Options(WORST), Resources(**limit))
        search.improve()
        return search.upper, search.nodes

    upper, nodes = on_any_machine(ask, 0.05)
    assert upper is None and nodes


def test_more_effort_proves_what_less_could_not():
    rough, proved = (unriddle.advise("mastermind", effort=effort) for effort in (0.001, 5))
    assert not rough.optimal and (proved.optimal, proved.total) == (True, 5625)


def test_a_batch_is_the_same_in_any_number_of_processes(run, tmp_path):
    games = [{"guesses": ["1111", guess], "secret": "3456"} for guess in ("2345", "2233", "3456")]
    (tmp_path / "games.jsonl").write_text("\n".join(map(json.dumps, games)))
    one, two = (run(f"grade mastermind --batch games.jsonl --effort 0.02 --threads {count}") for count in (1, 2))
    assert one[0] == 0 and one[1] == two[1] and '"proved": false' in one[1]


@pytest.mark.parametrize("command", ["advise", "rank", "grade", "solve"])
def test_a_command_with_an_effort_has_no_time_limit(command, run, monkeypatch):
    readings = itertools.count()
    monkeypatch.setattr(clock, "now", lambda: 1e4 * next(readings))
    code, out, _ = run(f"{command} mastermind:3x5 {'' if command == 'solve' else '112=0A1B'} --effort 5 --json")
    assert code == 0 and ('"optimal": true' in out or '"proved": true' in out)


def test_only_a_time_limit_that_was_asked_for_stays(monkeypatch):
    assert Resources(time_limit=USUAL_TIME_LIMIT, effort=1).time_limit is None
    readings = itertools.count()
    monkeypatch.setattr(clock, "now", lambda: 1e4 * next(readings))
    assert not unriddle.advise("mastermind", effort=5, time_limit=10.0).optimal


@pytest.mark.parametrize("effort", [0, -1, float("inf"), float("nan"), "1", True])
def test_an_effort_is_a_positive_number(effort):
    with pytest.raises(InputError, match="effort must be a positive number"):
        unriddle.advise("mastermind", effort=effort)


def test_an_effort_that_is_too_small_is_named_in_the_remedy():
    with pytest.raises(NotFoundError, match=r"effort is too small.*Raise effort"):
        unriddle.solve("mastermind:6x10", effort=1)


def test_an_effort_takes_no_cluster():
    with pytest.raises(InputError, match="one thread"):
        unriddle.solve("mastermind", effort=1, cluster="local")
