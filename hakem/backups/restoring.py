"""Restore a backup into an empty site, in one transaction.

The tables are made as the backup's release had them, filled, and then migrated like any site's.
"""

import os
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import batched
from pathlib import Path
from zipfile import ZipFile

from django.conf import settings
from django.core.management import call_command
from django.db import connection, transaction

from annotations.models import Dataset, Example
from hakem.backups import schema
from hakem.backups.archive import (
    SECRET_KEY,
    BackupError,
    Manifest,
    Row,
    newer_than_this,
    open_checked,
    read_rows,
)
from hakem.backups.databases import BATCH, Database, quote, sql, this_database
from hakem.backups.files import unpack_files
from hakem.backups.making import Progress
from hakem.backups.nuls import without_nuls
from hakem.backups.resuming import resume
from hakem.backups.writing import whole_file
from moderation.models import Import, Key, Source, User

# Whatever else a site holds, beyond its defaults, needs one of these first.
SIGNS_OF_USE = (User, Key, Source, Example, Dataset, Import)


@dataclass(frozen=True)
class Choices:
    is_move: bool = False  # the site has not run since the backup
    replace_nuls: bool = False


def restore(path: Path, choices: Choices, progress: Progress) -> Manifest:
    """If it raises, nothing has changed."""
    database = this_database()
    leftovers = _tables_of_an_empty_site()
    with open_checked(path) as (archive, manifest), ExitStack() as undo:
        _check_schema(manifest)
        _take_key(archive.read(SECRET_KEY).decode(), undo)
        if database.is_in_use():
            raise BackupError("Something else is using the database. Stop the site first.")
        # SQLite's schema can change in a transaction only if the checks were off before it.
        with connection.constraint_checks_disabled(), transaction.atomic():
            database.drop(leftovers)
            schema.apply_migrations(manifest.migrations)
            _load(archive, manifest, database, choices, progress)
            unpack_files(archive, manifest.files, undo)
            schema.apply_migrations(schema.known_migrations().keys() - set(manifest.migrations))
            call_command("migrate", verbosity=0, skip_checks=True)  # for the defaults and triggers
            if not choices.is_move:
                resume(manifest)
        undo.pop_all()
    return manifest


def _tables_of_an_empty_site() -> list[str]:
    """Any command makes them, with the defaults in them. Raises BackupError if there is more."""
    present, applied = connection.introspection.table_names(), schema.applied_migrations()
    signs = (model._meta.db_table for model in SIGNS_OF_USE)
    is_used = any(sql(f"SELECT 1 FROM {quote(name)} LIMIT 1") for name in signs if name in present)
    if is_used or set(applied) - schema.known_migrations().keys():
        raise BackupError(
            f"The database {connection.settings_dict['NAME']} already has data."
            " Restore into a new HAKEM_DATA_DIR, or a new database."
        )
    # Any other table is an empty search index, or is not ours.
    own = {*schema.tables_after(applied), "django_migrations"}
    return [name for name in present if name in own]


def _check_schema(manifest: Manifest) -> None:
    if set(manifest.migrations) - schema.known_migrations().keys():
        raise newer_than_this(manifest.release)
    tables = schema.tables_after(manifest.migrations)
    expected = {name: set(schema.column_names(fields)) for name, fields in tables.items()}
    if {table.name: set(table.columns) for table in manifest.tables} != expected:
        raise BackupError("The backup's tables are not those of any release of Hakem.")


def _take_key(key: str, undo: ExitStack) -> None:
    """Webhook secrets and the marks of erased posts derive from it."""
    if key == settings.SECRET_KEY:
        return
    if os.environ.get("HAKEM_SECRET_KEY"):
        raise BackupError(
            f"HAKEM_SECRET_KEY is not this backup's key, which `unzip -p FILE {SECRET_KEY}` prints."
            " Set it to that, or unset it."
        )
    path = settings.DATA_DIR / "secret_key"
    # Kept, in case this folder also serves a site in another database.
    undo.callback(path.replace(path.with_suffix(".replaced")).replace, path)
    with whole_file(path) as file:
        file.write(key.encode())
    settings.SECRET_KEY = key  # for migrations


def _load(
    archive: ZipFile, manifest: Manifest, database: Database, choices: Choices, progress: Progress
) -> None:
    fields = schema.tables_after(manifest.migrations)
    with database.unindexed(fields):
        for table in manifest.tables:
            rows = _counted(read_rows(archive, table), progress)
            if connection.vendor == "postgresql":
                rows = without_nuls(rows, table, fields[table.name], replace=choices.replace_nuls)
            sql(f"DELETE FROM {quote(table.name)}")  # a migration may have put rows there
            database.load(table, rows)


def _counted(rows: Iterator[Row], progress: Progress) -> Iterator[Row]:
    for batch in batched(rows, BATCH, strict=False):
        yield from batch
        progress(len(batch))
