"""Performs a worker's tasks, in a process or in a browser."""

import base64
import logging
import traceback
from collections.abc import Callable

from unriddle.errors import InputError, UnriddleError, worded
from unriddle.files import only_uploads
from unriddle.web.protocol import Fields, RouteError, failed
from unriddle.web.task import Task, failure, keep_apart, option_in_words
from unriddle.web.tasks import TASKS


class Performer(logging.Handler):
    """It collects the notices that the command would print."""

    def __init__(self, report: Callable[[Fields], None], log: str) -> None:
        """`log` tells the user where standard error goes."""
        super().__init__()
        self._report, self._log = report, log
        self._notices: list[str] = []
        logger = logging.getLogger("unriddle")
        logger.addHandler(self)
        logger.setLevel(logging.INFO)

    def emit(self, record: logging.LogRecord) -> None:
        if not hasattr(record, "is_progress"):  # it is out of date by the time of the answer
            self._notices.append(worded(record, option_in_words))

    def perform(self, name: str, fields: Fields) -> Fields:
        """The task's last message: a result or an error."""
        self._notices = []
        try:
            uploads = _uploads(fields.get("files", {}))
            keep_apart(fields.get("client"), bool(uploads))
            with only_uploads(uploads):
                result = TASKS[name](Task(fields, uploads, self._notices, self._report))
            notices = *result.get("notices", ()), *self._notices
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
            return failed(self._log)


def _uploads(files: Fields) -> dict[str, bytes]:
    uploads = {}
    for name, content in files.items():
        try:
            is_text = isinstance(content, str)
            uploads[name] = content.encode() if is_text else base64.b64decode(content["base64"], validate=True)
        except (KeyError, TypeError, ValueError):
            raise InputError(f'The file {name[:80]!r} should be Unicode text or {{"base64": "..."}}.') from None
    return uploads
