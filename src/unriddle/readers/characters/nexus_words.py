"""The blocks, commands and words of a NEXUS file, each with its place."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from unriddle.readers.characters.matrix import Text
from unriddle.readers.spellings import fold, tidy

_MARKS = '(){}/,;:="'
"""The punctuation that ends a word here. Signs such as - and * may be symbols, or stand in a name."""
_READ_BLOCKS = "TAXA", "DATA", "CHARACTERS", "ASSUMPTIONS"


class Word(NamedTuple):
    text: str
    position: int
    starts_line: bool
    is_quoted: bool = False

    @property
    def mark(self) -> str:
        """Empty unless it is punctuation."""
        return self.text if not self.is_quoted and self.text in _MARKS else ""

    @property
    def label(self) -> str:
        """Outside quotes, an underscore stands for a blank."""
        return tidy(self.text if self.is_quoted else self.text.replace("_", " "))


def label_key(label: str) -> str:
    """Equal for two spellings of one label."""
    return fold(label.replace("_", " "))


@dataclass
class Block:
    file: Text
    name: str
    position: int
    commands: dict[str, list[Word]] = field(default_factory=dict)
    """The words after the name of each command."""

    def words(self, command: str) -> list[Word]:
        return self.commands.get(command, [])

    @property
    def title(self) -> str:
        return " ".join(word.label for word in self.words("TITLE"))

    def labels(self, words: Sequence[Word]) -> list[str]:
        for word in words:
            if word.mark:
                raise self.file.error(word.position, f"{word.mark} cannot stand here. Put its label in single quotes.")
            if not word.is_quoted and word.text[0] in "\u2018\u201c":  # the label would fall apart at its blanks
                raise self.file.error(word.position, "this quote is curled. Put the label in straight single quotes.")
        return [word.label for word in words]

    def settings(self, command: str) -> dict[str, list[Word]]:
        """The subcommands, such as `GAP=-`, each with its value. A value in brackets or double quotes lacks those."""
        words, found, at = self.words(command), {}, 0
        while at < len(words):
            key, value, at = words[at], list[Word](), at + 1
            if at < len(words) and words[at].mark == "=":
                if at + 1 == len(words):
                    raise self.file.error(key.position, f"{key.text[:40]} has no value.")
                value, at = self.group(words, at + 1)
                if key.text.upper() == "DATATYPE" and at < len(words) and words[at].mark == "(":
                    parts, at = self.group(words, at)
                    value += parts
            found[key.text.upper()] = value
        return found

    def group(self, words: Sequence[Word], at: int) -> tuple[list[Word], int]:
        """The word at this place, or those in the brackets that open there. Then the place after them."""
        if not (closing := {"(": ")", "{": "}", '"': '"'}.get(words[at].mark)):
            return [words[at]], at + 1
        end = next((end for end in range(at + 1, len(words)) if words[end].mark == closing), None)
        if end is None:
            raise self.file.error(words[at].position, f"this {words[at].mark} is never closed.")
        return [*words[at + 1 : end]], end + 1

    def count(self, key: str) -> int | None:
        """NTAX or NCHAR."""
        if not (value := self.settings("DIMENSIONS").get(key)):
            return None
        if not (number := whole_number(value[0].text)):
            raise self.file.error(value[0].position, f"{key} should be a whole number above 0.")
        return number


def whole_number(text: str) -> int | None:
    return int(text) if text.isascii() and text.isdecimal() and len(text) < 10 else None


def read_blocks(file: Text) -> list[Block]:
    """The blocks that bear on a matrix."""
    blocks: list[Block] = []
    block = None
    for first, *words in _commands(file):
        name = first.text.upper()
        if name == "BEGIN" and words:
            block = Block(file, words[0].text.upper(), first.position)
            blocks += [block] if block.name in _READ_BLOCKS else []
        elif name in ("END", "ENDBLOCK"):
            block = None
        elif block is None:
            cause = f"{first.text[:40]!r} stands outside a block. A NEXUS block starts like `BEGIN DATA;`."
            raise file.error(first.position, cause)
        elif block.name in _READ_BLOCKS:
            if name in block.commands and block.name != "ASSUMPTIONS":
                raise file.error(first.position, f"the block has the command {name[:40]} twice.")
            block.commands[name] = words
    return blocks


def _commands(file: Text) -> Iterator[list[Word]]:
    command: list[Word] = []
    for word in _words(file):
        if word.mark == ";":
            yield from [command] if command else []
            command = []
        elif command or word.text.upper() != "#NEXUS":
            command.append(word)
    if command and command[0].text.upper() not in ("END", "ENDBLOCK"):
        raise file.error(command[0].position, f"{command[0].text[:40]!r} starts a command that no ; ends.")


def _words(file: Text) -> Iterator[Word]:
    """A comment does not end a word."""
    from commonnexus.tokenizer import TokenType, iter_tokens

    position, start, starts_line, parts = 0, 0, True, list[str]()
    try:
        for token in iter_tokens(iter(re.sub(r"[^\S\n]", " ", file.text) + "\n")):
            is_quoted = token.type == TokenType.QWORD
            if token.type == TokenType.WORD or (token.is_punctuation and token.text not in _MARKS):
                start = start if parts else position
                parts.append(token.text)
            elif token.type != TokenType.COMMENT:
                if parts:
                    yield Word("".join(parts), start, starts_line)
                    parts, starts_line = [], False
                if token.is_whitespace:
                    starts_line |= token.is_newline
                else:
                    yield Word(token.text, position, starts_line, is_quoted)
                    starts_line = False
            position += len(str(token))
    except AssertionError:
        cause = "a quote stands inside a word. Put the word in single quotes, and double the quote in it."
        raise file.error(file.text.find("'", position), cause) from None
    if position < len(file.text):  # the tokenizer ends silently there
        raise file.error(position, "this comment or quote is never closed.")
