"""Table games: a row for each secret, a column for each question, and the replies in the cells."""

import difflib
import itertools
import re
from collections.abc import Container, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, NoReturn, cast

import numpy as np

from unriddle.errors import InputError
from unriddle.games.arrays import Array, History
from unriddle.games.game import Game, not_plain
from unriddle.games.offers import Traits
from unriddle.games.reply_matrix import NoMatrix, ReplyMatrix, RowwiseMatrix
from unriddle.games.tables.belief import Belief, NoisyRules
from unriddle.games.tables.boxes import among
from unriddle.games.tables.contents import VERSION, contents_of, table_of
from unriddle.games.tables.knowledge import TWINS, Knowledge, TableRules
from unriddle.games.tables.measurements import split_threshold
from unriddle.games.tables.model import Column, Table
from unriddle.games.tables.separation import Separation
from unriddle.names import percent
from unriddle.readers.intervals import Cut
from unriddle.readers.spellings import TRUTHS, fold, reply_key, tidy, told_apart, truth

_REMARK = re.compile(r"\((?:[^()]|\([^()]*\))*\)")
_SHOWN_NAMES = 8
_SHOWN_RIVALS, _LEAST_RIVAL = 2, 0.01  # at the end of a key
_MAX_COMPARED = 2_000  # names searched for a near miss


def table_game(spec: str, table: Table) -> "TableGame":
    if table.is_noisy:
        return NoisyTableGame(spec, NoisyRules(table))
    rules = TableRules(table)
    # Twins have one true reply to each question, so puzzles and classes can take them.
    return (TableGame if rules.peculiarity in (None, TWINS) else RichTableGame)(spec, rules)


def restore(spec: str, contents: Mapping[str, Any]) -> Game:
    """`contents` stand in for the file. Whatever their version, the game has contents of the present one."""
    version = contents.get("version", 1)
    if type(version) is not int or not 1 <= version <= VERSION:
        raise InputError(f"The stored table has a version other than 1 to {VERSION}. A newer unriddle may read it.")
    if version == VERSION:
        return table_game(spec, table_of(contents))
    from unriddle.games.tables.versions_1_2.meaning import table_of_rows

    return table_game(spec, table_of_rows(spec, contents))


