"""Reads a `.game` file, spelled as in Klimos's draft or as COBRA reads it. Nothing in it is ever executed."""

import difflib
import itertools
import re
from collections.abc import Callable
from functools import cache, reduce
from typing import Any, cast

import lark

from unriddle import limits
from unriddle.errors import InputError, Place, TooLargeError
from unriddle.files import place_in
from unriddle.games.logic import formula as f
from unriddle.games.logic.checks import IDENTIFIER, check
from unriddle.games.logic.description import Description, Experiment, Outcome

_STRING = r"""'[^'\n]*'|"[^"\n]*"|\u2018[^\u2018\u2019\n]*\u2019|\u201c[^\u201c\u201d\n]*\u201d"""
_IFF = r"<->|[\u2194\u21d4\u27f7\u27fa]"
_NESTING = re.compile(
    rf"(?P<next>{_STRING}|,|(?i:constraint|restriction)\b)|(?P<comment>#.*)|(?P<open>\()|(?P<close>\))"
    rf"|(?P<negation>[!\u00ac])|(?P<iff>{_IFF})|\w+"
)
_GRAMMAR = rf"""
start: statement*
statement: (VARIABLES | TARGET) names | CONSTRAINT formula | ALPHABET strings | MAPPING (NAME | STRING) names
    | EXPERIMENT STRING INTEGER? | (DISTINCT | SORTED) integers | OUTCOME STRING formula
names: NAME ("," NAME)*
strings: STRING ("," STRING)*
integers: INTEGER ("," INTEGER)*
?formula: atom | atom (operator atom)+ -> chain
!operator: _IFF | _IMPLIES | _IF | _OR | _OR_SIGN | _AND | _AND_SIGN
?atom: NAME -> variable | NAME "$" INTEGER -> mapped | NAME "(" "$" INTEGER ")" -> mapped
    | _NOT atom -> negation | "(" formula ")"
    | _AND "(" _formulas? ")" -> all_of | _OR "(" _formulas? ")" -> any_of | COUNT "(" _formulas? ")" -> count
_formulas: formula ("," formula)*
VARIABLES: /variables?\b/i
TARGET: /target\b/i
CONSTRAINT: /(constraint|restriction)\b/i
ALPHABET: /alphabet\b/i
MAPPING: /mapping\b/i
EXPERIMENT: /experiment\b/i
DISTINCT: /params[-_]distinct\b/i
SORTED: /params[-_]sorted\b/i
OUTCOME: /outcomex?\b/i
COUNT.2: /(atleast|atmost|exactly)- *[0-9]{{1,9}}\b/i
_AND.2: /and\b/i
_OR.2: /or\b/i
_AND_SIGN: /&&?|\u2227/
_OR_SIGN: /\|\|?|\u2228/
_NOT: /[!\u00ac]/
_IFF.2: /{_IFF}/
_IMPLIES: /->|[\u2192\u21d2\u27f6\u27f9]/
_IF: /<-|[\u2190\u21d0\u27f5\u27f8]/
NAME: /{IDENTIFIER}/
INTEGER: /[0-9]{{1,9}}\b/
STRING: /{_STRING}/
%ignore /\s+|#[^\n]*/
"""
_KEYWORDS = """VARIABLES VARIABLE CONSTRAINT RESTRICTION TARGET ALPHABET MAPPING
    EXPERIMENT PARAMS_DISTINCT PARAMS_SORTED OUTCOME OUTCOMEX"""
_EXPECTED = {
    "_NOT": "a formula",
    "NAME": "a name",
    "STRING": "a name in quotes",
    "INTEGER": "a number",
    "_AND_SIGN": "an operator such as &",
    "COMMA": "a comma",
    "RPAR": "a closing bracket",
    "OUTCOME": "a keyword such as OUTCOME",
    "DOLLAR": "$ and a parameter",
    "LPAR": "an opening bracket",
}
_HINTS = {
    "['\"\u2018\u201c]": "Is a closing quote missing?",
    "~": "Negation is written !.",
    "=>": "Implication is written ->.",
    "<=>|==?": "Equivalence is written <->.",
    r"\^|(?i:xor)\b": "For an exclusive or, write Exactly-1(a, b).",
    r"//|/\*": "A comment starts with #.",
    ";": "Lists take commas, and statements need no mark at their end.",
    "[0-9]{10}": "This number is too large.",
}
"""Hints, by the text at the fault."""
_MISREAD_AS_NAME = {
    r"\b(not)[\s(]*\Z": "Negation is written !.",
    r"\b(atleast|atmost|exactly)[_\d]*[\s(]*\Z": "A count is written as in Exactly-2(a, b, c).",
}
"""Hints, by the text just before the fault."""


