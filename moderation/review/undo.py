"""Take back a decision, an audit, a skip or an escalation, and hold the post again."""

from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from moderation.models import Audit, Decision, Event, Post, Review, Task
from moderation.models.work import IS_PRESENT
from moderation.review.decisions import lock_post
from moderation.review.errors import ConflictError
from moderation.review.leases import held_by, lock, open_review, set_state
from moderation.review.locks import lock_tasks
from moderation.review.outcomes import reopen, unsettle, upheld
from moderation.review.restoring import reinstate, restore
from moderation.supervision.audits import refresh_audited, standing_audits
from moderation.supervision.votes import votes_on
from moderation.triage.controls import hold_controls

# An older decision is a supervisor's to change.
UNDO_WINDOW = timedelta(minutes=30)


@transaction.atomic
def undo(review: Review) -> Review:
    """Returns the new lease, whose decision will supersede the old. Safe to retry."""
    hold_controls()
    lock_post(review.task.revision.post_id)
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
    if task.kind != Task.Kind.GOLD:
        Event.objects.create(kind=Event.Kind.REOPENED, user=review.user, post=post, details=details)
    shown = review.prediction, review.suggestion
    return open_review(task, review.user, *shown, with_copies=review.with_copies)


def _withdraw(task: Task, review: Review) -> None:
    made = list(review.decisions.all())
    audits = list(Audit.objects.filter(review=review))
    if (made or audits)[0].created_at < timezone.now() - UNDO_WINDOW:
        raise ConflictError(_("That decision is too old to undo."))
    if _has_moved_on(task, review, made):
        raise ConflictError(_("The post has been queued or decided again since."))
    copies = list(Decision.objects.filter(lead__in=made))
    resting = lock_tasks(Task.objects.filter(revision__post__decision__in=[*made, *copies]))
    set_state(review, Review.State.UNDONE)
    if task.subject_id:
        restore(resting, by=review.user_id, review=review.pk)
    else:
        # A report or a watch brought back a decided post, whose earlier decision stands again.
        reinstate(resting)
        reopen([each for each in resting if each != task], by=review.user_id, review=review.pk)
    # Once its source has heard it, a withdrawn or erased copy keeps its decision.
    told = Decision.objects.filter(lead__in=made, announce_at__lte=timezone.now())
    final = set(told.exclude(IS_PRESENT).values_list("id", flat=True))
    unsettle([each for each in (*made, *copies) if each.pk not in final])

    if any(each.role == Decision.Role.VOTE for each in made):
        task.kind = Task.Kind.OPINION if votes_on(task.revision_id) else Task.Kind.REVIEW
    for audit in audits:
        refresh_audited(audit.decision)
        task.subject = Post.objects.get(revision=task.revision_id).decision
    task.save(update_fields=["kind", "subject"])


def _has_moved_on(task: Task, review: Review, made: Sequence[Decision]) -> bool:
    is_only_vote = [each.role for each in made] == [Decision.Role.VOTE]
    if task.state != (Task.State.WAITING if is_only_vote else Task.State.DONE):
        return True
    checks_outcome = task.kind in (Task.Kind.AUDIT, Task.Kind.APPEAL)
    if checks_outcome and review.task.revision.post.revision_id != task.revision_id:
        return True
    if task.kind == Task.Kind.AUDIT and not upheld().filter(pk=task.subject_id or 0).exists():
        return True
    upholds = [task.subject] if task.kind == Task.Kind.AUDIT and not made else []
    answers = Review.objects.filter(state=Review.State.DECIDED, pk__gt=review.pk, task=task)
    return (
        answers.exists()
        or Decision.objects.filter(supersedes__in=[*made, *upholds]).exists()
        or standing_audits().filter(decision__in=made).exists()
    )


def _recall(task: Task, review: Review) -> None:
    escalations = task.reviews.filter(state=Review.State.ESCALATED)
    is_free = task.state == Task.State.WAITING or task.kind == Task.Kind.GOLD
    if not is_free or escalations.filter(pk__gt=review.pk).exists():
        raise ConflictError(_("The post has been edited, or someone else has taken it."))
    if review.state == Review.State.ESCALATED and escalations.count() == 1:
        Task.objects.filter(pk=task.pk).update(line=task.usual_line)
    set_state(review, Review.State.UNDONE)
