"""Starts the explorer on the loopback address, and talks to it."""

import os
import re
import secrets
import subprocess
import sys
import time
from contextlib import contextmanager

import httpx


@contextmanager
def serving(folder, **limits):
    """`limits` replace those of the server's own process."""
    patched = f"""if True:
        import runpy, unriddle.limits
        vars(unriddle.limits).update({limits})
        runpy.run_module("unriddle", run_name="__main__")
    """
    command = [sys.executable, "-c", patched, "serve", "--port", "0", "--no-browser"]
    environment = os.environ | {"UNRIDDLE_CACHE": str(folder / "cache"), "XDG_DATA_HOME": str(folder / "data")}
    with subprocess.Popen(
        command,
        cwd=folder,
        env=environment,
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as process:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+", process.stdout.readline())[0]
            with client_of(address, secrets.token_hex(16)) as client:
                client.process, client.folder = process, folder
                yield client
        finally:
            process.terminate()


def client_of(address, key=None):
    return httpx.Client(base_url=address, timeout=600, trust_env=False, headers={"Unriddle-Key": key} if key else {})


def post(server, route, status=200, **fields):
    response = server.post(f"/api/{route}", json=fields)
    assert response.status_code == status, response.text
    return response.json()


def wait_for(server, job, condition=lambda job: job["state"] != "running"):
    while not condition(job):
        assert job["state"] == "running", job
        time.sleep(0.02)
        job = server.get(f"/api/jobs/{job['id']}").json()
    return job


def solved(server, **fields):
    return wait_for(server, post(server, "jobs", 202, **fields))
