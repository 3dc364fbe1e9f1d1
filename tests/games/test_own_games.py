"""Games that users bring: as a function, or as a saved file."""

import itertools
import json
import pickle
from pathlib import Path
from random import Random

import numpy as np
import pytest
import reference
from explorer import post, serving, solved
from paths import FIXTURES

import unriddle
from unriddle import InputError, TooLargeError, game_from, limits, load_game, save_game, solve, verify
from unriddle.cli import main
from unriddle.files import only_uploads
from unriddle.games import families
from unriddle.games.load import restore_game

FIXTURE = FIXTURES / "game.json"
AWKWARD = ["a b", "x=y", "", " padded ", "two\nlines", "A", "a", (1, 2), "#é"]


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def higher_lower(size=30, **options):
    return game_from(range(1, size + 1), lambda guess, secret: (secret > guess, (secret - guess) % 2), **options)


def test_higher_or_lower_with_parity_totals_102_with_a_certificate():
    game = higher_lower()
    solution = unriddle.certify(game, "proof.gz")
    assert (solution.total, solution.optimal) == (102, True)
    save_game(game, "mine.json")
    assert [unriddle.check("proof.gz", game=wanted).value for wanted in (None, game, "mine.json")] == [102] * 3
    with pytest.raises(unriddle.InvalidCertificateError, match="its reply to"):
        unriddle.check("proof.gz", game=game_from(range(1, 31), lambda guess, secret: secret > guess))


@pytest.mark.parametrize("seed", range(40))
def test_random_functions_agree_with_brute_force(seed):
    random = Random(seed)
    secrets = [f"s{n}" for n in range(random.randint(2, 7))]
    guesses = [*random.sample(secrets, len(secrets) - (seed % 4 == 0)), "q1", "q2"]
    table = {pair: random.choice([1, "1", (0, 1)]) for pair in itertools.product(guesses, secrets)}
    weights = {secret: random.randint(1, 5) for secret in secrets} if seed % 3 == 0 else None
    game = game_from(secrets, lambda *pair: table[pair], guesses, weights=weights)
    rules = reference.Rules(secrets, guesses, lambda g, s: "won" if g == s else repr(table[g, s]))
    for goal, objective in itertools.product(["reveal", "determine"], ["average", "worst"]):
        if (best := reference.optimum(rules, objective, goal, weights=weights)) is None:
            with pytest.raises(unriddle.NoStrategyError):
                solve(game, goal=goal, objective=objective)
            continue
        solution = unriddle.certify(game, "proof.gz", goal=goal, objective=objective)
        assert {key: getattr(solution, key) for key in best} == best
        assert unriddle.check("proof.gz", game=game).value in best.values()


def test_under_determine_a_guess_tells_only_its_reply():
    game = game_from(range(8), lambda guess, secret: secret <= guess, goal="determine")
    assert (game.winning_reply, solve(game).total) == (None, 24)
    pegs = game_from(["11", "12", "21", "22"], reference.pegs, goal="determine")
    assert (pegs.winning_reply, solve(pegs, goal="reveal").total) == ("2A0B", 8)


def test_the_function_is_called_once_for_each_pair():
    calls = []
    game = game_from(iter(range(3)), lambda *pair: calls.append(pair), iter(range(4)))
    assert verify(solve(game).strategy).total == 6
    assert sorted(calls) == list(itertools.product(range(4), range(3)))


def test_replies_are_told_apart_by_equality_and_never_by_their_text():
    values = [1, "1", 1.0, True, "1 #2", "win", ""]
    game = game_from(range(7), lambda guess, secret: values[secret], ["ask", 0])
    assert [game.reply("ask", secret) for secret in game.secrets] == ["1", "1 #2", "1", "1", "1 #2 #2", "win", "''"]
    assert (game.winning_reply, game.parse_reply("")) == ("win #2", "''")


def test_an_exception_names_the_guess_and_the_secret():
    with pytest.raises(InputError, match=r"guess 2 and the secret 0, .* raised ZeroDivisionError") as caught:
        game_from([1, 0], lambda guess, secret: guess // secret, [2])
    assert isinstance(caught.value.__cause__, ZeroDivisionError)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"secrets": [1, "1"]}, "same str"),
        ({"secrets": 5}, "iterable"),
        ({"guesses": []}, "no guesses"),
        ({"reply": lambda guess, secret: [guess]}, "not hashable"),
        ({"reply": lambda guess, secret: float("nan")}, "equal itself"),
        ({"reply": "max"}, "function"),
        ({"goal": "find"}, "Unknown goal"),
        ({"name": "mine,lies=1"}, "name of a game"),
        ({"weights": [1]}, "each of the 2"),
        ({"weights": [1, -0.5]}, "secret 2"),
        ({"weights": [0, 0]}, "every weight"),
        ({"weights": {3: 1}}, "Unknown secret"),
        ({"secrets": range(70_000)}, "too large"),
        ({"reply": lambda guess, secret: next(iter(()))}, "guess 1 and the secret 1.*StopIteration"),
        ({"reply": [[0, 1], [1]]}, "2 rows of 1 or 2"),
        ({"reply": np.zeros((2, 3), int), "guesses": "abc"}, "Transpose"),
        ({"reply": np.zeros(2)}, "matrix with a row"),
        ({"reply": np.array([[0, 1], [np.nan, 0]])}, "guess 2 and the secret 1, the matrix has nan"),
        ({"reply": [[0, [1]], [1, 0]]}, "guess 1 and the secret 2.*not hashable"),
        ({"reply": np.ma.masked_equal([[0, 1], [1, 0]], 1)}, "masked"),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises(InputError, match=message):
        game_from(**{"secrets": [1, 2], "reply": max} | options)


