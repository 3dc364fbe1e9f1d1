"""Tables as people keep them: the layout, the cells, and the questions that the reader asks."""

import datetime
import io
import logging
import re
from fractions import Fraction
from pathlib import Path

import openpyxl
import pytest
from paths import EXAMPLES

import unriddle
from unriddle import AmbiguousError, InputError, files
from unriddle.games.load import restore_game
from unriddle.web.grids import grid_fields


def uploaded(text):
    """A bar with two blanks on each side ends a row."""
    return files.only_uploads({"t.csv": text.replace("  |  ", "\n").encode()})


def load(text, options=""):
    with uploaded(text):
        return unriddle.load_game(f"t.csv{options}")


def read(text, options=""):
    game = load(text, options)
    table = game.table_rules.table
    assert restore_game(game.spec, game.provenance.contents).table_rules.table.columns == table.columns
    return table


def allowed(column):
    return ["+".join(sorted(column.values[place] for place in places)) for places in column.allowed]


def questions(table):
    return [column.name for column in table.columns]


def one_column(cells, heading="Q"):
    return "\n".join([f"Name\t{heading}", *(f"s{at}\t{cell}" for at, cell in enumerate(cells))])


def left(text, *rows, options=""):
    return " ".join(unriddle.advise(load(text, options), rows).candidates)


@pytest.mark.parametrize(
    ("cells", "replies"),
    [
        (["red", "red/white", "?", "NA", "Unknown", "", "-", "variable"], ["red", *["red+white"] * 7]),
        (["off", "on OR dim", "on, dim, or off"], ["off", "dim+on", "dim+off+on"]),
        (["red", "red, blue", "blue; tan", "tan | red"], ["red", "blue+red", "blue+tan", "red+tan"]),
        (["Y", "no", "yes/n", "sometimes", "yes?"], ["yes", "no", *["no+yes"] * 3]),
        (["0", "1.0", "0/1", "(01)", "{01}"], ["0", "1", "0+1", "0+1", "0+1"]),
        (["0", "1", "2", "{12}", "0&2", "(0 1)", "1/2"], ["0", "1", "2", "1+2", "0+2", "0+1", "1+2"]),
        (["[x f]", "[x]", "['b', 'f']"], ["f+x", "x", "b+f"]),
        (["y", "n", "y", "n", "y", "n", "[w g]", "b"], ["y", "n", "y", "n", "y", "n", "g+w", "b"]),
        (["x", "", "?"], ["yes", "no", "no+yes"]),
        (["x", "-", ""], ["yes", "no", "no+yes"]),
        (["\u2713", "x", ""], ["yes", "no", "no+yes"]),
        (["+", "\u2212", "v", "(+)", "+/-", ""], ["+", "-", *["++-"] * 4]),
        (["+", "-", "0"], ["+", "-", "0"]),
        (["yes", "no", "n/a"], ["yes", "no", "n/a"]),
        (["12", "12.0", "12,00", "-0.50", "-.5"], ["12", "12", "12", "-0.50", "-0.50"]),
        (["1", "2", "1, 2"], ["1", "2", "1+2"]),
        (["Pale-red.", "pale red", "gray", "Grey"], ["Pale-red.", "Pale-red.", "gray", "gray"]),
        (
            ["low", "normal", "high", "low to high", "low-normal"],
            ["low", "normal", "high", "high+low+normal", "low+normal"],
        ),
        (["tan", "dun", "tan to dun", "white to pink"], ["tan", "dun", "dun+tan", "pink+white"]),
        (["Nov-Feb", "May"], ["Feb+Nov+dec+jan", "May"]),
        (["red", "tan", "usually red", "red, rarely white"], ["red", "tan", "red+tan+white", "red+white"]),
        (["red", "tan", "red*", "red and tan"], ["red", "tan", "red", "red+red and tan+tan"]),
        (["red", "tan", "not red"], ["red", "tan", "not red+tan"]),
        (["pale tan", "pale or dark tan"], ["pale tan", "dark tan+pale tan"]),
        (["2", "02", "3"], ["2", "02+2", "3"]),
        (["rot", "blau", "rot oder blau", "unbekannt"], ["rot", "blau", "blau+rot", "blau+rot"]),
        (["red", "tan", "not given", "n/k", "...", "\u00b1 red", "red or not"], ["red", "tan", *["red+tan"] * 5]),
        (["red", "tan", "either red or tan", "red (rarely tan)"], ["red", "tan", "red+tan", "red+tan"]),
        (["red", "tan", "both", "any but red"], ["red", "tan", "any but red+both+red+tan", "any but red+both+tan"]),
        (
            ["white", "pink-white", "woods", "woods & bogs"],
            ["white", "pink-white+white", "woods", "woods+woods & bogs"],
        ),
        (["red", '""""', "tan", "ditto"], ["red", "red", "tan", "tan"]),
        (["June-Aug", "Jul", "Sept-Oct"], ["Aug+Jul+June", "Jul", "Oct+Sept"]),
        (["Y", "N", "U"], ["yes", "no", "no+yes"]),
        (["pass", "OK", "fail"], ["OK+pass", "OK+pass", "fail"]),
        (["+", "++", "-", "\u00b1"], ["+", "++", "-", "++-+\u00b1"]),
        (["tan", "tan with spots"], ["tan", "tan+tan with spots"]),
        (["4", "four", "6"], ["4+four", "4+four", "6"]),
        (["Gram +", "gram-positive", "Gram -ve"], ["Gram +", "Gram +", "Gram -ve"]),
        (["+", "-", "NT", "+*", "+\u1d43", "+ (slow)"], ["+", "-", *["++-"] * 4]),
        (["pos", "-ve", "+ve"], ["yes", "no", "yes"]),
        (["yes", "never", "common", "rare", "yes (bloody)"], ["yes", "no", *["no+yes"] * 3]),
        (["0", "2", "0&1", "1,2"], ["0", "2", "0+1", "1+2"]),
    ],
)
def test_cells(cells, replies):
    assert allowed(read(one_column(cells)).columns[0]) == replies


