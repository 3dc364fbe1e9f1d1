"""Strategies to and from files, whatever the notation."""

import hashlib
import json
import logging
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from unriddle.errors import InputError, Option, Remedy
from unriddle.files import FilePath, check_writable, read_text, write_text
from unriddle.games.game import Game, Goal, as_goal
from unriddle.games.load import GameLike, load_game
from unriddle.games.tables.stored import Fits, earlier_reading, load_by_digest, plays_alike
from unriddle.games.weights import Weighting
from unriddle.strategy.notations.infer_game import evident_game
from unriddle.strategy.notations.json_format import read_weights, refuse_mixture, weight_members
from unriddle.strategy.notations.registry import Notation, choose_notation, detect
from unriddle.strategy.notations.source import Source, printable
from unriddle.strategy.tree import Strategy

_SETTING = re.compile(r"^[ \t]*#[ \t]*(game|digest|goal|weights)[ \t]*:[ \t]*(.*\S)", re.MULTILINE | re.IGNORECASE)
_WEIGHTED = ", weighted"
"""It follows the goal. A reader that knows no weights would skip their comment, so this makes it refuse the goal."""
_SHOWN_NOTES = 10
_log = logging.getLogger("unriddle")


def load_strategy(path: FilePath, game: GameLike | None = None, goal: Goal | None = None) -> Strategy:
    """Read a file in any notation, without verifying it. `game` and `goal` replace those that the file names.

    Counts that disagree with the game are logged as warnings.
    """
    text = read_text(path)
    refuse_mixture(str(path), text)
    source = Source(str(path), text)
    if source.ended:
        raise InputError(f"{path} is empty.")
    game, goal = None if game is None else load_game(game), None if goal is None else as_goal(goal)
    is_given = game is not None
    settings = sorted(_SETTING.finditer(text, 0, source.at), key=lambda setting: setting[1].lower() != "game")
    digests = [setting[2].lower() for setting in settings if setting[1].lower() == "digest"]
    weights: Weighting | None = None
    for setting in settings:
        try:
            if setting[1].lower() == "game":
                game = game or (load_by_digest(setting[2], _fits(digests[0]))[0] if digests else load_game(setting[2]))
            elif setting[1].lower() == "goal":
                goal = goal or as_goal(setting[2].lower().removesuffix(_WEIGHTED))
                if setting[2].lower().endswith(_WEIGHTED):
                    weights = _stated_weights(settings)
            elif setting[1].lower() == "digest" and game and _digest(game.provenance.contents) != setting[2].lower():
                game = _despite_digest(game, is_given, setting, source)
        except InputError as error:
            raise source.blame(setting.start(2), error) from None
    strategy = _read(source, game, goal, weights)
    for position, note in sorted(source.notes)[:_SHOWN_NOTES]:
        _log.warning("%s: %s", source.place(position), printable(note))
    if len(source.notes) > _SHOWN_NOTES:
        _log.warning("%s: and %d more such places.", path, len(source.notes) - _SHOWN_NOTES)
    return strategy


def _stated_weights(settings: Sequence[re.Match[str]]) -> Weighting:
    lines = [setting[2] for setting in settings if setting[1].lower() == "weights" and setting[2].startswith("{")]
    try:
        [members] = map(json.loads, lines)
    except (ValueError, RecursionError):
        raise InputError(
            'A weighted strategy needs one comment `# weights: {"weights": {...}}` in valid JSON.'
        ) from None
    return read_weights(members)


