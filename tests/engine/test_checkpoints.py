"""A search resumes from its checkpoint, and trusts only what is sound in it."""

import errno
import hashlib
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest
from comparisons import assert_agrees, random_case
from paths import FIXTURES

import unriddle
from unriddle import InputError, solve
from unriddle.cli import main
from unriddle.engine import cellwise, runs, snapshots
from unriddle.engine.anytime import anytime_search as anytime
from unriddle.engine.anytime import checkpoint


@pytest.mark.parametrize("objective", ["average", "worst-then-average"])
def test_a_checkpoint_holds_the_tree_of_every_bound_shown(objective, tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoint, "SAVE_EVERY", 0)
    monkeypatch.setattr(runs, "HEAD_START_FROM", 0)
    monkeypatch.setattr(anytime, "_UNREAD", 0)
    shown = set()

    def compare(progress):
        if progress.upper is not None:
            shown.add(progress.upper)
            with np.load(tmp_path / "search.npz") as stored:
                assert (stored["paths"] >= 0).sum() == progress.upper

    solution = unriddle.solve("mastermind:4x7", objective=objective, checkpoint=tmp_path, progress=compare)
    assert solution.optimal and len(shown) > 1 and min(shown) == solution.total


@pytest.mark.parametrize("marks", [{"version": 1}, {"version": 2, "unconfirmed": True}])
def test_an_unconfirmed_checkpoint_keeps_its_tree_and_loses_its_bounds(marks, tmp_path):
    path = shutil.copytree(FIXTURES / "checkpoint", tmp_path / "saved") / "search.npz"
    with np.load(path) as stored:
        head, entries, paths = json.loads(stored["head"].tobytes()), stored["entries"], stored["paths"]
    entries[:, :3] ^= np.uint64(1 << 12)  # the same fingerprints, with bounds that are far too high
    head = json.dumps(head | marks | {"lower": 300})
    np.savez(path, head=np.frombuffer(head.encode(), np.uint8), entries=entries, paths=paths)
    reports = []
    for _ in range(2):
        solution = unriddle.solve("mastermind:3x4", checkpoint=path.parent, progress=reports.append)
        assert (solution.total, solution.lower_bound, solution.optimal) == (206, 206, True)
    assert reports[0].upper == (paths >= 0).sum() and max(report.lower for report in reports) == 206


@pytest.mark.parametrize(
    ("game", "options", "digest"),
    [
        ("mastermind:3x5", {}, "d05b7684e0c27431"),
        ("ab:3x6", {"max_guesses": 5, "consistent": True}, "36a6db6a8e5d1b43"),
        ("mastermind:3x4", {"weights": {"111": 3, ...: 1}, "goal": "determine"}, "24a115a842a20168"),
        ("words:answers=words.txt,hard=yes", {}, "7af968306cf7b751"),
    ],
)
def test_the_fingerprints_of_the_cache_are_pinned(game, options, digest, tmp_path, monkeypatch):
    """Checkpoints store them. To change them, raise `snapshots.ENTRY_VERSION` and migrate the old entries."""
    monkeypatch.chdir(tmp_path)
    Path("words.txt").write_text("\n".join(a + b + c for a in "abc" for b in "abcd" for c in "bcde"))
    unriddle.solve(game, threads=1, checkpoint="saved", **options)
    with np.load("saved/search.npz") as stored:
        entries = stored["entries"]
    whole = entries[entries[:, 3] == entries[:, 3].max()]  # the entries of the whole game
    fingerprints = sorted((whole[:, :2] ^ whole[:, 2:3]).tolist())
    assert (snapshots.ENTRY_VERSION, hashlib.sha256(repr(fingerprints).encode()).hexdigest()[:16]) == (1, digest)


@pytest.mark.parametrize("seed", range(12))
def test_a_finished_checkpoint_gives_the_same_again(seed, tmp_path):
    for threads in 1, 2:
        assert_agrees(*random_case(seed), checkpoint=tmp_path, threads=threads)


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
    assert not list(folder.glob("*.tmp"))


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
    message = capsys.readouterr().err
    assert "is the checkpoint of a search with" in message
    assert not {"None", "True", "False"} & {*message.replace(",", " ").replace(".", " ").split()}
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


def test_a_pause_during_a_save_does_not_put_off_the_next_for_hours(tmp_path, monkeypatch):
    def sleep_and_save(saver):
        fake.seconds += 3600
        savers.append(saver)

    fake, savers = SimpleNamespace(seconds=0, now=lambda: fake.seconds), []
    monkeypatch.setattr(checkpoint, "clock", fake)
    monkeypatch.setattr(checkpoint.Checkpoint, "_save_bounds", sleep_and_save)
    solve("mastermind:2x3", checkpoint=tmp_path)
    saves = len(savers)
    fake.seconds += 300
    savers[0].tick()
    assert len(savers) == saves + 1


