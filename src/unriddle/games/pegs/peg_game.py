"""Mastermind, and Bulls and Cows (the AB game), at any size."""

import math
import re
import string
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from unriddle import limits
from unriddle.errors import InputError, TooLargeError
from unriddle.games import families
from unriddle.games.arrays import Array
from unriddle.games.codes.code_game import CodeGame, CodeMatrix
from unriddle.games.codes.replies import RULES, Code, quick_pegs
from unriddle.games.codes.spellings import as_text, unbracketed
from unriddle.games.game import SHOWN_NAMES, Game, Neighbour
from unriddle.games.offers import CodeFormat, Symmetry, Traits
from unriddle.games.pegs.colours import USUAL_NAMES, abbreviated, colour_name, named_colours
from unriddle.games.spec import Spec

_MAX_NEIGHBOUR_SECRETS = 1 << 20  # an error message should not take long
_MOST_MASKED = 256  # pegs times colours: the masks of `quick_pegs` have twice as many bits


@dataclass(frozen=True)
class _Codes:
    """The codes that one side may use."""

    pegs: int
    colours: int
    repeats: bool
    barred: int | None
    """A colour that may not stand first."""

    @property
    def count(self) -> int:
        rest = self.colours ** (self.pegs - 1) if self.repeats else math.perm(self.colours - 1, self.pegs - 1)
        return int(rest) * (self.colours - (self.barred is not None and self.barred < self.colours))

    def rows(self, kind: np.dtype[np.generic]) -> Array:
        """In lexicographic order."""
        colours = np.arange(self.colours).astype(kind)
        rows = colours[colours != self.barred][:, None]
        for _ in range(1, self.pegs):
            rows = np.column_stack([np.repeat(rows, self.colours, axis=0), np.tile(colours, len(rows))])
            if not self.repeats:
                rows = rows[(rows[:, :-1] != rows[:, -1:]).all(axis=1)]
        return np.ascontiguousarray(rows)


