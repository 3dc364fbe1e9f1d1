"""The Rényi-Ulam game: yes/no questions about any set of the numbers 1..N, which are never listed."""

import itertools
import re
from collections.abc import Container, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NoReturn, TypeAlias

from unriddle import limits
from unriddle.errors import InputError, TooLargeError
from unriddle.games.arrays import History
from unriddle.games.game import Game
from unriddle.games.offers import NumberRanges, Traits
from unriddle.games.reply_matrix import NoMatrix
from unriddle.games.spec import Spec

Ranges: TypeAlias = list[range]
"""A set of numbers, as ascending ranges with gaps between them."""
Counts: TypeAlias = tuple[int, ...]
"""[layer]: how many numbers. Layer i holds those that contradict i replies."""

LAST = "the number left"
"""The answer of every leaf, since a position on counts stands for many sets of numbers."""

_LEAST = "least:"
_RANGE = re.compile(r"([0-9]{1,30})(?:(?:-|\.\.|\u2013)([0-9]{1,30}))?")
_REPLIES = dict.fromkeys(("yes", "y", "true", "1"), "yes") | dict.fromkeys(("no", "n", "false", "0"), "no")


class UlamGame(Game):
    """A question is a set, `1-3,7`, or says how many of the least numbers of each layer it holds, `least:2/1`."""

    def __init__(self, size: int, lies: int) -> None:
        if size > limits.MAX_ULAM_NUMBER or lies > limits.MAX_ULAM_LIES:
            raise TooLargeError(f"ulam takes at most {limits.MAX_ULAM_NUMBER} numbers and {limits.MAX_ULAM_LIES} lies.")
        self.spec = f"ulam:{size},lies={lies}" if lies else f"ulam:{size}"
        self.goal, self.winning_reply, self.lies, self._size = "determine", None, lies, size

    @property
    def secret_count(self) -> int:
        return self._size

    def _apply_rules(self, guess: str, secret: str) -> str:
        if counts_of(guess) is not None:
            raise InputError(f"The set that {guess} asks about depends on the earlier replies. Name its numbers.")
        return "yes" if any(int(secret) in part for part in self._set(guess)) else "no"

    def parse_guess(self, text: str) -> str:
        text = text.strip().lower()
        if not text.startswith(_LEAST):
            return spell_set(self._set(text))
        if not re.fullmatch("/".join(["[0-9]{1,30}"] * (self.lies + 1)), text.removeprefix(_LEAST)):
            example = spell_counts((self._size // 2, *[0] * self.lies))
            raise InputError(f"{text[:40]!r} should have one count for each layer, such as {example}.")
        return spell_counts(counts_of(text) or ())

    def parse_reply(self, text: str) -> str:
        if (reply := _REPLIES.get(text.strip().lower())) is None:
            raise InputError(f"{text[:40]!r} is not a reply. Write yes or no.")
        return reply

    def parse_secret(self, text: str) -> str:
        if not re.fullmatch("[0-9]{1,30}", text.strip()) or not 1 <= int(text) <= self._size:
            raise InputError(f"{text[:40]!r} is not a number from 1 to {self._size}.")
        return str(int(text))

    def layers(self, history: History) -> list[Ranges]:
        """[i]: the numbers that contradict exactly i rows."""
        layers = [[range(1, self._size + 1)], *([] for _ in range(self.lies))]
        for guess, reply in history:
            layers = self.layers_after(layers, guess, reply)
        return layers

    def layers_after(self, layers: Sequence[Ranges], guess: str, reply: str) -> list[Ranges]:
        """The numbers that contradict the row move down one layer."""
        asked = self.asked(guess, layers)
        others = self._complement(asked)
        fitting, contradicted = (asked, others) if reply == "yes" else (others, asked)
        return [
            _union([*common(layer, fitting), *common(above, contradicted)])
            for above, layer in itertools.pairwise([[], *layers])
        ]

    def asked(self, guess: str, layers: Sequence[Ranges]) -> Ranges:
        """The set that a question of either form stands for."""
        counts = counts_of(guess)
        if counts is None:
            return self._set(guess)
        parts = []
        for layer, count in zip(layers, counts, strict=True):
            if count > size(layer):
                raise InputError(f"{guess} asks for {count} numbers of a layer that has {size(layer)}.")
            for part in layer:
                parts.append(part[:count])
                count -= len(parts[-1])
        return _union(parts)

    def _set(self, text: str) -> Ranges:
        parts = []
        for item in "".join(piece.strip() for piece in re.split("([,-])", text)).split(","):
            if not (found := _RANGE.fullmatch(item)):
                raise InputError(f"{text[:40]!r} is not a set of numbers. Write one like 1-10,15,21-30.")
            low, high = int(found[1]), int(found[2] or found[1])
            if not 1 <= low <= high <= self._size:
                raise InputError(f"{item} is not a number, or an ascending range, within 1-{self._size}.")
            parts.append(range(low, high + 1))
        return _union(parts)

    def _complement(self, numbers: Ranges) -> Ranges:
        ends = [1, *(end for part in numbers for end in (part.start, part.stop)), self._size + 1]
        return _union(map(range, ends[::2], ends[1::2]))

    def replies_to(self, guess: str) -> Sequence[str]:
        return "yes", "no"

    def rules_in_words(self) -> list[str]:
        lines = [f"The secret is a number from 1 to {self._size}. A question is a set, such as 1-3,7: is it in there?"]
        if self.lies:
            some = "One reply may be a lie" if self.lies == 1 else f"Up to {self.lies} replies may be lies"
            lines.append(f"{some}. The game ends when one answer remains.")
        return lines

    @cached_property
    def traits(self) -> Traits:
        return Traits(("question", "questions"), has_average=False, shares_subtrees=True, has_lists=False)

    @property
    def number_ranges(self) -> NumberRanges:
        return self

    @property
    def remainder(self) -> "_Numbers":
        return _Numbers(self, self.layers(()))

    # Code that lists secrets or guesses must get neither from this game.

    @property
    def secrets(self) -> Sequence[str]:
        self._refuse()

    @property
    def guesses(self) -> Sequence[str]:
        self._refuse()

    @cached_property
    def reply_matrix(self) -> Any:
        return NoMatrix(self, self._refuse)

    def _refuse(self) -> NoReturn:
        raise InputError(
            f"This needs a list of secrets or questions, and {self.spec} only counts them. "
            "Use info, solve, verify, advise or play."
        )


@dataclass(frozen=True)
class _Numbers:
    """The game's `Remainder`. A tree speaks of counts, and a reader needs the numbers."""

    game: UlamGame
    layers: list[Ranges]
    says_more = True

    @property
    def names(self) -> Sequence[str]:
        return self.game.secrets  # refuses

    def split(self, guess: str, branches: Iterable[str]) -> dict[str, "_Numbers"]:
        cells = {reply: self.game.layers_after(self.layers, guess, reply) for reply in branches}
        return {reply: _Numbers(self.game, layers) for reply, layers in cells.items() if any(layers)}

    def worded(self, guess: str) -> str:
        return f"Is it in {spell_set(self.game.asked(guess, self.layers))}?"

    def preparations(self, guess: str) -> tuple[()]:
        return ()

    def ending(self, answer: str) -> tuple[str, str]:
        return spell_set([part for layer in self.layers for part in layer]), ""

    def topic(self, guess: str) -> int:
        return 0

    def outlook(self, topics: Container[int]) -> Hashable:
        return tuple(map(tuple, self.layers))


def load(spec: Spec) -> UlamGame:
    spec.allow(())
    text = "100" if spec.argument is None else spec.argument
    if not re.fullmatch("[0-9]{1,100}", text) or not int(text):
        raise InputError(f"ulam takes a whole number from 1, as in ulam:1000000,lies=1, not {text[:40]!r}.")
    return UlamGame(int(text), 0)


def spell_counts(counts: Counts) -> str:
    return _LEAST + "/".join(map(str, counts))


def counts_of(guess: str) -> Counts | None:
    """None where the question names its numbers."""
    return tuple(map(int, guess.removeprefix(_LEAST).split("/"))) if guess.startswith(_LEAST) else None


def spell_set(numbers: Ranges) -> str:
    return ",".join(f"{part[0]}-{part[-1]}" if len(part) > 1 else str(part[0]) for part in numbers)


def size(numbers: Ranges) -> int:
    return sum(map(len, numbers))


def common(these: Ranges, those: Ranges) -> Ranges:
    parts, i, j = [], 0, 0
    while i < len(these) and j < len(those):
        if part := range(max(these[i].start, those[j].start), min(these[i].stop, those[j].stop)):
            parts.append(part)
        i, j = (i + 1, j) if these[i].stop < those[j].stop else (i, j + 1)
    return parts


def _union(parts: Iterable[range]) -> Ranges:
    merged: Ranges = []
    for part in sorted(filter(None, parts), key=lambda part: part.start):
        if merged and part.start <= merged[-1].stop:
            merged[-1] = range(merged[-1].start, max(merged[-1].stop, part.stop))
        else:
            merged.append(part)
    return merged
