"""Triage tasks, when they are scored and whenever a lever has moved."""

from collections.abc import Sequence

from django.db import transaction

from moderation.models import Event, Task
from moderation.review.outcomes import lock_tasks, settle
from moderation.triage.controls import hold_controls
from moderation.triage.placing import CLOSED, Placer

AT_ONCE = 500
PLACE = ("state", "queue_id", "risk", "score", "severe", "subjects", "reason", "ruling_id")
WITH_STATE = ("kind", "queued_at", "closed_at")


@transaction.atomic
def triage(ids: Sequence[int]) -> None:
    placer = Placer(hold_controls())
    changed, decisions, reopened = [], [], []
    for task in lock_tasks(Task.objects.filter(pk__in=ids)):
        before, was_closed = _place_of(task), task.state in CLOSED
        if decision := placer.place(task):
            decisions.append(decision)
        if _place_of(task) != before:
            changed.append(task)
        if was_closed and task.state not in CLOSED:
            details = {"reason": task.reason}
            reopened.append(
                Event(kind=Event.Kind.REOPENED, post=task.revision.post, details=details)
            )
    # An upsert, since bulk_update builds a CASE for every cell and is many times slower.
    Task.objects.bulk_create(
        changed, update_conflicts=True, unique_fields=["id"], update_fields=[*PLACE, *WITH_STATE]
    )
    Task.objects.filter(pk__in=ids, stale=True).update(stale=False)
    Event.objects.bulk_create(reopened)
    settle(decisions)


def triage_stale() -> bool:
    """One batch, the newest first, since a pile-on is among those. False if there were none."""
    stale = Task.objects.filter(stale=True).order_by("-id")
    ids = list(stale.values_list("id", flat=True)[:AT_ONCE])
    if ids:
        triage(ids)
    return bool(ids)


def _place_of(task: Task) -> list[object]:
    return [getattr(task, name) for name in PLACE]
