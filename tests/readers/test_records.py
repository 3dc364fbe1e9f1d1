import inspect
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from matrices import cells
from paths import EXAMPLES

import unriddle
from unriddle import AmbiguousError, InputError, files

CROPS = [
    {"crop": "apple", "red": True, "round": True},
    {"crop": "chili", "red": True, "round": False},
    {"crop": "lime", "red": False, "round": True},
    {"crop": "leek", "red": False, "round": False},
]
EITHER = ["yes", "no"]


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.csv")), ids=lambda path: path.name)
def test_a_frame_reads_as_its_file_does(path):
    assert unriddle.table_from(pd.read_csv(path)).provenance.contents == unriddle.load_game(path).provenance.contents


def test_types_and_missing_values():
    frame = pd.DataFrame(
        {
            "flies": pd.array([True, None, True], "boolean"),
            "legs": [2, np.nan, 1200],
            "mass (g)": np.array([0.1, 1.125, 1e-5], "float32"),
            "grade": pd.Categorical(["1-2", "3-4", None]),
            "spots": [1, np.nan, 1],
            "tail": ["x", None, "x"],
            "hue": [["red", "blue"], ["red"], pd.NA],
        },
        pd.Index(["Total", "bat", "cod"], name="kind"),
    )
    game = unriddle.table_from(frame)
    assert game.secrets == ("Total", "bat", "cod") and game.table_rules.table.subject == "kind"
    found = cells(game)
    assert found["flies"] == [["yes"], EITHER, ["yes"]]
    assert found["spots"] == [["1"], ["1", "0"], ["1"]]
    assert found["legs"] == [["2"], ["2", "1200"], ["1200"]]
    assert found["mass (g)"] == [["0.1 g"], ["1.125 g"], ["0.00001 g"]]
    assert found["grade"] == [["1-2"], ["3-4"], ["1-2", "3-4"]]
    assert not game.table_rules.table.columns[3].bands
    assert found["tail"] == [["yes"], ["no"], ["yes"]]
    assert [*map(set, found["hue"])] == [{"red", "blue"}, {"red"}, {"red", "blue"}]
    assert cells(unriddle.table_from(frame, empty="no", only="flies")) == {"flies": [["yes"], ["no"], ["yes"]]}


def test_an_index_that_only_counts_is_left_out():
    frame = pd.DataFrame(CROPS)
    assert [*cells(unriddle.table_from(frame.iloc[[3, 0, 1]]))] == ["red", "round"]
    assert unriddle.table_from(frame.set_index("crop").rename_axis(None)).secrets[0] == "apple"


def test_every_record_is_a_secret():
    records = [{"crop": "Fruit"}, *CROPS[:2], {"crop": "Greens"}, *CROPS[2:], {"crop": "Source: a shop"}]
    assert unriddle.table_from(records).secret_count == 7


def test_options_are_keywords():
    records = [record | {"a, b+c": at, "p": at + 1} for at, record in enumerate(CROPS)]
    table = unriddle.table_from(records, ignore=["a, b+c", "red"], weights="p", errors=0.05, skip=1).table_rules.table
    assert table.names == ("chili", "lime", "leek") and table.weights == (2, 3, 4)
    assert [(column.name, float(column.error)) for column in table.columns] == [("round", 0.05)]
    with pytest.raises(InputError, match="Unknown option"):
        unriddle.table_from(records, sheet=1)
    with pytest.raises(AmbiguousError, match=r"(?s)The data .*table_from.*\n  numbers='n'"):
        unriddle.table_from([{"name": f"x{at}", "n": at * 7} for at in range(12)])


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([], "is empty"),
        (None, "not from NoneType"),
        ({"a": [1]}, "not from dict"),
        ([*CROPS, ["kale"]], "row 5: a record should map"),
        ([*CROPS, {"crop": "kale", "red": {"a": 1}}], "column 2, row 5: the cell holds a dict"),
        (pd.DataFrame([[1, 2]], columns=["a", "a"]), "cannot be read as a data frame"),
    ],
)
def test_refusals(data, message):
    with pytest.raises(InputError, match=message):
        unriddle.table_from(data)


def test_records_in_json(tmp_path):
    with files.only_uploads({"t.json": json.dumps(CROPS).encode(), "u.json": b'[{"a": 1, "a": 2}]'}):
        solution = unriddle.solve("t.json,skip=leek")
        with pytest.raises(InputError, match="'a' twice"):
            unriddle.load_game("u.json")
    unriddle.save_strategy(solution.strategy, tmp_path / "key.json")
    assert unriddle.verify(tmp_path / "key.json").total == solution.total == 5


def test_every_function_takes_a_frame(tmp_path):
    frame, path, history = pd.DataFrame(CROPS), tmp_path / "key.json", [("red", "yes")]
    unriddle.save_strategy(unriddle.solve(frame).strategy, path)
    assert unriddle.verify(path).total == 8
    unriddle.solve(frame, checkpoint=tmp_path / "saved")
    assert unriddle.solve(frame, checkpoint=tmp_path / "saved").total == 8
    arguments = {
        "history": history,
        "clues": history,
        "guesses": ["red"],
        "guess": "round",
        "certificate": tmp_path / "proof",
    }
    arguments |= dict.fromkeys(("strategy", "first", "second", "rival"), path)
    functions = [getattr(unriddle, name) for name in unriddle.__all__]
    takers = [own for own in functions if inspect.isfunction(own) and "game" in inspect.signature(own).parameters]
    assert len(takers) > 20
    for function in sorted([*takers, unriddle.Match], key=lambda function: function is unriddle.check):
        outputs = {"certify": "proof", "save_game": "game.json", "load_strategy": "key.json"}
        arguments["path"] = arguments["output"] = tmp_path / outputs.get(function.__name__, "out.json")
        parameters = inspect.signature(function).parameters.values()
        needed = {
            own.name: arguments[own.name] for own in parameters if own.default is own.empty and own.name != "game"
        }
        if function is not unriddle.verify_equilibrium:
            function(game=frame, **needed)


def test_the_libraries_are_imported_only_for_their_formats():
    code = f"import sys, unriddle as u; u.load_game(sys.argv[1]); u.table_from({CROPS}); print(*sys.modules)"
    run = subprocess.run([sys.executable, "-c", code, EXAMPLES / "printer.csv"], capture_output=True, text=True)
    assert "numpy" in run.stdout.split() and not {"narwhals", "pandas", "commonnexus", "striprtf"} & {
        *run.stdout.split()
    }
