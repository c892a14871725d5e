"""Celery beat's scheduler. A tick only wakes a worker, so it needs no memory and no lock."""

import logging
from datetime import UTC, datetime
from typing import Any

from celery import beat

log = logging.getLogger(__name__)

LONG_AGO = datetime.fromtimestamp(0, UTC)


class Scheduler(beat.Scheduler):
    is_cut_off = False

    def setup_schedule(self) -> None:
        """Everything is due at the start, or a site that is often restarted would skip some."""
        for name, entry in self.app.conf.beat_schedule.items():
            self.add(name=name, last_run_at=LONG_AGO, **entry)

    def apply_entry(self, entry: beat.ScheduleEntry, producer: Any = None) -> None:
        """Celery would log a stack for every tick of an outage."""
        try:
            self.apply_async(entry, producer=producer, advance=False)
        except beat.SchedulingError as error:
            if not self.is_cut_off:
                log.error("No worker is woken until the broker is back. %s", error)
            self.is_cut_off = True
        else:
            self.is_cut_off = False
