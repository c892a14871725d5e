"""How the queues stand."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Count, Min, QuerySet
from django.utils import timezone

from moderation.models import Queue, Task, User
from moderation.models.work import IS_IN_BACKLOG
from moderation.review.order import DISPUTES
from moderation.supervision.judges import says


@dataclass
class Backlog:
    queue: Queue
    waiting: int = 0
    unreadable: int = 0  # in a language that none of its people reads
    stuck: int = 0  # all who could take it have voted on it, or decided it
    oldest: datetime | None = None

    @property
    def is_late(self) -> bool:
        due = timezone.now() - timedelta(minutes=self.queue.target_minutes)
        return not self.queue.collection_id and self.oldest is not None and self.oldest < due


def backlogs(queues: QuerySet[Queue]) -> list[Backlog]:
    listed = queues.select_related("collection").prefetch_related("members")
    found = {queue.pk: Backlog(queue) for queue in listed}
    everyone = list(User.objects.filter(is_active=True))
    supervisors = [person for person in everyone if person.is_supervisor]

    def readers(queue: int, line: str, language: str) -> set[int]:
        members = found[queue].queue.members.all() or everyone
        people = supervisors if line == Task.Line.ESCALATED else members
        return {person.pk for person in people if person.is_active and language in person.reads}

    lanes = Task.objects.filter(IS_IN_BACKLOG).values_list("queue", "line", "language")
    counted = lanes.filter(queue__in=found).annotate(count=Count("*"), oldest=Min("queued_at"))
    for queue, line, language, count, oldest in counted:
        backlog = found[queue]
        backlog.waiting += count
        backlog.unreadable += 0 if readers(queue, line, language) else count
        backlog.oldest = min(oldest, backlog.oldest or oldest)
    for task, people in _who_has_had_say(list(found)):
        able = readers(task["queue"], task["line"], task["language"])
        if task["kind"] in DISPUTES and task["line"] == Task.Line.LIVE:
            able |= readers(task["queue"], Task.Line.ESCALATED, task["language"])
        found[task["queue"]].stuck += bool(able) and able <= people
    return list(found.values())


def _who_has_had_say(queues: list[int]) -> Iterator[tuple[Any, set[int]]]:
    """On each waiting task that needs someone new."""
    kinds = (Task.Kind.OPINION, *DISPUTES)
    waiting = Task.objects.filter(state=Task.State.WAITING, kind__in=kinds, queue__in=queues)
    tasks = waiting.exclude(line=Task.Line.ESCALATED, subject=None)
    paths = ("revision", "subject__lead__revision")
    people = defaultdict(set)
    for path in paths:
        said = says().filter(revision__in=tasks.values(path))
        for revision, user in said.values_list("revision", "user"):
            people[revision].add(user)
    for task in tasks.values("queue", "line", "kind", "language", *paths):
        yield task, set().union(*(people[task[path]] for path in paths))
