"""How the queues stand, and what became of the last day's posts."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Count, F, Min, QuerySet
from django.db.models.lookups import IsNull
from django.utils import timezone

from moderation.models import Queue, Task, User
from moderation.review.order import riskiest_first

DAY = timedelta(days=1)


@dataclass
class Backlog:
    queue: Queue
    waiting: int = 0
    unreadable: int = 0  # in a language that none of its people reads
    oldest: datetime | None = None

    @property
    def is_late(self) -> bool:
        due = timezone.now() - timedelta(minutes=self.queue.target_minutes)
        return self.oldest is not None and self.oldest < due


def backlogs(queues: QuerySet[Queue]) -> list[Backlog]:
    found = {queue.pk: Backlog(queue) for queue in queues.prefetch_related("members")}
    everyone = list(User.objects.filter(is_active=True))
    lanes = riskiest_first().filter(queue__in=found).order_by().values_list("queue", "language")
    for queue, language, count, oldest in lanes.annotate(Count("id"), Min("queued_at")):
        backlog = found[queue]
        people = backlog.queue.members.all() or everyone
        backlog.waiting += count
        backlog.unreadable += count * (not any(p.is_active and language in p.reads for p in people))
        backlog.oldest = min(oldest, backlog.oldest or oldest)
    return list(found.values())


def last_day() -> Counter[str]:
    """Each post counts once: as read, copies, bulk, allow, hide, unreviewed or waiting."""
    recent = Task.objects.filter(created_at__gt=timezone.now() - DAY)
    fates = recent.filter(revision=F("revision__post__revision")).values_list(
        "state",
        "revision__post__decision__ruling__kind",
        IsNull(F("revision__post__decision__lead"), False),
    )
    counts: Counter[str] = Counter()
    for state, ruling, is_copy, count in fates.annotate(Count("id")):
        if state in (Task.State.DONE, Task.State.AUTOMATED):
            counts[ruling or ("copies" if is_copy else "read")] += count
        else:
            counts["unreviewed" if state == Task.State.UNREVIEWED else "waiting"] += count
    return counts
