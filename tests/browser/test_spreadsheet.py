"""My spreadsheet: corrections that last, the key with what it cannot do, and hints in the page's own words."""

import re

from pages import button, downloaded, main_job, see, tab, upload, workbook
from paths import EXAMPLES
from playwright.sync_api import expect

import unriddle

LAMPS = """Fault,Shelf,Hums,Warm
Bulb,a,no,no
Spare,b,no,yes
Starter,c,yes,no
Ballast,d,yes,yes
"""
AN_OPTION = re.compile(r",[a-z-]+=|\b[a-z-]+=\W|to the path|My spreadsheet\.")


def drop(page, name, content):
    upload(page, "Choose a spreadsheet", name, content)


def label(page, line):
    return page.get_by_label(line, exact=True)


def correct(page, line, role, words):
    label(page, line).select_option(role)
    expect(button(page, f"Take back: {words}")).to_be_visible()


def figure(page, name):
    return page.locator(".figures div", has_text=name).locator("dd").first


@main_job
def test_corrections_follow_an_edited_file_and_the_lost_ones_hold_the_key_back(page):
    page.goto("./")
    drop(page, "lamps.csv", LAMPS)
    correct(page, "Column 2", "ignored", "Left out: “Shelf”")
    correct(page, "Row 3", "ignored", "Left out: “Spare”")
    page.get_by_role("link", name="Answer the questions").click()
    button(page.locator(".advice"), "yes").click()
    see(page, "2 candidates")

    page.goto("./#/")
    moved = "Fault,Hums,Warm,Shelf\nFuse,no,no,e\nBulb,no,no,a\nStarter,yes,no,c\nBallast,yes,yes,d\nSpare,no,no,b\n"
    drop(page, "lamps.csv", moved)
    expect(label(page, "Column 4")).to_have_value("ignored")
    assert [label(page, f"Row {row}").input_value() for row in (3, 6)] == ["secret", "ignored"]
    button(page, "Make the key").click()
    see(page, "Proved shortest")
    expect(figure(page, "Questions at worst")).to_have_text("2")
    expect(page.locator(".notice", has_text="cannot always be told apart").locator("li")).to_have_text(
        ["Fuse and Bulb"]
    )
    page.get_by_role("link", name="Answer the questions").click()
    see(page, "4 candidates")  # the old file's reply is not replayed

    page.go_back()
    see(page, "Proved shortest")
    drop(page, "lamps.csv", "Pet,Barks\ncat,no\ndog,yes\n")  # a slip, which costs nothing
    expect(page.get_by_role("alert").locator("li")).to_have_count(2)
    drop(page, "lamps.csv", moved.replace("Shelf", "Place"))
    expect(page.get_by_role("alert").locator("li")).to_have_count(1)
    page.reload()
    expect(page.get_by_role("alert").locator("li")).to_have_text(["Left out: “Shelf”"])
    expect(button(page, "Make the key")).to_be_hidden()
    expect(page.get_by_text("Proved shortest")).to_have_count(0)
    button(page, "I have checked the table").click()
    expect(button(page, "Make the key")).to_be_visible()
    expect(label(page, "Row 6")).to_have_value("ignored")

    tab(page, "Assistant")
    page.get_by_role("button", name="Rules and word lists").click()
    upload(page, "lamps.csv", "lamps.csv", LAMPS)
    expect(label(page, "Row 3")).to_have_value("ignored")


def test_each_sheet_has_its_own_corrections_and_names_the_download(page, tmp_path):
    page.goto("./")
    drop(page, "Flore été.xlsx", workbook(Espèces=LAMPS, Other=f"Name,made by,on,for\n{LAMPS}"))
    correct(page, "Column 2", "ignored", "Left out: “Shelf”")
    page.get_by_role("combobox", name="Sheet").select_option(label="Other")
    see(page, "made by")
    expect(page.get_by_text("Your corrections")).to_have_count(0)
    label(page, "Row 1").select_option("title")
    expect(label(page, "Row 2")).to_have_value("header")
    expect(label(page, "Column 2")).to_have_value("question")
    page.get_by_role("combobox", name="Sheet").select_option(label="Espèces")
    expect(label(page, "Column 2")).to_have_value("ignored")
    button(page, "Make the key").click()
    assert downloaded(page, "Page that asks", tmp_path).name == "Flore été - Espèces - key.html"


@main_job
def test_an_engineer_sets_errors_and_accuracy_and_gets_the_key_and_the_panel(page):
    washer = EXAMPLES / "washer.csv"
    page.goto("./")
    drop(page, "washer.csv", washer.read_text())
    expect(page.locator(".questions tr", has_text="Belt on")).to_contain_text("Unplug; Take off the back")
    page.get_by_label("False replies to Pump hums").fill("4")
    page.get_by_label("Be right this often").fill("90")
    button(page, "Make the key").scroll_into_view_if_needed()
    button(page, "Make the key").click(delay=300)  # straight after typing
    see(page, "Proved cheapest for its accuracy")
    assert page.evaluate("scrollY") > 300
    score = unriddle.solve(f"{washer},errors=4%:Pump hums", accuracy="90%").score
    expect(figure(page, "Cost on average")).to_have_text(f"{float(score.cost):.2f}".rstrip("0"))
    expect(figure(page, "Names the right answer")).to_have_text(f"{int(1000 * score.accuracy) / 10:g}%")

    page.get_by_label("A reply is false this often").fill("1")
    button(page, "Find a panel of tests").click(delay=300)
    expect(page.get_by_role("list", name="The tests of the panel").locator("li")).to_have_count(6)
    expect(figure(page, "Cost")).to_have_text("32")
    expect(page.get_by_text("Proved cheapest for its accuracy")).to_have_count(0)  # that key was for other rates
    assert page.evaluate("scrollY") > 300
    assert not AN_OPTION.search(page.locator("main").inner_text())
    assert "accuracy=90" in page.get_by_role("link", name="Answer the questions").get_attribute("href")


def test_a_refusal_has_buttons_and_no_options_and_a_table_becomes_an_attribute_game(page):
    page.goto("./")
    drop(page, "pets.csv", "Pet,Legs,Home\ncat,4,#REF!\nhen,2,yard\nant,6,hill\n")
    see(page, "#REF!. Mend it")
    assert not AN_OPTION.search(page.locator("main").inner_text())
    button(page, "Leave the column out").click()
    expect(label(page, "Column 3")).to_have_value("ignored")
    page.get_by_label("It is an attribute game").check()
    expect(label(page, "Column 2")).to_have_value("numbers")
    label(page, "Column 2").select_option("ignored")
    see(page, "no column to compare")
    assert not AN_OPTION.search(page.locator("main").inner_text())
    button(page, "Undo").click()
    page.get_by_role("link", name="Get advice").click()
    see(page, "3 candidates")


def test_a_file_that_cannot_be_kept_says_so_and_costs_no_other(page):
    page.goto("./")
    drop(page, "lamps.csv", LAMPS)
    see(page, "Make the key")
    small = page.url
    page.evaluate("localStorage.ballast = 'x'.repeat(5_100_000)")  # of 5 MiB
    large = LAMPS + (" " * 100_000 + "\n") * 2
    drop(page, "large.csv", large)
    see(page, "no room to keep the file")
    correct(page, "Column 2", "ignored", "Left out: “Shelf”")
    page.reload()
    see(page, "does not have large.csv")
    drop(page, "large.csv", large)
    expect(label(page, "Column 2")).to_have_value("ignored")
    page.goto(small)
    page.reload()
    see(page, "Make the key")
