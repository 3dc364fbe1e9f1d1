"""The XML inside a zipped workbook, read piece by piece in bounded time and memory."""

import io
import time
import zipfile
from collections.abc import Container, Iterator
from typing import NoReturn, TypeAlias
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from unriddle import limits
from unriddle.readers.sheets.sheet import too_large

_CHUNK_BYTES = 1 << 14
_MOST_ELEMENT_BYTES = 4 << 20
"""Of one row, or of any other element that is held whole."""
_MOST_DEPTH = 64

Found: TypeAlias = tuple[Element, tuple[Element, ...]]
"""An element, and its ancestors from the root down. Only their tags and attributes are whole."""


def local_name(tag: str) -> str:
    return tag.rpartition(":")[2]


class Archive:
    def __init__(self, source: str, data: bytes) -> None:
        self._source = source
        self._zip = zipfile.ZipFile(io.BytesIO(data))
        self._parts = {part.filename.replace("\\", "/").lower(): part for part in self._zip.infolist()}
        self._budget = time.monotonic() + limits.MAX_WORKBOOK_SECONDS

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._parts

    def find(self, name: str, *tags: str) -> Iterator[Found]:
        """The outermost elements of a part that have these local names. Tags keep their prefixes, as written."""
        builder = TreeBuilder()
        document = builder.start("", {})
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
        parser.CharacterDataHandler = builder.data
        parser.StartDoctypeDeclHandler = _refuse_doctype
        held_bytes = 0
        for chunk in self._chunks(name):
            parser.Parse(chunk)
            held_bytes += len(chunk)
            # Only the last child at each level can still be open. The others are handed out and dropped.
            parent = document
            ancestors: tuple[Element, ...] = ()
            while len(parent):
                if finished := parent[:-1]:
                    del parent[:-1]
                    held_bytes = 0
                    yield from _search(finished, tags, ancestors)
                parent = parent[0]
                if local_name(parent.tag) in tags:
                    break
                ancestors = _descend(ancestors, parent)
            if held_bytes > _MOST_ELEMENT_BYTES:
                raise too_large(self._source, f"one row or text takes over {_MOST_ELEMENT_BYTES >> 20} MiB")
        parser.Parse(b"", True)
        yield from _search(document[:], tags, ())

    def _chunks(self, name: str) -> Iterator[bytes]:
        part = self._parts[name.lower()]
        # zipfile stops at the stated size. It unpacks the other methods without a bound, and no workbook has them.
        if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("The compression is not that of a workbook.")
        if part.file_size > limits.MAX_SHEET_BYTES:
            raise too_large(self._source, f"it unpacks to over {limits.MAX_SHEET_BYTES >> 20} MiB")
        with self._zip.open(part) as file:
            while chunk := file.read(_CHUNK_BYTES):
                if time.monotonic() > self._budget:
                    raise too_large(self._source, f"it takes over {limits.MAX_WORKBOOK_SECONDS} seconds")
                yield chunk


def _search(elements: list[Element], tags: Container[str], ancestors: tuple[Element, ...]) -> Iterator[Found]:
    for element in elements:
        if local_name(element.tag) in tags:
            yield element, ancestors
        elif len(element):
            yield from _search(element[:], tags, _descend(ancestors, element))


def _descend(ancestors: tuple[Element, ...], element: Element) -> tuple[Element, ...]:
    if len(ancestors) > _MOST_DEPTH:
        raise ValueError("The XML is nested too deeply.")
    return (*ancestors, element)


def _refuse_doctype(*_: object) -> NoReturn:
    raise ValueError("A document type can define entities that expand without bound.")
