"""Irving's notation and Knuth's, from which it derives: `4 (12: 1, 0, 0; 2 (11); 1)`."""

import re
import textwrap

from unriddle.errors import InputError
from unriddle.games.game import Game
from unriddle.names import letter_label
from unriddle.strategy.cells import Cell, unfold
from unriddle.strategy.nesting import Nested, descend
from unriddle.strategy.notations.outline import WIN, Labels, Outline, draft, pegs_of, read_groups, reply_groups
from unriddle.strategy.notations.source import Draft, Source
from unriddle.strategy.tree import Strategy

OPENING = r"\d+\s*(\(|[A-Z]+\s+[A-Z]+\s*=)|1\.\s*\Z"
_COUNT = re.compile(r"\d{1,18}")
_LABEL = re.compile(r"[A-Z]+")
_LABELLED_FROM = 20  # candidates in a cell of the opening guess
_WIDTH = 100


def read(source: Source, game: Game | None) -> Draft:
    labels = Labels(source)

    def read_entry(depth: int) -> Nested[Outline]:
        entry = Outline(source.at, count=int(source.expect(_COUNT, "a number of candidates")))
        if source.take("("):
            yield read_bracket(entry, depth)
        elif label := source.take(_LABEL):
            labels.refer(label, entry)
        return entry

    def read_bracket(entry: Outline, depth: int) -> Nested[None]:
        guess = source.guess(depth)
        is_loose = guess.endswith("x") and len(guess) not in (1, pegs_of(game))  # x may also be a symbol
        entry.guess = guess[:-1] if is_loose else guess
        is_loose |= bool(source.take("x"))
        if source.take("*"):
            entry.next[WIN] = Outline(entry.position, count=0)
        if not source.take(":"):
            source.expect(")", "':' or ')'")
            entry.implied = 2 if is_loose else 1
            return
        groups: list[list[Outline | None]] = []
        while not groups or source.take(";"):
            groups.append([])
            while not groups[-1] or source.take(","):
                groups[-1].append((yield read_entry(depth + 1)))
        source.expect(")", "',', ';' or ')'")
        read_groups(source, entry, groups)
        if entry.next[WIN].guess:
            raise source.blame(entry.next[WIN].position, InputError("The last entry is the win, and takes no guess."))

    root = descend(read_entry(0))
    source.take(".")
    while not source.ended:
        part = Outline(source.at)
        labels.define(source.expect(_LABEL, "a part such as A = (...), or the end of the file"), part)
        source.expect("=")
        source.expect("(")
        descend(read_bracket(part, 1))
        source.take(".")
    labels.link()
    return draft(source, root)


def write(strategy: Strategy) -> str:
    root, groups = unfold(strategy), reply_groups(pegs_of(strategy.game) or 0)
    labelled: list[Cell] = []
    words: list[str] = []

    def is_implied(cell: Cell) -> bool:
        return len(cell.candidates) == 1 and (cell.wins if strategy.goal == "reveal" else cell.answer is not None)

    def write_entry(cell: Cell) -> Nested[None]:
        words.append(str(len(cell.candidates)))
        if cell.guess is None or (cell is not root and is_implied(cell)):
            return
        if len(cell.history) == 1 and len(cell.candidates) >= _LABELLED_FROM:
            words.append(letter_label(len(labelled)))
            labelled.append(cell)
        else:
            yield write_bracket(cell)

    def write_bracket(cell: Cell) -> Nested[None]:
        # The root is never shortened, since `2 (a)` would pass for Huang's notation.
        if cell is not root and all(map(is_implied, cell.next.values())):
            words.append(f" ({cell.guess}{'' if cell.wins else '*'})")
            return
        words.append(f" ({cell.guess}: ")
        for group in groups[:-1]:
            for reply in group:
                if reply in cell.next:
                    yield write_entry(cell.next[reply])
                else:
                    words.append("0")
                words.append("; " if reply == group[-1] else ", ")
        words.append(f"{int(cell.wins)})")

    descend(write_entry(root))
    if root.guess is None:
        words.append(".")  # a bare number would pass for a path
    for number, cell in enumerate(labelled):
        words.append(f"\n{letter_label(number)} =")
        descend(write_bracket(cell))
    wrapper = textwrap.TextWrapper(_WIDTH, subsequent_indent="    ", break_long_words=False, break_on_hyphens=False)
    return "\n\n".join(map(wrapper.fill, "".join(words).split("\n"))) + "\n"
