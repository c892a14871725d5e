"""Triage tasks, when they are scored and whenever a lever has moved."""

from collections.abc import Collection, Sequence
from operator import attrgetter

from django.db import transaction

from annotations.database.prepared import Update, prepared_update
from annotations.database.rows import insert, save
from moderation.models import Event, Task
from moderation.review.locks import lock_tasks_with
from moderation.review.outcomes import settle
from moderation.triage.controls import hold_controls
from moderation.triage.placing import CLOSED, Placer

AT_ONCE = 500
PLACE = ("state", "queue_id", "risk", "score", "severe", "subjects", "reason", "ruling_id")
WITH_STATE = ("kind", "queued_at", "closed_at")
_place_of = attrgetter(*PLACE)


@transaction.atomic
def triage(ids: Sequence[int]) -> None:
    placer = Placer(hold_controls())
    changed, decisions, reopened = [], [], []
    for task in lock_tasks_with(ids):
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
    save(changed, *PLACE, *WITH_STATE)
    _mark_fresh(ids)
    insert(reopened)
    settle(decisions)


def triage_stale() -> bool:
    """One batch, the newest first, since a pile-on is among those. False if there were none."""
    stale = Task.objects.filter(stale=True).order_by("-id")
    ids = list(stale.values_list("id", flat=True)[:AT_ONCE])
    if ids:
        triage(ids)
    return bool(ids)


@prepared_update
def _mark_fresh(ids: Collection[int]) -> Update:
    return Task.objects.filter(pk__in=ids, stale=True), {"stale": False}
