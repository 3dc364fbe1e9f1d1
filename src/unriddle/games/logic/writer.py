"""A description as a `.game` file, spelled as COBRA reads it, with constants worked out."""

from collections.abc import Iterable

from unriddle import limits
from unriddle.errors import TooLargeError
from unriddle.games.logic.description import Description
from unriddle.games.logic.formula import Count, Formula, Mapped, Variable, walk

_TRUE, _FALSE = "And()", "Or()"


def write(description: Description) -> str:
    lines = [f"VARIABLES {', '.join(description.variables)}"]
    lines += [f"CONSTRAINT {text}" for text in map(_spell, description.constraints) if text != _TRUE]
    if description.target != description.variables:
        lines.append(f"TARGET {', '.join(description.target)}")
    if description.alphabet:
        lines.append(f"ALPHABET {', '.join(map(quote, description.alphabet))}")
    lines += [f"MAPPING '{name}' {', '.join(variables)}" for name, variables in description.mappings.items()]
    for experiment in description.experiments:
        lines += ["", f"EXPERIMENT {quote(experiment.name)} {experiment.arity}"]
        lines += [f"  PARAMS_DISTINCT {_numbers(group)}" for group in experiment.distinct if len(group) > 1]
        lines += [f"  PARAMS_SORTED {_numbers(chain)}" for chain in experiment.sorted if len(chain) > 1]
        for outcome in experiment.outcomes:
            keyword = "OUTCOMEX" if outcome.charged else "OUTCOME"
            lines.append(f"  {keyword} {quote(outcome.name)} {_spell(outcome.formula)}")
    _check_length(sum(len(line) + 1 for line in lines))
    return "\n".join(lines) + "\n"


def _check_length(length: int) -> None:
    if length > limits.MAX_GAME_CHARACTERS:
        raise TooLargeError(
            f"The game's text is over {limits.MAX_GAME_CHARACTERS} characters. Use parameters to shorten it."
        )


def _numbers(parameters: Iterable[int]) -> str:
    return ", ".join(map(str, parameters))


def quote(name: str) -> str:
    return f'"{name}"' if "'" in name else f"'{name}'"


def _spell(formula: Formula) -> str:
    known: dict[Formula, str] = {}
    for part in walk([formula]):
        if isinstance(part, Variable):
            known[part] = part.name
        elif isinstance(part, Mapped):
            known[part] = f"{part.mapping}${part.parameter}"
        elif isinstance(part, Count):
            operands = [known[operand] for operand in part.operands]
            _check_length(sum(map(len, operands)))  # a part that is used twice is written twice
            given = operands.count(_TRUE)
            open_operands = [operand for operand in operands if operand not in (_TRUE, _FALSE)]
            known[part] = _spell_count(part.low - given, part.high - given, open_operands)
    return known[formula]


def _spell_count(low: int, high: int, operands: list[str]) -> str:
    """None of the operands is a constant."""
    size, listed = len(operands), ", ".join(operands)
    low, high = max(low, 0), min(high, size)
    if low > high:
        return _FALSE
    if (low, high) == (0, size):
        return _TRUE
    if size == 1:
        return listed if low else listed[1:] if listed.startswith("!") else f"!{listed}"
    if high == size:
        return f"{'And' if low == size else 'Or' if low == 1 else f'AtLeast-{low}'}({listed})"
    if low in (0, high):
        return f"{'Exactly' if low == high else 'AtMost'}-{high}({listed})"
    return f"And(AtLeast-{low}({listed}), AtMost-{high}({listed}))"
