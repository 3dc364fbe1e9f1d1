"""Past a limit comes a refusal, before anything large is built."""

import re
import tracemalloc

import pytest
from paths import DOCS

import unriddle
from unriddle import InputError, TooLargeError, files, limits

BRACKETS = 200_000


@pytest.mark.parametrize("command", [unriddle.solve, unriddle.advise, unriddle.classes, unriddle.equilibrium])
@pytest.mark.parametrize(
    "spec",
    ["mastermind:40x40", "mastermind:65x2", "mastermind,lies=8", "ulam:5,lies=11", f"ulam:{10**18 + 1}", "ab:12x30"],
)
def test_large_games_are_refused_in_little_memory(command, spec):
    with pytest.raises(TooLargeError):
        command(spec)  # so that imports are not counted below
    tracemalloc.start()
    try:
        with pytest.raises(TooLargeError):
            command(spec)
        assert tracemalloc.get_traced_memory()[1] < 1 << 20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("unit", ["[", "{", "(", '{"tree": ', "(11:", "4 (11: ", "11 (b ", "11 "])
def test_open_brackets_in_each_notation(unit):
    with files.only_uploads({"s": (unit * BRACKETS).encode()}), pytest.raises(InputError, match=r"s, line 1, column"):
        unriddle.verify("s", game="mastermind:2x2")


@pytest.mark.parametrize(("spec", "is_named"), [("ab:3x900", True), ("ab:4x900", False), ("ab:3x900,spare=1", False)])
def test_a_refusal_names_advise_and_formula_where_they_work(spec, is_named):
    with pytest.raises(TooLargeError) as refusal:
        unriddle.solve(spec, method="entropy")
    assert ("`advise`" in str(refusal.value)) == ("`formula`" in str(refusal.value)) == is_named


# The words in which docs/reference/limits.md states each limit. # stands for its number.
PHRASES = {
    "MAX_PEGS": "# pegs or letters",
    "MAX_TILES": "# with tiles",
    "MAX_COLOURS": "# colours",
    "MAX_LISTED": "# secrets or guesses",
    "MAX_SCORED_PAIRS": "`Game`: # pairs",
    "MAX_STORED_PAIRS": "Functions and matrices: # pairs",
    "MAX_CARRIED_PAIRS": "a cluster take #",
    "MAX_PROMPTED_REPLIES": "prompt lists # pairs",
    "MAX_STORED_REPLIES": "# different replies",
    "MAX_SEARCHED": "searches: # secrets",
    "MAX_DEPTH": "line of play: # guesses",
    "MAX_TOTAL_WEIGHT": "Weights: a sum of #",
    "MAX_COST": "may cost #",
    "MAX_LIES": "Lies: #",
    "MAX_ULAM_NUMBER": "`ulam`: # numbers",
    "MAX_ULAM_LIES": "numbers, # lies",
    "MAX_ULAM_POSITIONS": "lies and # positions",
    "MAX_FIBBLE_LETTERS": "# letters in Fibble",
    "MAX_BOARDS": "# boards",
    "MAX_BOARD_COMBINATIONS": "# combinations",
    "MAX_EQUATION": "`nerdle`: # symbols",
    "MAX_PRIME_DIGITS": "`primel`: # digits",
    "MAX_LOADS": "# ways to load",
    "MAX_FORMULA_PEGS": "`formula`: # pegs",
    "MAX_BRANCHING": "`--branching`: #",
    "MAX_GENERATED_DEPTH": "# with generated experiments",
    "MAX_PARTITION_PAIRS": "# replies in a round",
    "MAX_THREADS": "Threads: #",
    "MAX_FILE_BYTES": "Files: #",
    "MAX_TABLE_CELLS": "Tables: # cells",
    "MAX_MATRIX_BYTES": "DELTA: # in a file",
    "MAX_MATRIX_CELLS": "# taxa times characters",
    "MAX_SHEET_CELLS": "may span # cells",
    "MAX_SHEET_BYTES": "may unpack to #",
    "MAX_WORKBOOK_SECONDS": "take # s to read",
    "MAX_KEY_POSITIONS": "# questions in a rich table's key",
    "MAX_RISK_BRANCHES": "is cut to # branches",
    "MAX_RISK_ROWS": "# rows in all",
    "MAX_KEY_BRANCHES": "A key has # branches",
    "MAX_CHART_BRANCHES": "a flow chart #",
    "MAX_GAME_CHARACTERS": "# characters",
    "MAX_VARIABLES": "# variables",
    "MAX_PARAMETERS": "# parameters",
    "MAX_OUTCOMES": "# outcomes",
    "MAX_NESTING": "nesting of #",
    "MAX_LISTED_EXPERIMENTS": "# experiments can be listed",
    "MAX_REQUEST_BYTES": "A request has #",
    "MAX_RESPONSE_BYTES": "its result #",
    "MAX_UPLOADS": "# files",
    "MAX_REQUEST_SECONDS": "Work on it has # s",
    "MAX_REQUEST_MEMORY": "s and #, and its result",
    "MAX_ADVICE_SECONDS": "think for # s",
    "MAX_EQUILIBRIUM_SECRETS": "equilibrium takes # secrets",
    "MAX_EQUILIBRIUM_CLASSES": "in # classes",
    "MAX_SHOWN_ROWS": "a table up to # rows",
    "MAX_REQUESTS": "# requests",
    "MAX_WORKERS": "# are worked on",
    "MAX_RUNNING_JOBS": "# searches run",
    "MAX_JOB_SECONDS": "a day (# s)",
    "MAX_KEPT_JOBS": "# ended searches",
    "MAX_KEPT_BYTES": "are kept, in #",
    "MAX_DRAWN_NODES": "drawn up to # nodes",
    "MAX_DRAWN_SHARED_NODES": "# with lies",
    "MAX_BROWSER_BYTES": "In a browser: # of memory",
    "MAX_RANKED_SINGLY": "`rank`: # guesses",
}
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
NUMBER = rf"([0-9]+(?:,[0-9]{{3}})*)([{SUPERSCRIPTS}]*)(?: ([MG])iB)?"


@pytest.fixture(scope="module")
def page():
    return " ".join((DOCS / "reference" / "limits.md").read_text(encoding="utf-8").replace("**", "").split())


def stated(page, phrase):
    """The numbers that stand in this phrase on the page, such as 65,535, 2²⁷ or 256 MiB."""
    before, after = map(re.escape, phrase.split("#"))
    numbers = []
    for digits, raised, unit in re.findall(before + NUMBER + after, page):
        power = int(raised.translate(str.maketrans(SUPERSCRIPTS, "0123456789")) or 1)
        numbers.append(int(digits.replace(",", "")) ** power * {"": 1, "M": 1 << 20, "G": 1 << 30}[unit])
    return numbers


@pytest.mark.parametrize("name", [name for name in vars(limits) if name.isupper()])
def test_the_page_states_each_limit_beside_its_subject(name, page):
    assert stated(page, PHRASES[name]) == [getattr(limits, name)]


def test_a_number_elsewhere_on_the_page_does_not_count(page):
    changed = page.replace("64 boards", "40 boards")
    assert "64 pegs" in changed and stated(changed, PHRASES["MAX_BOARDS"]) == [40]
    assert stated(page.replace("64 boards", "many boards"), PHRASES["MAX_BOARDS"]) == []
