"""The game: its reply to one pair by name, and to all secrets at once by number.

An attribute game is stored with `format` `"unriddle-attributes"`, `version` 1, `names`, `weights` and `columns`. A
column has a `name`, a `comparison` (`members`, `order` or `slot`), its `values`, which rise under `order`, and `cells`:
for each name, indices into the values. A slot's `partners` are indices of columns.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from unriddle.games.arrays import Array
from unriddle.games.attributes.marks import columns_of, parse_marks
from unriddle.games.families import ATTRIBUTES_FORMAT
from unriddle.games.game import SHOWN_NAMES, Game, spelled
from unriddle.games.reply_matrix import RowwiseMatrix
from unriddle.names import listing
from unriddle.readers.attributes.attribute import Attribute

VERSION = 1
_WIN = "win"
_LARGEST_CODE = 1 << 60
_OPTIONAL = re.compile(r"[-\s.,:'\u2019_\u0300-\u036f]")
"""What a player may leave out of a name."""


class AttributeGame(Game):
    """Twins are rows that differ only in name. Each gives the other all G, so with twins the winning reply is `win`."""

    def __init__(
        self,
        spec: str,
        names: Sequence[str],
        attributes: Sequence[Attribute],
        weights: Sequence[int] | None = None,
        reading: Sequence[str] = (),
    ) -> None:
        self._names, self.attributes, self._weights = tuple(names), tuple(attributes), weights
        rows = [*zip(*(attribute.cells for attribute in attributes), strict=True)]
        counts = Counter(rows)
        self._twins = dict.fromkeys(name for name, row in zip(names, rows, strict=True) if counts[row] > 1)
        self._all_equal = "G" * len(attributes)
        self.spec, self.goal, self.winning_reply = spec, "reveal", _WIN if self._twins else self._all_equal
        self._reading = tuple(reading)

    @property
    def secrets(self) -> Sequence[str]:
        return self._names

    @property
    def guesses(self) -> Sequence[str]:
        return self._names

    @property
    def weights(self) -> Sequence[int] | None:
        return self._weights

    @property
    def marked_columns(self) -> Sequence[Attribute]:
        return self.attributes

    def _apply_rules(self, guess: str, secret: str) -> str:
        if guess == secret:
            return str(self.winning_reply)
        rows = self.reply_matrix.secret_numbers
        return "".join([self._mark(attribute, rows[guess], rows[secret]) for attribute in self.attributes])

    def _mark(self, attribute: Attribute, guess: int, secret: int) -> str:
        """`fish; salt` against `salt` is Y. Two gaps are equal, and a gap against a value is B."""
        guessed, hidden = attribute.cells[guess], attribute.cells[secret]
        if guessed == hidden:
            return "G"
        if not guessed:
            return "B"
        if attribute.comparison == "slot":
            return "Y" if any(self.attributes[other].cells[secret] == guessed for other in attribute.partners) else "B"
        if attribute.comparison == "order" and hidden:
            return "U" if hidden > guessed else "D"
        return "B" if set(guessed).isdisjoint(hidden) else "Y"

    def parse_guess(self, text: str) -> str:
        """Accents, blanks and signs may be left out, as in kaisa for Kai'Sa."""
        names = self.reply_matrix.guess_numbers
        alike = [text] if text in names else self._by_letters.get(_letters(text), [])
        return alike[0] if len(alike) == 1 else spelled("guess", text, names)

    def parse_reply(self, text: str) -> str:
        return parse_marks(text, self.attributes) or str(self.winning_reply)

    def parse_reply_to(self, guess: str, text: str) -> str:
        reply = self.parse_reply(text)
        return str(self.winning_reply) if reply == self._all_equal and guess not in self._twins else reply

    def rules_in_words(self) -> list[str]:
        attributes = self.attributes
        return [
            f"The secret is one of {listing(self._names, SHOWN_NAMES)}. A guess is any of them.",
            f"A reply has a mark for each of {columns_of(attributes)}, in this order.",
            *(f"{attribute.name}: {attribute.legend(attributes)}." for attribute in attributes),
            self.about_winning,
        ]

    def remark(self, guess: str, reply: str) -> str:
        row, marks = self.reply_matrix.guess_numbers[guess], self._all_equal if reply == _WIN else reply
        cells = ("; ".join(attribute.values_of(row)) or "none" for attribute in self.attributes)
        return " | ".join(f"{cell} {mark}" for cell, mark in zip(cells, marks, strict=True))

    @property
    def reading(self) -> tuple[str, ...]:
        if not self._reading:
            return tuple(self.rules_in_words()[1:])
        return *self._reading, self.rules_in_words()[1], self.about_winning

    @property
    def about_winning(self) -> str:
        twins = listing([*self._twins], SHOWN_NAMES)
        remark = f" These differ from another only in name, so {self._all_equal} need not be a win: {twins}."
        return f"Guessing the secret gets the reply {self.winning_reply}.{remark if twins else ''}"

    @cached_property
    def reply_matrix(self) -> "_AttributeMatrix":
        return _AttributeMatrix(self)

    @cached_property
    def _by_letters(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for name in self._names:
            found.setdefault(_letters(name) or name, []).append(name)
        return found

    @cached_property
    def _contents(self) -> Mapping[str, Any]:
        columns = [
            {
                "name": attribute.name,
                "comparison": attribute.comparison,
                "values": [*attribute.values],
                "cells": [*map(list, attribute.cells)],
                "partners": [*attribute.partners],
            }
            for attribute in self.attributes
        ]
        weights = None if self._weights is None else [*self._weights]
        return {
            "format": ATTRIBUTES_FORMAT,
            "version": VERSION,
            "names": [*self._names],
            "weights": weights,
            "columns": columns,
        }


class _AttributeMatrix(RowwiseMatrix[AttributeGame]):
    def reply_numbers(self, guess: int) -> Array:
        """The marks are the digits of a number, which is made small again before it could overflow."""
        codes, bound = np.zeros(self.game.secret_count, np.int64), 1
        for place, attribute in enumerate(self.game.attributes):
            if bound > _LARGEST_CODE:
                codes, bound = np.unique(codes, return_inverse=True)[1].astype(np.int64), len(codes)
            codes *= len(attribute.marks)
            codes += self._digits(place, attribute, guess)
            bound *= len(attribute.marks)
        return codes

    def _digits(self, place: int, attribute: Attribute, guess: int) -> Array:
        """[secret]: a number below `len(attribute.marks)` that stands for its mark."""
        kinds, guessed = self._kinds[place], attribute.cells[guess]
        digits: Array = (kinds != kinds[guess]).astype(np.int8)
        if not guessed or attribute.marks == "GB":
            return digits
        if attribute.comparison == "order":
            digits += (kinds > kinds[guess]) + np.int8(2) * (kinds < 0)
            return digits
        is_shared = np.zeros(len(kinds), np.bool_)
        for other in attribute.partners:
            is_shared |= self._kinds[other] == kinds[guess]
        for value in () if attribute.partners else guessed:
            is_shared[self._holders[place][value]] = True
        return digits + (digits & is_shared)

    @cached_property
    def _kinds(self) -> list[Array]:
        """[attribute][row]: equal for equal cells. It is the place of a single value, and -1 for a gap."""
        found = []
        for attribute in self.game.attributes:
            kinds: dict[tuple[int, ...], int] = {(place,): place for place in range(len(attribute.values))}
            kinds[()] = -1
            found.append(np.array([kinds.setdefault(cell, len(kinds)) for cell in attribute.cells], np.int32))
        return found

    @cached_property
    def _holders(self) -> list[list[Array]]:
        """[attribute][value]: the rows that have it."""
        found = []
        for attribute in self.game.attributes:
            rows: list[list[int]] = [[] for _ in attribute.values]
            for row, cell in enumerate(attribute.cells):
                for value in cell:
                    rows[value].append(row)
            found.append([np.array(own, np.intp) for own in rows])
        return found


def _letters(name: str) -> str:
    return _OPTIONAL.sub("", unicodedata.normalize("NFKD", name).casefold())
