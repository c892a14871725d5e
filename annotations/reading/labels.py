"""A row's cells as a label."""

from collections.abc import Iterator, Mapping
from typing import Any

from annotations.label import TERM_FIELDS, Label
from annotations.reading.cells import as_intensity, as_list
from annotations.reading.errors import BadRowError, gettext_noop
from annotations.reading.meanings import FLAGS, UNKNOWN, Meanings
from annotations.reading.names import FLAG_FIELDS
from annotations.reading.spans import as_spans

NO_MEANING = gettext_noop("Say what this value means.")
CONTRADICTION = gettext_noop("It contradicts another column of the row.")


def as_label(cells: Mapping[str, Any], text: str, meanings: Meanings, default: str) -> Label:
    """`default` is the meaning of a row that gives no verdict. Raises BadRowError."""
    value = _flags(cells, meanings, default) | _terms(cells, meanings)
    if "spans" in cells:
        value["spans"] = [
            {"start": start, "end": end, "category": _category(name, meanings)}
            for start, end, name in as_spans(cells["spans"], text)
        ]
    if "intensity" in cells:
        value["intensity"] = as_intensity("intensity", cells["intensity"])
    return Label.from_json(value)


def label_values(cells: Mapping[str, Any], text: str) -> Iterator[tuple[str, str]]:
    """Each value of the row that needs a meaning, with its field. Raises BadRowError."""
    for field in (*FLAG_FIELDS, *TERM_FIELDS):
        yield from ((field, value) for value in values_of(field, cells))
    if "spans" in cells:
        yield from (("categories", name) for _, _, name in as_spans(cells["spans"], text) if name)


def values_of(field: str, cells: Mapping[str, Any]) -> list[str]:
    if field not in cells:
        return []
    cell = cells[field]
    is_list = field in TERM_FIELDS or isinstance(cell, list)
    return [str(each).strip() for each in (as_list(field, cell) if is_list else [cell])]


def _flags(cells: Mapping[str, Any], meanings: Meanings, default: str) -> dict[str, Any]:
    known: dict[str, Any] = {}
    given = [(field, value) for field in FLAG_FIELDS for value in values_of(field, cells)]
    said = [(field, _meaning(field, value, meanings)) for field, value in given]
    for field, meaning in said or [("verdict", default or UNKNOWN)]:
        for name, flag in zip(("hate", "offensive"), FLAGS[meaning], strict=True):
            if flag is not None and known.setdefault(name, flag) != flag:
                raise BadRowError(field, CONTRADICTION)
    return known


def _terms(cells: Mapping[str, Any], meanings: Meanings) -> dict[str, Any]:
    terms: dict[str, list[str]] = {}
    for field in TERM_FIELDS:
        keys = [_meaning(field, value, meanings) for value in values_of(field, cells)]
        if field in cells and not keys:
            terms.setdefault(field, [])
        for key in keys:
            if key != UNKNOWN:
                terms.setdefault(meanings.kind_of(field, key), []).append(key)
    return terms


def _category(name: str | None, meanings: Meanings) -> str | None:
    key = _meaning("categories", name, meanings) if name else UNKNOWN
    return None if key == UNKNOWN else key


def _meaning(field: str, value: str, meanings: Meanings) -> str:
    if (meaning := meanings.of(field, value)) is None:
        raise BadRowError(field, NO_MEANING, "meanings", value)
    return meaning
