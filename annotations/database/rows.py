"""Make, load and save rows, without the work that the ORM does for each cell.

Strings, numbers and booleans go to the database as they are. No signal is sent.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import batched, chain
from operator import itemgetter
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, models, transaction
from django.db.models import Model
from django.db.models.base import ModelState

# SQLite takes 32,766 values in a statement.
ROWS_AT_ONCE = 1000
_PLAIN = (
    models.BooleanField,
    models.CharField,
    models.FloatField,
    models.ForeignKey,
    models.IntegerField,
    models.TextField,
)


def new[M: Model](model: type[M], /, **values: Any) -> M:
    """As `model(**values)`."""
    constants, callables, links = _layout(model)
    row, state = model.__new__(model), ModelState()
    cells = constants | values
    for name, default in callables:
        if name not in values:
            cells[name] = default()
    state.fields_cache = related = {name: cells.pop(name) for name in links if name in values}
    for name, other in related.items():
        cells[links[name]] = other and other.pk
    if len(cells) > len(constants):
        raise TypeError(f"{model.__name__} has no {', '.join(cells.keys() - constants.keys())}.")
    cells["_state"] = state
    row.__dict__ = cells
    return row


def loaded[M: Model](model: type[M], db: str, names: Sequence[str], cells: Sequence[Any]) -> M:
    """As `model.from_db`."""
    row, state = model.__new__(model), ModelState()
    state.adding, state.db, state.fields_cache = False, db, {}
    row.__dict__ = dict(zip(names, cells, strict=True), _state=state)
    return row


def insert(unsaved: Iterable[Model], *, or_find_by: Sequence[str] = ()) -> None:
    """As `bulk_create`. A row that is already there by the unique `or_find_by` only gets its id."""
    for rows in batched(unsaved, ROWS_AT_ONCE, strict=False):
        meta = rows[0]._meta
        fields = [each for each in meta.concrete_fields if not each.primary_key]
        one = f"({','.join(['%s'] * len(fields))})"
        sql = f'INSERT INTO "{meta.db_table}" ({_names(fields)}) VALUES '
        sql += ",".join([one] * len(rows))
        if unique := [meta.get_field(name) for name in or_find_by]:
            # An update that changes nothing, since a row that is left alone returns no id.
            same = _names(unique[:1])
            sql += f" ON CONFLICT ({_names(unique)}) DO UPDATE SET {same} = EXCLUDED.{same}"
        cells = list(chain.from_iterable(_cells(rows, fields)))
        with transaction.mark_for_rollback_on_error(), _cursor() as cursor:
            cursor.execute(f"{sql} RETURNING {_names([meta.pk])}", cells)
            ids = cursor.fetchall()
        for row, (pk,) in zip(rows, ids, strict=True):
            row.__dict__[meta.pk.attname] = pk
            row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS


def save(rows: Sequence[Model], *names: str) -> None:
    """As `bulk_update`, which builds a CASE for every cell."""
    if not rows:
        return
    meta = rows[0]._meta
    fields = [meta.get_field(name) for name in names]
    changes = ", ".join(f"{_names([field])} = %s" for field in fields)
    sql = f'UPDATE "{meta.db_table}" SET {changes} WHERE {_names([meta.pk])} = %s'
    with transaction.atomic(savepoint=False), _cursor() as cursor:
        cursor.executemany(sql, list(_cells(rows, [*fields, meta.pk])))


@cache
def _layout(
    model: type[Model],
) -> tuple[dict[str, Any], list[tuple[str, Callable[[], Any]]], dict[str, str]]:
    fields = model._meta.concrete_fields
    callables = {f.attname: f.default for f in fields if f.has_default() and callable(f.default)}
    constants = {f.attname: None if f.attname in callables else f.get_default() for f in fields}
    return constants, [*callables.items()], {f.name: f.attname for f in fields if f.is_relation}


def _cursor() -> Any:
    return connections[DEFAULT_DB_ALIAS].cursor()


def _names(fields: Iterable[Any]) -> str:
    return ",".join(f'"{field.column}"' for field in fields)


def _cells(rows: Sequence[Model], fields: Sequence[Any]) -> Iterable[tuple[Any, ...]]:
    connection, stores = connections[DEFAULT_DB_ALIAS], [*map(vars, rows)]
    columns, caches = [], [row._state.fields_cache for row in rows]
    for field in fields:
        column = [*map(itemgetter(field.attname), stores)]
        if field.is_relation and None in column and any(field.name in each for each in caches):
            column = [_link(row, field) for row in rows]
        elif not isinstance(field, _PLAIN) and column.count(None) < len(column):
            # Once for each object, since rows that are made together share their times.
            distinct = {id(value): value for value in column}
            ready = {
                key: field.get_db_prep_save(each, connection) for key, each in distinct.items()
            }
            column = [ready[id(value)] for value in column]
        columns.append(column)
    return zip(*columns, strict=True)


def _link(row: Model, field: Any) -> Any:
    """The related row may have been saved since it was assigned."""
    cells, other = vars(row), row._state.fields_cache.get(field.name)
    if other is not None and cells[field.attname] is None:
        if other.pk is None:
            raise ValueError(f"The {field.name} of this {row._meta.model_name} is not saved.")
        cells[field.attname] = other.pk
    return cells[field.attname]
