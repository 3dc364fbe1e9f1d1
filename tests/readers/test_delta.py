import io

import pytest
from matrices import DELTA, cells

import unriddle
from unriddle import AmbiguousError, InputError, files
from unriddle.cli import main
from unriddle.games.tables.model import Condition

COLOURS = ["red", "black and/or grey", "yellow (at least when young)"]


def load(options="", **changes):
    """Each change is a text in one of the files, and what replaces it."""
    texts = {name: text.replace(*changes[name]) if name in changes else text for name, text in DELTA.items()}
    with files.only_uploads({name: text.encode() for name, text in texts.items()}):
        return unriddle.load_game(f"items{options}")


def test_characters_and_items():
    game = load()
    assert game.secrets == ("Musca alba", "Musca alba var. minor", "Musca b\u00e9lla", "Musca cana")
    bristles, lengths = ["none", "few (1-4)", "many"], ["-1 to -0.5 mm", "0.5 mm", "1 to 4.5 mm"]
    assert cells(game) == {
        "wings (presence)": [["present"], ["absent"], ["absent"], ["present", "absent"]],
        "wings (colour)": [COLOURS[::2], COLOURS, COLOURS, COLOURS[1:]],
        "bristles": [bristles, bristles, bristles, ["few (1-4)", "n/a"]],
        "(number of) legs": [["4 to 5", "6"], ["4 to 5", "6"], ["6", "8"], ["n/a"]],
        "body (mm long)": [lengths[2:], lengths[1:2], lengths, lengths[:1]],
        "wing spots": [["round"], *[["round", "square"]] * 3],
    }
    table = game.table_rules.table
    assert table.weights == (8, 2, 1, 1)
    assert [column.conditions for column in table.columns if column.conditions] == [
        (Condition(0, frozenset([0])),),
        (Condition(1, frozenset([0])),),
    ]
    assert "These directives are not used: CHARACTER RELIABILITIES." in table.reading
    assert "Character 6, 'remarks', holds text, and is left out." in table.reading


def test_applicable_characters_say_the_same():
    other = load(specs=("DEPENDENT CHARACTERS 1,2:2 2,2/3:7", "APPLICABLE CHARACTERS 1,1:2 2,1:7"))
    assert other.provenance.contents == load().provenance.contents


def test_a_character_whose_control_is_left_out_may_not_apply():
    game = load(",ignore=1")
    assert cells(game)["wings (colour)"] == [COLOURS[::2], ["n/a"], ["n/a"], [*COLOURS[1:], "n/a"]]
    game = load(",ignore=2")
    assert cells(game)["wing spots"][::3] == [["round", "n/a"], ["n/a"]]
    assert game.table_rules.table.columns[-1].conditions == (Condition(0, frozenset([0])),)


def test_options():
    table = load(",notes=6,weights=no,skip=Musca cana,only=legs+body,errors=0.1").table_rules.table
    assert table.notes == ("On fruit * SEE NOTES", "On fruit * SEE NOTES", "")
    assert table.weights is None and table.is_noisy
    assert [column.name for column in table.columns] == ["(number of) legs", "body (mm long)"]
    for option in ("names=1", "notes=1", "weights=3", "block=1", "transpose=yes"):
        with pytest.raises(InputError):
            load(f",{option}")


def test_a_single_value_gets_the_stated_error():
    assert cells(load(specs=("*ITEM", "*PERCENT ERROR 5,20 *ITEM")))["body (mm long)"][1] == ["0.4 to 0.6 mm"]


