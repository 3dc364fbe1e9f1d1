"""The one place that opens users' files, to read them or to replace them safely."""

import errno
import io
import itertools
import os
import re
import shutil
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO, TypeAlias

from unriddle import limits
from unriddle.errors import InputError, NotUploadedError, Place, TooLargeError

FilePath: TypeAlias = str | os.PathLike[str]

_FENCED = re.compile(r"(\s*)```[\w+-]*[ \t]*(\n.*\n)[ \t]*```", re.DOTALL)
CONTROL = re.compile(r"[\0-\x08\x0e-\x1b\x7f-\x84\x86-\x9f]")
"""Characters that would drive a terminal, if they were printed."""
_WORD = re.compile(rb"[@-\xff]+[0-9]?")
_SAMPLE_WORDS = 20_000
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257"),
    *("cp932", "cp949", "gb18030", "big5", "koi8-r", "mac-roman"),
)
"""Those in which spreadsheets and editors save. Each rarer one would be mistaken for these in some short files."""
_HAS_MODES = os.name == "posix"
"""On Windows every mode reads as open to all. A file inherits its folder's access list, and a profile is private."""
_RETRY_SECONDS = 0.01, 0.04, 0.15, 0.3, 0.5, 1.0, 1.0
_uploads: ContextVar[Mapping[str, bytes] | None] = ContextVar("uploads", default=None)
"""It is no argument, because a reader that forgot to pass it on would let a request to the explorer read the disk."""


@dataclass
class _Job:
    """The files that one command has read, and those that it is going to replace."""

    inputs: list[FilePath] = field(default_factory=list)
    outputs: list[FilePath] = field(default_factory=list)


_job: ContextVar[_Job | None] = ContextVar("job", default=None)


@contextmanager
def protecting_inputs() -> Iterator[None]:
    """Within this block no file may be both read and written, under any name."""
    token = _job.set(_job.get() or _Job())
    try:
        yield
    finally:
        _job.reset(token)


def _claim(path: FilePath, is_output: bool) -> None:
    if (job := _job.get()) is None:
        return
    own, others = (job.outputs, job.inputs) if is_output else (job.inputs, job.outputs)
    if any(is_same_file(path, other) for other in others):
        raise InputError(f"{path} is an input, and an output would replace it. Choose another name for the output.")
    if path not in own:
        own.append(path)


def is_same_file(one: FilePath, other: FilePath) -> bool:
    """Whether writing one would replace the other. A device or a pipe is never replaced."""
    first, second = _expand(one), _expand(other)
    try:
        return first.samefile(second) and first.is_file()
    except OSError:
        return os.path.realpath(first) == os.path.realpath(second)


def read_bytes(path: FilePath) -> bytes:
    with reading(path) as file:
        return _read_all(path, file)


def _read_all(path: FilePath, file: BinaryIO) -> bytes:
    data = file.read(limits.MAX_FILE_BYTES + 1)
    if len(data) > limits.MAX_FILE_BYTES:
        raise TooLargeError(f"{path} is larger than {limits.MAX_FILE_BYTES >> 20} MiB, the most that can be read.")
    return data


def read_text(path: FilePath, encoding: str | None = None) -> str:
    """The text of a file, with `\\n` for every kind of line end, and without a Markdown fence around it."""
    return _as_text(path, read_bytes(path), encoding)


def read_input(path: str) -> str:
    """As `read_text`, where - is standard input."""
    if path != "-":
        return read_text(path)
    if sys.stdin is None:
        raise InputError("Standard input is closed.")
    return _as_text("Standard input", _read_all("Standard input", sys.stdin.buffer), None)


def _as_text(path: FilePath, data: bytes, encoding: str | None) -> str:
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError(f"{path} is a workbook or an archive, not text. Save it as CSV or plain text.")
    if data.startswith((b"{\\rtf", b"%PDF-")):
        raise InputError(f"{path} is a formatted document. Save it as plain text.")
    text = _decoded(path, data, encoding or _likeliest_encoding(data))
    text = text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    fenced = _FENCED.fullmatch(text.rstrip())
    return fenced[1] + fenced[2] if fenced else text


