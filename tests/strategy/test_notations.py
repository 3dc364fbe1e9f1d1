import json
import re
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from paths import SHARED
from word_lists import THREE, words

import unriddle
from unriddle import InputError, InvalidStrategyError, Leaf, Node, Strategy, TooLargeError, files, limits
from unriddle.cli import main
from unriddle.strategy.notations.registry import notations

STRATEGIES = SHARED / "strategies"
needs_shared = pytest.mark.skipif(not STRATEGIES.is_dir(), reason="the published strategies in ../shared are absent")
READABLE = [name for name, notation in notations().items() if notation.read]
SMALL = {
    "irving": "4 (12: 1, 0, 0; 2 (11); 1)\n",
    "huang": "12 (\n  c 21 (a)\n  b 11 (\n    e 22 (a)\n    a)\n  a)\n",
    "arai": "[000] 12:(21),*,*;[001];#\n[001] 11:*,*,(22);*;#\n",
    "paths": "12 11\n12\n12 21\n12 11 22\n",
}
GAMES = [
    *("mastermind:1x1", "mastermind:2x3", "mastermind:3x3", "mastermind:5x2", "mastermind:6x2", "mastermind:1x40"),
    *("ab:1x3", "ab:3x4", "ab:2x3,symbols=123", "ab:2x4,leading-zero=no", "ab:2x3,guess-repeats=yes"),
    *("mastermind:2x3,symbols=abx", "mastermind:1x2,symbols=ax", "ab:2x3,symbols=é🔴Z", "mastermind:2x2,spare=1"),
    *("mastermind:2x3,reply=black", "mastermind:3x2,reply=tiles"),
]


@pytest.fixture
def file(tmp_path):
    def file(text):
        (tmp_path / "in.txt").write_text(text)
        return tmp_path / "in.txt"

    return file


def random_tree(game, goal, candidates, random):
    """Valid, but with some guesses that are no candidates, tell nothing or are not needed."""
    if len(candidates) == 1 and goal == "determine" and random.random() < 0.8:
        return Leaf(candidates[0])
    guess = random.choice(game.guesses if random.random() < 0.3 else candidates)
    cells = {}
    for secret in candidates:
        if secret != guess:
            cells.setdefault(game.reply(guess, secret), []).append(secret)
    return Node(guess, {reply: random_tree(game, goal, cell, random) for reply, cell in cells.items()})


@pytest.mark.parametrize("spec", GAMES)
@settings(derandomize=True, deadline=None, database=None, max_examples=8)
@given(goal=st.sampled_from(["reveal", "determine"]), random=st.randoms(use_true_random=True))
def test_round_trips(tmp_path_factory, spec, goal, random):
    game, path = unriddle.load_game(spec), tmp_path_factory.getbasetemp() / "round-trip"
    tree = random_tree(game, goal, game.secrets, random)
    for name in READABLE:
        if not notations()[name].objection(game, goal):
            unriddle.save_strategy(Strategy(game, goal, tree), path, name)
            again = unriddle.load_strategy(path)
            assert (name, again.game.spec, again.goal, again.tree) == (name, game.spec, goal, tree)


@pytest.mark.parametrize("name", SMALL)
def test_codes_with_dots(tmp_path, name):
    game = unriddle.load_game("ab:2x37")
    strategy = Strategy(game, "reveal", random_tree(game, "reveal", game.secrets, Random(1)))
    unriddle.save_strategy(strategy, tmp_path / "out", name)
    assert unriddle.load_strategy(tmp_path / "out").tree == strategy.tree


@pytest.mark.parametrize("name", SMALL)
def test_the_text_of_each_notation(tmp_path, small_strategy, name):
    unriddle.save_strategy(small_strategy, tmp_path / f"out.{name}")
    assert (tmp_path / f"out.{name}").read_text() == SMALL[name]


