"""The word data of the build. The packages from which it is derived are far too large for a browser."""

import json
from collections.abc import Iterator, Mapping
from functools import partial
from importlib.metadata import version
from pathlib import Path

from unriddle.games.words import english, lexicon, priors, spelling
from unriddle.games.words.languages import ENGLISH, LANGUAGES, Language
from unriddle.wasm import archives, tools

FIRST = "words-en-5"
"""The pack of the first download."""


def packs() -> Iterator[tuple[str, Path]]:
    folder = Path(lexicon.__file__).parent
    makers = "english.py", "languages.py", "lexicon.py", "priors.py", "spelling.py", "offensive/*.txt"
    sources = [path.read_bytes() for maker in makers for path in sorted(folder.glob(maker))]
    key = sources, [*map(version, lexicon.PACKAGES)]
    for language in LANGUAGES:
        for length in lexicon.BROWSER_ENGLISH_LENGTHS if language == ENGLISH else [lexicon.BROWSER_WORD_LENGTH]:
            name = f"words-{language.code}-{length}"
            yield name, tools.cached(f"{name}.zip", key, partial(_write, language, length))
    yield "words-former", tools.cached("words-former.zip", key, _write_former)


def _write(language: Language, length: int, path: Path) -> None:
    with lexicon.recorded() as entries:
        # Past each function's own cache, which would hide an entry from the record.
        priors.prior_of.__wrapped__(length, language, language.accents, language.letters)
        if language == ENGLISH:
            english.common_words.__wrapped__(length)
        if length == lexicon.BROWSER_WORD_LENGTH:
            spelling.letter_counts.__wrapped__(language)
    _archive(entries, path)


def _write_former(path: Path) -> None:
    """For games that were stored with the first version of the prior."""
    with lexicon.recorded() as entries:
        for length in lexicon.BROWSER_ENGLISH_LENGTHS:
            priors.prior_of.__wrapped__(length, version=1)
    _archive(entries, path)


def _archive(entries: Mapping[str, object], path: Path) -> None:
    archives.write(path, {name: json.dumps(entry, separators=(",", ":")).encode() for name, entry in entries.items()})
