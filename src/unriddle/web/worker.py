"""A worker process: a task comes as a line of JSON, and reports go back as lines, the last a result or an error."""

import base64
import gc
import json
import logging
import os
import queue
import signal
import sys
import threading
import traceback

from unriddle import stopping
from unriddle.errors import InputError, UnriddleError, worded
from unriddle.files import only_uploads
from unriddle.jit import waiting
from unriddle.web.protocol import STOP, Fields, RouteError, encode
from unriddle.web.task import Task, failure, keep_apart, option_in_words
from unriddle.web.tasks import TASKS


class _Channel(logging.Handler):
    """Reports to the server, and collects the notices that the command would print."""

    def __init__(self) -> None:
        super().__init__()
        self.notices: list[str] = []
        self._output, self._sending = os.fdopen(os.dup(1), "wb"), threading.Lock()
        os.dup2(2, 1)  # so that a library which prints cannot garble a message

    def emit(self, record: logging.LogRecord) -> None:
        if not hasattr(record, "is_progress"):  # compilation is reported while it lasts
            self.notices.append(worded(record, option_in_words))

    def send(self, message: Fields) -> None:
        with self._sending:
            try:
                self._output.write(encode(message) + b"\n")
                self._output.flush()
            except OSError:
                os._exit(0)


def _uploads(files: Fields) -> dict[str, bytes]:
    uploads = {}
    for name, content in files.items():
        try:
            is_text = isinstance(content, str)
            uploads[name] = content.encode() if is_text else base64.b64decode(content["base64"], validate=True)
        except (KeyError, TypeError, ValueError):
            raise InputError(f'The file {name[:80]!r} should be Unicode text or {{"base64": "..."}}.') from None
    return uploads


def _perform(name: str, fields: Fields, channel: _Channel) -> Fields:
    channel.notices = []
    try:
        uploads = _uploads(fields.get("files", {}))
        keep_apart(fields.get("client"), bool(uploads))
        with only_uploads(uploads):
            result = TASKS[name](Task(fields, uploads, channel.notices, channel.send))
        notices = *result.get("notices", ()), *channel.notices
        return {"result": result | {"notices": [*dict.fromkeys(notices)]}}
    except RouteError as error:
        return error.fields
    except UnriddleError as error:
        return failure(error)
    except KeyboardInterrupt:
        return {"kind": "not-found", "error": "The search was cancelled before a strategy was found."}
    except MemoryError:
        return {"kind": "too-large", "error": "Out of memory. Try a smaller game."}
    except Exception:
        traceback.print_exc()
        return {"kind": "internal", "error": "unriddle has failed. The terminal that runs it shows where."}


def _listen(lines: "queue.SimpleQueue[bytes]") -> None:
    """However the server ends, its pipe closes, and then even a search must stop."""
    for line in sys.stdin.buffer:
        if line == STOP:
            stopping.ask()
        else:
            lines.put(line)
    os._exit(0)


def main() -> None:
    gc.set_threshold(100_000)  # as in the command
    signal.signal(signal.SIGINT, lambda *_: stopping.obey_if_overdue())
    channel, logger = _Channel(), logging.getLogger("unriddle")
    logger.addHandler(channel)
    logger.setLevel(logging.INFO)
    waiting.listeners.append(lambda is_waiting: channel.send({"compiling": is_waiting}))
    lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=[lines], daemon=True).start()
    while True:
        name, fields = json.loads(lines.get())
        channel.send(_perform(name, fields, channel))


if __name__ == "__main__":
    main()
