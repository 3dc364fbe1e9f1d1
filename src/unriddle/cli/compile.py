"""The command `compile`."""

import logging
import time

from unriddle.cli import options
from unriddle.cli.output import print_json


def compile(as_json: options.JsonOption = False) -> None:
    """Compile every kernel now, so that no later command has to wait.

    This suits images and the machines of a cluster. The code is for this machine's processor.

    \b
    Example:
      unriddle compile
    """
    from unriddle.front import compilation

    def is_about_compiling(record: logging.LogRecord) -> bool:
        return record.levelno >= logging.WARNING or hasattr(record, "is_progress")

    began, logger = time.monotonic(), logging.getLogger("unriddle")
    logger.addFilter(is_about_compiling)
    try:
        compilation.run(compilation.all_jobs())
    finally:
        logger.removeFilter(is_about_compiling)
    seconds = time.monotonic() - began
    if as_json:
        print_json({"seconds": round(seconds, 4)})
    else:
        print(f"Every kernel is ready, after {seconds:.0f} s.")