def place_in(file: str, text: str, position: int) -> Place:
    """The line and column of an index into the text of a file."""
    return Place(file, text.count("\n", 0, position) + 1, position - text.rfind("\n", 0, position))


def _decoded(path: FilePath, data: bytes, encoding: str) -> str:
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"This is not text in {encoding}. Save the file as UTF-8.", place=Place(os.fspath(path), line)
        ) from None
    except (LookupError, ValueError):
        raise InputError(f"Unknown encoding {encoding[:60]!r}. Try utf-8, windows-1250 or shift_jis.") from None
    if "\0" in text:
        raise InputError(f"{path} is not a text file. Save it as UTF-8.")
    return text


def _likeliest_encoding(data: bytes) -> str:
    import chardet

    guesses = chardet.detect_all(_sample(data), ignore_threshold=True, include_encodings=_ENCODINGS, compat_names=False)
    # A few words say little, so the commonest code page gets a head start. Without it, a lone £5 is read as Polish.
    best = max(guesses, key=lambda guess: guess["confidence"] * (1.5 if guess["encoding"] == "cp1252" else 1))
    return best["encoding"] or "utf-8"


def _sample(data: bytes) -> bytes:
    """The different words from the first accent on. A table's numbers and repeats would mislead chardet."""
    if b"\0" in data[:1024]:
        return data  # UTF-16 and UTF-32 cannot be split by the byte
    accent = None if data.isascii() else re.search(rb"[\x80-\xff]", data)
    if accent is None:
        return b""
    words = itertools.islice(_WORD.finditer(data, max(0, accent.start() - 1024)), _SAMPLE_WORDS)
    return b" ".join(dict.fromkeys(word[0] for word in words))


@contextmanager
def reading(path: FilePath) -> Iterator[BinaryIO]:
    """Every path that a user names is read through here."""
    if (uploads := _uploads.get()) is None:
        _claim(path, is_output=False)
        with _explained("read", path), _expand(path).open("rb") as file:
            yield file
    elif (name := os.fspath(path)) in uploads:
        yield io.BytesIO(uploads[name])
    else:
        error = NotUploadedError(f"{name[:200]} is not among the uploaded files. Upload it.")
        error.name = name
        raise error


def names_in(folder: str) -> list[str] | None:
    """The names of the files in a folder, or None if it is none. Uploads such as `keys/chars` lie in folders too."""
    if (uploads := _uploads.get()) is not None:
        paths = map(Path, uploads)
        return [path.name for path in paths if path.parent == Path(folder)] or None
    try:
        return [path.name for path in _expand(folder).iterdir() if not path.is_dir()]
    except (OSError, ValueError):
        return None


@contextmanager
def only_uploads(uploads: Mapping[str, bytes]) -> Iterator[None]:
    """Within this block, in this thread, a path names an upload and the disk is never read."""
    token = _uploads.set(uploads)
    try:
        yield
    finally:
        _uploads.reset(token)


def check_writable(path: FilePath) -> None:
    """Raise now what `write_text` would raise after a long job. Leaves nothing behind."""
    with _explained("write", path):
        if target := _replaceable(path):
            with _draft(target) as draft:
                draft.touch()
            if os.name == "nt" and target.exists():
                _patiently(lambda: target.open("r+b").close())


def write_text(path: FilePath, text: str, is_private: bool = False) -> None:
    with writing(path, is_private) as file:
        file.write(text.encode(errors="backslashreplace"))  # a file's name may be no valid Unicode


@contextmanager
def writing(path: FilePath, is_private: bool = False) -> Iterator[BinaryIO]:
    """A file to write, such that `path` holds either its old content or all of the new.

    A private file is the owner's alone. Any other has the permissions of the file that it replaces.
    """
    with _explained("write", path):
        target = _replaceable(path)
        if target is None:
            with _expand(path).open("wb") as file:
                yield file
            return
        with _draft(target) as draft:
            # The draft is never open to more people than the finished file.
            mode = 0o600 if is_private or target.exists() else 0o666
            with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if target.exists() and not is_private:
                shutil.copymode(target, draft)
            _patiently(lambda: draft.replace(target))


