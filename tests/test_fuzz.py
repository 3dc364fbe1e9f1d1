"""Every parser, fed seeded damage to good input, ends in a result or a clean error."""

import gzip
import io
import json
import logging
import os
import random
import re
import zipfile
from contextlib import suppress
from functools import partial

import pytest
from matrices import DELTA, NEXUS
from paths import EXAMPLES, FIXTURES, ROOT

import unriddle
from unriddle import UnriddleError, files
from unriddle.advice.grade import Grader
from unriddle.advice.transcript import grade_transcript, read_object, read_transcript
from unriddle.engine.anytime import bounds_file
from unriddle.games.history import parse_rows
from unriddle.games.load import restore_game
from unriddle.games.prompts.messages import move_in
from unriddle.games.rules import Rules
from unriddle.games.weights import load_weights
from unriddle.kinds.cache import Cache
from unriddle.kinds.registry import start
from unriddle.search.options import Options, Resources
from unriddle.web.grids import grid_fields
from unriddle.web.task import Task
from unriddle.web.tasks import TASKS

WORDS = "crane\nslate\nmoist\nbumpy\ndumpy\nni\u00f1as\n"
TABLE = 'Name,Hat,"Hair, mostly",Legs,Count\nAda,yes,red,2,12\nBob,no,red,4,3\nCy,no,dark,2,5\n'
LAMPS = (EXAMPLES / "lamps.game").read_text(encoding="utf-8")
ATTRIBUTES = (
    "id,Name,Food,Type 1,Type 2,Born,Height,Size,Mass\n7,Al,figs; nuts,ice,bug,01/02/50,6-9,small,1 kg\n"
    '9,Bo,"[\'nuts\']",bug,,"May 3, 2001",5-11,large,?\n4,Cy,eels,bug,ice,2001-12-31,6-1,small,30 g\n'
)
UPLOADS = {"w.txt": WORDS.encode(), "t.csv": TABLE.encode(), "l.game": LAMPS.encode(), "a.csv": ATTRIBUTES.encode()}
ODD = [
    *"()[]{},;:=\"'#*$!-+./\\|&<> \t\n\r\0x0",
    *"\u00b2\u0663\uff11\u2460\u00df\u0130\u0301\u200b\u00a0\u2028\ufeff\uffff\U0001f7e9\ud800",
    *("", "-1", "00", "1e9", "9" * 19, "9" * 5000, "a" * 5000, "null", "```", "sep=", "---", "\\u0000", "\\ud800"),
    *("\x1b", "\x1bc", "\\u001b", "\x9b"),
]
VALUES = [
    None,
    True,
    0,
    -1,
    1,
    2,
    1.5,
    10**30,
    "",
    "\x1b",
    "0",
    "1/0",
    "\u00b2",
    "\ud800",
    [],
    [[]],
    [""],
    {},
    {"": {}},
]
SPECS = [
    "mastermind:2x3,symbols=RGBY,spare=1,reply=tiles",
    "mastermind:2x40",
    "mastermind:2x3,symbols=red+blue+blank,reply=slot-counts",
    "ab:2x4,leading-zero=no,guess-repeats=yes",
    "bulls:2x3,reply=black,lies=1",
    "words:5,answers=w.txt,guesses=w.txt,hard=yes",
    "words:answers=w.txt,reply=jotto",
    "words:answers=w.txt,fibble=yes",
    "nerdle:5,commutative=yes",
    "words:answers=w.txt,boards=2",
    "words:answers=w.txt,pattern=.u...",
    "words:answers=w.txt,accents=fold,punctuation=yes",
    "wordle:answers=w.txt,guesses=w.txt",
    "wordle:language=es,answers=w.txt,guesses=w.txt,accents=fold,letters=ñ",
    "fallout:answers=w.txt",
    "nerdle:6",
    "primel:2",
    "group-testing:4,bad=2",
    "l.game,twins=merge",
    "number:9",
    "ulam:8,lies=1",
    "t.csv,weights=Count,empty=no",
    "t.csv,names=1,ignore=Hat+Count,notes=3,costs=no,cells=literal,header=yes,transpose=no",
    "l.game,symmetry=no",
    "coins:3,direction=light,fakes=1",
    "bags:3,coins=2",
    "blackbox:2,marbles=1",
]
STRATEGIES = {
    "json": ["mastermind:2x3", "words:answers=w.txt", "t.csv", "l.game", "number:4"],
    "shared": ["ulam:8,lies=1", "number:3,lies=1"],
    "irving": ["mastermind:2x3", "ab:3x4"],
    "huang": ["mastermind:2x3"],
    "arai": ["mastermind:2x3"],
    "selby": ["words:answers=w.txt"],
    "paths": ["mastermind:2x3", "t.csv", "number:4"],
}


