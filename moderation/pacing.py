"""Long work goes a batch at a time, and lets other writers in between."""

import time
from collections.abc import Callable

# SQLite hands its write lock to whoever asks first, so without a gap moderators would starve.
BREATH_SECONDS = 0.1
MOST_SECONDS = 20


def work_off(do_batch: Callable[[], bool], seconds: float = MOST_SECONDS) -> None:
    """What is left at the end waits for the next tick, so that other chores get their turn."""
    deadline = time.monotonic() + seconds
    while do_batch() and time.monotonic() < deadline:
        breathe()


def breathe(spent: float = 0) -> None:
    """Between two batches. `spent` seconds have already gone by without the lock."""
    time.sleep(max(0, BREATH_SECONDS - spent))
