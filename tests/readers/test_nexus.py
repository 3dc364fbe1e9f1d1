import random

import pytest
from commonnexus import Nexus
from commonnexus.blocks.characters import GAP
from matrices import NEXUS, cells

import unriddle
from unriddle import AmbiguousError, InputError, TooLargeError, files
from unriddle.web.grids import grid_fields


def load(text, options=""):
    with files.only_uploads({"m.nex": text.encode()}):
        return unriddle.load_game(f"m.nex{options}")


def data(settings, matrix, size="NTAX=2 NCHAR=2", labels=""):
    return f"#NEXUS\nbegin data;\ndimensions {size};\nformat {settings};\n{labels}\nmatrix\n{matrix}\n;\nend;\n"


def test_labels_states_and_blocks():
    game = load(NEXUS)
    assert game.secrets == ("Ash", "Bird's cherry", "Red cedar", "Dock")
    heights = ["0.5 to 1.5", "5 to under 12", "12", "over 12 to 30"]
    assert cells(game) == {
        "leaf edge": [["smooth"], ["toothed, or lobed"], ["smooth"], ["smooth", "toothed, or lobed"]],
        "Character 2": [["0"], ["0", "1"], ["n/a"], ["0", "1", "n/a"]],
        "Bark": [["grey"], ["state 1"], ["grey", "state 1"], ["grey"]],
        "Height": [heights[2:], heights[1:3], heights, heights[:1]],
    }
    table = game.table_rules.table
    assert table.columns[0].values == ("smooth", "toothed, or lobed", "spiny")
    assert "NEXUS block 2, 'Size', has 1 character of 3 taxa. The other taxa allow any reply there." in table.reading


def test_options():
    assert [*cells(load(NEXUS, ",block=Size"))] == ["Height"]
    assert [*cells(load(NEXUS, ",only=1-3,ignore=Bark"))] == ["leaf edge", "Character 2"]
    assert load(NEXUS, ",skip=Ash+4").secrets == ("Bird's cherry", "Red cedar")
    assert cells(load(NEXUS, ",gaps=unknown"))["Character 2"][2] == ["0", "1"]
    assert {float(column.error) for column in load(NEXUS, ",errors=5%").table_rules.table.columns} == {0.05}
    for option in ("names=1", "header=no", "sheet=1", "only=Leaf", "skip=Elm", "block=3", "errors=Ash", "skip=1-4"):
        with pytest.raises(InputError):
            load(NEXUS, f",{option}")


