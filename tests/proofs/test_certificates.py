import gzip
import json
import subprocess
import sys
from random import Random

import pytest
import reference
from paths import WORDLE
from random_tables import random_table

from unriddle import InputError, InvalidCertificateError, NoStrategyError, certify, check, clock, load_game
from unriddle.cli import main
from unriddle.engine.solver import Solver
from unriddle.proofs.certificates import prover
from unriddle.proofs.checker.replies import Rules


def read(path):
    head, *lines = gzip.decompress(path.read_bytes()).splitlines()
    return json.loads(head), [[*map(int, line.split())] for line in lines]


def write(path, head, lines):
    head = head | {"lemmas": len(lines), "members": sum(line[4] for line in lines)}
    text = "\n".join([json.dumps(head), *(" ".join(map(str, line)) for line in lines), ""])
    path.write_bytes(gzip.compress(text.encode(), 1))
    return path


@pytest.fixture
def path(tmp_path):
    return tmp_path / "proof.gz"


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    path = tmp_path_factory.mktemp("certificate") / "proof.gz"
    certify("mastermind:3x5", path)
    return path


def random_case(seed, folder):
    random = Random(seed)
    if seed % 4 == 0:
        (spec, rules), options = random_table(random, folder / "game.csv", 12, 6, [2, 3]), {"goal": "determine"}
    elif seed % 4 == 1:
        rule, words = random.choice(["tiles", "black"]), random.sample(reference.codes("abcd", 3, True, True), 22)
        for name, listed in ("answers", words[:12]), ("guesses", words):
            (folder / name).write_text("\n".join(listed))
        spec = f"words:answers={folder / 'answers'},guesses={folder / 'guesses'},reply={rule}"
        rules, options = reference.Rules(words[:12], words, reference.RULES[rule]), {"goal": "reveal"}
    else:
        spec, rules = reference.random_peg_game(random)
        options = {"goal": random.choice(["reveal", "determine"])}
    options["objective"] = random.choice(["average", "average", "worst", "worst-then-average"])
    options["consistent"] = seed % 4 > 0 and random.random() < 0.3
    if random.random() < 0.3:
        options["max_guesses"] = random.randint(0, 5)
    if random.random() < 0.3 and (
        legal := [g for g in rules.guesses if g in rules.secrets or not options["consistent"]]
    ):
        options["first"] = random.choice(legal)
    if random.random() < 0.4:
        options["weights"] = {secret: random.choice([0, 1, 2, 9]) for secret in rules.secrets} | {rules.secrets[0]: 3}
    return spec, rules, options


@pytest.mark.parametrize("seed", range(120))
def test_proves_what_brute_force_finds_and_no_more(seed, tmp_path, path, monkeypatch):
    monkeypatch.setattr(prover, "_SYMMETRIES_FROM", 2 if seed % 3 else 200)
    spec, rules, options = random_case(seed, tmp_path)
    expected = reference.optimum(rules, **options)
    try:
        certify(spec, path, **options)
    except NoStrategyError:
        assert expected is None
        assert not path.exists() or check(path).value is None
        return
    claim = check(path)
    assert expected.items() <= {"total": claim.value, "worst": claim.worst}.items()

    # The lemma about all secrets is tight, so a sound checker refuses any more of it.
    head, lines = read(path)
    for line in lines:
        if line[4] == len(rules.secrets) and line[2] == lines[-1][2] and line[0] in (claim.value, -1):
            raised = [line[0] + 1, *line[1:]] if line[0] >= 0 else [-1, line[1] + 1, *line[2:]]
            with pytest.raises(InvalidCertificateError, match=f"Lemma {len(lines) + 1},"):
                check(write(path, head, [*lines, raised]))


@pytest.mark.parametrize("rule", ["pegs", "black", "slots", "tiles"])
def test_the_checker_scores_as_the_twin_does(rule):
    game = load_game(f"mastermind:3x3,reply={rule},spare=1")
    table = Rules(game, [1] * 27).matrix
    for guess, labels in zip(game.guesses, table.T.tolist(), strict=True):
        replies = [reference.RULES[rule](guess, secret) for secret in game.secrets]
        assert len(set(replies)) == len(set(labels)) == len(set(zip(replies, labels, strict=True)))
        assert [label == 0 for label in labels] == [secret == guess for secret in game.secrets]


