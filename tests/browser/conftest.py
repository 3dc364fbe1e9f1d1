"""The explorer in real browsers. A console error or a request to another origin fails any test.

Each test runs against `serve`. Behind the slow marker it also runs on the static site, under a path and at a phone's
width, and a main job runs there again offline. UNRIDDLE_SITE may name a site that is already built.
"""

import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from explorer import serving
from hosting import hosting
from pages import PHONE, wait_until_kept
from paths import ROOT
from playwright.sync_api import expect, sync_playwright

OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
OLDEST_FIREFOX = 157
PATIENCE = int(os.environ.get("UNRIDDLE_BROWSER_PATIENCE", 180_000))
"""Milliseconds. The first search may have to compile the kernels."""


def pytest_generate_tests(metafunc):
    marks = [*metafunc.definition.iter_markers()]
    names = {mark.name for mark in marks}
    if "page" in metafunc.fixturenames and not any(mark.args[:1] == ("place",) for mark in marks):
        others = [] if "only_served" in names else ["site", "offline"] if "main_job" in names else ["site"]
        metafunc.parametrize("place", ["served", *(pytest.param(one, marks=pytest.mark.slow) for one in others)])


@pytest.fixture(scope="module")
def playwright():
    with sync_playwright() as running:
        yield running


@pytest.fixture(scope="module")
def chromium(playwright):
    if not (program := runpy.run_path(str(ROOT / "scripts" / "chromium.py"))["find"]()):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("No Chromium was found; ./check installs one.")
    return playwright.chromium.launch(executable_path=program, args=OFFLINE)


@pytest.fixture(scope="module")
def firefox(playwright):
    if not (program := shutil.which("firefox") or shutil.which("firefox-esr")):
        pytest.skip("Firefox is not installed.")
    version = subprocess.run([program, "--version"], capture_output=True, text=True).stdout
    if int(re.search(r"\d+", version)[0]) < OLDEST_FIREFOX:
        pytest.skip(f"Playwright cannot drive older versions, so Firefox {OLDEST_FIREFOX} or later is needed.")
    return playwright.firefox.launch(channel="moz-firefox", executable_path=program)


@pytest.fixture
def browser(request):
    return request.getfixturevalue(getattr(request, "param", "chromium"))


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("explorer")) as server:
        yield str(server.base_url.join("/"))


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    if built := os.environ.get("UNRIDDLE_SITE"):
        return Path(built)
    if not shutil.which("npx"):
        pytest.skip("Building the static site needs Node.js.")
    folder = tmp_path_factory.mktemp("site")
    subprocess.run([sys.executable, ROOT / "scripts" / "build_site.py", folder], check=True)
    return folder


@pytest.fixture
def host(site):
    with hosting(site) as running:
        yield running


def go_offline(page, host):
    """After one visit to the first page. Only what the service worker has kept is left."""
    page.goto("./")
    wait_until_kept(page)
    host.close()
    if page.context.browser.browser_type.name == "chromium":
        page.context.new_cdp_session(page).send("Network.clearBrowserCache")
    page.goto("about:blank")


@pytest.fixture
def refusals():
    """Chromium logs every failed request as an error. A test lists here the routes that it may make fail."""
    return ["api/rank"]  # the page asks for other good guesses, and does without them


@pytest.fixture
def page(request, browser, place, refusals):
    faults = []
    host = None if place == "served" else request.getfixturevalue("host")
    options = {"base_url": host.address, "viewport": PHONE} if host else {"base_url": request.getfixturevalue("served")}

    def on_console(message):
        is_refusal = message.text.startswith("Failed to load resource")
        url = message.location["url"]
        is_expected = url.startswith("blob:") or any(f"/{route}" in url for route in refusals)  # a blob stops a worker
        if message.type == "error" and not (is_refusal and is_expected):
            faults.append((message.text, url))

    def on_request(request):
        if not request.url.removeprefix("blob:").startswith("http://127.0.0.1:"):
            faults.append(request.url)

    def on_dialog(dialog):
        if not dialog.message.startswith("Replace your"):
            faults.append(dialog.message)
        page.questions.append(dialog.message)
        dialog.dismiss()

    media = {"reduced_motion": "reduce"}
    if browser.browser_type.name == "firefox":  # it cannot emulate any of these
        media = dict.fromkeys(["color_scheme", "contrast", "forced_colors", "reduced_motion"], "null")
    with browser.new_context(**options, **media) as context:
        context.set_default_timeout(PATIENCE)
        expect.set_options(timeout=PATIENCE)
        page = context.new_page()
        page.questions = []
        page.on("console", on_console)
        page.on("request", on_request)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", on_dialog)
        if place == "offline":
            go_offline(page, host)
        yield page
    assert faults == []