def test_labels_and_names_are_never_guessed_at():
    labels = "charstatelabels 1 Notes / unknown 'a or b', 2 Count / '1-3' '?';"
    game = load(data("", "Cost 00\nTotal 11", labels=labels))
    assert game.secrets == ("Cost", "Total")
    assert cells(game) == {"Notes": [["unknown"], ["a or b"]], "Count": [["1-3"], ["?"]]}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (data("transpose", "x 01\ny 1?", labels="taxlabels a b;"), [["0", "1"], ["1", "1"]]),
        (data("transpose nolabels interleave", "0\n1\n1\n0", labels="taxlabels a b;"), [["0", "1"], ["1", "0"]]),
        (data("transpose", "y 01\nx 11", labels="taxlabels a b; charlabels x y;"), [["1", "1"], ["0", "1"]]),
        (data("datatype=dna gap=-", "a aR\nb c-"), [["A", "C"], ["AG", "AG"]]),
        (data("datatype=rna", "a YN\nb AG"), [["CU", "A"], ["G", "G"]]),
        (data("datatype=mixed(standard:1,dna:2)", "a 0A\nb 1M"), [["0", "1"], ["A", "AC"]]),
        (data('symbols="+-" missing=x', "a +-\nb X+"), [["+", "+"], ["-", "+"]]),
        (data('symbols="01" equate="E=(01) e=1"', "a E0\nb e1"), [["01", "1"], ["0", "1"]]),
        (data('symbols="21"', "a 12\nb 21", labels="statelabels 1 x y;"), [["y", "x"], ["2", "1"]]),
        (data("tokens", "a x 1\nb (x y) 0", labels="statelabels 1 x y;"), [["x", "xy"], ["1", "0"]]),
        (data("interleave=no", "a\u00a00\n1 b 1[x]0"), [["0", "1"], ["1", "0"]]),
        (data("", "a 01\nb 10", labels="eliminate 1; charlabels x x;"), [["1", "0"]]),
        (data("", "a 01\nb 10", labels="charlabels x x;"), [["0", "1"], ["1", "0"]]),
        (data("gap=-", "a 0-\nb 10") + "begin assumptions; options gapmode=missing; end;", [["0", "1"], ["0", "0"]]),
        (data("datatype=continuous gap=-", "a -1.5 -\nb 2E1 3"), [["-1.5", "20"], ["n/a", "3"]]),
        (
            data("datatype=continuous items=(min max)", "a (1 ?)\nb (? 0)", "ntax=2 nchar=1"),
            [["at least 1", "up to 0"]],
        ),
    ],
)
def test_formats(text, expected):
    assert [["".join(cell) for cell in column] for column in cells(load(text)).values()] == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (data("", "a 0\nb 10"), "line 7.*'a' does not have 2 entries"),
        (data("", "a 011\nb 10"), "line 7.*'a' does not have 2 entries"),
        (data("", "a 01"), "1 row, but NTAX is 2"),
        (data("", "a 01\nA 10"), "a name of its own"),
        (data('symbols="01"', "a 01\nb 12"), "line 8.*character 2 of 'b', '2' is not among"),
        (data("", "a 01\nb 10", labels="charlabels leaf edge bark;"), "3 CHARLABELS"),
        (data("", "a 01\nb 10", labels="charlabels x y\nstatelabels 1 u v;"), "a ; is missing"),
        (data("", "a 12\nb 21", labels="statelabels 1 u v;"), "count from 1"),
        (data("", "a 01\nc 10", labels="taxlabels a b;"), "'c' is not among the TAXLABELS"),
        (data("interleave", "a 01\nb 1\na 0\nb 10", "ntax=2 nchar=3"), "not as long"),
        (data("", "a 01\nb 10", labels="statelabels 1 \u2018dark red\u2019 tan;"), "quote is curled"),
        (data("", "a 01\nb 10", labels="statelabels 1 u v\n2 x y;"), "a comma is missing"),
        (data("transposed", "a 01\nb 10"), "no setting 'TRANSPOSED'"),
        (data("statesformat=count", "a (0:1)(1:1)\nb (1:1)(0:1)"), "STATESFORMAT"),
        (data("", "a 01 [\nb 10"), "line 7.*never closed"),
        (data("", "a's 01\nb 10"), "line 7.*quote"),
        (data("", "a 01\nb 10").partition(";\nend")[0], "no ; ends"),
        ("#NEXUS\nbegin trees; tree a = (b,c); end;", "no DATA or CHARACTERS block"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(InputError, match=message):
        load(text)


def test_blocks_about_other_taxa_are_not_joined():
    text = data("", "a 01\nb 10") + data("", "c 01\nd 10")
    with pytest.raises(AmbiguousError, match=",block=2"):
        load(text)
    assert load(text, ",block=2").secrets == ("c", "d")


def test_a_claimed_size_is_refused_at_once():
    with pytest.raises(TooLargeError):
        load(data("", "a 01", "ntax=99999 nchar=999999999"))


def test_the_route_shows_what_was_read():
    with files.only_uploads({"m.nex": NEXUS.encode()}):
        grid = grid_fields("m.nex,only=1+2")
    assert grid["rows"][::4] == [["Taxon", "leaf edge", "Character 2"], ["Dock", "smooth or toothed, or lobed", "?"]]
    assert grid["column_roles"] == ["names", "question", "question"]


@pytest.mark.parametrize("seed", range(30))
def test_random_matrices_agree_with_the_library(seed):
    source = random.Random(seed)
    entries = ["0", "1", "2", "?", "-", "(01)", "{12}", "E", "."]
    lines = [["0", *source.choices(entries[:3], k=3)], *(source.choices(entries, k=4) for _ in range(3))]
    cut = source.choice([2, 4])
    parts = [
        f"t{at} {''.join(line[start : start + cut])}" for start in range(0, 4, cut) for at, line in enumerate(lines)
    ]
    settings = f'gap=- matchchar=. symbols="012" equate="E=(02)" {"interleave" * (cut < 4)}'
    text = data(settings, "\n".join(parts), "ntax=4 nchar=4")
    theirs = zip(*(row.values() for row in Nexus(text).characters.get_matrix().values()), strict=True)
    for own, column in zip(cells(load(text)).values(), theirs, strict=True):
        states = [cell and {"n/a" if state == GAP else state for state in cell} for cell in column]
        assert [*map(set, own)] == [cell or set().union(*filter(None, states)) for cell in states]