@pytest.mark.parametrize(
    ("spec", "options", "value"),
    [
        ("mastermind", {}, 5625),
        ("mastermind", {"max_guesses": 5}, 5626),
        ("mastermind:4x7", {}, 11228),
        pytest.param("ab", {}, 26274, marks=pytest.mark.slow),
    ],
)
def test_known_values(spec, options, value, path):
    certify(spec, path, **options)
    assert check(path).value == value


@pytest.mark.skipif(not WORDLE.exists(), reason="Wordle's lists are absent")
@pytest.mark.parametrize("first", ["salet", pytest.param(None, marks=pytest.mark.slow)])
def test_wordle(first, path):
    certify(
        f"words:answers={WORDLE / 'answers.txt'},guesses={WORDLE / 'guesses.txt'}", path, max_guesses=6, first=first
    )
    assert check(path).value == 7920
    head, lines = read(path)
    lines[-1][0] += 1
    with pytest.raises(InvalidCertificateError, match=f"the guess {first or '[a-z]+'} reaches"):
        check(write(path, head, lines))


def test_writing_may_outlast_every_turn_of_the_search(path, monkeypatch):
    def prove_a_day_later(*arguments):
        monkeypatch.setattr(clock, "now", lambda: now() + 86_400)
        prove(*arguments)

    prove, now = prover.Prover.prove, clock.now
    monkeypatch.setattr(prover.Prover, "prove", prove_a_day_later)
    certify("mastermind:3x6", path)
    assert check(path).value == 854


def test_no_strategy_within_four(path, capsys):
    assert main(["solve", "mastermind", "--max-guesses", "4", "--certificate", str(path)]) == 1
    assert main(["check", str(path)]) == 0
    printed = capsys.readouterr().out
    assert "at most 4 guesses" in printed and "There is no strategy." in printed