@pytest.fixture(params=[150, pytest.param(3000, marks=pytest.mark.slow)])
def rounds(request, caplog):
    caplog.set_level(logging.INFO, "unriddle")
    yield request.param
    assert [record.message for record in caplog.get_records("call") if files.CONTROL.search(record.message)] == []


def damaged(source, text):
    tokens = re.findall(r"\d+|\w+|\s+|.", text) or [""]
    for _ in range(source.choice([1, 1, 1, 2, 4])):
        at, pool = source.randrange(len(tokens) + 1), source.choice([ODD, tokens or ODD])
        tokens[at : at + source.choice([0, 1, 1, 1, 3, 99])] = source.choices(pool, k=source.randrange(3))
    return "".join(tokens)


def reshaped(source, text):
    """Still JSON, with one value replaced by another of any type."""
    holders = [document := json.loads(text)]
    for holder in holders:
        values = holder.values() if isinstance(holder, dict) else holder
        holders += [value for value in values if value and isinstance(value, dict | list)]
    holder = source.choice(holders)
    key = source.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
    holder[key] = source.choice(VALUES)
    return json.dumps(document)


def as_file(source, text):
    data = bytearray(text.encode(source.choice(["utf-8"] * 8 + ["utf-16", "cp1252"]), "replace"))
    if data and source.random() < 0.05:
        data[source.randrange(len(data))] = source.randrange(256)
    return bytes(data)


def fuzz(rounds, samples, read, name=None, damages=(damaged,)):
    """`read` takes the damaged text or, with a `name`, the name of a file that holds it."""
    source, refused = random.Random(14), 0
    for round_ in range(-len(samples), rounds):
        text = samples[round_] if round_ < 0 else source.choice(damages)(source, source.choice(samples))
        uploads = {name: text.encode() if round_ < 0 else as_file(source, text)} if name else {}
        try:
            with files.only_uploads(UPLOADS | uploads):
                read(name or text)
        except UnriddleError as error:
            assert round_ >= 0, "a sample must be good input"
            assert 10 < len(str(error)) < 1000 * max(len(getattr(error, "ambiguities", ())), 1), repr(text)[:2000]
            assert not files.CONTROL.search(str(error)), repr(text)[:2000]
            refused += 1
        except Exception as error:
            error.add_note(repr(text)[:2000])
            raise
    assert refused


def load(spec):
    with files.only_uploads(UPLOADS):
        return unriddle.load_game(spec)


def play_once(spec):
    game = unriddle.load_game(spec)
    guess, secret = game.guesses[0], game.secrets[-1]
    assert game.parse_secret(secret) == secret
    game.reply(game.parse_guess(guess), secret)
    assert not files.CONTROL.search(" ".join([*game.secrets, *game.guesses]))


def test_specs(rounds):
    def read(spec):
        game = unriddle.load_game(spec)
        assert unriddle.load_game(game.spec).spec == game.spec

    fuzz(2 * rounds, SPECS, read)


@pytest.mark.parametrize("spec", SPECS)
def test_guesses_replies_and_histories(rounds, spec):
    game = load(spec)
    guess, secret = ("1-3,7", "2") if spec.startswith("ulam") else (game.guesses[-1], game.secrets[0])
    reply = game.reply(guess, secret)

    def settles(parse):
        def read(text):
            assert parse(parse(text)) == parse(text)

        return read

    fuzz(rounds, [guess, *["least:2/0"] * spec.startswith("ulam")], settles(game.parse_guess))
    fuzz(rounds, [secret], settles(game.parse_secret))
    fuzz(rounds, [reply], settles(game.parse_reply))
    fuzz(rounds, [f"{guess}={reply}"], lambda row: parse_rows(game, [row]))