class TableGame(Game):
    """Its guesses are the questions. None of them wins."""

    def __init__(self, spec: str, rules: TableRules) -> None:
        self.spec, self.goal, self.winning_reply = spec, "determine", None
        self._rules = rules

    # The lists of a large table take long to make, and a session needs none of them.

    @cached_property
    def secrets(self) -> Sequence[str]:
        """One for each row. The later rows of a name are numbered, as in `bear (2)`."""
        return tuple(told_apart(self._rules.table.names))

    @property
    def secret_count(self) -> int:
        return len(self._rules.table.names)

    @cached_property
    def guesses(self) -> Sequence[str]:
        return tuple(self._rules.questions)

    @property
    def guess_count(self) -> int:
        return self._rules.question_count

    @cached_property
    def _secret_spellings(self) -> Mapping[str, str]:
        return _by_fold(self.secrets)

    @cached_property
    def _question_spellings(self) -> Mapping[str, str]:
        """Without the thresholds."""
        return _by_fold(self._rules.whole_questions)

    @cached_property
    def _reply_spellings(self) -> Mapping[str, str]:
        columns = enumerate(self._rules.table.columns)
        replies = (("yes", "no") if self._rules.has_thresholds(at) else column.values for at, column in columns)
        return _by_fold(itertools.chain(*replies))

    @property
    def weights(self) -> Sequence[int] | None:
        return self._rules.table.weights

    @property
    def table_rules(self) -> TableRules:
        return self._rules

    @cached_property
    def separation(self) -> Separation | None:
        return None if self._rules.is_plain else Separation(self._rules)

    @cached_property
    def traits(self) -> Traits:
        return Traits(("question", "questions"), has_costs=self._rules.table.has_costs, shares_answers=True)

    @property
    def remainder(self) -> "_Rows":
        return _Rows(self._rules.start())

    def order_replies(self, guess: str, replies: Iterable[str]) -> list[str]:
        return self._rules.ordered(guess, replies)

    def cost_of(self, history: History) -> Fraction:
        return self._rules.paid(history) if self.traits.has_costs else super().cost_of(history)

    @cached_property
    def _contents(self) -> Mapping[str, Any]:
        return contents_of(self._rules.table)

    @cached_property
    def reply_matrix(self) -> ReplyMatrix[Game]:
        return _TableMatrix(self)

    @cached_property
    def _columns(self) -> Mapping[str, Column]:
        return {column.name: column for column in self._rules.table.columns}

    def _apply_rules(self, guess: str, secret: str) -> str:
        column = self._columns[guess]
        return column.values[column.allowed[self.reply_matrix.secret_numbers[secret]][0]]

    def parse_secret(self, text: str) -> str:
        return _find(text, self._secret_spellings, f"a secret of {self.spec}")

    def parse_guess(self, text: str) -> str:
        return self._find_question(text, self._question_spellings)

    def _parse_played(self, text: str) -> str:
        return self._find_question(text, {**_by_fold(self._rules.measurements), **self._question_spellings})

    def _find_question(self, text: str, questions: Mapping[str, str]) -> str:
        # A question mark is easily left out, and needs quotes in a shell.
        if found := questions.get(fold(text)) or questions.get(f"{fold(text)}?"):
            return found
        # So are the unit and the group of a heading, as in `Leaf: Length (cm)`.
        shortened = [name for key, name in questions.items() if _shortens(fold(text), key)]
        if len(shortened) == 1:
            return shortened[0]
        if found := self._threshold(text):
            return found
        if self.guess_count <= _MAX_COMPARED:
            offered = self.guesses
        else:  # one threshold of each measurement will do as an example
            scales = (scale for at, scale in self._rules.scales.items() if self._rules.has_thresholds(at))
            offered = [scale.threshold_name(scale.between(0, 1)) for scale in scales if len(scale.bands) > 1]
        return _find(text, {**_by_fold(offered), **questions}, f"a question of {self.spec}")

    def _threshold(self, text: str) -> str | None:
        if (parts := split_threshold(tidy(text))) is None:
            return None
        name, is_above, bound = parts
        for scale in self._rules.scales.values():
            if fold(scale.column.name) == fold(name) and (number := scale.bound(bound)) is not None:
                return scale.threshold_name(Cut(number, is_above))
        return None

    def parse_reply(self, text: str) -> str:
        """Where a measurement is one question, a key may have any range as a reply."""
        if fold(text) not in self._reply_spellings:
            for at in self._rules.paid_once:
                with suppress(InputError):
                    self._rules.scales[at].reading(tidy(text))
                    return tidy(text)
        return _find_reply(text, self._reply_spellings, f"a reply of {self.spec}")

    def parse_reply_to(self, guess: str, text: str) -> str:
        """The reply to a measurement is any reading. A reading also answers a threshold."""
        question = self._rules.question(guess)
        if scale := self._rules.scales.get(question.column):
            if question.cut is None:
                return scale.spelled(tidy(text))
            if scale.parse(tidy(text)):
                return scale.side_of(question.cut, tidy(text))
        return _find_reply(text, _by_fold(question.replies), f"a reply to {guess!r}")

    def replies_to(self, guess: str) -> Sequence[str]:
        return tuple(self._rules.question(guess).replies)


class _TableMatrix(RowwiseMatrix[TableGame]):
    """Each question is a column, and each of its cells has one reply."""

    def reply_numbers(self, guess: int) -> Array:
        cells = self.game.table_rules.table.columns[guess].allowed
        return np.fromiter(itertools.chain.from_iterable(cells), np.intp, len(cells))

    @property
    def tells_all_apart(self) -> bool:
        return self.game.table_rules.is_plain


class RichTableGame(TableGame):
    """A table that is not plain. Code that knows only one reply for each secret, at one price, gets a refusal."""

    def answer(self, secret: str) -> str:
        return self._rules.table.names[self.reply_matrix.secret_numbers[secret]]

    def _apply_rules(self, guess: str, secret: str) -> str:
        question = self._rules.question(guess)
        allowed = self._rules.table.columns[question.column].allowed[self.reply_matrix.secret_numbers[secret]]
        replies = [reply for reply, values in question.replies.items() if among(allowed, values)]
        if len(replies) > 1:
            raise InputError(f"{secret} allows several replies to {guess!r}: {', '.join(replies)}.")
        return replies[0]

    @property
    def unchecked_reply(self) -> NoReturn:
        self.refuse()

    @cached_property
    def reply_matrix(self) -> NoMatrix:
        return NoMatrix(self, self.refuse)

    def refuse(self) -> NoReturn:
        raise not_plain(self, "This")


class NoisyTableGame(RichTableGame):
    """A table with errors or chances. `reply` is the true reply, where a row has only one."""

    _rules: NoisyRules

    @cached_property
    def traits(self) -> Traits:
        return replace(super().traits, has_risk=True)

    def chances(self, weights: Sequence[int] | None) -> "_Chances":
        start = self._rules.start(weights)
        return _Chances(start, start.weight)


