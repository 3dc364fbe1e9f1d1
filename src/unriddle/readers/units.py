"""The units that a measurement may carry, and how they convert."""

from decimal import Decimal
from typing import NamedTuple

_PREFIXES = {"p": -12, "n": -9, "\u00b5": -6, "\u03bc": -6, "u": -6, "m": -3, "": 0, "k": 3, "M": 6, "G": 9}
_PREFIXED = "m", "g", "s", "A", "V", "W", "Hz", "Pa", "bar", "l", "L", "N", "J", "F", "H", "Wh", "Ah", "\u03a9", "ohm"
_NAMED = {
    "m": {
        "0.001": "millimetre millimeter",
        "0.01": "cm centimetre centimeter",
        "0.1": "dm",
        "1": "metre meter",
        "0.0254": 'in inch inches "',
        "0.3048": "ft foot feet '",
        "0.9144": "yd yard",
        "1609.344": "mile",
    },
    "g": {"1": "gram", "1000": "kilo kilogram", "1e6": "t tonne", "28.349523125": "oz ounce", "453.59237": "lb pound"},
    "s": {"1": "sec second", "60": "min minute", "3600": "h hr hour", "86400": "day", "604800": "week"},
    "month": {"1": "month", "12": "yr year"},
    "Pa": {"100": "hPa", "6894.757": "psi", "101325": "atm", "133.322": "mmHg"},
    "V": {"1": "volt"},
    "A": {"1": "amp"},
    "W": {"1": "watt"},
    "l": {"1": "litre liter", "0.1": "dl", "0.01": "cl"},
    "m/s": {"3.6": "m/s", "1": "km/h", "1.609344": "mph"},
}
_SAME_QUANTITY = {"L": ("l", 1), "bar": ("Pa", 100_000), "ohm": ("\u03a9", 1)}
_ALONE = "%", "\u00b0", "rpm", "bpm", "dB", "ppm", "ppb", "$", "\u00a3", "\u00a5", "\u20ac", "mg/l", "mg/dl", "mmol/l"


class _Unit(NamedTuple):
    quantity: str
    size: Decimal
    zero: Decimal = Decimal(0)
    """Where the unit's scale starts, on the scale of `size`."""


def _known_units() -> dict[str, _Unit]:
    units = {name: _Unit(name, Decimal(1)) for name in _ALONE}
    for symbol in _PREFIXED:
        quantity, size = _SAME_QUANTITY.get(symbol, (symbol, 1))
        units |= {prefix + symbol: _Unit(quantity, Decimal(size).scaleb(power)) for prefix, power in _PREFIXES.items()}
    for quantity, by_size in _NAMED.items():
        units |= {name: _Unit(quantity, Decimal(size)) for size, names in by_size.items() for name in names.split()}
    del units["pm"]  # after a number it is a time of day
    # In fifths of a degree Fahrenheit, both scales convert exactly.
    units["\u00b0C"] = _Unit("temperature", Decimal(9), Decimal(160))
    units["\u00b0F"] = _Unit("temperature", Decimal(5))
    return units


_UNITS = _known_units()
# Where only letter case tells two units apart, as in mV and MV, any other spelling means the smaller.
_BY_LOWER_CASE = {name.lower(): unit for name, unit in sorted(_UNITS.items(), key=lambda item: -item[1].size)}
_BY_LOWER_CASE |= {"c": _UNITS["\u00b0C"], "f": _UNITS["\u00b0F"]}


def is_unit(name: str) -> bool:
    return _find(name) is not None


def convert(number: Decimal, unit: str, to: str) -> Decimal | None:
    """None if the two measure different things. A word that is no known unit matches only itself and its plural."""
    if _singular(unit).lower() == _singular(to).lower() and _find(unit) == _find(to):
        return number
    old, new = _find(unit), _find(to)
    if old is None or new is None or old.quantity != new.quantity:
        return None
    return (number * old.size + old.zero - new.zero) / new.size


def _singular(name: str) -> str:
    name = name.rstrip(".")
    return name[:-1] if len(name) > 2 and name[-1] in "sS" and "/" not in name else name


def _find(name: str) -> _Unit | None:
    name = name.replace("\u00ba", "\u00b0").replace(" ", "")
    if name == "F":  # far more often degrees than whole farads
        return _BY_LOWER_CASE["f"]
    singular = _singular(name)
    return _UNITS.get(name) or _UNITS.get(singular) or _BY_LOWER_CASE.get(singular.lower())
