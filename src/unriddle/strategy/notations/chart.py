"""A flow chart in SVG, from left to right. A step that several replies lead to is drawn once, and numbered."""

import textwrap
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field
from html import escape

from unriddle import limits
from unriddle.strategy.notations.steps import Ending, Step, number_steps
from unriddle.strategy.notations.wording import Piece, Wording, plain, preparations, shown_reply
from unriddle.strategy.tree import Strategy

OPENING = '<svg xmlns="http://www.w3.org/2000/svg"'
_FONT, _LINE, _PAD, _GAP, _MARGIN = 13, 18, 7, 8, 16  # pixels
_WRAP, _REPLY_WRAP, _NOTES_WRAP = 22, 16, 34  # characters
_STYLES = {"plain": "", "bold": ' font-weight="bold"', "soft": ' fill="#55555f"'}
_QUESTION = 'rx="3" fill="#e8effa" stroke="#4a6fa5"'
_ANSWER = 'rx="12" fill="#e9f5ec" stroke="#3d8b5c"'
_REFERENCE = 'rx="3" fill="#fff" stroke="#4a6fa5" stroke-dasharray="4 3"'


@dataclass(frozen=True)
class _Line:
    text: str = ""
    style: str = "plain"
    pieces: list[Piece] = field(default_factory=list)
    """If there are any, they stand in place of the text."""

    @property
    def width(self) -> int:
        stretch = 1.12 if self.style == "bold" else 1
        return round(stretch * _text_width(self.text)) + sum(map(_piece_width, self.pieces))


@dataclass(eq=False)
class _Box:
    lines: list[_Line]
    look: str
    label: list[_Line]
    """The replies on the edge that leads here."""
    depth: int
    children: list["_Box"] = field(default_factory=list)
    span: int = 0
    """The height of the box with all that follows it."""
    top: int = 0
    middle: int = 0


