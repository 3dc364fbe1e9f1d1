"""The names and weights of a stored game, checked."""

from collections.abc import Mapping
from typing import Any

from unriddle.errors import InputError
from unriddle.games.stored.stored_game import as_name
from unriddle.games.weights import check_total


def stored_names(contents: Mapping[str, Any], key: str) -> list[str]:
    names, seen = contents.get(key), set()
    if not isinstance(names, list) or not names:
        raise InputError(f'"{key}" should be a list of one or more names.')
    for name in names:
        if not isinstance(name, str) or name != as_name(name):
            raise InputError(f'In "{key}", {name!r:.40} should be text on one line, without blanks around it.')
        if name in seen:
            raise InputError(f'In "{key}", {name!r:.40} stands twice.')
        seen.add(name)
    return names


def stored_weights(weights: object, secrets: int) -> list[int] | None:
    if weights is None:
        return None
    if not isinstance(weights, list) or len(weights) != secrets or any(type(w) is not int or w < 0 for w in weights):
        raise InputError('"weights" should be a whole number of 0 or more for each secret.')
    check_total('"weights"', weights)
    return weights
