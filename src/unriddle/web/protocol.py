"""What the server and its workers both know: the fields of a request, and how one fails."""

import json
from typing import Any, TypeAlias

from unriddle import limits

Fields: TypeAlias = dict[str, Any]

STOP = b"stop\n"
"""Sent to a worker during a search, which then hands over its best so far."""

# A timeout is not 408, since Chromium would send the request again.
_STATUS = {"input": 400, "forbidden": 403, "too-large": 413, "busy": 429, "internal": 500, "timeout": 504}
_TEXTS = "game objective goal first weights method heuristic guess codemaker strategy job secret to text"
_TYPES: dict[str, tuple[tuple[type, ...], str]] = {
    **dict.fromkeys(_TEXTS.split(), ((str,), "a string")),
    **dict.fromkeys(("max_guesses", "branching", "depth", "seed", "top"), ((int,), "a whole number")),
    **dict.fromkeys(("consistent", "give_up", "rescore"), ((bool,), "true or false")),
    "time_limit": ((int, float), "a number of seconds"),
    "history": ((list,), "a list of rows"),
    "exclude": ((list,), "a list of strings"),
    **dict.fromkeys(("files", "names"), ((dict,), "an object")),
}


class RouteError(Exception):
    def __init__(self, kind: str, error: str, status: int | None = None, **more: object) -> None:
        super().__init__(error)
        self.status, self.fields = status or _STATUS.get(kind, 422), {"error": error, "kind": kind, **more}


def encode(value: object) -> bytes:
    """One line of ASCII, which even a lone surrogate survives. A fraction becomes a float."""
    return json.dumps(value, separators=(",", ":"), default=float).encode()


def parse_request(body: bytes) -> Fields:
    """The fields that are not null, each of its proper type."""
    try:
        parsed = json.loads(body)
    except (ValueError, RecursionError) as error:
        raise RouteError("input", f"The request is not JSON: {error}.") from None
    if not isinstance(parsed, dict):
        raise RouteError("input", "The request should be a JSON object.")
    fields = {key: value for key, value in parsed.items() if value is not None}
    for key, value in fields.items():
        if key not in _TYPES:
            raise RouteError("input", f"Unknown field {key[:40]!r}. Choose from: {', '.join(sorted(_TYPES))}.")
        if type(value) not in _TYPES[key][0]:
            raise RouteError("input", f'"{key}" should be {_TYPES[key][1]}.')
    if not all(isinstance(text, str) for text in (*fields.get("exclude", ()), *fields.get("names", {}).values())):
        raise RouteError("input", '"exclude" and "names" should hold strings.')
    if len(fields.get("files", ())) > limits.MAX_UPLOADS:
        raise RouteError("too-large", f"A request can have at most {limits.MAX_UPLOADS} files.")
    if len(fields.get("history", ())) > limits.MAX_DEPTH:
        raise RouteError("too-large", f"A history can have at most {limits.MAX_DEPTH} rows.")
    if not 0 < fields.get("time_limit", 1) <= limits.MAX_JOB_SECONDS:
        raise RouteError("input", f"The time limit must be above 0 and at most {limits.MAX_JOB_SECONDS} seconds.")
    return fields


def required(fields: Fields, key: str) -> Any:
    if key not in fields:
        raise RouteError("input", f'The request needs "{key}".')
    return fields[key]
