"""What a user does on the explorer's page."""

import io

import openpyxl
import pytest
from playwright.sync_api import expect

PHONE = {"width": 375, "height": 667}
SMALL_TREE = "4 (12: 1, 0, 0; 2 (11); 1)"
in_both_browsers = pytest.mark.parametrize("browser", ["chromium", "firefox"], indirect=True)
main_job = pytest.mark.main_job
only_served = pytest.mark.only_served


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def tab(page, name):
    page.get_by_role("navigation").get_by_role("link", name=name).click()


def see(page, text):
    expect(page.locator("main").get_by_text(text).locator("visible=true").first).to_be_visible()


def upload(page, label, name, content):
    buffer = content.encode() if isinstance(content, str) else content
    page.get_by_label(label).set_input_files({"name": name, "mimeType": "text/plain", "buffer": buffer})


def workbook(**sheets):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, text in sheets.items():
        sheet = book.create_sheet(name)
        for line in text.splitlines():
            sheet.append(line.split(","))
    book.save(data)
    return data.getvalue()


def downloaded(page, name, folder):
    with page.expect_download() as download:
        button(page, name).click()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def advised(page):
    see(page, "Proved best")
    return page.locator(".advice .code.large").get_attribute("aria-label")


def rows(page):
    return page.get_by_role("list", name="Moves").locator(".row")


def play(page, guess):
    count = rows(page).count()
    page.get_by_placeholder("or type it").fill(guess)
    button(page, "Play it").click()
    expect(rows(page)).to_have_count(count + 1)


def mark(page, tiles, prefix="Place"):
    for place, tile in enumerate(tiles, 1):
        for _ in range("BYG".index(tile)):
            page.get_by_role("button", name=f"{prefix} {place}:").click()


def wait_until_kept(page):
    """On the static site."""
    expect(page.locator("footer")).to_contain_text("It works offline.")


def hold(page, route):
    """Keeps the requests to a route waiting. Each goes on with `continue_()`."""
    held = []
    page.route(f"**/api/{route}", lambda request: held.append(request))
    return held
