"""Results on stdout, for a person or as JSON."""

import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from unriddle.errors import Option, UnriddleError, within
from unriddle.front.json_output import error_fields, score_fields, without_huge
from unriddle.names import figure, percent

if TYPE_CHECKING:
    from unriddle.advice.result import Advice
    from unriddle.games.game import Game
    from unriddle.strategy.replay import Score
    from unriddle.strategy.tree import Strategy

_BAR_WIDTH = 40
_MAX_BARS = 20


def as_flag(option: Option) -> str:
    flag = "--" + option.name.replace("_", "-")
    if option.name == "memory" and isinstance(option.value, int):
        return f"{flag} {option.value >> 20}M"
    return flag if option.value is None or option.value is True else f"{flag} {option.value}"


def message(error: UnriddleError) -> str:
    return error.worded(as_flag)


def print_json(fields: Mapping[str, object]) -> None:
    print(json.dumps(fields))


def print_no(error: UnriddleError, as_json: bool, **more: object) -> None:
    """Why the answer is no. `more` goes to JSON only."""
    print(message(error), file=sys.stderr)
    if as_json:
        print_json(error_fields(error, as_flag) | more)


def print_facts(facts: Mapping[str, object]) -> None:
    """Print the facts one to a line, leaving out those that are None."""
    width = max(map(len, facts))
    for name, value in facts.items():
        if value is not None:
            print(f"{name:<{width}}  {value}")


def print_notices(notices: Iterable[str]) -> None:
    for notice in notices:
        print(f"{notice}\n")


def has_prior(game: "Game") -> bool:
    """Whether the game has a prior. Totals and regrets are then in its units, which tell a player nothing."""
    from unriddle.games.game import one_board

    return game.traits.basis is not None and one_board(game).weights is not None


def score_facts(game: "Game", score: "Score") -> dict[str, object]:
    if score.total is None:
        return {"Secrets": score.secrets, "Worst case": score.worst}
    weighted = score.weighted
    note, guesses = " (weighted)" if weighted else "", game.traits.guess_words[1]
    return (
        {
            "Secrets": score.secrets,
            "Total": f"{amount(score.total)} ({'weighted ' if weighted else ''}{guesses} over all secrets)",
            "Average": f"{float(score.average or 0):.4f}{note}",
            "Worst case": score.worst,
            **({"Weights": "rounded to about 12 decimals of their sum"} if score.weights_rounded else {}),
        }
        | cost_facts(score)
        | risk_facts(score)
    )


def risk_facts(result: "Score | Advice") -> dict[str, object]:
    facts: dict[str, object] = {}
    if result.accuracy is not None:
        facts["Accuracy"] = f"right {percent(float(result.accuracy), 2)} of the time"
    if result.risk is not None and result.miss_cost is not None:
        facts["Risk"] = f"{amount(result.risk)}, where a wrong name costs {amount(result.miss_cost)}"
    return facts


def cost_facts(result: "Score | Advice") -> dict[str, object]:
    if result.cost is None or result.worst_cost is None:
        return {}
    return {"Cost": f"{amount(result.cost)} expected, {amount(result.worst_cost)} at worst"}


def wins_line(wins: int, chance: Fraction, guesses: int) -> str:
    """`wins` is left out where it is 0, since the whole is then not known."""
    return f"{percent(float(chance))}{within(guesses)}" + (f" ({wins} of {wins / chance})" if wins else "")


def amount(value: int | Fraction) -> str:
    """A whole number in full, and any other to four decimals, or four digits if it is below 1."""
    if value.denominator == 1:
        return figure(int(value))
    return f"{float(value):.4g}" if value < 1 else f"{float(value):.4f}".rstrip("0").rstrip(".")


def subject(game: "Game") -> str:
    """What a table calls its rows, for use inside a sentence."""
    word = game.table_rules.table.subject if game.table_rules else ""
    if word.casefold() in ("", "name", "names", "secret", "id"):
        return "answer"
    return word.lower() if word[1:].islower() else word


def print_verified(
    strategy: "Strategy", score: "Score", as_json: bool, file: str | None = None, **more: object
) -> None:
    """`file` is where the strategy was written. `more` goes to JSON only."""
    if as_json:
        written = {} if file is None else {"file": file}
        fields = without_huge(strategy.game, score_fields(score))
        print_json({"game": strategy.game.spec, "goal": strategy.goal, **fields, **written, **more})
    else:
        verdict = "valid on every secret" + (" and every placement of lies" if strategy.game.lies else "")
        verdict = "complete for every reply" if strategy.game.traits.has_risk else verdict
        heading = {"Game": f"{strategy.game.spec}, goal {strategy.goal}", "Strategy": verdict}
        print_facts({**heading, **score_facts(strategy.game, score), "Written to": file})
        print_histogram(strategy.game, score.distribution)


def print_table(rows: Iterable[Sequence[object]], alignments: str, indent: str = "") -> None:
    """`alignments` has < or > for each column."""
    texts = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    for row in texts:
        cells = (f"{cell:{side}{width}}" for cell, side, width in zip(row, alignments, widths, strict=True))
        print(indent + "  ".join(cells).rstrip())


def print_histogram(game: "Game", distribution: Mapping[int, int]) -> None:
    # A strategy on counts follows no single secret. With errors, any secret can take the longest path.
    if not distribution or game.traits.has_risk:
        return
    least, most = min(distribution), max(distribution)
    step = (most - least) // _MAX_BARS + 1
    bars = {}
    for low in range(least, most + 1, step):
        high = min(low + step - 1, most)
        bars[f"{low}-{high}" if high > low else str(low)] = sum(distribution.get(k, 0) for k in range(low, high + 1))
    block = "\u2588" if (getattr(sys.stdout, "encoding", None) or "").lower().startswith("utf") else "#"
    print(f"\n{game.traits.guess_words[1].title():>9}  Secrets")
    for label, count in bars.items():
        print(f"{label:>9}  {count:>7}  {block * -(-count * _BAR_WIDTH // max(bars.values()))}".rstrip())
