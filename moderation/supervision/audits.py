"""A supervisor upholds a decision, or overturns it with a reason."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotations.label import LabelError
from annotations.models import StoredLabel
from moderation.models import Audit, Decision, Event, Review, Task, User
from moderation.review.answers import Answer, announcement_time
from moderation.review.copies import follow
from moderation.review.decisions import lock_post
from moderation.review.errors import ConflictError, OwnDecisionError
from moderation.review.labelling import make_labels
from moderation.review.leases import claim, held_by, lock, open_review, release, set_state
from moderation.review.locks import lock_tasks
from moderation.review.outcomes import finish, open_audits, settle, upheld
from moderation.supervision.checks import queue_audit
from moderation.supervision.judges import took_part
from moderation.triage.controls import hold_controls


@dataclass(frozen=True)
class Correction:
    answer: Answer
    reason: str


def standing_audits() -> QuerySet[Audit]:
    return Audit.objects.exclude(review__state=Review.State.UNDONE)


def made_by(user: User) -> Q:
    """A filter on decisions. A majority's is each voter's, and so are its copies."""
    return Q(user=user) | (Q(method=StoredLabel.Method.MAJORITY) & took_part(user))


def check_auditable(decision: Decision, user: User) -> None:
    """Raises ConflictError, or OwnDecisionError."""
    if not upheld().filter(pk=decision.pk, superseded_by=None).exists():
        raise ConflictError(_("This decision does not stand, so it cannot be audited."))
    if Decision.objects.filter(took_part(user), pk=decision.pk).exists():
        raise OwnDecisionError(_("Nobody audits their own decision."))


@transaction.atomic
def audit(
    decision: Decision,
    correction: Correction | None,
    *,
    by: User,
    review: Review | None = None,
    grace: bool = False,
) -> tuple[Audit, bool]:
    """No correction upholds it. Returns the audit and whether it is new.

    Raises LabelError or ConflictError.
    """
    revision = decision.revision
    answer = None
    if correction:
        answer = correction.answer.checked(revision, decision.queue, [decision.label])
    hold_controls()
    lock_post(revision.post_id)
    task = lock(review) if review else None
    latest = standing_audits().filter(decision=decision, user=by).order_by("id").last()
    if (
        latest
        and latest.review == review
        and (latest.result and Answer.of(latest.result)) == answer
    ):
        return latest, False
    check_auditable(decision, by)
    if answer == Answer.of(decision):
        raise LabelError(
            "outcome", "cannot be overturned, since nothing differs from the decision."
        )
    if review and task:
        claim(task, review)
        set_state(review, Review.State.DECIDED)

    tasks = list(open_audits([decision]))
    finish(tasks)
    made = Audit.objects.create(
        decision=decision,
        user=by,
        review=review,
        outcome=Audit.Outcome.OVERTURNED if answer else Audit.Outcome.UPHELD,
        reason=correction.reason if correction else "",
        result=_overturn(decision, answer, by, review, grace) if answer else None,
        drawn=any(each.reason == Task.Reason.DRAWN for each in tasks),
    )
    refresh_audited(decision)
    Event.objects.create(
        kind=Event.Kind.OVERTURNED if answer else Event.Kind.UPHELD,
        user=by,
        post_id=revision.post_id,
        details={"decision": decision.pk, "audit": made.pk},
    )
    return made, True


def take_for_audit(decision: Decision, *, by: User) -> None:
    """Put it first on this person's audit desk. Raises ConflictError."""
    # In its own transaction, since tasks are never locked before a post.
    release(held_by(by))
    _lease_audit(decision, by)


@transaction.atomic
def _lease_audit(decision: Decision, by: User) -> None:
    lock_post(decision.revision.post_id)
    check_auditable(decision, by)
    task = open_audits([decision]).select_for_update().first() or queue_audit(decision)
    holders = task.reviews.filter(state=Review.State.OPEN)
    if holders.filter(expires_at__gt=timezone.now()).exists():
        raise ConflictError(_("Someone else is reviewing this post now."))
    holders.update(state=Review.State.EXPIRED)
    open_review(task, by, decision.prediction or decision.revision.prediction, with_copies=False)


def refresh_audited(decision: Decision) -> None:
    """A label counts as audited while an audit upholds it, or if a supervisor wrote it."""
    label = StoredLabel.objects.filter(pk=decision.training_label_id or 0)
    upholding = standing_audits().filter(decision__training_label=OuterRef("pk"), result=None)
    label.filter(Exists(upholding), audited_at=None).update(audited_at=timezone.now())
    label.exclude(Exists(upholding)).exclude(method=StoredLabel.Method.AUDITED).update(
        audited_at=None
    )


def _with_copies(decision: Decision) -> set[int]:
    """The revisions that stand decided with it, and in just the same way."""
    lead = (decision.lead or decision).revision_id
    family = Q(revision=lead) | Q(lead__in=Decision.objects.filter(revision=lead))
    family |= Q(training_label=decision.training_label_id or 0)
    alike = upheld().filter(family, superseded_by=None, action=decision.action)
    alike = alike.filter(other_reason=decision.other_reason, method=decision.method)
    return set(alike.values_list("revision", flat=True))


def _overturn(
    decision: Decision, answer: Answer, by: User, review: Review | None, grace: bool
) -> Decision:
    """Its copies go with it, since they have the same words and the same label."""
    tasks = lock_tasks(Task.objects.filter(revision__in=_with_copies(decision)))
    result = Decision(
        revision=decision.revision,
        queue=decision.queue,
        review=review,
        user=by,
        prediction=decision.prediction,
        suggestion=decision.suggestion,
        method=StoredLabel.Method.AUDITED if answer.label.verdict else "",
        announce_at=announcement_time(grace),
        **answer.fields(),
    )
    make_labels([result], audited_at=timezone.now())
    finish(task for task in tasks if task.revision_id == decision.revision_id)
    settle([result])
    follow(result, [task for task in tasks if task.revision_id != decision.revision_id])
    return result
