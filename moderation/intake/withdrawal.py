"""Stop all work on posts that their authors deleted. Unlike erasure, this forgets nothing."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from moderation.models import Event, Outbox, Post, Task
from moderation.review.outcomes import cancel_open
from moderation.triage.controls import hold_controls
from moderation.webhooks.outbox import announce


@transaction.atomic
def withdraw(posts: QuerySet[Post]) -> None:
    hold_controls()
    present = posts.filter(withdrawn_at=None, erased_at=None).order_by("id")
    ids = list(present.select_for_update(no_key=True).values_list("id", flat=True))
    locked = Post.objects.filter(pk__in=ids)
    locked.update(withdrawn_at=timezone.now())
    cancel_open(Task.objects.filter(revision__post__in=ids))
    Event.objects.bulk_create(Event(kind=Event.Kind.WITHDRAWN, post_id=id) for id in ids)
    announce(locked, Outbox.Type.CLOSED, Outbox.Cause.WITHDRAWN)
