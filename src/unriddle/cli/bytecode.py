"""Keeps the bytecode of dataclasses from one command to the next.

`dataclasses` writes each class's methods as text and compiles them at every start, which is a sixth of a short
command. Here the code is looked up by that text, so none is ever stale. Each module has a file, which lies beside the
package's own bytecode and is as trusted. If `dataclasses` stops calling `exec`, or a file cannot be written, only time
is lost.
"""

import functools
import marshal
import sys
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.util import cache_from_source
from types import CodeType
from typing import Any


@contextmanager
def reusing_dataclass_code() -> Iterator[None]:
    import dataclasses

    kept = functools.cache(_read)
    used = defaultdict[str, dict[str, CodeType]](dict)

    def execute(text: str, module_globals: dict[str, Any], namespace: dict[str, Any]) -> None:
        module = module_globals.get("__name__", "")
        code = used[module][text] = kept(module).get(text) or compile(text, "<string>", "exec")
        exec(code, module_globals, namespace)

    vars(dataclasses)["exec"] = execute  # it hides the built-in from that module alone
    try:
        yield
    finally:
        del vars(dataclasses)["exec"]
    for module, codes in list(used.items()):
        if codes.keys() - kept(module).keys() and not sys.dont_write_bytecode:
            _write(module, codes)


def _path(module: str) -> str:
    return cache_from_source(f"{__file__.removesuffix('.py')}-{module}.py")


def _read(module: str) -> dict[str, CodeType]:
    with suppress(OSError, zlib.error), open(_path(module), "rb") as file:  # noqa: PTH123
        return dict(marshal.loads(zlib.decompress(file.read())))  # its checksum keeps a damaged file from being run
    return {}


def _write(module: str, codes: dict[str, CodeType]) -> None:
    from unriddle import files
    from unriddle.errors import InputError

    with suppress(InputError), files.writing(_path(module)) as file:
        file.write(zlib.compress(marshal.dumps(codes), 0))
