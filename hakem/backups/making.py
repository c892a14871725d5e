"""Make a backup while the site runs."""

from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from django.conf import settings
from django.core.files.storage import default_storage
from django.utils import timezone

from hakem.backups import schema
from hakem.backups.archive import (
    MANIFEST,
    SECRET_KEY,
    BackupError,
    Manifest,
    Table,
    encode_rows,
    table_entry,
)
from hakem.backups.databases import Database, this_database
from hakem.backups.files import needed_files, pack_files
from hakem.backups.writing import whole_file

Progress = Callable[[int], object]  # takes the number of rows just done


class FilesMissedError(Exception):
    def __init__(self, names: set[str]) -> None:
        self.names = names


def back_up(path: Path, progress: Progress) -> tuple[Manifest, set[str]]:
    """Also returns the files that the site itself has lost. Raises BackupError."""
    _check_place(path)
    database = this_database()
    missed: set[str] = set()
    while True:
        try:
            with (
                whole_file(path) as file,
                ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive,
                database.snapshot(),
            ):
                return _write(archive, database, missed, progress)
        except FilesMissedError as error:
            # If they were deleted after the snapshot began, the next one will not need them.
            missed |= error.names


def _check_place(path: Path) -> None:
    if path.exists():
        raise BackupError(f"{path} already exists. Give a new name.")
    if not path.parent.is_dir():
        raise BackupError(f"There is no folder {path.parent}.")
    if (stored := getattr(default_storage, "location", "")) and path.resolve().is_relative_to(
        stored
    ):
        raise BackupError(f"The backup would contain itself. Put it outside {stored}.")


def _write(
    archive: ZipFile, database: Database, missed: set[str], progress: Progress
) -> tuple[Manifest, set[str]]:
    made_at, migrations = timezone.now(), schema.applied_migrations()
    if unknown := set(migrations) - schema.known_migrations().keys():
        raise BackupError(f"A newer Hakem has migrated this site ({max(unknown)}). Use that one.")
    # A file is stored before its row, so whatever the snapshot needs is whole by now.
    files = pack_files(archive)
    if not (lost := needed_files() - set(files)) <= missed:
        raise FilesMissedError(lost)
    tables = [
        _write_table(archive, database, name, fields, progress)
        for name, fields in schema.tables_after(migrations).items()
    ]
    manifest = Manifest(version("hakem"), made_at.isoformat(), migrations, tables, files)
    archive.writestr(SECRET_KEY, settings.SECRET_KEY)
    archive.writestr(MANIFEST, manifest.to_json())
    return manifest, lost


def _write_table(
    archive: ZipFile, database: Database, name: str, fields: schema.Fields, progress: Progress
) -> Table:
    count = 0
    with archive.open(table_entry(name), "w", force_zip64=True) as entry:
        for rows in database.read(name, fields):
            entry.write(encode_rows(rows))
            count += len(rows)
            progress(len(rows))
    return Table(name, schema.column_names(fields), count, database.last_id(name))
