"""Tables as people keep them: the layout, the cells, and the doubts."""

import datetime
import io
import logging
import re
import zipfile
from fractions import Fraction
from pathlib import Path

import openpyxl
import pytest

import unriddle
from unriddle import InputError, files
from unriddle.errors import TooLargeError
from unriddle.games.load import restore_game
from unriddle.games.tables.reader import read_grid

CASES = Path(__file__).parents[2] / "shared" / "data" / "cases"


def uploaded(text):
    """A bar with blanks around it ends a row."""
    return files.only_uploads({"t.csv": text.replace(" | ", "\n").encode()})


def read(text, options=""):
    with uploaded(text):
        game = unriddle.load_game(f"t.csv{options}")
    table = game.table_rules.table
    assert restore_game(game.spec, game.provenance.contents).table_rules.table.columns == table.columns
    return table


def allowed(column):
    return ["+".join(column.values[place] for place in places) for places in column.allowed]


def questions(table):
    return [column.name for column in table.columns]


def column_of(cells, options=""):
    return read("Name;Q | " + " | ".join(f"s{at};{cell}" for at, cell in enumerate(cells)), options).columns[0]


@pytest.mark.parametrize(
    ("cells", "replies"),
    [
        (["red", "red/white", "?", "NA", "Unknown"], ["red", *["red+white"] * 4]),
        (["off", "on OR dim", "on, dim, or off"], ["off", "on+dim", "off+on+dim"]),
        (["red", "red, blue"], ["red", "red+blue"]),
        (["Y", "no", "yes/n"], ["yes", "no", "yes+no"]),
        (["0", "1.0", "0/1", "1"], ["0", "1.0", "0+1.0", "1.0"]),
        (["x", "", "?"], ["yes", "no", "yes+no"]),
        (["12", "12.0", "12,00", "-0.50", "-.5"], ["12", "12", "12", "-0.50", "-0.50"]),
        (["1,5", "1,5/2,5", "1,5 or 3"], ["1,5", "1,5+2,5", "1,5+3"]),
        (["1", "2", "1, 2"], ["1", "2", "1+2"]),
    ],
)
def test_cells(cells, replies):
    assert allowed(column_of(cells)) == replies


@pytest.mark.parametrize(
    "cells",
    [
        ["n", "a", "n/a"],
        ["1", "5", "1,5", "1/5", "1/5 inch", "1,000", "1.000", "01"],
        ["3", "3 or more", "two or fewer", "more or less round"],
        ["km/h", "small, round", "Na", "orange"],
        ["red", "red (dark or pale)", "red/"],
    ],
)
def test_cells_that_stay_one_reply(cells):
    assert allowed(column_of(cells)) == cells


def test_literal_and_empty_cells():
    cells = ["a", "a or b", "a/b", "?", "2", "2.0"]
    assert allowed(column_of(cells, ",cells=literal")) == cells
    assert allowed(column_of(["a", "", "b"], ",empty=unknown")) == ["a", "a+b", "b"]


def test_numbers():
    column = column_of(["10", "-1,5", "2-10", "?", "4,0", "4 or 10"], ",numbers=q")
    assert [band.end.number for band in column.bands] == [Fraction(-3, 2), 2, 4, 10]
    assert column.allowed == ((3,), (0,), (1, 2, 3), (0, 1, 2, 3), (2,), (2, 3))


def test_costs_weights_and_notes():
    text = "Fault,Prior,Lamp,Volts,Fix | Cost (min),,0.5 min,2 min, | "
    text += "fuse,75%,off,0,Swap | Belt,20%,on,9, | belt,5%,on,8,Pull"
    table = read(text, ",notes=fix")
    assert (table.names, table.weights, table.notes) == (("fuse", "Belt", "Belt"), (15, 4, 1), ("Swap", "", "Pull"))
    assert [(column.name, column.cost) for column in table.columns] == [("Lamp", Fraction(1, 2)), ("Volts", 2)]
    assert (table.has_costs, table.subject) == (True, "Fault")
    assert "The column 'Lamp' is a question: 'off', 'on'. It costs 0.5 min." in table.reading


