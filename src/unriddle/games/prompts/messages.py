"""The move in a player's message. Where it is in doubt there is none, since a wrong move would go unnoticed."""

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import lru_cache
from itertools import groupby

from unriddle.errors import InputError
from unriddle.games.game import Game, one_board
from unriddle.games.history import parse_move
from unriddle.games.lies import without_lies
from unriddle.names import listing

_HOW = "Write your move between <guess> and </guess>."
_READ = 20_000
"""Characters at the end of a message, once its reasoning is dropped."""
_THOUGHT = "(?:think|thinking|thought|reasoning|scratchpad)"
_THOUGHT_TAG = re.compile(rf"(?i)<(/?){_THOUGHT}>")
_TAGGED = re.compile(
    r"(?is)<(guess|answer|move|action|question)>((?:(?!<\1>).){0,2000}?)</\1>"
    r"|\\boxed\s?\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}"
    r"|<(?:guess|answer|move)>([^<>]{1,80})\Z"
)
_STRESSED = re.compile(r"\*\*([^\n]{1,200}?)\*\*|\[([^\[\]\n]{1,200})\]|`([^`\n]{1,200})`")
_NOUN = "(?:guess|move|answer|question|experiment|action|choice)"
_LABEL = re.compile(
    rf"(?im)(?:^[ \t#>*_-]{{0,9}}(?:(?:my|next|final|first|new|best) ){{0,2}}|[{{,]\s{{0,9}}\"){_NOUN}"
    r"[\"*_]{0,2} ?:[*_]{0,2}\s{0,9}(\"[^\"\n]*\"|\[[^\]\n]*\]|[^\n]+)"
)
_ANNOUNCEMENT = re.compile(
    r"(?i)(?:\b(?:I|we|I['\u2019]ll|we['\u2019]ll|(?:I|we) (?:will|shall)|I['\u2019]m|I am|let['\u2019]s|let me|let us)"
    r"(?: going to)?(?: now| just| first)? (?:guess|try|play|choose|pick|ask(?: about)?|(?:go|start|open|begin) with"
    r"|guessing|trying|going with)|(?:^|(?<=[.!?] )|(?<=\n))(?:guess|try|play|ask)"
    rf"|\b(?:my|next|final|best|the)(?: \w+)? {_NOUN}(?: (?:is|will be|would be)|[*]{{0,2}}:))"
    r"(?: the (?:word|code|number))?[\s:*\"'`\u201c\u2018\[(]{1,9}\Z"
)
_SENTENCE_END = re.compile(r"[.!?][*\"']*\s|\n")
_CONDITION = re.compile(r"(?i)\b(?:if|unless|otherwise|afterwards|after that)\b")
_DENIAL = re.compile(r"(?i)\b(?:not|never|cannot|than|unlike|instead of|rules? out|ruled out|was)\b|n['\u2019]t\b")
_DENIED = re.compile(r"(?i)(?:\b(?:not|than|unlike|instead of)|n['\u2019]t)(?: be| guess| try| play| use)?[ \"']*\Z")
_CORRECTION = re.compile(r"(?i)\b(?:actually|wait|instead|correction|second thoughts?|sorry|no,)")
_ALTERNATIVE = re.compile(r"(?i)[\s,*\"'`]*(?:or|and|/|,)(?: maybe| perhaps)?[\s*\"'`]*")
_CLAUSE_END = re.compile(
    r"(?i)[*\"'`\u201d\u2019\])]*(?:[ ]*(?:[.,;:!?(\n\u2013\u2014]|\Z)| (?:as|because|since|to|next|now|first|or)\b)"
)
_LAST_WORD = re.compile(r"\b(\d+|[A-Z]+)\W*\Z")
_LATEX = re.compile(r"\\(?:text|math)[a-z]{0,4}\b|\\[,;! ]|[{}$]")
_WRAPPING = " \t\r\n*_`\"'\u201c\u201d\u2018\u2019"
_PROSE = re.compile(
    "again|another|first|guess|guesses|words?|these|those|this|that|them|which|other|something|there|here|right|wrong"
    "|correct|answer|final|next|green|yellow|black|white|gr[ae]y|note"
)
"""What follows "try", or stands in bold, without being meant as a move. In capitals or in tags it is one."""


