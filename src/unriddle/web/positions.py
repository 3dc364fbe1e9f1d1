"""Where a game in progress stands. It needs no search."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

from unriddle.errors import ContradictionError, InputError, TooLargeError
from unriddle.front.json_output import nearest_fields, without_huge
from unriddle.games.game import as_goal
from unriddle.games.history import parse_played, read_rows
from unriddle.games.rules import Rules
from unriddle.games.shares import with_share_text
from unriddle.games.subgame import without
from unriddle.kinds.details import Details
from unriddle.kinds.position import Position
from unriddle.kinds.registry import after_or_nearest, start
from unriddle.names import right_so_often
from unriddle.strategy.replay import legal_guess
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
        last = after_or_nearest(here, rows)  # a contradiction is diagnosed with all the rows
        answer, widened = last.answer, last.notices
        with suppress(ContradictionError):  # the steps end where no row of a table fits
            for row, step in zip(rows, steps, strict=True):
                step.update(before=here.count, after=0, cells=_sizes(here, step["guess"]))
                here = here.after([row])
                step.update(after=here.count)
        here = here if last.fits else last
    details = here.details() if here else Details()
    accuracy = here.final_value.accuracy if here and answer is not None else None
    fields = {
        "game": game.spec,
        "history": rows,
        "candidates": here and here.count,
        "likely": here and here.likely,
        "remaining": _first(here.names()) if here else [],
        "steps": steps,
        "split": guess and {"guess": guess, "cells": here and _sizes(here, guess)},
        "over": answer is not None,
        "answer": answer,
        "widened": widened,
        "length": here.length if here else len(rows),
        "likeliest": (here.chances if game.traits.has_risk else here.likeliest)(_NAMED) if here else [],
        "boards": [{"candidates": len(words), "remaining": _first(words)} for words in details.boards],
        **(nearest_fields(details) if details.nearest else {}),
        "notes": details.notes if accuracy is None else (right_so_often("This answer", accuracy), *details.notes),
    }
    return without_huge(game, fields)


def shared_rows(task: Task) -> Fields:
    """The rows of a share text that stands beside its guesses, whether or not a secret fits them."""
    game, pasted = task.game(), [task["text"]]
    if with_share_text(game, pasted) == pasted:
        raise InputError("That has no grid of coloured squares. Paste all that the game's Share button copies.")
    return {"history": read_rows(game, pasted)}


def _first(names: Iterable[str]) -> list[str]:
    return [*islice(names, _NAMED)]


def _sizes(here: Position, guess: str) -> dict[str, int] | None:
    """The largest first. None where replies depend on earlier rows, as on several boards: they are too many."""
    if here.game.traits.reply_depends_on or not here.fits:
        return None
    if here.game.traits.has_average:
        sizes = here.reply_counts(guess)
    else:  # a candidate also counts for the replies that it could give as a lie
        sizes = {reply: cell.count for reply, cell in here.split(guess).items()}
    return dict(sorted(sizes.items(), key=lambda item: -item[1]))