def test_word_lists(rounds):
    samples = [WORDS, json.dumps(WORDS.split()), "Answers:\n- crane\n- slate # new\n", "word;n\ncrane;2\nslate;1,5\n"]
    fuzz(rounds, samples, lambda name: play_once(f"words:answers={name}"), "f.txt")
    fuzz(rounds, samples, lambda name: play_once(f"words:5,answers={name}"), "f.txt")


def test_lists_in_programs(rounds):
    samples = [
        'import a from "b"\n/* c */ const w: string[] = new Set(["crane", `slate`, "ni\\u00f1as"]); // d\n',
        "W = {'a': ('crane', 'slate')}  # b\n",
        'W = """crane slate""".split()',
        '[{"word": "crane", "n": 1}, {"word": "slate"}]',
    ]
    fuzz(2 * rounds, samples, lambda name: play_once(f"words:answers={name}"), "f.ts")


def test_rows_in_other_forms(rounds):
    for spec, samples in (("ab", ["[1, 2, 3, 4]=bww-", "(1234)=+--"]), ("coins:6,pans=3", ["weigh1 3 1 2=1 down"])):
        fuzz(rounds, samples, partial(parse_rows, load(spec)))


@pytest.mark.parametrize("spec", ["mastermind:2x3", "words:answers=w.txt,hard=yes", "t.csv", "number:9", "l.game"])
def test_transcripts(rounds, spec):
    game = load(spec)
    grader = Grader(start(Rules.of(game)), Options(), Resources(1), Cache())
    guesses, secret = [game.guesses[-1], game.guesses[0]], game.secrets[0]
    history = [[guess, game.reply(guess, secret)] for guess in guesses]
    samples = [json.dumps({"id": 1, "history": history}), json.dumps({"guesses": guesses, "secret": secret})]

    def read(line):
        transcript = read_transcript(game, read_object(line))
        assert len(grade_transcript(grader, transcript).outcomes) == len(transcript.rows)

    fuzz(rounds, samples, read, damages=(damaged, reshaped))


@pytest.mark.parametrize("spec", ["mastermind:2x3", "words:answers=w.txt", "t.csv", "number:9", "l.game", "nerdle:6"])
def test_messages(rounds, spec):
    game = load(spec)
    forms = (
        "<think>No.</think> I will guess {0}, not [{1}].",
        "**{0}** or \\boxed{{{1}}}",
        "Guess: {0}\n<guess>{1}</guess>",
    )
    fuzz(rounds, [form.format(*game.guesses[:2]) for form in forms], partial(move_in, game))


def test_share_grids(rounds):
    game = load("words:answers=w.txt")
    grid = "Wordle 1,234 2/6*\n\n\u2b1b" + "\U0001f7e9" * 4 + "\n" + "\U0001f7e9" * 5 + "\nhttps://example.org/a"
    samples = [f"bumpy|dumpy|{grid}", "|".join(["bumpy dumpy", *grid.split("\n")[2:4]])]
    fuzz(2 * rounds, samples, lambda text: parse_rows(game, text.split("|")))
    sums = "4*7=28|7*4=28|mini nerdlegame 24 2/6\n\n🟪🟩🟪🟩🟩🟩\n🟩🟩🟩🟩🟩🟩\n\nhttps://nerdlegame.com #nerdle"
    nerdle = load("nerdle:6")
    fuzz(rounds, [sums], lambda text: parse_rows(nerdle, text.split("|")))
    boards = load("words:answers=w.txt,boards=4")
    pair = "⬜🟩🟩🟩🟩 🟩🟩🟩🟩🟩\n🟩🟩🟩🟩🟩 ⬛⬛⬛⬛⬛\n\n"
    sample = f"bumpy|dumpy|Daily Quordle 12\n2️⃣1️⃣\n2️⃣🟥\nquordle.com\n{pair}{pair}"
    fuzz(2 * rounds, [sample], lambda text: parse_rows(boards, text.split("|")))


def test_rows_of_logs(rounds):
    tiles = ["bumpy=b<red> u<green> m<yellow> p<red> y<red>", "You submitted [bumpy].\nFeedback:\nB U M P Y\nX G Y X X"]
    fuzz(rounds, tiles, partial(parse_rows, load("words:answers=w.txt")))
    pegs = ["Submitted [1 10 3 4]. Feedback: 1 black peg(s), 2 white peg(s)."]
    fuzz(rounds, pegs, partial(parse_rows, load("mastermind:4x10")))
    fuzz(rounds, ["bumpy=>Entry denied. >Likeness=2"], partial(parse_rows, load("fallout:answers=w.txt")))