class _Mark(IntEnum):
    NONE = 0
    STRESSED = 1
    """In bold, brackets or backticks."""
    ANNOUNCED = 2
    """After words such as "I will guess", or alone on the last line."""
    TAGGED = 3
    """In a tag or a box, or after a label. It is meant as the move even if it is none."""


@dataclass(frozen=True)
class _Mention:
    start: int
    end: int
    text: str
    move: str | None
    """As the game spells it. None if the text is no move."""
    mark: _Mark


def move_in(game: Game, message: str, played: Collection[str] = ()) -> str:
    """The text of the move, which the game may still refuse. Raises `InputError` unless one move is clearly meant.

    A guess that was `played` is often quoted, so it counts again only if it is announced or tagged.
    """
    try:
        parse_move(game, message)
    except InputError:
        return _Message(game, _without_thoughts(message)[-_READ:].strip(), played).move()
    return message


def _without_thoughts(message: str) -> str:
    """A chat template may hold the opening tag, and a message that was cut off lacks the closing one."""
    kept, start, is_thinking = list[str](), 0, False
    for tag in _THOUGHT_TAG.finditer(message):
        if not is_thinking:
            kept = [] if tag[1] else [*kept[-99:], message[start : tag.start()]]
        start, is_thinking = tag.end(), not tag[1]
    return "\n".join(kept if is_thinking else [*kept, message[start:]])


