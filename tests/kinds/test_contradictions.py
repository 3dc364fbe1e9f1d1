import json
import pickle
from random import Random

import pytest
from reference import random_peg_game

from unriddle import ContradictionError, InputError, advise, load_game
from unriddle.cli import main


def contradiction(spec, rows):
    with pytest.raises(ContradictionError) as caught:
        advise(spec, rows.split())
    return caught.value


@pytest.fixture
def words(tmp_path):
    (tmp_path / "answers").write_text("bumpy dumpy jumpy elder")
    (tmp_path / "guesses").write_text("lumpy jibed error")
    return f"words:answers={tmp_path / 'answers'},guesses={tmp_path / 'guesses'}"


@pytest.mark.parametrize("seed", range(60))
def test_candidates_and_suspects_agree_with_brute_force(seed):
    random = Random(seed)
    game = load_game(random_peg_game(random, 200, 400)[0])
    secret, guesses = random.choice(game.secrets), random.choices(game.guesses, k=4)
    rows = [
        (guess, game.reply(guess, random.choice([secret, secret, random.choice(game.secrets)]))) for guess in guesses
    ]
    rows = [row for row in rows if row[1] != game.winning_reply]

    def fitting(rows):
        return [secret for secret in game.secrets if all(game.reply(guess, secret) == reply for guess, reply in rows)]

    if fitting(rows):
        assert list(advise(game, rows, goal="determine", method="first").candidates) == fitting(rows)
        return
    with pytest.raises(ContradictionError) as caught:
        advise(game, rows)
    expected = [
        (at + 1, len(left), {game.reply(guess, secret) for secret in left})
        for at, (guess, _) in enumerate(rows)
        if (left := fitting(rows[:at] + rows[at + 1 :]))
    ]
    assert [(each.row, each.candidates, set(each.replies)) for each in caught.value.suspects] == expected
    for variant in caught.value.variants:
        if variant.game:
            assert set(variant.examples) <= set(load_game(variant.game).secrets)


@pytest.mark.parametrize(
    ("rows", "message"),
    [("1234", "Row 1: 1234 has no reply"), ("1234=4A0B 1235=3A0B", "Row 2: .*won"), ("1234=3A1B", "cannot occur")],
)
def test_bad_rows(rows, message):
    with pytest.raises(InputError, match=message):
        advise("ab", rows.split())


def test_the_command_reports_suspects_and_variants(capsys):
    rows = ["1234=0A0B", "5678=0A1B", "7890=1A2B"]
    assert main(["classes", "ab", *rows, "--json"]) == 1
    out, err = capsys.readouterr()
    report = json.loads(out)
    assert (report["candidates"], report["error"]) == (0, err.strip())
    assert [(each["row"], each["candidates"]) for each in report["suspects"]] == [(1, 56), (2, 72)]
    assert report["suspects"][0]["replies"] == ["0A1B", "1A0B"]
    (variant,) = report["variants"]
    assert advise(variant["game"], rows, method="first").count == variant["candidates"]


@pytest.mark.parametrize(
    ("spec", "rows", "rule"),
    [
        ("mastermind", "1111=1A3B", "judged alone"),
        ("mastermind", "1111=0A1B", "swapped"),
        ("mastermind,reply=slots", "1111=GBBB", "only once"),
        ("mastermind,spare=1", "7777=1A0B", "spare"),
        ("ab,leading-zero=no", "0123=4A0B", "start with 0"),
        ("ab:2x40", "1.2=1A0B 3.1=1A0B 3.2=0A0B", "repeat"),
        ("number:100", "50=< 25=>", "swapped"),
    ],
)
def test_other_rules_that_fit(spec, rows, rule):
    assert any(rule in variant.rule for variant in contradiction(spec, rows).variants)


def test_a_word_missing_from_the_answers(words):
    error = contradiction(words, "bumpy=BGGGG jibed=BBBBB")
    assert [variant.examples for variant in error.variants if "missing" in variant.rule] == [("lumpy",)]


def test_words_judged_by_slot(words):
    assert [variant.examples for variant in contradiction(words, "error=GYYBG").variants] == [("elder",)]


def test_a_mistyped_reply_in_hard_mode_is_found_though_it_forbids_a_later_guess(words):
    error = contradiction(f"{words},hard=yes", "jibed=GBBBB bumpy=GGGGG")
    assert (error.suspects[0].row, error.suspects[0].replies) == (1, ("BBYBB",))
    assert "Row 2: in hard mode letter 1 must be j" in str(error)
    with pytest.raises(InputError, match="Row 2: in hard mode"):
        advise(f"{words},hard=yes", ["jibed=GBBBB", "bumpy=BGGGG"])


def test_two_wrong_replies():
    error = contradiction("number:100", "10=> 20=> 30=< 40=<")
    assert not error.suspects
    assert "at least 2 would be wrong, such as those of rows 3 and 4" in str(error)


def test_a_table_and_an_error_that_crosses_processes(tmp_path):
    (tmp_path / "pets.csv").write_text("pet,legs,fur\ncat,4,yes\nhen,2,no\n")
    error = pickle.loads(pickle.dumps(contradiction(tmp_path / "pets.csv", "legs=2 legs=4")))
    assert [(each.row, each.replies) for each in error.suspects] == [(1, ("4",)), (2, ("2",))]
