"""What every format is read into."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from annotations.reading import limits
from annotations.reading.errors import BadRowError, ReadError, gettext_noop


@dataclass(frozen=True)
class Line:
    """A row of a sheet or a CSV file, before its header is known."""

    number: int
    cells: Sequence[Any]
    fault: BadRowError | None = None


@dataclass(frozen=True)
class Record:
    number: int  # the row as a spreadsheet shows it, the line of JSON Lines, or the item of a list
    cells: dict[str, Any] = field(default_factory=dict)
    fault: BadRowError | None = None


@dataclass
class Table:
    columns: list[str]
    records: Iterator[Record]
    format: str = "json"
    has_header: bool = True
    sheets: Sequence[str] = ()
    sheet: str = ""
    last_row: int | None = None


def is_blank(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def peek[Item](items: Iterator[Item]) -> tuple[list[Item], Iterator[Item]]:
    """The first items, and all of the items again."""
    first, size = [], 0
    for item in items:
        first.append(item)
        size += len(repr(item))
        if len(first) == limits.SAMPLE_ROWS or size > limits.SAMPLE_CHARACTERS:
            break
    return first, chain(first, items)


def without_empty(lines: Iterator[Line]) -> Iterator[Line]:
    empty = 0
    for line in lines:
        if line.fault or not all(map(is_blank, line.cells)):
            yield line
        elif (empty := empty + 1) > limits.EMPTY_ROWS:
            raise ReadError(gettext_noop("The file has over a million empty rows."))


def check_width(columns: int) -> None:
    if columns > limits.COLUMNS:
        message = gettext_noop("The file has over %(most)s columns.")
        raise ReadError(message, most=limits.COLUMNS)
