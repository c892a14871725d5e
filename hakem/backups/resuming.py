"""The site may have run on after its backup, and platforms and browsers remember that."""

import time

from django.contrib.sessions.models import Session

from hakem.backups.archive import Manifest
from moderation.models import Event, Feed, Source


def resume(manifest: Manifest) -> None:
    _pass_forgotten_numbers()
    # Some have been ended since, and a desk left open names leases whose ids will be given again.
    Session.objects.all().delete()
    Event.objects.create(kind=Event.Kind.RESTORED, details={"made_at": manifest.made_at})


def _pass_forgotten_numbers() -> None:
    """So that every new event is after any cursor, and any sequence, that a platform holds.

    No feed gives a number a microsecond, so this also holds when one backup is restored twice.
    It stays below 2**53, which JavaScript can count to.
    """
    now = time.time_ns() // 1000
    for source in Source.objects.filter(kind=Source.Kind.PLATFORM):
        feed = Feed.objects.get_or_create(source=source)[0]
        feed.length = feed.floor = max(feed.length, now)
        feed.save()
