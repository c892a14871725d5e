"""A table of figures, which the page draws and the download writes out."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import IO, Any, Literal

from annotations.formats.cells import guarded
from moderation.figures.estimates import Estimate

Cell = str | int | float | date | Estimate | None

ESTIMATE_PARTS = ("value", "low", "high", "count", "total")


@dataclass(frozen=True)
class Column:
    key: str  # its header in a download, in every language
    title: Any
    is_estimate: bool = False


@dataclass(frozen=True)
class Table:
    """Lines have a date in their first column. Panels have a name, then a date or None for all."""

    key: str
    title: Any
    note: Any
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]
    look: Literal["table", "matrix", "lines", "panels"] = "table"


def write_csv(table: Table, file: IO[str]) -> None:
    writer = csv.writer(file)
    writer.writerow(name for column in table.columns for name in _headers(column))
    for row in table.rows:
        cells = zip(table.columns, row, strict=True)
        writer.writerow(_written(part) for column, cell in cells for part in _parts(column, cell))


def _headers(column: Column) -> list[str]:
    rest = ESTIMATE_PARTS[1:] if column.is_estimate else ()
    return [column.key, *(f"{column.key}_{part}" for part in rest)]


def _parts(column: Column, cell: Cell) -> list[Cell]:
    return [getattr(cell, part, None) for part in ESTIMATE_PARTS] if column.is_estimate else [cell]


def _written(cell: Cell) -> Cell:
    if isinstance(cell, str):
        return guarded(cell)
    return round(cell, 4) if isinstance(cell, float) else cell
