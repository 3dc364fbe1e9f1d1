"""The fields of a request, checked by the server before a worker sees them."""

import json
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from unriddle import limits
from unriddle.web.protocol import Fields, RouteError

_Text = Annotated[str | None, Field(description="a string")]
_Whole = Annotated[int | None, Field(description="a whole number")]
_Number = Annotated[float | str | None, Field(description="a number")]
_Flag = Annotated[bool | None, Field(description="true or false")]
_TOO_LONG = {
    "files": f"A request can have at most {limits.MAX_UPLOADS} files.",
    "history": f"A history can have at most {limits.MAX_DEPTH} rows.",
}


class _Request(BaseModel):
    """A field's description ends the sentence "It should be"."""

    model_config = ConfigDict(strict=True)

    game: _Text = None
    objective: _Text = None
    goal: _Text = None
    first: _Text = None
    weights: _Text = None
    method: _Text = None
    heuristic: _Text = None
    guess: _Text = None
    codemaker: _Text = None
    strategy: _Text = None
    job: _Text = None
    secret: _Text = None
    to: _Text = None
    text: _Text = None
    max_guesses: _Whole = None
    branching: _Whole = None
    depth: _Whole = None
    seed: _Whole = None
    top: _Whole = None
    consistent: _Flag = None
    give_up: _Flag = None
    rescore: _Flag = None
    time_limit: float | None = Field(None, gt=0, le=limits.MAX_JOB_SECONDS, description="a number of seconds")
    effort: float | None = Field(None, gt=0, le=limits.MAX_JOB_SECONDS, description="a number")
    miss_cost: _Number = None
    accuracy: _Number = None
    history: list[Any] | None = Field(None, max_length=limits.MAX_DEPTH, description="a list of rows")
    exclude: list[str] | None = Field(None, fail_fast=True, description="a list of strings")
    files: dict[str, Any] | None = Field(None, max_length=limits.MAX_UPLOADS, description="an object")
    names: dict[str, str] | None = Field(None, description="an object of strings")


def parse_request(body: bytes) -> Fields:
    """The fields that are not null, each of its proper type."""
    try:
        parsed = json.loads(body)
    except (ValueError, RecursionError) as error:
        raise RouteError("input", f"The request is not JSON: {error}.") from None
    if not isinstance(parsed, dict):
        raise RouteError("input", "The request should be a JSON object.")
    fields = {key: value for key, value in parsed.items() if value is not None}
    if unknown := [key for key in fields if key not in _Request.model_fields]:
        choices = ", ".join(sorted(_Request.model_fields))
        raise RouteError("input", f"Unknown field {unknown[0][:40]!r}. Choose from: {choices}.")
    try:
        _Request.model_validate(fields)
    except ValidationError as error:
        fault = error.errors()[0]
        raise _refusal(str(fault["loc"][0]), fault["type"]) from None
    return fields


def _refusal(key: str, fault: str) -> RouteError:
    if fault == "too_long":
        return RouteError("too-large", _TOO_LONG[key])
    if fault in ("greater_than", "less_than_equal"):
        return RouteError("input", f"The time limit must be above 0 and at most {limits.MAX_JOB_SECONDS} seconds.")
    return RouteError("input", f'"{key}" should be {_Request.model_fields[key].description}.')
