"""The explorer says only what is so."""

import pytest
from pages import button, only_served, rows, see, tab, upload
from paths import EXAMPLES, ROOT
from playwright.sync_api import expect

import unriddle

TWINS = "VARIABLES a, b, c\nCONSTRAINT Exactly-1(a, b, c)\nEXPERIMENT 'e' 0\n OUTCOME 'x' a\n OUTCOME 'y' !a\n"


def test_the_editor_tells_of_twins_and_hands_on_its_latest_text(page, refusals):
    refusals.append("api/game")
    page.goto("./#/editor")
    button(page, "Play it").click()
    see(page, "4 candidates")
    tab(page, "Editor")
    area = page.get_by_label("The game's text")
    text = area.input_value()
    area.fill(TWINS)
    see(page, "No experiment tells these secrets apart")
    expect(page.get_by_text("Valid")).to_have_count(0)
    area.fill(text.replace("Exactly-1(dead1,", "!dead1 & Exactly-1("))
    see(page, "Valid")
    tab(page, "Play")
    see(page, "3 candidates")
    tab(page, "Editor")
    area.fill("VARIABLES")
    see(page, "Not a game yet")
    tab(page, "Play")
    expect(page.get_by_role("alert")).to_contain_text("my.game")


def test_totals_under_different_weights_are_not_compared(page, tmp_path):
    (tmp_path / "w.csv").write_text("1,10\n2,1\n3,1\n")
    unriddle.save_strategy(unriddle.solve("number:3").strategy, tmp_path / "plain.json")
    page.goto("./#/solve?game=number:3")
    upload(page, "Upload weights", "w.csv", (tmp_path / "w.csv").read_text())
    see(page, "w.csv")
    button(page, "Start the search").click()
    page.get_by_role("link", name="Open the tree").click()
    see(page, "Weighted average")
    upload(page, "Upload a strategy", "plain.json", (tmp_path / "plain.json").read_text())
    see(page, "total is 1 less, and its worst case is 1 less. Their weights differ")


@only_served
def test_unlisted_secrets_are_asked_about_and_the_search_outlives_its_tab(page):
    page.goto("./#/solve?game=number:3")
    upload(page, "Upload weights", "w.csv", "1,10\n")
    see(page, "w.csv")
    button(page, "Start the search").click()
    see(page, "2 of the 3 secrets have no weight")
    button(page, "they never occur, but must still be found").click()
    see(page, "Open the tree")
    other = page.context.new_page()
    other.goto(page.url)
    see(other, "Open the tree")
    see(other, "Weighted average")
    assert page.context.cookies() == []


def test_one_game_under_two_names_is_compared(page, tmp_path):
    page.goto("./#/tree")
    for name in "a", "b":
        (tmp_path / f"{name}.txt").write_text("bumpy dumpy jumpy jibed")
        unriddle.save_strategy(unriddle.solve(f"words:answers={tmp_path}/{name}.txt").strategy, tmp_path / "s.json")
        upload(page, "Upload a strategy", f"{name}.json", (tmp_path / "s.json").read_text())
        expect(button(page, f"Close {name}.json")).to_be_visible()
    see(page, "total is the same")


def test_with_lies_a_reply_leaves_the_liars_too(page):
    history = "g=1123&r=1A1B&g=2445&r=0A2B&g=1123&r=1A1B&g=3526&r=1A2B"
    page.goto(f"./#/assistant?game=mastermind,lies=1&{history}&time=20")
    expect(page.locator(".advice .code.large")).to_have_attribute("aria-label", "1252")
    expect(page.locator(".advice .bars li", has_text="0A2B").locator("> :last-child")).to_have_text("20")


def test_a_weighted_table_is_not_drawn_with_equal_chance(page):
    page.goto("./")
    upload(page, "Choose a spreadsheet", "printer.csv", (EXAMPLES / "printer.csv").read_text())
    see(page, "Answer the questions")
    tab(page, "Play")
    see(page, "by how likely each one is")
    expect(page.get_by_text("equal chance")).to_have_count(0)


def test_a_charged_move_is_counted_alike_everywhere(page):
    page.goto("./#/play?game=string-matching:2x2&codemaker=devil")
    see(page, "4 candidates")
    for played, guess in enumerate(["guess 1 1", "guess 1 2"], 1):
        page.locator(".composer select").select_option(guess)
        button(page, "Play it").click()
        expect(rows(page)).to_have_count(played)
    see(page, "Solved in 3")
    expect(page.locator(".grades dd").first).to_have_text("3")


def test_a_huge_count_is_not_shown_as_exact(page, place):
    page.goto("./#/editor")
    variables = ", ".join(f"v{number}" for number in range(70))
    page.get_by_label("The game's text").fill(
        f"VARIABLES {variables}\nEXPERIMENT 'e' 0\n OUTCOME 'x' v0\n OUTCOME 'y' !v0"
    )
    see(page, "about 1.18 \N{MULTIPLICATION SIGN} 10²¹" if place == "served" else "Use the command line")


def test_every_repair_can_be_seen(page, refusals):
    refusals.append("api/position")
    with pytest.raises(unriddle.ContradictionError) as caught:
        unriddle.advise("mastermind", ["1111=0A0B", "1234=4A0B"])
    page.goto("./#/assistant?game=mastermind&g=1111&r=0A0B&g=1234&r=4A0B")
    page.get_by_role("button", name="more").click()
    expect(rows(page).last.locator(".remark button")).to_have_count(len(caught.value.suspects[-1].replies))


def test_a_mistyped_word_is_named_and_is_no_title(page, refusals):
    refusals.append("api/game")
    page.goto("./#/assistant?game=wordle")
    button(page, "Rules and word lists").click()
    page.get_by_label("Word list").fill("crane slate trac brick\nbumpy")
    button(page, "Use these rules").click()
    expect(page.get_by_role("alert")).to_contain_text("'trac' has 4 letters")


@pytest.mark.parametrize(
    "spec", ["code777:2", "bags:3", "ulam", "examples/pump.csv", "words:answers=examples/terminal.txt,boards=2"]
)
def test_follow_takes_its_own_example(page, spec, tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    unriddle.save_strategy(unriddle.solve(spec, effort=3).strategy, tmp_path / "s.json")
    page.goto("./#/tree")
    upload(page, "Upload a strategy", "s.json", (tmp_path / "s.json").read_text())
    secret = page.get_by_label("Secret", exact=True)
    secret.fill(example := secret.get_attribute("placeholder").removeprefix("such as "))
    button(page, "Follow").click()
    see(page, f"{example} takes")


def test_the_assistant_names_a_step_before_its_question(page):
    page.goto("./")
    table = "Fault,Open case,Fuse whole\nCost,10,1\nNeeds,,Open case\nfuse,,no\ncoil,,yes\n"
    upload(page, "Choose a spreadsheet", "faults.csv", table)
    page.get_by_role("link", name="Answer the questions").click()
    see(page, "First: Open case.")


def test_a_table_with_errors_stops_early_and_says_how_sure_it_is(page):
    page.goto("./")
    table = "Fault,Hot,Loud\nErrors,1%,40%\nfuse,no,no\ncoil,yes,yes\nbelt,no,no\n"
    upload(page, "Choose a spreadsheet", "faults.csv", table)
    page.get_by_role("link", name="Answer the questions").click()
    button(page.locator(".advice"), "yes").click()
    see(page, "This answer is right 98.0% of the time.")
