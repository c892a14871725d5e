"""A workbook's parts, watched as they are read.

openpyxl keeps every XML element that is not inside a finished row, and a few kilobytes can
unpack to millions of them.
"""

from contextlib import suppress
from typing import IO, Any, NoReturn
from xml.parsers import expat
from zipfile import ZipFile

from openpyxl.xml.constants import SHEET_MAIN_NS

from annotations.reading import limits


class WatchedArchive(ZipFile):
    def open(self, *arguments: Any, item: str = "row", **options: Any) -> IO[bytes]:
        """`item` is the element whose contents the reader lets go of as soon as it ends."""
        part: Any = super().open(*arguments, **options)
        part.read = Watch(part.read, item).read
        return part  # type: ignore[no-any-return]


class Watch:
    def __init__(self, read: Any, item: str) -> None:
        self.source, self.item = read, f"{SHEET_MAIN_NS} {item}"
        self.held = self.held_before_item = self.items = 0
        self.parser = expat.ParserCreate(namespace_separator=" ")
        self.parser.StartElementHandler = self._start
        self.parser.EndElementHandler = self._end
        # Its entities would unpack a second time, and no workbook has one.
        self.parser.StartDoctypeDeclHandler = _refuse

    def read(self, size: int = -1) -> bytes:
        if is_whole := size < 0:
            self.item, size = "", limits.WHOLE_PART_BYTES
        chunk: bytes = self.source(size)
        if is_whole and len(chunk) == size:
            _refuse()
        with suppress(expat.ExpatError):  # a picture, or a fault that openpyxl will find too
            self.parser.Parse(chunk)
        return chunk

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self.held += 1
        if name == self.item:
            self.held_before_item = self.held - 1
            self.items += 1
        if self.held > limits.HELD_ELEMENTS or self.items > limits.PART_ITEMS:
            _refuse()

    def _end(self, name: str) -> None:
        if name == self.item:
            self.held = self.held_before_item


def _refuse(*details: object) -> NoReturn:
    raise ValueError("A part of the workbook would fill the memory.")
