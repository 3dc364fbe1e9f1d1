"""A search can be stopped at any moment, and no failure around it loses the tree in hand."""

import errno
import hashlib
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import threading
import time
from fractions import Fraction
from pathlib import Path
from random import Random

import numpy as np
import pytest
from paths import FIXTURES, WORDLE

import unriddle
from unriddle.cli import main, progress
from unriddle.engine import runs
from unriddle.engine.anytime import anytime_search as anytime
from unriddle.engine.anytime import checkpoint, snapshots
from unriddle.search.threads import Guard

# The arguments, the optimum, and whether the search takes a checkpoint.
SEARCHES = {
    "pegs": (["mastermind:4x8"], 20471, True),
    "wordle": ([f"words:answers={WORDLE}/answers.txt,guesses={WORDLE}/guesses.txt", "--first", "grate"], 8014, True),
    "lies": (["mastermind,lies=1"], 6, False),
    "generated": (["coins:39", "--objective", "worst"], 4, False),
}
# The command, which says when its signal handlers are in place.
ANNOUNCING = """
import sys, unriddle.cli, unriddle.cli.dispatch as module
dispatch = module.dispatch
module.dispatch = lambda arguments: print("ready", file=sys.stderr, flush=True) or dispatch(arguments)
sys.exit(unriddle.cli.main())
"""


def heed_signals():  # a background job inherits "ignore"
    for number in signal.SIGINT, signal.SIGHUP:
        signal.signal(number, signal.SIG_DFL)


def start(*arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "preexec_fn": heed_signals}
    return subprocess.Popen([sys.executable, "-c", ANNOUNCING, "solve", *map(str, arguments)], **pipes | options)


def stop_and_check(arguments, optimum, number, seconds, folder):
    """The result, or None if the command said that it has none."""
    output = folder / "best.json"
    output.unlink(missing_ok=True)
    with start(*arguments, "-o", output, "--json") as process:
        assert process.stderr.readline() == "ready\n"
        time.sleep(seconds)
        process.send_signal(number)
        out, err = process.communicate(timeout=300)
    assert "Traceback" not in err and "No strategy" not in err
    if not out:
        assert process.returncode == 128 + number and "Interrupted" in err and not output.exists()
        return None
    assert process.returncode in (0, 128 + number, -number)  # the last: the signal came after the command had ended
    result, score = json.loads(out), unriddle.verify(output)
    value = score.worst if result["objective"] == "worst" else score.total
    assert result["lower_bound"] <= optimum <= value and result["worst"] == score.worst
    assert result["optimal"] == (result["lower_bound"] == value)
    return result


@pytest.mark.parametrize("seed", [*range(4), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(4, 204))])
def test_a_signal_at_a_random_moment(seed, tmp_path):
    random, name = Random(seed), list(SEARCHES)[seed % len(SEARCHES)]
    arguments, optimum, resumes = SEARCHES[name]
    if name == "wordle" and not WORDLE.is_dir():
        pytest.skip("Wordle's lists are not in ../shared")
    arguments = [*arguments, "--threads", random.randint(1, 2)]
    if resumes := resumes and random.random() < 0.5:
        arguments += ["--checkpoint", tmp_path / "saved"]
    stop_and_check(arguments, optimum, random.choice([signal.SIGINT, signal.SIGTERM]), random.uniform(0, 3), tmp_path)
    if resumes:
        with start(*arguments, "--json") as process:
            result = json.loads(process.communicate()[0])
        assert (result["total"], result["optimal"]) == (optimum, True)


