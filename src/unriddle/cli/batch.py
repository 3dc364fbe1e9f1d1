"""`grade --batch`: a line of JSON in, a line of JSON out."""

import dataclasses
import io
import json
import logging
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator

from unriddle import limits
from unriddle.advice.batch import GradedLine, grade_lines
from unriddle.advice.grade import Grader, Move, gradable
from unriddle.advice.summary import Summary
from unriddle.advice.transcript import Fault
from unriddle.children import private_input
from unriddle.cli.output import message, print_json
from unriddle.errors import InputError, Place, TooLargeError, UnriddleError
from unriddle.files import reading
from unriddle.front.json_output import grade_fields
from unriddle.games.game import Goal
from unriddle.games.history import read_excluded
from unriddle.games.rules import Rules, excluding
from unriddle.kinds.cache import Cache
from unriddle.kinds.registry import start
from unriddle.names import counted, natural_order
from unriddle.search.options import Options, Resources

_NOT_PASSED = "history", "guesses", "secret", "line", "error"
"""Of a line's fields: the game itself, and what would be taken for a word of the grader."""


def print_grades(
    path: str,
    *,
    summary: bool,
    by: str | None,
    with_best: bool,
    exclude: Iterable[str],
    game: str,
    goal: Goal | None,
    max_guesses: int | None,
    consistent: bool,
    weights: str | None,
    miss_cost: str | None,
    time_limit: float | None,
    effort: float | None,
    cache: bool,
    threads: int | None,
    memory: int | None,
) -> None:
    options, resources = Options(max_guesses=max_guesses), Resources(threads, memory, time_limit, effort=effort)
    rules = Rules.of(gradable(game, may_estimate=True), goal, consistent, weights, miss_cost)
    opening = start(excluding(rules, read_excluded(rules.game, exclude)), resources.budget)
    refused, is_empty, has_grade = [], True, False
    whole, groups = Summary(), defaultdict[str, Summary](Summary)

    def emit(line: GradedLine) -> None:
        nonlocal is_empty, has_grade
        is_empty = False
        if isinstance(line.outcome, UnriddleError):
            refused.append(line.number)
        elif line.outcome.grade.moves:
            has_grade = True
        if summary:
            whole.add(line.outcome)
            groups[json.dumps(line.fields.get(by or ""), sort_keys=True)].add(line.outcome)
        else:
            print(json.dumps(_fields(line, with_best)), flush=True)

    grade_lines(Grader(opening, options, resources, Cache(cache), with_best and not summary), _lines(path), emit)
    if is_empty:
        raise InputError("There is no game to grade. Give one JSON object on each line.")
    if summary and whole.faults:
        if by is not None and [*groups] == ["null"]:
            raise InputError(f"No line has a value for {by[:80]!r}, which --by names.")
        parts = [{"value": json.loads(value)} | groups[value].fields() for value in sorted(groups, key=natural_order)]
        print_json(whole.fields() | ({} if by is None else {"by": by, "groups": parts}))
    elif not has_grade:
        where = "Without --summary, the output" if summary else "The output"
        raise InputError(f"No line could be graded. {where} gives the error of each.")
    if refused:
        note = "%s could not be graded. The first is line %d."
        logging.getLogger("unriddle").warning(note, counted(len(refused), "line"), refused[0])


def _lines(path: str) -> Iterator[str]:
    name = "Standard input" if path == "-" else path
    if path == "-" and sys.stdin is None:
        raise InputError("Standard input is closed.")
    with private_input() if path == "-" else reading(path) as file:
        text = io.TextIOWrapper(file, "utf-8", "surrogateescape")
        is_first = True
        while line := text.readline(limits.MAX_FILE_BYTES):
            if len(line) == limits.MAX_FILE_BYTES:
                raise TooLargeError(f"{name} has a line of {limits.MAX_FILE_BYTES >> 20} MiB or more.")
            if "\0" in line:
                raise InputError(f"{name} is not text in UTF-8. Save it as JSON Lines in UTF-8.")
            bare = line.lstrip("\ufeff").strip()
            if is_first and bare in ("[", "[{"):
                raise InputError(f"{name} is a JSON array over several lines. Write one game on each line.")
            is_fence = bare.startswith("```")
            is_first = is_first and (is_fence or not bare)
            yield "" if is_fence else line
        text.detach()


def _fields(line: GradedLine, with_best: bool) -> dict[str, object]:
    passed = {key: value for key, value in line.fields.items() if key not in _NOT_PASSED}
    head = {"id": None, "line": line.number} | passed
    if isinstance(line.outcome, UnriddleError):
        return head | {"error": message(line.outcome.restated(place=Place(line=line.number)))}
    outcomes, fields = line.outcome.outcomes, grade_fields(line.outcome.grade, with_best)
    assert isinstance(fields["moves"], list)
    graded = iter(fields["moves"])
    moves = [
        {"row": row} | (_fault_fields(outcome, row, with_best) if isinstance(outcome, Fault) else next(graded))
        for row, outcome in enumerate(outcomes, 1)
    ]
    return head | fields | {"won": line.outcome.won, "moves": moves}


def _fault_fields(fault: Fault, row: int, with_best: bool) -> dict[str, object]:
    return dict.fromkeys(field.name for field in dataclasses.fields(Move) if with_best or field.name != "best") | {
        "guess": fault.guess,
        "reply": fault.reply,
        "ignores_replies": fault.ignores_replies,
        "fault": fault.kind,
        "error": f"{Place(row=row)}: {fault.cause}",
    }
