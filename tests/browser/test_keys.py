"""The notations for people. Each is read as a person would read it, and played against the game."""

import csv
import itertools
import re
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from paths import DOCS, EXAMPLES

import unriddle
from unriddle import InputError, TooLargeError
from unriddle.cli import main
from unriddle.strategy.notations import chart
from unriddle.strategy.replay import guesses_needed

PUMP = str(EXAMPLES / "pump.csv")
SVG = "{http://www.w3.org/2000/svg}"
HOSTILE = ["</script><img src=x onerror=alert(1)>", "**a** _b_ [c](d) `e` \\", "&amp; {key} ~~f~~ ]]> <!--", "# 1. |g|"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def written(strategy, name):
    unriddle.save_strategy(strategy, name)
    return Path(name).read_text(encoding="utf-8")


def rendered(markdown):
    """The text of each paragraph and item, as a viewer shows it."""
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(markdown)
    return ["".join(c.content for c in token.children if c.type == "text") for token in tokens if token.children]


def read_key(markdown):
    """From a step's number to its guess, and for each reply what the key says."""
    steps = {}
    for line in rendered(markdown):
        if found := re.fullmatch(r"(\d+)(?: \(\d+\))?\. (.*)", line):
            steps[found[1]] = found[2], {}
        elif found := re.fullmatch(r"(\d+)[a-z]+\. (.*) … (.*)", line):
            replies = re.sub("[🟩🟨⬜][🟩🟨⬜/-]* ", "", found[2]).split(" or ")
            steps[found[1]][1].update(dict.fromkeys(replies, found[3]))
    return steps


def follow(steps, reply_to, is_win=lambda reply: False):
    """What the key concludes, and the guesses on the way."""
    said, guesses = "go to 1", []
    while said.startswith("go to "):
        guess, leads = steps[said.removeprefix("go to ")]
        guesses.append(guess)
        if is_win(reply := reply_to(guess)):
            return None, guesses
        said = leads[reply]
    return said, guesses


@pytest.mark.parametrize("goal", ["reveal", "determine"])
@pytest.mark.parametrize("spec", ["mastermind:3x4", "mastermind:3x3,reply=slots", "number:20"])
def test_the_key_plays_as_the_strategy_does(spec, goal):
    strategy = unriddle.solve(spec, goal=goal).strategy
    game, steps = strategy.game, read_key(written(strategy, "key.md"))
    for secret, needed in zip(game.secrets, guesses_needed(strategy), strict=True):
        said, guesses = follow(steps, lambda guess, secret=secret: game.reply(guess, secret), game.is_win)
        if said is None:
            assert (guesses[-1], len(guesses)) == (secret, needed)
            continue
        last = said.split(", else ")
        more = last.index(secret) + 1 if goal == "reveal" else len(last) - 1
        assert secret in last and len(guesses) + more == needed


@pytest.mark.parametrize("spec", ["ulam:12,lies=1", "mastermind:2x2,lies=1"])
def test_a_key_survives_a_lie_at_every_turn(spec):
    solution = unriddle.solve(spec)
    game, steps = solution.game, read_key(written(solution.strategy, "key.md"))
    secrets = [str(number) for number in range(1, 13)] if game.number_ranges else game.secrets
    for secret, lie, choice in itertools.product(secrets, range(solution.worst), range(3)):
        turns = itertools.count()

        def reply_to(text, secret=secret, lie=lie, choice=choice, turns=turns):
            guess = text.removeprefix("Is it in ").removesuffix("?")
            replies = game.replies_to(guess)
            return replies[choice % len(replies)] if next(turns) == lie else game.reply(guess, secret)

        said, guesses = follow(steps, reply_to)
        assert said == secret and len(guesses) <= solution.worst


def test_a_shared_subtree_is_written_once():
    """These 2^60 lines of play are 60 steps."""
    game, tree = unriddle.load_game("number:3,lies=1"), unriddle.Leaf("1")
    for _ in range(60):
        tree = unriddle.Node("2", {"<": tree, ">": unriddle.Node("1", {"<": tree})})
    strategy = unriddle.Strategy(game, "determine", tree)
    assert len(read_key(written(strategy, "key.md"))) == 120
    assert written(strategy, "key.html").count("<section") == 120
    assert written(strategy, "key.svg").count("go to step") == 59


def test_several_boards_show_tiles():
    Path("words.txt").write_text("bumpy\njumpy\nlumpy\n")
    strategy = unriddle.solve("words:answers=words.txt,boards=2").strategy
    assert "⬜🟩🟩🟩🟩/🟩🟩🟩🟩🟩 BGGGG/GGGGG" in written(strategy, "key.md")


def test_too_large_a_strategy_is_refused_with_what_works(monkeypatch, capsys):
    assert main(["solve", "mastermind:5x8", "-o", "big.svg"]) == 2
    assert re.search("32,768 secrets. These can: .*key, html", capsys.readouterr().err)
    strategy = unriddle.solve("coins:12").strategy
    monkeypatch.setattr(chart, "number_steps", lambda strategy, most, real=chart.number_steps: real(strategy, 10))
    with pytest.raises(TooLargeError, match="to='html'"):
        unriddle.save_strategy(strategy, "big.svg")
    assert not Path("big.svg").exists()


@pytest.mark.parametrize(("name", "extension"), [("key", "md"), ("html", "html"), ("svg", "svg")])
def test_each_command_writes_them_and_none_reads_them(name, extension):
    assert main(["solve", "mastermind:2x3", "-o", "s.json"]) == 0
    assert main(["convert", "s.json", "-o", f"one.{extension}"]) == 0
    assert main(["complete", "s.json", "--to", name, "-o", "two"]) == 0
    assert Path(f"one.{extension}").read_bytes() == Path("two").read_bytes()
    with pytest.raises(InputError, match=f"{name}, which is written but not read"):
        unriddle.load_strategy("two")


@pytest.mark.parametrize("extension", ["md", "html", "svg"])
def test_a_game_with_nothing_to_ask(extension):
    assert "1" in written(unriddle.solve("number:1").strategy, f"key.{extension}")


@pytest.fixture
def hostile():
    rows = [["Name", HOSTILE[0], "Fix"], *([text, text, text] for text in HOSTILE)]
    with Path("table.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return unriddle.solve("table.csv,cells=literal,notes=Fix").strategy


def test_text_stays_text_in_markdown_and_svg(hostile):
    assert read_key(written(hostile, "key.md")) == {"1": (HOSTILE[0], {text: f"{text}: {text}" for text in HOSTILE})}
    drawing = ElementTree.fromstring(written(hostile, "key.svg"))
    assert {element.tag.removeprefix(SVG) for element in drawing.iter()} == {"svg", "title", "rect", "text", "path"}
    shown = "".join(element.text for element in drawing.iter(f"{SVG}text")).replace(" ", "")
    assert all(shown.count(text.replace(" ", "")) >= 3 for text in HOSTILE)


@pytest.fixture
def opened(browser):
    """Opens a strategy in Chromium. An error, or a request for any other file, fails the test."""
    faults = []
    with browser.new_context() as context:
        page = context.new_page()
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: request.is_navigation_request() or faults.append(request.url))

        def opened(strategy, name="key.html"):
            unriddle.save_strategy(strategy, name)
            page.goto(Path(name).resolve().as_uri())
            return page

        yield opened
    assert faults == []


def test_text_stays_text_on_the_page(hostile, opened):
    page = opened(hostile)
    assert page.inner_text("#now h2") == HOSTILE[0]
    for text in HOSTILE:
        page.get_by_role("button", name=text, exact=True).click()
        assert page.inner_text("#now b") == page.inner_text("#now .notes") == text
        page.click("#back")


def test_the_page_asks_goes_back_and_shows_costs_and_notes(opened):
    page = opened(unriddle.solve(PUMP).strategy)
    assert page.inner_text("#now h2") == "Motor sound cost 1" and page.is_disabled("#back")
    assert not page.is_visible("#key")
    page.get_by_role("button", name="runs").click()
    page.click("#back")
    for reply in "silent", "yes":
        page.get_by_role("button", name=reply).click()
    assert page.inner_text("#now b") == "Shorted cable" and "electrician" in page.inner_text("#now .notes")
    assert page.locator("#trail li").count() == 2
    page.click("#restart")
    assert page.locator("#trail li").count() == 0


def test_mastermind_prints_on_a_few_pages_in_colours(opened):
    page = opened(unriddle.solve("mastermind", method="parts").strategy)
    colours = page.eval_on_selector_all("#key i", "pegs => [...new Set(pegs.map(p => getComputedStyle(p).background))]")
    assert len(colours) == 6
    assert 3 <= len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) <= 6


def test_nothing_in_the_chart_overlaps_or_is_cut_off(opened):
    page = opened(unriddle.solve(PUMP).strategy, "key.svg")
    script = "all => all.map(e => e.getBBox()).map(b => [b.x, b.y + 1, b.x + b.width, b.y + b.height - 1])"
    [paper, *boxes], texts = page.eval_on_selector_all("rect", script), page.eval_on_selector_all("text", script)

    def meet(a, b):
        return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]

    def holds(a, b):
        return a[0] <= b[0] and a[1] <= b[1] and b[2] <= a[2] and b[3] <= a[3]

    assert not any(meet(*pair) for group in (boxes, texts) for pair in itertools.combinations(group, 2))
    assert all(holds(box, text) for box in [paper, *boxes] for text in texts if meet(box, text))


def test_the_guide_shows_the_cheapest_key():
    solution = unriddle.solve(PUMP)
    assert solution.optimal and solution.score.cost == Fraction(1451, 200)
    assert written(solution.strategy, "key.svg") == (DOCS / "pump.svg").read_text(encoding="utf-8")
