"""The first observation is enough to play from."""

import re
from pathlib import Path

import pytest
from paths import EXAMPLES
from text_players import player_for

import unriddle

gym = pytest.importorskip("unriddle.gym", exc_type=ImportError)

FILES = {
    "words.txt": "élan\nétat\nçava\nélue\nelle\n",
    "sizes.csv": "Bird,Length (cm),Crest\nWren,9-10,no\nTit,10-12,yes\nLark,16-18,yes or no\nCrow,45-50,no\n",
    "needs.csv": "Name,Wings,Spots,Open,Gut\nCost,1,2,5,1\nNeeds,,Wings=yes,,Open\n"
    "A,yes,yes,,long\nB,yes,no,,long\nC,no,,,long\nD,no,,,short\n",
}
GAMES = [
    *("mastermind", "ab:3x6,leading-zero=no", "super-mastermind:3x4", "mastermind:2x40", "mastermind:2x3,lies=1"),
    *(f"mastermind:3x4,reply={rule}" for rule in ("black", "slots", "slot-counts", "tiles")),
    *(
        "ab:2x4,guess-repeats=yes,spare=1,leading-zero=no,guess-leading-zero=no",
        "mastermind:2x3,symbols=red+green+blank",
    ),
    *("wordle", "wordle:hard=yes", "wordle:pattern=d....", "dordle", "quordle", "words:4", "words:4,reply=jotto"),
    *("words:answers=words.txt", "words:answers=words.txt,accents=fold", "words:answers=words.txt,lies=1"),
    *(f"fallout:answers={EXAMPLES / 'terminal.txt'}", "nerdle:6", "primel:3,hard=yes", "primel:3,boards=2"),
    *("fibble", "octordle", "nerdle:6,commutative=yes", f"{EXAMPLES / 'dragons.csv'},guess=rows"),
    "wordle:language=es",
    *("number:50", "number:9,lies=1", "ulam:20", "ulam:8,lies=1", "sizes.csv", "needs.csv"),
    *(str(EXAMPLES / name) for name in ("pump.csv", "printer.csv", "lamps.game", "higher-lower.json")),
    *("coins:6", "coins:5,direction=light,fakes=2", "coins:6,pans=3", "coins:4,genuine=1,at-most=1"),
    *("string-matching:3x3", "set-mastermind:2x3", "ask-mastermind:2x3,ask=both", "ask-mastermind:3x3,ask=none"),
    *("bags:4,coins=3", "group-testing:6,bad=2", "blackbox:4,marbles=2", "code777:2"),
]
MORE_LANGUAGES = [f"wordle:language={code}" for code in ("pt", "fr", "de", "it", "nl")]


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text, encoding="utf-8")


def wins(env, seed, **options):
    text, _ = env.reset(seed=seed, options=options)
    player, turns = player_for(text), int(re.search(r"You have (\d+) turns", text)[1])
    for _ in range(turns + 5):
        move = player.move()
        reply, reward, terminated, truncated, info = env.step(f"Let me think. <guess>{move}</guess>")
        if "error" in info:  # a dictionary has words that a game lacks
            assert "word" in reply and "It is one of" not in text, reply
            for each in getattr(player, "players", [player]):
                each.spare.pop(move, None)
            continue
        player.hear(move, reply)
        if terminated or truncated:
            return reward == 1
    return False


@pytest.mark.parametrize("spec", [*GAMES, *(pytest.param(spec, marks=pytest.mark.slow) for spec in MORE_LANGUAGES)])
def test_a_player_that_knows_only_the_prompt_wins(spec):
    env = gym.GameEnv(spec, max_guesses=40 if spec.endswith("x40") else None)
    assert [wins(env, seed) for seed in range(3)] == [True] * 3


def test_every_family_is_played():
    played = {spec.partition(":")[0] for spec in GAMES} | {"table", "attributes", "file", "saved"}
    assert {family.name for family in unriddle.list_games()} <= played


@pytest.mark.parametrize("spec", ["ab:3x6", "wordle:hard=yes", "dordle", "coins:6", "sizes.csv", "needs.csv"])
def test_the_prompt_of_a_task_is_that_of_the_environment_and_is_enough(spec):
    env = gym.GameEnv(spec)
    for task in unriddle.tasks(spec, 2, seed=1, candidates=(2, 12), effort=0.01):
        options = {"history": task.history, "secret": task.secret}
        assert env.reset(options=options) == (task.prompt, {"candidates": task.candidates})
        assert task.prompt in env.observation_space
        assert wins(env, 1, **options)


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        ("wordle:hard=yes", ["English word of 5 letters", "Hard mode", "6 turns", "costs no turn"]),
        ("needs.csv", ['"Spots" has the replies', "It costs 2", '"Open" costs 5', 'needs the steps ["Open"]']),
        (str(EXAMPLES / "pump.csv"), ['"Dry well" (relative chance 3)', "Spend as little", "uses up a turn"]),
        ("coins:6,balances=2", ["weigh2+1"]),
    ],
)
def test_the_prompt_has_what_good_play_needs_and_is_the_same_for_every_secret(spec, words):
    env = gym.GameEnv(spec)
    [text] = {env.reset(seed=seed)[0] for seed in range(3)}
    assert [each for each in words if each not in text] == []


def test_a_game_with_too_many_replies_to_list_asks_for_its_rules(caplog):
    game = unriddle.game_from(range(200), lambda guess, secret: (guess > secret) - (guess < secret))
    assert len(gym.GameEnv(game).reset()[0]) < 1000 and "option rules" in caplog.text
    assert gym.GameEnv(game, rules="Guess a number.").reset()[0].startswith("Guess a number.\n\nYou win")
