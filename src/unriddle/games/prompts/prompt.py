"""The prompt: all that a player needs, from the rules to the form of a move. It never tells the secret."""

import logging

from unriddle import limits
from unriddle.games.arrays import History
from unriddle.games.attributes.attribute_game import AttributeGame
from unriddle.games.game import Game, is_users_class
from unriddle.games.lies import LyingGame
from unriddle.games.logic.logic_rules import LogicRules
from unriddle.games.numbers import NumberGame
from unriddle.games.pegs.peg_game import PegGame
from unriddle.games.prompts.code_rules import boards_rules, fibble_rules, peg_rules, word_rules
from unriddle.games.prompts.experiment_rules import experiment_rules
from unriddle.games.prompts.table_rules import attribute_rules, quoted, table_rules
from unriddle.games.tables.table_game import TableGame
from unriddle.games.ulam import UlamGame
from unriddle.games.words.boards import BoardsGame
from unriddle.games.words.fibble import FibbleGame
from unriddle.games.words.word_game import WordGame
from unriddle.names import counted

USUAL_TURNS = 20
"""In a game without turns of its own."""


class Prompt:
    """For episodes of so many turns. `rules` takes the place of the game's own description."""

    def __init__(self, game: Game, turns: int | None = None, rules: str | None = None) -> None:
        self.turns = turns or game.traits.turns or USUAL_TURNS
        self._noun = noun = game.traits.guess_words[0]
        refusal = "uses up a turn" if game.traits.turns is None else "costs no turn"
        lines = [
            *(_rules(game) if rules is None else [rules]),
            "",
            f"{_goal(game)} You have {counted(self.turns, 'turn')}, with one {noun} in each.",
            f"{'An' if noun[0] in 'aeiou' else 'A'} {noun} that breaks the rules is refused, and {refusal}.",
            f"You may reason first. End each message with your {noun} between <guess> and </guess>.",
            "You are then told its reply and nothing else.",
        ]
        self._start = "\n".join(lines)

    def text(self, history: History = ()) -> str:
        if not history:
            return f"{self._start}\n\nWhat is your first {self._noun}?"
        rows = "\n".join(f"{guess} -> {reply}" for guess, reply in history)
        left = counted(self.turns - len(history), "turn")
        question = f"With {left} left, what is your next {self._noun}?"
        return f"{self._start}\n\nPlayed so far, each with its reply:\n{rows}\n\n{question}"


def _goal(game: Game) -> str:
    if game.goal == "reveal":
        aim = "You win by guessing the secret" if game.boards is None else "You win once every board is solved"
    else:
        aim = "You win as soon as the replies settle the answer, which you need not name"
    return f"{aim}. {'Spend as little as you can' if game.traits.has_costs else 'Use as few turns as you can'}."


def _rules(game: Game) -> list[str]:
    match game:
        case LyingGame():
            return [*_rules(game.truthful), _lies(game)]
        case FibbleGame():
            return fibble_rules(game)
        case BoardsGame():
            return boards_rules(game)
        case WordGame():
            return word_rules(game)
        case PegGame():
            return peg_rules(game)
        case TableGame():
            return table_rules(game)
        case AttributeGame():
            return attribute_rules(game)
        case LogicRules():
            return experiment_rules(game)
        case NumberGame():
            return [
                f"I hold a secret whole number from 1 to {game.secret_count}. A guess is such a number, in digits.",
                "The reply is < if your guess is too low, > if it is too high, and = if it is the secret.",
            ]
        case UlamGame():
            return [
                f"I hold a secret whole number from 1 to {game.secret_count}.",
                "A question is a set of such numbers, written as numbers and ranges with commas, as in 1-3,7.",
                "The reply is yes if the secret is in the set, and no otherwise.",
                *([_lies(game)] if game.lies else ()),
            ]
    return _listed_rules(game)


def _lies(game: Game) -> str:
    return (
        f"I may lie in up to {counted(game.lies, 'reply', 'replies')}, by giving any other reply. Even one that says "
        "that you are right may be false. The answer is settled once every other answer would need more lies."
    )


def _listed_rules(game: Game) -> list[str]:
    """A game from Python has no rule but its replies, unless its class words one."""
    if is_users_class(game) and type(game).rules_in_words is not Game.rules_in_words:
        return game.rules_in_words()
    if game.secret_count * game.guess_count > limits.MAX_PROMPTED_REPLIES:
        note = "%s has too many replies to list in a prompt. Describe the game with the option rules."
        logging.getLogger("unriddle").warning(note, game.spec)
        return game.rules_in_words()
    secrets, reply, noun = game.secrets, game.unchecked_reply, game.traits.guess_words[0]
    lines = [f"I hold one of these secrets: {quoted(secrets)}"]
    if (answers := [*map(game.answer, secrets)]) != [*secrets]:
        lines.append(f"Their answers, in that order: {quoted(answers)}")
    if game.weights is not None:
        lines.append(f"Their relative chances, in that order: {quoted(game.weights)}")
    if game.winning_reply is not None:
        lines.append(f"Guessing the secret gets the reply {quoted(game.winning_reply)}.")
    lines.append(f"Each line below has one {noun}, and then its reply from each secret, in that order.")
    return [*lines, *(f"{quoted(guess)}: {quoted([reply(guess, s) for s in secrets])}" for guess in game.guesses)]