class PegGame(CodeGame):
    def __init__(self, spec: str, rule: str, symbols: Code, secrets: _Codes, guesses: _Codes) -> None:
        super().__init__(spec, rule, secrets.pegs, symbols)
        self._secret_side, self._guess_side = secrets, guesses
        self._joint = "." if max(map(len, symbols)) > 1 else ""
        self._has_names = bool(self._joint) and not _is_usual(symbols, secrets)
        self._colour_of = {symbol.casefold(): colour for colour, symbol in enumerate(symbols)}
        if not self._joint and _is_usual(symbols, secrets):  # A is the colour 10
            self._colour_of |= {str(int(symbol, 36)): colour for colour, symbol in enumerate(symbols)}

    @property
    def secret_count(self) -> int:
        return self._secret_side.count

    @property
    def guess_count(self) -> int:
        return self._guess_side.count

    @cached_property
    def secrets(self) -> Sequence[str]:
        return self._names(self._secret_codes)

    @cached_property
    def guesses(self) -> Sequence[str]:
        return self.secrets if self._guess_side == self._secret_side else self._names(self._guess_codes)

    @property
    def repeats(self) -> bool:
        return self._secret_side.repeats

    @property
    def is_plain(self) -> bool:
        """Whether replies are black and white pegs, every guess is a secret, and no colour or peg is special."""
        return self.rule == "pegs" and self._guess_side == self._secret_side and self._secret_side.barred is None

    @cached_property
    def traits(self) -> Traits:
        if not self.is_plain or self.length > limits.MAX_FORMULA_PEGS:
            remedy = "Use fewer pegs or colours; `info` still gives the counts and a lower bound."
        else:
            remedy = "`advise` plays it without a list, and `formula` gives the least total."
        return Traits(("guess", "guesses"), when_too_large=remedy)

    @cached_property
    def code_format(self) -> CodeFormat:
        repeats = self._guess_side.repeats
        return CodeFormat(self.rule, self.length, self.symbols, self._split, False, self._joint, repeats)

    @cached_property
    def reply_matrix(self) -> "_PegMatrix":
        return _PegMatrix(self)

    def spell(self, colours: Sequence[int]) -> str:
        return self._joint.join(self.symbols[colour] for colour in colours)

    def colours(self, code: str) -> tuple[int, ...]:
        return tuple(self._colour_of[symbol.casefold()] for symbol in self._split(code))

    @property
    def unchecked_reply(self) -> Callable[[str, str], str]:
        rule = super().unchecked_reply
        return self._quick_rule if rule == self._apply_rules else rule

    @cached_property
    def _quick_rule(self) -> Callable[[str, str], str]:
        if self.rule != "pegs" or self._joint or self.length * len(self.symbols) > _MOST_MASKED:
            return self._apply_rules
        return quick_pegs(self.symbols, self.length)

    def parse_guess(self, text: str) -> str:
        if type(text) is str and self._is_spelled(text):
            return text
        return self._parsed_guess(text if isinstance(text, str) else as_text(text))

    @cached_property
    def _is_spelled(self) -> Callable[[str], object]:
        """Whether a text is a guess in the game's own spelling, as most in a strategy are. It may miss some."""
        side = self._guess_side
        if self._joint or not all(symbol.isalnum() for symbol in self.symbols):
            return lambda text: False
        barred = "" if side.barred is None else f"(?!{self.symbols[side.barred]})"
        unrepeated = "" if side.repeats else r"(?!.*(.).*\1)"
        return re.compile(f"(?=[{''.join(self.symbols)}]{{{side.pegs}}}\\Z){barred}{unrepeated}").match

    @cached_property
    def _parsed_guess(self) -> Callable[[str], str]:
        """A replay parses the same few guesses many times."""
        return lru_cache(1 << 13)(lambda text: self._parse(text, self._guess_side, "guess"))

    def parse_secret(self, text: str) -> str:
        return self._parse(text, self._secret_side, "secret")

    def parse_reply(self, text: str) -> str:
        try:
            reply = super().parse_reply(text)
        except InputError as error:
            raise InputError(error.cause + self._hint_at_slots(text)) from None
        if self.rule == "pegs" and not (self._secret_side.repeats or self._guess_side.repeats):
            shared = 2 * self.length - len(self.symbols)
            if sum(map(int, reply[:-1].split("A"))) < shared:
                raise InputError(
                    f"The reply {reply} cannot occur in {self.spec}: any two codes share {shared} or more."
                )
        return reply

    def _hint_at_slots(self, reply: str) -> str:
        """Names the game in which a refused reply can occur, if there is one."""
        rule = {"pegs": "slot-counts", "tiles": "slots"}.get(self.rule)
        if rule and self._guess_side.repeats:
            with suppress(InputError):
                RULES[rule].parse(reply.strip(), self.length)
                return f" If each position is judged alone, the game is {self._scored_by(rule)[1]}."
        return ""

    @cached_property
    def _named_colours(self) -> dict[str, int]:
        return named_colours(self.symbols)

    def _check_names(self, guesses: Iterable[str]) -> None:
        """Refuse guesses that call one symbol by the names of two colours."""
        known, meanings = self._named_colours, dict[int, str]()
        if not known:
            return
        for symbol in (symbol for guess in guesses for symbol in self._typed_symbols(guess)):
            name = None if symbol.casefold() in self._colour_of else colour_name(symbol)
            if name in known and (other := meanings.setdefault(known[name], name)) != name:
                raise InputError(
                    f"Both {other} and {name} would be {self.symbols[known[name]]} in {self.spec}. "
                    f"Type the symbols, or name the colours with symbols={self._names_with([other, name])}."
                )

    def _names_with(self, names: Sequence[str]) -> str:
        """A value of `symbols` for a game of this size, which starts with these names."""
        spare = (f"colour{number}" for number in range(len(USUAL_NAMES) + 1, len(self.symbols) + 1))
        return "+".join([*dict.fromkeys([*names, *USUAL_NAMES, *spare])][: len(self.symbols)])

    def _typed_symbols(self, text: str) -> list[str]:
        typed = [text] if text.isalnum() else re.split(r"[.,;/+|\s-]+", unbracketed(text).strip())
        if len(typed) > 1:
            return typed
        is_run = self.length > 1 and typed[0].casefold() not in self._colour_of if self._has_names else not self._joint
        if is_run and (self.length > 1 or not (colour_name(typed[0]) or typed[0] in self._colour_of)):
            return [symbol for symbol in typed[0] if symbol != "\ufe0f" or symbol in self._colour_of]
        return typed

    def _parse(self, text: str, side: _Codes, role: str) -> str:
        text = text if isinstance(text, str) else as_text(text)
        typed = self._typed_symbols(text)
        colours = [self._colour_of.get(symbol.casefold(), side.colours) for symbol in typed]
        if side.colours in colours:
            self._check_names([text])
            colours = self._read_names(typed, colours)
        if len(colours) != side.pegs:
            fault = f"it needs {side.pegs} pegs" + (", with dots between them" if self._joint else "")
            fault += ", with blanks or dots between them if 10 is one" if "10" in text and self._has_ten else ""
        elif max(colours) >= side.colours:
            known = self.symbols[: side.colours]
            listing = f"{known[0]} to {known[-1]}" if self._joint else "".join(known)
            listing = ", ".join(known[:SHOWN_NAMES]) if self._has_names else listing
            fault = f"{typed[colours.index(max(colours))][:10]!r} is not among {listing}"
        elif not side.repeats and len(set(colours)) < side.pegs:
            fault = "no symbol may stand twice"
        elif colours[0] == side.barred:
            fault = "it may not start with 0"
        else:
            return self.spell(colours)
        raise InputError(f"{text[:80]!r} is not a {role} of {self.spec}: {fault}.")

    @property
    def _has_ten(self) -> bool:
        return not self._joint and "10" in self._colour_of

    def _read_names(self, typed: Sequence[str], colours: list[int]) -> list[int]:
        """`colours`, with those filled in that were typed by name."""
        known = self._named_colours
        names = [None if symbol.casefold() in self._colour_of else colour_name(symbol) for symbol in typed]
        if not known and not self._has_names and (used := [*filter(None, names)]):
            hint = f"symbols={self._names_with(used)}" if len(self.symbols) <= SHOWN_NAMES else "symbols=NAME+NAME+..."
            raise InputError(f"{self.spec} has no colour {used[0]!r}. Name its colours, as in {hint}.")
        colours = [known.get(name or "", colour) for name, colour in zip(names, colours, strict=True)]
        for peg, symbol in enumerate(typed if self._has_names else ()):
            if symbol.casefold() not in self._colour_of and (meant := abbreviated(symbol, self.symbols)):
                if len(meant) > 1:
                    first, second = (self.symbols[colour] for colour in meant[:2])
                    raise InputError(f"{symbol[:20]!r} could be {first} or {second}. Type the names in full.")
                colours[peg] = meant[0]
        return colours

    @cached_property
    def _neighbours(self) -> Sequence[Neighbour]:
        return [*self._wider_neighbours(), *self._scoring_neighbours()]

    def _wider_neighbours(self) -> Iterator[Neighbour]:
        side = self._secret_side
        for rule, wider in (
            ("the secret may repeat a symbol", replace(side, repeats=True)),
            ("the secret may start with 0", replace(side, barred=None)),
            ("the secret may hold a spare colour", replace(side, colours=len(self.symbols))),
        ):
            if side.count < wider.count <= _MAX_NEIGHBOUR_SECRETS:
                guesses = replace(self._guess_side, repeats=self._guess_side.repeats or wider.repeats != side.repeats)
                yield Neighbour(rule, *self._altered(self.rule, wider, guesses))

    def _scored_by(self, rule: str) -> tuple[Game, str | None]:
        return self._altered(rule, self._secret_side, self._guess_side)

    def _altered(self, rule: str, secrets: _Codes, guesses: _Codes) -> tuple[Game, str | None]:
        spec = _spec(rule, None if _is_usual(self.symbols, secrets) else self.symbols, secrets, guesses)
        return PegGame(spec, rule, self.symbols, secrets, guesses), spec

    def _split(self, code: str) -> Code:
        return code.split(".") if self._joint else code

    def _names(self, codes: Array) -> tuple[str, ...]:
        return tuple(map(self._joint.join, np.array(self.symbols, object)[codes].tolist()))

    @cached_property
    def _secret_codes(self) -> Array:
        return self._list(self._secret_side, "secrets")

    @cached_property
    def _guess_codes(self) -> Array:
        return self._secret_codes if self._guess_side == self._secret_side else self._list(self._guess_side, "guesses")

    def _list(self, side: _Codes, role: str) -> Array:
        if side.count > limits.MAX_LISTED:
            raise TooLargeError(
                f"{self.spec} has {side.count:.3g} {role}, and at most {limits.MAX_LISTED} can be listed. "
                f"{self.traits.when_too_large}"
            )
        return side.rows(np.min_scalar_type(len(self.symbols) - 1))

    @cached_property
    def symmetries(self) -> Symmetry:
        # A rule for guesses singles out the first peg and the zero. A rule for secrets shows in the candidates.
        barred = self._guess_side.barred
        peg_kinds = tuple(int(barred is not None and peg == 0) for peg in range(self.length))
        colour_kinds = tuple(int(colour == barred) for colour in range(len(self.symbols)))
        by_peg = self.rule in ("slots", "tiles")
        return Symmetry(self._secret_codes, self._guess_codes, peg_kinds, colour_kinds, self.symbols, by_peg)


