"""Find the processes that are frozen, and the tasks that are stuck."""

import logging
from contextlib import suppress

import psutil

from hakem.pulse import Pulse

log = logging.getLogger(__name__)

LOOK_SECONDS = 4
# A frozen process may hold SQLite's write lock, for which the others wait 30 seconds.
FROZEN_SECONDS = 8
MOVING_BYTES = 2**20


class Watchdog:
    """Counts its looks instead of reading the clock, so a paused machine costs no process."""

    def __init__(self, name: str, pid: int, pulse: Pulse, patience: float) -> None:
        self.name, self.pulse, self.patience = name, pulse, patience
        self.process = psutil.Process(pid)
        self.frozen: dict[psutil.Process, float] = {}
        self.signs: object = None
        self.quiet_seconds = 0.0

    def look(self) -> None:
        with suppress(psutil.NoSuchProcess, psutil.AccessDenied):
            helpers = self.process.children(recursive=True)
            self._kill_frozen([self.process, *helpers])
            self._kill_if_stuck(helpers)

    def _kill_frozen(self, family: list[psutil.Process]) -> None:
        self.frozen = {
            each: self.frozen.get(each, -LOOK_SECONDS) + LOOK_SECONDS
            for each in family
            if each.status() == psutil.STATUS_STOPPED
        }
        for each, seconds in self.frozen.items():
            if seconds >= FROZEN_SECONDS:
                log.error("Process %s of %s is frozen. Killing it.", each.pid, self.name)
                each.kill()

    def _kill_if_stuck(self, helpers: list[psutil.Process]) -> None:
        # Copying a large file makes no query, and nor does waiting for a model's conversion.
        moved = self.process.io_counters()
        signs = (
            self.pulse.last,
            (moved.read_chars + moved.write_chars) // MOVING_BYTES,
            sum(each.cpu_times().user for each in helpers),
        )
        is_quiet = self.pulse.last and signs == self.signs
        self.signs, self.quiet_seconds = signs, self.quiet_seconds + LOOK_SECONDS if is_quiet else 0
        if self.quiet_seconds >= self.patience:
            log.error("A task of %s has been stuck for %d s. Killing it.", self.name, self.patience)
            self.process.kill()