@pytest.mark.parametrize(
    "cells",
    [
        ["n", "a", "n/a"],
        ["007", "1,5", "12"],
        ["km/h", "small, round", "Na", "orange", "I/O error"],
        ["hard to start", "more or less round", "none"],
        ["2 long", "2 short", "1 long"],
        ["present", "absent", "reduced"],
        ["never", "sometimes", "always"],
        ["absent", "rare", "common"],
        ["A/A", "K/A", "K/K"],
    ],
)
def test_cells_that_stay_one_reply(cells):
    assert allowed(read(one_column(cells)).columns[0]) == cells


def test_literal_empty_and_unknown_cells():
    cells = ["a", "a or b", "a/b", "?", "2", "2.0", "1-3"]
    assert allowed(read(one_column(cells), ",cells=literal").columns[0]) == cells
    assert allowed(read(one_column(["a", "", "b"]), ",empty=b").columns[0]) == ["a", "b", "b"]
    assert allowed(read(one_column(["1", "-999", "2"]), ",unknown=-999").columns[0]) == ["1", "1+2", "2"]


@pytest.mark.parametrize(
    ("cells", "reading", "names"),
    [
        (["10-14", "12\u201318", "13", "20 to 25"], "13", "s0 s1 s2"),
        (["[8-12]", "5", "[4 6]", "11"], "5", "s1 s2"),
        (["[40 100]", "[8 12]", "[2 000]", "99"], "60", "s0"),
        ([">10", "12", "<5", "10"], "12", "s0 s1"),
        ([">10", "12", "\u2264 10", "10"], "10", "s2 s3"),
        (["5 \u00b1 1", "7 +/- 1", "3 or more", "up to 2"], "6", "s0 s1 s2"),
        (["12 mm", "1.2 cm", "1 in", "20-30 mm"], "2.54 cm", "s2 s3"),
        (["(2-)4-6(-9) cm", "1-3 cm", "10 cm"], "8", "s0"),
        (["9-12", "12-14", "20-23"], "10", "s0"),
        (["9-12", "12-14", "20-23"], "12", "s0 s1"),
        (["1,5-2,5", "3 or 4", "4,0", "?"], "4", "s1 s2 s3"),
        (["35//37", "37/45", "1/2"], "37", "s0 s1"),
        (["2-4", "n/a", "none", "?"], "3", "s0 s3"),
        (["2-4", "n/a", "none", "?"], "n/a", "s1 s2 s3"),
        (["2-4", "n/a", "9"], "1000", "s2"),
        (["bis 2 m", "80 cm", "\u00fcber 3 m", "25-33 cm (10-13 in)"], "30 cm", "s0 s3"),
        (["0 bis 5", "4 \u00e0 6", "9"], "4", "s0 s1"),
        (["5'10\"", "6'", "5 ft 2 in"], "178 cm", "s0"),
    ],
)
def test_measurements_need_no_option(cells, reading, names):
    assert left(one_column(cells), f"Q={reading}") == names


