"""The main jobs, by the installed command, on any system. This file is the check for Windows.

test_wine.py runs it under Wine.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import threading
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest
from paths import EXAMPLES, ROOT

import unriddle
from unriddle import files

pytestmark = pytest.mark.slow
COMMAND = str(Path(sysconfig.get_path("scripts"), "unriddle"))
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
TREES = "Name,Kéra,葉\nŁipa,ja,x\nDąb,nie,x\n桜,nie,y\n"
_CONSOLE = """
import ctypes, os, signal, subprocess, sys, threading
if os.name == "nt":
    ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)  # to ignore Ctrl-C is hereditary
signal.signal(signal.SIGINT, lambda *_: None)
command = subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL, stdout=sys.stdout, stderr=sys.stderr)
threading.Thread(target=lambda: os._exit(command.wait())).start()
sys.stdin.readline()
os.kill(0, getattr(signal, "CTRL_C_EVENT", signal.SIGINT))
"""
"""Runs a command. After a line of input it sends Ctrl-C to every process of its own console, as the key does."""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    folder = tmp_path / "OneDrive - Acme, Inc"
    folder.mkdir()
    monkeypatch.chdir(folder)
    return folder


def output(*arguments, **environment):
    done = subprocess.run([COMMAND, *map(str, arguments)], input=b"", capture_output=True, env=os.environ | environment)
    assert done.returncode == 0, done.stderr.decode(errors="replace")
    return done.stdout


def fields(*arguments):
    return json.loads(output(*arguments, "--json"))


@contextmanager
def running(*command, **options):
    """A command that hangs is ended, with all that it started, so that a read from it fails."""
    with subprocess.Popen([*map(str, command)], **PIPES, **options) as process:
        own = psutil.Process(process.pid)

        def end():
            for each in [*own.children(recursive=True), own] if process.poll() is None else []:
                each.kill()

        timer = threading.Timer(900, end)
        timer.start()
        try:
            yield process
        finally:
            timer.cancel()
            end()


def in_own_console(*arguments):
    apart = {"start_new_session": True, "creationflags": getattr(subprocess, "CREATE_NO_WINDOW", 0)}
    return running(sys.executable, "-c", _CONSOLE, COMMAND, *arguments, **apart)


def press_ctrl_c(console):
    """Returns the command's output, once it has ended and left no process behind."""
    children = psutil.Process(console.pid).children(recursive=True)
    out, errors = console.communicate("\n")
    assert "Traceback" not in errors
    left = psutil.wait_procs(children, timeout=30)[1]
    assert [each for each in left if each.status() != psutil.STATUS_ZOMBIE] == []
    return out


def test_solve_and_verify(folder):
    found = fields("solve", "mastermind", "-o", folder / "best.json")
    assert (found["total"], found["optimal"]) == (5625, True)
    assert fields("verify", folder / "best.json")["total"] == 5625
    assert b"proved optimal" in output("solve", "mastermind:3x4", "-o", os.devnull)


def test_advice_on_wordle():
    assert re.search(rb"Guess +actor", output("advise", "wordle", "salet=BYBBY", "train=YYYBB"))


