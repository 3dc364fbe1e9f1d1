"""The environment's spaces are true, and its episodes end as Gymnasium means."""

from pathlib import Path

import pytest
from paths import EXAMPLES

import unriddle

gymnasium = pytest.importorskip("gymnasium")

FILES = {
    "words.txt": "élan\nétat\nçava\nשלךם\n",
    "table.csv": f"name,Größe,{'Lang ' * 150}\nAda,groß,ja\nЮля,小,ja\nCy,小,nein\n",
}
GAMES = [
    *(family.example for family in unriddle.list_games() if family.example and "." not in family.example),
    *(str(EXAMPLES / name) for name in ("pump.csv", "printer.csv", "lamps.game", "higher-lower.json")),
    f"fallout:answers={EXAMPLES / 'terminal.txt'}",
    "mastermind:2x2,lies=1",
    "words:answers=words.txt",
    "table.csv",
]


def make(game, **options):
    return gymnasium.make("unriddle.gym:Unriddle-v0", game=game, **options)


@pytest.mark.parametrize("spec", GAMES)
def test_the_spaces_hold_the_rules_guesses_and_replies(spec, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text, encoding="utf-8")
    game, env = unriddle.load_game(spec), make(spec)
    flat, space = gymnasium.wrappers.FlattenObservation(env), env.observation_space
    assert gymnasium.spaces.unflatten(space, flat.reset(seed=1)[0]) == env.reset(seed=1)[0]
    for action in "\U0001f7e9\0" * 900, env.action_space.sample():
        assert flat.step(action)[0] in flat.observation_space
    if game.number_ranges or game.boards:
        guess = "1-5" if game.number_ranges else "crane"
    else:
        guess = unriddle.random_guess(game, seed=1)
    flat.reset(seed=1)
    reply = gymnasium.spaces.unflatten(space, flat.step(guess)[0])
    assert guess in env.action_space and reply == env.unwrapped.match.history[0][1]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_asynchronous_environments_observe_what_synchronous_ones_do():
    seen = []
    for mode in "sync", "async":
        envs = gymnasium.make_vec("unriddle.gym:Unriddle-v0", 2, mode, game="number:9")
        seen.append([envs.reset(seed=1)[0], envs.step(("5", "é"))[0], envs.step(("1", "9"))[0]])
        envs.close()
    assert seen[0] == seen[1] and seen[0][1][0] in ("<", "=", ">")


@pytest.mark.parametrize(("limit", "turns", "ending"), [(None, 6, (True, False)), (3, 3, (False, True))])
def test_only_the_games_own_turns_terminate(limit, turns, ending):
    env = make("primel:2", max_guesses=limit)
    env.reset(options={"secret": "97"})
    steps = [env.step(guess) for guess in ["10", "x", *["11"] * turns]]
    assert [step[2:4] for step in steps] == [(False, False)] * (turns + 1) + [ending]
    assert steps[-1][4]["secret"] == "97"


def test_endless_refusals_truncate():
    env = make("primel:2")
    env.reset(seed=1)
    assert [env.step("10")[2:4] for _ in range(20)] == [(False, False)] * 19 + [(False, True)]


SMALL = "mastermind:3x3"


@pytest.mark.parametrize(
    ("spec", "reward"),
    [(SMALL, "win"), (SMALL, "regret"), ("number:9,lies=1", "win"), (str(EXAMPLES / "pump.csv"), "regret")],
)
def test_the_environment_passes_check_env_and_takes_any_text(spec, reward):
    gymnasium = pytest.importorskip("gymnasium")
    from gymnasium.utils.env_checker import check_env

    env = gymnasium.make("unriddle.gym:Unriddle-v0", game=spec, reward=reward, max_guesses=5).unwrapped
    check_env(env)
    env.reset(seed=4)
    assert env.match.secret == unriddle.Match(spec, seed=4).secret
    steps = [env.step(action) for action in ("", "\0\ud800", "9" * 5000, "=", "\U0001f7e9")]
    assert all("error" in info for *_, info in steps)
    assert [truncated for *_, truncated, _ in steps] == [False] * 4 + [True]


def test_the_reward_is_the_skill_of_the_grade():
    pytest.importorskip("gymnasium")
    from unriddle.gym import GameEnv

    env, guesses = GameEnv(SMALL, reward="regret"), ["111", "111", "222", "123"]
    env.reset(options={"secret": "123"})
    steps = [env.step(guess) for guess in guesses]
    assert [step[1] for step in steps] == [float(m.skill) for m in unriddle.grade(SMALL, guesses, secret="123").moves]
    assert (steps[1][1], steps[-1][2]) == (-1, True)


@pytest.mark.parametrize(
    ("spec", "row"),
    [
        *((SMALL, "112=1A1B"), ("ulam:1000000000,lies=1", "1-9=yes"), ("primel:2,boards=2", "13=GB/BG")),
        *(("mastermind:3x1000", "1.2.3=0A0B"), (str(EXAMPLES / "pump.csv"), "Gauge=low"), ("number:9,lies=1", "5=<")),
    ],
)
def test_a_start_from_a_history_draws_secrets_that_fit_it(spec, row):
    env, secrets = make(spec).unwrapped, set()
    for seed in range(8):
        text, _ = env.reset(seed=seed, options={"history": [row]})
        assert row.replace("=", " -> ") in text and text in env.observation_space
        env.match.require_candidate(env.match.secret)
        secrets.add(env.match.secret)
    assert len(secrets) > 1


def test_a_history_uses_up_turns():
    env = make(SMALL, max_guesses=2)
    assert "With 1 turn left" in env.reset(options={"history": [("112", "1A1B")], "secret": "123"})[0]
    assert env.step("I will guess 132.") == ("1A2B", 0, False, True, {"guess": "132", "candidates": 1, "secret": "123"})


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"histroy": []}, "history"),
        ({"history": 5}, "list of rows"),
        ({"history": ["111=3A0B"]}, "is over"),
        ({"history": ["111=0A0B", "222=1A0B"]}, "no turn"),
        ({"history": ["111=0A0B"], "secret": "123"}, "row 1"),
    ],
)
def test_bad_options_of_reset(options, words):
    with pytest.raises(unriddle.InputError, match=words):
        make(SMALL, max_guesses=2).reset(options=options)


def test_a_time_limit_counts_as_an_effort():
    from unriddle.gym import GameEnv

    steps = []
    for option in "time_limit", "effort":
        env = GameEnv("mastermind:4x7", reward="regret", **{option: 0.001})
        env.reset(seed=1)
        steps.append(env.step("1111"))
    assert steps[0] == steps[1]
