"""The command `grade`."""

from fractions import Fraction
from typing import Annotated

import typer

import unriddle
from unriddle.cli import options
from unriddle.cli.output import amount, has_prior, print_json, print_notices, print_table
from unriddle.cli.progress import show_progress
from unriddle.errors import InputError
from unriddle.front.json_output import grade_fields
from unriddle.names import figure, listing
from unriddle.results import figure_name


def grade(
    context: typer.Context,
    game: options.GameArgument,
    history: options.HistoryArgument = None,
    history_file: options.HistoryFileOption = None,
    secret: Annotated[
        str | None, typer.Option("--secret", metavar="SECRET", help="Work out the replies from this secret.")
    ] = None,
    batch: Annotated[
        str | None,
        typer.Option("--batch", metavar="FILE", help="Grade a game on each line of JSON Lines. - is standard input."),
    ] = None,
    summary: Annotated[
        bool, typer.Option("--summary", help="With --batch: print only the rates and the mean skill, with intervals.")
    ] = False,
    by: Annotated[
        str | None, typer.Option("--by", metavar="FIELD", help="With --summary: also for each value of this field.")
    ] = None,
    with_best: Annotated[bool, typer.Option("--best/--no-best", help="List the best guesses of each move.")] = True,
    goal: options.GoalOption = None,
    max_guesses: options.MaxGuessesOption = None,
    consistent: options.ConsistentOption = False,
    exclude: options.ExcludeOption = None,
    weights: options.WeightsOption = None,
    miss_cost: options.MissCostOption = None,
    time_limit: options.MoveTimeOption = None,
    effort: options.EffortOption = None,
    cache: options.CacheOption = True,
    threads: options.ThreadsOption = None,
    memory: options.MemoryOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Grade each move of a game, with luck apart from skill.

    A move's regret is the total after it, less the best total. --time-limit or --effort is for each search.
    Bare guesses take their replies from --secret, or from a pasted share text.

    \b
    Example:
      unriddle grade mastermind 1111=3A0B 1112=3A0B 1134=3A0B
      unriddle grade mastermind 1122 1344 3526 --secret 3526
      unriddle grade mastermind --batch examples/games.jsonl
    """
    keywords = options.passed_on(context, "history", "history_file", "secret", "batch", "summary", "by", "with_best")
    keywords["exclude"] = exclude or ()
    if (summary and batch is None) or (by is not None and not summary):
        raise InputError("--summary needs --batch FILE." if summary else "--by needs --batch FILE and --summary.")
    if batch is not None:
        if history or history_file or secret is not None:
            raise InputError("With --batch each line holds its own moves and secret. Give none beside it.")
        from unriddle.cli.batch import print_grades

        print_grades(batch, summary=summary, by=by, with_best=with_best, **keywords)
        return
    with show_progress() as progress:
        result = unriddle.grade(
            history=options.typed_history(history, history_file), secret=secret, progress=progress, **keywords
        )
    if as_json:
        print_json(grade_fields(result, with_best))
    else:
        print_grade(result, with_best)


def print_grade(result: "unriddle.Grade", with_best: bool = True) -> None:
    left = "Likely words" if any(move.likely for move in result.moves) else "Candidates"
    header = "Move", left, "Bits (mean)", figure_name(result, "Regret"), "Skill", "Luck", "Best"
    print_notices(result.notices)
    game, rows = result.game, [[*header], *map(_row, result.moves)]
    if has_prior(game):
        rows = [[*row[:3], *row[4:]] for row in [[*header[:-1], "We would play"], *rows[1:]]]
    sides = "<" + ">" * (len(rows[0]) - 2)
    print_table(rows if with_best else [row[:-1] for row in rows], sides + "<" * with_best)
    skills, lucks = [move.skill for move in result.moves], [move.luck for move in result.moves]
    if result.par is not None and None not in skills + lucks:
        skill, luck = (_signed(sum(filter(None, values), Fraction())) for values in (skills, lucks))
        length = f"This game took {result.length}" if result.finished else "So far"
        par = f"{float(result.par):.2f} {result.game.traits.guess_words[1].lower()}"
        if game.traits.has_risk:
            par, length = f"a risk of {amount(result.par)}", "In this game"
        elif game.traits.has_costs:
            par = f"a cost of {amount(result.par)}"
            paid = game.cost_of([(move.guess, move.reply) for move in result.moves])
            length = f"This game cost {amount(paid)}" if result.finished else length
        print(f"\nBest play averages {par}. {length}: skill {skill}, luck {luck}.")
    if result.length > len(result.moves):
        print("The outcome that settled the answer is charged one more move.")
    if any(move.regret is None for move in result.moves):
        is_open = game.table_rules is not None and any(m.regret is None and not m.proved for m in result.moves)
        is_limited = game.traits.turns is None and not is_open
        print(
            "- The options could not be met after this guess." if is_limited else "- No average is known for this move."
        )
    if game.table_rules and all(move.regret is None and not move.proved for move in result.moves):
        print("No whole key was found in the time, so the best questions are estimates.")
    elif (game.boards or game.traits.has_random_lies) and not all(move.proved for move in result.moves):
        print("Not every move was searched in full, so skill and luck are estimates.")
    elif not all(move.proved for move in result.moves):
        cause = "Not every move was searched in full" if game.traits.turns else "Time ran out"
        print(f"{'' if has_prior(game) else '~ '}{cause}, so this compares the best strategies found.")
    if result.basis:
        print(f"The grades are for {result.basis}.")


def _row(move: "unriddle.Move") -> list[str]:
    return [
        f"{move.guess}={move.reply}",
        f"{figure(move.likely or move.candidates)} > {figure(move.likely_remaining or move.remaining)}",
        f"{move.information:.2f} ({move.expected_information:.2f})",
        "-" if move.regret is None else f"{'' if move.proved else '~'}{amount(move.regret)}",
        _signed(move.skill),
        _signed(move.luck),
        listing(move.best, 3),
    ]


def _signed(guesses: Fraction | None) -> str:
    return "-" if guesses is None else f"{float(guesses):+.2f}" if guesses else "0"
