"""Carry out what the levers have left to do, a batch at a time."""

from moderation.find.reversal import reverse_some
from moderation.pacing import work_off
from moderation.triage.sorting import triage_stale
from moderation.watch.lists import end_expired_watches


def catch_up() -> None:
    end_expired_watches()
    work_off(lambda: reverse_some() or triage_stale())