@pytest.mark.parametrize("costs", ["", "Cost,3  |  "])
def test_a_key_parts_a_measurement_that_does_not_apply(costs, tmp_path):
    game = load(f"Ant,Wing (mm)  |  {costs}worker,n/a  |  male,4-6  |  queen,9-12")
    solution = unriddle.solve(game)
    unriddle.save_strategy(solution.strategy, tmp_path / "key.json")
    assert unriddle.verify(tmp_path / "key.json") == solution.score
    assert solution.value == (3 if costs else 5)
    if costs:
        assert [*solution.strategy.tree.next] == ["up to 7.5 mm", "over 7.5 mm", "n/a"]
    assert unriddle.advise(game, ["Wing (mm) applies=no"]).answer == "worker"
    assert unriddle.advise(game, ["Wing=5"], strategy=solution.strategy).answer == "male"


def test_two_columns_give_the_ends_of_a_range():
    text = "Bird,Length min,Length max,Song  |  wren,9,12,yes  |  robin,12,14,yes  |  crow,45,,no"
    assert questions(read(text)) == ["Length", "Song"]
    assert (left(text, "Length=10"), left(text, "Length=60")) == ("wren", "crow")


@pytest.mark.parametrize(
    "header",
    [
        "Ant,Length (mm),,Hue  |  ,min,max,",
        "Ant,Length (mm) min,Length (mm) max,Hue",
        "Ant,Length (min),Length (max),Hue  |  (unit),mm,mm,",
    ],
)
def test_the_ends_of_a_range_keep_its_unit(header):
    assert left(f"{header}  |  a,3,5,red  |  b,6,9,tan  |  c,10,12,red", "Length=0.7 cm") == "b"


def test_headings_and_decades_give_no_false_unit():
    table = read("Name,Age,Tail > 10 cm,Length (min),Length (max)  |  a,30s,1,1,2  |  b,40s,0,3,4")
    assert [column.values for column in table.columns] == [("30 to 39", "40 to 49"), ("1", "0"), ("1 to 2", "3 to 4")]


def test_charts_that_say_how_often():
    ticks = read("Fault,Dead,Smoke,Noise  |  a,X,,  |  b,,X,(X)  |  c,,o,XX")
    assert [allowed(column) for column in ticks.columns[1:]] == [["no", "yes", "no+yes"], ["no", "no+yes", "yes"]]
    words = "Illness,Fever,Cough  |  flu,yes,common  |  cold,rare,sometimes  |  hay fever,no,never"
    assert left(words, "Cough=yes") == "flu cold"


def test_chances_give_exact_costs():
    text = "Fault,Hot,Lamp  |  fuse,0%,on (25%) or off (75%)  |  coil,100%,on  |  fan,50%,off"
    game = load(text, ",chances=Hot")
    assert dict(unriddle.advise(game, ["Lamp=on"]).likeliest) == {"coil": 0.8, "fuse": 0.2}
    assert dict(unriddle.advise(game, ["Lamp=off", "Hot=no"]).likeliest) == {"fuse": 0.6, "fan": 0.4}


def test_costs_weights_and_notes():
    text = "Fault,Prior,Lamp,Volts,Fix  |  Cost (min),,0.5 min,2 h,  |  "
    table = read(text + "fuse,75%,off,0,Swap  |  Belt,20%,on,9,  |  belt,5%,on,8,Pull")
    assert (table.names, table.weights, table.notes) == (("fuse", "Belt", "Belt"), (15, 4, 1), ("Swap", "", "Pull"))
    assert [(column.name, column.cost) for column in table.columns] == [("Lamp", Fraction(1, 2)), ("Volts", 120)]
    assert (table.has_costs, table.subject) == (True, "Fault")
    assert "The column 'Lamp' is a choice of 'off', 'on'. It costs 0.5 min." in table.reading


