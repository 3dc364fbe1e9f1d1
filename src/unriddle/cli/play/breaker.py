"""The player guesses, and the program holds the secret."""

from contextlib import nullcontext

from rich.text import Text

from unriddle.cli.grade import print_grade
from unriddle.cli.output import amount
from unriddle.cli.play import screen
from unriddle.cli.play.setup import Setup
from unriddle.cli.play.terminal import Terminal
from unriddle.errors import InputError, UnriddleError
from unriddle.games.history import parse_played
from unriddle.games.prompts.people import rules_for_people
from unriddle.names import counted, percent
from unriddle.play.match import Match
from unriddle.readers.spellings import fold
from unriddle.results import qualified

_COMMANDS = {
    "hint": "The best move, and why. ? does the same.",
    "random": "Make a random move that tells something.",
    "list": "The secrets that are still possible.",
    "board": "The rules and the moves so far.",
    "quit": "Give up and see the secret. Ctrl-D does the same.",
}
_NAMING = {"name NAME": "Stop asking, and name the answer."}


class Breaker:
    def __init__(self, setup: Setup, match: Match) -> None:
        self._setup, self._match, self._game = setup, match, match.game
        self._terminal = Terminal()
        self._hints, self._name = 0, ""
        self._commands = (_NAMING if self._game.traits.has_risk else {}) | _COMMANDS

    def run(self) -> None:
        say, match, game = self._terminal.say, self._match, self._game
        holder = "The devil changes the secret as you play" if match.has_devil else "I hold a secret"
        task = "Guess it" if match.position.rules.goal == "reveal" else "Find out which it is"
        limit = f" in {screen.count(game, match.max_guesses)}" if match.max_guesses else ""
        say(f"{game.spec}. {holder}. {task}{limit}.", "bold")
        self._show_moves()
        say("Type ? for a hint, :quit to give up, :help for more.\n")
        if game.traits.has_risk:
            say("Replies come by chance. When you are sure enough, type :name and your answer.\n")
        verdict = self._play()
        was = "could have been" if match.has_devil and match.position.count > 1 else "was"
        say(Text.assemble("\n", verdict, f" The secret {was} ", screen.secret(game, match.secret), "."))
        if match.history and game.lies:  # grades compare averages, which lies leave undefined
            say(screen.lies(game, match.history, match.secret, "The devil" if match.has_devil else "I"))
        elif match.history and (game.traits.has_average or game.traits.has_random_lies):
            self._summarise()

    def _play(self) -> tuple[str, str]:
        """Play the game. Return the verdict and its style."""
        match, gave_up = self._match, ("You gave up.", "bold")
        word, words = self._game.traits.guess_words
        limit = f" of {match.max_guesses}" if match.max_guesses else ""
        while not match.is_over:
            if (guess := self._ask(f"{word.title()} {len(match.history) + 1}{limit}")) is None:
                return self._verdict_on_name() if self._name else gave_up
            with self._terminal.thinking() if match.has_devil else nullcontext():
                match.guess(guess)
            self._terminal.say(screen.row(self._game, len(match.history), *match.history[-1]))
        if self._game.traits.has_risk:
            self._terminal.say("No further question can be asked, or none is needed.")
            self._name = self._ask("Answer", naming=True) or self._name
            return self._verdict_on_name() if self._name else gave_up
        if not match.won:
            why = ": the last outcome is charged one more" if match.position.is_over else ""
            return f"You are out of {words}{why}.", "bold red"
        was_guessed = bool(match.history) and not match.surcharge and self._game.reply_matrix.ends_by_guessing
        if not match.position.is_won and not was_guessed:
            cost = "one more move" if match.surcharge else "nothing"
            self._terminal.say(f"The replies now leave one answer. Naming it costs {cost}.")
            if self._ask("Answer", naming=True) is None:
                return gave_up
        hints = f", with {counted(self._hints, 'hint')}" if self._hints else ""
        return f"Solved in {screen.length(match.position)}{hints}.", "bold green"

    def _verdict_on_name(self) -> tuple[str, str]:
        self._match.name(self._name)
        return screen.named(self._match)

    def _ask(self, prompt: str, *, naming: bool = False) -> str | None:
        """None if the player gives up, or ends the game with a name."""
        while True:
            match self._terminal.ask(prompt, self._parse_answer if naming else self._parse_guess, self._commands):
                case None, move:
                    return move
                case "name", text:
                    try:
                        self._name = self._game.parse_secret(text)
                        return None
                    except InputError as error:
                        self._terminal.warn(error)
                case "hint", _:
                    self._hint()
                case "random", _:
                    if guess := self._random_guess():
                        return guess
                case "list", _:
                    self._terminal.say(screen.remaining(self._match.position))
                case "board", _:
                    self._show_moves()
                case _:
                    return None

    def _random_guess(self) -> str | None:
        try:
            with self._terminal.thinking():
                guess = self._setup.random_guess(self._match.position)
        except UnriddleError as error:
            self._terminal.warn(error)
            return None
        if guess is None:
            self._terminal.warn("No move is needed: name the answer.")
        return guess

    def _parse_guess(self, text: str) -> str:
        if text.lower() in (*_COMMANDS, "help"):  # it is a move only if the game lists it
            self._game.parse_guess(text)
        try:
            parse_played(self._game, text)
        except InputError:
            text = self._questions.get(text, text)
        return self._match.legal_guess(text)

    def _parse_answer(self, text: str) -> str:
        if self._game.traits.has_risk:
            return self._game.parse_secret(text)
        answer = str(self._match.position.answer)
        if screen.has_experiments(self._game):
            if not self._names_variables(text, answer) and not self._is_final_guess(text):
                raise InputError("That is not the answer that the outcomes leave. Name its true variables, or type ?.")
        elif fold(text) not in map(fold, (answer, *self._table_names)):
            self._match.require_candidate(self._game.parse_secret(text))
        return answer

    @property
    def _table_names(self) -> tuple[str, ...]:
        """The names in a table's shared answer. The player may give any one of them."""
        return tuple(self._match.position.names()) if self._game.traits.shares_answers else ()

    def _names_variables(self, text: str, answer: str) -> bool:
        """Whether the text names the secret's variables, in any order. True ones outside the target are optional."""
        typed = set(text.casefold().replace(",", " ").split())
        return any(typed == set(name.casefold().split()) for name in (answer, *self._match.position.names()))

    def _is_final_guess(self, text: str) -> bool:
        """Where the surcharge stands for guessing the secret, that guess names it too."""
        try:
            guess = self._game.parse_guess(text)
        except InputError:
            return False
        reply = self._game.reply(guess, next(self._match.position.names()))
        return self._game.reply_matrix.ends_by_guessing and not self._game.surcharge(guess, reply)

    @property
    def _questions(self) -> dict[str, str]:
        """The questions, by the number that a player may type instead."""
        questions = self._game.guesses if screen.has_numbered_questions(self._game) else ()
        return {str(number): question for number, question in enumerate(questions, 1)}

    def _hint(self) -> None:
        try:
            with self._terminal.thinking():
                advice = self._setup.advise(self._match.position)
        except UnriddleError as error:
            self._terminal.warn(error, before="No hint. ")
            return
        self._hints += 1
        chance = "" if advice.accuracy is None else f"right {percent(float(advice.accuracy))} of the time"
        if advice.guess is None:
            self._terminal.say(
                f"Hint: name {advice.answer}, which is {chance}." if chance else f"Hint: it is {advice.answer}."
            )
            return
        left = screen.candidates(self._match.position)
        least = "at least " if advice.worst is None else ""
        outlook = f"{least}{screen.count(self._game, advice.worst or int(advice.lower_bound))} at worst"
        if advice.average is not None and advice.worst is None:
            outlook = f"{float(advice.average):.2f} guesses on average"
        elif advice.average is not None:
            outlook += f", {float(advice.average):.2f} on average"
        if advice.cost is not None:
            outlook += f", at an expected cost of {amount(advice.cost)}"
        outlook += f", and is {chance}" if chance else ""
        proof = qualified(advice, "proved best") if advice.optimal else "not proved best"
        if advice.optimal and advice.basis:
            proof += f" for {advice.basis}"
        self._terminal.say(Text.assemble("Hint: ", screen.code(self._game, advice.guess), f" ({proof})"))
        outlook = "that is an estimate" if advice.estimate else f"that takes {outlook}"
        self._terminal.say(f"With {left} left, {outlook}. {advice.reason or ''}".rstrip())

    def _show_moves(self) -> None:
        for line in rules_for_people(self._game):
            self._terminal.say(line)
        if questions := self._questions:
            self._terminal.say("Ask a question by its number or its text:")
            for label, question in questions.items():
                self._terminal.say(f"{f'({label})':>6} {question}")
        screen.print_rows(self._terminal, self._game, self._match.history)

    def _summarise(self) -> None:
        self._terminal.say()
        try:
            with self._terminal.thinking():
                grade = self._setup.grade(self._match.history)
        except UnriddleError as error:
            self._terminal.warn(error, before="No grades. ")
        else:
            print_grade(grade)
