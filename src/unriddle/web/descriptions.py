"""What the page needs to know to draw a game, and the editor's help with writing one."""

import re
from collections.abc import Callable
from contextlib import suppress

import unriddle
from unriddle.errors import InputError, NotFoundError, Place, TooLargeError
from unriddle.files import only_uploads
from unriddle.front.json_output import without_huge
from unriddle.games import catalogue
from unriddle.games.game import Game, one_board
from unriddle.games.lies import without_lies
from unriddle.games.logic.writer import write
from unriddle.games.offers import CodeFormat
from unriddle.games.pegs.colours import named_colours
from unriddle.games.prompts.people import rules_for_people
from unriddle.web.protocol import Fields
from unriddle.web.task import Task, option_in_words

_LISTED_QUESTIONS = 500
_CHECKING_SECONDS = 3.0
_EDITED = "my.game"
_ABSENT = "columns symbols length separator repeats rule colours replies questions measurements experiments alphabet"


def describe(game: Game) -> Fields:
    truthful, sentences = without_lies(game), []
    single = one_board(truthful)
    with suppress(TooLargeError):
        sentences = rules_for_people(game)
    fields = {
        "game": game.spec,
        "goal": game.goal,
        "lies": game.lies,
        "winning_reply": game.winning_reply,
        "secrets": _count(lambda: game.secret_count),
        "guesses": _count(lambda: game.guess_count) if game.traits.has_lists else None,
        "guess_words": game.traits.guess_words,
        "rules": sentences,
        **dict.fromkeys(_ABSENT.split()),
        **(_codes(single, codes) if (codes := game.code_format or single.code_format) else _questions(single)),
        "boards": game.boards and game.boards.count,
        "turns": game.traits.turns,
        "weighted": len(set(single.weights or ())) > 1,
        "table": game.table_rules is not None,
        "noisy": game.traits.has_risk,
        "names": [*dict.fromkeys(map(game.answer, game.secrets))] if game.traits.has_risk else None,
        **_attributes(single),
    }
    return without_huge(game, fields)


def _count(count: Callable[[], int]) -> int | None:
    with suppress(TooLargeError):
        return count()
    return None


def _attributes(game: Game) -> Fields:
    if not (columns := game.marked_columns):
        return {"attributes": None, "entries": None}
    all_equal = "G" * len(columns)
    entries = [
        {
            "name": name,
            "cells": [column.values_of(row) for column in columns],
            "has_twin": not game.is_win(game.parse_reply_to(name, all_equal)),
        }
        for row, name in enumerate(game.secrets)
    ]
    return {"attributes": [{"name": column.name, "marks": column.marks} for column in columns], "entries": entries}


def _codes(game: Game, codes: CodeFormat) -> Fields:
    named = {} if codes.is_words else named_colours(codes.symbols)
    return {
        "board": "tiles" if codes.has_tiles else "pegs",
        "words": codes.is_words,
        "symbols": [*codes.symbols],
        "length": codes.length,
        "separator": codes.separator,
        "spellings": codes.spellings,
        "repeats": codes.guesses_repeat,
        "rule": codes.rule,
        "colours": {codes.symbols[colour]: name for name, colour in reversed(named.items())} or None,
        "replies": None if codes.has_tiles else _counting_replies(game, codes),
    }


def _counting_replies(game: Game, codes: CodeFormat) -> list[str]:
    """Those that the rule can spell, which needs neither a list of secrets nor a kernel."""
    counts, replies = range(codes.length + 1), []
    by_pegs = [f"{black}A{white}B" for black in counts for white in counts[: len(counts) - black]]
    for text in by_pegs if codes.rule in ("pegs", "slot-counts") else [*map(str, counts), str(game.winning_reply)]:
        with suppress(InputError):
            replies.append(game.parse_reply(text))
    return [*dict.fromkeys(replies)]


def _questions(game: Game) -> Fields:
    fields: Fields = {"board": "questions", "words": False}
    if not game.traits.has_lists:
        return fields | {"replies": game.replies_to("")}
    if game.guess_count <= _LISTED_QUESTIONS:
        fields["questions"] = [{"name": guess, "replies": game.replies_to(guess)} for guess in game.guesses]
    if rules := game.table_rules:
        columns = [scale.column for scale in rules.scales.values()]
        fields["measurements"] = [{"name": column.name, "unit": column.unit} for column in columns]
        if "questions" not in fields:  # too many to pick from, but the advised one needs its buttons
            named = [name for name in rules.whole_questions if name not in rules.measurements]
            return fields | {"columns": [{"name": name, "replies": game.replies_to(name)} for name in named]}
    if reasoner := game.sat_reasoner:
        fields["alphabet"] = reasoner.description.alphabet
        fields["experiments"] = [
            {"name": kind.name, "arity": kind.arity, "replies": [*dict.fromkeys(o.name for o in kind.outcomes)]}
            for kind in reasoner.description.experiments
        ]
        kinds = {tuple(kind["replies"]) for kind in fields["experiments"]}
    elif game.winning_reply is None:
        kinds = {tuple(game.replies_to(guess)) for guess in game.guesses}
    elif game.marked_columns:  # each guess has its own replies
        kinds = set()
    else:
        kinds = {tuple(game.replies_to(game.reply_matrix.secret_at(0)))}
    return fields | {"replies": kinds.pop() if len(kinds) == 1 else None}


def check(task: Task) -> Fields:
    try:
        with only_uploads({_EDITED: task["text"].encode(errors="replace")}):
            game = unriddle.load_game(_EDITED)
        found = unriddle.info(game, time_limit=_CHECKING_SECONDS)
        _check_outcomes(found, task)
        return {"valid": True, "errors": [], "game": describe(game), "distinguishable": found.distinguishable}
    except NotFoundError:  # its remedy is a longer time limit, which the editor does not offer
        raise TooLargeError("The editor had no time to list or count the secrets. Use the command line.") from None
    except InputError as error:
        place = error.place or Place()
        message = f"{error.cause} {error.remedy.worded(option_in_words)}" if error.remedy else error.cause
        fault = {"line": place.line, "column": place.column, "message": message}
        return {"valid": False, "errors": [fault], "game": None, "distinguishable": None}


def _check_outcomes(found: unriddle.Info, task: Task) -> None:
    """Raises `InputError`, at the line of the experiment, unless every guess gets exactly one reply."""
    game = found.game
    if flaw := found.counterexample:
        assert game.sat_reasoner is not None
        name = re.escape(game.sat_reasoner.experiment_of(flaw.guess).name)
        heading = re.compile(rf"""^[^#]*\bEXPERIMENT\s*(['"]){name}\1""", re.IGNORECASE)
        lines = (at for at, line in enumerate(task["text"].split("\n"), 1) if heading.match(line))
        which = f"the outcomes {' and '.join(map(repr, flaw.outcomes))} hold" if flaw.outcomes else "no outcome holds"
        place = Place(_EDITED, next(lines, None))
        raise InputError(f"For the secret {flaw.secret} and the guess {flaw.guess}, {which}.", place=place)
    if found.well_formed is None:
        task.notices.append("There was no time to check that every guess gets exactly one outcome.")
    for group in found.confused or ():
        task.notices.append(f"No experiment tells these secrets apart: {'; '.join(group)}.")


def examples(task: Task) -> Fields:
    found = []
    for name in catalogue.BUILDERS:
        [family] = unriddle.list_games(name)
        game = unriddle.load_game(family.example)
        assert game.sat_reasoner is not None
        found.append({"name": family.example, "summary": family.summary, "text": write(game.sat_reasoner.description)})
    return {"examples": found}