@pytest.mark.parametrize(
    ("text", "options", "names", "asked"),
    [
        ("hat,fur,who  |  0,0,a  |  1,0,b  |  1,1,c", "", "a b c", ["hat", "fur"]),
        ("Notes,Q,Fault  |  ,2,Cost  |  x,p,a  |  y,q,b", "", "a b", ["Q"]),
        ("hair,Name,hat  |  red,a,0  |  red,b,1", "", "a b", ["hair", "hat"]),
        (",Name,hat  |  0,a,y  |  1,b,n", "", "a b", ["hat"]),
        ("Id,Name,hat,C++  |  7,a,y,1  |  9,b,n,1", ",ignore=4", "a b", ["hat"]),
        ("Genus,Species,Q  |  Rosa,alba,p  |  Salix,alba,q", "", "Rosa alba Salix alba", ["Q"]),
        ("Family,Tree,Q  |  Rosaceae,a,p  |  Rosaceae,b,r  |  Fagaceae,c,r", "", "a b c", ["Q"]),
        ("Symptom,Cause,Remedy  |  hums,a,Oil it  |  hums,b,Swap it  |  dead,c,Plug it in", "", "a b c", ["Symptom"]),
        ("Fault,Q,Tel.,Contact  |  a,p,555-1234,x@example.org  |  b,q,555-2345,y@example.org", "", "a b", ["Q"]),
        (";f;g  |  s;1;0  |  t;1;1", ",transpose=yes", "f g", ["s", "t"]),
        ("Test,Cost,f,g  |  s,3,1,0  |  Prior,,0.2,0.8", ",transpose=yes", "f g", ["s"]),
        ("Id,Trait,Help,f,g  |  T1,Hue,Look,red,tan  |  T2,Spots,,no,yes", ",transpose=yes", "f g", ["Hue", "Spots"]),
        ("a,no,2  |  b,yes,2", ",header=no", "a b", ["Column 2", "Column 3"]),
        ("x,y,z  |  Name,Q,R  |  a,p,1  |  b,q,2", ",header=2", "a b", ["Q", "R"]),
        ("Taxon,1,2,3  |  a,0,1,2  |  b,1,1,0", "", "a b", ["1", "2", "3"]),
        ("Name,Q  |  Costa's,1  |  Costus,2", "", "Costa's Costus", ["Q"]),
        ("Risk,Late,Angry  |  Cost overrun,1,0  |  Burnout,0,1", "", "Cost overrun Burnout", ["Late", "Angry"]),
        ("Name,Q,R  |  Time (min),1,5  |  a,x,p  |  b,y,q", "", "a b", ["Q", "R"]),
        ("Name,Q  |  Cost,1  |  b,2", ",costs=no", "Cost b", ["Q"]),
        ("Name,Q,R  |  a,1,?  |  b,2,NA", "", "a b", ["Q"]),
        ("Name,Q,Q  |  a,p,q  |  b,r,s", "", "a b", ["Q", "Q (2)"]),
        ("Name,Notes,Count  |  a,x,1  |  b,y,2", ",notes=no,weights=no", "a b", ["Notes", "Count"]),
        ("Name,Q,R,S  |  a,p,1,u  |  b,q,2,v  |  c,q,3,v", ",only=Q+S,skip=c", "a b", ["Q", "S"]),
        ("Pumps,,,May 2026  |  Name,Q,R,S,T  |  a,p,1,u,u  |  b,q,2,v,v  |  Source: us", "", "a b", [*"QRST"]),
        ("Name,Q,R  |  a,1,1  |  Name,Q,R  |  b,2,0  |  Total,3,1", "", "a b", ["Q", "R"]),
        ("Name,Q,R  |  Roses  |  a,p,u  |  b,q,u  |  Oaks  |  c,q,v", "", "a b c", ["Q", "R"]),
        ("Name,Q,R  |  a,x,  |  b,,x  |  c", "", "a b c", ["Q", "R"]),
        ("Name,Q,R  |  a,+,-  |  b,-,v  |  +,positive  |  v,variable", "", "a b", ["Q", "R"]),
        ("Fault,Q,Next step,Page  |  a,p,Oil,12  |  b,q,Swap,14", "", "a b", ["Q"]),
        (
            ",Leaf,,Bud  |  Tree,Edge,Hue,Hue  |  a,p,u,u  |  b,q,v,v",
            "",
            "a b",
            ["Leaf: Edge", "Leaf: Hue", "Bud: Hue"],
        ),
        ("Tree,Leaf,Hue  |  ,cm,  |  a,3,u  |  b,5,v", "", "a b", ["Leaf (cm)", "Hue"]),
        ("Rot,Sign 1,Sign 2  |  a,spots,wilt  |  b,wilt,  |  c,ooze,spots", "", "a b c", ["spots", "wilt", "ooze"]),
        (
            "Rot,Sign 1,Sign 2  |  a,dry,wilt  |  b,wilt,  |  c,ooze; rot,dry",
            "",
            "a b c",
            ["dry", "wilt", "ooze", "rot"],
        ),
        ("Rot,Symptoms  |  a,spots; wilt  |  b,wilt  |  c,ooze", "", "a b c", ["spots", "wilt", "ooze"]),
    ],
)
def test_layouts(text, options, names, asked):
    table = read(text, options)
    assert (" ".join(table.names), questions(table)) == (names, asked)


