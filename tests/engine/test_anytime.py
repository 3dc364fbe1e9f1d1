import errno
import os
import signal
import subprocess
import sys
from random import Random

import numpy as np
import pytest
import reference

import unriddle
from unriddle import InputError, NoStrategyError, solve
from unriddle.budget import Budget
from unriddle.cli import main
from unriddle.engine.anytime import anytime_search as anytime
from unriddle.engine.anytime import checkpoint, snapshots
from unriddle.engine.anytime.improve import SubtreeImprover, shortened
from unriddle.games.rules import Rules
from unriddle.kinds.solve import search_game
from unriddle.search.driver import Result
from unriddle.search.options import Options, Resources
from unriddle.search.paths import tree_from_paths


def search_for(spec, **resources):
    return search_game(Rules.of(spec), Options(), Resources(**resources))


def random_case(seed):
    random = Random(seed)
    spec, rules = reference.random_peg_game(random, 27, 40)
    options = {"goal": random.choice(["reveal", "determine"]), "consistent": random.random() < 0.25}
    options["objective"] = random.choice(["average", "average", "worst", "worst-then-average"])
    if random.random() < 0.3:
        options["max_guesses"] = random.randint(1, 5)
    if random.random() < 0.2 and not options["consistent"]:
        options["first"] = random.choice(rules.guesses)
    if random.random() < 0.3:
        options["weights"] = {secret: random.choice([0, 1, 2, 9]) for secret in rules.secrets} | {rules.secrets[0]: 3}
    return spec, options, reference.optimum(rules, **options)


def assert_agrees(spec, options, expected, **more):
    if expected is None:
        with pytest.raises(NoStrategyError):
            solve(spec, **options, **more)
    else:
        solution = solve(spec, **options, **more)
        assert solution.optimal and expected.items() <= {"total": solution.total, "worst": solution.worst}.items()


@pytest.mark.parametrize("seed", range(40))
def test_taking_turns_agrees_with_brute_force(seed, monkeypatch):
    monkeypatch.setattr(anytime, "_HOPELESS_FROM", 0)
    assert_agrees(*random_case(seed), time_limit=600 if seed % 2 else None)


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


@pytest.mark.parametrize("seed", range(12))
def test_a_finished_checkpoint_gives_the_same_again(seed, tmp_path):
    for threads in 1, 2:
        assert_agrees(*random_case(seed), checkpoint=tmp_path, threads=threads)


def test_ctrl_c_keeps_the_best_opening_that_was_reported():
    def interrupt(progress):
        if progress.upper and not seen:
            seen.append(progress.upper)
            raise KeyboardInterrupt

    seen = []
    with pytest.raises(unriddle.Interrupted) as caught:
        solve("mastermind:4x7", threads=1, progress=interrupt)
    assert caught.value.solution.total <= seen[0]


def saved(folder):
    with np.load(folder / "search.npz") as stored:
        return len(stored["entries"])


def test_a_killed_run_resumes(tmp_path):
    whole, folder = solve("mastermind:4x8", threads=1), tmp_path / "checkpoint"
    script = (
        "import os, sys, unriddle; from unriddle.engine.anytime import checkpoint; checkpoint.SAVE_EVERY = 0\n"
        f"stall = lambda progress: progress.nodes > {whole.nodes // 2} and os.kill(os.getpid(), {signal.SIGKILL:d})\n"
        "unriddle.solve('mastermind:4x8', threads=1, checkpoint=sys.argv[1], progress=stall)"
    )
    assert subprocess.run([sys.executable, "-c", script, folder]).returncode == -signal.SIGKILL
    (folder / ".unriddle-0123.tmp").write_text("half a save")
    resumed = solve("mastermind:4x8", threads=1, memory=1 << 29, checkpoint=folder)
    assert (resumed.total, resumed.optimal, resumed.strategy.tree) == (20471, True, whole.strategy.tree)
    assert resumed.nodes < 0.8 * whole.nodes
    assert [path.name for path in folder.iterdir()] == ["search.npz"]


def test_a_full_disk_stops_the_search_and_keeps_the_last_save(tmp_path, monkeypatch):
    def fill_disk(progress):
        if saved(tmp_path):
            patched.setattr(os, "fsync", no_space)

    def no_space(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(checkpoint, "SAVE_EVERY", 0)
    with monkeypatch.context() as patched, pytest.raises(InputError, match=r"No space left.*same command resumes"):
        solve("mastermind:4x7", threads=1, checkpoint=tmp_path, progress=fill_disk)
    assert saved(tmp_path) and solve("mastermind:4x7", checkpoint=tmp_path).total == 11228


@pytest.mark.parametrize(
    "change",
    [
        "ab:3x4",
        "--goal determine",
        "--objective worst",
        "--max-guesses 4",
        "--consistent",
        "--first 111",
        "--weights W",
    ],
)
def test_another_search_is_refused(change, tmp_path, capsys):
    (tmp_path / "w.csv").write_text("111,5")
    solve("mastermind:3x4", checkpoint=tmp_path)
    before = (tmp_path / "search.npz").read_bytes()
    arguments = ["mastermind:3x4"] * change.startswith("-") + change.replace("W", f"{tmp_path}/w.csv,others=1").split()
    assert main(["solve", *arguments, "--checkpoint", str(tmp_path)]) == 2
    assert "is the checkpoint of a search with" in capsys.readouterr().err
    assert (tmp_path / "search.npz").read_bytes() == before
    assert main(["solve", "mastermind:3x4", "--checkpoint", str(tmp_path), "--time-limit", "9", "--threads", "1"]) == 0


def test_damage_and_a_second_user_are_refused(tmp_path):
    solve("mastermind:3x5", checkpoint=tmp_path)
    whole = (tmp_path / "search.npz").read_bytes()
    for damaged in b"", whole[: len(whole) // 2], whole[:900] + b"x" + whole[901:]:
        (tmp_path / "search.npz").write_bytes(damaged)
        with pytest.raises(InputError, match="damaged"):
            solve("mastermind:3x5", checkpoint=tmp_path)
    with unriddle.files.exclusive_folder(tmp_path), pytest.raises(InputError, match="Another search"):
        solve("mastermind:3x5", checkpoint=tmp_path)


@pytest.mark.parametrize("arguments", ["ab --method entropy", "ab,lies=1", "ulam:9"])
def test_other_searches_take_no_checkpoint(arguments, tmp_path):
    assert main(["solve", *arguments.split(), "--checkpoint", str(tmp_path / "new")]) == 2
    assert not (tmp_path / "new").exists()


def test_news_is_told_once():
    search = search_for("mastermind", threads=1)
    search.runs(Budget()).exact()
    cache = search.solver.space.cache
    assert len(snapshots.news(cache, 10**6)) > 100 and not len(snapshots.news(cache, 10**6))
