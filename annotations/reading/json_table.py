"""JSON objects as rows."""

from typing import Any

from annotations.reading.errors import BadRowError, gettext_noop, printable
from annotations.reading.json_items import json_items
from annotations.reading.label_studio import is_task, task_cells
from annotations.reading.names import plain
from annotations.reading.streams import Text
from annotations.reading.table import Record, Table, check_width, peek


def read_json(text: Text) -> Table:
    sample, records = peek(_record(number, item) for number, item in json_items(text))
    keys = dict.fromkeys(name for record in sample for name in record.cells)
    columns = list({plain(name): name for name in keys}.values())
    check_width(len(columns))
    return Table(columns, records)


def _record(number: int, item: Any) -> Record:
    if isinstance(item, BadRowError):
        return Record(number, fault=item)
    if not isinstance(item, dict):
        return Record(number, fault=BadRowError("", gettext_noop("This is not a JSON object.")))
    cells = {}
    for key, value in (task_cells(item) if is_task(item) else item).items():
        name = printable(key)
        if not isinstance(value, dict):
            cells[name] = value
        elif value.keys() == {"choices"}:  # Label Studio's JSON-MIN
            cells[name] = value["choices"]
        else:
            cells |= {f"{name}.{printable(inner)}": each for inner, each in value.items()}
    return Record(number, cells)
