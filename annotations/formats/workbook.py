from collections.abc import Iterable, Sequence
from datetime import datetime
from tempfile import TemporaryDirectory

from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from annotations.formats.cells import cell_text
from annotations.formats.output import Omission, Output
from annotations.formats.record import Record, columns

SHEET_ROWS = 1_048_576
CELL_UNITS = 32_767  # of UTF-16
WIDTHS = {"id": 28, "text": 80, "spans": 40}
# The default is the time of writing, which would change the checksum.
CREATED = datetime(2000, 1, 1)


def write(records: Iterable[Record], output: Output) -> None:
    header = columns(output.schemes)
    # The rows wait in files, which must not be left in the system's temporary folder.
    with TemporaryDirectory(dir=output.path.parent) as scratch:
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        book = Workbook(output.path, options)
        book.set_properties({"created": CREATED})
        # Keeps a cell text even after someone has edited it.
        literal = book.add_format({"quote_prefix": True})
        sheet, number = _add_sheet(book, header), 1
        for record in records:
            values = record.row.values()
            cells = [each if type(each) in (int, float) else cell_text(each) for each in values]
            if any(isinstance(cell, str) and _is_too_long(cell) for cell in cells):
                output.left_out[Omission.TOO_LONG] += 1
                continue
            if number == SHEET_ROWS:
                sheet, number = _add_sheet(book, header), 1
            for column, cell in enumerate(cells):
                if not isinstance(cell, str):
                    sheet.write_number(number, column, cell)
                elif cell:
                    sheet.write_string(number, column, cell, literal)
            number += 1
        if (sheets := len(book.worksheets())) > 1:
            output.notes.append(f"The rows fill {sheets} sheets, each with its own header.")
        book.close()


def _is_too_long(cell: str) -> bool:
    return len(cell) > CELL_UNITS // 2 and len(cell.encode("utf-16-le")) // 2 > CELL_UNITS


def _add_sheet(book: Workbook, header: Sequence[str]) -> Worksheet:
    earlier = len(book.worksheets())
    sheet = book.add_worksheet(f"labels {earlier + 1}" if earlier else "labels")
    sheet.freeze_panes(1, 0)
    bold = book.add_format({"bold": True})
    for column, name in enumerate(header):
        sheet.set_column(column, column, WIDTHS.get(name, max(12, len(name) + 2)))
        sheet.write_string(0, column, name, bold)
    return sheet
