"""Tell a file's format by what it holds, since its name may say nothing."""

import io
from typing import IO

from annotations.reading import limits
from annotations.reading.delimited import read_delimited
from annotations.reading.errors import ReadError, gettext_noop
from annotations.reading.json_items import is_json
from annotations.reading.json_table import read_json
from annotations.reading.options import Options
from annotations.reading.streams import DEFAULT_ENCODING, Text
from annotations.reading.table import Table
from annotations.reading.workbook import NOT_A_WORKBOOK, read_workbook

ZIP = b"PK\x03\x04"
OLD_OR_LOCKED_EXCEL = b"\xd0\xcf\x11\xe0"


def open_table(file: IO[bytes], options: Options) -> tuple[Table, str]:
    """With the encoding that it is read in. Raises ReadError."""
    size = file.seek(0, io.SEEK_END)
    if size > limits.FILE_BYTES:
        message = gettext_noop("The file is over %(most)s MiB. Split it.")
        raise ReadError(message, most=limits.FILE_BYTES // limits.MIB)
    file.seek(0)
    magic = file.read(4)
    if magic == OLD_OR_LOCKED_EXCEL:
        raise ReadError(NOT_A_WORKBOOK)
    if magic == ZIP:
        return read_workbook(file, size, options), DEFAULT_ENCODING
    text = Text(file, size, options.encoding)
    table = read_json(text) if is_json(text.opening) else read_delimited(text, options)
    return table, text.encoding