class _PegMatrix(CodeMatrix[PegGame]):
    def secret_at(self, number: int) -> str:
        game = self.game
        if not game.is_plain:
            return super().secret_at(number)
        free, block, colours = list(range(len(game.symbols))), game.secret_count, []
        for _ in range(game.length):
            block //= len(free)
            at, number = divmod(number, block)
            colours.append(free[at] if game.repeats else free.pop(at))
        return game.spell(colours)


def load(spec: Spec) -> PegGame:
    spec.allow(families.option_names(spec.family))
    repeats = spec.family == "mastermind"
    family = "mastermind" if repeats else "ab"
    spare = spec.number("spare", 0)
    pegs, colours = _size(spec, spare, 6 if repeats else 10)
    symbols = _symbols(spec, colours + spare, first=int(repeats))
    rule = spec.choice("reply", ("pegs", "black", "slots", "slot-counts", "tiles"))
    if rule in ("slots", "tiles") and pegs > limits.MAX_TILES:
        raise TooLargeError(f"reply={rule} works with at most {limits.MAX_TILES} pegs.")
    secrets = _Codes(pegs, colours, repeats, _barred(spec, "leading-zero", symbols))
    guesses = _Codes(
        pegs, colours + spare, spec.switch("guess-repeats", repeats), _barred(spec, "guess-leading-zero", symbols)
    )
    for side, role in (secrets, "secret"), (guesses, "guess"):
        if not side.repeats and side.colours < pegs:
            raise InputError(
                f"{family}:{pegs}x{colours} has no {role}: {pegs} pegs without repeats need at least {pegs} colours. "
                f"The size is pegs x colours, so try {family}:{colours}x{pegs} or {family}:{pegs}x{pegs}."
            )
        if not side.count:
            raise InputError(f"{family}:{pegs}x{colours} has no {role} without a leading zero. Add a colour.")
    name = _spec(rule, symbols if "symbols" in spec.options else None, secrets, guesses)
    return PegGame(name, rule, symbols, secrets, guesses)


