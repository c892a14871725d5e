"""Where a table's figures go on a chart that is 100 by 100."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from math import floor, log10
from typing import Any

from django.template.defaultfilters import floatformat

from moderation.figures.estimates import Estimate
from moderation.figures.tables import Cell, Table


@dataclass(frozen=True)
class Line:
    name: Any
    path: str
    dots: str
    band: str


@dataclass(frozen=True)
class Chart:
    lines: list[Line]
    rows: Sequence[Sequence[Cell]]  # a date, then a figure for each line
    top: float
    is_share: bool

    @property
    def ticks(self) -> list[str]:
        values = (self.top, self.top / 2, 0)
        scale, sign = (100, "%") if self.is_share else (1, "")
        return [floatformat(round(scale * each, 2), "-2g") + sign for each in values]


def lines(table: Table) -> Chart:
    return _chart([column.title for column in table.columns[1:]], table.rows, _top(table.rows))


def panels(table: Table) -> Iterator[tuple[Cell, Cell, Chart]]:
    """Each one's name, its figure for the whole period, and its chart. All share one scale."""
    top = _top([row[1:] for row in table.rows if row[1]])
    for name, own in groupby(table.rows, lambda row: row[0]):
        whole, *dated = (row[1:] for row in own)
        yield name, whole[1], _chart([name], dated, top)


def _chart(names: Sequence[Any], rows: Sequence[Sequence[Cell]], top: float) -> Chart:
    places = [100 * (index + 0.5) / len(rows) for index in range(len(rows))]
    drawn = [
        _line(name, [(x, _figure(row[column])) for x, row in zip(places, rows, strict=True)], top)
        for column, name in enumerate(names, 1)
    ]
    return Chart(drawn, rows, top, any(isinstance(cell, Estimate) for row in rows for cell in row))


def _line(name: Any, points: Sequence[tuple[float, Estimate | None]], top: float) -> Line:
    def at(x: float, value: float) -> str:
        return f"{x:.2f},{100 - 100 * min(value / top, 1):.2f}"

    runs = [
        [(x, each) for x, each in run if each]
        for is_known, run in groupby(points, lambda point: point[1] is not None)
        if is_known
    ]
    known = [point for run in runs for point in run]
    return Line(
        name,
        path="".join("M" + " ".join(at(x, each.value) for x, each in run) for run in runs),
        dots="".join(f"M{at(x, each.value)}h0" for x, each in known),
        band="".join(f"M{at(x, each.low)} {at(x, each.high)}" for x, each in known if each.total),
    )


def _figure(cell: Cell) -> Estimate | None:
    if isinstance(cell, int | float):
        return Estimate(cell, cell, cell, 0)
    return cell if isinstance(cell, Estimate) else None


def _top(rows: Sequence[Sequence[Cell]]) -> float:
    """A round number above them all. One very wide interval may run off the chart."""
    figures = [each for row in rows for cell in row[1:] if (each := _figure(cell))]
    highs = sorted(each.high for each in figures) or [0]
    most = max([highs[len(highs) * 9 // 10], *(each.value for each in figures)]) or 1
    unit = 10.0 ** floor(log10(most))
    return next(unit * step for step in (1, 2, 3, 4, 6, 8, 10) if unit * step >= most)
