"""The command `codemaker`."""

from collections.abc import Sequence

import unriddle
from unriddle.cli import options, plots
from unriddle.cli.output import print_facts, print_histogram, print_json, print_table, score_facts
from unriddle.front.json_output import fields_of
from unriddle.names import listing

_MAX_ROWS = 20
_MAX_NAMED = 6


def codemaker(
    file: options.StrategyArgument,
    game: options.GameOption = None,
    goal: options.GoalOption = None,
    plot: options.PlotOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Find the secrets that hold out longest against a strategy.

    The codebreaker may rename colours and reorder pegs at will. For each class of secrets, show the least, the
    greatest and the mean number of guesses over all those variants.

    \b
    Example:
      unriddle codemaker best.json
      unriddle codemaker knuth.txt --game mastermind --plot secrets.svg
    """
    plots.check_plot(plot)
    result = unriddle.codemaker(file, game, goal=goal)
    if plot is not None:
        plots.plot_classes(plot, result)
    if as_json:
        print_json(fields_of(result))
        return
    print_facts(_facts(result))
    print_histogram(result.game, result.score.distribution)
    if len(result.classes) < result.score.secrets:
        _print_classes(result.classes)


def _facts(result: "unriddle.Robustness") -> dict[str, object]:
    facts = {"Game": f"{result.game.spec}, goal {result.goal}", **score_facts(result.game, result.score)}
    sure, likely = result.best_by_least, result.best_by_mean
    if len(result.classes) == result.score.secrets:
        return facts | {"Classes": "one for each secret, as no symmetry is known", "Best secrets": _named(sure)}
    return facts | {
        "Classes": len(result.classes),
        "Best by least": f"at least {sure[0].least}: like {_named(sure)}",
        "Best by mean": f"{float(likely[0].mean):.4f} on average: like {_named(likely)}",
    }


def _named(classes: Sequence["unriddle.SecretClass"]) -> str:
    return listing([each.example for each in classes], _MAX_NAMED)


def _print_classes(classes: Sequence["unriddle.SecretClass"]) -> None:
    shown = sorted(classes, key=lambda each: (-each.mean, -each.least))[:_MAX_ROWS]
    rows = [
        (each.example, each.size, each.least, each.greatest, f"{float(each.mean):.4f}", each.mean) for each in shown
    ]
    print()
    print_table([("Secret like", "Secrets", "Least", "Greatest", "Mean", "Exactly"), *rows], "<>>>>>")
    if len(classes) > len(shown):
        print(f"and {len(classes) - len(shown)} more classes; --json lists them all")
