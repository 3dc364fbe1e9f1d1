"""Times Wordle's advice on the static site, in Chromium, from the browser's cache."""

import argparse
import runpy
import tempfile
import time
from pathlib import Path

import psutil
from playwright.sync_api import Page, sync_playwright

import unriddle

ROOT = Path(__file__).resolve().parents[1]
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
SECRETS = "crane", "watch", "pinky", "mummy", "vivid"
NEXT_ADVICE = """(turns) => new Promise(function look(resolve) {
    const hint = document.querySelector(".hint");
    const guess = hint?.textContent.includes(`${turns} turn`) && hint.querySelector(".code");
    guess ? resolve(guess.ariaLabel) : setTimeout(look, 10, resolve);
})"""


def clocks() -> tuple[float, float]:
    """The time, and the processor time of all the browser's threads, which a busy machine distorts less."""
    return time.perf_counter(), sum(sum(child.cpu_times()[:4]) for child in psutil.Process().children(recursive=True))


def play(page: Page, address: str, secret: str) -> str:
    """The seconds from opening the page to the first advice, and from adding each row to the next."""
    game, times = unriddle.load_game("wordle"), []
    page.goto("about:blank")
    began = clocks()
    page.goto(f"{address}#/assistant?game=wordle")
    for turns in range(6, 0, -1):
        guess = page.evaluate(NEXT_ADVICE, turns)
        seconds, cpu = (now - before for now, before in zip(clocks(), began, strict=True))
        times.append(f"{guess} {seconds:.2f} s ({cpu:.2f} CPU)")
        if guess == secret:
            break
        page.locator(".hint").get_by_role("button", name="Use it").click()
        for place, tile in enumerate(game.reply(guess, secret), 1):
            for _ in range("BYG".index(tile)):
                page.get_by_role("button", name=f"Place {place}:").click()
        began = clocks()
        page.get_by_role("button", name="Add row").click()
    return ", ".join(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="from scripts/build-site")
    parser.add_argument("secrets", nargs="*", default=SECRETS)
    arguments = parser.parse_args()
    hosting = runpy.run_path(str(ROOT / "tests" / "browser" / "hosting.py"))["hosting"]
    program = runpy.run_path(str(ROOT / "scripts" / "chromium.py"))["find"]()
    with hosting(arguments.folder) as host, tempfile.TemporaryDirectory() as profile, sync_playwright() as playwright:
        options = {"executable_path": program, "args": QUIET, "viewport": {"width": 375, "height": 667}}
        with playwright.chromium.launch_persistent_context(profile, **options) as context:
            context.set_default_timeout(120_000)
            page = context.new_page()
            page.goto(host.address)
            page.get_by_text("It works offline.").wait_for()
            page.locator(".loading").wait_for(state="detached")
            for secret in arguments.secrets:
                print(play(page, host.address, secret), flush=True)


if __name__ == "__main__":
    main()
