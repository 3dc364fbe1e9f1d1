"""A worker process: a task comes as a line of JSON, and reports go back as lines, the last a result or an error."""

import gc
import json
import os
import queue
import signal
import threading
from typing import BinaryIO

from unriddle import stopping
from unriddle.children import private_input
from unriddle.jit import waiting
from unriddle.web.performer import Performer
from unriddle.web.protocol import STOP, Fields, encode


class _Channel:
    """Reports to the server."""

    def __init__(self) -> None:
        self._output, self._sending = os.fdopen(os.dup(1), "wb"), threading.Lock()
        os.dup2(2, 1)  # so that a library which prints cannot garble a message

    def send(self, message: Fields) -> None:
        with self._sending:
            try:
                self._output.write(encode(message) + b"\n")
                self._output.flush()
            except OSError:
                os._exit(0)


def _listen(requests: BinaryIO, lines: "queue.SimpleQueue[bytes]") -> None:
    """However the server ends, its pipe closes, and then even a search must stop."""
    for line in requests:
        if line == STOP:
            stopping.ask()
        else:
            lines.put(line)
    os._exit(0)


def main() -> None:
    gc.set_threshold(100_000)  # as in the command
    signal.signal(signal.SIGINT, lambda *_: stopping.obey_if_overdue())
    channel = _Channel()
    channel.send({"pid": os.getpid()})
    performer = Performer(channel.send, "The terminal that runs it")
    waiting.listeners.append(lambda is_waiting: channel.send({"compiling": is_waiting}))
    lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    with private_input() as requests:
        threading.Thread(target=_listen, args=[requests, lines], daemon=True).start()
        while True:
            channel.send(performer.perform(*json.loads(lines.get())))


if __name__ == "__main__":
    main()
