"""Seeded tasks, and their grades in bulk."""

import json

import pytest

import unriddle
from unriddle.cli import main


def lines(capsys, *words, code=0):
    assert main([*map(str, words)]) == code
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_a_seed_gives_these_tasks_and_a_larger_count_adds_to_them(capsys):
    found = lines(capsys, "tasks", "mastermind", "--count", 3, "--seed", 1)
    assert [(task["history"][0][0], task["secret"], task["candidates"]) for task in found] == [
        ("5556", "5213", 2),
        ("5254", "4226", 6),
        ("2565", "3516", 9),
    ]
    assert found == [json.loads(unriddle.to_json(task)) for task in unriddle.tasks("mastermind", 5, seed=1)[:3]]


def test_tasks_are_graded_and_have_the_values_of_rank():
    game = unriddle.load_game("mastermind:3x5")
    tasks = unriddle.tasks(game, 10, seed=2, candidates=(3, 40))
    assert [task.difficulty for task in tasks] == [1, 2, 3, 4, 5] * 2
    assert [task.candidates for task in tasks[:5]] == sorted({task.candidates for task in tasks[:5]})
    for task in tasks:
        fitting = [s for s in game.secrets if all(game.reply(guess, s) == reply for guess, reply in task.history)]
        assert task.secret in fitting and 3 <= len(fitting) == task.candidates <= 40 and task.proved
        ranked = unriddle.rank(game, task.history, guess=game.guesses).guesses
        assert task.par * task.candidates == ranked[0].total
        assert set(task.best) == {each.guess for each in ranked if each.total == ranked[0].total}


@pytest.mark.parametrize(
    "flags", ["--candidates 9-2", "--candidates x", "--candidates 28-30", "--count 0", "--seed -1"]
)
def test_bad_options(flags, capsys):
    assert lines(capsys, "tasks", "mastermind:3x3", *flags.split(), code=2) == []


@pytest.mark.parametrize("threads", [1, 2])
def test_a_task_with_guesses_is_graded_from_its_start(threads, tmp_path, capsys):
    tasks = lines(capsys, "tasks", "mastermind:3x4", "--count", 5)
    played = [task | {"guesses": [f"I will guess {task['best'][0]}."]} for task in tasks]
    (path := tmp_path / "games.jsonl").write_text("\n".join(map(json.dumps, played)))
    graded = lines(capsys, "grade", "mastermind:3x4", "--batch", path, "--no-best", "--threads", threads)
    for task, line in zip(tasks, graded, strict=True):
        [move] = line["moves"]
        assert (move["skill"], move["candidates"], "best" in move) == (0, task["candidates"], False)
        assert [line[key] for key in ("id", "par", "difficulty")] == [task[key] for key in ("id", "par", "difficulty")]