def test_trees_of_other_programs(rounds):
    game = load("mastermind:1x2,reply=tiles")
    samples = ['{"guess": "1", "map": {"0": "2", "2": "1"}}', '{"1": {"B": {"2": {}}}}']
    fuzz(rounds, samples, lambda name: unriddle.verify(name, game=game), "f", (damaged, reshaped))
    fuzz(rounds, ['export default {guess: "1", map: {0: "2",}};'], lambda name: unriddle.verify(name, game=game), "f")


def test_weights_of_words(rounds):
    game = load("words:answers=w.txt")
    samples = ['{"crane": 0.5, "other": 1e-7}', '[{"word": "crane", "count": 2}]', "crane 12.5%\nslate 1/3\nthe 9\n"]
    fuzz(3 * rounds, samples, lambda name: load_weights(game, name), "f")


def test_tables(rounds):
    samples = [
        TABLE,
        "sep=;\nPets\n;Fur;Notes\ncat;x;\nfish;;wet\n",
        "| Name | Hat |\n|---|---|\n| A | y |\n| B | n |\n",
        "Ant,Age,Size (mm),,Hue\n,,min,max,\na,30s,1 cm,(2-)14-16(-19),both\nb,5 \u00b1 1,<3,5'10\",ditto\n",
        "Rot,Sign 1,Sign 2,Lamp\na,spots,wilt,on (90%) or off (10%)\nb,wilt,,on\nc,ooze; rot,spots,off\n",
        "Germ,A,B,C,D\na,+,X,Jun-Aug,0&1\nb,-,(X),red (or tan),2\nc,v,,not red,{12}\n+,positive\n",
    ]

    def read(name):
        game = unriddle.load_game(name)
        assert all(game.table_rules.start().split(game.parse_guess(question)) for question in game.guesses)
        assert game.parse_secret(game.secrets[-1]) == game.secrets[-1]
        assert not files.CONTROL.search(" ".join([*game.secrets, *game.guesses]))

    fuzz(6 * rounds, samples, read, "f.csv")


@pytest.mark.parametrize(
    "options", ["", ",numbers=3,empty=?", ",transpose=yes,header=no,costs=no,empty=no,questions=2-5"]
)
def test_tables_with_costs_and_vague_cells(rounds, options):
    def read(name):
        grid = grid_fields(name + options)
        assert {len(row) for row in grid["rows"]} <= {len(grid["column_roles"])}
        assert len(grid["rows"]) == len(grid["row_roles"])
        game = unriddle.load_game(name + options)
        assert grid["problem"] is None
        assert restore_game(game.spec, game.provenance.contents).guesses == game.guesses
        assert not files.CONTROL.search(" ".join([*game.secrets, *game.guesses, *game.table_rules.table.reading]))

    samples = ['Fault,Prior,V,Lamp,Notes\nCost,,$2,$0.5,\na,25%,1-3,on or off,x\nb,70%,-2.0,?,y\na,5%,"1,5",on/dim,z\n']
    fuzz(3 * rounds, samples, read, "f.csv")


ATTRIBUTE_OPTIONS = ",guess=rows,slots=4+5,years=6,first-year=1930,order=small+large,misfits=unknown,repeated=apart"


def play_attributes(game):
    assert restore_game(game.spec, json.loads(json.dumps(game.provenance.contents))) == game
    assert not files.CONTROL.search(" ".join([*game.secrets, *game.reading, *game.rules_in_words()]))
    for guess in game.guesses:
        cells = start(Rules.of(game)).split(guess)
        assert all(game.reply(guess, secret) == reply for reply, cell in cells.items() for secret in cell.names())
        assert all(game.parse_reply_to(guess, reply) == reply for reply in cells)


def test_attribute_tables(rounds):
    def read(name):
        grid = grid_fields(name + ATTRIBUTE_OPTIONS)
        assert grid["rows"] or grid["problem"]
        play_attributes(unriddle.load_game(name + ATTRIBUTE_OPTIONS))

    fuzz(4 * rounds, [ATTRIBUTES], read, "f.csv")
    with files.only_uploads(UPLOADS):
        game = unriddle.load_game("a.csv" + ATTRIBUTE_OPTIONS)
    fuzz(rounds, ["a.csv" + ATTRIBUTE_OPTIONS], lambda spec: unriddle.load_game(spec).secrets)
    fuzz(rounds, ["Al=GYBUDUB", "bo=\U0001f7e9,red,y,^,down,\u2b06\ufe0f,g"], lambda row: parse_rows(game, [row]))
    stored = [json.dumps(game.provenance.contents)]
    fuzz(3 * rounds, stored, lambda text: play_attributes(restore_game("f.csv", json.loads(text))), damages=(reshaped,))


