"""A source asks for a decision to be looked at again, by someone who had no part in it."""

from django.db import transaction

from moderation.models import Appeal, Event, Post, Task
from moderation.review.decisions import lock_post
from moderation.review.errors import ConflictError
from moderation.supervision.checks import open_check
from moderation.triage.risk import APPEALED

MAX_APPEAL = 2000


@transaction.atomic
def appeal(post: Post, *, reason: str) -> tuple[Appeal, bool]:
    """Returns the appeal and whether it is new. Raises ConflictError."""
    post = lock_post(post.pk)
    if made := Appeal.objects.filter(revision=post.revision_id).first():
        return made, False
    decision = post.announced_decision
    if not decision:
        raise ConflictError("This post has no decision to appeal.")
    task = open_check(decision, Task.Kind.APPEAL, risk=APPEALED)
    Event.objects.create(kind=Event.Kind.APPEALED, post=post, details={"decision": decision.pk})
    return Appeal.objects.create(revision_id=task.revision_id, task=task, reason=reason), True
