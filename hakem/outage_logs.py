import logging
import math
import sys
import time

from moderation.outages import outage_behind

QUIET_SECONDS = 60


class OnceAMinute(logging.Filter):
    """Every tick of an outage fails alike, and their stacks could fill a disk."""

    logged_at = -math.inf

    def filter(self, record: logging.LogRecord) -> bool:
        # Celery logs while it handles the error, and puts only a copy of it on the record.
        if not outage_behind(sys.exception()):
            return True
        if is_due := time.monotonic() > self.logged_at + QUIET_SECONDS:
            self.logged_at = time.monotonic()
        return is_due
