"""Excel workbooks."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from typing import IO, Any
from xml.etree.ElementTree import iterparse
from zipfile import ZipFile

from openpyxl.reader.excel import ExcelReader
from openpyxl.utils.escape import unescape
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from annotations.reading import limits
from annotations.reading.archive import WatchedArchive
from annotations.reading.errors import ReadError, gettext_noop
from annotations.reading.headers import HEADER_WITHIN, find_header, name_cells
from annotations.reading.names import find_named
from annotations.reading.options import Options
from annotations.reading.streams import TOO_PACKED
from annotations.reading.table import Line, Table, is_blank, without_empty

EXCEL_DIGITS = 15
NOT_A_WORKBOOK = gettext_noop("This is not an xlsx workbook, or it is damaged. Save it as xlsx.")

# These are about styles and extensions, which are not read.
warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")


@dataclass(frozen=True)
class ErrorCell:
    """Such as #NAME?, which Excel makes of a post that starts with an equals sign."""

    shown: str

    def __str__(self) -> str:
        return self.shown


class ExactReader(ExcelReader):
    archive: WatchedArchive

    def read_strings(self) -> None:
        """openpyxl drops every `x005F_`, after which an escape cannot be told from text."""
        if (part := self.package.find(SHARED_STRINGS)) is None:  # type: ignore[no-untyped-call]
            return
        item, run, text = (f"{{{SHEET_MAIN_NS}}}{name}" for name in ("si", "r", "t"))
        with self.archive.open(part.PartName[1:], item="si") as source:
            for _, node in iterparse(source):
                if node.tag == item:
                    pieces = [*node.findall(text), *node.findall(f"{run}/{text}")]
                    self.shared_strings.append("".join(piece.text or "" for piece in pieces))
                    node.clear()


def read_workbook(file: IO[bytes], size: int, options: Options) -> Table:
    with _reading():
        _check_parts(ZipFile(file), size)
        reader = ExactReader(file, read_only=True, data_only=True, keep_links=False)
        reader.archive = WatchedArchive(file)
        reader.read()
    sheets = {sheet.title: sheet for sheet in reader.wb.worksheets}
    last_rows = {name: sheet.max_row for name, sheet in sheets.items()}
    name = (
        _stated_sheet(list(sheets), options.sheet)
        if options.sheet
        else _plain_sheet(sheets, options)
    )
    table = name_cells(without_empty(_lines(sheets[name])), options, "xlsx")
    return replace(table, sheets=list(sheets), sheet=name, last_row=last_rows[name])


def _check_parts(archive: ZipFile, size: int) -> None:
    """zipfile stops at the size that a part declares, so those sizes can be trusted."""
    most = min(limits.WORKBOOK_BYTES, limits.most_unpacked(size))
    if sum(part.file_size for part in archive.infolist()) > most:
        raise ReadError(TOO_PACKED, most=most // limits.MIB)


def _stated_sheet(names: list[str], wanted: str) -> str:
    if found := find_named(names, wanted):
        return found
    message = gettext_noop("No sheet is called %(name)s. The sheets are: %(choices)s.")
    raise ReadError(message, "sheet", names, name=wanted)


def _plain_sheet(sheets: dict[str, Any], options: Options) -> str:
    """The only sheet with a column of text, or the only one with anything on it."""
    openings = {
        name: list(islice(without_empty(_lines(sheet)), HEADER_WITHIN))
        for name, sheet in sheets.items()
        if sheet.sheet_state == "visible"
    }
    filled = [name for name, lines in openings.items() if lines]
    fitting = [name for name in filled if find_header(openings[name], options).known]
    if len(candidates := fitting or filled or list(sheets)[:1]) == 1:
        return candidates[0]
    message = gettext_noop("Choose the sheet that holds the posts: %(choices)s.")
    raise ReadError(message, "sheet", list(sheets))


def _lines(sheet: Any) -> Iterator[Line]:
    # Some programs declare too small a range, and openpyxl would stop at its edge.
    sheet.reset_dimensions()
    with _reading():
        for number, row in enumerate(sheet.iter_rows(), start=1):
            cells = [_value(cell) for cell in row[: limits.COLUMNS + 1]]
            while cells and cells[-1] is None:
                cells.pop()
            yield Line(number, cells)


def _value(cell: Any) -> Any:
    value = cell.value
    if cell.data_type == "e" and not is_blank(value):
        return ErrorCell(value)
    if isinstance(value, str) and "_x" in value:
        # An escape is one UTF-16 unit, so an emoji takes two.
        return unescape(value).encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
    if type(value) is int and len(str(value).rstrip("0")) <= EXCEL_DIGITS < len(str(value)):
        return float(value)  # Excel has rounded it
    return value


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except ReadError:
        raise
    except Exception as error:  # openpyxl has no error of its own for a malformed part
        raise ReadError(NOT_A_WORKBOOK) from error