def test_limits_hold_for_endless_secrets_and_for_replies(monkeypatch):
    monkeypatch.setattr(limits, "MAX_LISTED", 50)
    monkeypatch.setattr(limits, "MAX_STORED_REPLIES", 50)
    for secrets in itertools.count(), range(10):
        with pytest.raises(TooLargeError):
            game_from(secrets, lambda *pair: pair)


@pytest.mark.parametrize("goal", ["reveal", "determine"])
@pytest.mark.parametrize(
    "convert",
    [
        lambda values: values,
        lambda values: values.astype(np.int8),
        lambda values: values - 500,
        lambda values: values * 10**12,
        lambda values: values > 0,
        lambda values: values / 4,
        lambda values: values.astype(str),
        lambda values: np.asfortranarray(values),
        lambda values: np.stack([values % 3, values % 2], axis=2),
    ],
)
def test_a_matrix_gives_the_game_of_its_function(convert, goal):
    array = convert(np.random.default_rng(1).integers(-200, 200, (30, 20), dtype=np.int64))
    rows = [[tuple(value) if isinstance(value, list) else value for value in row] for row in array.tolist()]
    expected = game_from(range(20), lambda guess, secret: rows[guess][secret], range(30), goal=goal)
    assert (
        game_from(range(20), array, range(30), goal=goal)
        == expected
        == game_from(range(20), rows, range(30), goal=goal)
    )
    assert [expected.reply("25", str(secret)) for secret in range(20)] == [*map(str, rows[25])]


def test_a_data_frame_is_a_matrix_in_the_order_of_its_labels():
    import pandas as pd

    frame = pd.DataFrame([[0, 1], [2, 0]], ["a", "b"], ["a", "b"])
    assert game_from("ab", frame).reply("b", "a") == "2"
    with pytest.raises(InputError, match="another order"):
        game_from("ba", frame)


def test_a_game_past_the_free_memory_is_refused_before_any_call(monkeypatch):
    monkeypatch.setattr("unriddle.machine.free_memory", lambda: 100 << 20)
    with pytest.raises(TooLargeError, match="need 762 MiB, and 100 MiB are free"):
        game_from(range(20_000), lambda guess, secret: 1 / 0)


def test_a_matrix_of_many_secrets():
    numbers = np.arange(6_000, dtype=np.int16)
    game = game_from(range(6_000), np.sign(numbers - numbers[:, None]))
    assert unriddle.advise(game, ["10=1", "14=-1"]).guess == "12"
    assert len(json.dumps(game.provenance.contents)) < 200


