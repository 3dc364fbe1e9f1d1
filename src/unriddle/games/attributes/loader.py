"""An attribute game from its table's description, or from the copy that a strategy carries, which is not trusted."""

from collections.abc import Mapping
from typing import Any, NoReturn, get_args

from unriddle import limits
from unriddle.errors import InputError, TooLargeError
from unriddle.games.attributes.attribute_game import VERSION, AttributeGame
from unriddle.games.spec import Spec
from unriddle.games.stored.members import stored_names, stored_weights
from unriddle.games.weights import whole_weights
from unriddle.readers.attributes.attribute import Attribute, Comparison
from unriddle.readers.attributes.description import AttributeDescription


def load(spec: Spec) -> NoReturn:
    raise InputError("An attribute game needs its table. Give the path, as in examples/dragons.csv,guess=rows.")


def game_of(spec: str, description: AttributeDescription) -> AttributeGame:
    """The description has been read."""
    source, weights = description.layout.grid.source, description.weights
    _check_size(source, len(description.names))
    whole = None if weights is None else whole_weights(source, weights)
    return AttributeGame(spec, description.names, description.attributes, whole, [*description.sentences()])


def restore(spec: str, contents: Mapping[str, Any]) -> AttributeGame:
    version, columns = contents.get("version"), contents.get("columns")
    if type(version) is not int or version != VERSION:
        raise InputError(f"The attribute game has version {version!r:.20}, and this unriddle reads version {VERSION}.")
    names = stored_names(contents, "names")
    _check_size("The game", len(names))
    if not isinstance(columns, list) or not columns or not all(isinstance(column, dict) for column in columns):
        raise InputError('"columns" should be a list of one or more objects.')
    attributes = [_attribute(column, len(names), len(columns)) for column in columns]
    for place, attribute in enumerate(attributes):
        partners = [attributes[other] for other in attribute.partners if other != place]
        are_alike = all(other.comparison == "slot" and other.values == attribute.values for other in partners)
        if (
            not are_alike
            or len(partners) < len(attribute.partners)
            or bool(partners) != (attribute.comparison == "slot")
        ):
            raise InputError(f'The "partners" of {attribute.name!r:.40} should be other slots with the same values.')
    weights = stored_weights(contents.get("weights"), len(names))
    return AttributeGame(spec, names, attributes, None if weights is None else tuple(weights))


def _check_size(source: str, rows: int) -> None:
    if rows > limits.MAX_SEARCHED:
        raise TooLargeError(f"{source} has {rows:,} rows, and an attribute game at most {limits.MAX_SEARCHED:,}.")


def _attribute(column: Mapping[str, Any], rows: int, width: int) -> Attribute:
    [name] = stored_names({"name": [column.get("name")]}, "name")
    comparison, cells = column.get("comparison", ""), column.get("cells")
    if comparison not in get_args(Comparison):
        raise InputError(f'The "comparison" of {name!r:.40} should be one of {", ".join(get_args(Comparison))}.')
    values = [] if column.get("values") == [] and comparison != "order" else stored_names(column, "values")
    if not isinstance(cells, list) or len(cells) != rows:
        raise InputError(f'The "cells" of {name!r:.40} should have a list for each of the {rows} names.')
    places = tuple(_places(cell, len(values), "cells") for cell in cells)
    if comparison != "members" and any(len(cell) > 1 for cell in places):
        raise InputError(f'The "cells" of {name!r:.40} should have at most one value each.')
    return Attribute(name, comparison, tuple(values), places, _places(column.get("partners"), width, "partners"))


def _places(stored: object, count: int, key: str) -> tuple[int, ...]:
    if not isinstance(stored, list) or not all(type(place) is int and 0 <= place < count for place in stored):
        raise InputError(f'In "{key}", {stored!r:.40} should be a list of whole numbers from 0 and below {count}.')
    return tuple(sorted({*stored}))
