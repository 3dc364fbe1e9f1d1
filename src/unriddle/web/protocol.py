"""What the server and its workers both know: how a message is encoded, and how a request fails."""

import json
from typing import Any, TypeAlias

Fields: TypeAlias = dict[str, Any]

STOP = b"stop\n"
"""Sent to a worker during a search, which then hands over its best so far."""

# A timeout is not 408, since Chromium would send the request again.
_STATUS = {"input": 400, "forbidden": 403, "too-large": 413, "busy": 429, "internal": 500, "timeout": 504}


class RouteError(Exception):
    def __init__(self, kind: str, error: str, status: int | None = None, **more: object) -> None:
        super().__init__(error)
        self.status, self.fields = status or _STATUS.get(kind, 422), {"error": error, "kind": kind, **more}


def failed(log: str) -> Fields:
    """For a fault of the program. `log` is where the user can see its traceback."""
    return {"kind": "internal", "error": f"unriddle has failed. {log} shows where."}


def encode(value: object) -> bytes:
    """One line of ASCII, which even a lone surrogate survives. A fraction becomes a float."""
    return json.dumps(value, separators=(",", ":"), default=float).encode()


def required(fields: Fields, key: str) -> Any:
    if key not in fields:
        raise RouteError("input", f'The request needs "{key}".')
    return fields[key]