def _spec(rule: str, symbols: Code | None, secrets: _Codes, guesses: _Codes) -> str:
    unusual = {
        "symbols": symbols and ("+" if max(map(len, symbols)) > 1 else "").join(symbols),
        "reply": rule != "pegs" and rule,
        "guess-repeats": guesses.repeats != secrets.repeats and ("yes" if guesses.repeats else "no"),
        "leading-zero": secrets.barred is not None and "no",
        "guess-leading-zero": guesses.barred is not None and "no",
        "spare": guesses.colours - secrets.colours,
    }
    options = "".join(f",{key}={value}" for key, value in unusual.items() if value)
    return f"{'mastermind' if secrets.repeats else 'ab'}:{secrets.pegs}x{secrets.colours}{options}"


def _size(spec: Spec, spare: int, usual_colours: int) -> tuple[int, int]:
    if spec.argument is None:
        pegs, colours = 4, len(_given_symbols(spec)) - spare if "symbols" in spec.options else usual_colours
    elif size := re.fullmatch(r"(\d{1,18})\s*[xX\u00d7*]\s*(\d{1,18})", spec.argument):
        pegs, colours = int(size[1]), int(size[2])
    else:
        raise InputError(f"{spec.argument[:40]!r} is not a size. Write pegs x colours, as in {spec.family}:4x6.")
    if pegs < 1 or colours < 1:
        raise InputError(f"A game needs at least one peg and one colour, as in {spec.family}:4x6.")
    if pegs > limits.MAX_PEGS or colours + spare > limits.MAX_COLOURS:
        raise TooLargeError(f"A game can have at most {limits.MAX_PEGS} pegs and {limits.MAX_COLOURS} colours.")
    return pegs, colours


def _usual_symbols(count: int, first: int) -> tuple[str, ...]:
    alphabet = (string.digits + string.ascii_uppercase)[first:]
    return tuple(alphabet[:count] if count <= len(alphabet) else map(str, range(first, first + count)))


def _is_usual(symbols: Code, secrets: _Codes) -> bool:
    return tuple(symbols) == _usual_symbols(len(symbols), int(secrets.repeats))


def _given_symbols(spec: Spec) -> tuple[str, ...]:
    text = spec.options["symbols"]
    return tuple(name.strip() for name in text.split("+")) if "+" in text else tuple(text)


def _symbols(spec: Spec, count: int, first: int) -> tuple[str, ...]:
    if "symbols" not in spec.options:
        return _usual_symbols(count, first)
    symbols, shown = _given_symbols(spec), f"symbols={spec.options['symbols'][:80]}"
    if len(symbols) != count:
        raise InputError(f"{shown} has {len(symbols)} symbols, but the game has {count} colours.")
    if "" in symbols:
        raise InputError(f"{shown} has an empty name. Call an empty hole blank, as in red+green+blank.")
    if len({symbol.casefold() for symbol in symbols}) < count:
        raise InputError(f"{shown} has a symbol twice. Upper and lower case count as the same.")
    for character in "".join(symbols):
        if character.isspace() or not character.isprintable() or character in string.punctuation:
            raise InputError(f"{shown} holds {character!r}. Use letters, digits or emoji, or names as in red+blank.")
    return symbols


def _barred(spec: Spec, key: str, symbols: Code) -> int | None:
    if spec.switch(key, True):
        return None
    if "0" not in symbols:
        raise InputError(f"{key}=no needs the symbol 0, which this game lacks. Add symbols= with a 0 among them.")
    return symbols.index("0")
