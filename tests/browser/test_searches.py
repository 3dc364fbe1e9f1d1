"""Play, Solve, Tree and Editor keep what the user did, and claim no more than a search has proved."""

import contextlib
import re

from pages import button, hold, only_served, rows, see, tab, upload
from paths import EXAMPLES
from playwright.sync_api import expect

import unriddle

WORDS = "bumpy\ndumpy\njumpy\njibed\n"


def figure(page, name):
    return page.locator(f"dt:text-is('{name}') + dd").first


def search(page, verdict):
    earlier = page.url
    button(page, "Start the search").click()
    expect(page).not_to_have_url(earlier)
    expect(page.locator(".aside .badge").first).to_have_text(verdict)


def test_an_edit_reaches_solve_and_reloads_push_out_no_draft(page):
    page.goto("./#/editor")
    area = page.get_by_label("The game's text")
    button(page, "Solve it").click()
    search(page, "✓ Proved optimal")
    tab(page, "Editor")
    see(page, "Valid")
    text = area.input_value().replace("Exactly-1(dead1,", "!dead1 & Exactly-1(")
    area.fill(text)
    page.get_by_label("Example").select_option("lamps")  # the question is declined
    expect(page.get_by_label("Example")).to_have_value("")
    tab(page, "Solve")  # before the editor has checked it
    see(page, "Two bounds, one answer")
    expect(page.get_by_role("link", name="an earlier text")).to_be_visible()
    tab(page, "Play")
    see(page, "3 candidates")

    other = page.context.new_page()
    other.goto("./#/editor")
    for visit in range(3):
        other.get_by_label("The game's text").fill(f"# visit {visit}")
        other.reload()
    assert other.evaluate("JSON.parse(localStorage.drafts).map(({ text }) => text)") == ["# visit 2", text]


def test_solve_comes_back_as_it_was_left_and_tells_its_searches_apart(page):
    page.goto("./#/solve?game=mastermind:3x3")
    page.get_by_label("Objective").select_option("Best chance to win")
    search(page, "Failed")
    see(page, "Fill in “Win within”.")
    page.get_by_label("Win within").fill("2")
    tab(page, "Editor")
    tab(page, "Solve")
    search(page, "✓ Proved optimal")
    best = unriddle.solve("mastermind:3x3", objective="chance", within=2)
    expect(figure(page, "Won within 2 guesses")).to_have_text(f"{float(best.chance):.0%}")
    expect(figure(page, "Secrets missed at least")).to_have_text(str(best.misses))

    page.get_by_label("Objective").select_option("Best on average")
    page.get_by_label("Method").select_option("Most information")
    tab(page, "Editor")
    tab(page, "Solve")
    see(page, "None wins more often within 2 guesses.")
    expect(page.get_by_label("Method")).to_have_value("entropy")
    assert not unriddle.solve("mastermind:3x3", method="entropy").optimal
    search(page, "Not proved optimal")
    see(page, "Mastermind (3 \N{MULTIPLICATION SIGN} 3): best chance to win, within 2 guesses")
    page.get_by_role("link", name="Open the tree").click()
    expect(page.locator(".pane h2")).to_have_text("The best strategy found")
    expect(page.locator(".pane .badge")).to_have_text("Not proved optimal")
    expect(page.locator("main")).not_to_contain_text(re.compile("solved", re.IGNORECASE))


def test_a_tree_is_built_while_the_user_is_elsewhere(page):
    listed = page.get_by_role("list", name="Running searches")
    page.goto("./#/tree?game=mastermind:3x3")
    button(page, "Build the tree").evaluate("build => { build.click(); location.hash = '#/editor'; }")
    expect(listed).to_contain_text(re.compile("Finished: Mastermind.*✓ Proved"))
    page.reload()
    expect(listed).to_contain_text("Finished")
    tab(page, "Tree")
    see(page, "verified on 27 secrets")
    expect(listed.get_by_role("listitem")).to_have_count(0)


def test_a_strategy_that_is_opened_again_hands_on_its_game(page, refusals, tmp_path):
    refusals.append("api/tree")
    (tmp_path / "answers.txt").write_text(WORDS)
    with contextlib.chdir(tmp_path):
        strategy = unriddle.solve("wordle:answers=answers.txt").strategy
        for name in "w.json", "w.tree":
            unriddle.save_strategy(strategy, name)
    page.goto("./#/tree")
    upload(page, "Upload a strategy", "w.json", (tmp_path / "w.json").read_text())
    upload(page, "Upload answers.txt", "other.txt", WORDS + "lumpy")
    see(page, "not those that this strategy was made for")
    upload(page, "Upload answers.txt", "answers.txt", WORDS)
    expect(button(page, "Play this game")).to_be_visible()
    button(page, "Close w.json").click()
    upload(page, "Upload a strategy", "w.tree", (tmp_path / "w.tree").read_text())
    see(page, "verified on 4 secrets")
    button(page, "Build the tree").click()
    see(page, "total is the same")
    button(page, "Play this game").first.click()
    see(page, "4 candidates")


