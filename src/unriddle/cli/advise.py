"""The command `advise`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

import unriddle
from unriddle.cli import options
from unriddle.cli.output import (
    amount,
    cost_facts,
    has_prior,
    print_facts,
    print_json,
    print_notices,
    risk_facts,
    wins_line,
)
from unriddle.cli.progress import show_progress
from unriddle.front.json_output import LISTED, advice_fields
from unriddle.names import figure, listing, percent
from unriddle.results import figure_name, qualified

if TYPE_CHECKING:
    from unriddle import Advice
    from unriddle.kinds.details import Doubt


def advise(
    context: typer.Context,
    game: options.GameArgument,
    history: options.HistoryArgument = None,
    history_file: options.HistoryFileOption = None,
    objective: options.ObjectiveOption = None,
    within: options.WithinOption = None,
    goal: options.GoalOption = None,
    max_guesses: options.MaxGuessesOption = None,
    consistent: options.ConsistentOption = False,
    first: Annotated[
        str | None, typer.Option("--first", metavar="GUESS", help="Weigh up this as the next guess.")
    ] = None,
    exclude: options.ExcludeOption = None,
    weights: options.WeightsOption = None,
    miss_cost: options.MissCostOption = None,
    accuracy: options.AccuracyOption = None,
    method: options.MethodOption = "exact",
    heuristic: options.HeuristicOption = None,
    branching: options.BranchingOption = None,
    depth: options.DepthOption = None,
    strategy: options.StrategyOption = None,
    time_limit: options.MoveTimeOption = None,
    effort: options.EffortOption = None,
    cache: options.CacheOption = True,
    threads: options.ThreadsOption = None,
    memory: options.MemoryOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Say what to guess next, from any position.

    --max-guesses and --within count the guesses already made, and --first weighs up a next guess of your own.

    \b
    Example:
      unriddle advise wordle salet=BYBBY
      unriddle advise mastermind 1234=1A1B 1356=2A0B
      unriddle advise mastermind,lies=1 1122=1A0B 1344=0A1B 3526=1A2B
    """
    forced, keywords = first is not None, options.passed_on(context, "history", "history_file", "first", "exclude")
    try:
        with show_progress() as progress:
            advice = unriddle.advise(
                history=options.typed_history(history, history_file),
                first=first,
                exclude=exclude or (),
                progress=progress,
                **keywords,
            )
    except unriddle.NoStrategyError as error:
        # A limit that cannot be promised is an error, but the player still gets a move. In JSON the error carries it.
        if error.advice is not None and not as_json:
            _print_advice(error.advice, forced, has_strategy=False, is_worst=False)
        raise
    if as_json:
        print_json(advice_fields(advice))
        return
    if not advice.fits:
        _print_nearest(advice, forced)
        return
    if not advice.game.traits.has_average:
        print_facts(_doubt_facts(advice, forced, strategy is not None) | _turn_facts(advice))
        _print_doubts(advice)
        return
    if advice.game.traits.has_risk:
        print_notices(advice.notices)
        print_facts(_chance_facts(advice, forced, strategy is not None))
        return
    _print_advice(advice, forced, has_strategy=strategy is not None, is_worst=objective == "worst")
    if advice.estimate and max_guesses is not None:
        limit = "--effort" if effort else "--time-limit"
        print(f"\nNo strategy was found that shows a finish within {max_guesses}. One may exist: raise {limit}.")
    if advice.reason and not forced:
        print(f"\n{advice.reason}")


def _print_nearest(advice: "Advice", forced: bool) -> None:
    print(*advice.notices, sep="\n  ", end="\n\n")
    if advice.guess is not None:
        purpose = "your choice" if forced else "to tell the nearest apart"
        print_facts({"First": ", then ".join(advice.steps) or None, "Ask": f"{advice.guess} ({purpose})"})
        return
    several = "No further question is of help. " if advice.nearest_count > 1 else ""
    print(f"{several}Check the replies that differ.", *(f"Notes: {note}" for note in advice.notes), sep="\n")


def _print_advice(advice: "Advice", forced: bool, has_strategy: bool, is_worst: bool) -> None:
    print_notices(advice.notices)
    print_facts(_facts(advice, forced, has_strategy, is_worst) | _turn_facts(advice))


