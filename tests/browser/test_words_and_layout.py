"""On every named game, in every view, a player reads plain words, and all of them fit a phone."""

import re

import pytest
from pages import PHONE, button, rows, see
from paths import EXAMPLES
from playwright.sync_api import expect

MACHINE_SPELLINGS = re.compile(
    r"""\b[a-z-]+:[\w.]                       # a spec
    | \b[a-z-]+=[^\s] | \s--[a-z] | `         # an option, a flag or code
    | \b[a-z]+_[a-z]+                         # a keyword
    | \b(weigh|fake)\d                        # the game language
    | \b[BYG]{5,}\b                           # tiles
    | -[0-9a-f]{8}\b                          # an upload's hash
    | \b(worst-then-average|two-phase|slot-counts|most-parts|expected-size|spec|prior|undefined|null|NaN|FILE)\b""",
    re.VERBOSE,
)
ALL_WORDS = """() => {
    for (const details of document.querySelectorAll("main details")) details.open = true;
    const told = ["aria-label", "title", "placeholder"];
    const elements = [...document.querySelectorAll("main *")].filter((element) => element.checkVisibility());
    const options = elements.flatMap((element) => [...(element.options ?? [])].map((option) => option.text));
    const typed = elements.filter((element) => element.type === "text").map((input) => input.value);
    const labels = elements.flatMap((element) => told.map((name) => element.getAttribute(name)));
    return [document.title, document.body.innerText, ...options, ...typed, ...labels].join("\\n");
}"""
MISFITS = """() => {
    const box = (element) => element.getBoundingClientRect();
    const all = (selector) => [...document.querySelectorAll(selector)].filter((element) => element.checkVisibility());
    const isWrapped = (code) => box(code.lastChild).top - box(code.firstChild).top > 4;
    const least = (tile) => (tile.matches(".boards *") ? 40 : 32);
    const faults = {
        "wider than the phone": all("html").filter((page) => page.scrollWidth > innerWidth),
        "scrolls sideways": all(".card, .card .scroll").filter((part) => part.scrollWidth > part.clientWidth + 1),
        "broken over two lines": all(".code:has(> .tile, > .peg)").filter(isWrapped),
        "too small to tap": all("button.tile").filter((tile) => box(tile).width < least(tile)),
        "too small to read": all(".tile:not(.bare), .peg").filter((piece) => box(piece).width < 17),
    };
    return Object.entries(faults).flatMap(([fault, parts]) => parts.map((part) => `${fault}: ${part.innerText}`));
}"""
ROWS = {
    "wordle": "g=tarse&r=BBBBB&g=lingo&r=BGGBB",
    "quordle": "g=crane&r=BBBYB/GGGGG/BYBBG/BBGBB&g=moist&r=BBYBB/-/BBBBY/BBBGG&g=pulgy&r=GBBBG/-/BGBBB/BBYBB",
    "nerdle": "g=48-32%3D16&r=BBBYYYYB&g=27/1/3%3D9&r=GYYYBYGB",
    "fallout": "g=barrier&r=2A",
    "mastermind": "g=1122&r=1A0B&g=1344&r=0A1B",
    "super-mastermind": "g=11223&r=2A1B&g=14526&r=3A0B&g=17723&r=2A0B",
    "ab": "g=1234&r=1A2B&g=1356&r=0A2B",
    "coins": "g=weigh4 1 2 3 4 5 6 7 8&r=left",
    "number": "g=50&r=<&g=75&r=>",
}
"""Far enough into each game for quick advice."""


def check(page):
    text = page.evaluate(ALL_WORDS)
    assert [line for line in text.splitlines() if MACHINE_SPELLINGS.search(line)] == []
    assert page.evaluate(MISFITS) == []


@pytest.mark.parametrize("text", ["words of wordle:5", "weigh3 1 7 8 5 6 9", "max_guesses", "add ,numbers=A", "BYBBG"])
def test_machine_spellings_are_recognised(text):
    assert MACHINE_SPELLINGS.search(text)