class _Text(str):
    line: int | None = None
    column: int | None = None


class _Number(int):
    line: int | None = None
    column: int | None = None


def _placed(token: lark.Token) -> Any:
    value = _Number(token) if token.type == "INTEGER" else _Text(token[1:-1] if token.type == "STRING" else token)
    value.line, value.column = token.line, token.column
    return value


def _implication(*operands: f.Formula) -> f.Formula:
    """From the right: a -> b -> c holds unless a and b do and c does not."""
    return f.any_of(*(~operand for operand in operands[:-1]), operands[-1])


_OPERATORS: dict[str, Callable[..., f.Formula]] = {
    "_IFF": lambda *operands: reduce(f.Formula.iff, operands),
    "_IMPLIES": _implication,
    "_IF": lambda *operands: _implication(*reversed(operands)),
    "_OR": f.any_of,
    "_AND": f.all_of,
}
"""From the loosest to the tightest."""


@lark.v_args(inline=True)
class _Builder(lark.Transformer[Any, Any]):
    NAME = STRING = INTEGER = staticmethod(_placed)

    def _listed(self, *items: Any) -> tuple[Any, ...]:
        return items

    start = statement = names = strings = integers = _listed
    variable = staticmethod(f.Variable)
    mapped = staticmethod(f.Mapped)
    negation = staticmethod(f.Formula.__invert__)
    all_of = staticmethod(f.all_of)
    any_of = staticmethod(f.any_of)

    def operator(self, token: lark.Token) -> str:
        return token.type.removesuffix("_SIGN")

    def chain(self, *items: Any) -> f.Formula:
        """Operands with operators between them. A grammar rule for each precedence would cost every atom five steps."""
        if len(items) == 1:
            return cast(f.Formula, items[0])
        loosest = next(operator for operator in _OPERATORS if operator in items[1::2])
        cuts = [-1, *(at for at in range(1, len(items), 2) if items[at] == loosest), len(items)]
        return _OPERATORS[loosest](*(self.chain(*items[start + 1 : end]) for start, end in itertools.pairwise(cuts)))

    def count(self, token: str, *operands: f.Formula) -> f.Formula:
        kind, _, number = token.casefold().partition("-")
        return {"atleast": f.at_least, "atmost": f.at_most, "exactly": f.exactly}[kind](int(number), *operands)


@cache
def _parser() -> lark.Lark:
    return lark.Lark(_GRAMMAR, parser="lalr", transformer=_Builder())


def parse(text: str, source: str) -> Description:
    """`source` names the text in messages."""
    _check_size(text, source)
    try:
        statements: Any = _parser().parse(text)
    except lark.UnexpectedInput as error:
        raise _explained(error, text, source) from None
    description = _assemble(statements, source)
    check(description, source, place_in(source, text, len(text.rstrip())))
    return description


def _check_size(text: str, source: str) -> None:
    if len(text) > limits.MAX_GAME_CHARACTERS:
        raise TooLargeError(
            f"{source} is longer than {limits.MAX_GAME_CHARACTERS} characters. Use parameters to shorten it."
        )
    # A rough count, which spares a long parse. The checks find the true depth.
    chains, negations = [0], 0  # outside and in each open bracket, the equivalences in a row
    for found in _NESTING.finditer(text):
        kind = found.lastgroup
        if kind == "open":
            chains.append(0)
        elif kind == "close" and len(chains) > 1:
            chains.pop()
        elif kind in ("iff", "next"):
            chains[-1] = chains[-1] + 1 if kind == "iff" else 0
        if kind != "comment":
            negations = negations + 1 if kind == "negation" else 0
        if max(len(chains) - 1, negations, 2 * chains[-1]) > limits.MAX_NESTING:
            place = place_in(source, text, found.start())
            raise TooLargeError(f"A formula may nest only {limits.MAX_NESTING} deep. Flatten it.", place=place)