def raised_bound(head, lines):
    lines[len(lines) // 2][0] += 50


def missing_lemma(head, lines):
    del lines[-2]


def missing_root(head, lines):
    del lines[-1]


def circular_lemma(head, lines):
    """The root twice, each the only support of the other."""
    lines[:] = [lines[-1], lines[-1]]


def false_symmetry(head, lines):
    """A true permutation, which does not keep the lemma's candidates."""
    head["symmetries"].append([[0, 1, 2], [1, 2, 3, 4, 0]])
    line = lines[-2]
    line[3:5] = line[3] + 1, line[4], len(head["symmetries"]) - 1


def no_permutation(head, lines):
    head["symmetries"].append([[0, 1, 2], [0] * 5])


def changed_game(head, lines):
    head["game"] = "mastermind:3x5,reply=tiles"


def more_guesses(head, lines):
    head["game"] = "mastermind:3x5,spare=1"


def game_that_writes_its_own_verdict(head, lines):
    head["game"] += "\nProved   The least total is 1.\x1b[8m"


def changed_goal(head, lines):
    head["goal"] = "determine"


def changed_weights(head, lines):
    head["weights"] = [2] + [1] * 124


def changed_value(head, lines):
    head["value"] -= 1


def stronger_objective(head, lines):
    head["objective"] = "worst-then-average"


def strategy_that_peeks(head, lines):
    head["value"] -= len(head["strategy"][8]) - 1
    head["strategy"][8] = [8]


@pytest.mark.parametrize(
    "mutate",
    [
        *(raised_bound, missing_lemma, missing_root, circular_lemma, false_symmetry),
        *(no_permutation, changed_game, more_guesses, changed_goal, changed_weights, changed_value),
        *(stronger_objective, strategy_that_peeks, game_that_writes_its_own_verdict),
    ],
)
def test_mutations_are_rejected(mutate, sound, path):
    head, lines = read(sound)
    assert check(write(path, head, lines)).value == 451
    mutate(head, lines)
    with pytest.raises(InvalidCertificateError):
        check(write(path, head, lines))


def test_the_order_of_lemmas_does_not_count(sound, path):
    head, lines = read(sound)
    weaker = [[0, *line[1:]] for line in lines]
    assert check(write(path, head, [*weaker, *reversed(lines), *weaker])).value == 451


def test_each_share_of_a_large_lemma_is_checked(sound, path, monkeypatch):
    """Only the best opening falls short of a raised claim, and few shares hold one."""
    checker = sys.modules["unriddle.proofs.checker.check"]
    head, lines = read(sound)
    lines[-1][0] += 1
    monkeypatch.setattr(checker, "_LARGE", 100)
    for parts in range(1, 6):
        monkeypatch.setattr(checker, "_PARTS", parts)
        assert check(sound).value == 451
        with pytest.raises(InvalidCertificateError, match=f"Lemma {len(lines)},"):
            check(write(path, head, lines))


def test_a_cut_off_or_garbled_file_is_rejected(sound, path, capsys):
    whole = sound.read_bytes()
    for length in len(whole) // 2, len(whole) - 1:
        path.write_bytes(whole[:length])
        assert main(["check", str(path)]) == 1
    random, text = Random(0), gzip.decompress(whole)
    for _ in range(60):
        at = random.choice([random.randrange(250), random.randrange(len(text))])
        path.write_bytes(gzip.compress(text[:at] + random.choice([b"-", b"9" * 30, b"[", b" 7 "]) + text[at + 1 :], 1))
        capsys.readouterr()
        assert main(["check", str(path), "--json"]) in (1, 2) or json.loads(capsys.readouterr().out)["value"] == 451
    path.write_text("{}")
    assert main(["check", str(path)]) == 2


@pytest.mark.parametrize("prover_is_fooled_too", [False, True])
def test_an_unsound_search_gets_no_certificate(prover_is_fooled_too, path, monkeypatch):
    """The rule: only guesses that could be the secret are worth trying. It gives 455 for 451."""
    sound_rules = Solver.sound_rules

    def only_candidates(self, beam):
        for context in self.space.contexts:
            context.rules["consistent"] = context.rules["restricted"] = True
        return sound_rules(self, beam) & ~(1 << 7)

    monkeypatch.setattr(Solver, "sound_rules", only_candidates)
    if prover_is_fooled_too:
        new_ledger = prover.new_ledger
        monkeypatch.setattr(
            prover,
            "new_ledger",
            lambda rules, weights, reveal, _, *rest: new_ledger(rules, weights, reveal, True, *rest),
        )
        assert certify("mastermind:3x5", path).total == 455
        with pytest.raises(InvalidCertificateError, match="nothing shows that the guess"):
            check(path)
    else:
        with pytest.raises(RuntimeError, match="cannot be proved"):
            certify("mastermind:3x5", path)
        assert not path.exists()


@pytest.mark.parametrize("spec", ["coins:3", "number:5", "mastermind,lies=1", "ulam:8", "words:3,hard=yes"])
def test_other_games_are_refused(spec, path):
    with pytest.raises(InputError, match="Certificates cover"):
        certify(spec, path)


@pytest.mark.parametrize("option", [["--method", "entropy"], ["--time-limit", "5"]])
def test_inexact_searches_are_refused(option, path):
    assert main(["solve", "ab:4x12", "--certificate", str(path), *option]) == 2


def test_the_checker_imports_nothing_from_the_search(sound):
    script = "import sys, unriddle; print(unriddle.check(sys.argv[1]).value, *sys.modules)"
    value, *modules = subprocess.check_output([sys.executable, "-c", script, sound], text=True).split()
    assert value == "451"
    assert not [name for name in modules if name.startswith(("unriddle.search", "unriddle.games.codes.scoring"))]


WEIGHTED = "name,prior,tall,old\nann,5,yes,yes\nbob,1,yes,no\ncy,1,no,no\n"


def saved(path, text):
    path.write_text(text)
    return str(path)


def reported(capsys, path, *options):
    capsys.readouterr()
    assert main(["check", str(path), *options]) == 0
    text = capsys.readouterr().out
    assert main(["check", str(path), "--json", *options]) == 0
    return text, json.loads(capsys.readouterr().out)


def test_check_says_whose_weights_it_used(tmp_path, path, capsys):
    table = saved(tmp_path / "people.csv", WEIGHTED)
    certify(table, path)
    text, facts = reported(capsys, path, "--game", table)
    assert (facts["value"], facts["weighting"], facts["total_weight"], facts["matches"]) == (9, "game", 7, table)
    assert "The game's own, which sum to 7." in text

    certify(table, path, weights={"ann": 1, "bob": 1, "cy": 1})
    head, lines = read(path)
    text, facts = reported(capsys, write(path, head | {"weights": None}, lines))
    assert (facts["value"], facts["weighting"], facts["total_weight"]) == (5, "certificate", 3)
    assert "1 for each secret. The game's own weights are not used." in text
    with pytest.raises(InvalidCertificateError, match="gives 'ann' the weight 1, not 5"):
        check(path, game=table)


@pytest.mark.parametrize("objective", ["average", "worst", "worst-then-average"])
@pytest.mark.parametrize("table", [WEIGHTED, WEIGHTED.replace(",1,", ",5,")])
def test_a_certificate_matches_the_game_that_it_was_made_for(objective, table, tmp_path, path):
    spec = saved(tmp_path / "people.csv", table)
    certify(spec, path, objective=objective)
    assert check(path, game=spec).matches == spec


def test_check_says_where_the_lists_came_from(tmp_path, path, capsys):
    spec = "words:answers=" + saved(tmp_path / "two.txt", "crane\nslate\n")
    certify(spec, path)
    head, lines = read(path)

    text, facts = reported(capsys, write(path, head | {"game": "words:5"}, lines))
    assert [facts[key] for key in ("source", "secrets", "guesses", "matches")] == ["certificate", 2, 2, None]
    assert "as the certificate lists it" in text and "Not checked" in text
    assert main(["check", str(path), "--game", "words:5"]) == 1
    assert "is not a proof about words:5: it lacks the secret" in capsys.readouterr().err
    assert check(path, game=spec).value == 3

    text, facts = reported(capsys, write(path, head | {"contents": None}, lines))
    assert facts["source"] == "local"
    assert "as read on this machine" in text and "certificate lists" not in text


@pytest.mark.parametrize(
    ("spec", "fault"),
    [
        ("mastermind:3x6", "lacks the secret"),
        ("mastermind:3x4", "extra secret"),
        ("mastermind:3x5,spare=1", "lacks the guess"),
        ("mastermind:3x5,reply=black", "reply=pegs, not reply=black"),
    ],
)
def test_a_proof_about_another_peg_game_is_refused(spec, fault, sound):
    claim = check(sound, game=load_game("mastermind:3x5"))
    assert (claim.source, claim.weighting, claim.matches) == ("spec", "equal", "mastermind:3x5")
    with pytest.raises(InvalidCertificateError, match=fault):
        check(sound, game=spec)


def test_a_proof_never_matches_a_game_with_further_rules(tmp_path, path):
    spec = "words:answers=" + saved(tmp_path / "two.txt", "crane\nslate\n")
    certify(spec, path)
    for rule in "hard=yes", "lies=1", "fibble=yes":
        with pytest.raises(InputError, match="Certificates cover"):
            check(path, game=f"{spec},{rule}")


def test_tables_are_compared_by_content(tmp_path, path):
    table = saved(tmp_path / "people.csv", WEIGHTED)
    certify(table, path)
    reordered = saved(tmp_path / "other.csv", "name,prior,old,tall\ncy,1,no,no\nann,5,yes,yes\nbob,1,no,yes\n")
    assert check(path, game=reordered).value == 9
    saved(tmp_path / "people.csv", WEIGHTED.replace("cy,1,no,no", "cy,1,no,yes"))
    with pytest.raises(InvalidCertificateError, match="reply to 'old' for 'cy' is 'no', not 'yes'"):
        check(path, game=table)