def _patiently(change: Callable[[], object]) -> None:
    """Windows lets nobody replace an open file. A virus scanner or OneDrive soon lets go, but Excel does not."""
    for seconds in _RETRY_SECONDS if os.name == "nt" else ():
        with suppress(PermissionError):
            change()
            return
        time.sleep(seconds)
    try:
        change()
    except PermissionError as error:
        if os.name == "nt":
            error.strerror = "Another program may have it open. Close it there"
        raise


@contextmanager
def exclusive_folder(path: FilePath) -> Iterator[Path]:
    """A folder, made if need be, that no other process holds this way. Drafts that a killed one left are removed."""
    import filelock

    with _explained("use the folder", path):
        folder = _expand(path)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with ExitStack() as stack:
        try:
            stack.enter_context(filelock.FileLock(folder / ".lock", timeout=0, mode=0o600, fallback_to_soft=False))
        except filelock.Timeout:
            raise InputError(f"Another search is using the folder {path}.") from None
        except OSError:
            pass  # some network file systems have no locks
        for draft in folder.glob(".unriddle-*.tmp"):
            with suppress(OSError):
                draft.unlink()
        yield folder


def is_foreign(path: Path) -> bool:
    """Whether the file belongs to another user than this one or the administrator."""
    import tempfile

    try:
        owner = path.lstat().st_uid
        if owner == 0 or owner == os.getuid():  # Windows has no `getuid`, and reports every owner as 0
            return False
        # Some file systems show another owner for all files, also for a new one.
        with tempfile.TemporaryFile(dir=path.parent) as own:
            return owner != os.fstat(own.fileno()).st_uid
    except FileNotFoundError:
        return False
    except OSError:
        return True


def cache_folder() -> Path:
    """For results that can be worked out again. It may not exist yet."""
    import platformdirs

    return Path(os.environ.get("UNRIDDLE_CACHE") or platformdirs.user_cache_dir("unriddle", appauthor=False))


def make_cache_folder() -> None:
    """A folder that the user chose may hold other things, so one that exists keeps its permissions."""
    folder = cache_folder()
    if not (os.environ.get("UNRIDDLE_CACHE") and folder.exists()):
        make_private(folder)


def make_private(folder: Path) -> None:
    """Make a folder that only its owner can enter. One that is open to others is closed, with all that it holds."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if _HAS_MODES and folder.stat().st_mode & 0o077:
        for path in (folder.resolve(), *folder.rglob("*")):
            close_to_others(path)


def close_to_others(path: Path) -> None:
    """It does nothing to a link, to another user's file, or on a file system without permissions."""
    with suppress(OSError):
        if _HAS_MODES and not path.is_symlink() and (mode := path.stat().st_mode) & 0o077:
            path.chmod(mode & 0o700)


def _replaceable(path: FilePath) -> Path | None:
    """The file behind any links. None for a device or a pipe, which must be written in place."""
    _claim(path, is_output=True)
    target = _expand(path)
    if target.is_dir():
        raise IsADirectoryError(errno.EISDIR, "It is a folder")
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, "It is read-only")
    if target.exists() and not target.is_file():
        return None
    target = Path(os.path.realpath(target))
    if not target.parent.is_dir():
        raise FileNotFoundError(errno.ENOENT, f"There is no folder {target.parent}")
    return target


@contextmanager
def _draft(target: Path) -> Iterator[Path]:
    draft = target.with_name(f".unriddle-{os.urandom(6).hex()}.tmp")
    try:
        yield draft
    finally:
        with suppress(OSError):
            draft.unlink()


def _expand(path: FilePath) -> Path:
    return Path(os.path.expanduser(path))  # noqa: PTH111  (Path.expanduser raises on a name such as ~draft.csv)


@contextmanager
def _explained(action: str, path: FilePath) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"Cannot {action} {os.fspath(path)[:500]}. {error.strerror or error}.") from None
