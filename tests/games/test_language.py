"""The parser, the builder and the writer of the game language."""

import itertools
import random
import re
from pathlib import Path

import pytest
from paths import DOCS, EXAMPLES

import unriddle
from unriddle import InputError, NoStrategyError, TooLargeError, files, limits, logic
from unriddle.games.logic.formula import holds
from unriddle.games.logic.parser import parse
from unriddle.games.logic.writer import write

LAMPS = (EXAMPLES / "lamps.game").read_text()
DRAFT = """VARIABLE x VARIABLES y, z
RESTRICTION ATLEAST-1(x, y, z) AND (x \u2192 y)
TARGET x, y
ALPHABET "a", "b", "c"
MAPPING F x, y, z
EXPERIMENT "both" 2 PARAMS-DISTINCT 1, 2 PARAMS-SORTED 1, 2
OUTCOME "yes" AND(F($1), F($2)) OUTCOMEX "no" !F($1) OR !F($2)
EXPERIMENT "y" OUTCOME "on" y OUTCOME "off" !y
"""
ROWS = list(itertools.product([False, True], repeat=3))
PLACE = r"t, line \d+, column \d+: "


def game_with(formula):
    return f"VARIABLES a, b, c\nCONSTRAINT {formula}\nEXPERIMENT 'e' OUTCOME 'o' And()"


def table(formula):
    return [holds(formula, set(itertools.compress("abc", row)), {}, ()) for row in ROWS]


@pytest.mark.parametrize(
    ("text", "truth"),
    [
        ("!a & b", lambda a, b, c: not a and b),
        ("!!a", lambda a, b, c: a),
        ("a | b & c", lambda a, b, c: a or (b and c)),
        ("a && b || c", lambda a, b, c: (a and b) or c),
        ("a or b AND (c)", lambda a, b, c: a or (b and c)),
        ("(a | b) & c", lambda a, b, c: (a or b) and c),
        ("a <- b | c", lambda a, b, c: a >= (b or c)),
        ("a | b -> c", lambda a, b, c: (a or b) <= c),
        ("a <- b -> c", lambda a, b, c: (a >= b) <= c),
        ("a -> b <- c", lambda a, b, c: a <= (b >= c)),
        ("a->b->c", lambda a, b, c: a <= (b <= c)),
        ("a<-b<-c", lambda a, b, c: (a >= b) >= c),
        ("a<->b->c", lambda a, b, c: a == (b <= c)),
        ("a -> b <-> c", lambda a, b, c: (a <= b) == c),
        ("a <-> b <-> c", lambda a, b, c: (a == b) == c),
        ("\u00aca \u2227 b \u2228 c", lambda a, b, c: (not a and b) or c),
        *((f"a {sign} b", lambda a, b, c: a <= b) for sign in "\u2192\u21d2\u27f6\u27f9"),
        *((f"a {sign} b", lambda a, b, c: a >= b) for sign in "\u2190\u21d0\u27f5\u27f8"),
        *((f"a {sign} b", lambda a, b, c: a == b) for sign in "\u2194\u21d4\u27f7\u27fa"),
        ("Or(a, b) and And(b, c)", lambda a, b, c: b and c),
        ("AtLeast-2(a, b, c)", lambda a, b, c: a + b + c >= 2),
        ("ATMOST-1(a, b, # a remark (\n c)", lambda a, b, c: a + b + c <= 1),
        ("Exactly-2(a, a, b | c)", lambda a, b, c: 2 * a + (b or c) == 2),
        ("Exactly-4(a, b, c) | Or()", lambda a, b, c: False),
    ],
)
def test_truth_tables(text, truth):
    assert table(parse(game_with(text), "t").constraints[0]) == [truth(*row) for row in ROWS]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("CONSTRAINT", "CONSTRIANT", "line 3, column 1: .* Did you mean CONSTRAINT"),
        ("!Dead$1\n", "!Daed$1\n", "line 8, column 20: .* Did you mean Dead"),
        ("(dead1", "(dad1", "line 3, column 21: .* Did you mean dead1"),
        ("(dead1", "(Dead$1", "line 3, column 21: A constraint has no parameters"),
        ("dead5)", "dead5", "line 4, column 1: .*closing bracket.*unfinished"),
        ("dead5)", "dead5) &", "line 4, column 1: .*unfinished"),
        ("'one'", "'one", "line 7, column 12: .*closing quote"),
        ("!Dead$1\n", "~Dead$1\n", "line 8, column 19: .*written !"),
        ("!Dead$1\n", "not Dead$1\n", "line 8, column 19: .*written !"),
        ("AtMost-1", "AtMost", "line 3, column 12: .*Exactly-2"),
        ("| Dead$2", "=> Dead$2", "line 15, column 27: .*written ->"),
        ("| Dead$2", "|", "line 15, column 28: Unexpected end. Expected a formula"),
        ("| Dead$2", "| Dead$3", "line 15, column 34: There is no parameter 3"),
        (", '5'", "", "line 5, column 9: .*5 variables for 4 symbols"),
        ("'broken'", "'flows'", "line 9, column 11: .*twice"),
        ("EXPERIMENT 'one' 1", "", "line 8, column 3: .*Put an EXPERIMENT"),
        (LAMPS, "", "line 1, column 1: There is no VARIABLES"),
    ],
)
def test_errors_have_a_place_and_a_suggestion(old, new, message):
    with pytest.raises(InputError, match=message):
        parse(LAMPS.replace(old, new, 1), "t")


@pytest.mark.parametrize("unit", ["(", "!", "\u00ac #\n", "!(", "And(", "a <-> "])
def test_deep_nesting_is_refused(unit):
    with pytest.raises(TooLargeError, match=PLACE + "A formula may nest"):
        parse(game_with(unit * 200_000 + "a"), "t")


