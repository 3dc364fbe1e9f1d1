"""The explorer loses no work, and hides none."""

import contextlib
import re

from explorer import serving
from pages import SMALL_TREE, button, downloaded, hold, only_served, play, rows, see, tab, upload
from playwright.sync_api import expect

import unriddle

WORDS = "bumpy\ndumpy\njumpy\njibed\n"
THREE_ROWS = "g=1122&r=1A0B&g=1344&r=0A1B&g=3526&r=1A2B"


def use_list(page, text, family="words"):
    button(page, "Rules and word lists").click()
    page.locator("[data-key=family]").select_option(family)
    upload(page, "Upload answers", "my list.txt", text)
    expect(page.get_by_label("Word list")).to_have_value(text)
    button(page, "Use these rules").click()
    see(page, "answers from my list.txt")


def test_rows_outlast_chips_tabs_and_new_rules(page):
    page.goto(f"./#/assistant?game=mastermind&{THREE_ROWS}")
    see(page, "7 candidates")
    button(page, "Mastermind").click()
    tab(page, "Solve")
    button(page, "Guess the number").click()
    see(page, "What to look for")
    tab(page, "Assistant")
    expect(rows(page)).to_have_count(3)
    page.get_by_role("link", name="unriddle").click()
    page.locator(".door", has_text="four pegs of six colours").click()
    expect(rows(page)).to_have_count(3)
    button(page, "Bulls and Cows").click()
    see(page, "5,040 candidates")
    button(page, "Mastermind").click()
    expect(rows(page)).to_have_count(3)
    button(page, "Rules and word lists").click()
    page.get_by_label("PEGS").first.fill("4x7")
    button(page, "Use these rules").click()
    see(page, f"{unriddle.advise('mastermind:4x7', ['1122=1A0B', '1344=0A1B', '3526=1A2B']).count} candidates")
    expect(rows(page)).to_have_count(3)


def test_a_game_in_play_is_kept_and_scored_again(page):
    page.goto("./#/play?game=mastermind&seed=1")
    see(page, "1,296 candidates")
    play(page, "1123")
    tab(page, "Tree")
    upload(page, "Upload a strategy", "mine.txt", SMALL_TREE)
    see(page, "verified on 4 secrets")
    tab(page, "Play")
    expect(rows(page)).to_have_count(1)
    button(page, "Rules and word lists").click()
    page.get_by_label("A reply tells").select_option("only how many are in place")
    button(page, "Use these rules").click()
    see(page, "scored again")
    expect(rows(page).locator(".reply")).to_have_text(unriddle.Match("mastermind:reply=black", seed=1).guess("1123"))
    tab(page, "Tree")
    see(page, "verified on 4 secrets")


def test_a_list_reopens_whole_and_outlasts_runs_from_the_editor(page):
    page.goto("./#/assistant")
    use_list(page, WORDS)
    see(page, "4 candidates")
    page.evaluate("""async () => {
        const { keep } = await import(new URL("shelf.js", document.querySelector("script").src));
        for (let run = 0; run < 30; run++) keep("my.game", `# ${run}`, "draft");
    }""")
    page.reload()
    button(page, "Rules and word lists").click()
    page.get_by_label("Word list").click()
    page.keyboard.press("Control+End")
    page.keyboard.type("lumpy")
    button(page, "Use these rules").click()
    see(page, "5 candidates")


def test_a_double_tap_removes_one_row_and_undo_brings_it_back(page):
    page.goto(f"./#/assistant?game=mastermind&{THREE_ROWS}")
    button(page, "Remove row 1").dblclick(delay=100)
    see(page, "Proved best")
    expect(rows(page)).to_have_count(2)
    button(page, "Undo").click()
    expect(rows(page)).to_have_count(3)
    assert page.url.endswith(THREE_ROWS)


@only_served
def test_typing_and_giving_up_while_the_devil_thinks(page):
    page.goto("./#/play?game=mastermind:3x4&codemaker=devil")
    see(page, "64 candidates")
    held, typed = hold(page, "play"), page.get_by_placeholder("or type it")
    typed.focus()
    with page.expect_request("**/api/play"):
        page.keyboard.type("112\n34")
    see(page, "is thinking")
    held.pop().continue_()
    expect(rows(page)).to_have_count(1)
    expect(typed).to_have_value("34")
    with page.expect_request("**/api/play"):
        page.keyboard.type("4\n")
    with page.expect_request("**/api/play"):
        button(page, "Give up").click()
    see(page, "is thinking")
    held.pop().continue_()
    see(page, "The secret was")
    held.pop().continue_()
    see(page, "Par is the average")
    expect(rows(page)).to_have_count(1)
    expect(typed).to_be_hidden()


