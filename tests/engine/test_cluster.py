import gc
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from random import Random

import dask
import numpy as np
import pytest
import reference
from comparisons import assert_agrees, random_case
from distributed import Client, LocalCluster

from unriddle import InputError, solve
from unriddle.budget import Budget
from unriddle.cli import main
from unriddle.engine import snapshots
from unriddle.engine.cluster import agenda, connection, digest, worker
from unriddle.engine.cluster import cluster_solver as solver
from unriddle.engine.kernels.context import EVEN, INF
from unriddle.games.rules import Rules
from unriddle.kinds.solve import search_game
from unriddle.search.options import Options, Resources


@contextmanager
def local_cluster(folder, workers):
    solve("mastermind:3x4")  # so that the workers find the kernels compiled
    loopback = {"host": "127.0.0.1", "processes": True, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=workers, threads_per_worker=1, local_directory=str(folder), **loopback) as cluster:
        yield cluster


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with local_cluster(tmp_path_factory.mktemp("dask"), 2) as cluster:
        yield cluster


@pytest.fixture
def client(cluster):
    with Client(cluster.scheduler_address, set_as_default=False) as client:
        client.wait_for_workers(2)
        yield client


@contextmanager
def other_code(client):
    """One worker stands for an installation whose sources differ."""

    def set_code(code):
        worker.CODE = code

    address = min(client.nthreads())
    client.run(set_code, "other", workers=[address])
    try:
        yield address
    finally:
        client.run(set_code, worker.CODE, workers=[address])


def wait_until(condition):
    give_up = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < give_up
        time.sleep(0.05)


def session_for(spec, cluster, progress=None):
    return search_game(Rules.of(spec), Options(), Resources(threads=1, progress=progress, cluster=cluster))


@pytest.mark.xdist_group("cluster")
class TestCluster:
    @pytest.mark.parametrize("seed", range(24))
    def test_agrees_with_brute_force(self, seed, cluster, monkeypatch):
        monkeypatch.setattr(agenda, "TASKS_FROM", 3)
        monkeypatch.setattr(agenda, "FEW_OPENINGS", 64 * (seed % 2))
        monkeypatch.setattr(solver, "_MOST_PATIENCE", 20 * (seed % 3))  # with none, every guess is split
        assert_agrees(*random_case(seed), cluster=cluster.scheduler_address)

    def test_hard_mode(self, cluster, monkeypatch, tmp_path):
        monkeypatch.setattr(agenda, "TASKS_FROM", 3)
        (tmp_path / "words").write_text("\n".join(Random(1).sample(reference.codes("abcdef", 3, True, True), 40)))
        spec = f"words:answers={tmp_path / 'words'},hard=yes"
        assert solve(spec, cluster=cluster.scheduler_address).total == solve(spec).total

    def test_a_checkpoint_moves_between_cluster_and_threads(self, cluster, tmp_path):
        spread = solve("mastermind:4x7", cluster=cluster.scheduler_address, checkpoint=tmp_path)
        assert (spread.total, spread.optimal) == (11228, True)
        assert solve("mastermind:4x7", checkpoint=tmp_path).total == 11228

    def test_a_killed_worker_costs_only_time(self, cluster):
        def kill(progress):
            if progress.nodes > 1500 and not killed:
                killed.append(next(iter(cluster.workers.values())).pid)
                os.kill(killed[0], signal.SIGKILL)

        killed = []
        solution = solve("mastermind:4x8", cluster=cluster.scheduler_address, progress=kill)
        assert killed and (solution.total, solution.optimal) == (20471, True)

    def test_a_worker_with_other_code_is_refused(self, cluster, client, capsys):
        with other_code(client) as address:
            assert main(["solve", "mastermind", "--cluster", cluster.scheduler_address]) == 2
        assert f"The worker at {address} does not run the same unriddle code" in capsys.readouterr().err

    def test_a_report_from_other_code_is_refused(self, cluster, client):
        session = session_for("mastermind", cluster.scheduler_address)
        with session.opened(), other_code(client):
            with pytest.raises(InputError, match="same unriddle code"):
                session.runs(Budget()).exact()
            assert session.verified(session.runs(Budget()).exact()).total == 5625

    def test_a_killed_client_leaves_no_task_and_no_matrix(self, cluster, client):
        def matrices():
            gc.collect()
            return sum(type(each).__name__ == "Workspace" for each in gc.get_objects())

        def is_searching(dask_worker):
            return any(str(task.key).startswith("perform") for task in dask_worker.state.executing)

        script = "import sys, unriddle\nunriddle.solve('mastermind:5x6', cluster=sys.argv[1], threads=1)"
        with subprocess.Popen([sys.executable, "-c", script, cluster.scheduler_address]) as process:
            try:
                wait_until(lambda: any(client.run(is_searching).values()))
            finally:
                process.kill()
        wait_until(lambda: not any(client.run(is_searching).values()))
        wait_until(lambda: not any(client.run(matrices).values()))
        assert not [name for name in [*cluster.scheduler.plugins, *cluster.scheduler.worker_plugins] if "unrid" in name]

    def test_a_cancelled_task_stops(self, cluster, client):
        def is_busy(dask_worker):
            return bool(dask_worker.state.executing)

        session = session_for("mastermind:5x6", cluster.scheduler_address)
        with session.opened():
            coordinator, rows = session.solver, np.arange(6**5)
            # A read-out has no time limit, and this one is the proof of the whole game.
            task = worker.Assignment(EVEN, None, (), rows, rows, 0, INF, 1e9, snapshots.NONE, reads_out=True)
            future = coordinator._link.submit(min(client.nthreads()), worker.perform, coordinator._name, task)
            wait_until(lambda: any(client.run(is_busy).values()))
            future.cancel()
            wait_until(lambda: not any(client.run(is_busy).values()))