AMBIGUOUS = [
    ("ant,no,six  |  bee,yes,six  |  cat,no,four", ",header=no"),
    (";f1;f2  |  s;1;0  |  t;1;1", ",transpose=yes"),
    (",Ash,Elm,Oak  |  Hue,red,red,tan  |  Spots,yes,no,no  |  Size,3,5,7", ",transpose=yes"),
    ("Character,Oak,Ash,Elm  |  Leaf,cut,whole,cut  |  Bark,rough,fine,fine  |  Fruit,nut,key,disc", ",transpose=yes"),
    ("Symptom / Cause,Fuse,Belt  |  Dark,x,  |  Squeal,,x", ",transpose=yes"),
    (",E. coli,P. mirabilis  |  Indole,+,-  |  Urease,-,+", ",transpose=yes"),
    ("Biochemical test,One,Two  |  Indole,+,-  |  Urease,-,+", ",transpose=yes"),
    ("Cause,Q,Check  |  a,p,Measure voltage  |  b,q,Spin fan  |  c,q,Look inside", ",notes=Check"),
    ("Step,Lead,Go to  |  1a,Needles,2  |  1b,Leaves,Oak  |  2a,Paired,Pine", ",questions=Go to"),
    ("Species,Character,State  |  a,Leaf,cut  |  a,Bark,fine  |  b,Leaf,whole", ",questions=State"),
    ("Name,Q,R,Total  |  a,1,0,1  |  b,1,1,2", ",ignore=Total"),
    ("Fault,Beep code,Q  |  a,1-3,p  |  b,1-2,q", ",questions=Beep code"),
    ("Species,Q,R,S  |  a,98,99,0  |  b,0,10,5  |  c,2,97,50", ",chances=all"),
    ("Animal,Weight,Fur  |  whale,5000,no  |  cat,4,yes", ",numbers=Weight"),
    ("Name,Q,Z  |  a,x,0.7  |  b,y,0.3", ",weights=Z"),
    ("Name,Q,Prior,Count  |  a,x,1,2  |  b,y,2,1", ",weights=Count"),
    ("Name,Q,Solution  |  a,x,clear  |  b,y,cloudy", ",questions=Solution"),
    (
        "Name,Q,Was tun  |  a,p,Welle gut \u00f6len  |  b,q,Neue Spule wickeln  |  c,q,Den Stecker ziehen",
        ",notes=Was tun",
    ),
    ("Name,Q,R  |  Time,1,5  |  a,2,3  |  b,4,3", ",costs=Time"),
    ("Name,Q  |  Cost,1  |  Costs,2  |  a,x  |  b,y", ",costs=Costs"),
    ("Name,Q,R  |  Cost,1,  |  a,x,p  |  b,y,q", ",ignore=R"),
    ("Name,Hot,Wet  |  a,90%,5%  |  b,10%,50%", ",chances=all"),
    ("Name,Q,R  |  a,yes,p  |  b,no,q  |  c,yse,q", ",misfits=unknown"),
    ("Name,Q,R  |  a,2-4,p  |  b,3-9,q  |  c,long,q", ",misfits=unknown"),
    ("Name,Q,R  |  a,3,p  |  b,02-Jan,q  |  c,4,q", ",misfits=unknown"),
    ("Name,Q,R  |  a,NA,p  |  b,EU,q  |  c,AU,q", ",questions=Q"),
    ("Name;Q (mm)  |  a;1.200  |  b;950", ",decimal=comma"),
    ("Name,Q,R  |  a,yes,yes  |  b,,no  |  c,,no", ",ticks=Q"),
    ("Name,Q,R  |  a,p,u  |  b  |  c,q,v", ",keep=b"),
    ("Name,Q,R  |  a,p,u  |  ,q,v  |  c,q,u", ",skip=3"),
    ("Name,Q  |  a,p  |  b,q,r  |  c,q", ",ignore=3"),
    ("Name,Q,R  |  a,p,u  |  b,q,u  |  c,q,v  |    |  Part,Bin,Shelf  |  d,7,9", ",skip=Part+d"),
    ("Pet,Type 1,Type 2  |  a,fire,wind  |  b,wind,  |  c,water,fire", ",signs=Type 1+Type 2"),
    ("Hue,Shape,Thing  |  red,round,a  |  red,long,b  |  tan,round,c  |  tan,long,d", ",names=Thing"),
    ('Name,"L, or so",R  |  ' + "  |  ".join(f"s{n},{n * 7},p" for n in range(8)), ",numbers=2"),
]


