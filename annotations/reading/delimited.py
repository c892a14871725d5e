"""CSV and TSV."""

import csv
import io
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count, islice

import regex

from annotations.reading import limits
from annotations.reading.errors import BadRowError, ReadError, gettext_noop
from annotations.reading.headers import find_header, name_cells, usual_width
from annotations.reading.options import SEPARATORS, Options
from annotations.reading.streams import Text, check_length
from annotations.reading.table import Line, Record, Table, without_empty

csv.field_size_limit(limits.CELL_CHARACTERS)

TRIAL_ROWS = 200
SPARE_LINES = 1_000_000
# A separator that never occurs, so that a file of one column may have commas in its text.
NO_SEPARATOR = "\ud800"
BROKEN_QUOTES = gettext_noop(
    "A quotation mark is not closed where its cell ends, or a cell is over a million characters."
)
_EXCEL_HINT = regex.compile(r'"?sep=([,;\t|])"?[\r\n]', regex.IGNORECASE)
_WRAPPED = regex.compile(r'(?<![^\t\r\n])"(?:[^"]++|"")*+"(?![^\t\r\n])')


@dataclass(frozen=True)
class Dialect:
    separator: str
    quoted: bool
    padded: bool = False  # a space follows each separator


def read_delimited(text: Text, options: Options) -> Table:
    hint = _EXCEL_HINT.match(text.opening)
    opening = text.opening[hint.end() :] if hint else text.opening
    stated = SEPARATORS.get(options.separator) or (hint[1] if hint else None)
    dialect = _find_dialect(opening, stated, options)
    # Excel hides that line, and numbers the rows without it.
    lines = _split(islice(text.lines(), 1 if hint else 0, None), dialect)
    table = name_cells(without_empty(lines), options, "csv")
    if "escaped" in table.columns:
        table.records = map(_without_formula_guards, table.records)
    return table


def _find_dialect(opening: str, stated: str | None, options: Options) -> Dialect:
    trials = []
    for separator in [stated] if stated else [*SEPARATORS.values(), NO_SEPARATOR]:
        quoted = options.quoted
        if quoted is None:
            quoted = separator not in ("\t", NO_SEPARATOR) or _wraps_cells(opening)
        dialect = Dialect(separator, quoted)
        lines = _trial(opening, replace(dialect, padded=True))
        header, width = find_header(lines, options), usual_width(lines)
        if header.known and header.line:
            width = len(header.line.cells)
        fitting = sum(len(line.cells) == width for line in lines) / max(len(lines), 1)
        # Without a header to go by, only a separator that nearly every row has is one.
        splits = width > 1 and (header.known > 0 or fitting > 0.8)
        rank = header.known, splits, fitting if splits else 0, separator in ("\t", NO_SEPARATOR)
        trials.append((rank, separator == NO_SEPARATOR, dialect))
    dialect = max(trials, key=lambda trial: trial[:2])[2]
    names = find_header(_trial(opening, dialect), options).line
    later = [cell for cell in names.cells[1:] if cell] if names else []
    return replace(dialect, padded=bool(later) and all(cell[0] == " " for cell in later))


def _trial(opening: str, dialect: Dialect) -> list[Line]:
    lines = _split(io.StringIO(opening, newline=""), dialect)
    return list(without_empty(islice(lines, TRIAL_ROWS)))


def _wraps_cells(opening: str) -> bool:
    """Excel wraps every cell that has a quotation mark. Most research corpora wrap none."""
    rest, wrapped = _WRAPPED.subn("", opening)
    return wrapped >= sum('"' in line for line in rest.split("\n"))


def _split(source: Iterator[str], dialect: Dialect) -> Iterator[Line]:
    """After a broken row it goes on from the next line, so an open quote swallows no others."""
    taken: list[str] = []
    again: deque[str] = deque()
    length = read_twice = 0

    def feed() -> Iterator[str]:
        nonlocal length
        while line := again.popleft() if again else next(source, ""):
            taken.append(line)
            length += len(line)
            check_length(length)
            yield line

    def start() -> Iterator[list[str]]:
        return csv.reader(
            feed(),
            delimiter=dialect.separator,
            quoting=csv.QUOTE_MINIMAL if dialect.quoted else csv.QUOTE_NONE,
            skipinitialspace=dialect.padded,
            strict=True,
        )

    rows = start()
    for number in count(1):
        taken.clear()
        length = 0
        try:
            yield Line(number, next(rows))
        except StopIteration:
            return
        except csv.Error as error:
            # Or a file of open quotes would be read once for each of its lines.
            read_twice += len(taken) - 1
            if read_twice > number + SPARE_LINES:
                raise ReadError(BROKEN_QUOTES, "quoted") from error
            again.extendleft(reversed(taken[1:]))
            rows = start()
            yield Line(number, (), BadRowError("", BROKEN_QUOTES, "quoted"))


def _without_formula_guards(record: Record) -> Record:
    """Hakem's own export lists the cells that it gave an apostrophe to."""
    for column in set(record.cells.get("escaped", "").split()) & record.cells.keys():
        record.cells[column] = record.cells[column].removeprefix("'")
    return record
