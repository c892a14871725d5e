"""On SQLite, an index of the runs of three characters in each wording, for finding rare words.

A worker fills it, so intake pays nothing. It holds no positions, so it only gives candidates.
"""

from collections.abc import Sequence
from datetime import timedelta
from sqlite3 import sqlite_version_info
from typing import Any

from django.db import connection, transaction
from django.utils import timezone

from moderation.models import Revision

AT_ONCE = 1000
# A burst of posts is stored and scored first.
PATIENCE = timedelta(minutes=2)
MOST_TRIGRAMS, MOST_CANDIDATES, MOST_UNINDEXED = 12, 2000, 50_000


def is_available() -> bool:
    """An older SQLite cannot wipe an erased text from the index."""
    return connection.vendor == "sqlite" and sqlite_version_info >= (3, 42)


def create_text_index() -> None:
    if is_available() and "text_index" not in connection.introspection.table_names():
        with transaction.atomic():
            _run(
                "CREATE VIRTUAL TABLE text_index USING fts5"
                "(folded, content='', detail=none, tokenize='trigram case_sensitive 1')"
            )
            _run("INSERT INTO text_index (text_index, rank) VALUES ('secure-delete', 1)")


def index_some(at_once: int = AT_ONCE) -> bool:
    """One batch. False if there were none."""
    if not is_available():
        return False
    unindexed = Revision.objects.filter(pk__gt=_last_indexed())
    times = unindexed.order_by("id").values_list("id", "received_at")[:at_once]
    ripe = [pk for pk, received_at in times if received_at < timezone.now() - PATIENCE]
    if ripe:
        with transaction.atomic():
            _run(
                "INSERT INTO text_index (rowid, folded)"
                " SELECT id, folded FROM moderation_revision WHERE id > %s AND id <= %s",
                [_last_indexed(), ripe[-1]],
            )
    return bool(ripe)


def unindex(revisions: Sequence[int]) -> None:
    """In the transaction that blanks their texts, and before it does."""
    if is_available():
        _run(
            "INSERT INTO text_index (text_index, rowid, folded)"
            " SELECT 'delete', id, folded FROM moderation_revision JOIN text_index_docsize"
            f" USING (id) WHERE id IN ({', '.join(['%s'] * len(revisions))}) ORDER BY id",
            revisions,
        )


def candidates(folded: str) -> list[int] | None:
    """A few revisions, among which are all that contain it. None if it cannot be narrowed down."""
    trigrams = list(dict.fromkeys(folded[at : at + 3] for at in range(len(folded) - 2)))
    if not (trigrams and is_available()):
        return None
    # Before the index is asked, so that no batch falls between the two.
    last = _last_indexed()
    if Revision.objects.filter(pk__gt=last + MOST_UNINDEXED).exists():
        return None
    spread = trigrams[:: (len(trigrams) - 1) // MOST_TRIGRAMS + 1]
    query = " ".join('"' + each.replace('"', '""') + '"' for each in spread)
    indexed = _run(
        "SELECT rowid FROM text_index WHERE text_index MATCH %s LIMIT %s",
        [query, MOST_CANDIDATES + 1],
    )
    newer = Revision.objects.filter(pk__gt=last, folded__contains=folded).values_list("id")
    found = [pk for (pk,) in (*indexed, *newer[: MOST_CANDIDATES + 1])]
    return found if len(found) <= MOST_CANDIDATES else None


def _last_indexed() -> int:
    return int(_run("SELECT coalesce(max(id), 0) FROM text_index_docsize")[0][0])


def _run(statement: str, values: Sequence[Any] = ()) -> list[Any]:
    with connection.cursor() as cursor:
        return list(cursor.execute(statement, values).fetchall())
