"""The program asks the questions of a table, in the table's own words."""

from rich.text import Text

from unriddle.cli.output import amount, subject
from unriddle.cli.play import screen
from unriddle.cli.play.maker import COMMANDS, Maker
from unriddle.cli.play.setup import Setup
from unriddle.cli.play.terminal import Entry
from unriddle.games.arrays import CANNOT_TELL
from unriddle.kinds.position import Position
from unriddle.names import listing, percent
from unriddle.readers.numerals import is_number
from unriddle.readers.spellings import tidy

_SHOWN = 6
_LONG_REPLY, _LONGEST_MENU = 30, 50
_UNSURE = {CANNOT_TELL, "cannot tell", "can't tell", "don't know", "skip"}


class Session(Maker):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        assert setup.game.table_rules is not None
        self._rules, self._subject = setup.game.table_rules, subject(setup.game)
        self._commands = {CANNOT_TELL: "You cannot tell. I go on without that question."} | COMMANDS
        self._commands["list"] = "What is still possible, with its chances."

    def _greet(self) -> None:
        self._terminal.say(f"{self._game.spec}. Answer my questions, and I will find the {self._subject}.", "bold")
        if (advice := self._setup.advice) and advice.accuracy is not None:
            self._terminal.say(f"I will be right {percent(float(advice.accuracy))} of the time.")
        self._terminal.say("Type ? if you cannot tell, :undo to take back a reply, :quit to stop, :help for more.\n")

    def _show_rules(self) -> None:
        self._terminal.say(self._remaining(self._setup.opening))

    def _put(self, position: Position, guess: str) -> bool:
        self._terminal.say(self._remaining(position, _SHOWN), "dim")
        for step in position.steps_before(guess):
            self._terminal.say(Text.assemble("First: ", (step, "bold")))
        cost = f"  (cost {amount(position.price(guess))})" if self._rules.table.has_costs else ""
        self._terminal.say(Text.assemble(f"Question {len(self._history) + 1}: ", (guess, "bold"), (cost, "dim")))
        for number, reply in self._menu(guess).items():
            self._terminal.say(f"{number:>4}. {reply}")
        return self._take_reply(guess)

    def _menu(self, guess: str) -> dict[str, str]:
        """Replies that are too long to type get numbers, unless one of them is a number itself."""
        question = self._rules.question(guess)
        replies = () if question.column in self._rules.scales else question.replies
        is_long = any(len(reply) > _LONG_REPLY for reply in replies)
        if not is_long or len(replies) > _LONGEST_MENU or any(map(is_number, replies)):
            return {}
        return {str(number): reply for number, reply in enumerate(replies, 1)}

    def _record(self, guess: str, reply: str) -> bool:
        """A reading that was typed at a threshold is kept whole, so it answers the later thresholds too."""
        question = self._rules.question(guess)
        if question.cut and reply not in (*question.replies, CANNOT_TELL):
            guess = self._rules.table.columns[question.column].name
        return super()._record(guess, reply)

    def _fix(self, place: int, reply: str) -> None:
        guess = self._history[place][0]
        super()._fix(place, reply if reply == CANNOT_TELL else self._game.parse_reply_to(guess, reply))

    def _obey(self, entry: Entry) -> bool:
        goes_on = super()._obey(entry)
        measured = self._rules.measurements.get(self._guess or "")
        if measured and measured.column not in self._rules.paid_once:
            self._guess = None  # a reading was taken back, and its threshold is asked again
        return goes_on

    def _prompt(self, guess: str) -> str:
        question = self._rules.question(guess)
        if menu := self._menu(guess):
            return f"Reply (1 to {len(menu)})"
        if (scale := self._rules.scales.get(question.column)) is None:
            return self._listed("Reply", self._rules.ordered(guess, question.replies))
        if question.cut:
            return "Reply (yes, no, or the number)"
        unit = f" in {scale.column.unit}" if scale.column.unit else ""
        is_again = any(guess == asked for asked, _ in self._history)
        return f"A closer reading{unit}, or ?" if is_again else f"Reading{unit}"

    def _parse_reply(self, guess: str, text: str) -> str:
        """Parse a reply. One that the table has takes precedence over a phrase for "cannot tell"."""
        question = self._rules.question(guess)
        if text.casefold() in _UNSURE - {*map(str.casefold, question.replies)} and CANNOT_TELL not in question.replies:
            return CANNOT_TELL
        if question.cut and (scale := self._rules.scales[question.column]).parse(tidy(text)):
            return scale.spelled(tidy(text))
        return self._menu(guess).get(text) or self._game.parse_reply_to(guess, text)

    def _remaining(self, position: Position, most: int = 40) -> str:
        if not position.fits:
            details = position.details()
            names = [row.name for row in details.nearest] + [""] * (details.nearest_count - len(details.nearest))
            return f"No row fits. Nearest: {listing(names, min(most, len(details.nearest)))}"
        return f"Possible: {screen.chances(position, most)}"

    def _announce(self, position: Position) -> None:
        if not position.fits:
            self._terminal.say(f"\n{self._remaining(position)}.", "bold")
            for note in position.details().notes:
                self._terminal.say(note)
            return
        paid = self._rules.paid(self._history)
        cost = f", at a cost of {amount(paid)}" if self._rules.table.has_costs else ""
        verdict = f"Found in {screen.length(position)}{cost}.", "bold green"
        answer = str(position.answer), "bold"
        accuracy = position.final_value.accuracy
        chance = "" if accuracy is None else f", with a chance of {percent(float(accuracy))}"
        self._terminal.say(Text.assemble("\n", verdict, f" The {self._subject} is ", answer, f"{chance}."))
        if accuracy is not None and position.count > 1:
            self._terminal.say(self._remaining(position, _SHOWN))
        elif position.count > 1:
            self._terminal.say(f"No question that is left rules one of them out. {self._remaining(position)}")
        for note in position.details().notes:
            self._terminal.say(note)

    def _explanation(self) -> str:
        if self._game.traits.has_risk:
            return f"Then it is a less likely {self._subject}, or a reply was mistyped, or the table lacks it."
        return f"Then a reply was wrong, or the table lacks your {self._subject}."


def maker_for(setup: Setup) -> Maker:
    return Session(setup) if setup.game.table_rules else Maker(setup)
