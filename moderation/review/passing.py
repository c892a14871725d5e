"""Pass a post on undecided: to anyone else, or to a supervisor."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from moderation.models import Event, Review, Task, User
from moderation.review.errors import ConflictError
from moderation.review.leases import claim, lock, requeue
from moderation.review.order import passed_on_by

# Longer than a shift, yet a post that everyone skips does come back.
KEPT_AWAY = timedelta(hours=12)
MAX_NOTE = 1000


@transaction.atomic
def skip(review: Review) -> None:
    _pass_on(review, Review.State.SKIPPED)


@transaction.atomic
def escalate(review: Review, *, note: str) -> None:
    if review.task.kind == Task.Kind.AUDIT:
        raise ConflictError(_("An audit is upheld or overturned."))
    if _pass_on(review, Review.State.ESCALATED, note) and review.task.kind != Task.Kind.GOLD:
        Task.objects.filter(pk=review.task_id).update(line=Task.Line.ESCALATED)
        Event.objects.create(
            kind=Event.Kind.ESCALATED,
            user=review.user,
            post=review.task.revision.post,
            details={"review": review.pk},
        )


def bring_back(user: User) -> None:
    now = timezone.now()
    passed_on_by(user, now).update(expires_at=now)


def _pass_on(review: Review, state: Review.State, note: str = "") -> bool:
    """False for a retry."""
    task = lock(review)
    if review.state == state:
        return False
    claim(task, review)
    review.state, review.note, review.expires_at = state, note, timezone.now() + KEPT_AWAY
    review.save(update_fields=["state", "note", "expires_at"])
    Task.objects.filter(pk=task.pk).update(needs_person=True)
    requeue([task.pk])
    return True