@only_served
def test_guesses_wait_for_the_devil_and_no_wait_outlasts_its_cause(page):
    page.goto("./#/play?game=mastermind:2x3&codemaker=equilibrium")
    see(page, "9 candidates")
    expect(page.locator("main")).not_to_contain_text("Finding")
    page.goto("./#/play?game=mastermind:3x4&codemaker=devil")
    see(page, "64 candidates")
    held = hold(page, "play")
    page.get_by_placeholder("or type it").focus()
    with page.expect_request("**/api/play"):
        page.keyboard.type("112\n334\n")
    expect(page.get_by_role("list", name="await a reply").get_by_role("listitem")).to_have_count(2)
    with page.expect_request("**/api/play"):
        held.pop().continue_()
    expect(rows(page)).to_have_count(1)
    tab(page, "Editor")
    page.unroute("**/api/play")
    tab(page, "Play")
    expect(rows(page)).to_have_count(2)
    assert re.findall(r"[?&]g=(\d+)", page.url) == ["112", "334"]


def test_a_noisy_key_has_its_accuracy_steps_and_chances(page):
    page.goto("./")
    upload(page, "Choose a spreadsheet", "washer.csv", (EXAMPLES / "washer.csv").read_text())
    see(page, "Answer the questions")
    tab(page, "Solve")
    page.get_by_label("Be right this often").fill("90")
    expect(page.get_by_label("Objective")).to_be_hidden()
    search(page, "✓ Proved cheapest for its accuracy")
    key = unriddle.solve(str(EXAMPLES / "washer.csv"), accuracy="90%")
    see(page, "None that is right as often is cheaper")
    page.get_by_role("link", name="Open the tree").click()
    see(page, "100% of cases here")
    expect(figure(page, "Right name")).to_have_text(f"{float(key.accuracy):.0%}")
    expect(figure(page, "Cost on average")).to_have_text(f"{float(key.cost):.2f}")
    page.get_by_label("Secret", exact=True).fill("Slipped belt")
    button(page, "Follow").click()
    trail = page.locator(".trail")
    expect(trail).to_contain_text("First: Unplug (cost 1), then Take off the back (cost 12).")
    expect(trail).to_contain_text(re.compile(r"The key names\s*Slipped belt.*Fit a new belt\. \(.*% likely"))
    button(page, "Build the tree").click()
    see(page, "cost on average is the same. It is right 90% of the time, and the first 90%.")


def test_an_attribute_game_and_a_language_are_followed_through_their_trees(page):
    page.goto("./")
    upload(page, "Choose a spreadsheet", "dragons.csv", (EXAMPLES / "dragons.csv").read_text())
    expect(page).to_have_url(re.compile("game=dragons"))
    page.goto(f"./#/tree?{re.search('game=[^,&]*', page.url)[0]},guess=rows")
    button(page, "Build the tree").click()
    expect(figure(page, "Total")).to_have_text(str(unriddle.solve(f"{EXAMPLES}/dragons.csv,guess=rows").total))
    page.get_by_label("Secret", exact=True).fill("moss")
    button(page, "Follow").click()
    expect(page.locator(".trail .row").last.locator("[data-mark=G]")).to_have_count(5)

    words = "añejo\nanejo\nseñal\ntelón\n"
    page.goto("./#/tree?game=wordle:language=es")
    button(page, "Rules and word lists").click()
    upload(page, "Upload answers", "es.txt", words)
    expect(page.get_by_label("Word list")).to_have_value(words)
    button(page, "Use these rules").click()
    see(page, "answers from es.txt")
    button(page, "Build the tree").click()
    see(page, "verified on 4 secrets")
    page.get_by_label("Secret", exact=True).fill("telon")
    button(page, "Follow").click()
    see(page, "telón takes")


def test_bounds_under_weights_are_shown_as_averages(page, tmp_path):
    (weights := tmp_path / "w.csv").write_text("1,7000001\n2,2000000\n3,999999\n")
    page.goto("./#/solve?game=number:3")
    upload(page, "Upload weights", "w.csv", weights.read_text())
    see(page, "w.csv")
    search(page, "✓ Proved optimal")
    average = f"{float(unriddle.solve('number:3', weights=weights).average):.1f}"
    expect(figure(page, "Weighted average at least")).to_have_text(average)
    expect(figure(page, "Best found")).to_have_text(average)
    expect(page.get_by_text("Weighted total")).to_have_count(0)

    page.get_by_label("Objective").select_option("Best chance to win")
    page.get_by_label("Win within").fill("1")
    search(page, "✓ Proved optimal")
    expect(figure(page, "Percent missed at least")).to_have_text("30")
