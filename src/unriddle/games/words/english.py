"""What an English spelling dictionary tells of words, and the common ones for a word game without a list."""

import re
from collections.abc import Collection
from functools import cache
from typing import Any

from unriddle.games.words.lexicon import package_folder, remembered

_ANSWER_FREQUENCY = 1e-6
_GUESS_FREQUENCY = 1e-7
_FAR_COMMONER = 10
_NUMERAL = re.compile(r"m{0,3}(cm|cd|d?c{0,3})(xc|xl|l?x{0,3})(ix|iv|v?i{0,3})")


@cache
def dictionary() -> Any:
    from spylls.hunspell import Dictionary

    return Dictionary.from_files(str(package_folder("spylls") / "hunspell" / "data" / "en" / "en_US"))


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


@cache
def names() -> frozenset[str]:
    """In lower case."""
    return frozenset(entry.stem.lower() for entry in dictionary().dic.words if not entry.stem.islower())


def known_strings(length: int) -> set[str]:
    """All that wordfreq has seen, and the dictionary's entries."""
    import wordfreq

    stems = (entry.stem for entry in dictionary().dic.words if entry.stem.islower())
    words = *wordfreq.get_frequency_dict("en", "large"), *stems
    return {word for word in words if len(word) == length and word.isascii() and word.isalpha()}


def kinds_of(words: Collection[str], length: int) -> dict[str, str]:
    """Each is a `word`, `past`, `plural`, `name`, `unlikely`, or else `unlisted`, as an abbreviation is too."""
    import wordfreq

    frequencies = wordfreq.get_frequency_dict("en", "large")
    # An abbreviation, such as ASSOC, starts a much longer and much commoner word, and has no plural.
    starts = {
        word[:length]
        for word, frequency in frequencies.items()
        if len(word) > length + 2 and frequency > _FAR_COMMONER * frequencies.get(word[:length], 1)
    }
    kinds = {word: _kind(word) for word in words}
    short = (word for word in starts if kinds.get(word) == "word" and not dictionary().lookup(word + "s"))
    return kinds | dict.fromkeys(short, "unlisted")


def is_bare(word: str) -> bool:
    """Whether it is an entry without inflected forms, as slang and acronyms often are."""
    return any(not entry.flags for entry in dictionary().dic.homonyms(word))


def _kind(word: str) -> str:
    lookup = dictionary().lookuper
    forms = list(lookup.good_forms(word, capitalization=False, compound_forms=False))
    if not forms:
        return "name" if word in names() else "unlikely" if re.search(r"[^s]s$|^[^aeiouy]*$", word) else "unlisted"
    # The dictionary marks its worst slurs as never to be suggested.
    is_slur = all(lookup.aff.NOSUGGEST in form.flags() for form in forms)
    if is_slur or _NUMERAL.fullmatch(word) or set(word).isdisjoint("aeiouy"):
        return "unlikely"
    may_be_singular = word.endswith(("us", "is", "os")) and not all(form.suffix for form in forms)
    if word.endswith("s") and not word.endswith("ss") and not may_be_singular:
        return "plural"
    return "past" if word.endswith("ed") and not word.endswith("eed") else "word"


def derived_words(length: int) -> set[str]:
    """The past tenses that the dictionary allows, such as CAWED, however rare they are."""
    stems = {entry.stem for entry in dictionary().dic.words if entry.stem.islower() and entry.stem.isascii()}
    forms = (form for stem in stems for form in (stem + "d", stem + "ed", stem + stem[-1] + "ed", stem[:-1] + "ied"))
    return {form for form in forms if len(form) == length and form.isalpha() and dictionary().lookup(form)}
