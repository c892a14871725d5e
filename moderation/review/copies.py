"""Posts with the same words, which one decision can settle together."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from django.db.models import Count, F, Max, QuerySet

from annotations.database.prepared import prepared
from moderation.models import Decision, Review, Task
from moderation.review.locks import lock_tasks
from moderation.review.outcomes import MOST_AT_ONCE, finish, settle

MOST_THREADS = 5


def waiting_copies(review: Review) -> QuerySet[Task]:
    alike = _copies(*_lease_of(review), with_drawn=not review.prediction_id)
    return alike if _holds_copies(review) else alike.none()


def copy_ids(review: Review) -> list[int]:
    if not _holds_copies(review):
        return []
    return _first_copies(*_lease_of(review), with_drawn=not review.prediction_id, most=MOST_AT_ONCE)


def threads_of_copies(review: Review) -> list[Any]:
    threads: Any = waiting_copies(review).values(thread=F("revision__post__thread_id"))
    counted = threads.annotate(title=Max("revision__thread_title"), posts=Count("id"))
    return list(counted.exclude(thread="", title="").order_by("-posts", "thread")[:MOST_THREADS])


def decide_copies(review: Review, lead: Decision) -> None:
    if ids := copy_ids(review):
        follow(lead, lock_tasks(waiting_copies(review).filter(pk__in=ids)))


def follow(lead: Decision, tasks: Sequence[Task]) -> None:
    """Each of the locked tasks gets its own decision. They share the lead's training label."""
    # Offsets hold only for the very same text.
    without_spans = replace(lead.label, spans=None).to_json()
    shared = ("user", "action", "other_reason", "method", "training_label", "announce_at")
    finish(tasks)
    settle(
        [
            Decision(
                revision=task.revision,
                queue_id=task.queue_id,
                value=lead.value if task.revision.digest == lead.revision.digest else without_spans,
                lead=lead,
                **{name: getattr(lead, name) for name in shared},
            )
            for task in tasks
        ]
    )


def _holds_copies(review: Review) -> bool:
    return review.with_copies and not review.task.subject_id


def _lease_of(review: Review) -> tuple[int, str, int, datetime]:
    return review.task_id, review.task.copy_key, review.task.queue_id, review.created_at


def _copies(
    task: int, key: str, queue: int, leased_at: datetime, *, with_drawn: bool
) -> QuerySet[Task]:
    """Not those that came after the lease, which the moderator was not told of."""
    alike = Task.objects.filter(state=Task.State.WAITING, copy_key=key)
    shown = alike.filter(queue=queue, queued_at__lte=leased_at).exclude(pk=task)
    # Someone escalated a copy for its own context, so it is judged by itself.
    plain = shown.filter(kind=Task.Kind.REVIEW).exclude(line=Task.Line.ESCALATED)
    return plain if with_drawn else plain.exclude(reason=Task.Reason.DRAWN)


@prepared
def _first_copies(*lease: Any, with_drawn: bool, most: int) -> QuerySet[Task, int]:
    alike = _copies(*lease, with_drawn=with_drawn)
    return alike.order_by("id").values_list("id", flat=True)[:most]
