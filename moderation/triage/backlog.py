"""How the queues stand, and what became of the last day's posts."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Count, F, Min, QuerySet
from django.db.models.lookups import IsNull
from django.utils import timezone

from moderation.models import Queue, Task, User
from moderation.models.work import IS_CURRENT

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
    supervisors = [person for person in everyone if person.is_supervisor]
    for state in (Task.State.WAITING, Task.State.UNSCORED):
        lanes = Task.objects.filter(state=state).values_list("queue", "kind", "language")
        for queue, kind, language, count, oldest in lanes.annotate(Count("id"), Min("queued_at")):
            if backlog := found.get(queue):
                people = (
                    supervisors
                    if kind == Task.Kind.ESCALATION
                    else backlog.queue.members.all() or everyone
                )
                backlog.waiting += count
                if not any(person.is_active and language in person.reads for person in people):
                    backlog.unreadable += count
                backlog.oldest = min(oldest, backlog.oldest or oldest)
    return list(found.values())


def last_day() -> Counter[str]:
    """Each post counts once: as read, copies, bulk, allow, hide, unreviewed or waiting."""
    recent = Task.objects.filter(created_at__gt=timezone.now() - DAY)
    fates = recent.filter(IS_CURRENT).values_list(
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
