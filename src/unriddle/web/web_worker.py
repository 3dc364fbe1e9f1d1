"""A worker of the static site. `site/worker.js` hands it each task as a line of JSON."""

import gc
import json
from collections.abc import Callable

from unriddle import stopping
from unriddle.web.performer import Performer
from unriddle.web.protocol import Fields, encode


class _AbandonedError(BaseException):
    """Ends a question. Unlike a stop, it leaves no hurried answer in the cache of positions."""


def serving(post: Callable[[str], None]) -> Callable[[str, Callable[[], bool]], None]:
    """The function that performs a task. `post` gets each report, the last a result or an error."""

    def send(message: Fields) -> None:
        post(encode(message).decode())

    def perform(line: str, is_stopped: Callable[[], bool]) -> None:
        def drop_if_stopped() -> bool:
            if is_stopped():
                raise _AbandonedError
            return False

        name, fields = json.loads(line)
        try:
            with stopping.polled(is_stopped if name == "solve" else drop_if_stopped):
                message = performer.perform(name, fields)
        except _AbandonedError:
            message = {"kind": "timeout", "error": "Nobody waits for this request."}
        send(message)

    gc.set_threshold(100_000)  # as in the command
    performer = Performer(send, "The browser's console")
    return perform