class _Message:
    def __init__(self, game: Game, text: str, played: Collection[str]) -> None:
        self._game, self._text, self._played = game, text, played
        codes = one_board(game).code_format
        self._is_words = bool(codes and codes.is_words and any(symbol.isalpha() for symbol in codes.symbols))

    def move(self) -> str:
        text = self._text
        if (whole := self._mention(0, len(text), text, _Mark.TAGGED)).move:
            return whole.text
        mentions = self._mentions()
        marked = [mention for mention in mentions if mention.mark and not self._is_quoted(mention)]
        if marked:
            return self._last_marked(marked, mentions).text
        fresh = {each.move: each for each in mentions if each.move not in self._played}
        if len(fresh) > 1:
            raise _unclear(fresh.values())
        if fresh and self._stands_out(only := next(iter(fresh.values()))):
            return only.text
        if text and not mentions and len(text.split()) <= 6 and "\n" not in text and not self._is_sentence:
            return text  # an attempt at a bare move, and the game says what is wrong with it
        raise InputError(f"The message has no clear move. {_HOW}")

    @property
    def _is_sentence(self) -> bool:
        return self._is_words and " " in self._text

    def _last_marked(self, marked: list[_Mention], mentions: list[_Mention]) -> _Mention:
        last = marked[-1]
        others = [each for each in mentions if each.move != last.move and each.move not in self._played]
        if others and others[-1].start > last.start and _CORRECTION.search(self._text, last.end, others[-1].start):
            raise _unclear([last, others[-1]])
        if last.mark == _Mark.TAGGED:
            return last
        stated = next((each for each in reversed(marked) if each.mark > _Mark.STRESSED), last)
        if stated.move == last.move and stated.mark == _Mark.TAGGED:
            return stated
        ends_message = not any(map(str.isalnum, self._text[last.end :]))
        if stated.move != last.move and not (ends_message or _CORRECTION.search(self._text, stated.end, last.start)):
            raise _unclear([stated, last])  # the later one may only explain the earlier
        if last.mark == _Mark.STRESSED and _CONDITION.search(self._lead(last)) and marked[0].move != last.move:
            raise _unclear([marked[0], last])
        for other in others:
            between = self._text[min(other.end, last.end) : max(other.start, last.start)]
            is_later = other.start > last.start and last.mark == _Mark.ANNOUNCED and not self._is_stressed(last)
            if _ALTERNATIVE.fullmatch(between) or (is_later and _SENTENCE_END.search(between)):
                raise _unclear([last, other])
        return last

    def _is_stressed(self, mention: _Mention) -> bool:
        return self._text[mention.start] in "*[`"

    def _is_quoted(self, mention: _Mention) -> bool:
        return mention.mark == _Mark.STRESSED and mention.move in self._played

    def _stands_out(self, mention: _Mention) -> bool:
        """Whether the only move of a message is meant as one. A short number may count anything."""
        if _DENIAL.search(self._lead(mention)) or _DENIAL.search(self._rest(mention)):
            return False
        return len(mention.text) > 2 or not any(map(str.isalnum, self._text[mention.end :]))

    def _lead(self, mention: _Mention) -> str:
        """Its sentence, up to it."""
        return _SENTENCE_END.split(self._text[max(mention.start - 200, 0) : mention.start])[-1]

    def _rest(self, mention: _Mention) -> str:
        return _SENTENCE_END.split(self._text[mention.end : mention.end + 200])[0]

    # Finding mentions

    def _mentions(self) -> list[_Mention]:
        """In order. Where two overlap, the one that was found first is kept."""
        is_taken, kept = bytearray(len(self._text)), list[_Mention]()
        for mention in (*self._tagged(), *self._stressed(), *self._unmarked(), *self._misspelled()):
            if not any(is_taken[mention.start : mention.end]):
                is_taken[mention.start : mention.end] = b"\1" * (mention.end - mention.start)
                kept.append(mention)
        kept.sort(key=lambda mention: mention.start)
        moves = [mention for mention in kept if mention.move]
        # A text that is no move counts if it looks like one, so that an earlier move is not played for it.
        return [
            each
            for each in kept
            if each.move or each.mark > _Mark.STRESSED or any(_look_alike(each.text, move.text) for move in moves[-3:])
        ]

    def _tagged(self) -> Iterator[_Mention]:
        for found in _TAGGED.finditer(self._text):
            inner = found[found.lastindex or 0]
            if any(map(str.isalnum, inner)) and inner.strip() != "and":  # the prompt's own words may be echoed
                yield self._mention(*found.span(), inner, _Mark.TAGGED)
        for found in _LABEL.finditer(self._text):
            if (mention := self._mention(*found.span(1), found[1], _Mark.TAGGED)).move or (
                len(mention.text.split()) == 1 and mention.text.isalnum()
            ):
                yield mention

    def _stressed(self) -> Iterator[_Mention]:
        for found in _STRESSED.finditer(self._text):
            mention = self._mention(*found.span(), found[found.lastindex or 0], _Mark.STRESSED)
            if self._is_prose(mention) or _DENIED.search(self._lead(mention)):
                continue
            if mention.move or " " not in mention.text:
                yield replace(mention, mark=_Mark.ANNOUNCED) if self._is_announced(mention) else mention
            else:  # a phrase, or a move with a slip in it
                inner = [each for each in self._unmarked(*found.span()) if each.move]
                yield from [replace(each, mark=max(each.mark, _Mark.STRESSED)) for each in inner] or [mention]

    def _unmarked(self, start: int = 0, end: int = _READ) -> Iterator[_Mention]:
        for found in _mention_pattern(self._game).finditer(self._text, start, end):
            mention = _Mention(*found.span(), found[0], None, _Mark.NONE)
            if self._is_prose(mention):
                continue
            # Any word of a sentence may have the right length, so a word must be set off to be a move.
            is_set_off = not self._is_words or found[0].isupper() or self._text[found.start() - 1] in "\"'\u201c"
            is_clear = is_set_off or _CLAUSE_END.match(self._text, found.end())
            is_announced = is_clear and (self._is_announced(mention) or self._is_last_line(mention))
            is_rival = is_clear and self._text.endswith((" or ", "maybe ", "perhaps "), 0, found.start())
            if (is_announced or is_set_off or is_rival) and not _DENIED.search(self._lead(mention)):
                mention = self._mention(*found.span(), found[0], _Mark.ANNOUNCED if is_announced else _Mark.NONE)
                # In "I will think", no row is meant that has the name Will.
                is_common_word = found[0].isalpha() and found[0].islower() and found[0] != mention.move
                if is_announced or (mention.move and not is_common_word):
                    yield mention

    def _misspelled(self) -> Iterator[_Mention]:
        """The message's last word, where it may be a slip for a move."""
        if found := _LAST_WORD.search(self._text, max(len(self._text) - 80, 0)):
            yield _Mention(*found.span(1), found[1], None, _Mark.NONE)

    def _is_prose(self, mention: _Mention) -> bool:
        text = mention.text
        return text.endswith(":") or bool(self._is_words and _PROSE.fullmatch(text.lower()) and not text.isupper())

    def _is_announced(self, mention: _Mention) -> bool:
        before = self._text[max(mention.start - 80, 0) : mention.start]
        return bool(_ANNOUNCEMENT.search(before)) and not _CONDITION.search(self._lead(mention))

    def _is_last_line(self, mention: _Mention) -> bool:
        """Alone there, or after a colon, and not the end of a list."""
        if self._text[mention.end :].strip(_WRAPPING + ".!"):
            return False
        before = self._text[: mention.start].rstrip(" \t*`\"'")
        if before.endswith(":"):
            return True
        above = before.rstrip().rpartition("\n")[2]
        return before.endswith("\n") and not self._mention(0, 0, above, _Mark.NONE).move

    def _mention(self, start: int, end: int, text: str, mark: _Mark) -> _Mention:
        for spelling in dict.fromkeys(self._spellings(text)):
            with suppress(InputError):
                return _Mention(start, end, spelling, parse_move(self._game, spelling), mark)
        return _Mention(start, end, text.strip(_WRAPPING), None, mark)

    def _spellings(self, text: str) -> Iterator[str]:
        """With ever more of its dress taken off."""
        yield (text := text.strip())
        yield (text := text.strip(_WRAPPING))
        text = _LATEX.sub("", text.replace("\\times", "*").replace("\\div", "/").replace("\\le ", "<= "))
        yield (text := text.rstrip(".!?").strip(_WRAPPING))
        yield (text := text.removeprefix("[").removesuffix("]").strip(_WRAPPING))
        if (codes := one_board(self._game).code_format) and codes.is_words:
            parts = re.split(r"[\s,-]+" if self._is_words else r"\s+", text)
            if not self._is_words or max(map(len, parts)) == 1:
                yield "".join(parts)