@pytest.mark.parametrize(
    ("text", "options", "names", "asked"),
    [
        ("hat,fur,who | 0,0,a | 1,0,b | 1,1,c", "", "a b c", ["hat", "fur"]),
        ("Notes,Q,Fault | ,2,Cost | x,p,a | y,q,b", "", "a b", ["Q"]),
        ("hair,Name,hat | red,a,0 | red,b,1", "", "a b", ["hair", "hat"]),
        (",Name,hat | 0,a,y | 1,b,n", ",names=name", "a b", ["hat"]),
        ("Id,Name,hat,C++ | 7,a,y,1 | 9,b,n,1", ",ignore=id+4", "a b", ["hat"]),
        (";f;g | s;1;0 | t;1;1", ",transpose=yes", "f g", ["s", "t"]),
        ("Test,Cost,f,g | s,3,1,0 | Prior,,0.2,0.8", ",transpose=yes", "f g", ["s"]),
        ("a,no,2 | b,yes,2", ",header=no", "a b", ["Column 2", "Column 3"]),
        ("Name,Q | Costa's,1 | Costus,2", "", "Costa's Costus", ["Q"]),
        ("Name,Q | Cost,1 | b,2", ",costs=no", "Cost b", ["Q"]),
        ("Name,Q,R | a,1,? | b,2,NA", "", "a b", ["Q"]),
        ("Name,Notes,Count | a,x,1 | b,y,2", ",notes=no,weights=no", "a b", ["Notes", "Count"]),
    ],
)
def test_layouts(text, options, names, asked):
    table = read(text, options)
    assert (" ".join(table.names), questions(table)) == (names, asked)


@pytest.mark.parametrize(
    ("text", "fix"),
    [
        ("ant,no,six | bee,yes,six | cat,no,four", ",header=no"),
        (";f1;f2 | s;1;0 | t;1;1", ",transpose=yes"),
        ("Name,Q,Likelihood | a,x,3 | b,y,1", ",weights=Likelihood"),
        ("Name,Q,Z | a,x,0.7 | b,y,0.3", ",weights=Z"),
        ("Name,Q,Remedy | a,x,Swap | b,y,Pull", ",notes=Remedy"),
        ("Name,Q,Part no. | a,x,K7 | b,y,K9", ",ignore=Part no."),
        ("Name,Q,R | Time,1,5 | a,x,p | b,y,q", ",costs=Time"),
        ("Id,Q,Species | 1,x,a | 2,y,b | 3,y,c", ",names=Species,ignore=Id"),
        ('Name,"L, cm" | ' + " | ".join(f"s{n},{n}.5" for n in range(8)), ",numbers=2"),
    ],
)
def test_each_doubt_has_a_fix_that_ends_it(text, fix, caplog):
    read(text)
    assert fix in caplog.text
    caplog.clear()
    read(text, fix)
    assert not caplog.text


@pytest.mark.parametrize("cell", ["n/a", "1/2", "1;2", "1-2", "varies", "1?"])
def test_a_cell_that_may_list_several(cell, caplog):
    assert allowed(column_of(["1", "2", f'"{cell}"'])) == ["1", "2", cell]
    assert f"{cell!r} under 'Q' counts as" in caplog.text


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("Name,Q,Fix | Cost,1, | a,x,y", "", "line 2: 'Fix' has no cost.*notes=Fix"),
        ("Name,Q,R | Cost,1 h,5 min | a,x,y", "", "line 2: the cost '1 h'.*one unit"),
        ("Name,Q | Cost overrun,high | a,low", "", "costs=no"),
        ("Name,Q | Cost,1 | Costs,2 | a,x", "", "line 3: this is a second row of costs"),
        ("Name,Q,Prior,Count | a,x,1,2", "", "both 'Prior' and 'Count'"),
        ("Name,Q | a,4 cm", ",numbers=Q", "line 2: '4 cm' is no number"),
        ("Name,Q | a,1.200", ",numbers=Q", "thousands or decimals"),
        ("Name,Q | a,5-3", ",numbers=Q", "runs downwards"),
        ("Name,Q | a,1", ",ignore=Q+R", "no column is named 'R'"),
        ("Name,Q | a,1", ",ignore=Q,notes=Q", "two roles"),
        ("Name,Q | a,1", ",sheet=1", "no workbook"),
        ("p,q | 0,1 | 0,0", "", "holds replies, not names"),
        ("T,f,g | s,1,0 | t,,b", ",transpose=yes", "line 3, column 2: 'f' has no reply to 't'"),
    ],
)
def test_refusals(text, options, message):
    with pytest.raises(InputError, match=message):
        read(text, options)


