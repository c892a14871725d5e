"""Keep a large site's tallies up to date, by counting again each day that has changed."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Count, F, Min, Q, QuerySet
from django.utils import timezone

from moderation.figures.agreement import AGREEMENT
from moderation.figures.model import MODEL
from moderation.figures.people import PEOPLE
from moderation.figures.prevalence import PREVALENCE, drawn
from moderation.figures.scope import Period, Scope
from moderation.figures.tallies import BOOKMARK
from moderation.figures.volume import FLOW, WAITS
from moderation.find.periods import EARLIEST, LATEST, SETTLING, last_settled, within
from moderation.models import Bookmark, CountedDay, Decision, Event, Tally, Task

Kind = Event.Kind

TOPICS = (FLOW, WAITS, PREVALENCE, PEOPLE, AGREEMENT, MODEL)
MOST_COUNTED_LIVE = 2000
MOST_SECONDS = 5
# A few changes leave no event, such as a report that moves a post to another queue.
SHELF_LIFE = timedelta(days=1)
# What changes whether, or in which queue, a post counts as received.
MOVES_A_POST = (Kind.POST_EDITED, Kind.WITHDRAWN, Kind.ERASED, Kind.REOPENED)
MOVES_MANY = (Kind.QUEUE_SAVED, Kind.ROUTES_CHANGED, Kind.SURVEY_DRAWN, Kind.WATCH_ENDED)


@dataclass(frozen=True)
class Freshness:
    right_at: datetime
    uncounted_days: int


def freshness(scope: Scope) -> Freshness | None:
    """None if figures are counted when asked. A backlog rests on all the days before it."""
    if not (bookmark := Bookmark.objects.filter(name=BOOKMARK).first()):
        return None
    found = CountedDay.objects.filter(day__lte=scope.last_day).aggregate(
        right_at=Min("right_at", default=bookmark.read_at),
        uncounted_days=Count("day", filter=Q(counted_at=None)),
    )
    return Freshness(**found)


def keep_tallies(seconds: float = MOST_SECONDS) -> None:
    """What is left when the time is up waits for the next tick."""
    if not Task.objects.filter(pk__gt=MOST_COUNTED_LIVE).exists():
        return
    deadline, bookmark = time.monotonic() + seconds, _note_changes()
    days = CountedDay.objects.order_by(F("counted_at").asc(nulls_first=True), "-day")
    expired = days.filter(right_at=None, counted_at__lt=timezone.now() - SHELF_LIFE)
    for each in days.exclude(right_at=None):
        _count(each.day, bookmark)
        if time.monotonic() > deadline:
            break
    # Whatever the time, since on a busy site today alone uses it up.
    for each in expired[:1]:
        _count(each.day, bookmark)


def _note_changes() -> Bookmark:
    before = Bookmark.objects.filter(name=BOOKMARK).first()
    bookmark = Bookmark(BOOKMARK, last_id=last_settled(Event.objects.all(), SETTLING))
    days = set(_changed_days(before) if before else _every_day())
    with transaction.atomic():
        new = (CountedDay(day) for day in days if EARLIEST <= day <= LATEST)
        CountedDay.objects.bulk_create(new, ignore_conflicts=True)
        changed = CountedDay.objects.filter(day__in=days, right_at=None)
        changed.update(right_at=(before or bookmark).read_at)
        bookmark.save()
    return bookmark


def _every_day() -> Iterator[date]:
    first = timezone.localdate(Task.objects.earliest("created_at").created_at)
    yield from (first + timedelta(n) for n in range((timezone.localdate() - first).days + 1))
    yield from _days(drawn(Task.objects.all()), "posted")


def _changed_days(since: Bookmark) -> Iterator[date]:
    """Whatever happens to a post may change each day on which it was counted."""
    events = Event.objects.filter(pk__gt=since.last_id)
    if events.filter(kind__in=MOVES_MANY).exists():
        yield from CountedDay.objects.values_list("day", flat=True)
    arrived = Task.objects.filter(created_at__gt=since.read_at - SETTLING)
    touched, moved = events.values("post"), events.filter(kind__in=MOVES_A_POST).values("post")
    yield from _days(events)
    yield from _days(arrived)
    yield from _days(Event.objects.filter(post__in=touched))
    yield from _days(Decision.objects.filter(revision__post__in=touched))
    yield from _days(Task.objects.filter(revision__post__in=moved))
    yield from _days(drawn(arrived), "posted")
    yield from _days(drawn(Task.objects.filter(revision__post__in=touched)), "posted")


def _days(rows: QuerySet[Any], field: str = "created_at") -> Iterator[date]:
    return (each.date() for each in rows.datetimes(field, "day"))


def _count(day: date, bookmark: Bookmark) -> None:
    # Triage may yet move these to another queue.
    unsorted = (Task.objects.filter(state=Task.State.UNSCORED), Task.objects.filter(stale=True))
    is_unsettled = any(tasks.filter(within(day, day)).exists() for tasks in unsorted)
    tallies = [
        Tally(topic=topic.name, day=day, queue_id=at.queue, language=at.language, counts=counts)
        for topic in TOPICS
        for at, counts in topic.count(Period(day, day)).items()
    ]
    with transaction.atomic():
        # Another worker may have noted later changes meanwhile, and will count those.
        own = Bookmark.objects.select_for_update().filter(name=BOOKMARK, read_at=bookmark.read_at)
        if own.exists():
            Tally.objects.filter(topic__in=[topic.name for topic in TOPICS], day=day).delete()
            Tally.objects.bulk_create(tallies)
            CountedDay(day, timezone.now(), bookmark.read_at if is_unsettled else None).save()