@pytest.mark.parametrize("replies", [3, 300])
def test_a_game_too_large_to_carry(replies, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CARRIED_PAIRS", 100)
    monkeypatch.setattr("unriddle.games.stored.stored_game._STRIP", 70)
    array = np.arange(400).reshape(20, 20) % replies
    game = game_from(range(20), array)
    unriddle.save_strategy((solution := solve(game)).strategy, "tree.json")
    with pytest.raises(InputError, match="too large to be stored here"):
        verify("tree.json")
    assert verify("tree.json", game) == solution.score
    with pytest.raises(TooLargeError, match="A certificate takes"):
        unriddle.certify(game, "proof.gz")

    save_game(game, "mine.json")
    assert load_game("mine.json").provenance.contents == game.provenance.contents
    unriddle.save_strategy(solve("mine.json").strategy, "tree.json")
    assert verify("tree.json") == solution.score
    save_game(game_from(range(20), array.T), "mine.json")
    with pytest.raises(InputError, match="has changed"):
        verify("tree.json")


def test_weights_as_a_list_or_a_mapping():
    assert higher_lower(3, weights=[5, 1, 2]) == higher_lower(3, weights={3: 2, 1: 5, "2": 1}) != higher_lower(3)


@pytest.mark.parametrize(
    "game",
    [
        game_from(AWKWARD, lambda guess, secret: "=" * (len(secret) % 2), name="mastermind"),
        game_from(range(12), lambda *pair: pair, name="a.csv"),
        game_from(range(300), lambda guess, secret: secret, ["which?"], goal="determine"),
    ],
    ids=["awkward names", "two digits", "300 cells"],
)
def test_round_trips(game):
    save_game(game, "mine.json")
    solution = solve(pickle.loads(pickle.dumps(game)))
    assert solution.game == game == restore_game(game.spec, json.loads(Path("mine.json").read_text()))
    assert load_game("mine.json").provenance.contents == game.provenance.contents
    unriddle.save_strategy(solution.strategy, "tree.json")
    unriddle.save_strategy(solution.strategy, "tree.txt", "paths")
    assert verify("tree.txt", "mine.json") == solution.score
    Path("mine.json").unlink()
    assert verify("tree.json") == solution.score
    guess, secret = game.guesses[0], game.secrets[1]
    assert secret in unriddle.advise(game, [f"{guess}={game.reply(guess, secret)}"]).candidates


def test_games_of_one_name_share_no_advice():
    games = higher_lower(), game_from(range(1, 31), lambda guess, secret: secret > guess)
    assert [unriddle.advise(game, []).total for game in games * 2] == [102, 124] * 2


def test_a_saved_game_takes_lies_and_uploads(capsys):
    save_game("number:5", "mine.json")
    assert main(["solve", "mine.json,lies=1", "-o", "tree.json", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["worst"] == solve("number:5,lies=1").worst == verify("tree.json").worst
    with only_uploads({"up.json": FIXTURE.read_bytes()}):
        assert load_game("up.json").secret_count == 4


@pytest.mark.slow
def test_the_explorer_takes_an_upload(tmp_path):
    save_game(game_from(range(4), lambda guess, secret: secret > guess, [1, 2], name="mine"), "part.json")
    save_game(higher_lower(), "mine.json")
    files = {name: Path(name).read_text() for name in ("part.json", "mine.json")}
    with serving(tmp_path) as server:
        assert post(server, "game", game="part.json", files=files)["replies"] == ["False", "True", "win"]
        job = solved(server, game="mine.json", files=files)
        assert (job["state"], job["result"]["total"]) == ("done", 102)


@pytest.mark.slow
def test_the_cluster_needs_no_function():
    assert solve(higher_lower(), cluster="local").total == 102


@pytest.mark.parametrize("spec", ["number:5,lies=1", "ulam:4", "words:4,hard=yes", "mastermind:5x8"])
def test_what_a_file_cannot_hold_is_not_saved(spec):
    with pytest.raises(InputError):
        save_game(spec, "mine.json")
    assert not Path("mine.json").exists()


def test_a_strategy_and_a_game_are_not_mistaken():
    with pytest.raises(InputError, match="holds a strategy, not a game"):
        load_game(FIXTURE.with_name("strategy-1.json"))
    with pytest.raises(InputError, match="not a strategy"):
        verify(FIXTURE)
    with pytest.raises(InputError, match=r"ends in \.json"):
        save_game("number:3", "mine.game")


def test_a_damaged_file_is_refused_or_is_a_sound_game():
    random, text, refused = Random(0), FIXTURE.read_text(), 0
    values = [None, True, 2, -1, 1e99, "", "é", "\ud800", [], {}, [[]], ["a", "a"], ["\0"], ["2011"] * 5, [1.5] * 4]
    texts = [json.dumps(json.loads(text) | {key: value}) for key in json.loads(text) for value in values]
    texts += [text[:at] + random.choice(["", *'02z",[é']) + text[at + 1 :] for at in range(len(text))]
    for damaged in [*texts, text[:90], "", "[" * 10**5, "1" * 5000]:
        Path("mine.json").write_text(damaged)
        try:
            game = load_game("mine.json")
        except InputError as error:
            assert str(error).startswith("mine.json")
            refused += 1
            continue
        if set(game.secrets) <= set(game.guesses):
            best = reference.optimum(reference.Rules(game.secrets, game.guesses, game.reply), "worst", "determine")
            assert game.winning_reply is None or solve(game, objective="worst", goal="determine").worst == best["worst"]
    assert refused > len(texts) / 2


def test_one_entry_adds_a_named_game(monkeypatch):
    family = "tiny", "tiny", "A small game.", "tiny", "tiny", ()
    entry = families.Entry(*family, stands_for="mastermind:2x3,reply=black", aliases=("wee",))
    monkeypatch.setattr(families, "REGISTRY", (*families.REGISTRY, entry))
    assert load_game("wee,lies=1") == load_game("mastermind:2x3,reply=black,lies=1")
    assert load_game("tiny:2x4,reply=pegs") == load_game("mastermind:2x4")
    assert unriddle.list_games("wee")[0].name == "tiny"
