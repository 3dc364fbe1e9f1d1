"""What another user of the same computer can reach."""

import os
import subprocess
import sys
import zlib
from pathlib import Path

import httpx
import psutil
import pytest
from explorer import client_of, post, serving, solved

import unriddle
from unriddle.engine.cluster.connection import local_cluster
from unriddle.jit import cache

TABLE = {"game": "t.csv", "files": {"t.csv": "Fault,Lamp,Hum\nfuse,off,no\nbelt,on,yes\nmotor,on,no\n"}}
WORDS = {"game": "words:answers=w.txt", "files": {"w.txt": "bumpy dumpy jumpy lumpy crane slate trace"}}

as_root = pytest.mark.skipif(os.getuid() != 0, reason="only root can give a file to another user")


@pytest.fixture(scope="module")
def owner(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("explorer"), MAX_KEPT_JOBS=4) as server:
        yield server


@pytest.fixture(params=["another client's key", None])
def other(owner, request):
    with client_of(owner.base_url, request.param) as client:
        yield client


def test_a_second_client_gets_nothing_of_a_search(owner, other):
    def answers(name):
        gets = [other.get(f"/api/jobs/{name}{end}") for end in ("", "/download")]
        routes = f"jobs/{name}/cancel", "tree", "follow", "convert"
        posts = [other.post(f"/api/{route}", json={"job": name}) for route in routes]
        return [(response.status_code, response.text) for response in gets + posts]

    name = solved(owner, **TABLE)["id"]
    assert name not in other.get("/api/jobs").text
    assert answers(name) == answers("none")
    assert {status for status, _ in answers(name)} == {404}
    assert name in owner.get("/api/jobs").text
    assert "fuse" in owner.get(f"/api/jobs/{name}/download").text


def test_a_second_client_cannot_name_or_end_running_searches(owner, other):
    names = [post(owner, "jobs", 202, game="mastermind:5x7")["id"] for _ in range(2)]
    assert post(other, "jobs", 429, **TABLE)["running"] == []
    post(other, f"jobs/{names[0]}/cancel", 404)
    assert post(owner, "jobs", 429, **TABLE)["running"] == names
    for name in names:
        post(owner, f"jobs/{name}/cancel")


def test_a_search_without_a_key_is_reached_only_by_its_id(owner):
    with client_of(owner.base_url) as script:
        name = solved(script, **TABLE)["id"]
        assert "fuse" in script.get(f"/api/jobs/{name}/download").text
        assert script.get("/api/jobs").json() == {"jobs": []}
    assert name not in owner.get("/api/jobs").text
    assert owner.get("/api/jobs", headers={"Unriddle-Key": "short"}).status_code == 400


def test_a_busy_client_pushes_out_its_own_results(owner, other):
    name = solved(owner, **TABLE)["id"]
    for _ in range(5):
        solved(other, **TABLE)
    assert owner.get(f"/api/jobs/{name}").status_code == 200


def test_the_cache_does_not_show_what_another_client_uploaded(owner, other):
    post(owner, "advise", **WORDS)
    assert post(owner, "advise", **WORDS)["source"] == "cache"
    assert post(other, "advise", **WORDS)["source"] == "search"


def test_the_local_cluster_serves_only_those_with_its_credentials():
    from distributed import Client, Security

    with local_cluster(1) as cluster:
        with Client(cluster, set_as_default=False) as client:
            assert client.submit(abs, -3).result() == 3
            workers = client.run(lambda dask_worker: (psutil.Process().pid, dask_worker.http_server.port))
        place = cluster.scheduler_address.removeprefix("tls://")
        for address, security in (f"tcp://{place}", None), (f"tls://{place}", Security.temporary()):
            with pytest.raises(OSError):
                Client(address, security=security, timeout=1, set_as_default=False)
        [(worker, worker_port)] = workers.values()
        sockets = [*psutil.Process().net_connections(), *psutil.Process(worker).net_connections()]
        assert {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
        for port in cluster.scheduler.http_server.port, worker_port:
            for page in "health", "metrics", "json/identity.json", "info/main/workers.html", "status":
                assert httpx.get(f"http://127.0.0.1:{port}/{page}", trust_env=False).status_code == 404


def test_a_checkpoint_is_private(tmp_path):
    unriddle.solve("mastermind:3x3", checkpoint=tmp_path / "saved")
    assert [path.stat().st_mode & 0o077 for path in (tmp_path / "saved", tmp_path / "saved/search.npz")] == [0, 0]


@as_root
def test_a_checkpoint_of_another_user_is_refused(tmp_path):
    unriddle.solve("mastermind:3x3", checkpoint=tmp_path)
    os.chown(tmp_path / "search.npz", 4321, 4321)
    with pytest.raises(unriddle.InputError, match="another user's"):
        unriddle.solve("mastermind:3x3", checkpoint=tmp_path)


@as_root
def test_a_kernel_of_another_user_is_not_loaded(tmp_path, monkeypatch):
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    path = tmp_path / "unriddle/kernels/some.kernel"
    path.parent.mkdir(parents=True)
    path.write_bytes(zlib.compress(b"code"))
    assert cache._read(path.name) == b"code"
    os.chown(path, 4321, 4321)
    assert cache._read(path.name) is None


def test_workers_import_nothing_from_the_current_folder(tmp_path):
    (tmp_path / "multiprocessing.py").write_text("open('imported', 'w')")
    (tmp_path / "games.jsonl").write_text('{"guesses": ["112", "123"], "secret": "123"}\n' * 4)
    command = [
        Path(sys.executable).with_name("unriddle"),
        "grade",
        "mastermind:3x3",
        "--batch",
        "games.jsonl",
        "--threads",
        "2",
    ]
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONSAFEPATH"}
    subprocess.run(command, cwd=tmp_path, env=environment, check=True, capture_output=True)
    assert not (tmp_path / "imported").exists()
