"""A short cut for plain argument values. Typer converts every value with Pydantic, which takes 0.1 s to import."""

from contextlib import suppress
from functools import partial
from typing import Any


def take_plain_values_directly(command: Any, parent: Any = None) -> None:
    """Any other value still goes to Typer, and so does every error. If Typer drops this hook, only time is lost."""
    context = command.context_class(command, parent, **command.context_settings)
    for parameter in command.get_params(context):
        if usual := getattr(parameter, "get_runtime_param", None):
            parameter.get_runtime_param = partial(_Plain, usual)
    for subcommand in getattr(command, "commands", {}).values():
        take_plain_values_directly(subcommand, context)


class _Plain:
    def __init__(self, usual: Any) -> None:
        self._usual = usual

    def coerce(self, value: Any, param: Any, ctx: Any) -> Any:
        kind = param.type_descriptor
        if value is None:
            return () if param.multiple or param.nargs == -1 else None
        if kind.parameter_info.parser is None:
            if kind.annotation in (int, float) and str(value).isascii():
                least, most = kind.parameter_info.min, kind.parameter_info.max
                with suppress(ValueError):
                    number = kind.annotation(value)
                    if (least is None or least <= number) and (most is None or number <= most):
                        return number
            elif type(value) is kind.annotation or value in (kind.choices or ()):
                return value
            elif kind.annotation == list[str] and not isinstance(value, str):
                return list(value)
        return self._usual().coerce(value, param=param, ctx=ctx)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._usual(), name)