def test_comments_need_not_be_typed():
    advice = unriddle.advise(load(), [("wings (presence)", "present"), ("wings (colour)", "yellow"), ("legs", "5")])
    assert advice.candidates == ("Musca alba",)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("3,1-3", "3,4", "line 3, column 7.*its states are 1 to 3"),
        ("3,1-3", "3,1 3,2", "stands twice"),
        ("4,4-6", "4,6-4", "no number or rising range"),
        ("1 3,V", "1 2,1 3,V", "character 1 makes it inapplicable"),
    ],
)
def test_an_attribute_that_does_not_fit(old, new, message):
    with pytest.raises(AmbiguousError, match=message):
        load(items=(old, new))
    lenient, usual = cells(load(",misfits=unknown", items=(old, new))), cells(load())
    assert len(lenient["wings (presence)"][2]) == 2 if "2,1 " in new else lenient != usual


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("chars", "#4.", "#5.", "character 4 should start here"),
        ("chars", "2. absent/", "2. absent", "line 5.*no / ends"),
        ("chars", "1. red/", "1. red", "state 2 should start here"),
        ("specs", "4,IN", "", "character 4 has no states"),
        ("specs", "2-3,3", "2-3,4", "NUMBERS OF STATES says 4"),
        ("specs", "CHARACTERS 7", "CHARACTERS 8", "lists 7"),
        ("specs", "2,2/3:7", "2,2/3:1", "depends on itself"),
        ("specs", "2,2/3:7", "4,1:7", "character 4 should have states"),
        ("specs", "*ITEM", "*INPUT FILE more\n*ITEM", "only chars, items and specs"),
        ("items", "winter>", "winter", "line 6.*never closed"),
        ("items", "# Musca cana", "*COMMENT New ones.\n# Musca cana", "would hide the descriptions"),
        ("items", "7,1", "9,1", "from 1 to 7"),
        ("items", "cana/", "cana", "no / ends|should be an attribute"),
    ],
)
def test_refusals(name, old, new, message):
    with pytest.raises(InputError, match=message):
        load(**{name: (old, new)})


@pytest.mark.parametrize(
    ("names", "given"),
    [
        ("chars items specs", ""),
        ("CHARS ITEMS SPECS items.bak", ""),
        ("Chars.txt Items.TXT specs.txt items.csv", ""),
        ("chars.txt items.txt specs.txt chars specs", "items.txt"),
        ("chars items.new specs items", "items.new"),
    ],
)
def test_the_files_are_found(tmp_path, names, given):
    for name, text in zip(names.split(), [*DELTA.values(), "", ""], strict=False):
        (tmp_path / name).write_text(text)
    assert cells(unriddle.load_game(f"{tmp_path / given},weights=no")) == cells(load())


def test_missing_and_rival_files(tmp_path):
    with pytest.raises(InputError, match="no file named chars"):
        unriddle.load_game(tmp_path)
    for name in ("chars.a", "chars.b", "items.a"):
        (tmp_path / name).write_text(DELTA[name[:5]])
    with pytest.raises(InputError, match=r"Both chars\.a and chars\.b"):
        unriddle.load_game(tmp_path)
    with pytest.raises(InputError, match=r"Cannot read .*specs\.a"):
        unriddle.load_game(tmp_path / "items.a")


def test_uploads_never_reach_the_disk(tmp_path):
    for name, text in DELTA.items():
        (tmp_path / name).write_text(text)
    with files.only_uploads({f"flies/{name}": text.encode() for name, text in DELTA.items()}):
        assert unriddle.load_game("flies").secret_count == 4
        with pytest.raises(InputError, match="is not a game"):
            unriddle.load_game(tmp_path)
        with pytest.raises(InputError, match="not among the uploaded"):
            unriddle.load_game(tmp_path / "items")


def test_a_key_opens_without_the_folder(tmp_path):
    with files.only_uploads({f"flies/{name}": text.encode() for name, text in DELTA.items()}):
        solution = unriddle.solve("flies")
    unriddle.save_strategy(solution.strategy, tmp_path / "key.json")
    assert unriddle.verify(tmp_path / "key.json").average == solution.average


def test_a_session_numbers_long_replies(tmp_path, monkeypatch, capsys):
    for name, text in DELTA.items():
        (tmp_path / name).write_text(text.replace("2. absent/", "2. absent <or reduced to small scales>/"))
    monkeypatch.setattr("sys.stdin", io.StringIO("2\n"))
    assert main(["play", f"{tmp_path},only=1,skip=2+4", "--as", "maker"]) == 0
    shown = capsys.readouterr().out
    assert "2. absent (or reduced to small scales)" in shown and "The taxon is Musca b\u00e9lla." in shown
