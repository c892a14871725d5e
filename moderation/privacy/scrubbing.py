"""Get erased text out of the database's files, and not only out of its tables."""

from django.db import connection

from moderation.models import Controls


def scrub() -> None:
    """SQLite zeroes what is deleted, but older copies of those pages stay in its write-ahead log.

    A long read keeps the log from being emptied, so a chore tries again until it is.
    """
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        return
    if not Controls.objects.filter(unscrubbed=True).exists():
        return
    # Cleared first, so that an erasure which comes meanwhile asks afresh.
    Controls.objects.update(unscrubbed=False)
    with connection.cursor() as cursor:
        # Writers wait while this waits for readers, so it gives up soon.
        [patience] = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute("PRAGMA busy_timeout = 1000")
        try:
            is_blocked = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {patience}")
    if is_blocked:
        Controls.objects.update(unscrubbed=True)
