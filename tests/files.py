"""Small files to read and import."""

import csv
import io
import json

import xlsxwriter

from annotations.reading.errors import BadRowError
from annotations.reading.options import Options
from annotations.reading.reader import Reader
from annotations.taxonomy import DEFAULT_TAXONOMY


def csv_file(rows, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def jsonl_file(*rows):
    return "\n".join(map(json.dumps, rows)).encode()


def xlsx_file(sheets, inline=False):
    file = io.BytesIO()
    options = {"constant_memory": inline, "strings_to_formulas": False, "strings_to_urls": False}
    with xlsxwriter.Workbook(file, options | {"default_date_format": "yyyy-mm-dd"}) as workbook:
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return file.getvalue()


def reader(content, **options):
    content = content.encode() if isinstance(content, str) else content
    opened = Reader(io.BytesIO(content), Options(**options), vars(DEFAULT_TAXONOMY))
    opened.require_text()
    return opened


def each_row(content, read, **options):
    """What `read` makes of each record, or for a bad row its number and cause."""
    opened, results = reader(content, **options), []
    for record in opened.records:
        try:
            results.append(read(opened, record))
        except BadRowError as error:
            results.append(f"row {record.number}: {error}")
    return results


def texts(content, **options):
    return each_row(content, Reader.text, **options)


def labels(content, **options):
    return each_row(content, Reader.label, **options)


def values(field, content, **options):
    return each_row(content, lambda r, record: r.fields(record, [field]).get(field), **options)
