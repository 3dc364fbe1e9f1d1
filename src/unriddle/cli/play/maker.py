"""The program guesses, and the player holds the secret."""

from functools import partial

import numpy as np
import typer
from rich.text import Text

from unriddle.cli.play import screen
from unriddle.cli.play.setup import Setup
from unriddle.cli.play.terminal import Entry, Terminal
from unriddle.errors import ContradictionError, InputError
from unriddle.games.arrays import History
from unriddle.games.prompts.people import rules_for_people
from unriddle.kinds.position import Position
from unriddle.play.match import MakerMatch
from unriddle.readers.spellings import NO, PLAIN_TRUTHS, YES

_SHOWN_REPLIES = 8
COMMANDS = {
    "undo": "Take back the last reply.",
    "fix ROW REPLY": "Change the reply in an earlier row.",
    "list": "The secrets that are still possible.",
    "board": "The rules and the moves so far.",
    "quit": "Stop. Ctrl-D does the same.",
}


class Maker:
    def __init__(self, setup: Setup) -> None:
        self._setup, self._game = setup, setup.game
        self._terminal = Terminal()
        self._commands = COMMANDS
        self._match = MakerMatch(setup.opening)
        self._notices: tuple[str, ...] = ()
        self._position: Position | None = None
        """None while no secret fits the history."""
        self._guess: str | None = None
        """The guess that awaits its reply."""

    @property
    def _history(self) -> History:
        return self._match.history

    def run(self) -> None:
        with self._terminal.thinking():  # before the player thinks of a secret, since the options may be refused
            self._guess = self._setup.next_guess(self._setup.opening, insist=True)
        self._greet()
        while self._turn():
            pass

    def _greet(self) -> None:
        self._terminal.say(f"{self._game.spec}. Think of a secret, and I will find it.", "bold")
        self._show_rules()
        self._terminal.say("Type :undo to take back a reply, :quit to stop, :help for more.\n")

    def _turn(self) -> bool:
        """Play one turn. Return whether the game goes on."""
        try:
            self._position = position = self._match.position
        except ContradictionError as error:
            return self._repair(error)
        if position.notices != self._notices:
            self._notices = position.notices
            for notice in position.notices:
                self._terminal.warn(notice)
        if position.is_won:
            self._announce(position)
            return False
        if self._guess is None:
            with self._terminal.thinking():
                self._guess = self._setup.next_guess(position)
        return self._confirm(self._setup.ending(position)) if self._guess is None else self._put(position, self._guess)

    def _put(self, position: Position, guess: str) -> bool:
        label = f"{self._game.traits.guess_words[0].title()} {len(self._history) + 1}: "
        note = f"  ({screen.candidates(position)})"
        self._terminal.say(Text.assemble(label, screen.code(self._game, guess), (note, "dim")))
        return self._take_reply(guess)

    def _parse_reply(self, guess: str, text: str) -> str:
        return self._game.parse_reply_to(guess, text)

    def _take_reply(self, guess: str) -> bool:
        entry = self._terminal.ask(self._prompt(guess), partial(self._parse_reply, guess), self._commands)
        if entry.command is not None:
            return self._obey(entry)
        return self._record(guess, entry.text)

    def _record(self, guess: str, reply: str) -> bool:
        self._match.record(guess, reply)
        self._guess = None
        self._terminal.say(screen.row(self._game, len(self._history), guess, reply))
        return True

    def _prompt(self, guess: str) -> str:
        """The prompt for a reply. It lists a question's replies, since the rules do not tell them."""
        if not screen.has_questions(self._game):
            return "Reply"
        game = self._game
        replies = sorted(
            game.reply_matrix.cells(guess, np.arange(game.secret_count))
            if game.traits.has_average
            else game.replies_to(guess)
        )
        return self._listed("Outcome" if screen.has_experiments(self._game) else "Reply", replies)

    def _listed(self, word: str, replies: list[str]) -> str:
        more = ", ..." if len(replies) > _SHOWN_REPLIES else ""
        return f"{word} ({', '.join(replies[:_SHOWN_REPLIES])}{more})"

    def _announce(self, position: Position) -> None:
        answer = screen.code(self._game, str(position.answer))
        verdict = f"Found in {screen.length(position)}."
        self._terminal.say(Text.assemble("\n", (verdict, "bold green"), " Your secret is ", answer, "."))
        if self._game.lies and position.count == 1:
            self._terminal.say(screen.lies(self._game, self._history, next(position.names()), "You"))

    def _confirm(self, position: Position) -> bool:
        """Ask whether the answer is right. No reply has confirmed it, so it may rest on a mistyped one."""
        self._announce(position)
        entry = self._terminal.ask("Is that right? (yes, no)", _yes_or_no, self._commands)
        if entry.command is not None:
            return entry.command != "quit" and self._obey(entry)
        if entry.text == "yes":
            return False
        self._terminal.warn(self._explanation())
        return self._obey(self._ask_for_fix())

    def _explanation(self) -> str:
        return "Then a reply was wrong, or your secret is not one of this game."

    def _remaining(self, position: Position) -> str:
        return screen.remaining(position)

    def _repair(self, error: ContradictionError) -> bool:
        self._position = None
        self._terminal.warn(error, before="\n")
        if not self._obey(self._ask_for_fix()):
            raise typer.Exit(error.exit_code)
        return True

    def _ask_for_fix(self) -> Entry:
        def parse(text: str) -> str:
            self._parse_fix(text)
            return text

        self._show_rows()
        command, text = self._terminal.ask("Row and its right reply, or undo", parse, self._commands)
        return Entry(command or "fix", text)

    def _obey(self, entry: Entry) -> bool:
        match entry.command:
            case "undo" | "fix" if not self._history:
                self._terminal.warn(f"There is no reply to {entry.command} yet.")
            case "undo":
                self._guess = self._match.undo()
            case "fix":
                try:
                    self._fix(*self._parse_fix(entry.text))
                except InputError as error:
                    self._terminal.warn(error)
            case "list":
                self._terminal.say(self._remaining(self._position) if self._position else "No secret fits.")
            case "board":
                self._show_rules()
                self._show_rows()
            case _:
                self._terminal.say("Stopped.")
                return False
        return True

    def _parse_fix(self, text: str) -> tuple[int, str]:
        """The index of a row, and its new reply."""
        number, _, reply = text.partition(" ")
        places = {str(place + 1): place for place in range(len(self._history))}
        if number not in places or not reply:
            example = "".join(f", as in: fix 1 {old}" for _, old in self._history[:1])
            raise InputError(f"Give a row from 1 to {len(places)} and its right reply{example}")
        return places[number], self._parse_reply(self._history[places[number]][0], reply)

    def _fix(self, place: int, reply: str) -> None:
        self._match.fix(place, reply)
        self._guess = None
        self._show_rows()

    def _show_rules(self) -> None:
        for line in rules_for_people(self._game):
            self._terminal.say(line)

    def _show_rows(self) -> None:
        screen.print_rows(self._terminal, self._game, self._history)


def _yes_or_no(text: str) -> str:
    if text.lower() not in PLAIN_TRUTHS:
        raise InputError("Type yes or no.")
    return YES if PLAIN_TRUTHS[text.lower()] else NO
