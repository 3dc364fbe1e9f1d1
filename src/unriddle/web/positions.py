"""Where a game in progress stands. It needs no search."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

from unriddle.errors import TooLargeError
from unriddle.games.game import as_goal
from unriddle.games.history import parse_played, read_rows
from unriddle.games.rules import Rules
from unriddle.games.subgame import without
from unriddle.kinds.position import Position
from unriddle.kinds.registry import start
from unriddle.strategy.verifier.replay import legal_guess
from unriddle.web.protocol import Fields
from unriddle.web.task import Task

_NAMED = 300


def position(task: Task) -> Fields:
    game = task.game()
    rows = read_rows(game, task.get("history", ()))
    if excluded := {parse_played(game, text) for text in task.get("exclude", ())}:
        game = without(game, excluded - {guess for guess, reply in rows if game.is_win(reply)})
    guess = legal_guess(game, task["guess"], rows) if task.get("guess") else None
    steps: list[Fields] = [{"guess": g, "reply": r, "before": None, "after": None, "cells": None} for g, r in rows]
    answer = rows[-1][0] if rows and rows[-1][1] == game.winning_reply else None
    here, widened = None, tuple[str, ...]()
    with suppress(TooLargeError):
        here = start(Rules(game, as_goal(task.get("goal", game.goal))))
    if here is not None:
        last = here.after(rows)  # a contradiction is diagnosed with all the rows
        answer, widened = last.answer, last.notices
        for row, step in zip(rows, steps, strict=True):
            before, here = here, here.after([row])
            step.update(before=before.count, after=here.count, cells=_sizes(before, step["guess"]))
    return {
        "game": game.spec,
        "history": rows,
        "candidates": here and here.count,
        "remaining": _first(here.names()) if here else [],
        "steps": steps,
        "split": guess and {"guess": guess, "cells": here and _sizes(here, guess)},
        "over": answer is not None,
        "answer": answer,
        "widened": widened,
        "length": here.length if here else len(rows),
        "likeliest": here.likeliest(_NAMED) if here else [],
        "boards": [{"candidates": len(words), "remaining": _first(words)} for words in here.boards()] if here else [],
        "notes": here.knowledge.notes if here and here.knowledge and answer is not None else [],
    }


def _first(names: Iterable[str]) -> list[str]:
    return [*islice(names, _NAMED)]


def _sizes(here: Position, guess: str) -> dict[str, int] | None:
    """The largest first. Several boards have too many replies to show."""
    if here.game.boards:
        return None
    sizes = here.reply_counts(guess) if here.knowledge else {r: cell.count for r, cell in here.split(guess).items()}
    return dict(sorted(sizes.items(), key=lambda item: -item[1]))
