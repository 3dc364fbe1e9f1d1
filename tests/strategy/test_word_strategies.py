"""Strategies for word games in files."""

import json

import pytest
from paths import WORDLE
from word_reference import word_spec

import unriddle
from unriddle import InputError, InvalidStrategyError

TREE = """\
bumpy BGGGG1 dumpy BGGGG2 jumpy GGGGG3
                   GGGGG2
      GGGGG1
"""


@pytest.fixture
def spec(tmp_path):
    return word_spec(tmp_path, ["bumpy", "dumpy", "jumpy"], ["jibed"])


@pytest.fixture
def tree(tmp_path):
    def tree(text=TREE):
        (tmp_path / "in.txt").write_text(text)
        return tmp_path / "in.txt"

    return tree


@pytest.mark.parametrize(
    ("notation", "options", "goal"),
    [("selby", ",hard=yes", "reveal")]
    + [
        (notation, f",reply={rule}", goal)
        for notation in ("json", "paths")
        for rule in ("tiles", "black", "jotto")
        for goal in ("reveal", "determine")
    ],
)
def test_round_trips(tmp_path, notation, options, goal):
    spec = word_spec(tmp_path, ["año", "ano", "oña", "\u1eb9\u0300ko", "eko", "oke"], ["ñek"], options)
    strategy = unriddle.solve(spec, method="entropy", goal=goal).strategy
    unriddle.save_strategy(strategy, tmp_path / "out", notation)
    loaded = unriddle.load_strategy(tmp_path / "out")
    assert (loaded.tree, loaded.goal, loaded.game.spec) == (strategy.tree, goal, strategy.game.spec)


def test_json_verifies_without_its_lists(tmp_path, spec, tree):
    unriddle.convert(tree(), tmp_path / "out.json", game=spec)
    (tmp_path / "answers.txt").write_text("other")
    (tmp_path / "guesses.txt").unlink()
    assert unriddle.verify(tmp_path / "out.json").total == 6


@pytest.mark.parametrize(
    "change",
    [{"game": "mastermind"}, {"game": "words:4"}]
    + [
        {"contents": contents}
        for contents in (None, [], {}, {"answers": "bumpy"}, {"answers": ["bumpy"], "guesses": 1})
    ]
    + [
        {"contents": {"answers": words}} for words in ([], [1], [""], ["BUMPY"], ["bumpy", "bump"], ["a b"], ["\ud800"])
    ],
)
def test_malformed_contents(tmp_path, spec, tree, change):
    path = tmp_path / "out.json"
    unriddle.convert(tree(), path, game=spec)
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(InputError, match=r'out\.json.*"contents"'):
        unriddle.verify(path)


@pytest.mark.parametrize("notation", ["selby", "paths"])
def test_a_changed_list_is_noticed(tmp_path, spec, tree, notation, caplog):
    path, answers = tmp_path / "out", tmp_path / "answers.txt"
    unriddle.convert(tree(), path, game=spec, to=notation)
    answers.write_text("JUMPY, DUMPY, BUMPY")
    assert unriddle.verify(path).total == 6
    answers.write_text("bumpy dumpy jumpy jibed")
    with pytest.raises(InputError, match=r"line 2.*differ from those"):
        unriddle.verify(path)
    assert unriddle.load_strategy(path, spec).game.secret_count == 4
    assert "differ from those" in caplog.text
    answers.unlink()
    with pytest.raises(InputError, match=r"line 1.*Cannot read"):
        unriddle.verify(path)


@pytest.mark.parametrize(
    "text",
    [
        TREE,
        TREE.replace("  ", "").upper(),
        "My tree\nbumpy BGGGG1 dumpy BGGGG2 jumpy GGGGG3\nbumpy BGGGG1 dumpy GGGGG2\nbumpy GGGGG1",
    ],
)
def test_selby_is_read_whatever_the_blanks(tmp_path, spec, tree, text):
    assert unriddle.convert(tree(text), tmp_path / "out.tree", game=spec).total == 6
    assert (tmp_path / "out.tree").read_text().endswith("\n" + TREE)


@pytest.mark.parametrize(
    ("old", "new", "error", "message"),
    [
        ("GGGGG3", "GGGGG4", InputError, "line 1.*does not follow"),
        (" GGGGG2", " GGGGG7", InputError, "line 2.*does not follow"),
        (" GGGGG2", " GGGGG", InputError, "line 2.*Expected a reply"),
        ("GGGGG1", "GGGGG1 dumpy GGGGG2", InputError, "line 3.*after a win"),
        ("jumpy", "lumpy", InvalidStrategyError, "line 1.*not in the list"),
        (" GGGGG2", " jumpy GGGGG2", InvalidStrategyError, "line 2.*an earlier one plays dumpy"),
        ("BGGGG2", "BBGGG2", InvalidStrategyError, "secret jumpy"),
    ],
)
def test_faults_in_selby(spec, tree, old, new, error, message):
    with pytest.raises(error, match=message):
        unriddle.verify(tree(TREE.replace(old, new)), spec)


def test_completion_obeys_hard_mode(tmp_path, tree):
    spec = word_spec(tmp_path, [letter + "ight" for letter in "flmnrs"], ["forms"])
    opening = tree("light BGGGG1\n      GGGGG1")
    assert unriddle.complete(opening, game=spec).score.total == 16
    assert unriddle.complete(opening, game=spec + ",hard=yes").score.total == 21


@pytest.mark.parametrize(("notation", "options"), [("selby", ",reply=black"), ("irving", ""), ("arai", "")])
def test_a_notation_that_cannot_hold_the_game_says_so(tmp_path, spec, tree, notation, options):
    with pytest.raises(InputError, match="it needs replies in"):
        unriddle.convert(
            tree("bumpy\nbumpy dumpy\nbumpy dumpy jumpy"), tmp_path / "out", game=spec + options, to=notation
        )


@pytest.mark.skipif(not WORDLE.exists(), reason="the Wordle lists are not in ../shared")
def test_selbys_own_tree(tmp_path):
    spec = f"words:answers={WORDLE / 'answers.txt'},guesses={WORDLE / 'guesses.txt'}"
    assert unriddle.convert(WORDLE / "salet.tree", tmp_path / "out.tree", game=spec).total == 7920
    assert (tmp_path / "out.tree").read_text().endswith((WORDLE / "salet.tree").read_text())