def test_the_digest_covers_the_search_and_the_games_but_not_line_ends(tmp_path):
    copy = shutil.copytree(digest.PACKAGE, tmp_path / "copy", ignore=shutil.ignore_patterns("__pycache__"))
    original = digest.code_digest(copy)
    for name in "search/bounds.py", "engine/cluster/worker.py", "games/game.py", "jit/intrinsics.py":
        source = (copy / name).read_bytes()
        (copy / name).write_bytes(source + b"changed = True")
        assert digest.code_digest(copy) != original
        (copy / name).write_bytes(source.replace(b"\n", b"\r\n"))
        assert digest.code_digest(copy) == original


def test_an_empty_cluster_warns_and_a_late_worker_is_checked(tmp_path, caplog, monkeypatch):
    def add_worker(progress):
        if "has no worker" in caplog.text and not cluster.worker_spec:
            monkeypatch.setattr(worker, "CODE", "other")
            cluster.scale(1)

    with local_cluster(tmp_path, 0) as cluster, pytest.raises(InputError, match="same unriddle code"):
        solve("mastermind", cluster=cluster.scheduler_address, progress=add_worker)
    assert caplog.text.count("has no worker") == 1


@pytest.mark.parametrize("workers", [0, pytest.param(1, marks=pytest.mark.slow)])
def test_a_lost_scheduler_is_one_error_and_then_the_search_is_local(workers, tmp_path, monkeypatch):
    def lose(progress):
        if not lost and progress.nodes >= 100 * workers:
            lost.append(True)
            cluster.sync(cluster.scheduler.close)

    monkeypatch.setattr(connection, "_CONNECT_SECONDS", 1)
    lost = []
    impatient = dask.config.set({"distributed.comm.timeouts.connect": "1s"})  # for closing the test's own cluster
    with (
        impatient,
        local_cluster(tmp_path, workers) as cluster,
        (session := session_for("mastermind:4x7", cluster.scheduler_address, lose)).opened(),
    ):
        with pytest.raises(InputError, match=r"The scheduler at .* was lost"):
            session.runs(Budget()).exact()
        assert session.verified(session.runs(Budget()).exact()).total == 11228


def test_a_killed_scheduler_leaves_the_tree_and_one_error(tmp_path):
    script = (
        "import distributed; loopback = {'host': '127.0.0.1', 'processes': True, 'dashboard_address': '127.0.0.1:0'}\n"
        "cluster = distributed.LocalCluster(n_workers=0, **loopback); print(cluster.scheduler_address); input()"
    )
    piped = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-uc", script], **piped) as scheduler:
        options = ["--cluster", scheduler.stdout.readline().strip(), "-o", tmp_path / "tree.json"]
        with subprocess.Popen([sys.executable, "-m", "unriddle", "solve", "mastermind", *options], **piped) as command:
            assert any("has no worker" in line for line in command.stderr)
            scheduler.kill()
            summary, errors = command.communicate()
    assert (command.returncode, errors.count("was lost"), "Traceback" in errors) == (2, 1, False)
    assert "not proved optimal" in summary and main(["verify", str(tmp_path / "tree.json")]) == 0


@pytest.mark.slow
def test_the_search_goes_on_when_its_only_worker_is_replaced(tmp_path):
    def kill(progress):
        if progress.nodes > 500 and not killed:
            killed.append(cluster.workers[0].pid)
            os.kill(killed[0], signal.SIGKILL)

    killed = []
    with local_cluster(tmp_path, 1) as cluster:
        solution = solve("mastermind:4x7", cluster=cluster.scheduler_address, progress=kill)
    assert killed and (solution.total, solution.optimal) == (11228, True)


@pytest.mark.slow
def test_a_task_that_keeps_killing_workers_ends_the_search(tmp_path, monkeypatch):
    monkeypatch.setattr(worker, "perform", lambda name, task: os._exit(1))
    with (
        local_cluster(tmp_path, 1) as cluster,
        (session := session_for("mastermind", cluster.scheduler_address)).opened(),
    ):
        with pytest.raises(InputError, match="keep dying"):
            session.runs(Budget()).exact()
        assert session.verified(session.runs(Budget()).exact()).total == 5625


def test_a_local_cluster_from_the_command_line():
    command = [
        sys.executable,
        "-m",
        "unriddle",
        "solve",
        "mastermind",
        "--cluster",
        "local",
        "--threads",
        "2",
        "--json",
    ]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert (json.loads(result.stdout)["total"], "Traceback" in result.stderr) == (5625, False)


def test_an_address_that_is_none_is_refused(capsys):
    assert main(["solve", "ab:3x4", "--cluster", "carrier-pigeon://"]) == 2
    assert "No Dask scheduler" in capsys.readouterr().err
