"""The assistant keeps what the user set, and takes a tap or a key as it was meant."""

from pages import advised, button, hold, mark, only_served, rows, see, tab, upload, workbook
from playwright.sync_api import expect

import unriddle

TERMINAL, NEXT_TERMINAL = "bumpy dumpy jumpy jibed crane", "crane crate grate irate plate slate"
WORDS = "crane\ncrate\ngrate\nmoist\nhoist\npluck\n"


def type_guess(page, guess):
    page.get_by_placeholder("or type it").fill(guess)


def use_words(page, words):
    page.get_by_label("Word list").fill(words)
    button(page, "Use these rules").click()


def test_a_repair_and_a_correction_touch_one_board(page, refusals):
    refusals.append("api/position")
    page.goto("./#/assistant?game=wordle:boards=2")
    button(page, "Rules and word lists").click()
    page.locator("[data-key=family]").select_option("words")
    use_words(page, WORDS)
    see(page, "Board 2: 6 candidates")
    start = page.url
    page.goto(f"{start}&g=pluck&r=BBBBB/?&g=crane&r=BBBBB/GGGBG&g=moist&r=BGGGG/YYYYY")
    expect(page.locator(".suspect .number")).to_have_text(["3"])
    page.locator(".suspect .remark button").click()
    see(page, "Board 2: 1 candidate")
    assert page.url.endswith("r=BBBBB%2FGGGBG&g=moist&r=BGGGG%2FBBBBY")

    page.goto(f"{start}&g=crane&r=BBBBB/GGGGG&g=moist&r=BGGGG/-")
    button(page, "Edit row 1").click()
    page.get_by_role("button", name="Board 2, place 4:").click()
    button(page, "Save row 1").click()
    see(page, "Edit this row to enter its tiles on board 2.")
    button(page, "Edit row 2").click()
    mark(page, "BBBBY", "Board 2, place")
    button(page, "Save row 2").click()
    expect(page.locator(".remark")).to_have_count(0)
    see(page, "Board 2: 1 candidate")
    assert page.url.endswith("r=BBBBB%2FGGGBG&g=moist&r=BGGGG%2FBBBBY")


def test_a_new_terminal_is_a_new_game(page):
    page.goto("./#/assistant?game=wordle&time=1&g=crane&r=GGGGG")
    button(page, "Fallout terminal").click()
    use_words(page, TERMINAL)
    see(page, "5 candidates")
    expect(rows(page)).to_have_count(0)
    page.goto(f"{page.url}&g=crane&r=0A")
    see(page, "4 candidates")
    button(page, "Rules and word lists").click()
    use_words(page, NEXT_TERMINAL)
    see(page, "6 candidates")
    expect(rows(page)).to_have_count(0)
    see(page, "You entered 1 row for another terminal")
    button(page, "Undo").click()
    see(page, "4 candidates")
    page.goto(f"{page.url}&g=jibed&r=5A")
    button(page.locator(".advice"), "New game").click()
    expect(page.get_by_label("Word list")).to_be_empty()


def test_undo_takes_back_whatever_was_done_last(page):
    page.goto("./#/assistant?game=wordle&g=tarse&r=BBBBB&g=lingo&r=BGGBB&g=pinky&r=BGGBG")
    word = advised(page)
    button(page.locator(".advice"), "The game refused this word").click()
    struck = button(page, f"Allow {word} again")
    expect(struck).to_be_visible()
    page.get_by_text("Kind of advice").click()
    page.get_by_label("Objective").select_option("worst")
    see(page, "at worst, whatever the average")
    page.reload()
    button(page, "Undo").click()
    expect(page.get_by_label("Objective")).to_have_value("")
    expect(struck).to_be_visible()
    button(page, "Undo").click()
    assert advised(page) == word
    expect(struck).to_have_count(0)
    expect(rows(page)).to_have_count(3)


def test_a_grade_belongs_to_its_rows(page):
    page.goto("./#/assistant?game=mastermind:2x3&g=11&r=0A0B&g=23&r=2A0B")
    graded = page.locator(".grades tbody tr")
    page.get_by_text("Grade my game").click()
    button(page, "Grade it").click()
    expect(graded).to_have_count(2)
    page.reload()
    expect(graded).to_have_count(2)
    button(page.locator(".advice"), "New game").click()
    see(page, "9 candidates")
    expect(graded).to_have_count(0)
    button(page, "Undo").click()
    expect(graded).to_have_count(2)