@pytest.mark.parametrize(("text", "expected"), AMBIGUOUS, ids=range(len(AMBIGUOUS)))
def test_every_option_that_is_offered_settles_its_question(text, expected):
    with pytest.raises(AmbiguousError) as caught:
        load(text)
    [ambiguity] = caught.value.ambiguities
    assert expected in [reading.option for reading in ambiguity.readings]
    assert ambiguity.place.line
    read(text, expected)
    for reading in ambiguity.readings:
        assert reading.option in str(caught.value)
        try:
            read(text, reading.option)
        except AmbiguousError as further:
            assert ambiguity.cause not in str(further)


def test_all_questions_come_at_once_and_their_options_add_up():
    text = "Animal,Weight,Fur,Solution  |  a,50,yes,clear  |  b,4,no,cloudy  |  c,1,yse,clear"
    with pytest.raises(AmbiguousError) as caught:
        load(text)
    assert len(caught.value.ambiguities) == 3
    assert questions(read(text, ",ignore=Weight,ignore=Solution,misfits=unknown")) == ["Fur"]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("Name,Q,R  |  Cost,1 h,$5  |  a,x,y", "", r"line 2, column 3: the cost '\$5' is not in h"),
        ("Name,Q  |  Cost,high  |  a,low", "", "costs=no"),
        ("Name,Q  |  Cost,1e999  |  a,low", "", "at most"),
        ("Name,Q  |  a,1", ",ignore=Q+R", "no column is named 'R'"),
        ("Name,Q  |  a,1", ",ignore=Q,notes=Q", "two roles"),
        ("Name,Q  |  a,1", ",skip=b", "no row 'b'"),
        ("Name,Q  |  a,1", ",header=7", "number of a row"),
        ("Name,Q  |  a,1", ",sheet=1", "no workbook"),
        ("Name,Q  |  a,1", ",encoding=klingon", "Unknown encoding"),
        ("Name,Q  |  a,1", ",name=Q", "Did you mean 'names'"),
        *(
            (f"Name,Q  |  a,y  |  b,{cell}", "", "line 3, column 2: the cell holds the error")
            for cell in ("Err:502", "#BEZUG!", "#N/A")
        ),
        ("Name,f,g  |  s,1,0  |  t,#REF!,1", ",transpose=yes", "line 3, column 2: the cell holds"),
    ],
)
def test_refusals(text, options, message):
    with pytest.raises(InputError, match=message):
        read(text, options)


@pytest.mark.parametrize("name", ["pump.csv", "printer.csv"])
def test_a_clean_table_prints_nothing(name, caplog):
    caplog.set_level(logging.INFO, "unriddle")
    unriddle.load_game(EXAMPLES / name)
    assert not caplog.text


