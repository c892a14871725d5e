"""Each key's rate limit, shared by the web processes through one small file.

DRF's own throttles need a shared cache, lose counts when requests race, and rewrite a list of
every recent request. A row in SQLite would make each request wait for the one write lock.
"""

import fcntl
import logging
import os
import struct
import time
from datetime import UTC, datetime
from pathlib import Path

from django.conf import settings

from moderation.models import Key

log = logging.getLogger(__name__)

MINUTE = 60
BUCKET = struct.Struct("dd")  # the turns that are left, and when they were counted


def take_turn(key: Key) -> float:
    """0 if the key may go ahead, or else the seconds that it must wait.

    A key saves up to a minute's turns, and earns them back evenly.
    """
    try:
        path = _path(key)
        path.parent.mkdir(exist_ok=True)
        with os.fdopen(os.open(path, os.O_RDWR | os.O_CREAT, 0o600), "r+b", buffering=0) as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            now, limit = time.time(), settings.RATE_LIMIT
            # A new file reads as counted long ago, which makes the bucket full.
            turns, counted_at = BUCKET.unpack(file.read(BUCKET.size).ljust(BUCKET.size, b"\0"))
            turns = min(limit, turns + max(0, now - counted_at) * limit / MINUTE)
            wait: float = max(0, 1 - turns) * MINUTE / limit
            os.pwrite(file.fileno(), BUCKET.pack(turns if wait else turns - 1, now), 0)
            return wait
    except OSError as error:
        log.warning("A key's rate cannot be counted, so its request goes ahead: %s", error)
        return 0


def last_use(key: Key) -> datetime | None:
    """So that an admin can see that a platform has moved on from a rotated key."""
    try:
        return datetime.fromtimestamp(_path(key).stat().st_mtime, UTC)
    except OSError:
        return None


def _path(key: Key) -> Path:
    return settings.DATA_DIR / "rates" / key.digest[:32]