# The command, with a line for every report. It sends itself a signal some seconds after it first shows an upper bound.
SIGNALLING = """
import os, sys, threading, unriddle.cli, unriddle.cli.progress as progress
number, seconds, *arguments = sys.argv[1:]
timer = threading.Timer(float(seconds), os.kill, [os.getpid(), int(number)])
timer.daemon = True
def offer(self, seconds, text):
    print(text, file=sys.stderr)
    if "at most" in text and timer.ident is None:
        timer.start()
progress.PlainLines.offer = offer
sys.exit(unriddle.cli.main(arguments))
"""
SHOWING = [
    "mastermind:5x7",  # large enough for a head start
    "mastermind:4x9 --threads 1",
    "mastermind,lies=1",
    "mastermind:4x9 --objective worst-then-average",
    "mastermind:4x9 --objective chance --within 5",
    "mastermind:5x8 --objective worst",
    "mastermind:4x9 --cluster local --threads 2",
    "coins:60 --time-limit 16",
    "ulam:1000000,lies=6",
]


@pytest.mark.parametrize("seed", [*range(3), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(3, 90))])
def test_the_saved_tree_is_as_good_as_every_bound_shown(seed, tmp_path):
    random, output = Random(seed), tmp_path / "best.json"
    number = random.choice([signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
    arguments = [int(number), random.uniform(0, 1 if seed < 3 else 12), "solve", *SHOWING[seed % len(SHOWING)].split()]
    command = [sys.executable, "-c", SIGNALLING, *map(str, arguments), "-o", output, "--json"]
    run = subprocess.run(command, capture_output=True, text=True, preexec_fn=heed_signals, timeout=600)
    assert run.returncode in (0, 128 + number, -number) and "Traceback" not in run.stderr
    result, score = json.loads(run.stdout), unriddle.verify(output)
    values = {"Total": score.total, "Worst case": score.worst, "Misses": score.secrets - result.get("wins", 0)}
    shown = re.findall(r"^(.+) at least \d+, at most (\d+)", run.stderr, re.MULTILINE)
    assert shown and all(values[measure] <= int(upper) for measure, upper in shown)


def stop_after_line(words, line, folder):
    """The first line on stderr that has these words, and the result after a signal then."""
    command = [sys.executable, "-m", "unriddle", *line.split(), "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, cwd=folder) as process:
        shown = next(line for line in process.stderr if words in line)
        process.terminate()
        out, _ = process.communicate(timeout=300)
    assert process.returncode == 128 + signal.SIGTERM
    return shown, json.loads(out)


def test_a_signal_keeps_the_static_set_that_was_shown(tmp_path):
    shown, result = stop_after_line("So far", "static mastermind:4x9 --time-limit 600", tmp_path)
    assert len(result["guesses"]) <= int(re.search(r"set of (\d+)", shown)[1])
    assert unriddle.check_static("mastermind:4x9", result["guesses"]).valid


def test_a_signal_keeps_the_equilibrium_that_was_shown(tmp_path):
    shown, _ = stop_after_line("Value between", "equilibrium mastermind:4x7 -o mix.json", tmp_path)
    upper = Fraction(json.loads((tmp_path / "mix.json").read_text())["upper_bound"])
    assert upper <= float(re.search(r"and (\d+\.\d+)", shown)[1]) + 1e-6


def test_a_signal_keeps_the_best_reply_so_far(tmp_path):
    unriddle.save_strategy(unriddle.solve("mastermind:4x9", method="minimax").strategy, tmp_path / "rival.json")
    stop_after_line("at most", "duel rival.json --best-reply -o reply.json", tmp_path)
    result = unriddle.duel(tmp_path / "reply.json", tmp_path / "rival.json")
    assert result.win >= result.loss  # the first bound that is shown may be that of the rival itself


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


# The command, in which one function gets SIGTERM and then never returns. Like a kernel, `sigwait` calls no handler.
STUCK = """
import os, pkgutil, signal, sys, threading, time, unriddle.cli
name, how, *arguments = sys.argv[1:]
owner, _, function = name.rpartition(".")
def stuck(*_, **__):
    print(os.path.exists("best.json"), file=sys.stderr)
    if how == "kernel":
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])
        threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGTERM]).start()
        signal.sigwait([signal.SIGUSR1])
    os.kill(os.getpid(), signal.SIGTERM)
    while True:
        time.sleep(0.01)
setattr(pkgutil.resolve_name(owner), function, stuck)
sys.exit(unriddle.cli.main(arguments))
"""


def run_stuck(function, how, line, folder):
    command = [sys.executable, "-c", STUCK, f"unriddle.{function}", how, *line.split()]
    run = subprocess.run(command, capture_output=True, text=True, cwd=folder, timeout=300)
    assert run.returncode == 128 + signal.SIGTERM and "Traceback" not in run.stderr
    return run


def test_a_signal_ends_a_command_that_is_in_a_kernel(tmp_path):
    line = f"check {FIXTURES / 'certificate.gz'}"
    assert "Interrupted" in run_stuck("check", "kernel", line, tmp_path).stderr


def test_a_certificate_can_be_stopped_and_the_strategy_is_saved_before_it(tmp_path):
    line = "solve mastermind:3x4 --certificate proof.gz -o best.json --json"
    run = run_stuck("proofs.certificates.prover.advance", "kernel", line, tmp_path)
    assert "True" in run.stderr.splitlines() and "certificate" not in json.loads(run.stdout)
    assert [path.name for path in tmp_path.iterdir()] == ["best.json"]


def test_a_step_that_reports_no_progress_is_stopped_and_the_tree_is_kept(tmp_path):
    line = "solve mastermind:4x7 --objective chance --within 4 -o best.json --json"
    run = run_stuck("engine.chance.ChanceSearch._miss_least", "loop", line, tmp_path)
    assert json.loads(run.stdout)["total"] == unriddle.verify(tmp_path / "best.json").total


@pytest.mark.slow
@pytest.mark.skipif(not WORDLE.is_dir(), reason="Wordle's lists are not in ../shared")
def test_the_whole_wordle_proof_is_stopped_and_resumed(tmp_path):
    game = f"words:answers={WORDLE}/answers.txt,guesses={WORDLE}/guesses.txt"
    arguments, random = [game, "--max-guesses", 6, "--checkpoint", tmp_path / "saved"], Random(0)
    for _ in range(4):
        assert stop_and_check(arguments, 7920, signal.SIGINT, random.uniform(6, 15), tmp_path)
    solution = unriddle.solve(game, max_guesses=6, checkpoint=tmp_path / "saved")
    assert (solution.total, solution.optimal) == (7920, True)


def test_a_closed_terminal_saves_the_tree(tmp_path):
    with start("mastermind:4x10", "-o", tmp_path / "best.json", "--checkpoint", tmp_path) as process:
        assert any("at least" in line for line in process.stderr)
        process.stderr.close()
        process.stdout.close()
        for _ in range(2):
            process.send_signal(signal.SIGHUP)
            time.sleep(0.2)
        assert process.wait(120) == 128 + signal.SIGHUP
    with np.load(tmp_path / "search.npz") as stored:
        assert len(stored["entries"]) and unriddle.verify(tmp_path / "best.json").total >= 55632


@pytest.mark.parametrize("how", ["pipe", "descriptor"])
def test_a_closed_stderr_ends_no_search(how, tmp_path):
    unriddle.solve("mastermind:3x4", checkpoint=tmp_path)  # resuming prints a notice
    command = [sys.executable, "-m", "unriddle", "solve", "mastermind:3x4", "--checkpoint", tmp_path, "--json"]
    reader, writer = os.pipe()
    os.close(reader)
    closing = {"stderr": writer} if how == "pipe" else {"preexec_fn": lambda: os.close(2)}
    result = subprocess.run(command, stdout=subprocess.PIPE, **closing)
    os.close(writer)
    assert (result.returncode, json.loads(result.stdout)["total"]) == (0, 206)


def test_a_guard_waits_for_a_job_whose_wait_was_cut_short():
    guard, started, release, events = Guard(), threading.Event(), threading.Event(), []

    def job():
        started.set()
        release.wait()
        time.sleep(0.1)
        events.append("job ended")

    def interrupt():
        started.wait()
        raise KeyboardInterrupt

    def stop():
        if not events:
            events.append("second Ctrl-C")
            raise KeyboardInterrupt
        release.set()

    with pytest.raises(KeyboardInterrupt), guard.held() as run_all:
        run_all([job], interrupt, stop)
    with guard.held():
        assert events == ["second Ctrl-C", "job ended"]


def test_a_guard_refuses_a_search_inside_another():
    guard, release = Guard(), threading.Event()

    def search_again():
        with guard.held():
            pass

    with pytest.raises(RuntimeError, match="another search"), guard.held() as run_all:
        run_all([release.wait], search_again, release.set)


def fill_disk_after(saves, monkeypatch, is_full):
    """From that many writes on, the files for which `is_full` holds cannot be written."""
    replace, written = Path.replace, []

    def limited(draft, target):
        if is_full(target):
            written.append(target)
            if len(written) > saves:
                raise OSError(errno.ENOSPC, "No space left on device")
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", limited)


@pytest.mark.parametrize(("option", "saves"), [("--certificate", 0), ("--checkpoint", 3)])
def test_a_full_disk_loses_no_tree(option, saves, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(checkpoint, "SAVE_EVERY", 0)
    fill_disk_after(saves, monkeypatch, lambda target: "full" in target.parts)
    game = "mastermind:4x7" if saves else "mastermind:3x3"
    code = main(["solve", game, option, str(tmp_path / "full"), "-o", str(tmp_path / "best.json")])
    out, err = capsys.readouterr()
    assert (code, err.count("No space left")) == (2, 1)
    assert str(unriddle.verify(tmp_path / "best.json").total) in out and "Certificate" not in out


@pytest.mark.parametrize(
    "line",
    [
        "solve t.csv -o t.csv",
        "solve t.csv -o link.csv",
        "solve t.csv --certificate ./t.csv",
        "solve mastermind:2x2 --weights w.csv -o w.csv",
        "solve words:answers=w.txt -o w.txt",
        "convert s.json -o s.json",
        "convert s.json --game t.csv -o t.csv",
        "complete s.json -o s.json",
        "duel s.json --best-reply -o s.json",
        "equilibrium t.csv -o t.csv",
    ],
)
def test_no_output_replaces_an_input(line, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name, text in {"t.csv": "Name,Hat\nAda,yes\nBob,no\n", "w.csv": "11,5\n", "w.txt": "cat\ndog\n"}.items():
        Path(name).write_text(text)
    Path("link.csv").symlink_to("t.csv")
    assert main(["solve", "t.csv", "-o", "s.json"]) == 0
    before = {path: path.read_bytes() for path in tmp_path.glob("*.*")}
    assert main(line.split()) == 2
    assert "is an input" in capsys.readouterr().err
    assert before == {path: path.read_bytes() for path in tmp_path.glob("*.*")}


def test_no_output_replaces_the_checkpoint(tmp_path, capsys):
    assert main(["solve", "mastermind:2x2", "--checkpoint", str(tmp_path), "-o", str(tmp_path / "search.npz")]) == 2
    assert "cannot hold both" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["chart.pdf", "chart.PNG", "chart.jpg"])
def test_a_picture_that_is_not_written_is_refused(name, tmp_path, capsys):
    assert main(["solve", "mastermind:2x2", "-o", str(tmp_path / name)]) == 2
    assert "picture" in capsys.readouterr().err and not (tmp_path / name).exists()


@pytest.mark.parametrize("marks", [{"version": 1}, {"version": 2, "unconfirmed": True}])
def test_a_doubtful_checkpoint_keeps_its_tree_and_loses_its_bounds(marks, tmp_path):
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
