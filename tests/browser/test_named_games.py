"""The games as people call and play them."""

import io
import re
from random import Random

import openpyxl
import pytest
from pages import PHONE, button, downloaded, in_both_browsers, main_job, mark, play, rows, see, upload
from paths import EXAMPLES, WORDLE
from playwright.sync_api import expect

import unriddle

ANSWERS = WORDLE / "answers.txt"


def real_answers():
    return Random(0).sample(ANSWERS.read_text().split(), 2) if ANSWERS.exists() else ["watch", "pinky"]


@in_both_browsers
@pytest.mark.parametrize("hard", [False, True])
@main_job
def test_real_answers_through_the_wordle_assistant_on_a_phone(page, hard):
    game, hint = unriddle.load_game("wordle"), page.locator(".hint")
    page.set_viewport_size(PHONE)
    page.goto("./")
    page.locator(".door", has_text="five letters in six turns").click()
    if hard:
        page.get_by_label("Hard mode").first.check()
        see(page, "must use all the hints")
    for secret in real_answers():
        guess, played = None, 0
        while guess != secret:
            expect(hint).to_contain_text(f"{6 - played} turn")
            if played:
                for part in hint, page.get_by_placeholder("or type it"), button(page, "Add row"):
                    expect(part).to_be_in_viewport(ratio=0.95)
            guess, played = hint.locator(".code").get_attribute("aria-label"), played + 1
            button(hint, "Use it").click()
            mark(page, game.reply(guess, secret))
            button(page, "Add row").click()
            expect(rows(page)).to_have_count(played)
        see(page, f"Solved in {played}")
        button(hint, "New game").click()
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_on_a_phone_an_error_is_in_sight_with_the_advice_and_the_input(page, refusals):
    refusals.append("api/position")
    page.set_viewport_size(PHONE)
    page.goto("./#/assistant?game=wordle&g=salet&r=BYBBY&g=pudgy&r=BBBBB")
    see(page, "4 turns left")
    page.get_by_placeholder("or type it").fill("abc\n")
    page.keyboard.press("Enter")
    for part in page.get_by_role("alert"), page.locator(".hint"), page.get_by_placeholder("or type it"):
        expect(part).to_be_in_viewport(ratio=0.95)
    expect(page.get_by_placeholder("or type it")).to_have_value("abc")


def test_a_refused_word_alternatives_and_a_grade(page, place):
    page.goto("./#/assistant?game=wordle&g=tarse&r=BBBBB&g=lingo&r=BGGBB")
    expect(page.locator(".alternatives tbody tr").first).to_be_visible()
    see(page, "4 turns left")
    assert not re.search(r"cells?\b|totals?\b|--", page.locator(".advice").inner_text())
    shown = page.locator(".advice .code.large")
    word = shown.get_attribute("aria-label")
    button(page.locator(".advice"), "The game refused this word").click()
    expect(button(page, f"Allow {word} again")).to_be_visible()
    expect(shown).not_to_have_attribute("aria-label", word)
    page.get_by_text("Grade my game").click()
    page.get_by_label("Your guesses").fill("tarse lingo pinky")
    page.get_by_label("The answer", exact=True).fill("pinky")
    asked = []
    page.on("request", lambda request: request.url.endswith("/api/grade") and asked.append(request.post_data_json))
    button(page, "Grade it").click()
    expect(page.locator(".grades tbody tr")).to_have_count(3)
    assert place != "served" or asked[0]["exclude"] == [word]
    expect(page.locator(".grades dd").first).to_have_text("3")


def test_the_turns_of_a_peg_game_give_a_chance(page, refusals):
    refusals.append("api/advise")
    page.goto("./#/assistant?game=mastermind:2x3&turns=2")
    chance = unriddle.solve("mastermind:2x3", objective="chance", within=2).chance
    see(page, f"2 turns left. The chance to win is {float(chance):.0%}")


def test_quordle_takes_marks_for_each_board(page):
    page.goto("./#/assistant")
    button(page, "Quordle").click()
    see(page, "9 turns left")
    page.get_by_placeholder("or type it").fill("crane")
    mark(page, "GGGGG", "Board 2, place")
    mark(page, "BYBBG", "Board 3, place")
    button(page, "Add row").click()
    see(page, "8 turns left")
    page.get_by_placeholder("or type it").fill("moist")
    button(page, "Add row").click()
    see(page, "7 turns left")
    assert "r=BBBBB%2FGGGGG%2FBYBBG%2FBBBBB&g=moist&r=BBBBB%2F-%2FBBBBB%2FBBBBB" in page.url


