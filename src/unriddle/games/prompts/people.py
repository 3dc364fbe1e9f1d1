"""The rules that a person reads, in the terminal and the explorer."""

from unriddle.games.game import Game


def rules_for_people(game: Game) -> list[str]:
    """A game of the catalogue is told in its own words, and not by its variables and symbols."""
    if game.sat_reasoner is not None:  # the language's modules are slow to import
        from unriddle.games.logic.logic_rules import LogicRules
        from unriddle.games.prompts.experiment_rules import catalogue_rules

        if isinstance(game, LogicRules) and (lines := catalogue_rules(game)):
            return lines
    return game.rules_in_words()
