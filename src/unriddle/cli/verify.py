"""The command `verify`."""

import unriddle
from unriddle.cli import options, plots
from unriddle.cli.output import print_verified


def verify(
    file: options.StrategyArgument,
    game: options.GameOption = None,
    goal: options.GoalOption = None,
    weights: options.WeightsOption = None,
    plot: options.PlotOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Play a strategy against every secret and score it.

    If it is wrong or incomplete, name the first secret on which it fails and exit with 1.

    \b
    Example:
      unriddle verify best.json --plot guesses.svg
      unriddle verify knuth.txt --game mastermind
    """
    strategy = unriddle.load_strategy(file, game, goal)
    plots.check_plot(plot, strategy.game)
    score = unriddle.verify(strategy, weights=weights)
    if plot is not None:
        plots.plot_score(plot, strategy.game, score)
    print_verified(strategy, score, as_json)
