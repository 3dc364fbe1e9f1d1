"""Each view of the explorer does its main job, and users' text stays text."""

import re
from random import Random

from pages import SMALL_TREE, advised, button, downloaded, in_both_browsers, main_job, see, tab, upload
from playwright.sync_api import expect

import unriddle


@in_both_browsers
@main_job
def test_a_whole_game_through_the_assistant(page):
    game, secret, guess, played = unriddle.load_game("mastermind"), "3632", None, 0
    page.goto("./")
    page.get_by_role("link", name="Help me with a game").click()
    page.get_by_text("Kind of advice").click()
    page.get_by_label("Think for").select_option("20 seconds")  # for a proof on a busy machine too
    see(page, "1,296 candidates")
    while guess != secret:
        guess, played = advised(page), played + 1
        for peg in guess:
            button(page.get_by_role("group", name="Pegs"), peg).click()
        page.get_by_role("group", name="Reply").get_by_role("button", name=game.reply(guess, secret)).click()
        button(page, "Add row").click()
        expect(page.locator(".row")).to_have_count(played)
    assert played <= 6
    see(page, f"Solved in {played} guesses")
    page.reload()
    see(page, f"Solved in {played} guesses")
    button(page, "Undo").click()
    assert advised(page) == secret
    page.go_back()
    see(page, f"Solved in {played} guesses")


def test_a_contradiction_marks_the_suspect_rows(page, refusals):
    refusals.append("api/position")
    page.goto("./#/assistant?game=ab&g=1234&r=0A0B&g=5678&r=0A1B&g=7890&r=1A2B")
    see(page, "No secret fits")
    expect(page.locator(".row", has_text="Suspect").locator(".number")).to_have_text(["1", "2"])
    button(page, "Edit row 2").click()
    page.get_by_role("group", name="Reply").get_by_role("button", name="0A2B").click()
    button(page, "Save row 2").click()
    see(page, "Proved best")
    expect(page.locator(".suspect")).to_have_count(0)
    assert "g=5678&r=0A2B" in page.url


def test_a_search_can_be_left_and_cancelled(page):
    page.goto("./#/solve?game=mastermind:5x7")
    button(page, "Start the search").click()
    see(page, "Total at least")
    page.get_by_role("link", name="Editor").click()
    see(page, "Valid")
    tab(page, "Solve")
    button(page, "Cancel").click()
    see(page, "Cancelled")
    expect(button(page, "Start the search")).to_be_enabled()


@main_job
def test_cancel_offers_the_best_strategy_so_far(page):
    page.goto("./#/solve?game=mastermind:4x10")
    button(page, "Start the search").click()
    expect(page.locator("dt:text-is('Best found') + dd")).to_have_text(re.compile(r"\d"))
    button(page, "Cancel").click()
    see(page, "Cancelled: the best so far")
    page.get_by_role("link", name="Open the tree").click()
    expect(page.locator("canvas").first).to_be_visible()


def test_cancel_offers_the_best_key_so_far(page):
    random = Random(0)
    rows = [["Name", *(f"Has {n}" for n in range(80))], ["Cost", *(str(random.randint(5, 9)) for _ in range(80))]]
    rows += [[f"n{n}", *random.choices(["yes", "no"], [1, 4], k=80)] for n in range(300)]
    page.goto("./")
    upload(page, "Choose a spreadsheet", "birds.csv", "\n".join(map(",".join, rows)).encode())
    button(page, "Make the key").click()
    see(page, "Cancel keeps the best so far")
    page.get_by_role("link", name="unriddle").click()
    page.go_back()
    see(page, "Cancel keeps the best so far")
    button(page, "Cancel").click()
    see(page, "Best found, not proved")
    see(page, "Numbered key")


@main_job
def test_a_solved_strategy_is_downloaded_and_compared(page, tmp_path):
    page.goto("./#/solve?game=mastermind:2x2")
    button(page, "Start the search").click()
    see(page, "Proved optimal")
    assert unriddle.verify(downloaded(page, "Strategy file", tmp_path)).total == 8
    page.get_by_role("link", name="Open the tree").click()
    upload(page, "Upload a strategy", "mine.txt", SMALL_TREE)
    see(page, "total is the same")
    expect(page.locator("canvas")).to_have_count(2)


@in_both_browsers
@main_job
def test_an_uploaded_tree(page):
    page.goto("./#/tree")
    upload(page, "Upload a strategy", "mine.txt", SMALL_TREE)
    see(page, "verified on 4 secrets")
    histogram = page.get_by_role("list", name="Secrets by number of guesses").get_by_role("listitem")
    expect(histogram).to_have_text(["1 guess1", "2 guesses2", "3 guesses1"])
    page.get_by_label("Secret", exact=True).fill("22")
    page.keyboard.press("Enter")
    see(page, "22 takes 3 guesses")
    canvas = page.locator("canvas")
    canvas.click(position={"x": canvas.bounding_box()["width"] / 2, "y": 20})
    see(page, "2 candidates here")
    page.keyboard.press("ArrowRight")
    see(page, "1 candidate here")
    page.reload()
    see(page, "The game ends if the answer is 22")


