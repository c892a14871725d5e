"""Turn a review into a decision and a training label."""

from dataclasses import fields
from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotations.database.prepared import prepared
from annotations.label import Label
from annotations.models import StoredLabel
from moderation.models import Decision, Post, Review, Task
from moderation.review.answers import Answer, announcement_time
from moderation.review.context import opinions_on_show
from moderation.review.copies import decide_copies
from moderation.review.errors import ConflictError, ErasedError, WithdrawnError
from moderation.review.labelling import label_of_copies, make_labels
from moderation.review.leases import LEASE, claim, lock, set_state
from moderation.review.locks import lock_tasks
from moderation.review.outcomes import finish, settle
from moderation.supervision.checks import draw_for_audit
from moderation.supervision.gold import answer_gold
from moderation.supervision.votes import cast_vote, wants_vote
from moderation.triage.controls import hold_controls
from moderation.webhooks.outbox import announce_appeal

Kind, Method = Task.Kind, StoredLabel.Method
METHODS: dict[str, str] = {Kind.ADJUDICATION: Method.ADJUDICATED, Kind.APPEAL: Method.APPEALED}


def decide(
    review: Review,
    answer: Answer,
    *,
    grace: bool = False,
    copies: bool = False,
    edited: bool = False,
) -> tuple[Decision, bool]:
    """Returns the person's own decision and whether it is new.

    Raises LabelError or ConflictError.
    """
    if review.task.kind == Kind.AUDIT:
        raise ConflictError(_("An audit is upheld or overturned."))
    predicted = Label.from_json(review.draft.value or {}) if review.draft else None
    shown = [predicted or Label(), *(each.label for each in opinions_on_show(review.task))]
    answer = answer.checked(review.task.revision, review.task.queue, shown)

    with transaction.atomic():
        if copies:
            hold_controls()
        lock_post(review.task.revision.post_id)
        task = lock(review)
        if review.state == Review.State.DECIDED:
            earlier = review.decisions.earliest("id")
            if Answer.of(earlier) != answer:
                raise ConflictError(_("You have already decided this post, in another way."))
            return earlier, False
        claim(task, review)
        set_state(review, Review.State.DECIDED)
        method = METHODS.get(task.kind) or _method(answer.label, predicted, edited)
        decision = Decision(
            revision=review.task.revision,
            queue=review.task.queue,
            review=review,
            user=review.user,
            prediction=review.prediction,
            suggestion=review.suggestion,
            method=method if answer.label.verdict else "",
            seconds=_seconds_spent(review),
            announce_at=announcement_time(grace),
            **answer.fields(),
        )
        if task.kind == Kind.GOLD:
            answer_gold(task, decision)
        elif wants_vote(task, decision.queue):
            outcome = cast_vote(task, decision)
            if outcome and copies:
                decide_copies(review, outcome)
        else:
            _conclude(task, review, decision)
            if copies:
                decide_copies(review, decision)
    return decision, True


def lock_post(id: int, *, even_withdrawn: bool = False) -> Post:
    """Before the task, as intake locks them, so that an edit cannot slip in unseen or deadlock."""
    [post] = _lock_post(id)
    if post.erased_at:
        raise ErasedError
    if post.withdrawn_at and not even_withdrawn:
        raise WithdrawnError
    return post


def _conclude(task: Task, review: Review, decision: Decision) -> None:
    shared = label_of_copies(decision) if review.with_copies else None
    decision.training_label = shared
    if not shared:
        make_labels([decision])
    finish([task])
    if task.kind == Kind.APPEAL:
        finish(lock_tasks(Task.objects.filter(revision=task.revision_id)))
    settle([decision])
    if task.kind == Kind.APPEAL and task.subject:
        announce_appeal(decision, task.subject)
    draw_for_audit(decision)


def _method(label: Label, shown: Label | None, edited: bool) -> str:
    if shown is None:
        return Method.BLIND
    answers = [(getattr(label, each.name), getattr(shown, each.name)) for each in fields(Label)]
    agrees = all(own is None or own == predicted for own, predicted in answers)
    return Method.ACCEPTED if agrees and not edited else Method.CORRECTED


def _seconds_spent(review: Review) -> float | None:
    """The desk leases a post while the one before is still being read. A long gap was a break."""
    spent = timezone.now() - max([review.created_at, *_last_decided_at(review.user_id)])
    return spent.total_seconds() if spent < LEASE else None


@prepared
def _lock_post(id: int) -> QuerySet[Post]:
    return Post.objects.select_for_update(no_key=True).filter(pk=id)


@prepared
def _last_decided_at(user: int) -> QuerySet[Decision, datetime]:
    own = Decision.objects.filter(user=user).order_by("-id")
    return own.values_list("created_at", flat=True)[:1]
