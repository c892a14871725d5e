"""Turn a review into a decision and a training label."""

from dataclasses import fields
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from annotations.checks import check_label
from annotations.label import TERM_FIELDS, Label, LabelError
from annotations.models import StoredLabel, Term
from moderation.models import (
    Action,
    Decision,
    Post,
    Review,
    Task,
)
from moderation.review.copies import decide_copies
from moderation.review.errors import ConflictError
from moderation.review.labelling import label_of_copies, make_labels
from moderation.review.leases import claim, lock, set_state
from moderation.review.outcomes import settle
from moderation.triage.controls import hold_controls


def decide(
    review: Review,
    label: Label,
    *,
    action: str | None = None,
    other_reason: bool = False,
    grace: bool = False,
    copies: bool = False,
    edited: bool = False,
) -> tuple[Decision, bool]:
    """Returns the decision and whether it is new. Raises LabelError or ConflictError."""
    shown = Label.from_json(review.prediction.value) if review.prediction else None
    revision = review.task.revision
    check_label(label, revision.text, _allowed_terms(shown))
    action = _action(review, label, action, other_reason)

    with transaction.atomic():
        if copies:
            hold_controls()
        lock_post(review)
        task = lock(review)
        if review.state == Review.State.DECIDED:
            earlier = Decision.objects.get(review=review)
            before = Label.from_json(earlier.value), earlier.action, earlier.other_reason
            if before != (label, action, other_reason):
                raise ConflictError(_("You have already decided this post, in another way."))
            return earlier, False
        claim(task, review)
        set_state(review, Review.State.DECIDED)
        set_state(task, Task.State.DONE)
        method = _method(label, shown, edited) if label.verdict else ""
        stored = label_of_copies(revision, label, method) if review.with_copies else None
        stored = stored or make_labels(
            [revision], label, method, review.user, review.prediction
        ).get(revision.pk)
        decision = Decision(
            revision=revision,
            review=review,
            user=review.user,
            prediction=review.prediction,
            value=label.to_json(),
            action=action,
            other_reason=other_reason,
            method=method,
            training_label=stored,
            announce_at=timezone.now() + timedelta(seconds=settings.UNDO_SECONDS * grace),
        )
        settle([decision])
        if copies:
            decide_copies(review, decision)
    return decision, True


def lock_post(review: Review) -> None:
    """Before the task, as intake locks them, so that an edit cannot slip in unseen or deadlock."""
    Post.objects.select_for_update(no_key=True).get(pk=review.task.revision.post_id)


def _action(review: Review, label: Label, chosen: str | None, other_reason: bool) -> str:
    if label.verdict is None and (label != Label() or not other_reason):
        raise LabelError("verdict", "is required, unless other_reason is set and no label given.")
    if not other_reason:
        return chosen or review.task.queue.policy[label.verdict]
    if chosen == Action.ALLOW:
        raise LabelError("action", "must be hide or remove when there is another reason.")
    return chosen or Action.REMOVE


def _method(label: Label, shown: Label | None, edited: bool) -> str:
    if shown is None:
        return StoredLabel.Method.BLIND
    answers = [(getattr(label, each.name), getattr(shown, each.name)) for each in fields(Label)]
    agrees = all(own is None or own == predicted for own, predicted in answers)
    return StoredLabel.Method.ACCEPTED if agrees and not edited else StoredLabel.Method.CORRECTED


def _allowed_terms(shown: Label | None) -> dict[str, set[str]]:
    """A prediction is always a valid decision, even if a term in it has been retired since."""
    allowed = {field: set(getattr(shown, field, None) or ()) for field in TERM_FIELDS}
    for kind, key in Term.objects.filter(retired=False).values_list("kind", "key"):
        allowed[kind].add(key)
    return allowed
