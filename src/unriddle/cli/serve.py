"""The command `serve`."""

from typing import Annotated

import typer


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 picks a free one.")] = 8642,
    browser: Annotated[bool, typer.Option(help="Whether to open the page.")] = True,
) -> None:
    """Open the explorer in your browser.

    It answers on 127.0.0.1, so only this computer can reach it. Ctrl-C ends it.

    \b
    Example:
      unriddle serve
      unriddle serve --port 0 --no-browser
    """
    from unriddle.web.server import run

    run(port, browser)
