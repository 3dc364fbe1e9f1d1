"""The list of a worker's tasks, and those that are one call of the library."""

from collections.abc import Callable
from dataclasses import asdict
from typing import get_args

import unriddle
from unriddle import limits, stopping
from unriddle.budget import DefaultSeconds
from unriddle.errors import TooLargeError
from unriddle.front import compilation
from unriddle.front.json_output import advice_fields, fields_of, grade_fields, ranking_fields, solution_fields
from unriddle.games.history import parse_rows, replied
from unriddle.search.objective import objective_within
from unriddle.strategy.notations.registry import notations, notations_for
from unriddle.web import descriptions as boards
from unriddle.web import matches, positions, trees
from unriddle.web.corrections import with_choice
from unriddle.web.grids import grid_fields
from unriddle.web.protocol import Fields
from unriddle.web.task import Task
from unriddle.web.versions import carried

_RULES = "goal", "max_guesses", "consistent", "weights", "miss_cost"
_OPTIONS = *_RULES, "accuracy", "objective", "within", "first", "method", "heuristic", "branching", "depth"
_USUAL_SECONDS = DefaultSeconds(5)


def _choices(task: Task) -> Fields:
    return {
        "games": [*map(asdict, unriddle.list_games())],
        "objectives": get_args(unriddle.Objective),
        "methods": get_args(unriddle.Method),
        "heuristics": get_args(unriddle.Heuristic),
        "notations": [*notations()],
        "absent_codemakers": matches.ABSENT,
    }


def _limits(task: Task) -> Fields:
    given = task.given("time_limit", "effort")
    if given.get("time_limit", 0) > limits.MAX_ADVICE_SECONDS:
        raise TooLargeError(f"Here the time limit can be at most {limits.MAX_ADVICE_SECONDS} s. Use the command line.")
    if given.get("effort", 0) > limits.MAX_ADVICE_SECONDS:
        raise TooLargeError(f"Here the effort can be at most {limits.MAX_ADVICE_SECONDS}. Use the command line.")
    return given or {"time_limit": _USUAL_SECONDS}


def _advise(task: Task) -> Fields:
    history, options = task.get("history", ()), task.given(*_OPTIONS, "exclude")
    advice = unriddle.advise(task.game(), history, **_limits(task), **options)
    task.state_accuracy("The answer that play from here ends on" if advice.guess else "This answer", advice.accuracy)
    return advice_fields(advice)


def _rank(task: Task) -> Fields:
    history, options = task.get("history", ()), task.given(*_RULES, "objective", "within", "exclude", "top")
    return ranking_fields(unriddle.rank(task.game(), history, **_limits(task), **options))


def _grade(task: Task) -> Fields:
    game, history = task.game(), task.get("history", ())
    options = task.given(*_RULES, "secret", "exclude")
    return grade_fields(unriddle.grade(game, history, **_limits(task), **options))


def _static(task: Task) -> Fields:
    """`history` has guesses to check, or guesses with replies to decode."""
    game, rows = task.game(), task.get("history")
    if not rows:
        seconds = _limits(task).get("time_limit", _USUAL_SECONDS)
        return fields_of(unriddle.static(game, time_limit=seconds, **task.given("seed")))
    use = unriddle.decode_static if replied(parse_rows(game, rows)) else unriddle.check_static
    return fields_of(use(game, rows))


def _table(task: Task) -> Fields:
    return grid_fields(task["game"])


def _correct(task: Task) -> Fields:
    if "earlier" in task.fields:
        return carried(task["earlier"], task["game"])
    return {"game": with_choice(task["game"], task["choice"]), "lost": []}


def _info(task: Task) -> Fields:
    return fields_of(unriddle.info(task.game(), time_limit=_USUAL_SECONDS))


def _solve(task: Task) -> Fields:
    def report(progress: unriddle.Progress) -> None:
        stopping.obey()
        task.report({"progress": asdict(progress)})

    try:
        solution = unriddle.solve(task.game(), progress=report, **task.given(*_OPTIONS, "time_limit", "effort"))
    except unriddle.Interrupted as interruption:
        solution = interruption.solution
    task.state_accuracy("This key", solution.accuracy)
    game = solution.game
    measure = objective_within(game, solution.objective, solution.within).measure
    last = unriddle.Progress(
        "cost" if game.traits.has_costs and measure != "risk" else measure,
        solution.lower_bound,
        solution.value,
        solution.nodes,
        solution.seconds,
        weighted=solution.weighted,
        weight=round(solution.total / solution.average) if solution.total and solution.average else None,
    )
    return solution_fields(solution) | {
        "notations": notations_for(solution.strategy.game, solution.strategy.goal),
        "strategy": trees.as_text(solution.strategy, "json"),
        "progress": asdict(last),
        "guess_words": game.traits.guess_words,
        "turns": game.traits.turns,
    }


def _compile(task: Task) -> Fields:
    compilation.run(compilation.common_jobs())
    return {}


TASKS: dict[str, Callable[[Task], Fields]] = {
    "compile": _compile,
    "choices": _choices,
    "examples": boards.examples,
    "game": lambda task: boards.describe(task.game()),
    "check": boards.check,
    "info": _info,
    "table": _table,
    "correct": _correct,
    "position": positions.position,
    "share": positions.shared_rows,
    "advise": _advise,
    "rank": _rank,
    "play": matches.play,
    "grade": _grade,
    "static": _static,
    "solve": _solve,
    "tree": trees.tree,
    "follow": trees.follow,
    "convert": trees.convert,
}