def test_the_bounds_alone_resume_a_proof_by_cells(tmp_path, monkeypatch):
    monkeypatch.setattr(runs, "HEAD_START_FROM", 0)
    whole = solve("mastermind:4x7", threads=1, checkpoint=tmp_path)
    openings = json.loads((tmp_path / "bounds.json").read_text())["openings"]
    assert openings.pop("1123")["lower"] == 11228 < min(opening["lower"] for opening in openings.values())
    assert sorted(openings) == ["1111", "1112", "1122", "1234"]
    (tmp_path / "search.npz").unlink()
    monkeypatch.setattr(cellwise.Cellwise, "_raise_cells", None)  # no cell is searched for its bound again
    resumed = solve("mastermind:4x7", threads=1, checkpoint=tmp_path)
    assert resumed.optimal and resumed.strategy.tree == whole.strategy.tree


@pytest.mark.parametrize("threads", [1, 2])
def test_the_bounds_keep_the_guesses_ruled_out_within_a_cell(threads, tmp_path, monkeypatch):
    def stop_at_new_progress(saver):
        for opening, cells in saver._search.settled.cells.items():
            for reply, cell in cells.items():
                if cell.unfinished and len(stops) < 12 and (opening, reply, cell.unfinished.attained) not in stops:
                    stops.add((opening, reply, cell.unfinished.attained))
                    raise KeyboardInterrupt

    def exact_cells():
        cells = json.loads((tmp_path / "bounds.json").read_text())["openings"]["1123"]["cells"]
        return {reply: cell["lower"] for reply, cell in cells.items() if cell["exact"]}

    monkeypatch.setattr(runs, "HEAD_START_FROM", 0)
    whole = solve("mastermind:4x7", checkpoint=tmp_path)
    expected, stops, resumed = exact_cells(), set(), None
    (tmp_path / "bounds.json").unlink()
    monkeypatch.setattr(checkpoint.Checkpoint, "tick", stop_at_new_progress)
    monkeypatch.setattr("unriddle.search.threads._POLL_SECONDS", 0.0005)
    while not resumed:
        (tmp_path / "search.npz").unlink()
        try:
            resumed = solve("mastermind:4x7", threads=threads, checkpoint=tmp_path)
        except KeyboardInterrupt:
            assert '"unfinished"' in (tmp_path / "bounds.json").read_text()
    assert stops and exact_cells() == expected
    assert resumed.optimal and resumed.strategy.tree == whole.strategy.tree


def test_settled_openings_stay_so_if_the_cache_is_larger_than_the_checkpoint(tmp_path, monkeypatch):
    def stop_halfway(report):
        if (report.settled or 0) > 300:
            raise KeyboardInterrupt

    random = Random(1)
    words = {"".join(random.choices("abcdefghijkl", k=4)) for _ in range(900)}
    (tmp_path / "words.txt").write_text("\n".join(sorted(words)))
    spec, folder = f"words:answers={tmp_path / 'words.txt'}", tmp_path / "saved"
    whole = solve(spec, threads=1)
    monkeypatch.setattr(checkpoint, "_MOST_ENTRIES", 1)
    monkeypatch.setattr("unriddle.search.threads._POLL_SECONDS", 0.001)
    with pytest.raises(KeyboardInterrupt):
        solve(spec, threads=1, checkpoint=folder, progress=stop_halfway)
    contenders = json.loads((folder / "bounds.json").read_text())["contenders"]
    reports = []
    resumed = solve(spec, threads=1, checkpoint=folder, progress=reports.append)
    assert resumed.optimal and resumed.strategy.tree == whole.strategy.tree
    assert max(report.openings or 0 for report in reports) <= len(contenders) < len(words) - 300


def test_the_stored_bounds_open_and_edited_ones_are_refused(tmp_path):
    text = (FIXTURES / "bounds.json").read_text()
    (tmp_path / "bounds.json").write_text(text)
    assert solve("mastermind:3x4", checkpoint=tmp_path).total == 206
    (tmp_path / "search.npz").unlink()
    with pytest.raises(InputError, match="is the checkpoint of a search with game"):
        solve("mastermind:3x5", checkpoint=tmp_path)
    for damaged in text.replace('"lower": 206', '"lower": 207'), text[:99], "[]", "7":
        (tmp_path / "bounds.json").write_text(damaged)
        with pytest.raises(InputError, match=r"bounds\.json is damaged"):
            solve("mastermind:3x4", checkpoint=tmp_path)
