"""The command `rank`."""

import math
from typing import Annotated

import typer

import unriddle
from unriddle.cli import options
from unriddle.cli.output import amount, print_facts, print_json, print_notices, print_table
from unriddle.cli.progress import show_progress
from unriddle.front.json_output import ranking_fields
from unriddle.names import figure, percent
from unriddle.results import qualified


def rank(
    context: typer.Context,
    game: options.GameArgument,
    history: options.HistoryArgument = None,
    history_file: options.HistoryFileOption = None,
    top: Annotated[int | None, typer.Option("--top", metavar="N", help="The best N guesses. Default: 10.")] = None,
    every: Annotated[bool, typer.Option("--all", help="Every legal guess.")] = False,
    guess: Annotated[
        list[str] | None, typer.Option("--guess", "--first", metavar="GUESS", help="Only this guess. May be repeated.")
    ] = None,
    objective: options.ObjectiveOption = None,
    within: options.WithinOption = None,
    goal: options.GoalOption = None,
    max_guesses: options.MaxGuessesOption = None,
    consistent: options.ConsistentOption = False,
    exclude: options.ExcludeOption = None,
    weights: options.WeightsOption = None,
    miss_cost: options.MissCostOption = None,
    method: options.MethodOption = "exact",
    heuristic: options.HeuristicOption = None,
    branching: options.BranchingOption = None,
    depth: options.DepthOption = None,
    time_limit: options.MoveTimeOption = None,
    effort: options.EffortOption = None,
    cache: options.CacheOption = True,
    threads: options.ThreadsOption = None,
    memory: options.MemoryOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Give the value of the best guesses, of named ones, or of all.

    Each guess is valued by the best play after it. Its regret is what it loses against the best guess.

    \b
    Example:
      unriddle rank mastermind 1122=1A0B 1344=0A1B
      unriddle rank mastermind 1122=1A0B 1344=0A1B --guess 3526 --guess 1111
    """
    keywords = options.passed_on(context, "history", "history_file", "every", "guess", "exclude")
    with show_progress() as progress:
        ranking = unriddle.rank(
            history=options.typed_history(history, history_file),
            all=every,
            guess=guess or (),
            exclude=exclude or (),
            progress=progress,
            **keywords,
        )
    if as_json:
        print_json(ranking_fields(ranking))
        return
    print_notices(ranking.notices)
    if not ranking.guesses:
        print("The game is over.")
        return
    was_hurried = method == "exact" and (effort or ranking.seconds > (time_limit or math.inf) / 2)
    more = "; a greater --effort may help" if effort else "; a longer --time-limit may help"
    print_facts(_facts(ranking, bool(guess), more if was_hurried else ""))
    print()
    header, rows = ranking.table()
    print_table([header, *rows], "".join("<" if name in ("Guess", "Note") else ">" for name in header))


def _facts(ranking: "unriddle.Ranking", is_named: bool, hint: str) -> dict[str, object]:
    standing = qualified(ranking, "proved") + (f" for {ranking.basis}" if ranking.basis else "")
    if not ranking.optimal:
        standing = "the best found, not proved" + hint
    facts: dict[str, object] = {"Candidates": figure(ranking.count), "Values": standing}
    if is_named and (best := ranking.best) and (best.average or best.worst or best.risk):
        value = f"average {float(best.average):.4f}" if best.average else f"at worst {best.worst}"
        value = value if best.cost is None else f"cost {amount(best.cost)}"
        value = value if best.risk is None else f"risk {amount(best.risk)}"
        value = value if best.chance is None else f"chance {percent(float(best.chance), 2)}, {value}"
        facts["Best found" if best.regret is None else "Best"] = f"{best.guess}, {value}"
    return facts
