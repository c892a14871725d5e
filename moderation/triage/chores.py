"""Carry out what the levers have left to do, a batch at a time."""

import time
from collections.abc import Callable

from moderation.find.reversal import reverse_some
from moderation.triage.sorting import triage_stale
from moderation.watch.lists import end_expired_watches

# SQLite hands its write lock to whoever asks first, so without a gap moderators would starve.
BREATH_SECONDS = 0.1
MOST_SECONDS = 20


def catch_up() -> None:
    end_expired_watches()
    work_off(lambda: reverse_some() or triage_stale())


def work_off(do_batch: Callable[[], bool], seconds: float = MOST_SECONDS) -> None:
    """What is left at the end waits for the next tick, so that other chores get their turn."""
    deadline = time.monotonic() + seconds
    while do_batch() and time.monotonic() < deadline:
        time.sleep(BREATH_SECONDS)
