"""Get erased text out of SQLite's files, and not only out of its tables.

SQLite zeroes what is deleted, but older pages stay in its write-ahead log, and a row that once
moved may have left a copy in a page's spare room. Only rewriting the file removes those.
"""

import logging
from datetime import timedelta

from django.db import OperationalError, connection
from django.utils import timezone

from moderation.models import Controls

log = logging.getLogger(__name__)

# A rewrite stops every writer, so it comes less often the longer it takes.
REST_A_MIB = timedelta(seconds=10)
ALWAYS_MIB, IN_A_REQUEST_MIB = 8, 64


def scrub(*, is_in_background: bool = False) -> None:
    """A chore calls this too, for whatever could not be done at once."""
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        return
    controls = Controls.objects.get()
    if not controls.unscrubbed:
        return
    mib = _pragma("page_count") * _pragma("page_size") / 2**20
    is_rested = controls.scrubbed_at + mib * REST_A_MIB <= timezone.now()
    if mib <= ALWAYS_MIB or (is_rested and (is_in_background or mib <= IN_A_REQUEST_MIB)):
        # Cleared first, so that an erasure which comes meanwhile asks afresh.
        Controls.objects.update(unscrubbed=False, scrubbed_at=timezone.now())
        if not (_rewrite() and _empty_log()):
            Controls.objects.update(unscrubbed=True)
    else:
        _empty_log()


def _rewrite() -> bool:
    try:
        connection.cursor().execute("VACUUM")
    except OperationalError as error:
        log.warning("The database could not be rewritten after an erasure: %s", error)
        return False
    return True


def _empty_log() -> bool:
    # Writers wait while this waits for a long read, so it gives up soon.
    patience = _pragma("busy_timeout")
    _pragma("busy_timeout = 1000")
    try:
        return not _pragma("wal_checkpoint(TRUNCATE)")
    finally:
        _pragma(f"busy_timeout = {patience}")


def _pragma(statement: str) -> int:
    with connection.cursor() as cursor:
        return int(cursor.execute(f"PRAGMA {statement}").fetchone()[0])
