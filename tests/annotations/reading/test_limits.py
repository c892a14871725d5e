import gzip
import io
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotations.reading import limits
from annotations.reading.errors import ReadError
from annotations.reading.names import FIELDS
from tests.files import each_row, texts, xlsx_file

SHEET = xlsx_file({"A": [["text"], ["a"]]})


def padded_workbook():
    file = io.BytesIO(SHEET)
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", bytes(33 * limits.MIB))
    return file.getvalue()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: gzip.compress(b"text\n" + (b"a" * 9999 + b"\n") * 4000), "unpacks to over 32"),
        (padded_workbook, "unpacks to over 32"),
        (lambda: gzip.compress(b"text\na\n" * 99)[:-9], "damaged or cut short"),
        (lambda: SHEET[:-99], "not an xlsx workbook"),
        (lambda: b"\xd0\xcf\x11\xe0", "Save it as xlsx"),
        (lambda: b"PAR1", "not CSV, TSV"),
        (lambda: b"", "no rows"),
        (lambda: b"id,text\n", "no rows"),
        (lambda: b"text\n" + b"a" * 4_000_001, "over 4,000,000 characters"),
        (lambda: b'[{"text": "' + b"a" * 9_000_000, "over 4,000,000 characters"),
        (lambda: b"text" + b",a" * 1000, "over 1000 columns"),
        (lambda: b"id,text\n" + b'a","\n' * 5000, "quotation mark is not closed"),
        (lambda: b"\n" * 100_000, "no rows"),
        (lambda: b"[" * 100_000, "nested over 32"),
    ],
)
def test_a_file_is_refused_with_its_cause(make, cause):
    with pytest.raises(ReadError, match=cause):
        texts(make())


def test_the_limits_on_size_and_empty_rows(monkeypatch):
    monkeypatch.setattr(limits, "EMPTY_ROWS", 5)
    with pytest.raises(ReadError, match="empty rows"):
        texts("text\na" + "\n" * 9)
    monkeypatch.setattr(limits, "FILE_BYTES", 5)
    with pytest.raises(ReadError, match="Split it"):
        texts("text\nab")


def test_a_deep_line_or_a_huge_cell_costs_only_its_row():
    deep = '{"text": "a", "x": ' + "[" * 40 + "]" * 40 + "}"
    assert texts(f'{deep}\n{{"text": "b"}}') == [
        "row 1: The JSON is nested over 32 levels deep.",
        "b",
    ]
    huge, small = texts(f"id,text\n1,{'a' * 1_000_001}\n2,b")
    assert ("a cell is over a million" in huge, small) == (True, "b")


STARTS = [b"", b"text,verdict,spans,targets,date,intensity\n", b'[{"text": "a", "verdict": ']
PIECES = [*(bytes([byte]) for byte in b',\t"\n\r[]{}:1a \0\xfe'), b"hate", b"1e999", b'"text"']


@given(st.sampled_from(STARTS), st.lists(st.sampled_from(PIECES), max_size=30))
def test_no_file_raises_anything_but_a_read_error(start, pieces):
    def read(opened, record):
        opened.require_labels()
        return opened.label(record), opened.fields(record, FIELDS[:11])

    with suppress(ReadError):
        assert each_row(start + b"".join(pieces), read)