def _facts(advice: "Advice", forced: bool, has_strategy: bool, is_worst: bool) -> dict[str, object]:
    rival = advice.candidate
    facts: dict[str, object] = {
        "Candidates": _counted(advice.candidates)
        if advice.candidates
        else figure(advice.count)
        if advice.count
        else "not counted in the time"
    }
    if advice.guess is None:
        return facts | {"Answer": f"{advice.answer}; the game is over", "Notes": "; ".join(advice.notes) or None}
    facts |= _likeliest_facts(advice)
    for number, words in enumerate(advice.boards, 1):
        facts[f"Board {number}"] = _counted(words) if words else "solved"
        if advice.likely_by_board and (likely := advice.likely_by_board[number - 1]) < len(words):
            facts[f"Board {number}"] = f"{likely} likely of {_counted(words)}"
    facts["Letters"], facts["First"] = advice.letters, ", then ".join(advice.steps) or None
    if advice.estimate:
        standing = "your choice" if forced else "an estimate, not proved best"
        standing += "; the game has left the strategy" if has_strategy and not forced else ""
        measure = "the worst case" if is_worst else f"the {figure_name(advice, 'total')}"
        if advice.game.traits.has_costs:
            measure = "the worst cost" if is_worst else "the expected cost"
        return facts | {
            "Ask" if advice.game.winning_reply is None else "Guess": f"{advice.guess} ({standing})",
            "From here": None
            if has_prior(advice.game) or advice.within
            else f"no complete strategy in the time; {measure} is at least {amount(advice.lower_bound)}",
            "Replies": f"{len(advice.cells)}, which leave at most {max(advice.cells.values())} candidates"
            if advice.cells
            else None,
        }
    standing = (
        qualified(advice, "proved best")
        if advice.optimal
        else f"not proved best; the lower bound is {amount(advice.lower_bound)}"
    )
    if not advice.optimal and (has_prior(advice.game) or advice.within):
        standing = "not proved best"
    if advice.average is None and advice.source != "patterns":
        standing += f" for {advice.basis}" if advice.optimal and advice.basis else ""
        replies = ", ".join(f"{reply}: {size}" for reply, size in advice.cells.items())
        return facts | {"Ask": f"{advice.guess} ({'your choice' if forced else standing})", "Replies": replies or None}
    if forced:
        standing = "your choice, then " + (
            qualified(advice, "the best play") if advice.optimal else "the best play found"
        )
    elif advice.source == "strategy":
        standing = "from the strategy"
    elif has_strategy:
        standing += "; the game has left the strategy"
    total = figure_name(advice, "total")
    others = [guess for guess in advice.tied if guess != advice.guess]
    outlook = (
        []
        if advice.average is None
        else [f"{total} {amount(advice.total or 0)} over all candidates, average {float(advice.average):.4f}"]
    )
    if advice.average is not None and has_prior(advice.game):
        outlook = [f"average {float(advice.average):.2f}"]
    outlook += [] if advice.worst is None else [f"at worst {advice.worst}"]
    return facts | {
        "Ask" if advice.game.winning_reply is None else "Guess": f"{advice.guess} ({standing})",
        "Best for": advice.basis if advice.optimal else None,
        "From here": ", ".join(outlook),
        **cost_facts(advice),
        "Tied with": listing(others, 12) or None,
        "Next best": ", ".join(f"{other.guess} ({total} {other.total})" for other in advice.alternatives) or None,
        "Best candidate": f"{rival.guess}: {total} {rival.total}, at worst {rival.worst}"
        if rival and rival.guess != advice.guess
        else None,
    }


def _likeliest_facts(advice: "Advice") -> dict[str, object]:
    facts: dict[str, object] = {}
    if advice.likely not in (None, advice.count) and not advice.boards:
        facts["Likely words"] = advice.likely
    if advice.likeliest and advice.likeliest[0][1] >= 0.001 and advice.likeliest[0][1] != 1 / (advice.count or 1):
        facts["Likeliest"] = ", ".join(f"{name} {percent(chance)}" for name, chance in advice.likeliest)
    return facts