def test_the_editor_asks_before_open_and_two_tabs_keep_their_drafts(page):
    page.goto("./#/editor")
    see(page, "Valid")
    page.get_by_label("The game's text").fill("# first")
    upload(page, "Open", "other.game", "# opened")
    see(page, "Not a game yet")
    assert page.questions == ["Replace your unsaved text with other.game?"]
    second = page.context.new_page()
    second.goto("./#/editor")
    expect(second.get_by_label("The game's text")).to_have_value("# first")
    second.get_by_label("The game's text").fill("# second")
    second.reload()
    expect(second.get_by_role("option", name="Your draft of")).to_have_count(1)
    page.reload()
    expect(page.get_by_label("The game's text")).to_have_value("# first")
    expect(page.get_by_role("option", name="Your draft of")).to_have_count(1)


@only_served
def test_a_timeout_is_shown_once(page, refusals, tmp_path):
    refusals.append("api/advise")
    with serving(tmp_path, MAX_REQUEST_SECONDS=2) as server:
        assert server.post("/api/advise", json={"game": "mastermind:5x8", "time_limit": 20}).status_code == 504
        page.goto(f"{server.base_url}/#/assistant?game=mastermind:5x8&time=20")
        with page.expect_response("**/api/advise") as response:
            see(page, "That takes over 2 s")
        assert response.value.status == 504


def test_a_hopeless_opponent_is_refused_at_once(page, refusals):
    refusals.append("api/play")
    page.goto("./#/play?game=wordle&codemaker=equilibrium")
    see(page, "Choose another opponent")
    page.get_by_label("Random").check()
    see(page, "6 turns left")


@only_served
def test_every_running_search_is_listed_and_survives_a_failed_poll(page, refusals):
    refusals.append("api/jobs")
    running = page.get_by_role("list", name="Running searches")
    page.goto("./#/solve?game=mastermind:5x7")
    button(page, "Start the search").click()
    see(page, "Searching for")
    expect(button(page, "Start the search")).to_be_focused()
    page.route(re.compile(r"/api/jobs/\w+$"), lambda route: route.abort(), times=3)
    see(page, "The server does not answer")
    expect(page.get_by_role("alert")).to_have_count(0)
    tab(page, "Tree")
    button(page, "Super Mastermind").click()
    expect(button(page, "Super Mastermind")).to_have_attribute("aria-pressed", "true")
    button(page, "Build the tree").click()
    expect(running.get_by_role("listitem")).to_have_count(2)
    tab(page, "Editor")
    tab(page, "Tree")
    see(page, "Building a tree for Super Mastermind")
    button(page, "Cancel").click()
    expect(running.get_by_role("listitem")).to_have_count(1)
    running.get_by_role("link", name="Mastermind (5").click()
    expect(button(page, "Mastermind")).to_have_attribute("aria-pressed", "true")
    running.get_by_role("button").click()
    see(page, "Cancelled")
    expect(running.get_by_role("listitem")).to_have_count(0)


def test_a_download_names_the_users_own_list(page, tmp_path):
    page.goto("./#/solve")
    use_list(page, WORDS)
    button(page, "Start the search").click()
    see(page, "Proved optimal")
    for notation in "List of games", "Selby\u2019s notation":
        saved = downloaded(page, notation, tmp_path)
        assert downloaded(page, "Save my list.txt", tmp_path).name == "my list.txt"
        with contextlib.chdir(tmp_path):
            assert unriddle.verify(saved).secrets == 4


def test_a_tree_asks_for_what_it_lacks(page, refusals, tmp_path):
    refusals.append("api/tree")
    (tmp_path / "w.txt").write_text(WORDS)
    with contextlib.chdir(tmp_path):
        unriddle.save_strategy(unriddle.solve("words:answers=w.txt").strategy, "w.tree")
    text = (tmp_path / "w.tree").read_text()
    page.goto("./#/tree")
    upload(page, "Upload a strategy", "named.tree", text)
    upload(page, "Upload w.txt", "other name.txt", WORDS)
    see(page, "verified on 4 secrets")
    button(page, "Close named.tree").click()

    # The list is given first and left unconfirmed. The failure of the tree must not lose it.
    button(page, "Rules and word lists").click()
    page.locator("[data-key=family]").select_option("wordle")
    page.get_by_label("Word list").fill(WORDS)
    page.get_by_label("Word list").blur()
    upload(page, "Upload a strategy", "bare.tree", re.sub("#.*\n", "", text))
    see(page, "Which word lists was it made for?")
    expect(page.get_by_label("Word list")).to_have_value(WORDS)
    button(page, "Use these rules").click()
    see(page, "verified on 4 secrets")
