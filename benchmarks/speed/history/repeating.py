"""Copy every row that hangs on a post or a text into earlier laps, in SQLite."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import cache
from typing import Any
from zlib import crc32

from django.apps import apps
from django.db import connection, models, transaction

from annotations.digests import digest
from annotations.models import Example
from annotations.rows import Row
from moderation.intake.folding import fold
from moderation.models import Audit, Decision, Feed, Post, Review, Revision

Model = type[models.Model]

TEXT = "text || ' ' || ending(text, language, lap) || ' ' || lap"
SQL_BY_COLUMN = {
    "text": TEXT,
    "digest": f"digest({TEXT})",
    "folded": "folded || ' ' || fold(ending(text, language, lap)) || ' ' || lap",
    "copy_digest": "digest(copy_digest || lap)",
    "copy_key": "digest(copy_key || lap)",
    "external_id": "external_id || '-' || lap",
    "reference": "reference || '-' || lap",
    "thread_id": "thread_id || '-' || lap",
    "author": "author || '-' || (lap % 100)",
    "uid": "lower(hex(randomblob(16)))",
    "position": "position + lap * (SELECT length FROM moderation_feed"
    " WHERE source_id = lived.source_id)",
}
NAMED_IN_EVENTS: list[Model] = [Audit, Decision, Review, Revision]


def repeat(rows: Sequence[Row], laps: int, span: timedelta) -> None:
    last_ids = {model: _last_id(model) for model in _hanging_on({Post, Example})}
    sqlite = connection.connection
    for name, function in {"digest": digest, "fold": cache(fold), "ending": _endings(rows)}.items():
        sqlite.create_function(name, -1, function, deterministic=True)
    for pragma in ("foreign_keys=OFF", "journal_mode=OFF", "synchronous=OFF", "cache_size=-500000"):
        sqlite.execute(f"PRAGMA {pragma}")
    # Indexes are made far faster afterwards, and the log's triggers would refuse.
    extras = sqlite.execute(
        "SELECT type, name, sql FROM sqlite_master WHERE type IN ('index', 'trigger') AND sql > ''"
    ).fetchall()
    with transaction.atomic():
        for kind, name, _sql in extras:
            sqlite.execute(f'DROP {kind} "{name}"')
        sqlite.execute("CREATE TEMP TABLE laps (lap INTEGER PRIMARY KEY, ago TEXT)")
        shifts = (
            (lap, f"-{(laps - 1 - lap) * span.total_seconds():.0f} seconds") for lap in range(laps)
        )
        sqlite.executemany("INSERT INTO laps VALUES (?, ?)", shifts)
        for model in last_ids:
            table, fields = model._meta.db_table, model._meta.concrete_fields
            sqlite.execute(f"CREATE TEMP TABLE lived AS SELECT * FROM {table}")
            sqlite.execute(f"DELETE FROM {table}")
            names = ", ".join(f'"{field.column}"' for field in fields)
            values = ", ".join(_in_a_lap(field, last_ids) for field in fields)
            sqlite.execute(
                f"INSERT INTO {table} ({names}) SELECT {values} FROM laps CROSS JOIN lived"
            )
            sqlite.execute("DROP TABLE lived")
        Feed.objects.update(length=models.F("length") * laps)
        for _kind, _name, sql in extras:
            sqlite.execute(sql)
    connection.close()


def _hanging_on(found: set[Model]) -> set[Model]:
    more = {
        model
        for model in apps.get_models()
        if any(field.related_model in found for field in model._meta.concrete_fields)
    }
    return found if more <= found else _hanging_on(found | more)


def _last_id(model: Model) -> int:
    return int(model._default_manager.aggregate(last=models.Max("pk"))["last"] or 0)


def _in_a_lap(field: models.Field[Any, Any], last_ids: dict[Model, int]) -> str:
    column = f'"{field.column}"'
    owner = field.related_model or (field.model if field.primary_key else None)
    if owner in last_ids:
        return f"{column} + lap * {last_ids[owner]}"
    if isinstance(field, models.DateTimeField):
        return f"datetime(substr({column}, 1, 19), ago) || substr({column}, 20)"
    if field.name == "details":
        paths = {f"'$.{model._meta.model_name}'": last_ids[model] for model in NAMED_IN_EVENTS}
        moved = (f"{path}, (details ->> {path}) + lap * {last}" for path, last in paths.items())
        return f"json_replace(details, {', '.join(moved)})"
    return SQL_BY_COLUMN.get(field.name, column)


def _endings(rows: Sequence[Row]) -> Callable[[str, str, int], str]:
    """A real post in the same language."""
    texts = defaultdict(list)
    for row in rows:
        texts[row.language].append(row.text)

    def ending(start: str, language: str, lap: int) -> str:
        own = texts[language] or [start]
        return own[crc32(f"{start} {lap}".encode()) % len(own)]

    return ending