@pytest.mark.parametrize(
    "text",
    [
        *SMALL.values(),
        "4(12: 1,0,0; 0,2; 1)",
        "4 (12x)",
        "4 (12: 1, 0, 0; 2A; 1)\nA = (11: 0, 0, 1; 0; 1).",
        "My strategy\n\n12(c21(a)b11(a e22(a))a) \n// the end",
        "(12:(21),*,*;\n(11:*,*,(22);*;\n#);#)",
        "[1] 11: *, *, (22); *; #\n[0] 12: (21), *, *; [1]; #",
        '# Game: mastermind:2x2\nfirst,second\n"12",11,\n12,,\n21: 12;21\n12\t11\t22',
    ],
)
def test_spellings(file, small_strategy, text):
    strategy = unriddle.load_strategy(file(text))
    assert (strategy.game.spec, strategy.tree) == ("mastermind:2x2", small_strategy.tree)


@needs_shared
@pytest.mark.parametrize(
    ("name", "spec", "total", "worst"),
    [
        ("knuth-1976", "mastermind:4x6", 5801, 5),
        ("koyama-lai-1993", "mastermind:4x6", 5625, 6),
        ("ab-optimal", "ab:4x10", 26274, 7),
        ("knuth-arai", "mastermind:4x6", 5804, 5),
    ],
)
def test_published_strategies(tmp_path, caplog, name, spec, total, worst):
    strategy = unriddle.load_strategy(STRATEGIES / f"{name}.txt")
    for notation in [name for name in READABLE if not notations()[name].objection(strategy.game, strategy.goal)]:
        score = unriddle.convert(strategy, tmp_path / "out", to=notation)
        assert (strategy.game.spec, score.total, score.worst) == (spec, total, worst)
        assert unriddle.load_strategy(tmp_path / "out").tree == strategy.tree
    assert not [record for record in caplog.records if record.levelname == "WARNING"]


