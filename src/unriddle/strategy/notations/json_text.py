"""The standard JSON parser, set up to refuse a repeated key, to say where each object begins and to nest deeply.

A stored strategy may nest 4,000 objects deep, and an error names its place. The C parser gives neither, so a file
that fails with it is read again by the Python parser, through hooks that the standard library does not document.
"""

import json
import json.decoder
import json.scanner
import sys
import threading
from typing import Any

from unriddle import limits

_FRAMES = 6 * limits.MAX_DEPTH
"""Each guess nests two objects, and each object takes three Python frames."""
_recursion_limit_lock = threading.Lock()


class Object(dict[str, Any]):
    position = 0
    """The index of its opening brace, if a `Decoder` read it."""


def _object(pairs: list[tuple[str, Any]]) -> Object:
    value = Object()
    for key, member in pairs:
        if key in value:
            raise KeyError(key)
        value[key] = member
    return value


def parse_quickly(text: str) -> Any:
    """The C parser, which gives no positions. Raises `KeyError`, `ValueError` or `RecursionError` at a fault."""
    return json.loads(text, object_pairs_hook=_object)


class Decoder(json.JSONDecoder):
    """The Python parser. It calls `parse_object` for each object, and its depth is not bound by the C stack."""

    def __init__(self) -> None:
        super().__init__(object_pairs_hook=_object)
        self.position = 0
        """Where the latest object began."""
        self._parse_object = json.decoder.JSONObject  # type: ignore[attr-defined]
        self.parse_object = self._placed_object
        self.scan_once = json.scanner.py_make_scanner(self)  # type: ignore[attr-defined]

    def parse(self, text: str) -> Any:
        """Raises `RecursionError` if the text nests deeper than any strategy may."""
        with _recursion_limit_lock:
            limit = sys.getrecursionlimit()
            sys.setrecursionlimit(limit + _FRAMES)
            try:
                return self.decode(text)
            finally:
                sys.setrecursionlimit(limit)

    # The arguments are spelled out, because a call with *args would recurse on the C stack.
    def _placed_object(self, at: tuple[str, int], strict: bool, scan: Any, hook: Any, pairs: Any, memo: Any) -> Any:
        text, after_brace = at
        self.position = start = after_brace - 1
        try:
            value, end = self._parse_object(at, strict, scan, hook, pairs, memo)
        except KeyError as error:
            raise json.JSONDecodeError(f"The key {error.args[0][:40]!r} stands twice", text, start) from None
        value.position = start
        return value, end