@dataclass(frozen=True)
class _Rows:
    """A table's `Remainder`. A name may stand on several rows, so an answer has the notes of those that reach it."""

    known: Knowledge

    @property
    def says_more(self) -> bool:
        return bool(self.known.rules.table.notes or self.known.rules.table.steps)

    @property
    def names(self) -> Sequence[str]:
        return self.known.names

    def split(self, guess: str, branches: Iterable[str]) -> dict[str, "_Rows"]:
        return {reply: _Rows(cell) for reply, cell in self.known.split(guess, branches).items()}

    def worded(self, guess: str) -> str:
        return guess

    def preparations(self, guess: str) -> tuple[tuple[str, Fraction], ...]:
        return tuple((step.name, step.cost) for step in self.known.steps_before(guess))

    def ending(self, answer: str) -> tuple[str, str]:
        return answer, "; ".join(self.known.notes)

    def topic(self, guess: str) -> int:
        return self.known.rules.question(guess).column

    def outlook(self, topics: Container[int]) -> Hashable:
        return self.known.outlook(topics)


@dataclass(frozen=True)
class _Chances(_Rows):
    known: Belief
    whole: Fraction
    """The weight at the start."""

    @property
    def says_more(self) -> bool:
        return True

    def split(self, guess: str, branches: Iterable[str]) -> dict[str, Any]:
        cells = self.known.split(guess, branches)
        return {reply: _Chances(cast(Belief, cell), self.whole) for reply, cell in cells.items()}

    @property
    def share(self) -> Fraction:
        return self.known.weight / self.whole

    def accuracy(self, answer: str) -> Fraction:
        return self.known.weight_of(answer) / self.whole

    def ending(self, answer: str) -> tuple[str, str]:
        """The answer's notes, and then such as "92.1% likely; else Cold 7.2%"."""
        known, parts = self.known, []
        if known.weight:
            parts.append(f"{percent(float(known.weight_of(answer) / known.weight))} likely")
            others = [
                (name, float(chance)) for name, chance in known.chances(_SHOWN_RIVALS + 1).items() if name != answer
            ]
            rivals = [f"{name} {percent(chance)}" for name, chance in others[:_SHOWN_RIVALS] if chance >= _LEAST_RIVAL]
            parts += [f"else {', '.join(rivals)}"] if rivals else []
        notes, chances = "; ".join(known.notes_on(answer)), "; ".join(parts)
        return answer, f"{notes} ({chances})" if notes and chances else notes or chances

    def outlook(self, topics: Container[int]) -> Hashable:
        """The chances at an end depend on every reply."""
        return frozenset(self.known.spans.items())


def _shortens(text: str, heading: str) -> bool:
    return bool(text) and any(
        form.endswith(f": {text}") or form == text for form in (heading, *_without_remarks(heading))
    )


def _without_remarks(name: str) -> tuple[str, str]:
    """Up to its first parenthesis, and without all that stands in parentheses."""
    return name.partition(" (")[0], tidy(_REMARK.sub(" ", name)).replace(" ,", ",")


def _by_fold(names: Iterable[str]) -> dict[str, str]:
    return {fold(name): name for name in names}


def _find_reply(text: str, spellings: Mapping[str, str], what: str) -> str:
    if found := spellings.get(fold(text)):
        return found
    # A point starts the decimals, but a comma before three digits may group thousands.
    keys = {reply: reply_key(reply, "." if "." in reply else None) for reply in (*spellings.values(), text)}
    alike = [reply for reply in spellings.values() if keys[reply] == keys[text]]
    is_yes_or_no = all(keys[reply] in TRUTHS or keys[reply] == "n/a" for reply in spellings.values())
    if not alike and truth(text) is not None and (is_yes_or_no or keys[text].isalpha()):
        alike = [reply for reply in spellings.values() if truth(reply) == truth(text)]
        alike = alike if is_yes_or_no else [reply for reply in alike if keys[reply] in ("yes", "no")]
    if not alike and fold(text):
        alike = [reply for key, reply in spellings.items() if fold(text) in _without_remarks(key)]
    return alike[0] if len(alike) == 1 else _find(text, spellings, what)


def _find(text: str, spellings: Mapping[str, str], what: str) -> str:
    if name := spellings.get(fold(text)):
        return name
    if len(spellings) <= _MAX_COMPARED and (near := difflib.get_close_matches(fold(text)[:80], spellings, n=1)):
        raise InputError(f"{text[:80]!r} is not {what}. Did you mean {spellings[near[0]]!r}?")
    shown = ", ".join(map(repr, itertools.islice(spellings.values(), _SHOWN_NAMES)))
    ending = ", ..." if len(spellings) > _SHOWN_NAMES else "."
    raise InputError(f"{text[:80]!r} is not {what}. Choose from: {shown}{ending}")