def test_the_grid_of_a_refused_table():
    with uploaded("Pumps | Fault,Prior,V,Fix | Cost,,1, | a,1,2,Swap"):
        refused, mended = read_grid("t.csv"), read_grid("t.csv,notes=4,numbers=3")
        turned = read_grid("t.csv,transpose=yes,header=no,ignore=2")
    assert refused.rows[0] == ("Pumps", "", "", "")
    assert refused.row_roles == ("title", "header", "costs", "secret")
    assert refused.column_roles == ("names", "weights", "question", "question")
    assert "'Fix' has no cost" in refused.problem
    assert (mended.column_roles[2:], mended.problem) == (("numbers", "notes"), None)
    assert (turned.row_roles, turned.column_roles) == (("title", "names", "ignored", "question"), ("secret",) * 4)


def test_a_later_version_is_refused():
    with pytest.raises(InputError, match="newer unriddle"):
        restore_game("t.csv", {"version": 4, "rows": [["Name", "Q"], ["a", "b"]]})


def from_workbook(book, options=""):
    book.save(data := io.BytesIO())
    with files.only_uploads({"t.xlsx": data.getvalue()}):
        return unriddle.load_game(f"t.xlsx{options}").table_rules.table


def test_a_workbook(caplog):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("Key")
    for row in (["Pets"], [], ["Name", "Prior", "Fur", "Legs"], ["cat", 1.125, True, 4.0], ["dog", 2.25, False]):
        sheet.append([None, *row])
    sheet.merge_cells("B1:E1")
    sheet.merge_cells("E4:E5")
    table = from_workbook(book)
    assert (table.names, table.weights) == (("cat", "dog"), (1, 2))
    assert [allowed(column) for column in table.columns] == [["yes", "no"], ["4", "4"]]
    assert "the sheet 'Key' is read" in caplog.text
    sheet["D4"], sheet["D5"] = datetime.date(2024, 1, 2), "#REF!"
    from_workbook(book, ",sheet=key,empty=no")
    assert "the date 2024-01-02" in caplog.text
    assert "hold an error" in caplog.text
    with pytest.raises(InputError, match="Choose from: Sheet, Key"):
        from_workbook(book, ",sheet=Keys")


@pytest.mark.parametrize("cell", ["Z200000", "XFD1048576"])
def test_a_small_workbook_that_spans_too_much(cell):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active[cell] = "x"
    with pytest.raises(TooLargeError, match="may span"):
        from_workbook(book)


def test_open_document_and_what_is_no_workbook():
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in ("NQ", "ax", "by"))
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<a><table:table table:name="S">{rows}</table:table></a>')
    with files.only_uploads({"t.ods": data.getvalue(), "t.xls": b"N,Q\na,x\n"}):
        assert unriddle.load_game("t.ods").reply("Q", "b") == "y"
        with pytest.raises(InputError, match="is no workbook"):
            unriddle.load_game("t.xls")


@pytest.mark.skipif(not CASES.is_dir(), reason="the shared cases are absent")
@pytest.mark.parametrize(
    ("spec", "rows", "first", "told"),
    [
        ("either.csv", 4, ["white", "red", "white+red", "white+red"], "several replies"),
        ("twins.csv", 6, list("111100"), "^$"),
        ("costs.csv", 3, ["dark", "lit", "lit"], "gives the costs"),
        ("probability.csv", 3, ["dark", "lit", "lit"], "gives the weights"),
        ("router.csv,notes=Fix", 6, ["off", "on+blinking", *["on"] * 4], "gives the costs"),
        ("name-last.csv", 4, list("0110"), "the last column"),
        ("faults-in-columns.csv,transpose=yes", 4, list("1100"), "^$"),
        ("no-header.csv", 3, ["yes", "no", "yes"], "header is missing"),
        ("no-header.csv,header=no", 4, ["no", "yes", "no", "yes"], "^$"),
    ],
)
def test_the_shared_cases(spec, rows, first, told, caplog):
    caplog.set_level(logging.INFO, "unriddle")
    table = unriddle.load_game(f"{CASES}/{spec}").table_rules.table
    assert (len(table.names), allowed(table.columns[0])) == (rows, first)
    assert re.search(told, caplog.text)


def test_an_old_excel_file_gives_the_key_of_its_csv():
    """The workbook is examples/pump.csv, with its percentages and costs as numbers."""
    tests = Path(__file__).parent
    old, plain = map(unriddle.solve, map(str, (tests / "pump.xls", tests.parent / "examples" / "pump.csv")))
    assert (old.value, old.strategy.tree) == (plain.value, plain.strategy.tree)
