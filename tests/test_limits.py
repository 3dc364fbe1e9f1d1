"""Past a limit comes a refusal, before anything large is built."""

import re
import tracemalloc

import pytest
from paths import DOCS

import unriddle
from unriddle import files, limits
from unriddle.errors import InputError, TooLargeError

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


def test_the_page_states_every_limit():
    page = (DOCS / "reference" / "limits.md").read_text(encoding="utf-8")
    stated = {int(number.replace(",", "")) for number in re.findall(r"\d+(?:,\d{3})*", page, re.ASCII)}
    stated |= {int(size) << {"M": 20, "G": 30}[unit] for size, unit in re.findall(r"(\d+) ([MG])iB", page)}
    raised = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
    stated |= {int(base) ** int(power.translate(raised)) for base, power in re.findall("([0-9]+)([⁰¹²³⁴-⁹]+)", page)}
    assert [name for name, value in vars(limits).items() if name.isupper() and value not in stated] == []