def read_table(spec):
    grid, game = grid_fields(spec), unriddle.load_game(spec)
    assert {len(row) for row in grid["rows"]} == {len(grid["column_roles"])}
    assert restore_game(game.spec, game.provenance.contents).guesses == game.guesses
    assert [game.parse_guess(question) for question in game.guesses] == [*game.guesses]
    assert not files.CONTROL.search(" ".join([*game.secrets, *game.guesses, *game.table_rules.table.reading]))


def test_nexus(rounds):
    start = "begin data; dimensions ntax=2 nchar=2; taxlabels a b; format "
    samples = [
        NEXUS,
        start + "datatype=mixed(dna:1,standard:2-.) transpose; eliminate 1; matrix x RA y 01; end;",
        start + "tokens nolabels respectcase; statelabels 1 u v, 2 _ w; matrix u 0 (u v) w; end;",
    ]
    fuzz(10 * rounds, samples, read_table, "f.nex")


@pytest.mark.parametrize("name", DELTA)
def test_delta(rounds, name, monkeypatch):
    for other, text in DELTA.items():
        monkeypatch.setitem(UPLOADS, other, text.encode())
    fuzz(3 * rounds, [DELTA[name]], read_table, name)
    fuzz(rounds, [DELTA[name]], lambda name: read_table(f"{name},misfits=unknown,notes=6,ignore=1"), name)


def test_records(rounds):
    records = [
        {"Name": "a", "Hat": True, "Size (mm)": 1.5, "Hue": ["red", "tan"]},
        {"Name": "b", "Hat": False, "Hue": "red"},
    ]

    def read(name):
        game = unriddle.load_game(name)
        assert restore_game(game.spec, game.provenance.contents).guesses == game.guesses

    fuzz(3 * rounds, [json.dumps(records)], read, "f.json", (damaged, reshaped))


