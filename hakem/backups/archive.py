"""The file: a zip of a manifest, the secret key, the stored files, and JSON Lines for each table.

A row is a list of values as SQLite stores them: times in UTC as text, UUIDs as 32 digits,
booleans as 0 or 1, and JSON as text, so that JSON's null differs from SQL's.
"""

import json
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from io import BufferedReader
from pathlib import Path
from typing import Any, cast
from zipfile import BadZipFile, ZipFile

FORMAT = 1
MANIFEST, SECRET_KEY = "manifest.json", "secret_key"

Row = Sequence[Any]

_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
# What zipfile raises depends on which byte is wrong.
_DAMAGE = (
    BadZipFile,
    zlib.error,
    EOFError,
    LookupError,
    OSError,
    RuntimeError,
    TypeError,
    ValueError,
)


class BackupError(Exception):
    pass


@dataclass(frozen=True)
class Table:
    name: str
    columns: list[str]
    rows: int
    last_id: int | None  # that was ever given, even if its row has gone


@dataclass(frozen=True)
class Manifest:
    release: str
    made_at: str
    migrations: list[str]
    tables: list[Table]
    files: list[str]

    def to_json(self) -> str:
        return json.dumps({"format": FORMAT} | asdict(self), indent=1)

    def __str__(self) -> str:
        rows = sum(table.rows for table in self.tables)
        posts = sum(table.rows for table in self.tables if table.name == "moderation_post")
        return f"Posts: {posts:,}. Rows: {rows:,}. Stored files: {len(self.files):,}."


def table_entry(name: str) -> str:
    return f"tables/{name}.jsonl"


def file_entry(name: str) -> str:
    return f"files/{name}"


def encode_rows(rows: Sequence[Row]) -> bytes:
    return "".join(f"{_encode(row)}\n" for row in rows).encode()


def read_rows(archive: ZipFile, table: Table) -> Iterator[Row]:
    with BufferedReader(cast(Any, archive.open(table_entry(table.name)))) as lines:
        yield from map(json.loads, map(bytes.decode, lines))


@contextmanager
def open_checked(path: Path) -> Iterator[tuple[ZipFile, Manifest]]:
    """Only once every byte has passed its checksum. Raises BackupError."""
    with path.open("rb") as file:
        try:
            archive = ZipFile(file)
            manifest = _read_manifest(archive)
            _check_entries(archive, manifest)
        except _DAMAGE as error:
            raise BackupError(
                f"{path} is damaged, cut short, or not a backup of Hakem ({error})."
            ) from error
        yield archive, manifest


def _read_manifest(archive: ZipFile) -> Manifest:
    fields = json.loads(archive.read(MANIFEST))
    if fields["format"] > FORMAT:
        raise newer_than_this(fields["release"])
    tables = [Table(**each) for each in fields["tables"]]
    return Manifest(
        fields["release"], fields["made_at"], fields["migrations"], tables, fields["files"]
    )


def _check_entries(archive: ZipFile, manifest: Manifest) -> None:
    tables = (table_entry(table.name) for table in manifest.tables)
    for name in (SECRET_KEY, *tables, *map(file_entry, manifest.files)):
        archive.getinfo(name)
    if spoilt := archive.testzip():
        raise BadZipFile(f"{spoilt} fails its checksum")


def newer_than_this(release: str) -> BackupError:
    return BackupError(f"A newer Hakem ({release}) made this backup. Upgrade, then restore it.")
