"""Tables with errors, attribute games, Wordle's languages and share texts, each played on a phone."""

import re

import pytest
from pages import PHONE, button, mark, rows, see, tab, upload
from paths import EXAMPLES
from playwright.sync_api import expect

import unriddle

WASHER = str(EXAMPLES / "washer.csv")


@pytest.fixture(autouse=True)
def on_a_phone(page):
    page.set_viewport_size(PHONE)


def open_file(page, family, label, name, content):
    page.goto("./#/assistant?game=mastermind:2x2")
    button(page, "Rules and word lists").click()
    page.get_by_role("combobox", name="Game").select_option(family)
    upload(page, label, name, content)
    see(page, name)
    button(page, "Use these rules").click()


def test_a_table_with_errors_says_when_to_stop_and_can_be_played(page):
    open_file(page, "table", "Upload a spreadsheet", "washer.csv", (EXAMPLES / "washer.csv").read_text())
    page.get_by_label("cost of a wrong name").fill("120")
    page.keyboard.press("Tab")
    game, hint, history = unriddle.load_game(WASHER), page.locator(".hint"), []
    while (advice := unriddle.advise(game, history, miss_cost=120)).guess:
        expect(hint).to_contain_text(re.compile(f"Keep testing.*{float(advice.accuracy):.0%} of the time"))
        expect(hint.locator(".code")).to_have_text(advice.guess)
        history.append((advice.guess, "yes"))
        button(hint, "yes").click()
        expect(rows(page)).to_have_count(len(history))
    expect(hint).to_contain_text(re.compile(f"Stop testing.*{advice.answer}.*a wrong name costs 120"))
    expect(hint.get_by_role("heading")).to_be_in_viewport()
    bars = page.get_by_role("list", name="The likeliest").get_by_role("listitem")
    expect(bars).to_contain_text([name for name, _ in advice.likeliest])
    assert float(bars.first.locator(".bar").evaluate("bar => bar.style.getPropertyValue('--share')")) == pytest.approx(
        float(advice.accuracy)
    )

    button(page, "Clear").click()
    button(hint, "no").click()
    see(page, "First: Unplug, then Take off the back.")
    button(page, "Clear").click()
    page.get_by_label("Be right this often").fill("30")
    page.keyboard.press("Tab")
    expect(hint).to_contain_text(re.compile("right 34.0% of the time.*You asked for 30%"))
    page.reload()
    expect(hint).to_contain_text("You asked for 30%.")

    tab(page, "Play")
    see(page, "Give up")
    secret = unriddle.draw_secret(game, seed=int(re.search(r"seed=(\d+)", page.url)[1]))
    wrong = next(name for name in game.secrets if name != secret)
    page.get_by_role("combobox", name="Answer").select_option(wrong)
    button(page, "Name it").click()
    see(page, f"Not {wrong}. The secret was")
    page.reload()
    expect(page.locator(".code.large")).to_have_text(secret)


def test_an_attribute_game_has_a_tile_for_each_column(page):
    table = (EXAMPLES / "dragons.csv").read_text() + "Ivo,green,acid,forest,1,1515,ivo.png\n"  # Ivy's twin
    open_file(page, "attributes", "Upload the table of names", "dragons.csv", table)

    def enter(name, **taps):
        page.get_by_placeholder("type a name").fill(name)
        for column, count in taps.items():
            for _ in range(count):
                page.get_by_role("button", name=f"{column}:").click()

    enter("ember", Heads=2)
    button(page, "Add row").click()
    expect(rows(page).get_by_role("img", name="Hatched: 1422, the answer's is higher")).to_be_visible()
    expect(page.locator(".candidates li")).to_have_text(["Ivy", "Nimbus", "Ivo"])
    all_equal = {"Colour": 1, "Breath": 2, "Lairs": 2, "Heads": 2, "Hatched": 2}
    enter("Ivy", **all_equal)
    button(page, "Add row").click()
    expect(page.locator(".candidates li")).to_have_text(["Ivo"])
    enter("Ivo", **all_equal)
    page.get_by_label("That was the answer").check()
    button(page, "Add row").click()
    see(page, "Solved in 3 guesses")

    tab(page, "Play")
    page.get_by_placeholder("type a name").fill("kelp")
    button(page, "Play it").click()
    expect(rows(page).locator(".column[data-mark] .value")).to_have_text(["green", "acid, frost", "sea", "3", "1310"])


