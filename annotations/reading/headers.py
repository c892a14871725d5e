"""Find the header of a sheet or a CSV file, and name the cells of the rows below it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from annotations.reading.errors import BadRowError, ReadError, gettext_noop, printable
from annotations.reading.meanings import is_verdict_word
from annotations.reading.names import FIELD_BY_NAME, plain
from annotations.reading.options import Options
from annotations.reading.table import Line, Record, Table, check_width, is_blank, peek

HEADER_WITHIN = 30
NAME_WORDS = 4


@dataclass(frozen=True)
class Header:
    line: Line | None = None
    known: int = 0  # how many fields it names; none unless the text is one of them


def find_header(lines: Sequence[Line], options: Options) -> Header:
    lines = [line for line in lines if not line.fault]
    if options.header_row is not None:
        stated = next((line for line in lines if line.number == options.header_row), None)
        return Header(stated, len(_fields(stated, options)) if stated else 0)
    named = [
        Header(line, len(fields))
        for index, line in enumerate(lines[:HEADER_WITHIN])
        if "text" in (fields := _fields(line, options))
        and (len(fields - {"hate", "offensive"}) > 1 or _stands_out(line, lines[:index]))
    ]
    if named:
        return max(named, key=lambda header: (header.known, _filled(header.line)))
    usual = _commonest([_filled(line) for line in lines])
    first = next((line for line in lines if _filled(line) >= usual), None)
    return Header(first if first and not any(map(_looks_like_data, first.cells)) else None)


def usual_width(lines: Sequence[Line]) -> int:
    return _commonest([len(line.cells) for line in lines if not line.fault])


def name_cells(lines: Iterator[Line], options: Options, format: str) -> Table:
    sample, lines = peek(lines)
    header = find_header(sample, options).line
    if options.header_row and not header:
        message = gettext_noop("Row %(number)s is empty, so it cannot be the header.")
        raise ReadError(message, "header_row", number=options.header_row)
    start = header.number if header else 0
    body = [line for line in sample if line.number > start]
    if format == "xlsx":
        width, widths = max((len(line.cells) for line in sample), default=0), None
    else:
        width = len(header.cells) if header else usual_width(body)
        widths = {width, *_padded_width(body, width)}
    check_width(width)
    columns = _names(header.cells if header else (), width)
    records = (_record(line, columns, widths) for line in lines if line.number > start)
    return Table(columns, records, format, has_header=header is not None)


def _record(line: Line, columns: Sequence[str], widths: set[int] | None) -> Record:
    # A separator or a line break in an unquoted text would cut it, or shift the cells after it.
    if not line.fault and widths:
        beyond = line.cells[len(columns) :]
        if len(line.cells) not in widths or not all(map(is_blank, beyond)):
            message = gettext_noop("Cells in the row: %(cells)s. Columns in the file: %(width)s.")
            fault = BadRowError("", message, cells=len(line.cells), width=len(columns))
            return Record(line.number, fault=fault)
    return Record(line.number, dict(zip(columns, line.cells, strict=False)), line.fault)


def _padded_width(body: Sequence[Line], width: int) -> list[int]:
    """Some programs end each row, but not the header, with a separator."""
    padded = body and all(len(each.cells) == width + 1 for each in body if not each.fault)
    return [width + 1] if padded else []


def _names(cells: Sequence[Any], width: int) -> list[str]:
    """A column without a name of its own goes by its number."""
    names: list[str] = []
    for number, cell in enumerate([*cells, *[None] * width][:width], start=1):
        name = str(number) if is_blank(cell) else printable(str(cell).strip())
        names.append(f"{name} ({number})" if name in names else name)
    return names


def _fields(line: Line, options: Options) -> set[str]:
    stated = {plain(name): field for field, name in options.columns.items() if not name.isdigit()}
    names = [plain(cell) for cell in line.cells if isinstance(cell, str)]
    return {field for name in names if (field := stated.get(name) or FIELD_BY_NAME.get(name))}


def _stands_out(line: Line, above: Sequence[Line]) -> bool:
    """A post that is just the word "comment" must not turn the posts above it into a title."""
    if not above:
        return True
    if any(map(_is_number, line.cells)):
        return False
    return above[-1].number < line.number - 1 or all(_filled(a) < _filled(line) for a in above)


def _looks_like_data(cell: Any) -> bool:
    if not isinstance(cell, str):
        return cell is not None
    return _is_number(cell) or len(cell.split()) >= NAME_WORDS or is_verdict_word(cell)


def _is_number(cell: Any) -> bool:
    return str(cell).strip().isdigit()


def _filled(line: Line | None) -> int:
    return sum(not is_blank(cell) for cell in line.cells) if line else 0


def _commonest(counts: Sequence[int]) -> int:
    tally = Counter(counts)
    return max(tally, key=lambda count: (tally[count], count), default=0)
