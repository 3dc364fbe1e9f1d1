import json
import sys

import pytest

import unriddle
from unriddle import InputError, InvalidStrategyError, Leaf, Node, Strategy, TooLargeError, limits

HEAD = '{"format": "unriddle-strategy", "version": 1, "game": "mastermind:2x2", "goal": "reveal",\n'


@pytest.fixture
def path(tmp_path):
    return tmp_path / "strategy.json"


def chain(depth):
    """The text of a valid strategy for ab:1x2 that repeats a guess until the last moment."""
    tree = '{"guess": "0", "next": {"0A0B": ' * (depth - 1) + '{"guess": "1"}' + "}}" * (depth - 1)
    return HEAD.replace("mastermind:2x2", "ab:1x2") + f'"tree": {tree}}}'


def test_round_trip(path, small_strategy):
    unriddle.save_strategy(small_strategy, path)
    tree = {
        "guess": "12",
        "next": {"0A2B": {"guess": "21"}, "1A0B": {"guess": "11", "next": {"0A0B": {"guess": "22"}}}},
    }
    assert json.loads(path.read_text()) == json.loads(f'{HEAD}"tree": {json.dumps(tree)}}}')
    assert unriddle.load_strategy(path).tree == small_strategy.tree


def test_leaves_and_symbols(path):
    strategy = Strategy(unriddle.load_game("ab:1x2,symbols=é🔴"), "determine", Node("é", {"0A0B": Leaf("🔴")}))
    unriddle.save_strategy(strategy, path)
    assert json.loads(path.read_bytes())["tree"]["next"] == {"0A0B": {"secret": "🔴"}}
    assert unriddle.verify(path).total == 2


def test_the_deepest_tree(path):
    path.write_text(chain(limits.MAX_DEPTH))
    unriddle.save_strategy(unriddle.load_strategy(path), path)
    assert "".join(path.read_text().split()) == "".join(chain(limits.MAX_DEPTH).split())
    assert unriddle.verify(path).worst == limits.MAX_DEPTH


@pytest.mark.parametrize("excess", [1, 50_000])
def test_too_deep(path, excess):
    path.write_text(chain(limits.MAX_DEPTH + excess))
    with pytest.raises(TooLargeError, match=r"line 2, .* deep"):
        unriddle.load_strategy(path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" ", "is empty"),
        ("[]", "not a strategy file"),
        (HEAD + '"tree": {"guess": "12"', "line 2, column 23: .*ends too early"),
        (HEAD + '"tree": {"guess": "12"}} x', "line 2, column 26: .*Extra data"),
        (HEAD + '"tree": {"guess": "12", "guess": "11"}}', "line 2, column 9: .*'guess' stands twice"),
        (HEAD + '"tree": {"guess": "12", "next": {"0A2B": {}, "0a2b": {}}}}', "0A2B stands twice"),
        (HEAD + '"tree": {"guess": "12", "next": {\n"pass": {}}}}', "line 3.*not a reply"),
        (HEAD + '"tree": {"guess": "12", "next": {"0A2B": "21"}}}', "not a node"),
        (HEAD + '"tree": {"guess": "12", "next": []}}', "should be an object"),
        (HEAD + '"tree": {"guess": "12", "nxet": {}}}', "'nxet' does not belong"),
        (HEAD + '"tree": {"guess": 12}}', "line 2, column 9: .*string"),
        (HEAD + '"tree": {}}', "empty"),
        (HEAD + '"trees": {}}', '"tree" is missing'),
        (HEAD.replace(": 1", ": 4") + '"tree": {}}', "version is 4"),
        (HEAD.replace(": 1", ": true") + '"tree": {}}', "version is true"),
        (HEAD.replace("reveal", "win") + '"tree": {}}', "Unknown goal"),
        (HEAD.replace('"game"', '"name"') + '"tree": {}}', "names no game"),
    ],
)
def test_malformed_files(path, text, message):
    path.write_text(text)
    with pytest.raises(InputError, match=message):
        unriddle.verify(path)


def test_a_wrong_move_is_not_a_malformed_file(path):
    path.write_text(HEAD + '"tree": {"guess": "19"}}')
    with pytest.raises(InvalidStrategyError):
        unriddle.verify(path)


@pytest.mark.parametrize("value", ["[1,]", '{"a": 1,}', "[1 2]", '{"a" 1}', "[}", "{1: 2}", "1" * 5000, "[" * 50_000])
def test_bad_json_has_a_place(path, value):
    path.write_text(f'A title\n{HEAD}"tree": {{"guess": {value}}}}}')
    limit = sys.getrecursionlimit()
    with pytest.raises(InputError, match=r"Not valid JSON|deep") as caught:
        unriddle.load_strategy(path)
    assert (caught.value.place.file, caught.value.place.line) == (str(path), 3)
    assert sys.getrecursionlimit() == limit
