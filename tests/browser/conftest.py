"""The explorer in real browsers. A console error or a request to another origin fails any test."""

import os
import re
import runpy
import shutil
import subprocess

import pytest
from explorer import serving
from paths import ROOT
from playwright.sync_api import expect, sync_playwright

OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
OLDEST_FIREFOX = 157
PATIENCE = int(os.environ.get("UNRIDDLE_BROWSER_PATIENCE", 180_000))
"""Milliseconds. The first search may have to compile the kernels."""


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
def origin(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("explorer")) as server:
        yield str(server.base_url.join("/"))


@pytest.fixture
def refusals():
    """Chromium logs every failed request as an error. A test lists here the routes that it may make fail."""
    return []


@pytest.fixture
def page(browser, origin, refusals):
    faults = []

    def on_console(message):
        is_refusal = message.text.startswith("Failed to load resource")
        if message.type == "error" and not (is_refusal and any(f"/{r}" in message.location["url"] for r in refusals)):
            faults.append((message.text, message.location["url"]))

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
    with browser.new_context(base_url=origin, **media) as context:
        context.set_default_timeout(PATIENCE)
        expect.set_options(timeout=PATIENCE)
        page = context.new_page()
        page.questions = []
        page.on("console", on_console)
        page.on("request", on_request)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", on_dialog)
        yield page
    assert faults == []
