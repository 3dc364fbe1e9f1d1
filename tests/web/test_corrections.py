"""Corrections of a table: a choice for a row or column, and what follows them to another version of the file."""

import io
from random import Random

import openpyxl
import pytest

import unriddle
from unriddle.files import only_uploads
from unriddle.web.corrections import with_choice
from unriddle.web.grids import grid_fields
from unriddle.web.versions import carried

LAMPS = """Fault,Shelf,Hums,Warm,Share
Minutes,0,1,5,
Bulb,top,no,no,6
Spare,low,no,yes,1
Starter,low,yes,no,3
Ballast,top,yes,yes,1
"""
CORRECTED = "a.csv,ignore=2,weights=Share,costs=#2,skip=#4,errors=5%:Hums,empty=no"


def chosen(text, *choices):
    with only_uploads({"a.csv": text.encode()}):
        spec = "a.csv"
        for choice in choices:
            spec = with_choice(spec, choice)
        return spec, grid_fields(spec)


def carry(earlier, old, new):
    with only_uploads({"a.csv": old.encode(), "b.csv": new.encode()}):
        found = carried(earlier, "b.csv")
        return found, grid_fields(found["game"])


def test_a_row_or_column_has_one_role():
    spec, grid = chosen(LAMPS, ",ignore=Shelf+Share", ",weights=Share", ",skip=#2-4", ",costs=#2", ",keep=#3")
    assert spec == "a.csv,ignore=Shelf,weights=Share,skip=#4,costs=#2,keep=#3"
    assert grid["row_roles"] == ["header", "costs", "secret", "ignored", "secret", "secret"]
    assert [each["text"] for each in grid["corrections"]][::2] == [
        "Left out: “Shelf”",
        "Left out: “Spare”",
        "An answer: “Bulb”",
    ]


@pytest.mark.parametrize("choice", [",title=#1", ",skip=#1"])
def test_the_headings_pass_to_the_next_row(choice):
    _, grid = chosen(f"Name,made by,on,for,in\n{LAMPS}", ",header=1", ",ignore=#2", choice)
    assert grid["row_roles"][:2] == ["title", "header"]
    assert "Left out: “Shelf”" in [each["text"] for each in grid["corrections"]]


@pytest.mark.parametrize(("choice", "roles"), [(",title=#1", ["title", "header"]), (",skip=#2", ["header", "ignored"])])
def test_one_of_two_rows_of_headings_is_left_out(choice, roles):
    text = (
        "Tree,Leaf,,Bark\n,Edge,Shape,Colour\noak,lobed,long,grey\nbirch,toothed,round,white\nash,toothed,long,grey\n"
    )
    assert chosen(text)[1]["row_roles"][:2] == ["header", "header"]
    assert chosen(text, choice)[1]["row_roles"][:2] == roles


@pytest.mark.parametrize("seed", range(20))
def test_corrections_follow_shuffled_rows_and_columns(seed):
    random = Random(seed)
    header, *body = (line.split(",") for line in LAMPS.splitlines())
    order = [0, *random.sample(range(1, 5), 4)]
    rows = [header, *random.sample(body, len(body))]
    new = "Lamp faults\n" * (seed % 2) + "".join(",".join(row[at] for at in order) + "\n" for row in rows)
    found, grid = carry(f"{CORRECTED},header=1", LAMPS, new)
    assert found["lost"] == []
    roles = dict(zip((row[0] for row in grid["rows"]), grid["row_roles"], strict=True))
    assert (roles["Fault"], roles["Minutes"], roles["Spare"], roles["Bulb"]) == ("header", "costs", "ignored", "secret")
    with only_uploads({"a.csv": LAMPS.encode(), "b.csv": new.encode()}):
        assert sorted(unriddle.load_game(found["game"]).secrets) == ["Ballast", "Bulb", "Starter"]
    asked = {each["name"]: (each["cost"], each["error"]) for each in grid["questions"]}
    assert asked == {"Hums": ("1", 0.05), "Warm": ("5", 0)}


def test_what_is_gone_or_not_sure_is_reported():
    new = LAMPS.replace("Shelf", "Place").replace("Spare,low,no,yes", "Spare,a,no,no,1\nSpare,b,yes,no")
    found, _ = carry(CORRECTED, LAMPS, new)
    assert found["lost"] == ["Left out: “Spare”", "Left out: “Shelf”"]
    assert found["game"] == "b.csv,empty=no,costs=#2,weights=Share,errors=5%:Hums"


def test_a_column_without_a_heading_is_known_by_its_cells():
    found, _ = carry("a.csv,header=no,ignore=2", "a,x,y\nb,z,y\nc,x,n\n", "a,y,x\nb,y,z\nc,n,x\n")
    assert found == {"game": "b.csv,header=no,ignore=Column 3", "lost": []}


def workbook(*names):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for sheet in map(book.create_sheet, names):
        for line in LAMPS.splitlines():
            sheet.append(line.split(","))
    book.save(data)
    return data.getvalue()


def test_a_sheet_is_found_by_its_name():
    books = {"a.xlsx": workbook("x, y", "z"), "b.xlsx": workbook("z", "x, y"), "c.xlsx": workbook("z")}
    with only_uploads(books):
        assert carried("a.xlsx,ignore=Shelf", "b.xlsx") == {"game": "b.xlsx,sheet=2,ignore=Shelf", "lost": []}
        assert carried("a.xlsx,sheet=1", "c.xlsx")["lost"] == ["The sheet “x, y”. Now “z” is read"]


def test_a_column_has_its_own_rate_of_errors():
    table = "Fault,Hot,Loud,Wet\nErrors,1%,2%,\nfuse,no,no,no\ncoil,yes,yes,yes\n"
    with only_uploads({"a.csv": table.encode()}):
        questions = grid_fields("a.csv,errors=9%:Hot,errors=5%")["questions"]
        assert [each["error"] for each in questions] == [0.09, 0.02, 0.05]
        with pytest.raises(unriddle.InputError, match="no column 'Cold'"):
            unriddle.load_game("a.csv,errors=9%:Cold")


def test_the_word_no_is_not_taken_for_a_column_of_row_numbers():
    trees = "No,Name,Frequency,Colour,Size\n1,Ash,5,red,big\n2,Oak,3,blue,big\n3,Elm,2,red,small\n"
    spec, grid = chosen(trees, ",weights=no", ",ignore=Size")
    assert spec == "a.csv,weights=no,ignore=Size"
    assert "weights" not in grid["column_roles"]
    assert grid["corrections"][0]["text"] == "All answers are equally likely"
    assert carry(spec, trees, trees + "4,Yew,1,green,big\n")[0]["game"] == "b.csv,weights=no,ignore=Size"
    with only_uploads({"a.csv": trees.encode()}):
        assert unriddle.load_game("a.csv,weights=no").weights is None
        assert [*unriddle.load_game("a.csv,weights=No,ignore=Frequency").weights] == [1, 2, 3]


@pytest.mark.parametrize("option", ["costs", "needs", "errors"])
def test_the_word_no_is_not_taken_for_a_row(option):
    spec, grid = chosen("Vote,Colour,Size\nYes,red,big\nNo,blue,big\nMaybe,red,small\n", f",{option}=no")
    assert (spec, grid["problem"]) == (f"a.csv,{option}=no", None)
    assert grid["row_roles"] == ["header", "secret", "secret", "secret"]
