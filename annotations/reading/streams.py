"""A file's bytes, unpacked within bounds, and its text."""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from annotations.reading import limits
from annotations.reading.errors import ReadError, gettext_noop
from annotations.reading.garbling import WRONG_ENCODING, check_opening

DEFAULT_ENCODING = "utf-8-sig"
DAMAGED = gettext_noop("The file is damaged or cut short.")
TOO_PACKED = gettext_noop("The file unpacks to over %(most)s MiB. Unpack it, or split it.")


class Unpacked(io.RawIOBase):
    """Leaves the file open when it is closed."""

    def __init__(self, file: IO[bytes], size: int) -> None:
        file.seek(0)
        is_gzip = file.read(2) == b"\x1f\x8b"
        file.seek(0)
        self.source = gzip.GzipFile(fileobj=file, mode="rb") if is_gzip else file
        self.left = self.most = limits.most_unpacked(size)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            chunk = self.source.read(len(buffer))
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise ReadError(DAMAGED) from error
        self.left -= len(chunk)
        if self.left < 0:
            raise ReadError(TOO_PACKED, most=self.most // limits.MIB)
        buffer[: len(chunk)] = chunk
        return len(chunk)


class Text:
    """Line ends are kept as they are. A stray byte becomes a surrogate, and costs only its row."""

    def __init__(self, file: IO[bytes], size: int, encoding: str) -> None:
        self.file, self.size = file, size
        opening = io.BufferedReader(Unpacked(file, size)).read(limits.MIB)
        has_bom = opening.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        self.encoding = _codec(encoding or ("utf-16" if has_bom else DEFAULT_ENCODING))
        self.rewind()
        self.opening = self.read(limits.MIB)
        check_opening(opening, self.opening, self.encoding)
        self.rewind()

    def rewind(self) -> None:
        unpacked = io.BufferedReader(Unpacked(self.file, self.size))
        self.stream = io.TextIOWrapper(unpacked, self.encoding, "surrogateescape", newline="")

    def read(self, characters: int) -> str:
        with self._decoding():
            return self.stream.read(characters)

    def lines(self) -> Iterator[str]:
        with self._decoding():
            while line := self.stream.readline(limits.ROW_CHARACTERS + 1):
                check_length(len(line))
                yield line

    @contextmanager
    def _decoding(self) -> Iterator[None]:
        try:
            yield
        except UnicodeError as error:
            raise ReadError(WRONG_ENCODING, "encoding", encoding=self.encoding) from error


def check_length(characters: int) -> None:
    if characters > limits.ROW_CHARACTERS:
        message = gettext_noop("A row is over %(most)s characters long.")
        raise ReadError(message, most=f"{limits.ROW_CHARACTERS:,}")


def _codec(name: str) -> str:
    try:
        "a".encode(name)  # also refuses codecs that are not for text, such as hex
    except (LookupError, ValueError) as error:
        message = gettext_noop("There is no encoding called %(name)s.")
        raise ReadError(message, "encoding", name=name) from error
    codec = codecs.lookup(name).name
    return DEFAULT_ENCODING if codec == "utf-8" else codec