def test_workbooks(rounds):
    """Each takes a process, so there are few."""
    import openpyxl

    book, saved, source, refused = openpyxl.Workbook(), io.BytesIO(), random.Random(21), 0
    for row in (["Name", "Legs"], ["ant", 6], ["cat", 4.5]):
        book.active.append(row)
    book.save(saved)
    for _ in range(rounds // 15):
        with zipfile.ZipFile(saved) as good, zipfile.ZipFile(data := io.BytesIO(), "w") as bad:
            for name in good.namelist():
                text = good.read(name).decode()
                bad.writestr(name, as_file(source, damaged(source, text)) if "worksheets/" in name else text)
        try:
            with files.only_uploads({"f.xlsx": data.getvalue()}):
                play_once("f.xlsx")
        except UnriddleError as error:
            assert not files.CONTROL.search(str(error))
            refused += 1
    assert refused


def test_weights(rounds):
    samples = ["secret,weight\n01,1 200\n2,1.2E+03\n", "Odds\n\nn;weight;secret\n1;5,0;10\n", "01: 4\n# rare\n12 0\n"]
    game = load("ab:2x3")
    fuzz(3 * rounds, samples, lambda name: load_weights(game, f"{name},others=rarest"), "f.csv")


def test_saved_games(rounds):
    samples = [path.read_text(encoding="utf-8") for path in (EXAMPLES / "higher-lower.json", FIXTURES / "game-2.json")]
    fuzz(2 * rounds, samples, play_once, "f.json", (damaged, reshaped))


def test_the_language(rounds):
    fuzz(rounds, [LAMPS], play_once, "f.game")


@pytest.mark.parametrize("kind", STRATEGIES)
def test_strategies(rounds, kind, tmp_path):
    samples = []
    for spec in STRATEGIES[kind]:
        solution = unriddle.solve(load(spec), method="exact" if kind == "shared" else "first")
        unriddle.save_strategy(solution.strategy, tmp_path / f"s.{kind}")
        samples.append((tmp_path / f"s.{kind}").read_text(encoding="utf-8"))
    damages = (damaged, reshaped) if kind in ("json", "shared") else (damaged,)
    fuzz(rounds, samples, unriddle.verify, "f", damages)


@pytest.mark.parametrize("name", ["table-1.json", "table-2.json", "table-3.json", "tables/meter-2.json", "needs.json"])
def test_stored_tables(rounds, name):
    """The damage is in the table alone."""
    document = json.loads((FIXTURES / name).read_text(encoding="utf-8"))

    def read(text):
        try:
            contents = json.loads(text)
        except ValueError:
            return
        game = restore_game(document["game"], contents)
        table = game.table_rules.table
        assert not files.CONTROL.search(all_text(table))
        assert restore_game("t.csv", json.loads(json.dumps(game.provenance.contents))).table_rules.table == table
        for question in game.guesses:
            game.table_rules.start().split(game.parse_guess(question))

    def all_text(table):
        columns = [text for column in table.columns for text in (column.name, column.unit, *column.values)]
        return " ".join([table.subject, *table.names, *(table.notes or ()), *columns])

    fuzz(5 * rounds, [json.dumps(document["contents"])], read, damages=(damaged, reshaped))


@pytest.mark.parametrize("name", ["strategy-3.json", "weighted.irving", "noisy.json", "wordle-es.json"])
def test_stored_weights(rounds, name):
    text = (FIXTURES / name).read_text(encoding="utf-8")
    fuzz(3 * rounds, [text], unriddle.verify, "f", (damaged, reshaped) if name.endswith("json") else (damaged,))


def test_equilibrium_files(rounds):
    def tree(first, last, other):
        return {"guess": first, "next": {"0A2B": {"guess": last}, "1A0B": other}}

    document = {
        **{"format": "unriddle-equilibrium", "version": 1, "game": "mastermind:2x2", "goal": "reveal"},
        **{"max_guesses": 3, "consistent": True, "lower_bound": "3/2", "upper_bound": "5/2"},
        "classes": [{"example": example, "size": 2, "probability": "1/2"} for example in ("11", "12")],
        "mixture": [{"probability": "1", "tree": tree("12", "21", {"guess": "11", "next": {"0A0B": {"guess": "22"}}})}],
    }
    fuzz(2 * rounds, [json.dumps(document)], unriddle.verify_equilibrium, "f", (damaged, reshaped))


RULES_TABLE = (
    "Fault,Open case,Lit,Fuse whole,Smell,Length (mm)\nCost,10,1,1,2,3\nNeeds,,,Open case; Lit=no,,\nErrors,,,,5%,\n"
    "Fuse,,no,no,no,1-3\nCoil,,no,yes,yes,7\nMotor,,yes,,yes (30%) or no (70%),over 12\n"
)


def test_needs_errors_and_readings(rounds, monkeypatch):
    monkeypatch.setitem(UPLOADS, "r.csv", RULES_TABLE.encode())
    fuzz(rounds, [RULES_TABLE], read_table, "f.csv")
    fuzz(rounds, ["r.csv,errors=2%:Lit+Fuse whole,needs=3", "t.csv,errors=0.1,only=Hat+Legs"], read_table)
    readings = ["Length (mm)=2.5", "Length=1 cm", "Length=2-8 mm", "Length (mm) <= 5=yes"]
    game = load("r.csv")
    fuzz(2 * rounds, readings, lambda row: parse_rows(game, [row]))


def damaged_archive(source, data):
    """Still a ZIP file, with one part of its XML damaged."""
    with zipfile.ZipFile(io.BytesIO(data)) as good, zipfile.ZipFile(result := io.BytesIO(), "w") as bad:
        parts = [name for name in good.namelist() if re.search(r"content|sheet\d|workbook|styles|Strings", name)]
        chosen = source.choice(parts)
        for name in good.namelist():
            part = good.read(name)
            bad.writestr(name, as_file(source, damaged(source, part.decode())) if name == chosen else part)
    return result.getvalue()


def damaged_bytes(source, data):
    data = bytearray(data)
    for _ in range(source.choice([1, 1, 4])):
        data[source.randrange(len(data))] = source.choice([0, 255, source.randrange(256)])
    return bytes(data)


@pytest.mark.parametrize("suffix", ["xlsx", "ods", "xls"])
def test_every_part_of_a_workbook(rounds, suffix):
    good = (ROOT / "tests" / "readers" / "workbooks" / f"sample.{suffix}").read_bytes()
    source, name, opened = random.Random(21), f"f.{suffix}", 0
    for _ in range(rounds // 3):
        with files.only_uploads({name: (damaged_bytes if suffix == "xls" else damaged_archive)(source, good)}):
            try:
                grid_fields(f"{name},sheet={source.choice(['Formats', 'Layout'])}")
                opened += 1
            except UnriddleError as error:
                assert not files.CONTROL.search(str(error))
    assert 0 < opened < rounds // 3


def test_certificates(rounds):
    """Whatever is accepted is true."""
    good, source, refused = gzip.decompress((FIXTURES / "certificate-2.gz").read_bytes()), random.Random(14), 0
    head, _, body = good.partition(b"\n")
    for _ in range(rounds):
        if source.random() < 0.5:
            data = head + b"\n" + damaged_bytes(source, body)
        else:
            data = as_file(source, source.choice([damaged, reshaped])(source, head.decode())) + b"\n" + body
        try:
            with files.only_uploads({"f.gz": gzip.compress(data, 1)}):
                assert unriddle.check("f.gz").value == 854
        except UnriddleError as error:
            assert not files.CONTROL.search(str(error))
            refused += 1
    assert rounds / 2 < refused


@pytest.mark.parametrize(("name", "total"), [("bounds.json", 206), ("bounds-unfinished.json", 2463)])
def test_bounds_of_a_checkpoint(rounds, name, total, tmp_path):
    """Its bounds are trusted, so only a file that still says the same may open."""
    good, path = bounds_file.read(FIXTURES / name), tmp_path / "bounds.json"
    game = unriddle.load_game(good["search"]["game"])

    def read(text):
        (tmp_path / "search.npz").unlink(missing_ok=True)
        path.write_bytes(data := text.encode(errors="replace"))
        assert unriddle.solve(game, threads=1, checkpoint=tmp_path).total == total
        path.write_bytes(data)
        assert bounds_file.read(path) == good

    fuzz(rounds // 3, [(FIXTURES / name).read_text()], read, damages=(damaged, reshaped))
    with pytest.raises(UnriddleError, match="damaged"):
        read("[" * 10**5)


def answer(route, **fields):
    """As a worker answers, for a page that reads JSON."""
    uploads = {"": os.urandom(16)}  # no game is taken from the worker's cache
    return json.dumps(TASKS[route](Task(fields, uploads, [], None)), default=float, allow_nan=False)


def test_the_route_correct(rounds, monkeypatch):
    monkeypatch.setitem(UPLOADS, "r.csv", RULES_TABLE.encode())
    spec = "r.csv,header=1,costs=2,errors=5%:Lit,notes=Smell,skip=Coil"
    choices = [",ignore=Lit", ",title=#1", ",header=no", ",keep=#2", ",errors=2%:#3", ",transpose=yes", ",needs=#2"]
    fuzz(rounds, choices, lambda choice: answer("correct", game=spec, choice=choice))
    fuzz(rounds, [spec], lambda text: answer("correct", game=text, choice=",names=#2"))
    fuzz(rounds, [spec], lambda text: answer("correct", earlier=text, game="t.csv"))
    fuzz(rounds, [RULES_TABLE], lambda name: answer("correct", earlier=spec, game=name), "f.csv")
    with files.only_uploads(UPLOADS), pytest.raises(UnriddleError):
        answer("correct", game=spec, choice=",header=" + "9" * 5000)


def test_the_route_share(rounds):
    text = "bumpy dumpy\nWordle 1,234 2/6*\n\n⬛🟩🟩🟩🟩\n🟩🟩🟩🟩🟩\nhttps://example.org/a"
    fuzz(2 * rounds, [text], lambda text: answer("share", game="words:answers=w.txt", text=text))
    for spec in "mastermind:5x3", "t.csv", "words:answers=w.txt,boards=2", "a.csv" + ATTRIBUTE_OPTIONS, "ulam:8":
        with files.only_uploads(UPLOADS), suppress(UnriddleError):
            answer("share", game=spec, text=text)


def test_the_route_info(rounds):
    fuzz(rounds, [TABLE, RULES_TABLE], lambda name: answer("info", game=name), "f.csv")
