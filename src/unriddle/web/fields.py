"""The fields of a request, checked before a worker sees them.

Pydantic would do this, but its core has no build for the browser.
"""

import json
from collections.abc import Callable
from typing import Any

from unriddle import limits
from unriddle.web.protocol import Fields, RouteError

_TYPES: dict[str, Callable[[Any], bool]] = {
    "a string": lambda value: type(value) is str,
    "a whole number": lambda value: type(value) is int,
    "true or false": lambda value: type(value) is bool,
    "a number": lambda value: type(value) in (int, float),
    "a number of seconds": lambda value: type(value) in (int, float),
    "a number or a string": lambda value: type(value) in (int, float, str),
    "a list of rows": lambda value: type(value) is list,
    "a list of strings": lambda value: type(value) is list and all(type(item) is str for item in value),
    "an object": lambda value: type(value) is dict,
    "an object of strings": lambda value: type(value) is dict and all(type(item) is str for item in value.values()),
}
_FIELDS = {
    **dict.fromkeys(("game", "objective", "goal", "first", "weights", "method", "heuristic"), "a string"),
    **dict.fromkeys(("guess", "codemaker", "strategy", "job", "secret", "name", "to", "text"), "a string"),
    **dict.fromkeys(("earlier", "choice"), "a string"),
    **dict.fromkeys(("max_guesses", "within", "branching", "depth", "seed", "top"), "a whole number"),
    **dict.fromkeys(("consistent", "give_up", "rescore"), "true or false"),
    **dict.fromkeys(("miss_cost", "accuracy"), "a number or a string"),
    "time_limit": "a number of seconds",
    "effort": "a number",
    "history": "a list of rows",
    "exclude": "a list of strings",
    "files": "an object",
    "names": "an object of strings",
}


def check_size(length: int) -> None:
    if length > limits.MAX_REQUEST_BYTES:
        most = limits.MAX_REQUEST_BYTES >> 20
        raise RouteError("too-large", f"A request can be at most {most} MiB. Use the command line.")


def parse_request(body: bytes | str) -> Fields:
    """The fields that are not null, each of its proper type."""
    try:
        parsed = json.loads(body)
    except (ValueError, RecursionError) as error:
        raise RouteError("input", f"The request is not JSON: {error}.") from None
    if not isinstance(parsed, dict):
        raise RouteError("input", "The request should be a JSON object.")
    fields = {key: value for key, value in parsed.items() if value is not None}
    for key, value in fields.items():
        if key not in _FIELDS:
            raise RouteError("input", f"Unknown field {key[:40]!r}. Choose from: {', '.join(sorted(_FIELDS))}.")
        if not _TYPES[_FIELDS[key]](value):
            raise RouteError("input", f'"{key}" should be {_FIELDS[key]}.')
    _check_limits(fields)
    return fields


def _check_limits(fields: Fields) -> None:
    if len(fields.get("files", ())) > limits.MAX_UPLOADS:
        raise RouteError("too-large", f"A request can have at most {limits.MAX_UPLOADS} files.")
    if len(fields.get("history", ())) > limits.MAX_DEPTH:
        raise RouteError("too-large", f"A history can have at most {limits.MAX_DEPTH} rows.")
    if not all(0 < fields.get(key, 1) <= limits.MAX_JOB_SECONDS for key in ("time_limit", "effort")):
        raise RouteError("input", f"The time limit must be above 0 and at most {limits.MAX_JOB_SECONDS} seconds.")