def open_a_terminal(page):
    """Gives its spec, as the address has it."""
    page.goto("./#/assistant?game=fallout")
    page.get_by_label("Word list").fill((EXAMPLES / "terminal.txt").read_text())
    button(page, "Use these rules").click()
    see(page, "4 turns left")
    return re.search(r"game=([^&]*)", page.url)[1]


def test_every_named_game_in_every_view(page):
    page.set_viewport_size(PHONE)
    page.goto("./")
    see(page, "More to do")
    check(page)
    doors = page.locator(".games .door").evaluate_all("doors => doors.map(door => door.href.split('game=')[1])")
    assert doors == [*ROWS]
    for game, played in ROWS.items():
        spec = open_a_terminal(page) if game == "fallout" else game
        page.goto(f"./#/assistant?game={spec}&{played}&time=1")
        button(page.locator(".hint"), "Use it").click()
        button(page, "Rules and word lists").click()
        check(page)
        page.goto(f"./#/play?game={spec}&seed=1")
        button(page, "Give up").click()
        expect(page.locator(".code.large")).to_be_in_viewport()
        check(page)
        for view in "Solve", "Tree":
            page.goto(f"./#/{view.lower()}?game={spec}")
            expect(button(page, "Start the search" if view == "Solve" else "Build the tree")).to_be_visible()
            check(page)


@pytest.mark.parametrize("game", ["quordle", pytest.param("nerdle", marks=pytest.mark.slow)])
def test_a_grade_comes_into_sight_and_fits(page, game):
    page.set_viewport_size(PHONE)
    page.goto(f"./#/assistant?game={game}&{ROWS[game]}&time=1")
    page.get_by_text("Grade my game").click()
    button(page, "Grade it").click()
    expect(page.locator(".grades dd").first).to_be_in_viewport()
    check(page)
    lefts = rows(page).evaluate_all(
        "rows => rows.map(row => [...row.querySelectorAll('.boards > .code')].at(-1)?.getBoundingClientRect().left)"
    )
    assert len(set(lefts)) == 1  # a solved board moves no other


def test_weighings_are_words_from_the_search_to_the_tree(page):
    page.set_viewport_size(PHONE)
    page.add_init_script("""
        window.drawn = new Set();
        const draw = CanvasRenderingContext2D.prototype.fillText;
        CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
            drawn.add(text);
            draw.call(this, text, ...place);
        };
    """)
    page.goto("./#/solve?game=coins:4")
    page.get_by_label("First guess").fill("1 against 2")
    page.get_by_label("Most guesses").fill("3")
    button(page, "Start the search").click()
    expect(page.get_by_role("link", name="Open the tree")).to_be_in_viewport()
    check(page)
    page.get_by_role("link", name="Open the tree").click()
    page.get_by_label("Secret", exact=True).fill("coin 2, light")
    button(page, "Follow").click()
    see(page, "coin 2, light takes")
    check(page)
    page.wait_for_function("() => drawn.size > 2")
    assert not MACHINE_SPELLINGS.search(page.evaluate("[...drawn].join(' ')"))


def test_errors_are_in_plain_words(page, refusals):
    refusals += ["api/position", "api/advise"]
    page.set_viewport_size(PHONE)
    for address, words in {
        "coins:4&g=weigh1 1 2&r=left&g=weigh1 1 2&r=right": "Row 2 contradicts the rows before it.",
        "coins:4&consistent=yes": "In this game one asks questions",
        "mastermind:3x3&g=111&r=1A1B": "Row 1 fits no secret of this game.",
        "nerdle:6&g=1%2B9%3D10&r=GGGGGY": "The reply 🟩🟩🟩🟩🟩🟨 cannot occur",
    }.items():
        page.goto(f"./#/assistant?game={address}")
        see(page, words)
        check(page)
