"""Take back a decision, a skip or an escalation, and hold the post again."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from moderation.models import Decision, Event, Review, Task
from moderation.review.decisions import lock_post
from moderation.review.errors import ConflictError
from moderation.review.leases import held_by, lock, open_review, set_state
from moderation.review.outcomes import lock_tasks, reopen, unsettle
from moderation.triage.controls import hold_controls

# An older decision is a supervisor's to change.
UNDO_WINDOW = timedelta(minutes=30)


@transaction.atomic
def undo(review: Review) -> Review:
    """Returns the new lease, whose decision will supersede the old. Safe to retry."""
    hold_controls()
    lock_post(review)
    task = lock(review)
    if held := held_by(review.user).filter(task=task).first():
        return held
    if review.state == Review.State.DECIDED:
        _withdraw(task, review)
    elif review.state in (Review.State.SKIPPED, Review.State.ESCALATED):
        _recall(task, review)
    else:
        raise ConflictError(_("There is nothing to undo."))
    Task.objects.filter(pk=task.pk).update(needs_person=True)
    post, details = review.task.revision.post, {"review": review.pk}
    Event.objects.create(kind=Event.Kind.REOPENED, user=review.user, post=post, details=details)
    return open_review(task, review.user, review.prediction, with_copies=review.with_copies)


def _withdraw(task: Task, review: Review) -> None:
    decision = review.decision
    if decision.created_at < timezone.now() - UNDO_WINDOW:
        raise ConflictError(_("That decision is too old to undo."))
    if task.state != Task.State.DONE or Decision.objects.filter(supersedes=decision).exists():
        raise ConflictError(_("The post has been queued or decided again since."))
    copies = lock_tasks(Task.objects.filter(revision__post__decision__lead=decision))
    set_state(review, Review.State.UNDONE)
    unsettle([decision, *Decision.objects.filter(lead=decision)])
    reopen(copies, by=decision.user_id, decision=decision.pk)


def _recall(task: Task, review: Review) -> None:
    escalations = task.reviews.filter(state=Review.State.ESCALATED)
    if task.state != Task.State.WAITING or escalations.filter(pk__gt=review.pk).exists():
        raise ConflictError(_("The post has been edited, or someone else has taken it."))
    if review.state == Review.State.ESCALATED and escalations.count() == 1:
        Task.objects.filter(pk=task.pk).update(kind=Task.Kind.REVIEW)
    set_state(review, Review.State.UNDONE)
