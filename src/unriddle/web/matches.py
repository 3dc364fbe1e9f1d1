"""The codemaker's next reply. The server keeps no match: the seed gives the same secret and lies in every request."""

import random
from contextlib import suppress
from functools import lru_cache

from unriddle import limits
from unriddle.analysis.equilibrium.mixtures import SecretGroups, check_game
from unriddle.budget import DefaultSeconds
from unriddle.errors import ContradictionError, InputError, TooLargeError, unknown
from unriddle.front.json_output import without_huge
from unriddle.games.game import Game
from unriddle.games.history import TypedHistory, false_rows
from unriddle.games.rules import Rules
from unriddle.kinds.cache import Cache
from unriddle.kinds.registry import locate
from unriddle.machine import IS_BROWSER
from unriddle.play.codemakers import Devil, draw_hard_secret, draw_secret
from unriddle.play.match import Match, StagedMatch
from unriddle.search.options import Resources
from unriddle.web.protocol import Fields
from unriddle.web.task import Task

_CODEMAKERS = "random", "equilibrium", "devil"
ABSENT = {"equilibrium": "The equilibrium cannot run in a browser: it needs unriddle installed."} if IS_BROWSER else {}
"""The codemakers that this machine lacks, each with the reason. HiGHS has no wheel for Pyodide."""
_THINKING_SECONDS = 5.0


def play(task: Task) -> Fields:
    match = _rescored(task) if task.get("rescore") else _resume(task, task.get("history", ()))
    guess = reply = None
    if task.get("guess") is not None:
        try:
            match.guess(task["guess"])
        except InputError as error:
            raise InputError(error.cause, remedy=error.remedy) from None  # the page shows it beside its row
        guess, reply = match.history[-1]
    name = task.get("name", match.position.answer if match.game.traits.has_risk else None)
    if name is not None:
        match.name(name)
    over = task.get("give_up", False) or match.is_over
    fields = {
        "guess": guess,
        "reply": reply,
        "history": match.history,
        "candidates": match.position.count,
        "likely": match.position.likely,
        "over": over,
        "secret": match.secret if over else None,
        "false_rows": false_rows(match.game, match.history, match.secret) if over else {},
        "named": name and match.position.answer,
        "won": match.won,
        "length": match.position.length,
    }
    return without_huge(match.game, fields)


def _rescored(task: Task) -> Match:
    """Rows that do not fit these rules and this codemaker keep their guesses, and get new replies."""
    history = task.get("history", ())
    with suppress(InputError, ContradictionError):
        return _resume(task, history)
    match = _resume(task, ())
    for row in history:
        if not (isinstance(row, list) and row):
            raise InputError("To be scored again, each row should be a list that starts with its guess.")
        if not match.is_over:
            match = _resume(task, match.history)
            match.guess(row[0])
    task.notices.append("Your guesses were scored again under the new rules.")
    return _resume(task, match.history)


def _resume(task: Task, history: TypedHistory) -> Match:
    game, codemaker = task.game(), task.get("codemaker", "random")
    if codemaker not in _CODEMAKERS:
        raise unknown("codemaker", codemaker, _CODEMAKERS)
    if codemaker in ABSENT:
        raise InputError(f"{ABSENT[codemaker]} Choose another opponent.")
    here = locate(Rules.of(game, task.get("goal")), history)
    if codemaker == "devil":
        resources = Resources(time_limit=DefaultSeconds(_THINKING_SECONDS), effort=task.get("effort"))
        return StagedMatch(here, devil=Devil(resources, Cache()))
    if codemaker == "equilibrium" and game.traits.has_risk:
        raise InputError("The replies of this table come by chance, so it has no equilibrium. Choose another opponent.")
    if codemaker == "equilibrium":
        _refuse_hopeless(game)
        secret = draw_hard_secret(game, True, task["seed"], here.rules.goal)
    else:
        secret = draw_secret(game, seed=task["seed"], **task.given("weights"))
    return StagedMatch(here, secret=secret, liar=random.Random(f"{task['seed']} {len(here.history)}"))


@lru_cache(maxsize=1)  # every move and every rescored row asks about the same game
def _refuse_hopeless(game: Game) -> None:
    """An equilibrium takes an exact search or more for each class of secrets."""
    is_large = game.secret_count > limits.MAX_EQUILIBRIUM_SECRETS
    if not is_large:
        check_game(game)
    if is_large or len(SecretGroups(game).sizes) > limits.MAX_EQUILIBRIUM_CLASSES:
        raise TooLargeError("The equilibrium of this game would take too long to find. Choose another opponent.")
