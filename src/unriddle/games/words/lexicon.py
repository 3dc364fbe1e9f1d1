"""What the packages know of a language's words, and the store for what is derived from them."""

import hashlib
import json
import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from unriddle import store
from unriddle.errors import TooLargeError
from unriddle.games.words.languages import ENGLISH, Accents, Language, spelled_out
from unriddle.machine import IS_BROWSER

PACKAGES = {"wordfreq": "wordfreq", "spylls": "spylls", "simplemma": "simplemma", "pyspellchecker": "spellchecker"}
"""Each distribution with its module."""
BROWSER_WORD_LENGTH, BROWSER_ENGLISH_LENGTHS = 5, range(3, 9)
"""A browser has words of the one length in every language, and of the others in English."""
_records: list[dict[str, Any]] = []


@dataclass(frozen=True)
class Lexicon:
    """The words of one length, in lower case. Each source alone holds names, foreign words and slips."""

    zipf: Mapping[str, float]
    """From wordfreq, on the Zipf scale, where 3 is once in a million words."""
    lemmas: Mapping[str, str]
    """From simplemma: the headword of each form."""
    inflecting: frozenset[str]
    """The headwords, of any length, that have other forms. Few names do."""
    spellings: frozenset[str]
    """From pyspellchecker."""


def read_lexicon(language: Language, length: int, accents: Accents) -> Lexicon:
    import wordfreq
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory
    from spellchecker import SpellChecker

    alphabet = set(language.alphabet)

    def on_tiles(word: str) -> str | None:
        if len(word) > length:
            return None
        word = word.lower() if language == ENGLISH else spelled_out(word.lower(), accents)
        return word if len(word) == length and alphabet.issuperset(word) else None

    frequencies: dict[str, float] = {}
    for word, frequency in wordfreq.get_frequency_dict(language.code, "large").items():
        if spelled := on_tiles(word):
            frequencies[spelled] = frequencies.get(spelled, 0) + frequency
    lemmas: dict[str, str] = {}
    inflecting = set()
    for word, headword in DefaultDictionaryFactory(0).get_dictionary(language.code).items():
        if not word.islower() and not (language.capitalises_nouns and word.istitle()):
            continue
        if word != headword and (word.islower() or word != headword + "s"):  # a name has a genitive too
            inflecting.add(headword)
        if spelled := on_tiles(word):
            lemma = spelled_out(headword.lower(), accents)
            if spelled not in lemmas or lemma == spelled:  # Regen is a headword, whatever regen is
                lemmas[spelled] = lemma
    spellings = frozenset(filter(None, map(on_tiles, SpellChecker(language.code).word_frequency.keys())))
    zipf = {word: 9 + math.log10(frequency) for word, frequency in frequencies.items()}
    return Lexicon(zipf, lemmas, frozenset(spelled_out(word.lower(), accents) for word in inflecting), spellings)


def remembered(rule: str, length: int, derive: Callable[[int], Any]) -> Any:
    """JSON values that are slow to derive from the packages. They are kept until the source or a package changes."""
    file_name = f"words-{hashlib.sha256(repr([rule, length]).encode()).hexdigest()[:16]}.json"
    if IS_BROWSER:
        return _prebuilt(file_name)
    # The folder of a package's metadata is named after its version, and is far quicker to find than to read.
    versions = sorted(
        path.name for name, module in PACKAGES.items() for path in package_folder(module).parent.glob(f"{name}-*-info")
    )
    fingerprint = hashlib.sha256(repr([rule, length, versions]).encode()).hexdigest()
    if (entry := store.fetch(fingerprint)) is None:
        store.keep(fingerprint, entry := derive(length))
    for record in _records:
        record[file_name] = entry
    return entry


@contextmanager
def recorded() -> Iterator[dict[str, Any]]:
    """Yields what is `remembered` within the block, by the names of the files in which a browser will look for it."""
    _records.append({})
    try:
        yield _records[-1]
    finally:
        _records.pop()


def _prebuilt(file_name: str) -> Any:
    from unriddle import packs

    packs.require(file_name.removesuffix(".json"))
    if not (packs.FOLDER / file_name).exists():
        lengths = BROWSER_ENGLISH_LENGTHS
        raise TooLargeError(
            f"In a browser the built-in words have {BROWSER_WORD_LENGTH} letters and their language's usual "
            f"accents, or {lengths[0]} to {lengths[-1]} letters in English. Give a list, or use the command line."
        )
    return json.loads((packs.FOLDER / file_name).read_bytes())


def package_folder(module: str) -> Path:
    spec = find_spec(module)
    assert spec is not None and spec.origin is not None
    return Path(spec.origin).parent
