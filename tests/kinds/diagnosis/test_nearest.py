"""Replies that fit no row of a table."""

import io
import json
from random import Random

import pytest
from random_models import mixed_table

from unriddle import ContradictionError, Difference, advise, grade
from unriddle.cli import main
from unriddle.games.tables.table_game import table_game

BIRDS = """Bird,Frequency,Colour,Length (cm),Crest,Sings,Notes
wren,5,brown,9-12,no,yes,Listen for it.
lark,3,brown,16-18,yes,yes,
crow,9,black,45-47,no,no,
coot,1,black,36-38,no,?,Look on the water.
"""


@pytest.fixture(autouse=True)
def birds(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "birds.csv").write_text(BIRDS)


@pytest.fixture
def output(capsys, monkeypatch):
    def output(*words, typed=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        assert main([*words]) == 0
        return "".join(capsys.readouterr())

    return output


def test_the_json_says_that_no_row_fits_and_claims_nothing(output):
    found = json.loads(output("advise", "birds.csv", "Colour=black", "Crest=yes", "--json"))
    assert [row["name"] for row in found["nearest"]] == ["crow", "lark", "coot"]
    assert found["nearest"][1]["differences"] == [{"question": "Colour", "reply": "black", "expected": "brown"}]
    assert (found["fits"], found["candidates"], found["answer"], found["nearest_count"]) == (False, 0, None, 3)
    assert (found["optimal"], found["estimate"], found["average"]) == (False, True, None)
    assert found["guess"].startswith("Length") and found["notices"][0].startswith("No row fits")


def test_a_single_nearest_row_is_no_answer(output):
    rows = ["Colour=black", "Crest=yes", "Length=37"]
    found = advise("birds.csv", rows)
    assert (found.fits, found.guess, found.answer, found.optimal) == (False, None, None, False)
    text = output("advise", "birds.csv", *rows)
    assert "No row fits" in text and "coot: Crest is no (you said yes)" in text and "Look on the water." in text
    assert "proved" not in text and "Answer" not in text


def test_thresholds_of_one_measurement_differ_once():
    found = advise("birds.csv", ["Colour=brown", "Length (cm) <= 20=no", "Length (cm) <= 30=no", "Crest=yes"])
    reply = "no to Length (cm) <= 20 cm and no to Length (cm) <= 30 cm"
    assert [(row.name, row.differences) for row in found.nearest] == [
        ("lark", (Difference("Length (cm)", reply, "16 to 18 cm"),))
    ]


def test_a_session_goes_on_and_a_reply_can_be_mended(output):
    typed = "17\nyes\nbrown\nno\n2 10\nyes\n"
    text = output("play", "birds.csv", "--as", "maker", "--first", "Crest", typed="no\n" + typed)
    before, _, after = text.partition("Is that right?")
    assert "wren: Length (cm) is 9 to 12 cm (you said 17)" in before and "Found" not in before
    assert "No row fits. Nearest: wren lark.\n" in before and "The bird is wren." in after


def test_a_dependent_reply_counts_against_the_controlling_question(tmp_path):
    rows = "Needs,,Wings=yes,\nbee,yes,gold,6\nfly,yes,clear,6\nspider,no,n/a,8\ntick,no,n/a,8\n"
    (tmp_path / "bugs.csv").write_text("Animal,Wings,Wing colour,Legs\n" + rows)
    found = advise("bugs.csv", ["Wing colour=gold", "Legs=8"])
    assert [str(row) for row in found.nearest] == ["bee: Legs is 6 (you said 8)"]
    with pytest.raises(ContradictionError):
        advise("bugs.csv", ["Wings=no", "Wing colour=gold"])


def test_a_table_of_chances_has_nearest_rows_too(tmp_path):
    (tmp_path / "ills.csv").write_text("Disease,Fever,Rash,Cough\nflu,100%,0%,90%\nhives,0%,100%,10%\n")
    found = advise("ills.csv,chances=all", ["Fever=yes", "Rash=yes"])
    assert ([row.name for row in found.nearest], found.guess, found.accuracy) == (["flu", "hives"], "Cough", None)
    assert advise("ills.csv,chances=all", ["Fever=yes", "Rash=yes", "Cough=no"]).nearest[0].name == "hives"


def test_replies_that_contradict_each_other_and_grades_are_still_refused():
    with pytest.raises(ContradictionError):
        advise("birds.csv", ["Crest=yes", "Crest=no"])
    with pytest.raises(ContradictionError):
        grade("birds.csv", ["Colour=black", "Crest=yes"])


@pytest.mark.parametrize("seed", range(120))
def test_sessions_agree_with_brute_force(seed):
    """Some replies are given at once, and the rest on request. All are random."""
    random = Random(seed)
    table = mixed_table(random, most_rows=7, most_columns=6, has_errors=False, has_chances=False)
    game, columns, given = table_game("t.csv", table), table.columns, {}

    def reply(at):
        given[at] = random.choice(sorted({value for cell in columns[at].allowed for value in cell}))

    def is_open(at):
        return at not in given and all(given.get(each.column) in each.values for each in columns[at].conditions)

    for at in filter(is_open, random.sample(range(len(columns)), min(len(columns), 4))):
        reply(at)
    while True:
        found = advise(game, [(f"q{at}", columns[at].values[value]) for at, value in given.items()], cache=False)
        misses = [
            {f"q{at}" for at in given if given[at] not in columns[at].allowed[r]} for r in range(len(table.names))
        ]
        least = min(map(len, misses))
        nearest = [(name, missed) for name, missed in zip(table.names, misses, strict=True) if len(missed) == least]
        assert found.fits == (least == 0)
        if least:
            assert {row.name for row in found.nearest} == {name for name, _ in nearest}
            assert all((row.name, {each.question for each in row.differences}) in nearest for row in found.nearest)
            assert not found.optimal and found.answer is None
        unasked = [at for at in range(len(columns)) if is_open(at)]
        if found.guess is None:
            rows = [row for row, missed in enumerate(misses) if len(missed) == least]
            for at in unasked:  # no reply rules out one of the nearest names
                left = [{table.names[r] for r in rows if value in columns[at].allowed[r]} for value in range(4)]
                assert all(names in (set(), {name for name, _ in nearest}) for names in left)
            return
        assert len({name for name, _ in nearest}) > 1 and int(found.guess[1]) in unasked
        reply(int(found.guess[1]))
