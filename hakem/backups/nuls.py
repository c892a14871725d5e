"""PostgreSQL cannot hold a NUL, in text or in JSON. Hakem lets none in, but SQLite would."""

import re
from collections.abc import Iterable, Iterator

from hakem.backups.archive import BackupError, Row, Table
from hakem.backups.schema import Fields

# An escaped backslash is matched too, so that its second half starts no escape.
_IN_JSON = re.compile(r"(\\\\)|\\u0000")


def without_nuls(
    rows: Iterable[Row], table: Table, fields: Fields, *, replace: bool
) -> Iterator[Row]:
    """U+FFFD takes one's place, so every span keeps its offsets. Raises BackupError."""
    types = {field.column: field.get_internal_type() for field in fields}
    is_json = [types[column] == "JSONField" for column in table.columns]
    for row in rows:
        mended = [
            _mend(value, in_json) if type(value) is str else value
            for value, in_json in zip(row, is_json, strict=True)
        ]
        if mended != row and not replace:
            raise BackupError(
                f"PostgreSQL cannot hold the NUL character in {table.name}, where"
                f" {table.columns[0]} is {row[0]}. With --replace-nuls it becomes U+FFFD."
            )
        yield mended


def _mend(value: str, in_json: bool) -> str:
    if in_json and "\\u0000" in value:
        return _IN_JSON.sub(lambda found: found[1] or "\\ufffd", value)
    return value.replace("\0", "\ufffd")