def test_a_language_brings_its_keys_and_its_spelling(page):
    page.goto("./#/assistant?game=wordle:language=es&g=salon&r=BGYYB")
    see(page, "Find the Spanish word")
    for letter in "bañar":
        button(page.get_by_role("group", name="Letters"), letter).click()
    mark(page, "BGBBB")
    button(page, "Add row").click()
    expect(rows(page).last.get_by_role("img")).to_have_accessible_name(re.compile("^bañar: absent, in place"))
    page.get_by_label("Language").select_option("German")
    see(page, "Find the German word")
    expect(page.locator(".letters button").nth(5)).to_have_text("z")
    page.get_by_placeholder("or type it").fill("Höhe")
    expect(page.locator(".slots .tile")).to_have_text([*"hoehe"])


def test_a_pasted_share_text_fills_the_board(page, refusals):
    refusals.append("api/share")
    page.goto("./#/assistant?game=wordle&g=tarse&r=BBBBB&g=lingo&r=BGGBB")
    paste = """(input, text) => {
        const clipboardData = new DataTransfer();
        clipboardData.setData("text", text);
        input.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
    }"""
    page.get_by_placeholder("or type it").evaluate(paste, "Wordle 1,234 3/6*\n\n⬛⬛⬛🟩⬛\n⬛🟩🟩⬛⬛\n🟩🟩🟩🟩🟩")
    page.get_by_label("The guesses that you played").fill("crane lingo")
    button(page, "Fill the board").click()
    see(page, "The grid has 3 rows. Give a guess for each, not 2")
    page.get_by_label("Share text").fill("Wordle 1,234 3/6*\n\n⬛⬛⬛🟨⬛\n⬛🟩🟩⬛⬛\n🟩🟩🟩🟩🟩")
    page.get_by_label("The guesses that you played").fill("crane, lingo, pinky")
    button(page, "Fill the board").click()
    see(page, "Solved in 3 guesses")
    assert "g=crane&r=BBBYB&g=lingo&r=BGGBB&g=pinky&r=GGGGG" in page.url


def test_where_no_row_fits_the_nearest_are_shown_and_are_no_answer(page):
    table = "Fault,Hums,Leaks,Hot,Smells\nSeal,no,yes,no,no\nBearing,yes,no,yes,no\nCoil,yes,no,yes,yes\n"
    open_file(page, "table", "Upload a spreadsheet", "faults.csv", table)
    expect(page.locator(".hint .code")).to_have_text(re.compile("Hums|Leaks|Hot|Smells"))
    page.goto(page.url + "&g=Hums&r=yes&g=Leaks&r=yes&g=Hot&r=yes")
    nearest, hint = page.get_by_role("list", name="The nearest").locator("visible=true").first, page.locator(".hint")
    expect(nearest.locator("strong")).to_have_text(["Bearing", "Coil"])
    expect(nearest.locator("p")).to_have_text(["Leaks would be no, not yes."] * 2)
    expect(hint.locator(".code")).to_have_text("Smells")
    see(page, "It helps to tell the nearest rows apart.")
    expect(page.locator(".notice")).to_have_count(1)
    button(hint, "yes").click()
    expect(hint.get_by_role("heading")).to_have_text("No row fits")
    expect(nearest.locator("strong")).to_have_text(["Coil"])
    expect(page.get_by_role("heading", name="The answer")).to_have_count(0)
    expect(button(page, "Add row")).to_be_visible()
    button(page, "Remove row 2").click()
    expect(hint).to_contain_text(re.compile("The answer.*Coil"))


@pytest.mark.parametrize(
    ("spec", "row", "rules", "guess", "secret"),
    [
        ("bags:3", "g=weigh3 1 2 2&r=2", "There are 3 bags of coins", "weigh from bags 1, 2, 2", "fake bags: 2, 3"),
        ("group-testing:5", "g=test2 1 2&r=bad", "There are 5 items", "test items 1, 2", "bad item: 2"),
    ],
)
def test_a_game_of_the_catalogue_is_shown_in_its_own_words(page, spec, row, rules, guess, secret):
    page.goto(f"./#/assistant?game={spec}&{row}")
    see(page, rules)
    expect(page.locator(".rules")).not_to_contain_text(re.compile(r"(weigh|test)[N\d]"))
    expect(rows(page).locator(".code")).to_have_text(guess)
    expect(page.get_by_role("list", name="Candidates", exact=True)).to_contain_text(secret)