def _unclear(mentions: Iterable[_Mention]) -> InputError:
    texts = [repr(mention.text[:40]) for mention in sorted(mentions, key=lambda mention: mention.start)]
    return InputError(f"The message has several moves, and none is clearly the last: {listing(texts, 3)}. {_HOW}")


def _look_alike(one: str, other: str) -> bool:
    def form(text: str) -> list[object]:
        return [kind for kind, _ in groupby(text, lambda sign: (sign.isdigit(), sign.isupper(), sign.islower()))]

    return abs(len(one) - len(other)) <= 1 and form(one) == form(other)


@lru_cache(8)
def _mention_pattern(game: Game) -> re.Pattern[str]:
    """It finds what may be a move in running text. The game's parser has the last word."""
    return re.compile(
        rf"(?<![\w-])(?<!\d[.,])(?:{_move_pattern(without_lies(game))})(?![\w%]|[.,-]\d|['\u2019-]\w)", re.I
    )


def _move_pattern(game: Game) -> str:
    if codes := one_board(game).code_format:
        if codes.is_words:
            signs = re.escape("".join(symbol for symbol in codes.symbols if not symbol.isalnum()))
            letter = r"[^\W\d_]" if all(symbol.isalpha() for symbol in codes.symbols) else rf"[\w{signs}]"
            return f"{letter}{{{codes.length}}}"
        symbol = r"\d+" if codes.separator and codes.symbols[0].isdigit() else _any_of(codes.symbols)
        symbol = r"\d" if not codes.separator and "".join(codes.symbols).isdigit() else symbol
        joint = r"(?:, |[ ,.-])"
        run = "" if codes.separator else f"|{symbol}{{{codes.length}}}"
        return rf"(?<!\b\d )(?<!\b\d, ){symbol}(?:{joint}{symbol}){{{codes.length - 1}}}(?!,? \d\b){run}"
    if game.number_ranges:
        return r"\d+(?:[-\u2013]\d+)?(?:, ?\d+(?:[-\u2013]\d+)?)*"
    if game.sat_reasoner:
        description = game.sat_reasoner.description
        symbols = f"(?: +{_any_of(description.alphabet)})*" if description.alphabet else ""
        return _any_of(experiment.name for experiment in description.experiments) + symbols
    if rules := game.table_rules:
        units = _any_of(column.unit for column in rules.table.columns)
        threshold = rf"(?: ?(?:<=?|\u2264) ?-?\d+(?:\.\d+)?(?: ?{units})?| applies)?"
        return _any_of(column.name.removesuffix("?") for column in rules.table.columns) + threshold
    return r"\d+" if game.reply_matrix.is_ordered else _any_of(game.guesses)


def _any_of(texts: Iterable[str]) -> str:
    """The longest comes first, so that it is preferred."""
    return f"(?:{'|'.join(map(re.escape, sorted(set(texts), key=lambda text: (-len(text), text))))})"