def test_the_grid_of_a_refused_table():
    with uploaded("Pumps  |  Fault,Prior,V,Part  |  Cost,,1,  |  a,1,2,p  |  b,1,3,q"):
        refused, mended = grid_fields("t.csv"), grid_fields("t.csv,notes=4,numbers=3")
        turned = grid_fields("t.csv,transpose=yes,header=no,ignore=2")
    assert refused["rows"][0] == ["Pumps", "", "", ""]
    assert refused["row_roles"] == ["title", "header", "costs", "secret", "secret"]
    assert refused["column_roles"] == ["names", "weights", "question", "question"]
    assert "'Part' has no cost" in refused["problem"]
    assert refused["ambiguities"][0]["readings"][0]["option"] == ",notes=Part"
    assert (mended["column_roles"][2:], mended["problem"]) == (["numbers", "notes"], None)
    assert (turned["row_roles"][:3], turned["column_roles"]) == (["title", "names", "ignored"], ["secret"] * 4)


def from_workbook(book, options="", name="t.xlsx"):
    book.save(data := io.BytesIO())
    with files.only_uploads({name: data.getvalue()}):
        return unriddle.load_game(name + options).table_rules.table


def test_a_workbook():
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("Key")
    rows = [["Pets"], [], ["Name", "Prior", "Coat"], [None, None, "Fur", "Legs"], ["Hunters"]]
    for row in [*rows, ["cat", 1.125, True, 4.0], ["dog", 2.25, False], ["hen", 1.125, False, 2]]:
        sheet.append([None, *row])
    for cells in "B1:E1", "B3:B4", "C3:C4", "D3:E3", "B5:E5", "E6:E7":
        sheet.merge_cells(cells)
    table = from_workbook(book, name="t.xlsm")
    assert (table.names, table.weights) == (("cat", "dog", "hen"), (1, 2, 1))
    assert questions(table) == ["Coat: Fur", "Coat: Legs"]
    assert [allowed(column) for column in table.columns] == [["yes", "no", "no"], ["4", "4", "2"]]
    sheet.row_dimensions[8].hidden = True
    with pytest.raises(AmbiguousError, match="line 8: this row is hidden"):
        from_workbook(book)
    assert from_workbook(book, ",hidden=skip").names == ("cat", "dog")
    sheet["E8"] = datetime.date(2024, 1, 2)
    with pytest.raises(AmbiguousError, match=r"line 8, column 5: .* a date among numbers"):
        from_workbook(book, ",hidden=read")
    sheet["D6"] = "=1+1"
    with pytest.raises(InputError, match="line 6, column 4: the cell holds a formula") as caught:
        from_workbook(book, ",hidden=skip")
    for option in re.findall(r",\w+=[\w: ]*?(?= or|\.)", str(caught.value)):
        assert from_workbook(book, f",hidden=skip{option}").names == ("cat", "dog")


def test_an_old_excel_file_gives_the_key_of_its_csv():
    """The workbook is examples/pump.csv, with its percentages and costs as numbers."""
    old, plain = map(
        unriddle.solve, map(str, (Path(__file__).parent / "workbooks" / "pump.xls", EXAMPLES / "pump.csv"))
    )
    assert (old.value, old.strategy.tree) == (plain.value, plain.strategy.tree)


@pytest.mark.parametrize(
    ("cell", "others", "replies"),
    [
        ("oil leak\nloud noise", ["oil leak", "loud noise"], "loud noise+oil leak"),
        ("oil leak\r\nloud noise", ["oil leak", "loud noise or smoke"], "loud noise+oil leak"),
        ("oil leak\nloud noise", ["oil leak", "smoke"], "oil leak+oil leak loud noise"),
        ("slow oil\nleak", ["slow oil leak", "leak"], "slow oil leak"),
        ("oil\nleak", ["smoke", "noise"], "oil leak"),
    ],
)
def test_a_line_of_a_cell_is_a_reply_if_another_cell_names_it(cell, others, replies):
    [column] = read(one_column([f'"{cell}"', *others])).columns
    assert allowed(column)[0] == replies


def test_a_date_that_is_a_month_is_a_question(tmp_path):
    (tmp_path / "t.csv").write_text("Pest,Date,Spots\nMite,May,no\nRust,Oct,yes\nBlight,?,no\nSmut,October,no\n")
    assert unriddle.load_game(str(tmp_path / "t.csv")).guesses == ("Date", "Spots")


def test_one_name_ditto_is_a_name(tmp_path):
    (tmp_path / "t.csv").write_text("Name,Colour\nLapras,blue\nDitto,purple\nEevee,brown\n")
    assert unriddle.load_game(str(tmp_path / "t.csv")).secrets == ("Lapras", "Ditto", "Eevee")
