"""The command `verify`."""

import unriddle
from unriddle.cli import options, plots
from unriddle.cli.equilibrium import verify_mixture
from unriddle.cli.output import print_verified


def verify(
    file: options.StrategyArgument,
    game: options.GameOption = None,
    goal: options.GoalOption = None,
    weights: options.WeightsOption = None,
    miss_cost: options.MissCostOption = None,
    plot: options.PlotOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Play a strategy against every secret and score it.

    If it is wrong or incomplete, name the first secret on which it fails and exit with 1.
    For a file from `equilibrium`, replay every tree and show what their mixture guarantees.

    \b
    Example:
      unriddle verify best.json --plot guesses.svg
      unriddle verify knuth.txt --game mastermind
    """
    from unriddle.strategy.notations.json_format import MixtureError

    try:
        strategy = unriddle.load_strategy(file, game, goal)
    except MixtureError as mixture:
        verify_mixture(
            file, mixture.text, as_json, game=game, goal=goal, weights=weights, miss_cost=miss_cost, plot=plot
        )
        return
    plots.check_plot(plot, strategy.game)
    score = unriddle.verify(strategy, weights=weights, miss_cost=miss_cost)
    if plot is not None:
        from unriddle.games.rules import Rules

        plots.plot_key(plot, Rules(strategy.game, strategy.goal, given_weights=weights or strategy.weights), score)
    print_verified(strategy, score, as_json)
