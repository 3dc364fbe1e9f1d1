"""A signal or a closed terminal may stop a command at any moment, and the tree in hand is kept."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from fractions import Fraction
from random import Random

import numpy as np
import pytest
from paths import FIXTURES

import unriddle

# The arguments, the optimum, and whether the search takes a checkpoint.
SEARCHES = {
    "pegs": (["mastermind:4x8"], 20471, True),
    "words": (["primel", "--first", "11113"], 32420, True),
    "lies": (["mastermind,lies=1"], 6, False),
    "generated": (["coins:39", "--objective", "worst"], 4, False),
}
# The command, which says when its signal handlers are in place, and shows its progress from the start.
ANNOUNCING = """
import sys, unriddle.cli, unriddle.cli.dispatch as module, unriddle.cli.progress as progress
progress._PLAIN_SECONDS = 0
dispatch = module.dispatch
module.dispatch = lambda arguments: print("ready", file=sys.stderr, flush=True) or dispatch(arguments)
sys.exit(unriddle.cli.main())
"""


def heed_signals():  # a background job inherits "ignore"
    for number in signal.SIGINT, signal.SIGHUP:
        signal.signal(number, signal.SIG_DFL)


@contextmanager
def start(*arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "preexec_fn": heed_signals}
    with subprocess.Popen([sys.executable, "-c", ANNOUNCING, *map(str, arguments)], **pipes | options) as process:
        try:
            yield process
        finally:
            process.kill()


def stop_and_check(arguments, optimum, number, seconds, folder):
    """The result, or None if the command said that it has none."""
    output = folder / "best.json"
    output.unlink(missing_ok=True)
    with start("solve", *arguments, "-o", output, "--json") as process:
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
    arguments = [*arguments, "--threads", random.randint(1, 2)]
    if resumes := resumes and random.random() < 0.5:
        arguments += ["--checkpoint", tmp_path / "saved"]
    stop_and_check(arguments, optimum, random.choice([signal.SIGINT, signal.SIGTERM]), random.uniform(0, 3), tmp_path)
    if resumes:
        with start("solve", *arguments, "--json") as process:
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
    "mastermind:4x10",  # just large enough for a head start
    "mastermind:4x9 --threads 1",
    "mastermind,lies=1",
    "mastermind:4x9 --objective worst-then-average",
    "mastermind:4x9 --objective chance --within 5",
    "mastermind:5x7",
    "mastermind:5x8 --objective worst",
    "mastermind:4x9 --cluster local --threads 2",
    "coins:60 --effort 16",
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
    with start("duel", "rival.json", "--best-reply", "-o", "reply.json", cwd=tmp_path) as process:
        uppers = (int(found[1]) for line in process.stderr if (found := re.search(r"at most (\d+)", line)))
        rivals = next(uppers)
        assert any(upper < rivals for upper in uppers)
        process.terminate()
        process.communicate(timeout=300)
    assert process.returncode == 128 + signal.SIGTERM
    result = unriddle.duel(tmp_path / "reply.json", tmp_path / "rival.json")
    assert result.win >= result.loss  # the first bound that is shown may be that of the rival itself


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
    run = run_stuck("proofs.certificates.descent.advance", "kernel", line, tmp_path)
    assert "True" in run.stderr.splitlines() and "certificate" not in json.loads(run.stdout)
    assert [path.name for path in tmp_path.iterdir()] == ["best.json"]


def test_a_step_that_reports_no_progress_is_stopped_and_the_tree_is_kept(tmp_path):
    line = "solve mastermind:4x7 --objective chance --within 4 -o best.json --json"
    run = run_stuck("engine.chance.ChanceSearch._miss_least", "loop", line, tmp_path)
    assert json.loads(run.stdout)["total"] == unriddle.verify(tmp_path / "best.json").total


@pytest.mark.slow
def test_a_long_proof_is_stopped_and_resumed(tmp_path):
    arguments, random = ["primel", "--max-guesses", 6, "--checkpoint", tmp_path / "saved"], Random(0)
    for _ in range(4):
        assert stop_and_check(arguments, 28858, signal.SIGINT, random.uniform(3, 8), tmp_path)
    solution = unriddle.solve("primel", max_guesses=6, checkpoint=tmp_path / "saved")
    assert (solution.total, solution.optimal) == (28858, True)


def test_a_closed_terminal_saves_the_tree(tmp_path):
    with start("solve", "mastermind:4x10", "-o", tmp_path / "best.json", "--checkpoint", tmp_path) as process:
        assert any(re.search(r"\d,\d+ nodes", line) for line in process.stderr)  # by then the cache has entries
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


def test_a_closed_pipe_is_silent():
    reader, writer = os.pipe()
    os.close(reader)
    with start("info", "ab", stdout=writer) as process:
        os.close(writer)
        assert (process.communicate()[1], process.returncode) == ("ready\n", 141)


@pytest.mark.parametrize("cue", ["Compiling", "at most"])
def test_ctrl_c(cue, tmp_path):
    cache = {"NUMBA_CACHE_DIR": str(tmp_path / "cold")} if cue == "Compiling" else {}
    output = tmp_path / "best.json"
    with start("solve", "mastermind:4x10", "-o", output, env=os.environ | cache) as process:
        assert any(cue in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        out, err = process.communicate(timeout=60)
    assert process.returncode == 130
    if cue == "Compiling":
        assert (out, output.exists()) == ("", False)
    else:
        assert "not proved optimal" in out and str(unriddle.verify(output).total) in out
    assert "Traceback" not in err
