"""The options that say how to read a file. They follow its path, as in `birds.csv,names=Species,ignore=Id+Photo`."""

import re
from collections.abc import Collection, Sequence

from unriddle.errors import Ambiguity, InputError, Place, Reading, unknown
from unriddle.readers.spellings import fold

_NUMBERS = re.compile(r"#?([0-9]{1,9})(?:-([0-9]{1,9}))?")
_MAX_NAME = 40
WORDS = dict.fromkeys(("weights", "notes", "ignore", "signs", "costs", "needs", "errors"), ("no",)) | {
    "numbers": ("no", "all"),
    "chances": ("all",),
}
"""What an option takes in place of a row or a column."""


def is_word(key: str, text: str) -> bool:
    """In lower case, such a word comes before a name: `weights=no` is not about a column No of row numbers.

    Only `ignore=no` means that column, since leaving it out is what users ask for.
    """
    return key != "ignore" and text in WORDS.get(key, ())


class ReadingOptions:
    """An option may stand several times, so it can be pasted at the end. Lists add up; otherwise the last holds."""

    def __init__(self, text: str, allowed: Collection[str], separator: str = ",") -> None:
        self.separator = separator
        self._allowed, self._values = allowed, dict[str, list[str]]()
        for item in filter(str.strip, text.split(separator)):
            key, is_option, value = item.partition("=")
            if not is_option:
                raise InputError(f"After the path, {item.strip()[:40]!r} should have the form key=value.")
            self.add(key, value)

    def add(self, key: str, value: str) -> None:
        if (key := key.strip().lower().replace("_", "-")) not in self._allowed:
            raise unknown("option of a file:", key, self._allowed)
        self._values.setdefault(key, []).append(value.strip())

    def __contains__(self, key: str) -> bool:
        return key in self._values

    def get(self, key: str) -> str:
        return self._values.get(key, [""])[-1]

    def every(self, key: str) -> Sequence[str]:
        return self._values.get(key, ())

    def lists(self, key: str, word: str) -> bool:
        return any(word in map(fold, value.split("+")) for value in self.every(key))

    def choice(self, key: str, choices: Sequence[str]) -> str:
        """Empty if the option is not given."""
        value = self.get(key).lower()
        if key in self and value not in choices:
            raise unknown(f"value of {key}:", value, choices)
        return value

    @property
    def decimal_mark(self) -> str | None:
        return {"point": ".", "comma": ","}.get(self.choice("decimal", ("point", "comma")))

    def written(self, key: str, value: object) -> str:
        """The text to paste."""
        return f"{self.separator}{key}={value}"

    def ambiguity(self, place: Place, cause: str, *readings: tuple[str, object, str]) -> Ambiguity:
        """A reading is the key and the value of an option, and what it means."""
        return Ambiguity(place, cause, tuple(Reading(self.written(key, value), text) for key, value, text in readings))


class Labels:
    """The rows or the columns of a table, as options refer to them: by name, or else by number.

    `#3` is always a number, and `3-5` stands for three numbers.
    """

    def __init__(self, names: Sequence[str], numbers: Sequence[int], short_names: Sequence[str] = ()) -> None:
        self._names, self._numbers = names, numbers
        self._by_name: dict[str, list[int]] = {}
        for at, name in enumerate(names):
            self._by_name.setdefault(fold(name), []).append(at)
        for at, name in enumerate(short_names):
            self._by_name.setdefault(fold(name), [at])

    def find(self, text: str) -> list[int]:
        """The indices for one name or number. A question mark may be left out."""
        key = fold(text)
        if key and (found := self._by_name.get(key) or self._by_name.get(f"{key}?")):
            return found
        if not (span := _NUMBERS.fullmatch(key)):
            return []
        return [at for at, number in enumerate(self._numbers) if int(span[1]) <= number <= int(span[2] or span[1])]

    def listed(self, text: str) -> list[tuple[str, list[int]]]:
        """Each part of `A+B` with what it refers to. A name may hold a plus itself."""
        parts = [text] if self.find(text) else text.split("+")
        return [(part, self.find(part)) for part in parts]

    def given(self, options: ReadingOptions, key: str, lack: str) -> set[int]:
        """The indices that an option lists. `lack` starts the message about a name that is none."""
        indices = set()
        for name, found in (part for value in options.every(key) for part in self.listed(value)):
            if not found:
                raise InputError(f"{lack} {name[:80]!r}, which {key}= asks for.")
            indices.update(found)
        return indices

    def reference(self, *indices: int) -> str:
        """What an option says for these. A long run of neighbours is given by its numbers."""
        first, last = indices[0], indices[-1]
        if len(indices) > 4 and [*indices] == [*range(first, last + 1)]:
            return self._by_number(f"{self._numbers[first]}-{self._numbers[last]}")
        return "+".join(map(self._one_reference, indices))

    def _one_reference(self, at: int) -> str:
        name = self._names[at]
        is_safe = len(name) <= _MAX_NAME and name.isprintable() and not re.search(r"[,+#'\"]", name)
        if is_safe and self.find(name) == [at] and fold(name) not in ("no", "all"):
            return name
        return self._by_number(str(self._numbers[at]))

    def _by_number(self, text: str) -> str:
        return f"#{text}" if text in self._by_name or f"{text}?" in self._by_name else text
