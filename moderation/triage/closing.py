"""Close low-risk posts that nobody reached. That is no decision, and makes no label."""

from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from moderation.models import Controls, Event, Outbox, Post, Ruling, Task
from moderation.review.order import riskiest_first
from moderation.triage.controls import hold_controls
from moderation.triage.sorting import AT_ONCE
from moderation.webhooks.outbox import announce


def close_old() -> bool:
    """One batch. False if there were none."""
    # Found first, since reading a long queue under the lock would hold up the desk.
    ruling = _rule_in_force(Controls.objects.get())
    ids = list(_unwanted(ruling).values_list("id", flat=True)[:AT_ONCE]) if ruling else []
    return bool(ids) and _close(ids)


def _rule_in_force(controls: Controls) -> Ruling | None:
    active = Ruling.objects.filter(kind=Ruling.Kind.CLOSE, is_active=True)
    return None if controls.paused else active.first()


def _unwanted(ruling: Ruling) -> QuerySet[Task]:
    cutoff = timezone.now() - timedelta(hours=ruling.hours or 0)
    old = riskiest_first().filter(
        subject=None, queued_at__lt=cutoff, score__lt=ruling.score, severe=False
    )
    return old.filter(
        reason="", needs_person=False, stale=False, outdated=False, revision__post__decision=None
    )


@transaction.atomic
def _close(ids: Sequence[int]) -> bool:
    if not (ruling := _rule_in_force(hold_controls())):
        return False
    unwanted = _unwanted(ruling).filter(pk__in=ids).order_by("id")
    locked = unwanted.select_for_update(skip_locked=True, of=["self"])
    posts = dict(locked.values_list("id", "revision__post"))
    Task.objects.filter(pk__in=posts).update(
        state=Task.State.UNREVIEWED, ruling=ruling, closed_at=timezone.now()
    )
    Event.objects.bulk_create(
        Event(kind=Event.Kind.CLOSED, post_id=post, details={"ruling": ruling.pk})
        for post in posts.values()
    )
    closed = Post.objects.filter(pk__in=posts.values())
    announce(closed, Outbox.Type.CLOSED, Outbox.Cause.UNREVIEWED)
    return bool(posts)
