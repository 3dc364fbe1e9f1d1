"""What another user of the same computer can reach."""

import httpx
import psutil
import pytest
from explorer import client_of, post, serving, solved

from unriddle.search.anytime.cluster.connection import local_cluster

TABLE = {"game": "t.csv", "files": {"t.csv": "Fault,Lamp,Hum\nfuse,off,no\nbelt,on,yes\nmotor,on,no\n"}}
WORDS = {"game": "words:answers=w.txt", "files": {"w.txt": "bumpy dumpy jumpy lumpy crane slate trace"}}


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
