"""Which column holds which field."""

from collections.abc import Callable, Mapping, Sequence

import regex

from annotations.reading.errors import ReadError, gettext_noop
from annotations.reading.meanings import is_verdict_word
from annotations.reading.names import FIELDS, NAMES, find_named, plain
from annotations.reading.table import Record, Table, is_blank

# A wrong choice of one of these would go unnoticed, so between two candidates none is made.
NEVER_BY_RANK = ("text", "verdict")
_REPEATED = regex.compile(r" \(\d+\)$")


def find_columns(
    table: Table, sample: Sequence[Record], stated: Mapping[str, str]
) -> dict[str, str]:
    """The column of each field that was stated, or is plain."""
    chosen = {field: _stated(table, name) for field, name in stated.items() if name}
    free = [name for name in table.columns if name not in chosen.values()]
    # Each row with a repeated id would be taken for an edit of another.
    free = [n for n in free if not (plain(n) in NAMES["id"][1:] and _repeats(n, sample))]
    found = _by_name(free) if table.has_header else _by_content(free, sample)
    has_flags = {"hate", "offensive"} & found.keys()
    if has_flags and plain(verdict := found.get("verdict", "verdict")) != "verdict":
        cells = (record.cells.get(verdict) for record in sample)
        if not all(is_verdict_word(str(cell)) for cell in cells if not is_blank(cell)):
            del found["verdict"]  # a class of some other scheme
    return {field: name for field, name in found.items() if field not in stated} | chosen


def _repeats(column: str, sample: Sequence[Record]) -> bool:
    rows = {(str(cell), repr(r.cells)) for r in sample if not is_blank(cell := r.cells.get(column))}
    return len(dict(rows)) < len(rows)


def _stated(table: Table, wanted: str) -> str:
    if found := find_named(table.columns, wanted):
        return found
    message = gettext_noop("No column is called %(name)s. The columns are: %(choices)s.")
    raise ReadError(message, "columns", table.columns, name=wanted)


def _by_name(columns: Sequence[str]) -> dict[str, str]:
    names = {column: plain(_REPEATED.sub("", column)) for column in columns}
    found = {}
    for field in FIELDS:
        ranked = [column for name in NAMES[field] for column in columns if names[column] == name]
        own = [column for column in ranked if names[column] == NAMES[field][0]]
        if ranked and (len(own or ranked) == 1 or field not in NEVER_BY_RANK):
            found[field] = ranked[0]
    return found


def _by_content(columns: Sequence[str], sample: Sequence[Record]) -> dict[str, str]:
    cells = {
        name: [str(cell)[:200] for record in sample if not is_blank(cell := record.cells.get(name))]
        for name in columns
    }

    def mostly(test: Callable[[str], object]) -> list[str]:
        return [n for n in columns if sum(map(bool, map(test, cells[n]))) * 2 > len(cells[n])]

    found = {
        "text": mostly(regex.compile(r"\p{L}\S*\s+\S*\p{L}").search),
        "verdict": mostly(is_verdict_word),
        # Counts repeat, and so do classes.
        "id": [
            n for n in mostly(str.isdigit) if n == "1" and len(set(cells[n])) == len(sample) > 2
        ],
    }
    found["text"] = [name for name in found["text"] if name not in found["verdict"]]
    return {field: names[0] for field, names in found.items() if len(names) == 1}