@needs_shared
def test_arai_completed(tmp_path, capsys):
    incomplete, out = str(STRATEGIES / "knuth-arai-incomplete.txt"), tmp_path / "out.txt"
    assert main(["verify", incomplete]) == 1
    assert "line 159, column 82: Row [168] is missing" in capsys.readouterr().err
    assert main(["complete", incomplete, "--to", "arai", "-o", str(out), "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["total"], [gap["guess"] for gap in result["gaps"]]) == (5804, ["3633", "1111", "1155"])
    assert out.read_text() == (STRATEGIES / "knuth-arai.txt").read_text()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("4 (12: 1, 0, 0;\n 2 (11); 1", "line 2, column 11: .*the file ends"),
        ("4 (12: 1, 0; 2 (11); 1; 1; 0)", "line 1, column 1: .*groups of 2, 1, 1, 1, 1 .* 3, 1, 1"),
        ("4 (12: 1, ?, 0; 2; 1)", "line 1, column 11: Expected a number"),
        ("4 (12: 1, 0, 0; 2; 1 (12))", "line 1, column 20: .*the win"),
        ("4 (12: 1, 0, 0; 2A; 1)\nA = (11)\nA = (22)", "line 3, column 1: A is already defined on line 2"),
        ("4 (12x) )", "line 1, column 9: .*end of the file"),
        ("12 (c 21 (a)\nz 11 (a))", "line 2, column 1: .*from a to e"),
        ("12 (c 21 (a) c 11 (a))", "line 1, column 14: .*twice"),
        ("12 (a) a)", "line 1, column 8: .*end of the file"),
        ("[000] 12:(21),*,#;*;#", "line 1, column 17: Expected '\\*'"),
        ("[000] 12:(21),*,*;*;(12)", "line 1, column 21: .*the win"),
        ("[000] 12:(21),*,*;*;#\n[001 11", "line 2, column 6: Expected '\\]'"),
        ("(12:(21),*,*;*;#", "line 1, column 17: .*the file ends"),
        ("12 11\n12 ]", "line 2, column 4: Expected a guess"),
        ('12 "\\q"', "line 1, column 4: .*backslash"),
        ("Dear reader", "line 1, column 1: Expected a strategy for mastermind:2x2"),
        ("\n )", "line 2, column 2: .*one of the notations"),
        ("# goal: win\n12", "line 1, column 9: Unknown goal"),
        ("digraph strategy {}", "written but not read"),
    ],
)
def test_malformed_files(file, text, message):
    with pytest.raises(InputError, match=message):
        unriddle.load_strategy(file(text), "mastermind:2x2")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("4 (12)", "secret 11: after 12=1A0B, it has no entry"),
        ("4 (12: 1, 0, 0; 2A; 1)", "secret 11: after 12=1A0B, it has no entry"),
        ("4 (12: 0, 0, 0; 2; 1)", "secret 21"),
        ("4 (12: 1, 0, 0; 2 (19); 1)", "illegal"),
        ("12 (c 21 (a) b 11 (a) a)", "secret 22"),
        ("[000] 12:(22),*,*;(11);#", "secret 21"),
        ("[000] 12:(21),*,*;[000];#", "line 1, column 19: Row \\[000\\] is used twice"),
        ("[001] 12:(21),*,*;*;#", "no opening guess"),
        ("12 11\n12\n12 21", "secret 22"),
        ("12 11\n12 22", "line 2, .* plays 22 where, on the same replies, an earlier one plays 11"),
        ("12 11\n12 19 22", "line 2, .*'19' is not a guess"),
        ("12: 12 11", "line 1, .*goes on"),
    ],
)
def test_invalid_strategies(file, text, message):
    with pytest.raises(InvalidStrategyError, match=message):
        unriddle.verify(file(text), "mastermind:2x2")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("5 (12x)", "column 1: mastermind:2x2 has 4 secrets; the file counts 5"),
        ("4 (12: 1, 0, 0; 3 (11); 1)", "column 17: 12=1A0B fits 2 secrets; the file counts 3"),
        ("4 (12: 1, 0, 0; 2 (11*); 1)", "column 17: 11=2A0B fits 1 secret; the file counts 0"),
        ("4 (12: 1, 0, 0; 1, 2; 1)", "column 17: .*cannot occur"),
        ("4 (12x) A = (11)", "column 9: Nothing leads to A"),
        ("(12:(21),(11),*;(11:*,*,(22);*;#);#)", "column 10: 12=0A1B fits 0 secrets; the file has an entry"),
    ],
)
def test_false_claims_are_reported(file, caplog, text, message):
    assert unriddle.verify(file(text), "mastermind:2x2").total == 8
    [warning] = caplog.messages
    assert re.search(message, warning)


@pytest.mark.parametrize("text", ["1122 (a)", "1000 (1122)", "RG\nRG RR", "1122 1213\n1122"])
def test_a_game_that_is_not_evident_is_asked_for(file, text):
    with pytest.raises(InputError, match="Give one with game"):
        unriddle.load_strategy(file(text))


def test_the_goal_decides_whether_a_last_candidate_is_guessed(file):
    assert unriddle.verify(file(SMALL["irving"]), goal="determine").total == 6


@pytest.mark.parametrize(
    ("spec", "goal", "name", "others"),
    [
        ("mastermind:2x2,reply=black", "reveal", "irving", "json, dot, paths"),
        ("mastermind:2x2", "determine", "arai", "json, irving, dot, paths"),
        ("mastermind:6x2", "reveal", "huang", "json, arai, irving, dot, paths"),
    ],
)
def test_a_notation_that_cannot_hold_the_game(tmp_path, spec, goal, name, others):
    with pytest.raises(InputError, match=f"{name} cannot hold .* These can: {others}"):
        unriddle.save_strategy(Strategy(unriddle.load_game(spec), goal, Node("11")), tmp_path / "out", name)
    assert not (tmp_path / "out").exists()


def chain(name, depth):
    """A valid strategy for ab:1x2 that repeats a guess until the last moment."""
    rows = "".join(f"[{row}] 0:[{row + 1}];{'*' if row else '#'}\n" for row in range(depth - 1))
    return {
        "irving": "2 (0: " + "1 (0: " * (depth - 2) + "1 (1)" + "; 0)" * (depth - 2) + "; 1)",
        "huang": "0 (b " * (depth - 1) + "1 (a)" + ")" * (depth - 1),
        "arai": f"{rows}[{depth - 1}] 1:*;#",
        "nested": "(0:" * (depth - 1) + "(1)" + ";*)" * (depth - 2) + ";#)",
        "paths": "0\n" + "0 " * (depth - 1) + "1",
    }[name]


