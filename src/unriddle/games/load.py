"""From a spec to its game. families.py says which loader each family has."""

import os
import pkgutil
import re
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from unriddle.errors import InputError, unknown
from unriddle.files import FilePath
from unriddle.games import families
from unriddle.games.families import Entry
from unriddle.games.game import Game
from unriddle.games.lies import LyingGame
from unriddle.games.spec import Spec, printable
from unriddle.games.subclasses import admit
from unriddle.games.ulam import UlamGame
from unriddle.games.words.boards import BoardsGame
from unriddle.games.words.commutative import CommutativeGame
from unriddle.readers.grid import TableData

_LIES = re.compile(r"([:,])\s*lies\s*=([^,]*)", re.IGNORECASE)


GameLike: TypeAlias = FilePath | Game | TableData
"""What every public function takes for a game."""


def load_game(spec: GameLike) -> Game:
    """The game that `spec` names, such as `"mastermind:5x8"` or `"people.csv"`. A game is checked and returned.

    A data frame or a list of dicts is read as by `table_from`.
    """
    if isinstance(spec, Game):
        return admit(spec)
    if not isinstance(spec, str | os.PathLike):
        game: Game = _function("tables.frames:table_from")(spec)
        return game
    spec, lies = split_lies(printable(os.fspath(spec)))
    return _with_lies(_load_truthful(spec), lies)


def _load_truthful(spec: str) -> Game:
    entry = _entry(spec)
    if entry.stands_for is not None:
        return _load_truthful(_spelled_out(entry.stands_for, Spec.parse(spec)))
    builder = () if entry.builder is None else (_function(entry.builder),)
    game: Game = _function(entry.load)(spec.rstrip(",") if entry.extensions else Spec.parse(spec), *builder)
    return game


def restore_game(spec: str, contents: object) -> Game:
    """The game with these `provenance.contents`. The files that `spec` names are not read."""
    spec, lies = split_lies(printable(spec))
    if not isinstance(contents, Mapping):
        raise InputError('"contents" should be an object.')
    by_format = (entry for entry in families.REGISTRY if entry.format and entry.format == contents.get("format"))
    entry = next(by_format, None) or _named_entry(spec)
    if "columns" in contents and (entry is None or entry.format) and "format" not in contents:
        entry = _by_extension()["csv"]  # made from a folder, a data frame or records
    entry = entry or _entry(spec)
    if entry.restore is None:
        raise InputError(f'The game {spec[:80]!r} is not read from files, so it takes no "contents".')
    return _with_lies(_function(entry.restore)(spec, contents), lies)


def _function(address: str) -> Callable[..., Any]:
    """Import a function that an entry names."""
    found: Callable[..., Any] = pkgutil.resolve_name(f"unriddle.games.{address}")
    return found


def _by_name() -> dict[str, Entry]:
    return {name: entry for entry in families.REGISTRY if not entry.extensions for name in entry.names}


def _by_extension() -> dict[str, Entry]:
    return {extension: entry for entry in families.REGISTRY for extension in entry.extensions}


def _path_form() -> str:
    return rf".+?\.({'|'.join(_by_extension())})\s*"


def _named_entry(spec: str) -> Entry | None:
    """By the family's name, or else by a file's extension. A family's options may end in the name of a file too."""
    is_path = re.match(r"[^:=]*[/\\.]", spec)  # such as `coins, 2024.csv`
    if not is_path and (entry := _by_name().get(re.split("[:,]", spec)[0].strip().lower())):
        return entry
    found = re.fullmatch(rf"{_path_form()}(,[^,=]*=.*)?", spec.rstrip(","), re.IGNORECASE | re.ASCII)
    return _by_extension()[found[1].lower()] if found else None


def _entry(spec: str) -> Entry:
    """What no name or extension explains may be a DELTA data set."""
    if entry := _named_entry(spec):
        return entry
    from unriddle.readers.opening import is_delta, split_options

    if found := re.match(rf"{_path_form()},([^,/\\]*)(,|$)", spec, re.IGNORECASE):
        raise InputError(f"In the game {spec[:80]!r}, {found[2].strip()[:40]!r} should have the form key=value.")
    if is_delta(split_options(spec.rstrip(","))[0]):
        return _by_extension()["csv"]
    if re.fullmatch(r"([a-z]:)?[^:=]*(\.[a-z]{3,7}|[/\\][^:=]*)", spec, re.IGNORECASE):
        *others, last = (f".{extension}" for extension in _by_extension())
        raise InputError(
            f"{spec[:200]} is not a game. Use a {', '.join(others)} or {last} file, or words:answers=FILE."
        )
    raise unknown("game", Spec.parse(spec).family, _by_name())


def _spelled_out(meaning: str, given: Spec) -> str:
    """The spec that a named game stands for. The argument and the options that the user gives replace its own."""
    usual = Spec.parse(meaning)
    options = [f"{key}={value}" for key, value in (usual.options | given.options).items()]
    return f"{usual.family}:" + ",".join(filter(None, [given.argument or usual.argument, *options]))


def split_lies(spec: str) -> tuple[str, int]:
    """Every family takes the option `lies`, so none has to read it."""
    values = [found[2].strip() for found in _LIES.finditer(spec)]
    if len(values) > 1:
        raise InputError(f"In the game {spec[:80]!r}, the option 'lies' is given twice.")
    rest = _LIES.sub(lambda found: found[1].strip(","), spec).replace(":,", ":") if values else spec
    return rest, Spec("", None, {"lies": values[0]} if values else {}).number("lies", 0)


def _with_lies(game: Game, lies: int) -> Game:
    if lies and isinstance(game, BoardsGame | CommutativeGame):
        game.refuse("The option lies")
    if isinstance(game, UlamGame):
        return UlamGame(game.secret_count, lies)
    return LyingGame(game, lies) if lies else game
