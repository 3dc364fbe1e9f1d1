"""The languages of Wordle without a list, and how each one's best-known game treats accents."""

import string
import unicodedata
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal, TypeAlias

from unriddle.errors import unknown

Accents: TypeAlias = Literal["keep", "fold", "spell"]
"""Whether ä is a letter of its own, counts as a, or is written ae."""

_LIGATURES = str.maketrans({"ß": "ss", "œ": "oe", "æ": "ae"})
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})


@dataclass(frozen=True)
class Language:
    code: str
    name: str
    accented: str = ""
    """Its letters beyond a to z."""
    accents: Accents = "fold"
    letters: str = ""
    """The letters that folding keeps."""
    capitalises_nouns: bool = False
    takes_inflections: bool = True
    """Whether its game is known to accept nearly all common inflected forms."""

    @property
    def alphabet(self) -> str:
        return string.ascii_lowercase + self.accented


ENGLISH = Language("en", "English", accents="keep")
LANGUAGES = (
    ENGLISH,
    Language("de", "German", "äöü", "spell", capitalises_nouns=True),  # Wördl
    Language("es", "Spanish", "áéíñóúü", letters="ñ"),  # La palabra del día
    Language("fr", "French", "àâçèéêëîïôùûü", takes_inflections=False),  # Le Mot
    Language("it", "Italian", "àèéìíòóùú", takes_inflections=False),  # Parle
    Language("nl", "Dutch", "äèéêëïöü"),  # Woordle
    Language("pt", "Portuguese", "àáâãçéêíóôõúü"),  # Termo
)


def language_named(text: str) -> Language:
    """By its code or its English name."""
    for language in LANGUAGES:
        if text.lower() in (language.code, language.name.lower()):
            return language
    raise unknown("language", text, [language.code for language in LANGUAGES])


def without_accents(word: str, kept: str = "") -> str:
    """`kept` has the letters that stay as they are."""
    if word.isascii():
        return word
    parts = "".join(letter if letter in kept else unicodedata.normalize("NFD", letter) for letter in word)
    return unicodedata.normalize("NFC", "".join(part for part in parts if not "\u0300" <= part <= "\u036f"))


def spelled_out(word: str, accents: Accents) -> str:
    """A word in lower case as the tiles of a game show it: cœur is coeur, and under `spell` höhe is hoehe."""
    if word.isascii():
        return word
    word = word.translate(_LIGATURES)
    return word.translate(_UMLAUTS) if accents == "spell" else word


def long_spellings(accents: Accents) -> dict[str, str]:
    """The letters that `spelled_out` replaces, each with its spelling."""
    spellings = {letter: spelled_out(letter, accents) for letter in map(chr, _LIGATURES | _UMLAUTS)}
    return {letter: spelled for letter, spelled in spellings.items() if spelled != letter}


@cache
def offensive_words(language: Language = ENGLISH) -> frozenset[str]:
    """Nobody should be made to type these to win. They may still be guessed."""
    lines = (Path(__file__).parent / "offensive" / f"{language.code}.txt").read_text(encoding="utf-8").splitlines()
    words = [word for line in lines if not line.startswith("#") for word in line.split()]
    return frozenset([*words, *(spelled_out(word, "spell") for word in words)])


def is_offensive(word: str, language: Language = ENGLISH) -> bool:
    """Whether the word is in the list, or is the plural in -s of a word there."""
    return word in offensive_words(language) or word.removesuffix("s") in offensive_words(language)