def test_a_double_tap_adds_one_row_and_enter_keeps_the_tile(page):
    page.goto("./#/assistant?game=wordle&g=tarse&r=BBBBB&g=lingo&r=BGGBB")
    type_guess(page, "pinky")
    mark(page, "BGGBG")
    page.keyboard.press("Enter")
    expect(rows(page)).to_have_count(3)
    assert page.url.endswith("g=pinky&r=BGGBG")
    type_guess(page, "jumpy")
    mark(page, "BBBBG")
    button(page, "Add row").dblclick(delay=60)
    expect(rows(page)).to_have_count(4)
    advised(page)
    expect(page.get_by_role("alert")).to_have_count(0)
    expect(page.get_by_placeholder("or type it")).to_be_empty()


def test_the_advice_says_what_it_plays_for(page, refusals):
    refusals.append("api/advise")
    page.goto("./#/assistant?game=wordle" + "&g=fight&r=BGGGG" * 4)
    see(page, "The aim is the fewest guesses on average, with a heavy penalty for losing.")
    page.goto("./#/assistant?game=mastermind:2x3&turns=2")
    see(page, "The aim is the best chance to win in time. None does better at that.")
    page.get_by_label("Turns in your game").fill("3")
    page.keyboard.press("Enter")
    see(page, "The aim is to be sure to win in time")


def test_a_weighing_keeps_its_pans(page):
    page.goto("./#/assistant?game=coins:4&g=weigh1+3+1&r=level&g=weigh1+4+1&r=left")
    see(page, "coin 4, heavy")
    expect(rows(page).get_by_role("img", name="4 against 1")).to_have_attribute("data-tilt", "left")
    page.get_by_text("Grade my game").click()
    button(page, "Grade it").click()
    expect(page.locator(".grades").get_by_role("img", name="4 against 1")).to_have_attribute("data-tilt", "left")
    page.goto("./#/play?game=coins:4&seed=1")
    for coin in "114":
        button(page, f"Coin {coin}").click()
    button(page, "Play it").click()
    tilt = {"left": "right", "level": "level", "right": "left"}[unriddle.Match("coins:4", seed=1).guess("weigh1 1 4")]
    expect(rows(page).get_by_role("img", name="4 against 1")).to_have_attribute("data-tilt", tilt)


def test_the_answers_to_an_earlier_file_count_only_on_request(page):
    page.goto("./")
    upload(page, "Choose a spreadsheet", "pets.csv", "Pet,Barks,Swims\ndog,yes,yes\ncat,no,no\nfish,no,yes\n")
    page.get_by_role("link", name="Answer the questions").click()
    see(page, "Next question")
    page.goto(f"{page.url}&g=Barks&r=no")
    expect(rows(page)).to_have_count(1)
    page.goto("./#/")
    upload(page, "Choose a spreadsheet", "pets.csv", "Pet,Barks,Swims\ndog,yes,yes\nfox,yes,no\nfish,no,yes\n")
    see(page, "Answer the questions")
    tab(page, "Assistant")
    see(page, "You entered 1 answer for another version")
    expect(rows(page)).to_have_count(0)
    button(page, "Use it here").click()
    expect(page.locator(".advice")).to_contain_text("fish")

    header = "Pet,Barks,Swims"
    book = workbook(Land=f"{header}\ndog,yes,yes\ncat,no,no", Sea=f"{header}\nseal,yes,yes\neel,no,yes")
    page.goto("./#/")
    upload(page, "Choose a spreadsheet", "zoo.xlsx", book)
    page.get_by_role("link", name="Answer the questions").click()
    see(page, "Next question")
    page.goto(f"{page.url}&g=Barks&r=no")
    page.get_by_role("link", name="See how the table was read").click()
    page.get_by_role("combobox", name="Sheet").select_option(label="Sea")
    see(page, "eel")
    tab(page, "Assistant")
    button(page, "Forget it").click()
    expect(page.get_by_text("You entered")).to_have_count(0)
    expect(rows(page)).to_have_count(0)


@only_served
def test_a_row_outlasts_leaving_at_once(page):
    page.goto("./#/assistant?game=mastermind:2x3")
    advised(page)
    held = hold(page, "position")
    button(page.locator(".advice"), "Use it").click()
    page.get_by_role("group", name="Reply").get_by_role("button", name="0A1B").click()
    button(page, "Add row").click()
    tab(page, "Editor")
    see(page, "Valid")
    page.unroute("**/api/position")
    tab(page, "Assistant")
    expect(rows(page)).to_have_count(1)
    assert held
