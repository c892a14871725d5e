"""Turn a review into a decision and a training label."""

from dataclasses import fields
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from annotations.checks import check_label
from annotations.digests import copy_digest
from annotations.export import settled_labels
from annotations.label import TERM_FIELDS, Label, LabelError
from annotations.models import StoredLabel, Term
from annotations.store import store_label
from moderation.intake.folding import copy_key
from moderation.models import (
    Action,
    Decision,
    Post,
    Prediction,
    Review,
    Revision,
    Source,
    Task,
    User,
)
from moderation.review.copies import decide_copies
from moderation.review.errors import ConflictError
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
        earlier_wave = _label_of_copies(revision, label, method) if review.with_copies else None
        decision = Decision(
            revision=revision,
            review=review,
            user=review.user,
            prediction=review.prediction,
            value=label.to_json(),
            action=action,
            other_reason=other_reason,
            method=method,
            training_label=earlier_wave
            or training_label(revision, label, method, review.user, review.prediction),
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


def _label_of_copies(revision: Revision, label: Label, method: str) -> StoredLabel | None:
    """A pile-on's copies come in waves, and the same answer to each wave is still one label."""
    alike = settled_labels().filter(example__copy_digest=copy_digest(revision.text), method=method)
    latest = (
        alike.filter(origin=revision.post.source.name)
        .select_related("example")
        .order_by("id")
        .last()
    )
    if not latest or Label.from_json(latest.value) != label:
        return None
    texts = revision.text, latest.example.text
    return latest if len({copy_key(0, text, revision.language) for text in texts}) == 1 else None


def training_label(
    revision: Revision, label: Label, method: str, user: User, prediction: Prediction | None
) -> StoredLabel | None:
    if not label.verdict or revision.post.source.kind == Source.Kind.SAMPLES:
        return None
    return store_label(
        revision.text,
        revision.language,
        label,
        method=method,
        labeller=user.username,
        origin=revision.post.source.name,
        reference=revision.post.external_id,
        predicted=prediction.value if prediction else None,
        model_version=prediction.version.name if prediction else "",
    )
