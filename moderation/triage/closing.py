"""Close low-risk posts that nobody reached. That is no decision, and makes no label."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from moderation.models import Event, Outbox, Post, Ruling, Task
from moderation.review.order import riskiest_first
from moderation.triage.controls import hold_controls
from moderation.triage.sorting import AT_ONCE
from moderation.webhooks.outbox import announce


@transaction.atomic
def close_old() -> bool:
    """One batch. False if there were none."""
    is_paused = hold_controls().paused
    ruling = Ruling.objects.filter(kind=Ruling.Kind.CLOSE, is_active=True).first()
    if is_paused or not ruling:
        return False
    cutoff = timezone.now() - timedelta(hours=ruling.hours or 0)
    old = riskiest_first().filter(
        subject=None, queued_at__lt=cutoff, score__lt=ruling.score, severe=False
    )
    unwanted = old.filter(
        reason="", needs_person=False, stale=False, outdated=False, revision__post__decision=None
    )
    locked = unwanted.select_for_update(skip_locked=True, of=["self"])
    posts = dict(locked.values_list("id", "revision__post")[:AT_ONCE])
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