@pytest.mark.parametrize("name", [*SMALL, "nested"])
def test_depth(file, tmp_path, name):
    deepest = unriddle.load_strategy(file(chain(name, limits.MAX_DEPTH)), "ab:1x2")
    unriddle.save_strategy(deepest, tmp_path / f"out.{name}")
    assert unriddle.verify(tmp_path / f"out.{name}").worst == limits.MAX_DEPTH
    for excess in 1, 10_000:
        with pytest.raises(TooLargeError, match=r"line \d+, column \d+: .* deep"):
            unriddle.load_strategy(file(chain(name, limits.MAX_DEPTH + excess)), "ab:1x2")


@pytest.fixture
def free_text():
    names = 'say "hi" \\N', "a&b, c"
    game = unriddle.game_from(names, lambda guess, secret: "yes" if guess == secret else "<no>")
    return Strategy(game, "reveal", Node(names[0], {"<no>": Node(names[1])}))


def test_text_stays_text(free_text, tmp_path):
    for notation in "dot", "paths":
        unriddle.save_strategy(free_text, tmp_path / notation, notation)
    drawing = (tmp_path / "dot").read_text()
    assert r'n0 [label="say \"hi\" \\N\n2 candidates"]' in drawing
    assert 'n0 -> n1 [label="<no>"];\n  n1 [label="a&amp;b, c"]' in drawing
    assert unriddle.load_strategy(tmp_path / "paths", free_text.game).tree == free_text.tree


def test_convert_command(file, tmp_path, capsys):
    source, out = str(file(SMALL["huang"])), tmp_path / "out.gv"
    assert main(["convert", source, "-o", str(out), "--json"]) == 0
    printed, notices = capsys.readouterr()
    assert (json.loads(printed)["total"], out.read_text()[:7]) == (8, "digraph")
    assert "mastermind:2x2" in notices
    assert main(["convert", source, "-o", str(out), "--to", "irvin"]) == 2
    assert "Did you mean 'irving'" in capsys.readouterr().err
    assert main(["convert", source, "-o", str(tmp_path / "wrong"), "--game", "mastermind:2x3"]) == 1
    assert not (tmp_path / "wrong").exists()


@pytest.mark.parametrize(("spec", "to"), [("mastermind:2x2,lies=1", "irving"), ("words:5,lies=1", "selby")])
def test_notations_of_codes_refuse_lies(spec, to, tmp_path):
    game = unriddle.load_game(spec)
    with pytest.raises(InputError, match="cannot hold"):
        unriddle.save_strategy(unriddle.Strategy(game, game.goal, unriddle.Leaf("")), tmp_path / "s", to)


@pytest.mark.parametrize(
    "text",
    [
        '{"guess": "catch", "map": {"02222": {"guess": "hatch", "map": {"02222": "match", "22222": "hatch"}}}}',
        'export default {\n guess: "catch", map: {"02222": {guess: "hatch", map: {BGGGG: "match",}, depth: 1}}};',
        json.dumps({"CATCH": {"⬛🟩🟩🟩🟩": {"HATCH": {"bgggg": {"MATCH": {}}}}}}),
        '{"word": "catch", "BGGGG": {"word": "hatch", "children": {"BGGGG": ["match"]}}}',
    ],
)
def test_trees_of_other_programs(text):
    game = words(" ".join(THREE))
    with files.only_uploads({"t": text.encode(), "gap": re.sub("(?i)match", "catch", text).encode()}):
        assert unriddle.verify("t", game=game).total == 6
        with pytest.raises(unriddle.InvalidStrategyError):
            unriddle.verify("gap", game=game)
        with pytest.raises(InputError, match="names no game"):
            unriddle.verify("t")
