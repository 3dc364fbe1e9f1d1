"""Arguments and options that commands share. The library checks their values."""

import re
from fractions import Fraction
from typing import Annotated, Any, Literal

import typer

from unriddle.budget import USUAL_TIME_LIMIT
from unriddle.choices import Heuristic, Method, Objective


def parse_size(text: str) -> int:
    """Bytes from 512M, 2GiB or 1.5 gb. Every unit is a power of 1024."""
    found = re.fullmatch(r"(\d{1,18}(?:\.\d{1,18})?)\s*(?:([KMGT])I?)?B?", text.strip().upper())
    if not found:
        raise typer.BadParameter(f"{text[:40]!r} is not a size such as 512M or 2GiB.")
    return int(Fraction(found[1]) * 1024 ** " KMGT".index(found[2] or " "))


def passed_on(context: typer.Context, *kept: str) -> dict[str, Any]:
    """The command's values as keywords for the library, without --json and those that the command deals with."""
    return {name: value for name, value in context.params.items() if name not in ("as_json", *kept)}


def typed_history(history: list[str] | None, file: str | None) -> list[str]:
    """The arguments, and then the lines of the file."""
    from unriddle.files import read_input

    lines = [] if file is None else read_input(file).splitlines()
    return [*(history or ()), *(line.strip() for line in lines if line.strip())]


GameArgument = Annotated[
    str, typer.Argument(metavar="GAME", help="Such as mastermind:5x8, ab, words:5, number:100 or a table.csv.")
]
HistoryArgument = Annotated[
    list[str] | None, typer.Argument(metavar="[GUESS=REPLY]...", help="The moves so far, such as 1122=1A0B.")
]
HistoryFileOption = Annotated[
    str | None,
    typer.Option(
        "--history", metavar="FILE", help="More moves, one on each line, or a share text. - is standard input."
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]
ObjectiveOption = Annotated[
    Objective | None,
    typer.Option("--objective", help="What to play for. Default: average, or worst in a game with lies."),
]
WithinOption = Annotated[
    int | None,
    typer.Option("--within", metavar="K", help="For chance: win within K guesses. Default: the game's own turns."),
]
GoalOption = Annotated[
    Literal["reveal", "determine"] | None,
    typer.Option("--goal", help="Must the secret be guessed, or is knowing it enough? Peg games default to reveal."),
]
MethodOption = Annotated[Method, typer.Option("--method", help="Only exact proves its result; the others are quicker.")]
MaxGuessesOption = Annotated[
    int | None, typer.Option("--max-guesses", metavar="N", help="No secret may need more guesses than this.")
]
ConsistentOption = Annotated[bool, typer.Option("--consistent", help="Guess only what could still be the secret.")]
FirstOption = Annotated[str | None, typer.Option("--first", metavar="GUESS", help="Open with this guess.")]
ExcludeOption = Annotated[
    list[str] | None,
    typer.Option("--exclude", metavar="GUESS", help="Strike out a guess that the game refused. May be repeated."),
]
WeightsOption = Annotated[
    str | None,
    typer.Option(
        "--weights",
        metavar="FILE",
        help="How likely each secret is, as CSV or JSON, or equal. FILE,others=0 weighs the unlisted.",
    ),
]
ThreadsOption = Annotated[int | None, typer.Option("--threads", metavar="N", help="Default: one for each core.")]
MemoryOption = Annotated[
    int | None,
    typer.Option("--memory", metavar="SIZE", parser=parse_size, help="Memory for the search, such as 512M or 2GiB."),
]
TimeLimitOption = Annotated[
    float | None, typer.Option("--time-limit", metavar="S", help="After this many seconds, settle for the best so far.")
]
MoveTimeOption = Annotated[
    float | None,
    typer.Option(
        "--time-limit",
        metavar="S",
        callback=lambda seconds: USUAL_TIME_LIMIT if seconds is None else seconds,
        help=f"Seconds until it settles for the best so far. Default: {USUAL_TIME_LIMIT:g}, or none with --effort.",
    ),
]
EffortOption = Annotated[
    float | None,
    typer.Option(
        "--effort", metavar="N", help="Limit the work, for the same answer on any machine. 1 is about a second."
    ),
]
CacheOption = Annotated[bool, typer.Option("--cache/--no-cache", help="Keep solved positions in your cache folder.")]
StrategyOption = Annotated[
    str | None, typer.Option("--strategy", metavar="FILE", help="Follow this strategy for as long as the game does.")
]
HeuristicOption = Annotated[
    Heuristic | None,
    typer.Option("--heuristic", help="For two-phase: what ranks the guesses. Default: entropy."),
]
BranchingOption = Annotated[
    int | None, typer.Option("-k", "--branching", metavar="K", help="For two-phase: guesses tried. Default: 32.")
]
DepthOption = Annotated[
    int | None, typer.Option("-d", "--depth", metavar="D", help="For two-phase: levels that branch. Default: all.")
]
OutputOption = Annotated[str | None, typer.Option("-o", "--output", metavar="FILE", help="Write the strategy here.")]
PlotOption = Annotated[
    str | None, typer.Option("--plot", metavar="FILE", help="Draw the result as .svg or .png. Needs the extra plot.")
]
StrategyArgument = Annotated[str, typer.Argument(metavar="FILE", help="A strategy file. Its notation is detected.")]
GameOption = Annotated[
    str | None, typer.Option("--game", metavar="GAME", help="The game, where the file names none or another.")
]
ToOption = Annotated[
    str | None,
    typer.Option(
        "--to",
        metavar="NOTATION",
        help="json, irving, huang, arai, selby, paths or dot; for people, key (.md), html or svg. "
        "Default: the output's extension if it is one, else json.",
    ),
]
MissCostOption = Annotated[
    str | None,
    typer.Option(
        "--miss-cost",
        metavar="C",
        help="With errors or chances: what a wrong name costs. Default: ten times the cost of all questions.",
    ),
]
AccuracyOption = Annotated[
    str | None,
    typer.Option("--accuracy", metavar="P", help="With errors or chances: be right this often, such as 97%."),
]