def test_a_table_becomes_a_key(folder):
    (folder / "pump, old.csv").write_bytes((EXAMPLES / "pump.csv").read_bytes())
    assert b"7.255 expected" in output("solve", folder / "pump, old.csv", "-o", folder / "key.html")
    assert "Key to pump, old" in (folder / "key.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("encoding", ["cp1252", "cp437", "ascii"])
def test_output_that_is_not_utf_8(folder, encoding):
    (table := folder / "drzewa-ą.csv").write_text(TREES, encoding="utf-8")
    shown = output("advise", table, "Kéra=nie", PYTHONIOENCODING=encoding).decode(encoding)
    assert "\\u8449" in shown
    assert b"###" in output("solve", table, "-o", "key.json", PYTHONIOENCODING=encoding)
    assert set(unriddle.load_strategy("key.json").game.secrets) == {"Łipa", "Dąb", "桜"}
    assert b"Usage" in output("solve", "--help", PYTHONIOENCODING=encoding)


def test_a_search_is_stopped_and_resumed(folder):
    arguments = "solve", "mastermind:4x10", "--checkpoint", folder / "saved", "-o", folder / "best.json"
    with in_own_console(*arguments) as console:
        assert any(re.search(r"\d,\d+ nodes", line) for line in console.stderr)  # by then the cache has entries
        rival = subprocess.run([COMMAND, *map(str, arguments)], input="", capture_output=True, text=True)
        assert "Another search is using the folder" in rival.stderr
        assert "best.json" in press_ctrl_c(console)
    assert console.returncode == 130
    stopped = unriddle.verify("best.json").total
    resumed = subprocess.run(
        [COMMAND, *map(str, arguments), "--time-limit", "2"], input="", capture_output=True, text=True
    )
    assert re.search(r"Resuming with [1-9]\d* solved positions", resumed.stderr)
    assert 55632 <= unriddle.verify("best.json").total <= stopped


def test_a_batch_is_graded_in_processes_while_its_input_is_open():
    with running(COMMAND, "grade", "mastermind", "--batch", "-", "--threads", 2) as process:
        for secret in "3526", "1344":
            print(json.dumps({"id": secret, "guesses": ["1123", secret], "secret": secret}), file=process.stdin)
            process.stdin.flush()
            graded = json.loads(process.stdout.readline())
            assert (graded["id"], graded["won"], graded["moves"][0]["regret"]) == (secret, True, 0)
        process.communicate()
    assert process.returncode == 0


def test_the_explorer():
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def call(route, **body):
        data = json.dumps(body).encode() if body else None
        request = urllib.request.Request(f"{address}api/{route}", data, {"Content-Type": "application/json"})
        with opener.open(request) as response:
            return json.load(response)

    def awaited(job, is_ready):
        while not is_ready(job := call(f"jobs/{job['id']}")) and job["state"] == "running":
            time.sleep(0.5)
        return job

    with in_own_console("serve", "--port", 0, "--no-browser") as console:
        address = re.search(r"http://\S+", console.stdout.readline())[0]
        with opener.open(f"{address}static/main.js") as response:
            assert response.headers.get_content_type() == "text/javascript"
        assert call("advise", game="mastermind", history=[["1122", "1A0B"]])["candidates"] == 256
        job = awaited(call("jobs", game="t.csv", files={"t.csv": TREES}), lambda job: False)
        assert job["result"]["optimal"]
        assert "桜" in call("convert", job=job["id"], to="html")["text"]
        job = awaited(call("jobs", game="mastermind:4x10"), lambda job: job["progress"] and job["progress"]["upper"])
        call(f"jobs/{job['id']}/cancel", client=None)
        job = awaited(job, lambda job: False)
        assert (job["state"], job["has_strategy"]) == ("cancelled", True)
        press_ctrl_c(console)


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("info pump.xls", "Secrets"),
        ("classes coins:6", "Size"),
        ("rank mastermind 1122=1A0B 1344=0A1B", "3525"),
        ("puzzle make ab:3x10 --seed 7", "One answer"),
        ("tasks mastermind:3x3 --count 1 --seed 1", "history"),
        ("static mastermind:2x3", "2, optimal"),
        ("equilibrium mastermind:2x3", "Value"),
        ("formula mastermind --pegs 1", "proved"),
        ("solve lamps.game -o best.json", "proved optimal"),
        ("solve mastermind:3x3 -o best.json --certificate proof.gz; check proof.gz", "73"),
        ("solve mastermind:3x3 -o best.json; convert best.json -o best.txt; codemaker best.json", "Secret"),
        ("solve mastermind:3x3 -o best.json; complete best.json -o whole.json; duel best.json whole.json", "2.7037"),
        ("play mastermind:3x3", "secret"),
        ("bench signature --json", "5625"),
    ],
)
def test_the_other_commands(line, shown):
    shutil.copy(EXAMPLES / "lamps.game", ".")
    shutil.copy(ROOT / "tests" / "readers" / "workbooks" / "pump.xls", ".")
    *_, last = (output(*command.split()) for command in line.split(";"))
    assert shown in last.decode(errors="replace")


def test_a_closed_pipe_is_no_error():
    with running(COMMAND, "games") as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == ("", 141)


def test_a_file_is_replaced_once_its_reader_lets_go(folder):
    (path := folder / "key.html").write_text("old")
    threading.Timer(0.2, path.open().close).start()
    files.write_text(path, "new\n")
    assert path.read_bytes() == b"new\n"


@pytest.mark.skipif(os.name != "nt", reason="only Windows refuses")
def test_a_file_that_stays_open_is_kept(folder):
    (path := folder / "key.html").write_text("old")
    with path.open(), pytest.raises(unriddle.InputError, match="Another program may have it open"):
        files.write_text(path, "new")
    assert [each.read_text() for each in folder.iterdir()] == ["old"]
