"""The command `info`."""

import unriddle
from unriddle.cli import options
from unriddle.cli.output import guess_words, print_facts, print_json


def info(game: options.GameArgument, goal: options.GoalOption = None, as_json: options.JsonOption = False) -> None:
    """Count secrets and guesses, and give simple lower bounds.

    The volume of a reply is the most secrets that give it to any one guess.

    \b
    Example:
      unriddle info mastermind:5x8
    """
    result = unriddle.info(game, goal)
    if as_json:
        print_json(vars(result) | {"game": result.game.spec, "volumes": result.volumes and dict(result.volumes)})
        return
    print_facts(
        {
            "Game": f"{result.game.spec}, goal {result.goal}",
            "Secrets": result.secrets,
            guess_words(result.game)[1].title(): result.guesses,
            "Total": f"at least {result.lower_bound}",
            "Average": f"at least {result.lower_bound * 10_000 // result.secrets / 10_000:.4f}",
            "Worst case": f"at least {result.worst_lower_bound}",
            "Well formed": "yes" if result.well_formed else "no",
            "Volumes": None if result.volumes else "omitted: the game is too large to score its guesses at once",
        }
    )
    if result.confused:
        print("\nThere is no strategy, since no question tells these secrets apart:")
        for group in result.confused:
            print(" ", ", ".join(group))
    if result.volumes:
        width = max(map(len, ["Reply", *result.volumes]))
        print(f"\n  {'Reply':<{width}}  Volume")
        for reply, volume in result.volumes.items():
            print(f"  {reply:<{width}}  {volume:>6}")
