"""Every view follows a game's one set of rules, whatever address or tab it is reached by."""

import json
import re

import pytest
from pages import button, only_served, rows, see, tab, upload
from paths import FIXTURES
from playwright.sync_api import expect


def test_an_edit_reaches_every_view_and_no_older_address_undoes_it(page):
    page.goto("./#/editor")
    button(page, "Get advice").click()
    see(page, "4 candidates")
    older = page.url
    tab(page, "Solve")
    button(page, "Start the search").click()
    see(page, "Open the tree")
    tab(page, "Editor")
    area = page.get_by_label("The game's text")
    area.fill(area.input_value().replace("Exactly-1(dead1,", "!dead1 & Exactly-1("))
    page.go_back()
    see(page, "an earlier text")
    tab(page, "Play")
    see(page, "3 candidates")
    tab(page, "Solve")
    see(page, "What to look for")
    assert "job=" not in page.url and older.partition("?")[2] not in page.url
    page.goto(older)
    see(page, "3 candidates")


def test_two_tabs_keep_their_own_rows_and_steps(page):
    page.goto("./#/assistant?game=mastermind:3x3&g=112&r=1A0B&g=133&r=1A1B")
    button(page, "Clear").click()
    see(page, "27 candidates")
    other = page.context.new_page()
    other.goto("./#/assistant?game=mastermind:2x3&g=11&r=0A0B")
    see(other, "4 candidates")
    page.reload()
    button(page, "Undo").click()
    expect(rows(page)).to_have_count(2)
    other.goto("./#/assistant")
    see(other, "4 candidates")


def test_new_rules_elsewhere_leave_a_game_in_progress_alone(page):
    page.goto("./#/assistant?game=mastermind:3x3&g=112&r=1A0B")
    see(page, "Proved best")
    page.goto("./#/solve?game=mastermind:2x3")
    see(page, "What to look for")
    tab(page, "Assistant")
    expect(rows(page)).to_have_count(1)
    button(page, "Clear").click()
    see(page, "27 candidates")
    button(page, "Undo").click()
    expect(rows(page)).to_have_count(1)
    button(page, "Undo").click()
    see(page, "27 candidates")


def test_the_places_that_a_release_stored_come_back(page):
    query = "game=mastermind%3A3x3&objective=worst&g=112&r=1A0B"
    places = {"": "", "game": "mastermind:3x3", "assistant": query, "assistant Mastermind": query}
    page.add_init_script(f"sessionStorage.places ??= {json.dumps(json.dumps(places))}")
    page.goto("./")
    tab(page, "Assistant")
    expect(rows(page)).to_have_count(1)
    expect(page.get_by_label("Objective")).to_have_value("worst")


@only_served
@pytest.mark.parametrize("version", [1, 2, 3])
def test_what_a_release_kept_between_visits_comes_back(page, version):
    stored = json.loads((FIXTURES / "browser" / f"storage-{version}.json").read_text())
    page.add_init_script(f"if (!localStorage.length) Object.assign(localStorage, {json.dumps(stored)})")
    page.goto("./")
    upload(page, "Choose a spreadsheet", "lamps.csv", "Fault,Hums,Warm\nBulb,no,no\nFuse,yes,yes\n")
    see(page, "Fuse")
    expect(page.get_by_role("button", name="Take back:")).to_have_count(int("readings" in stored))

    page.goto("./#/editor")
    expect(page.get_by_label("The game's text")).to_have_value(re.compile("^VARIABLES lit"))
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    page.goto("./#/assistant?game=lamps-ff084e88.csv")
    see(page, "Ballast")
    page.goto("./#/assistant?game=words:answers=words-2b50287d.txt")
    see(page, "4 candidates")
    page.goto("./#/tree?strategy=tree-75ba6bc9.txt")
    see(page, "verified on 4 secrets")
    if "book-8a5835b1.xlsx" in stored["files"]:
        page.goto("./#/assistant?game=book-8a5835b1.xlsx")
        see(page, "fish")
    assert set(dict(json.loads(stored["files"]))) < set(dict(page.evaluate("JSON.parse(localStorage.files)")))