def test_nesting_of_mixed_kinds_adds_up():
    with pytest.raises(TooLargeError, match=PLACE + "A formula may nest"):
        parse(game_with("!!And(" * 100 + "a" + ")" * 100), "t")
    assert len(parse(game_with(" CONSTRAINT ".join(["a <-> b"] * 300)), "t").constraints) == 300


def test_size_is_limited_and_flat_length_is_not_nesting():
    with pytest.raises(TooLargeError, match="longer than"):
        parse(" " * (limits.MAX_GAME_CHARACTERS + 1), "t")
    with pytest.raises(TooLargeError, match=PLACE + ".*2000 variables"):
        parse(game_with("a") + " VARIABLES " + ",".join(f"v{n}" for n in range(2000)), "t")
    for text in "!" * limits.MAX_NESTING + "a", " & ".join(["!!a"] * 1000):
        assert table(parse(write(parse(game_with(text), "t")), "t").constraints[0]) == [row[0] for row in ROWS]


def test_keywords_are_not_reserved():
    text = "VARIABLES target, order, android TARGET target EXPERIMENT 'e' OUTCOME 'o' order or android | target"
    assert parse(text, "t").variables == ("target", "order", "android")


def mutant(source):
    tokens = re.findall(r"'[^']*'|\"[^\"]*\"|[\w-]+|\s+|.", source.choice([LAMPS, DRAFT]))
    pool = [*tokens, *"()!,$'\"#\0\u201c\u2194", "0", "9" * 30, "''", "<-", "AtLea\u017ft-1", "OUTCOMEX", "TARGET"]
    if source.random() < 0.15:
        return " ".join(source.choices(pool, k=source.randrange(30)))
    for _ in range(source.choice([1, 1, 2, 4])):
        at = source.randrange(len(tokens))
        alike = [token for token in pool if token[0] == tokens[at][0] or (token + tokens[at]).isdigit()]
        tokens[at : at + source.randrange(2)] = source.choices(source.choice([pool, alike]), k=source.randrange(2))
    return "".join(tokens)


def test_fuzz_finds_only_clean_errors():
    source, seen, refused, solved = random.Random(1), set(), [], 0
    for _ in range(2500):
        try:
            description = parse(mutant(source), "t")
        except InputError as error:
            refused.append(str(error))
            continue
        text = write(description)
        assert write(parse(text, "t")) == text
        if text not in seen:
            seen.add(text)
            try:
                with files.only_uploads({"t.game": text.encode()}):
                    solution = unriddle.solve("t.game", method="min-fixed")
            except (InputError, NoStrategyError):
                continue
            assert unriddle.verify(solution.strategy) == solution.score
            solved += 1
    assert [message for message in refused if not re.fullmatch(PLACE + r".+[.?]", message)] == []
    assert len(refused) > 500
    assert solved > 10


def random_formula(source, variables, depth):
    if depth == 0:
        return source.choice(variables)
    a, b, *more = (random_formula(source, variables, source.randrange(depth)) for _ in range(source.randint(2, 4)))
    count = source.choice([logic.at_least, logic.at_most, logic.exactly])(source.randint(-1, 3), *more, a)
    return source.choice([~a, a & b, a | b, a.implies(b), a.iff(b), logic.all_of(*more), logic.any_of(*more), count])


def test_built_formulas_survive_the_text():
    source, builder = random.Random(2), logic.GameBuilder()
    variables = builder.variables("abc")
    formulas = [random_formula(source, variables, 4) for _ in range(300)]
    for formula in formulas:
        builder.constraint(formula)
    builder.experiment("it's").outcome('"on"', variables[0], charged=True)
    builder.target(variables[:1])
    read = parse(builder.text(), "t")
    written, built = ([row for row in map(table, some) if not all(row)] for some in (read.constraints, formulas))
    assert written == built
    assert not re.search(r"[(!]\s*(And|Or)\(\)|, (And|Or)\(\)", builder.text()), "no constant is an operand"
    assert (read.target, read.experiments[0].name, read.experiments[0].outcomes[0].charged) == (("a",), "it's", True)


def test_operators_of_the_builder():
    a, b, c = logic.GameBuilder().variables("abc")
    assert table((a & b & c) | ~a | b.iff(c)) == [(x and y and z) or not x or y == z for x, y, z in ROWS]
    assert table((a | b) & a.implies(c)) == [(x or y) and x <= z for x, y, z in ROWS]


def test_mistakes_with_the_builder():
    builder = logic.GameBuilder("x")
    a = builder.variable("a")
    with pytest.raises(TypeError, match="Unpack"):
        logic.any_of([a, a])
    with pytest.raises(TypeError, match="truth value"):
        bool(a)
    builder.mapping("F", [a])
    with pytest.raises(InputError, match="twice"):
        builder.mapping("F", [a])
    with pytest.raises(InputError, match="cannot name a game"):
        builder.game("coins:3")
    for _ in range(60):
        a = logic.all_of(a, a)
    builder.experiment("e").outcome("o", a)
    with pytest.raises(TooLargeError, match="characters"):
        builder.text()


def test_the_page_shows_the_example_and_builds_it(tmp_path, monkeypatch):
    page = (DOCS / "reference" / "language.md").read_text(encoding="utf-8")
    assert LAMPS in (DOCS / "own-game.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names)
    assert Path("lamps.game").read_text() == write(parse(LAMPS, "t"))
    assert (names["solution"].total, names["solution"].worst) == (16, 3)
    unriddle.save_strategy(names["solution"].strategy, "built.json")
    Path("lamps.game").unlink()
    assert unriddle.verify("built.json").total == 16
