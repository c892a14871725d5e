"""Queries that the ORM compiles once, for the paths that run at every post or key press.

Building and compiling a queryset takes many times as long as running its SQL.

The decorated function is given a stand-in for each positional argument, which it may only put into
the query. A model is bound as its primary key, and a collection of ids or strings is for `__in`.
Keyword arguments arrive as they are and may shape the query, so they must be hashable.
"""

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache, partial, wraps
from operator import itemgetter
from typing import Any, Self
from uuid import UUID

from django.core.exceptions import EmptyResultSet
from django.db import DEFAULT_DB_ALIAS, connections, models, transaction
from django.db.models import Expression, Model, QuerySet, query
from django.db.models.sql import UpdateQuery

from annotations.database.postgresql import plan_keeping_cursor
from annotations.database.rows import loaded

# The rows to change, and their new values.
type Update = tuple[QuerySet[Any], dict[str, Any]]

MOST_SHAPES = 512
_GAP = "\0"
_FIELDS: dict[type, type[models.Field[Any, Any]]] = {
    str: models.TextField,
    bool: models.BooleanField,  # before int, of which it is a kind
    int: models.BigIntegerField,
    datetime: models.DateTimeField,
    UUID: models.UUIDField,
    Model: models.BigIntegerField,
    Collection: models.Field,
}


def prepared[**P, R](build: Callable[P, QuerySet[Any, R]]) -> Callable[P, list[R]]:
    """For a queryset of models without annotations, or a `values_list`. Gives its rows."""

    @wraps(build)
    def fetch(*values: P.args, **shape: P.kwargs) -> list[R]:
        select: _Select = _find(_Select, build, values, shape)
        return select.fetch(values)

    return fetch


def prepared_update[**P](build: Callable[P, Update]) -> Callable[P, None]:
    @wraps(build)
    def update(*values: P.args, **shape: P.kwargs) -> None:
        with transaction.mark_for_rollback_on_error():
            _find(_Update, build, values, shape).run(values)

    return update


@dataclass(frozen=True)
class _Literal:
    """A value that gets no stand-in, since the ORM writes other SQL for it."""

    value: Hashable


def _kind(value: object) -> type | _Literal:
    if value is None or (isinstance(value, int) and abs(value) > models.BigIntegerField.MAX_BIGINT):
        return _Literal(value)
    for kind in _FIELDS:
        if isinstance(value, kind):
            return _Literal(()) if kind is Collection and not value else kind
    raise TypeError(f"A prepared query cannot bind a {type(value).__name__}.")


class _Slot(Expression):
    def __init__(self, position: int, kind: type) -> None:
        super().__init__(_FIELDS[kind]())
        self.position, self.kind = position, kind

    @property
    def pk(self) -> Self:
        return self

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        return "%s", (self,)

    def parameters(self, values: Sequence[Any], connection: Any) -> Collection[Any]:
        value: Any = values[self.position]
        if self.kind in (Collection, Model):
            return [value.pk] if self.kind is Model else list(value)
        return [self.output_field.get_db_prep_value(value, connection)]


class _Statement:
    def __init__(self, compiler: Any) -> None:
        try:
            sql, parameters = compiler.as_sql()
        except EmptyResultSet:
            sql, parameters = "", ()
        self.slots = [each for each in parameters if isinstance(each, _Slot)]
        # Constants are written in, or SQLite would plan again whenever a partial index may apply.
        quote = compiler.connection.schema_editor().quote_value
        filled = sql % tuple(
            _GAP if isinstance(each, _Slot) else quote(each) for each in parameters
        )
        self.pieces: list[str] = filled.replace("%", "%%").split(_GAP)

    def run(self, values: Sequence[Any]) -> list[Any]:
        sql, parameters = self.pieces[0], list[Any]()
        if not sql:
            return []
        connection = connections[DEFAULT_DB_ALIAS]
        for slot, piece in zip(self.slots, self.pieces[1:], strict=True):
            own = slot.parameters(values, connection)
            sql += ",".join(["%s"] * len(own)) + piece
            parameters += own
        # The best plan for a list depends on how long it is.
        has_list = len(parameters) > len(self.slots)
        with connection.cursor() if has_list else plan_keeping_cursor() as cursor:
            cursor.execute(sql, parameters)
            return list(cursor.fetchall()) if cursor.description else []


class _Update(_Statement):
    def __init__(self, update: Update) -> None:
        rows, values = update
        change: Any = rows.query.chain(UpdateQuery)
        change.add_update_values(values)
        change.clear_select_clause()
        super().__init__(change.get_compiler(DEFAULT_DB_ALIAS))


class _Select(_Statement):
    def __init__(self, rows: QuerySet[Any]) -> None:
        self.compiler: Any = rows.query.get_compiler(DEFAULT_DB_ALIAS)
        super().__init__(self.compiler)
        self.converters = self.compiler.get_converters([each[0] for each in self.compiler.select])
        self.make = _maker(rows, self.compiler)

    def fetch(self, values: Sequence[Any]) -> list[Any]:
        rows = self.compiler.apply_converters(self.run(values), self.converters)
        return list(map(self.make, rows))


def _maker(rows: Any, compiler: Any) -> Callable[[list[Any]], Any]:
    """Does for one row what the queryset's own iterable would."""
    if rows._iterable_class is query.FlatValuesListIterable:
        return itemgetter(0)
    if rows._iterable_class is query.ValuesListIterable:
        return tuple
    if rows._iterable_class is not query.ModelIterable or compiler.annotation_col_map:
        raise TypeError("A prepared query gives plain models, or a values_list.")
    select, own = compiler.select, compiler.klass_info["select_fields"]
    names = [select[index][0].target.attname for index in own]
    related = query.get_related_populators(
        compiler.klass_info, select, DEFAULT_DB_ALIAS, models.FETCH_ONE
    )
    _load_directly(related)

    def make(row: list[Any]) -> Any:
        instance = loaded(rows.model, DEFAULT_DB_ALIAS, names, row[own[0] : own[-1] + 1])
        for each in related:
            each.populate(row, instance)
        return instance

    return make


def _load_directly(populators: Iterable[Any]) -> None:
    for each in populators:
        each.from_db = partial(loaded, each.model_cls)
        _load_directly(each.related_populators)


def _find(statement: Callable[[Any], _Statement], build: Any, values: Any, shape: Any) -> Any:
    return _compile(statement, build, *map(_kind, values), **shape)


@lru_cache(MOST_SHAPES)
def _compile(
    statement: Callable[[Any], _Statement],
    build: Callable[..., Any],
    /,
    *kinds: type | _Literal,
    **shape: Hashable,
) -> Any:
    stand_ins = [
        kind.value if isinstance(kind, _Literal) else _Slot(position, kind)
        for position, kind in enumerate(kinds)
    ]
    first, second = (statement(build(*stand_ins, **shape)) for _ in range(2))
    if first.pieces != second.pieces:
        raise ValueError(
            f"{build.__name__} must take what changes, such as the time, as an argument."
        )
    return first