def _despite_digest(game: Game, is_given: bool, setting: re.Match[str], source: Source) -> Game:
    """The game to use where the digest in the file is not that of `game`. It may be of an earlier format."""
    from unriddle.games.words.spec import earlier_words

    fits = _fits(setting[2].lower())
    if (former := earlier_words(game)) and fits(former, former.provenance.contents):
        if is_given:
            change = f"The strategy was made for {game.spec} with the words and weights of an earlier release."
            _log.warning("%s: %s", source.place(setting.start(2)), printable(change))
        return game if is_given else former
    earlier = earlier_reading(game.spec, fits)
    if earlier and plays_alike(earlier, game):
        return game
    if earlier:
        change = f"The strategy was made for {game.spec} as version 1 or 2 of the table format read it."
    else:
        change = f"The files of {game.spec} differ from those that the strategy was made for."
    if not is_given:
        raise InputError(change, remedy=Remedy("To use them as they are now, name the game with {}.", "game"))
    _log.warning("%s: %s", source.place(setting.start(2)), printable(change))  # it may explain a refusal
    return game


def _fits(digest: str) -> Fits:
    return lambda game, contents: _digest(contents) == digest


def _read(source: Source, game: Game | None, goal: Goal | None, weights: Weighting | None) -> Strategy:
    notation = detect(source)
    if notation.read is None:
        raise InputError(f"{source.name} is in the notation {notation.name}, which is written but not read.")
    if game:
        notation.check(game, goal or game.goal)
    draft = notation.read(source, game)
    game = game or draft.game
    if game is None:
        spec = evident_game(draft)
        if spec is None:
            raise InputError(
                f"{source.name}, read in the notation {notation.name}, names no game, and none is evident from its "
                "guesses.",
                remedy=Remedy(
                    "Give one with {}, such as {} or {}.",
                    "game",
                    Option("game", "mastermind:4x6"),
                    Option("game", "words:answers=FILE"),
                ),
            )
        _log.info("%s names no game; its guesses point to %s. For another, give %s.", source.name, spec, Option("game"))
        game = load_game(spec)
    goal = goal or draft.goal or game.goal
    notation.check(game, goal)
    return Strategy(game, goal, draft.tree(game, goal), weights or draft.weights, draft.miss_cost)


def as_strategy(strategy: Strategy | FilePath, game: GameLike | None, goal: Goal | None) -> Strategy:
    """A strategy or the one in a file, with `game` and `goal` in place of its own."""
    if not isinstance(strategy, Strategy):
        return load_strategy(strategy, game, goal)
    return replace(
        strategy, game=strategy.game if game is None else load_game(game), goal=as_goal(goal or strategy.goal)
    )


def check_output(path: FilePath | None, to: str | None, game: Game, goal: Goal) -> None:
    """Raise now what `save_strategy` would raise after a long search."""
    if path is not None:
        choose_notation(path, to, game, goal)
        check_writable(path)
    elif to is not None:
        remedy = Remedy("{} chooses the notation of the output file. Add {}.", "to", Option("output", "FILE"))
        raise InputError("There is no file to write.", remedy=remedy)


def save_strategy(strategy: Strategy, path: FilePath, to: str | None = None) -> None:
    """Write in the notation `to`, else the one that the extension names, else JSON.

    An older file is replaced only once the new one is complete.
    """
    notation = choose_notation(path, to, strategy.game, strategy.goal)
    text = notation.write(strategy)
    write_text(path, _heading(strategy, notation, text) + text)


def _heading(strategy: Strategy, notation: Notation, text: str) -> str:
    """Comments with the settings that a reader cannot infer. They are few, as other programs expect none."""
    if notation.holds_any_game or notation.read is None:
        return ""
    game = strategy.game
    is_evident = evident_game(notation.read(Source("", text), game)) == game.spec
    heading = "" if is_evident else f"# game: {game.spec}\n"
    if digest := _digest(game.provenance.contents):
        heading += f"# digest: {digest}\n"
    if strategy.weights:
        heading += f"# goal: {strategy.goal}{_WEIGHTED}\n# weights: {json.dumps(weight_members(strategy))}\n"
    elif strategy.goal != game.goal:
        heading += f"# goal: {strategy.goal}\n"
    return heading


def _digest(contents: Mapping[str, Any] | None) -> str | None:
    """A digest of what the game read from files. Saving those in another encoding does not change it."""
    if contents is None:
        return None
    return hashlib.sha256(json.dumps(contents, sort_keys=True).encode()).hexdigest()[:16]
