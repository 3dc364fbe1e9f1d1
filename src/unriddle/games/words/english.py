"""Common English words, for a word game without a list."""

import hashlib
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from unriddle import store

_ANSWER_FREQUENCY = 1e-6
_GUESS_FREQUENCY = 1e-7


@cache
def offensive_words() -> frozenset[str]:
    """Nobody should be made to type these to win. They may still be guessed."""
    lines = Path(__file__).with_name("offensive.txt").read_text(encoding="utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())


def is_offensive(word: str) -> bool:
    """Whether the word is in the list, or is the plural of a word there."""
    return word in offensive_words() or word.removesuffix("s") in offensive_words()


def remembered(rule: str, length: int, derive: Callable[[int], Any]) -> Any:
    """JSON values that are slow to derive from the packages. They are kept until the source or a package changes."""
    # The folder of a package's metadata is named after its version, and is far quicker to find than to read.
    versions = sorted(
        path.name for name in ("wordfreq", "spylls") for path in _folder(name).parent.glob(f"{name}-*-info")
    )
    fingerprint = hashlib.sha256(repr([rule, length, versions]).encode()).hexdigest()
    if (entry := store.fetch(fingerprint)) is None:
        store.keep(fingerprint, entry := derive(length))
    return entry


def _folder(package: str) -> Path:
    spec = find_spec(package)
    assert spec is not None and spec.origin is not None
    return Path(spec.origin).parent


@cache
def dictionary() -> Any:
    from spylls.hunspell import Dictionary

    return Dictionary.from_files(str(_folder("spylls") / "hunspell" / "data" / "en" / "en_US"))


@cache
def common_words(length: int) -> tuple[frozenset[str], frozenset[str]]:
    """Answers and guesses. wordfreq knows what is common; a spelling dictionary knows what is a name or no word."""
    answers, guesses = remembered("common words", length, _derive_common)
    return frozenset(answers.split()), frozenset(guesses.split())


def _derive_common(length: int) -> list[str]:
    import wordfreq

    lookup = dictionary().lookuper

    def is_word(word: str) -> bool:
        # The dictionary marks its worst slurs as never to be suggested.
        return any(lookup.good_forms(word, capitalization=False, allow_nosuggest=False, compound_forms=False))

    def is_plural(word: str) -> bool:
        stems = [word[:-1], word.removesuffix("es"), word.removesuffix("ies") + "y"]
        return word.endswith("s") and not word.endswith("ss") and any(is_word(s) for s in stems if s != word)

    frequencies = wordfreq.get_frequency_dict("en", "large")
    guesses = frozenset(
        word
        for word, frequency in frequencies.items()
        if len(word) == length and frequency >= _GUESS_FREQUENCY and word.isascii() and word.isalpha()
        if not set(word).isdisjoint("aeiouy") and is_word(word)  # without a vowel it is an abbreviation
    )
    answers = (word for word in guesses if frequencies[word] >= _ANSWER_FREQUENCY and not is_plural(word))
    return [" ".join(answers), " ".join(guesses)]