def test_a_word_list_holding_a_script_stays_text(page, refusals):
    refusals.append("api/game")
    page.goto("./#/assistant")
    page.get_by_role("button", name="Rules and word lists").click()
    page.locator("[data-key=family]").select_option("words")
    page.get_by_label("Word list").fill("crane\nslate\n<script>alert(1)</script>\ncrate")
    button(page, "Use these rules").click()
    expect(page.get_by_role("alert")).to_contain_text("<script>alert(1)</script>")
    expect(page.locator("main script")).to_have_count(0)

    upload(page, "Upload answers", "<img src=x>.txt", "crane\nslate # <script>alert(1)</script>\ncrate")
    see(page, "<img src=x>.txt")
    button(page, "Use these rules").click()
    see(page, "3 candidates")
    page.get_by_placeholder("or type it").fill("slate")
    for place in 3, 3, 5, 5:
        page.get_by_role("button", name=f"Place {place}").click()
    button(page, "Add row").click()
    see(page, "1 candidate")
    assert advised(page) == "crane"


def test_markup_in_a_table_stays_text_and_cannot_reverse_it(page):
    page.goto("./#/assistant")
    page.get_by_role("button", name="Rules and word lists").click()
    page.locator("[data-key=family]").select_option("table")
    upload(
        page,
        "Upload a spreadsheet",
        "t.csv",
        "name,<b>ta\u202ell</b>\n<script>alert\u202e(1)</script>,<i>y\u202ees</i>\nbob,no\n",
    )
    see(page, "t.csv")
    button(page, "Use these rules").click()
    see(page, "2 candidates")
    expect(page.get_by_role("list", name="Candidates", exact=True)).to_contain_text("<script>alert(1)</script>")
    button(page.locator(".advice"), "<i>yes</i>").click()
    see(page, "The answer")
    expect(page.locator("main :is(script, b, i)")).to_have_count(0)
    assert "\u202e" not in page.locator("main").text_content()


@main_job
def test_play_by_keyboard_on_a_phone_ends_with_a_grade(page):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto("./#/play?game=mastermind:1x3&codemaker=devil")
    see(page, "3 candidates")
    page.get_by_placeholder("or type it").focus()
    for played, guess in enumerate("123", 1):
        page.keyboard.type(guess + "\n")
        expect(page.locator(".row")).to_have_count(played)
    see(page, "Solved in 3 guesses")
    see(page, "Par is the average")
    expect(page.locator(".grades dd")).to_have_text(["3", "2.00", "0.00", "\N{MINUS SIGN}1.00"])
    expect(page.get_by_role("heading", name="Solved in 3")).to_be_focused()
    assert page.evaluate("document.documentElement.scrollWidth") == 375


@in_both_browsers
@main_job
def test_the_editor_marks_an_error_and_hands_the_game_on(page):
    page.goto("./#/editor")
    see(page, "Valid")
    area = page.get_by_label("The game's text")
    text = area.input_value()
    area.fill(text.replace("ALPHABET", "ALPHABT"))
    see(page, "Go to line 4")
    expect(page.locator(".wrong mark")).to_have_text("ALPHABT")
    area.fill(text)
    button(page, "Get advice").click()
    see(page, "4 candidates")
    see(page, "Proved best")


def test_a_reading_is_typed_into_the_assistant(page, refusals):
    refusals.append("api/position")
    page.goto("./")
    upload(page, "Choose a spreadsheet", "birds.csv", "Bird,Length\nwren,9-12 cm\nrobin,13-14 cm\ncrow,47 cm\n")
    page.get_by_role("link", name="Answer the questions").click()
    see(page, "Length <=")
    reading = page.locator(".advice").get_by_label("Reading in cm")
    reading.fill("long")
    reading.press("Enter")
    see(page, "is no reading")
    reading.fill("141 mm")
    reading.press("Enter")
    see(page, "The answer")
    see(page, "141 mm")
    expect(page.locator(".advice")).to_contain_text("robin")


def test_a_tap_answers_each_question_of_the_reader(page):
    page.goto("./")
    table = "Animal,Weight,Fur\nwhale,5000,no\ncat,4,yes\nmole,1,yse\n"
    upload(page, "Choose a spreadsheet", "animals.csv", table)
    see(page, "What does the table mean?")
    expect(page.get_by_role("link", name="Answer the questions")).to_have_count(0)
    button(page, "A measurement").click()
    expect(button(page, "A measurement")).to_have_count(0)
    button(page, "A cell that does not fit its column allows any reply").click()
    expect(page.get_by_label("Column 2", exact=True)).to_have_value("numbers")
    page.get_by_role("link", name="Answer the questions").click()
    see(page, "3 candidates")