@main_job
def test_fallout_asks_for_the_words_on_the_screen(page):
    page.goto("./#/assistant")
    button(page, "Fallout terminal").click()
    page.get_by_label("Word list").fill((EXAMPLES / "terminal.txt").read_text())
    button(page, "Use these rules").click()
    see(page, "4 turns left")
    see(page, "the likeness")


@main_job
def test_every_named_game_gets_advice(page):
    page.goto("./")
    links = page.locator(".games .door").evaluate_all("doors => doors.map(door => door.href)")
    assert len(links) >= 9
    for link in links:
        if not link.endswith("fallout"):  # it asks for its words first
            page.goto("./#/")
            see(page, "More to do")
            page.goto(link)
            expect(page.locator(".advice .large").first).to_be_visible()


def test_coins_go_on_a_balance(page):
    page.goto("./#/assistant?game=coins:4")
    for coin in "334":
        button(page, f"Coin {coin}").click()
    expect(page.locator(".slots").get_by_role("img", name="4 against 3")).to_be_visible()
    button(page, "Left goes down").click()
    button(page, "Add row").click()
    expect(rows(page).get_by_role("img", name="4 against 3")).to_have_attribute("data-tilt", "left")
    expect(page.get_by_role("list", name="Candidates", exact=True).get_by_role("listitem")).to_have_count(2)
    see(page, "coin 4, heavy")


def test_wordle_is_lost_after_six_turns(page):
    page.goto("./#/play?game=wordle&seed=1")
    see(page, "6 turns left")
    for _ in range(6):
        play(page, "fuzzy")
    see(page, "Out of turns")


@in_both_browsers
@main_job
def test_a_workbook_is_corrected_asked_and_taken_to_its_key(page, tmp_path, browser):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in (
        ["Lamp faults"],
        ["Fault", "Part number", "Hums", "Warm", "Flickers", "Share", "Remedy"],
        ["Minutes", 0, 1, 5, 2, None, None],
        ["Bulb", "B-17", "no", "no", "no", 6, "Replace the bulb."],
        ["Starter", "S-2", "yes", "no", "yes", 3, "Fit a new starter."],
        ["Ballast", "X-40", "yes", "yes", "no", 1, "Call an electrician."],
    ):
        book.active.append(row)
    book.save(data)
    page.goto("./")
    upload(page, "Choose a spreadsheet", "my lamps.xlsx", data.getvalue())
    for label, role in ("Column 2", "ignored"), ("Column 6", "weights"), ("Column 7", "notes"), ("Row 3", "costs"):
        page.get_by_label(label, exact=True).select_option(role)
        expect(page.locator(f".grid [data-role={role}]").first).to_be_visible()
    assert not re.search(r",\w+=|-[0-9a-f]{8}", page.locator("main").inner_text())
    button(page, "Make the key").click()
    see(page, "Proved cheapest")
    expect(page.locator("dd").first).to_have_text("1.8")  # Hums, and for four in ten Flickers
    if browser.browser_type.name == "chromium":
        key = downloaded(page, "Numbered key", tmp_path).read_text()
        assert "Replace the bulb." in key
        assert not re.search("-[0-9a-f]{8}", key)
    page.get_by_role("link", name="Answer the questions").click()
    expect(page.locator(".advice .code.large")).to_have_text("Hums")
    button(page.locator(".advice"), "Cannot tell").click()
    expect(page.locator(".advice .code.large")).to_have_text("Flickers")
    button(page.locator(".advice"), "yes").click()
    see(page, "Fit a new starter.")


def test_a_dropped_table_can_be_turned_round(page):
    page.goto("./")
    see(page, "Drop a spreadsheet")
    page.evaluate("""() => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File(["Test,Ada,Bob,Cy\\nHat,yes,no,no\\nTall,no,no,yes\\n"], "who.csv"));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    }""")
    page.get_by_label("The questions are the rows").check()
    expect(page.get_by_label("Row 2", exact=True)).to_have_value("question")
    page.get_by_role("link", name="Answer the questions").click()
    expect(page.get_by_role("list", name="Candidates", exact=True).get_by_role("listitem")).to_have_text(
        ["Ada", "Bob", "Cy"]
    )


@main_job
def test_a_table_in_another_code_page(page):
    table = "Zvíře;Štěká;Mňouká\nkočka;ne;ano\nježek;ne;ne\npes;ano;ne\n"
    page.goto("./")
    upload(page, "Choose a spreadsheet", "animals.csv", table.encode("cp1250"))
    see(page, "kočka")
