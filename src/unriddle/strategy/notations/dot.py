"""A drawing of the tree for Graphviz. It is written and never read."""

from unriddle.games.game import has_matrix
from unriddle.names import without_overrides
from unriddle.strategy.cells import Cell, remainder_of, stated_accuracy, unfold, unfold_remainder
from unriddle.strategy.notations.wording import preparations
from unriddle.strategy.tree import Strategy

# Within quotes Graphviz still expands backslashes and HTML entities.
_ESCAPES = dict.fromkeys(range(32), " ") | str.maketrans({"\\": r"\\", '"': r"\"", "&": "&amp;", "\n": r"\n"})


def write(strategy: Strategy) -> str:
    start = remainder_of(strategy)
    root = unfold(strategy) if start is None or has_matrix(strategy.game) else unfold_remainder(strategy, start)
    numbers = {cell: number for number, cell in enumerate(root.walk())}
    title = _quote(f"{strategy.game.spec}, goal {strategy.goal}\n{stated_accuracy(strategy)}".rstrip())
    lines = ["digraph strategy {", f"  graph [label={title}, labelloc=t, rankdir=LR];", "  node [shape=box];"]
    for cell, number in numbers.items():
        lines.append(f"  n{number} [{_attributes(cell)}];")
        lines += [f"  n{number} -> n{numbers[child]} [label={_quote(reply)}];" for reply, child in cell.next.items()]
    return "\n".join([*lines, "}\n"])


def _attributes(cell: Cell) -> str:
    if cell.answer is not None:
        text = f"{cell.answer}\n{cell.notes}" if cell.notes else cell.answer
        return f"label={_quote(text)}, shape=ellipse"
    count = f"\n{len(cell.candidates)} candidates" if len(cell.candidates) > 1 else ""
    first = f"{preparations(cell.preparations)}\n" if cell.preparations else ""
    return f"label={_quote(first + (cell.guess or '?') + count)}" + ("" if cell.wins else ", style=dashed")


def _quote(text: str) -> str:
    return f'"{without_overrides(text).translate(_ESCAPES)}"'
