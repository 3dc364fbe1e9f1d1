"""A line of guesses for each secret: `12 11 22`, or with the secret in front, `22: 12 11`."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial

from unriddle.errors import InputError, InvalidStrategyError
from unriddle.games.game import Game, Goal, peculiarity
from unriddle.names import escape_overrides, without_overrides
from unriddle.strategy.cells import unfold
from unriddle.strategy.notations.source import WORD, Draft, Source
from unriddle.strategy.tree import Leaf, Node, Strategy

OPENING = rf'[,;\s]*({WORD}|")'
_TOKEN = re.compile(rf'(?P<word>{WORD})|=?(?P<quoted>"(?:[^"\\\n]|\\.)*")|[^\s,;]')
_LINE = re.compile(r".+")
_PLAIN = re.compile(rf"(?!//){WORD}")


@dataclass(frozen=True, slots=True)
class _Line:
    position: int
    secret: str
    guesses: list[str]


def objection(game: Game, goal: Goal) -> str | None:
    cause = peculiarity(game)
    return cause and f"it needs a plain table, and this one has {cause}"


def read(source: Source, game: Game | None) -> Draft:
    lines = []
    for line in _LINE.finditer(source.text, source.at):
        secret, guesses = None, []
        for token in _TOKEN.finditer(source.text, *line.span()):
            if token["word"]:
                guesses.append(token["word"])
            elif token["quoted"]:
                guesses += filter(None, [_unquote(source, token)])
            elif token[0] == ":" and secret is None and len(guesses) == 1:
                secret = guesses.pop()
            else:
                source.move_to(token.start())
                raise source.expected("a guess")
        if secret or guesses:
            source.check_depth(len(guesses) - 1, line.start())
            lines.append(_Line(line.start(), secret or guesses[-1], guesses))
    return Draft(partial(_tree, source, lines), {line.secret for line in lines})


def _unquote(source: Source, token: re.Match[str]) -> str:
    try:
        return str(json.loads(token["quoted"], strict=False))
    except json.JSONDecodeError:
        raise source.blame(token.start(), InputError(r"Within quotes, write a backslash as \\.")) from None


def _tree(source: Source, lines: list[_Line], game: Game, goal: Goal) -> Node | Leaf:
    parse_guess = cache(game.parse_guess)
    top: dict[str, Node | Leaf] = {}
    listed = set()

    def add(line: _Line) -> None:
        secret, siblings, reply = game.parse_secret(line.secret), top, ""
        listed.add(secret)
        steps: list[str | Leaf] = [*map(parse_guess, line.guesses)]
        can_win = game.winning_reply is not None  # otherwise a question may bear the name of a secret
        if can_win and secret in steps[:-1]:
            raise InputError(f"The line goes on after its secret {secret} is guessed.")
        if goal == "determine" and not (can_win and secret in steps):
            steps.append(Leaf(game.answer(secret)))
        for step in steps:
            if reply not in siblings:
                siblings[reply] = step if isinstance(step, Leaf) else Node(step, {})
            node = siblings[reply]
            earlier = node.guess if isinstance(node, Node) else node
            if earlier != step:
                raise InputError(f"The line {_verb(step)} where, on the same replies, an earlier one {_verb(earlier)}.")
            if isinstance(node, Node):
                assert isinstance(node.next, dict)
                siblings, reply = node.next, game.unchecked_reply(node.guess, secret)

    start = next((number for number, line in enumerate(lines) if _has_code(line, game)), None)
    if start is None:
        raise source.expected(f"a strategy for {game.spec}")
    source.notes += [(line.position, "This line holds no guess, and is skipped.") for line in lines[:start]]
    for line in lines[start:]:
        try:
            add(line)
        except InputError as error:
            raise source.blame(line.position, InvalidStrategyError(str(error), line.secret)) from None
    if not top:
        raise source.blame(source.at, InvalidStrategyError("The strategy has no opening guess."))
    if len(listed) < game.secret_count:
        source.notes.append((source.at, f"The lines cover {len(listed)} of the {game.secret_count} secrets."))
    return top[""]


def _verb(step: str | Leaf) -> str:
    return f"concludes {step.answer}" if isinstance(step, Leaf) else f"plays {step}"


def _has_code(line: _Line, game: Game) -> bool:
    for parse, text in (game.parse_secret, line.secret), *((game.parse_guess, guess) for guess in line.guesses):
        with suppress(InputError):
            return bool(parse(text))
    return False


def write(strategy: Strategy) -> str:
    lines: dict[str, list[str]] = {}
    quote = cache(_quoted)
    for cell in unfold(strategy).walk():
        guesses = [quote(guess) for guess, _ in cell.history]
        if cell.guess is None:
            lines |= {secret: [f"{quote(secret)}:", *guesses] for secret in cell.candidates}
        elif cell.wins:
            head = [f"{quote(cell.guess)}:"] if strategy.goal == "determine" else []
            lines[cell.guess] = [*head, *guesses, quote(cell.guess)]
    return "".join(" ".join(lines[secret]) + "\n" for secret in strategy.game.secrets)


def _quoted(text: str) -> str:
    is_plain = _PLAIN.fullmatch(text) and without_overrides(text) == text
    return text if is_plain else escape_overrides(json.dumps(text, ensure_ascii=False))