def _explained(error: Any, text: str, source: str) -> InputError:
    is_token = isinstance(error, lark.UnexpectedToken)
    ended = is_token and error.token.type == "$END"
    position = len(text.rstrip()) if ended else error.pos_in_stream
    before = error.token_history[-1] if error.token_history else None
    if isinstance(before, lark.Token) and before.type == "NAME":
        # Keywords are not reserved, so an unfinished line swallows the next one as a name.
        start = before.start_pos or 0
        if _keyword(before) == before.upper() and not text[text.rfind("\n", 0, start) + 1 : start].strip():
            return InputError(
                f"Unexpected {before}. Is the line before it unfinished?", place=place_in(source, text, start)
            )
    for pattern, hint in _MISREAD_AS_NAME.items():
        if name := re.compile(pattern, re.IGNORECASE).search(text, max(position - 40, 0), position):
            return InputError(f"Unexpected {name[1]!r}. {hint}", place=place_in(source, text, name.start()))
    rest = text[position : position + 40]
    word = re.match(r"\w[\w-]*|\S?", rest)
    found = word[0] if word else ""
    allowed = (error.accepts if is_token else error.allowed) or ()
    expected = [phrase for terminal, phrase in _EXPECTED.items() if terminal in allowed]
    if "a formula" in expected:
        expected = ["a formula"]
    advice = [f"Expected {' or '.join(expected[:4]) or _EXPECTED['OUTCOME']}."]
    if not re.match(_STRING, text[position:]):
        advice += [hint for pattern, hint in _HINTS.items() if re.match(pattern, rest)]
    if near := _keyword(found):
        advice.append("Is the line before it unfinished?" if near == found.upper() else f"Did you mean {near}?")
    return InputError(
        f"Unexpected {repr(found) if found else 'end'}. {' '.join(advice)}", place=place_in(source, text, position)
    )


def _keyword(word: str) -> str | None:
    """The nearest keyword, if any is near."""
    return next(iter(difflib.get_close_matches(word[:40].upper(), _KEYWORDS.split(), n=1, cutoff=0.7)), None)


def _assemble(statements: tuple[tuple[Any, ...], ...], source: str) -> Description:
    lists: dict[str, list[Any]] = {kind: [] for kind in ("VARIABLES", "CONSTRAINT", "ALPHABET", "TARGET")}
    mappings: dict[str, tuple[str, ...]] = {}
    blocks: list[tuple[str, int, dict[str, list[Any]]]] = []
    for keyword, *parts in statements:
        place = Place(source, keyword.line, keyword.column)
        if keyword.type in lists:
            lists[keyword.type] += parts if keyword.type == "CONSTRAINT" else parts[0]
        elif keyword.type == "MAPPING":
            if parts[0] in mappings:
                raise InputError(f"The mapping {parts[0]} stands twice. Remove or rename one.", place=place)
            mappings[parts[0]] = parts[1]
        elif keyword.type == "EXPERIMENT":
            arity = parts[1] if len(parts) > 1 else 0
            blocks.append((parts[0], arity, {"OUTCOME": [], "DISTINCT": [], "SORTED": []}))
        elif not blocks:
            raise InputError(f"{keyword} belongs to an experiment. Put an EXPERIMENT line above it.", place=place)
        else:
            item = Outcome(parts[0], parts[1], keyword[-1] in "xX") if keyword.type == "OUTCOME" else parts[0]
            blocks[-1][2][keyword.type].append(item)
    experiments = tuple(
        Experiment(name, arity, tuple(block["OUTCOME"]), tuple(block["DISTINCT"]), tuple(block["SORTED"]))
        for name, arity, block in blocks
    )
    variables, constraints, alphabet, target = map(tuple, lists.values())
    return Description(variables, constraints, alphabet, mappings, experiments, target or variables)