def _chance_facts(advice: "Advice", forced: bool, has_strategy: bool) -> dict[str, object]:
    """For a table with errors or chances."""
    likeliest = ", ".join(f"{name} {percent(chance)}" for name, chance in advice.likeliest)
    facts: dict[str, object] = {"Likeliest": likeliest, "First": ", then ".join(advice.steps) or None}
    if advice.source == "strategy" or forced:
        standing = "your choice" if forced else "from the strategy"
    else:
        standing = qualified(advice, "proved best") if advice.optimal else "not proved best"
        standing = f"an estimate, {standing}" if advice.estimate else standing
        if advice.lower_bound and not advice.optimal:
            standing += f"; the risk is at least {amount(advice.lower_bound)}"
        standing += "; the game has left the strategy" if has_strategy else ""
    if advice.guess is None:
        answer = {"Answer": f"{advice.answer}; ask no more ({standing})", "Notes": "; ".join(advice.notes) or None}
        return facts | answer | risk_facts(advice)
    outlook = None if advice.average is None else f"average {float(advice.average):.4f}, at worst {advice.worst}"
    return (
        facts | {"Ask": f"{advice.guess} ({standing})", "From here": outlook} | cost_facts(advice) | risk_facts(advice)
    )


def _turn_facts(advice: "Advice") -> dict[str, object]:
    if advice.turns_left is None:
        return {}
    if not advice.turns_left:
        return {"Turns left": "none; this advice plays on"}
    if advice.wins is not None and advice.chance is not None:
        line = wins_line(0 if has_prior(advice.game) else advice.wins, advice.chance, advice.within or 0)
        if advice.wins and not advice.optimal and not has_prior(advice.game):
            line += f"; no play wins more than {advice.wins / advice.chance - advice.lower_bound}"
        return {"Turns left": advice.turns_left, "Chance": line}
    if advice.chance is None:
        outlook = "it is not known whether that is enough"
    elif advice.chance == 1 and (advice.worst is None or advice.worst <= advice.turns_left):
        outlook = "enough for every candidate"
    else:
        outlook = f"a win is not guaranteed; the chance is {percent(float(advice.chance))}"
    return {"Turns left": f"{advice.turns_left}: {outlook}"}


def _counted(names: Sequence[str]) -> str:
    return f"{len(names)}: {listing(names, LISTED)}" if 0 < len(names) <= LISTED else str(len(names))


def _doubt_facts(advice: "Advice", forced: bool, has_strategy: bool) -> dict[str, object]:
    facts: dict[str, object] = {"Candidates": advice.count if advice.layers else _counted(advice.candidates)}
    for layer in advice.layers if advice.history else ():
        label = f"  with {layer.lies or 'no'} lie{'s' if layer.lies > 1 else ''}"
        facts[label] = _counted(layer.candidates) if layer.candidates else layer.count
    if advice.guess is None:
        return facts | {"Answer": f"{advice.answer}; the game is over"}
    facts |= _likeliest_facts(advice)
    if forced or advice.source == "strategy":
        standing = "your choice" if forced else "from the strategy"
    else:
        standing = "proved best in the worst case" if advice.optimal else "not proved best"
        standing = standing if advice.optimal or advice.layers else f"by a heuristic; {standing}"
        if has_strategy:
            standing += "; the game has left the strategy"
    upper = "no upper bound is known" if advice.worst is None else f"at most {advice.worst}"
    return facts | {
        "Guess" if advice.game.traits.guess_words[0] == "guess" else "Ask": f"{advice.guess} ({standing})",
        "Worst case": f"from here at least {advice.lower_bound}, {upper}",
    }


def _print_doubts(advice: "Advice") -> None:
    moves = [f"{guess}={reply}" for guess, reply in advice.history]
    if moves:
        print()
    for move, doubt in zip(moves, advice.doubts, strict=True):
        print(f"{doubt.row:>3}  {move:<{max(map(len, moves))}}  {_suspicion(doubt, advice.count)}")


def _suspicion(doubt: "Doubt", count: int | None) -> str:
    if doubt.verdict == "true":
        return "must be true"
    tiles = sorted((-size, place) for place, size in enumerate(doubt.tiles, 1) if size)
    if len(tiles) == 1:
        return f"tile {tiles[0][1]} must be the lie"
    if tiles:
        return "the lie is tile " + ", ".join(f"{place} ({-size} of {count})" for size, place in tiles)
    return "must be a lie" if doubt.verdict == "lie" else f"a lie for {doubt.candidates} of {count} candidates"
