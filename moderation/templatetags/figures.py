from datetime import date
from typing import Any

from django import template
from django.contrib.humanize.templatetags.humanize import intcomma
from django.template.defaultfilters import floatformat
from django.utils.formats import date_format

from moderation.figures import charts
from moderation.figures.estimates import Estimate
from moderation.figures.tables import Cell, Table

SHADES = 9  # as many as figures.css has

register = template.Library()
register.filter("lines", charts.lines)
register.filter("panels", charts.panels)


@register.filter
def plain(cell: Cell) -> str:
    if isinstance(cell, Estimate):
        return f"{_measure(cell, cell.value)} ({bounds(cell)})"
    if isinstance(cell, date):
        return date_format(cell, "j M")
    if isinstance(cell, float):
        return floatformat(cell, "2" if abs(cell) <= 1 else "1g")
    return "–" if cell is None else intcomma(cell) if isinstance(cell, int) else cell


@register.filter
def middle(estimate: Estimate) -> str:
    return _measure(estimate, estimate.value)


@register.filter
def bounds(estimate: Estimate) -> str:
    return f"{_measure(estimate, estimate.low).rstrip('%')}–{_measure(estimate, estimate.high)}"


@register.filter
def drawn_cells(table: Table) -> list[list[dict[str, Any]]]:
    """Each cell, with where its interval lies on its column's scale, or its shade in a matrix."""
    estimates = [cell for row in table.rows for cell in row if isinstance(cell, Estimate)]
    most_seconds = max((each.high for each in estimates if each.count is None), default=1) or 1

    def drawing(cell: Cell, row: Any) -> dict[str, Any]:
        if isinstance(cell, Estimate):
            top = most_seconds if cell.count is None else 1
            parts = {"low": cell.low, "value": cell.value, "high": cell.high}
            return {"bar": {name: f"{value / top:.1%}" for name, value in parts.items()}}
        if table.look == "matrix" and isinstance(cell, int):
            return {"shade": round(SHADES * cell / (sum(row[1:]) or 1))}
        return {}

    return [
        [
            {"value": cell, "column": column, **drawing(cell, row)}
            for cell, column in zip(row, table.columns, strict=True)
        ]
        for row in table.rows
    ]


def _measure(estimate: Estimate, value: float) -> str:
    if estimate.count is None:
        return floatformat(value, 1)
    return f"{floatformat(100 * value, 1 if estimate.high < 0.1 else 0)}%"
