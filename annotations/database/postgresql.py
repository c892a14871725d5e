"""What PostgreSQL's planner needs to be told. On SQLite, nothing here has any effect."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import connection
from django.db.models import Model

CHANGES_BEFORE_ANALYSIS = 1000


def plan_keeping_cursor() -> Any:
    """Planning a query of many joins takes twenty times as long as running it.

    psycopg prepares a statement only if the server binds its values, and Django's cursor does not.
    """
    cursor: Any = connection.cursor()
    if connection.vendor == "postgresql":
        from django.db.backends.postgresql.base import ServerBindingCursor

        cursor.cursor = ServerBindingCursor(connection.connection)  # type: ignore[call-arg]
    return cursor


@contextmanager
def in_index_order() -> Iterator[None]:
    """Within a transaction. If a queue was empty when last analysed, all of it would be sorted."""
    _run("SET LOCAL enable_sort = off")
    yield
    _run("SET LOCAL enable_sort = DEFAULT")


def analyse_often(model: type[Model]) -> None:
    """By default a tenth of the rows must change first, so a large table's burst goes unseen."""
    table = model._meta.db_table
    # Only if nothing is set: altering a table cancels its vacuum, and an operator may know better.
    _run(f"""DO $$ BEGIN
        IF (SELECT reloptions IS NULL FROM pg_class WHERE oid = '{table}'::regclass) THEN
            ALTER TABLE {table} SET (
                autovacuum_analyze_scale_factor = 0,
                autovacuum_analyze_threshold = {CHANGES_BEFORE_ANALYSIS}
            );
        END IF;
    END $$""")


def _run(statement: str) -> None:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(statement)