def write(strategy: Strategy) -> str:
    wording = Wording(strategy)
    boxes = _boxes(wording, number_steps(strategy, limits.MAX_CHART_BRANCHES)[0])
    _place_vertically(boxes)
    columns = defaultdict(list)
    for box in boxes:
        columns[box.depth].append(box)
    heading = _Line(f"{wording.title}. {wording.accuracy}" if wording.accuracy else wording.title, "bold")
    parts, right = [_text(heading, _MARGIN, _MARGIN + _LINE // 2)], _MARGIN
    forks: dict[_Box, str] = {}
    width = heading.width + _MARGIN
    for depth, column in sorted(columns.items()):
        fork = right + _GAP
        left = fork + max(_width(box.label) for box in column) + 3 * _PAD if depth else right
        # Answers may be wider than their column: nothing stands to their right.
        right = left + max((_width(box.lines) for box in column if box.children), default=0) + 2 * _PAD
        for box in column:
            end = right if box.children else left + _width(box.lines) + 2 * _PAD
            width = max(width, end)
            if depth:
                parts.append(f'<path d="{forks[box]}H{fork}V{box.middle}H{left}" fill="none" stroke="#77777f"/>')
                parts += _block(box.label, fork + _PAD, box.middle - len(box.label) * _LINE)
            forks |= dict.fromkeys(box.children, f"M{end} {box.middle}")
            top = box.middle - _height(box) // 2
            parts.append(f'<rect x="{left}" y="{top}" width="{end - left}" height="{_height(box)}" {box.look}/>')
            parts += _block(box.lines, left + _PAD, top + _PAD // 2)
    width, height = width + _MARGIN, boxes[0].top + boxes[0].span + _MARGIN
    size = f'width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
    font = f'font-family="Helvetica, Arial, sans-serif" font-size="{_FONT}" fill="#17171f"'
    title, paper = f"<title>{escape(wording.title)}</title>", '<rect width="100%" height="100%" fill="#fff"/>'
    return "\n".join([f"{OPENING} {size} {font}>", title, paper, *parts, "</svg>\n"])


def _boxes(wording: Wording, root: Step | Ending) -> list[_Box]:
    """Parents come before their children."""
    boxes: list[_Box] = []
    drawn: set[Step] = set()
    pending: list[tuple[Step | Ending, list[str], _Box | None]] = [(root, [], None)]
    while pending:
        target, replies, parent = pending.pop()
        box = _Box([], _QUESTION, _label(wording, replies), parent.depth + 1 if parent else 0)
        if isinstance(target, Ending):
            box.lines, box.look = _code(wording, target.answer, "bold"), _ANSWER
            if target.otherwise is not None:
                box.lines += [_Line("else", "soft"), *_code(wording, target.otherwise, "bold")]
            box.lines += _wrapped(target.notes, "soft", _NOTES_WRAP)
        elif target in drawn:
            box.lines, box.look = [_Line(f"go to step {target.number}")], _REFERENCE
        else:
            drawn.add(target)
            box.lines = [_Line(f"step {target.number}", "bold")] if len(target.parents) > 1 else []
            box.lines += _wrapped(preparations(target.preparations), "bold", _WRAP)
            box.lines += _code(wording, target.guess, "plain") + _wrapped(wording.cost(target), "soft", _WRAP)
            pending += [(child, replies, box) for child, replies in reversed(target.leads.items())]
        boxes.append(box)
        if parent:
            parent.children.append(box)
    return boxes


def _label(wording: Wording, replies: list[str]) -> list[_Line]:
    if replies and wording.reply_pieces(replies[0]):
        return [_Line(pieces=wording.reply_pieces(reply)) for reply in replies]
    return _wrapped(" or ".join(map(shown_reply, replies)), "plain", _REPLY_WRAP)


def _code(wording: Wording, text: str, style: str) -> list[_Line]:
    pieces = wording.code_pieces(text)
    return [_Line(pieces=pieces)] if pieces else _wrapped(text, style, _WRAP)


def _wrapped(text: str, style: str, width: int) -> list[_Line]:
    return [_Line(line, style) for line in textwrap.wrap(plain(text), width)]


def _place_vertically(boxes: list[_Box]) -> None:
    """Each box gets a band of its own, and its children share that band. The label stands above the middle."""
    for box in reversed(boxes):
        own = max(_height(box), 2 * len(box.label) * _LINE - _GAP) + _GAP
        box.span = max(own, sum(child.span for child in box.children))
    boxes[0].top = _MARGIN + 2 * _LINE
    for box in boxes:
        box.middle = box.top + box.span // 2
        top = box.middle - sum(child.span for child in box.children) // 2
        for child in box.children:
            child.top, top = top, top + child.span


def _height(box: _Box) -> int:
    return len(box.lines) * _LINE + _PAD


def _width(lines: list[_Line]) -> int:
    return max((line.width for line in lines), default=0)


def _text_width(text: str) -> int:
    """A generous estimate, since the viewer picks the font."""

    def ems(character: str) -> float:
        if character in "MWmw@%" or unicodedata.east_asian_width(character) in "WF":
            return 1.05
        return 0.35 if character in " .,:;'iljtfr()" else 0.78 if character.isupper() else 0.62

    return round(_FONT * sum(map(ems, text)))


def _piece_width(piece: Piece) -> int:
    return _LINE if len(piece.symbol) == 1 else _text_width(piece.symbol) + _PAD


def _block(lines: list[_Line], left: int, top: int) -> list[str]:
    return [_text(line, left, top + place * _LINE + _LINE // 2) for place, line in enumerate(lines)]


def _text(line: _Line, left: int, middle: int) -> str:
    baseline, top = middle + _FONT // 3, middle - _LINE // 2
    if not line.pieces:
        return f'<text x="{left}" y="{baseline}"{_STYLES[line.style]}>{escape(line.text)}</text>'
    parts = []
    for piece in line.pieces:
        width, radius = _piece_width(piece) - 1, 2 if piece.is_tile else _LINE // 2
        parts.append(
            f'<rect x="{left}" y="{top}" width="{width}" height="{_LINE - 1}" rx="{radius}" fill="{piece.fill}" '
            f'stroke="#aaa" stroke-width=".5"/><text x="{left + width / 2}" y="{baseline}" text-anchor="middle" '
            f'fill="{piece.ink}">{escape(piece.symbol)}</text>'
        )
        left += width + 1
    return "".join(parts)
