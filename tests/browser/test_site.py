"""What only the static site does. The other files run on it too."""

import re
import shutil
import subprocess
import sys

import pytest
from pages import advised, button, see, tab, upload, wait_until_kept
from paths import ROOT
from playwright.sync_api import expect

on_the_site = pytest.mark.parametrize("place", [pytest.param("site", marks=pytest.mark.slow)])


def build(*arguments):
    command = [sys.executable, ROOT / "scripts" / "build_site.py", *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def test_the_build_leaves_another_site_alone(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    refused = build(tmp_path)
    assert refused.returncode == 2 and "already has a file index.html" in refused.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@on_the_site
def test_it_can_be_installed_and_has_its_licences(page, refusals):
    refusals.append("favicon.ico")  # a text file names no icon, so the browser looks for one
    page.goto("./")
    wait_until_kept(page)
    session = page.context.new_cdp_session(page)
    errors = session.send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert {error["errorId"] for error in errors} <= {"in-incognito"}
    page.get_by_role("link", name="Licences").click()
    expect(page.locator("body")).to_contain_text("Pyodide")


@on_the_site
def test_the_host_learns_nothing_of_a_file(page, host):
    page.goto("./")
    wait_until_kept(page)
    host.requests.clear()
    upload(page, "Choose a spreadsheet", "pets.csv", "Pet,Barks\ncat,no\ndog,yes\n")
    button(page, "Make the key").click()
    see(page, "Numbered key")
    assert [request for request in host.requests if not request.endswith("/service-worker.js")] == []


@on_the_site
def test_advice_comes_while_a_search_runs_and_a_result_outlasts_a_reload(page):
    page.goto("./#/solve?game=mastermind:4x10")
    button(page, "Start the search").click()
    expect(page.locator("dt:text-is('Best found') + dd")).to_have_text(re.compile(r"\d"))
    page.goto("./#/assistant?game=mastermind:2x2&g=11&r=0A0B")
    assert advised(page) == "22"
    expect(page.get_by_role("list", name="Running searches")).to_contain_text("Searching")
    page.go_back()
    button(page, "Cancel").click()
    see(page, "Cancelled: the best so far")
    assert not page.evaluate("crossOriginIsolated")
    page.reload()
    page.get_by_role("link", name="Open the tree").click()
    see(page, "verified on 10,000 secrets")


@on_the_site
def test_closing_the_tab_of_a_running_search_asks_first(page):
    other = page.context.new_page()
    other.goto("./#/solve?game=mastermind:4x10")
    button(other, "Start the search").click()
    see(other, "Searching for")
    with other.expect_event("dialog") as asked:
        other.close(run_before_unload=True)
    assert asked.value.type == "beforeunload"
    asked.value.dismiss()


@on_the_site
def test_an_abandoned_question_frees_its_worker(page):
    workers = []
    page.on("worker", lambda worker: workers.append(worker))
    page.goto("./#/assistant?game=mastermind:4x10&time=60")
    see(page, "Searching…")
    page.goto("./#/assistant?game=mastermind:2x2&g=11&r=0A0B")
    assert advised(page) == "22"
    assert len(workers) == 2  # the hub and one more: none had to be replaced


@on_the_site
def test_a_new_build_replaces_the_old_one(page, host, site, tmp_path):
    def builds():
        return {name.split("/")[-2] for name in page.evaluate("caches.keys()")}

    def shown():
        return page.locator("script").get_attribute("src").split("/")[0]

    shutil.copytree(site, served := tmp_path / "served")
    (served / "CNAME").write_text("mine")
    host.serve(served)
    page.goto("./")
    wait_until_kept(page)
    old = shown()
    shutil.copytree(site / old / "runtime", runtime := tmp_path / "runtime")
    (runtime / "licences.txt").write_text("Changed.")
    built = build(served, "--runtime", runtime)
    assert float(re.search(r"([\d.]+) MB", built.stdout)[1]) <= 15
    [new] = (path.name for path in served.glob("build-*"))
    assert new != old and (served / "CNAME").exists()

    page.evaluate("""() => new Promise(async (resolve) => {
        navigator.serviceWorker.oncontrollerchange = () => resolve();
        (await navigator.serviceWorker.ready).update();
    })""")
    other = page.context.new_page()
    other.goto("./")
    wait_until_kept(other)
    other.close()
    assert (shown(), builds()) == (old, {old, new})
    page.goto("./#/solve?game=mastermind:4x10")  # a search starts another worker, from the old files
    button(page, "Start the search").click()
    see(page, "Total at least")
    button(page, "Cancel").click()
    see(page, "Cancelled")
    tab(page, "Assistant")
    see(page, "10,000 candidates")

    page.reload()
    wait_until_kept(page)
    assert (shown(), builds()) == (new, {new})


@on_the_site
def test_the_opponent_that_cannot_run_is_marked(page):
    page.goto("./#/play?game=mastermind:2x3&codemaker=equilibrium")
    expect(page.get_by_role("alert")).to_contain_text("cannot run in a browser")
    expect(page.get_by_label("cannot run in a browser")).to_be_disabled()
    page.get_by_label("Random").check()
    see(page, "9 candidates")


@on_the_site
def test_a_search_too_large_for_a_browser_is_refused(page):
    page.goto("./#/solve?game=mastermind:5x9")
    button(page, "Start the search").click()
    expect(page.get_by_role("alert")).to_contain_text("Use the command line")


@on_the_site
def test_it_works_without_a_service_worker(page):
    page.add_init_script("delete Navigator.prototype.serviceWorker")
    page.goto("./#/assistant?game=mastermind:2x2&g=11&r=0A0B")
    assert advised(page) == "22"
    expect(page.locator("footer")).to_contain_text("cannot be kept for use offline")
