"""What SQLite and PostgreSQL each do in their own way."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any, ClassVar

import psycopg
from django.db import OperationalError, connection

from hakem.backups.archive import BackupError, Row, Table
from hakem.backups.schema import Fields

BATCH = 500

quote = connection.ops.quote_name


def sql(statement: str, *values: object) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(statement, values or None)  # type: ignore[arg-type]
        return list(cursor.fetchall()) if cursor.description else []


class Database(ABC):
    BEGIN_READING: ClassVar[str]

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Every read sees one moment, and no writer waits. `atomic` would take SQLite's lock."""
        sql(self.BEGIN_READING)
        try:
            yield
        finally:
            sql("ROLLBACK")

    def read(self, table: str, fields: Fields) -> Iterator[Sequence[Row]]:
        columns = ", ".join(
            self.portable(f"t.{quote(str(field.column))}", field.db_type(connection) or "")
            for field in fields
        )
        with closing(self.streaming_cursor()) as cursor, connection.wrap_database_errors:
            cursor.execute(f"SELECT {columns} FROM {quote(table)} t")
            while rows := cursor.fetchmany(BATCH):
                yield rows

    @contextmanager
    def unindexed(self, tables: Collection[str]) -> Iterator[None]:
        """Indexes and foreign keys are made many times faster after the rows than with them."""
        statements = [pair for table in tables for pair in self.index_statements(table)]
        for drop, _make in statements:
            sql(drop)
        yield
        for _drop, make in statements:
            sql(make)
        self.finish_loading()

    @abstractmethod
    def portable(self, column: str, type: str) -> str: ...

    @abstractmethod
    def streaming_cursor(self) -> Any: ...

    @abstractmethod
    def last_id(self, table: str) -> int | None: ...

    @abstractmethod
    def is_in_use(self) -> bool: ...

    @abstractmethod
    def drop(self, tables: Collection[str]) -> None: ...

    @abstractmethod
    def index_statements(self, table: str) -> list[tuple[str, str]]: ...

    @abstractmethod
    def load(self, table: Table, rows: Iterable[Row]) -> None: ...

    @abstractmethod
    def finish_loading(self) -> None: ...


class SQLite(Database):
    BEGIN_READING = "BEGIN DEFERRED"

    def portable(self, column: str, type: str) -> str:
        # An expression has no declared type, so the driver leaves its value alone.
        return f"+{column}"

    def streaming_cursor(self) -> Any:
        return connection.connection.cursor()

    def last_id(self, table: str) -> int | None:
        return next(
            (id for (id,) in sql("SELECT seq FROM sqlite_sequence WHERE name = %s", table)), None
        )

    def is_in_use(self) -> bool:
        # Only the last connection can leave WAL. The next one to open goes back to it.
        try:
            sql("PRAGMA journal_mode=DELETE")
        except OperationalError:
            return True
        return False

    def drop(self, tables: Collection[str]) -> None:
        for table in tables:
            sql(f"DROP TABLE {quote(table)}")

    def index_statements(self, table: str) -> list[tuple[str, str]]:
        indexes = "SELECT name, sql FROM sqlite_schema WHERE type = 'index' AND sql IS NOT NULL"
        found = sql(f"{indexes} AND tbl_name = %s", table)
        return [(f"DROP INDEX {quote(name)}", make) for name, make in found]

    def load(self, table: Table, rows: Iterable[Row]) -> None:
        marks = ", ".join("?" * len(table.columns))
        with connection.wrap_database_errors:
            connection.connection.executemany(
                f"INSERT INTO {_target(table)} VALUES ({marks})", rows
            )
        if table.last_id:
            sql("DELETE FROM sqlite_sequence WHERE name = %s", table.name)
            sql("INSERT INTO sqlite_sequence VALUES (%s, %s)", table.name, table.last_id)

    def finish_loading(self) -> None:
        connection.check_constraints()


class PostgreSQL(Database):
    BEGIN_READING = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
    _AS_IN_SQLITE: ClassVar = {
        "boolean": "{}::integer",
        "inet": "abbrev({})",
        "jsonb": "{}::text",
        "uuid": "replace({}::text, '-', '')",
        "date": "to_char({}, 'YYYY-MM-DD')",
        "timestamp with time zone": (
            "replace(to_char({} AT TIME ZONE 'UTC', 'YYYY-MM-DD HH24:MI:SS.US'), '.000000', '')"
        ),
    }

    def portable(self, column: str, type: str) -> str:
        return self._AS_IN_SQLITE.get(type, "{}").format(column)

    def streaming_cursor(self) -> Any:
        return connection.connection.cursor(name="backup")

    def last_id(self, table: str) -> int | None:
        last = "SELECT pg_sequence_last_value(%s::regclass)"
        return next((sql(last, name)[0][0] for name in self._sequences(table)), None)

    def is_in_use(self) -> bool:
        return bool(
            sql(
                "SELECT pid FROM pg_stat_activity WHERE datname = current_database()"
                " AND usename = current_user AND pid <> pg_backend_pid()"
            )
        )

    def drop(self, tables: Collection[str]) -> None:
        for table in tables:
            sql(f"DROP TABLE {quote(table)} CASCADE")

    def index_statements(self, table: str) -> list[tuple[str, str]]:
        indexes = (
            "SELECT 'DROP INDEX ' || indexrelid::regclass, pg_get_indexdef(indexrelid)"
            " FROM pg_index WHERE indrelid = %s::regclass AND NOT indisunique"
        )
        keys = (
            "SELECT quote_ident(conname), pg_get_constraintdef(oid)"
            " FROM pg_constraint WHERE conrelid = %s::regclass AND contype = 'f'"
        )
        alter = f"ALTER TABLE {quote(table)}"
        return sql(indexes, quote(table)) + [
            (f"{alter} DROP CONSTRAINT {name}", f"{alter} ADD CONSTRAINT {name} {definition}")
            for name, definition in sql(keys, quote(table))
        ]

    def load(self, table: Table, rows: Iterable[Row]) -> None:
        try:
            with (
                connection.cursor() as cursor,
                cursor.copy(f"COPY {_target(table)} FROM STDIN") as copy,
            ):
                for row in rows:
                    copy.write_row(row)
        except psycopg.DataError as error:
            cause = error.diag.message_primary or str(error)
            raise BackupError(
                f"PostgreSQL cannot hold a value of {table.name}: {cause}."
            ) from error
        for name in self._sequences(table.name) if table.last_id else ():
            sql("SELECT setval(%s::regclass, %s)", name, table.last_id)

    def finish_loading(self) -> None:
        sql("ANALYZE")

    def _sequences(self, table: str) -> list[str]:
        with connection.cursor() as cursor:
            return [
                quote(each["name"])
                for each in connection.introspection.get_sequences(cursor, table)
            ]


def _target(table: Table) -> str:
    return f"{quote(table.name)} ({', '.join(map(quote, table.columns))})"


def this_database() -> Database:
    return PostgreSQL() if connection.vendor == "postgresql" else SQLite()
