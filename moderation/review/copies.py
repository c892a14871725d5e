"""Posts with the same words, which one decision can settle together."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.db.models import Count, F, Max, QuerySet

from moderation.models import Decision, Review, Task
from moderation.review.outcomes import MOST_AT_ONCE, finish, lock_tasks, settle

MOST_THREADS = 5


def waiting_copies(review: Review) -> QuerySet[Task]:
    """Not those that came after the lease, which the moderator was not told of."""
    task = review.task
    alike = Task.objects.filter(state=Task.State.WAITING, copy_key=task.copy_key)
    shown = alike.filter(queue=task.queue_id, queued_at__lte=review.created_at).exclude(pk=task.pk)
    # Someone escalated a copy for its own context, so it is judged by itself.
    plain = shown.filter(kind=Task.Kind.REVIEW).exclude(line=Task.Line.ESCALATED)
    if review.prediction_id:
        plain = plain.exclude(reason=Task.Reason.DRAWN)
    return plain if review.with_copies and not task.subject_id else shown.none()


def count_copies(review: Review) -> int:
    return waiting_copies(review)[:MOST_AT_ONCE].count()


def threads_of_copies(review: Review) -> list[Any]:
    threads: Any = waiting_copies(review).values(thread=F("revision__post__thread_id"))
    counted = threads.annotate(title=Max("revision__thread_title"), posts=Count("id"))
    return list(counted.exclude(thread="", title="").order_by("-posts", "thread")[:MOST_THREADS])


def decide_copies(review: Review, lead: Decision) -> None:
    ids = list(waiting_copies(review).order_by("id").values_list("id", flat=True)[:MOST_AT_ONCE])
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
